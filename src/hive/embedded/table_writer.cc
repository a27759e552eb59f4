#include "hive/embedded/table_writer.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/strings.h"
#include "files/avro/container.h"
#include "files/codec.h"
#include "files/data_file.h"
#include "files/orc/writer.h"
#include "fs/discarding.h"
#include "hive/catalog/partition_name.h"
#include "hive/catalog/storage.h"
#include "values/batch.h"
#include "values/rejection.h"

namespace ladle::hive::embedded {
namespace {

// A staged file's name is what makes it unique, this, and the name that it is to have.
constexpr char kBeforeName = '+';

constexpr std::string_view kMostPartitions = "hive.exec.max.dynamic.partitions";

std::string BucketFileName(int bucket) { return fmt::format("{:06}_0", bucket); }

Result<Codec> ParquetCodec(const CatalogContext& context, const Table& table) {
  const auto declared = table.properties.find("parquet.compression");
  const std::string name =
      ToUpper(declared == table.properties.end() ? context.configuration.Text("parquet.compression")
                                                 : declared->second);
  if (name == "UNCOMPRESSED") return Codec::kNone;
  if (name == "GZIP") return Codec::kGzip;
  if (name == "ZSTD") return Codec::kZstd;
  if (name == "LZO") return Codec::kLzo;
  // Hive and DuckDB have no form of LZ4 in common.
  if (name == "LZ4") {
    context.rules.summary->Note("Parquet is written with Snappy, as LZ4 is not available");
  } else if (name != "SNAPPY") {
    return Error(
        "parquet.compression = {} is not supported; use SNAPPY, GZIP, ZSTD or UNCOMPRESSED",
        Shown(name));
  }
  return Codec::kSnappy;
}

Result<Codec> OrcCodec(const CatalogContext& context, const Table& table) {
  constexpr std::string_view kKey = "orc.compress";
  const std::string name =
      ToUpper(FindProperty(table, table.storage, kKey).value_or(context.configuration.Text(kKey)));
  if (std::set<std::string>{"ZLIB", "SNAPPY", "ZSTD", "LZ4", "LZO", "NONE"}.contains(name))
    return CodecNamed(name);
  return Error("{} = {} is not supported; use ZLIB, SNAPPY, ZSTD, LZ4 or NONE", kKey, Shown(name));
}

Result<Codec> TextCodec(const CatalogContext& context, const Storage& storage) {
  if (ReadsOnlyLzop(storage)) return Codec::kLzop;
  if (!context.configuration.Flag("hive.exec.compress.output")) return Codec::kNone;
  constexpr std::string_view kSetting = "mapreduce.output.fileoutputformat.compress.codec";
  return At(kSetting, CodecNamed(context.configuration.Text(kSetting)));
}

Result<Codec> AvroCodec(const CatalogContext& context, const Table& table) {
  if (!context.configuration.Flag("hive.exec.compress.output")) return Codec::kNone;
  constexpr std::string_view kKey = "avro.output.codec";
  return At(
      kKey,
      avro::CodecFor(
          FindProperty(table, table.storage, kKey).value_or(context.configuration.Text(kKey))));
}

Result<Codec> CodecOf(const CatalogContext& context, const TableTarget& target,
                      const Storage& storage, const Format& format) {
  const std::optional<Codec>& asked = target.style.codec;
  if (std::holds_alternative<Avro>(format)) {
    // A bare -z asks for gzip, which is deflate in another wrapper.
    return !asked                  ? AvroCodec(context, target.table)
           : asked == Codec::kGzip ? Codec::kDeflate
                                   : *asked;
  }
  if (std::holds_alternative<Orc>(format)) {
    // Sqoop's flag has no effect on such a table, so a script may name a codec that ORC lacks.
    if (asked && OrcHas(*asked)) return *asked;
    if (asked)
      context.rules.summary->Note(
          fmt::format("ORC is written with the table's codec, and not {}", NameOf(*asked)));
    return OrcCodec(context, target.table);
  }
  if (asked && !ReadsOnlyLzop(storage)) return *asked;
  return std::holds_alternative<Parquet>(format) ? ParquetCodec(context, target.table)
                                                 : TextCodec(context, storage);
}

// The table's, at the partition's place.
Storage UsualStorage(const Table& table, const Partition& partition) {
  Storage storage = table.storage;
  storage.location = partition.storage.location;
  return storage;
}

// Hidden files that describe the old files of rows, or are a writer's work in progress.
bool IsOutdatedByRewrite(std::string_view name) {
  return name == "_metadata" || name == "_common_metadata" || name.starts_with(".ladle-") ||
         name.starts_with(".hive-staging") || name == "_temporary" ||
         (name.starts_with('.') && name.ends_with(".crc"));
}

// No query reads these, so no statement about rows is meant to remove them.
Status KeepHiddenFiles(Delivery& delivery) {
  const Location& directory = delivery.directory();
  ARROW_ASSIGN_OR_RAISE(const std::vector<Entry> entries, directory.List());
  for (const Entry& entry : entries) {
    const std::string& name = entry.name;
    if (!(name.starts_with('_') || name.starts_with('.')) || IsOutdatedByRewrite(name)) continue;
    const Location hidden = directory.Child(name);
    if (entry.is_file()) delivery.Add(Delivery::Manner::kCopy, hidden, name);
    if (!entry.is_directory()) continue;
    ARROW_ASSIGN_OR_RAISE(const std::vector<Entry> tree, hidden.ListTree());
    for (const Entry& file : tree) {
      if (file.is_file())
        delivery.Add(Delivery::Manner::kCopy, hidden.Child(file.name), name + "/" + file.name);
    }
  }
  return Status::OK();
}

// Neighbouring rows of a batch that go to one partition.
struct Stretch {
  std::vector<std::string> keys;
  int64_t first = 0;
  int64_t rows = 0;
};

// The batch's columns from `first_key` on hold the keys.
std::vector<Stretch> StretchesOf(const arrow::RecordBatch& batch, int first_key) {
  std::vector<ColumnView> keys;
  for (int i = first_key; i < batch.num_columns(); ++i) keys.emplace_back(*batch.column_data()[i]);
  std::vector<Stretch> stretches;
  for (int64_t row = 0; row < batch.num_rows(); ++row) {
    const auto text = [row](const ColumnView& key) { return key.Bytes(row); };
    if (stretches.empty() || !std::ranges::equal(keys, stretches.back().keys, {}, text)) {
      Stretch& stretch = stretches.emplace_back(Stretch{.first = row});
      for (const ColumnView& key : keys) stretch.keys.emplace_back(text(key));
    }
    ++stretches.back().rows;
  }
  return stretches;
}

// Partitions may differ in their format, so each stretch is tried on a file like its own.
class TrialWriter final : public Writer {
 public:
  TrialWriter(const Schema& columns, PartitionFiles& partitions)
      : arrow_schema_(ToArrow(columns)), partitions_(partitions) {}

  Status Write(const arrow::RecordBatch& batch) override {
    arrow::ArrayDataVector columns = batch.column_data();
    columns.resize(arrow_schema_->num_fields());
    const Batch rows = arrow::RecordBatch::Make(arrow_schema_, batch.num_rows(), columns);
    if (batch.num_columns() == rows->num_columns()) return Try({}, *rows, 0, rows->num_rows());
    const std::vector<Stretch> stretches = StretchesOf(batch, rows->num_columns());
    for (size_t first = 0, end = 0; first < stretches.size(); first = end) {
      ARROW_ASSIGN_OR_RAISE(const Writer* file, FileFor(stretches[first].keys));
      int64_t count = 0;
      for (; end < stretches.size() && FileFor(stretches[end].keys).ValueOr(nullptr) == file; ++end)
        count += stretches[end].rows;
      ARROW_RETURN_NOT_OK(Try(stretches[first].keys, *rows, stretches[first].first, count));
    }
    return Status::OK();
  }

  Result<Receipt> Finish() override { return Receipt(); }

 private:
  Status Try(const std::vector<std::string>& keys, const arrow::RecordBatch& rows, int64_t first,
             int64_t count) {
    ARROW_ASSIGN_OR_RAISE(Writer * file, FileFor(keys));
    return Within({[first](int64_t row) { return first + row; }},
                  [&] { return file->Write(*rows.Slice(first, count)); });
  }

  Result<Writer*> FileFor(const std::vector<std::string>& keys) {
    if (const auto found = by_keys_.find(keys); found != by_keys_.end()) return found->second;
    const TableTarget& target = partitions_.target();
    ARROW_ASSIGN_OR_RAISE(TableFile own,
                          partitions_.FileOf(PartitionWith(target.table, target.keys, keys)));
    auto like = std::ranges::find(files_, own.format, &File::first);
    if (like == files_.end()) {
      ARROW_ASSIGN_OR_RAISE(auto file, own.OpenTrial());
      like = files_.emplace(like, std::move(own.format), std::move(file));
    }
    return by_keys_[keys] = like->second.get();
  }

  using File = std::pair<Format, std::unique_ptr<Writer>>;

  std::shared_ptr<arrow::Schema> arrow_schema_;
  PartitionFiles& partitions_;
  std::vector<File> files_;
  std::map<std::vector<std::string>, Writer*> by_keys_;
};

}  // namespace

Result<TableFile> TableFile::For(const CatalogContext& context, const TableTarget& target,
                                 const Storage& storage) {
  const Table& table = target.table;
  const FileStyle& style = target.style;
  ARROW_ASSIGN_OR_RAISE(Format format, FormatOf(table, storage));
  Schema schema = SchemaOf(table.columns);
  if (auto* text = std::get_if<HiveText>(&format)) {
    text->null_string = style.null_string;
    text->null_non_string = style.null_non_string;
    for (size_t i = 0; i < target.origins.size(); ++i) schema[i].sqoop_kind = target.origins[i];
  }
  ARROW_ASSIGN_OR_RAISE(const Codec codec, CodecOf(context, target, storage, format));
  return TableFile{std::move(format), codec, std::move(schema), context.RulesFor(table)};
}

Result<std::unique_ptr<Writer>> TableFile::Open(const Location& directory, const std::string& name,
                                                Closer* closer) const {
  const Location file = directory.Child(fmt::format(
      "{}{}", name, std::holds_alternative<HiveText>(format) ? FileExtension(format, codec) : ""));
  return OpenFileWriter(closer != nullptr ? closer->Attend(file) : file, format, codec, schema,
                        rules);
}

Result<std::unique_ptr<Writer>> TableFile::OpenTrial() const {
  return OpenFileWriter(Nowhere({}).Child("trial"), format, Codec::kNone, schema, rules);
}

PartitionFiles::PartitionFiles(TableTarget target, int64_t most_partitions, Location staging)
    : target_(std::move(target)),
      schema_(SchemaOf(target_.table.columns)),
      most_partitions_(most_partitions),
      staging_(std::move(staging)) {}

Result<std::unique_ptr<Writer>> PartitionFiles::OpenTrial() {
  return std::make_unique<TrialWriter>(schema_, *this);
}

TableFiles::TableFiles(const CatalogContext& context, Change& change, TableTarget target)
    : PartitionFiles(std::move(target), context.configuration.Count(kMostPartitions)),
      context_(context),
      change_(change) {}

Result<std::unique_ptr<TableFiles>> TableFiles::Begin(const CatalogContext& context, Change& change,
                                                      TableTarget target) {
  auto files = std::make_unique<TableFiles>(context, change, std::move(target));
  const Table& table = files->target_.table;
  if (files->is_dynamic()) {
    if (context.rehearsal != nullptr) {
      // It has no row for which to open a file.
      ARROW_ASSIGN_OR_RAISE(const Format format, FormatOf(table, table.storage));
      ARROW_RETURN_NOT_OK(CodecOf(context, files->target_, table.storage, format));
    }
    ARROW_ASSIGN_OR_RAISE(files->staging_, change.StagingFor(table));
    return files;
  }
  ARROW_ASSIGN_OR_RAISE(const Delivery* delivery,
                        files->DeliveryFor(PartitionWith(table, files->target_.keys)));
  files->staging_ = delivery->staging();
  return files;
}

Result<Place> TableFiles::PlaceOf(const std::string& partition) {
  const std::scoped_lock lock(catalog_mutex_);
  ARROW_ASSIGN_OR_RAISE(Place place, target_.PlaceOf(context_, partition));
  if (place.is_new || partition.empty()) return place;
  if (target_.has_evolved) place.partition.columns.clear();
  const bool overwrite = target_.Overwrites(partition);
  const Storage usual = UsualStorage(target_.table, place.partition);
  // As in Hive, that gives a partition the format which the table has now.
  if (overwrite) {
    place.has_new_storage = std::exchange(place.partition.storage, usual) != usual;
  } else if (const Storage& now = place.partition.storage;
             joined_.try_emplace(partition, is_shared_ ? usual : now).first->second != now) {
    // A dynamic partition is claimed only after its files have been written.
    return Error("another command has just changed the format of the partition {}; try again",
                 partition);
  }
  ARROW_RETURN_NOT_OK(CheckWritable(target_.table, place.partition, overwrite));
  return place;
}

Result<TableFile> TableFiles::FileOf(const std::string& partition) {
  ARROW_ASSIGN_OR_RAISE(const Place place, PlaceOf(partition));
  return TableFile::For(context_, target_, place.partition.storage);
}

Result<SharedFiles> TableFiles::Share() {
  const Table& table = target_.table;
  SharedFiles shared = {target_, most_partitions_, staging_, {}};
  ARROW_ASSIGN_OR_RAISE(shared.usual, is_dynamic()
                                          ? TableFile::For(context_, target_, table.storage)
                                          : FileOf(PartitionWith(table, target_.keys)));
  is_shared_ = true;
  if (!is_dynamic() || target_.is_new || target_.overwrite) return shared;
  ARROW_ASSIGN_OR_RAISE(const auto names, context_.catalog.ListPartitions(table));
  ARROW_ASSIGN_OR_RAISE(const auto partitions, context_.catalog.FindPartitions(table, names));
  for (const Partition& partition : partitions) {
    if (partition.storage == UsualStorage(table, partition)) continue;
    // One that Ladle cannot write is refused only if it gets rows.
    Result<TableFile> own = TableFile::For(context_, target_, partition.storage);
    if (!own.ok()) continue;
    joined_[partition.name] = partition.storage;
    shared.others[partition.name] = *std::move(own);
  }
  return shared;
}

Result<Delivery*> TableFiles::DeliveryFor(const std::string& partition) {
  if (const auto found = deliveries_.find(partition); found != deliveries_.end())
    return &found->second;
  ARROW_RETURN_NOT_OK(CheckCount(deliveries_.size() + 1));
  ARROW_ASSIGN_OR_RAISE(const Place place, PlaceOf(partition));
  ARROW_ASSIGN_OR_RAISE(Delivery delivery,
                        change_.Deliver(target_.table, place, target_.Overwrites(partition)));
  return &deliveries_.emplace(partition, std::move(delivery)).first->second;
}

Status PartitionFiles::CheckCount(size_t partitions) const {
  if (!is_dynamic() || std::cmp_less_equal(partitions, most_partitions_)) return Status::OK();
  return Error(
      "the rows make more than {} partitions; check that the right columns fill the keys, or "
      "raise {}",
      most_partitions_, kMostPartitions);
}

std::vector<std::string> PartitionFiles::StagedFiles(const Receipt& receipt) const {
  std::vector<std::string> urls;
  const std::vector<std::string_view> words = SplitOn(receipt.staged, '\0');
  for (size_t i = 1; i < words.size(); i += 2) urls.push_back(staging_.Child(words[i]).url);
  return urls;
}

Result<std::string> TableFiles::Deliver(std::span<const Receipt> receipts) {
  int64_t rows = 0;
  std::map<std::string, std::vector<std::string_view>> staged;
  for (const std::string& partition : target_.replaced) staged.try_emplace(partition);
  for (const Receipt& receipt : receipts) {
    rows += receipt.rows;
    const std::vector<std::string_view> words = SplitOn(receipt.staged, '\0');
    for (size_t i = 0; i + 1 < words.size(); i += 2)
      staged[std::string(words[i])].push_back(words[i + 1]);
  }
  if (is_dynamic()) {
    const auto names = std::views::keys(staged);
    ARROW_RETURN_NOT_OK(
        change_.Claim({target_.table.FullName(), std::vector(names.begin(), names.end())}));
  }
  for (const auto& [partition, files] : staged) {
    ARROW_ASSIGN_OR_RAISE(Delivery * delivery, DeliveryFor(partition));
    if (target_.replaced.contains(partition)) ARROW_RETURN_NOT_OK(KeepHiddenFiles(*delivery));
    for (const std::string_view file : files) {
      delivery->Add(Delivery::Manner::kAdopt, staging_.Child(file),
                    std::string(file.substr(file.find(kBeforeName) + 1)));
    }
  }
  std::vector<Delivery*> all;
  all.reserve(deliveries_.size());
  for (auto& [partition, delivery] : deliveries_) all.push_back(&delivery);
  ARROW_RETURN_NOT_OK(change_.Gather(all));
  const Table& table = target_.table;
  if (deliveries_.size() == 1) {
    return fmt::format("Wrote {} row(s) to {}, at {}", rows, table.FullName(),
                       deliveries_.begin()->second.directory().url);
  }
  return fmt::format("Wrote {} row(s) to {} partitions of {}, at {}", rows, deliveries_.size(),
                     table.FullName(), table.storage.location);
}

TableWriter::TableWriter(PartitionFiles& files, std::string name, std::string attempt)
    : files_(files),
      name_(std::move(name)),
      attempt_(std::move(attempt)),
      arrow_schema_(ToArrow(files.schema_)) {}

Result<std::unique_ptr<TableWriter>> TableWriter::Open(PartitionFiles& files, std::string name,
                                                       std::string attempt) {
  auto writer = std::make_unique<TableWriter>(files, std::move(name), std::move(attempt));
  // As in Hive, there is a file even if there are no rows.
  if (files.is_dynamic()) return writer;
  ARROW_RETURN_NOT_OK(writer->OpenFile(files.bucket_count() > 0 ? KeyTexts{"0"} : KeyTexts()));
  return writer;
}

Status TableWriter::OpenFile(const KeyTexts& supplied) {
  ARROW_RETURN_NOT_OK(CloseFile());
  open_keys_ = supplied;
  const bool is_bucketed = files_.bucket_count() > 0;
  opened_.emplace(supplied.begin(), supplied.end() - (is_bucketed ? 1 : 0));
  ARROW_RETURN_NOT_OK(files_.CheckCount(opened_.size()));
  std::string partition = PartitionWith(files_.target_.table, files_.target_.keys, supplied);
  const auto& spellings = files_.target_.spellings;
  if (const auto own = spellings.find(partition); own != spellings.end()) partition = own->second;
  if (partition != open_partition_ || !next_bucket_) {
    ARROW_RETURN_NOT_OK(FillBucketsUpTo(files_.bucket_count()));
    open_partition_ = std::move(partition);
    next_bucket_ = 0;
  }
  if (!is_bucketed) return OpenNamed(name_);
  const int bucket = std::stoi(supplied.back());
  ARROW_RETURN_NOT_OK(FillBucketsUpTo(bucket));
  next_bucket_ = bucket + 1;
  return OpenNamed(BucketFileName(bucket));
}

Status TableWriter::OpenNamed(const std::string& name) {
  ARROW_ASSIGN_OR_RAISE(const TableFile file, files_.FileOf(open_partition_));
  const std::string staged = fmt::format("{}.{}{}{}", attempt_, file_count_++, kBeforeName, name);
  return file.Open(files_.staging_, staged, &closer_).Value(&file_);
}

// Hive finds a bucket by its place among the files, so an empty one needs a file too.
Status TableWriter::FillBucketsUpTo(int end) {
  for (int bucket = next_bucket_.value_or(end); bucket < end; ++bucket) {
    ARROW_RETURN_NOT_OK(OpenNamed(BucketFileName(bucket)));
    ARROW_RETURN_NOT_OK(CloseFile());
  }
  return Status::OK();
}

// The receipt lists a partition's name and a file's, over and over, each ending in NUL.
Status TableWriter::CloseFile() {
  if (file_ == nullptr) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const Receipt written, std::exchange(file_, nullptr)->Finish());
  receipt_.rows += written.rows;
  receipt_.bytes += written.bytes;
  receipt_.staged += open_partition_ + '\0' + written.staged + '\0';
  return Status::OK();
}

bool TableWriter::GoesBack(const arrow::RecordBatch& batch) const {
  std::set<KeyTexts> seen;
  return std::ranges::any_of(
      StretchesOf(batch, arrow_schema_->num_fields()), [&](const Stretch& stretch) {
        const bool goes_on = stretch.first == 0 && stretch.keys == open_keys_;
        return !goes_on && (opened_.contains(stretch.keys) || !seen.insert(stretch.keys).second);
      });
}

Status TableWriter::Write(const arrow::RecordBatch& batch) {
  arrow::ArrayDataVector columns = batch.column_data();
  columns.resize(arrow_schema_->num_fields());
  const Batch rows = arrow::RecordBatch::Make(arrow_schema_, batch.num_rows(), std::move(columns));
  if (batch.num_columns() == rows->num_columns()) return file_->Write(*rows);
  for (const Stretch& stretch : StretchesOf(batch, arrow_schema_->num_fields())) {
    if (stretch.keys != open_keys_) ARROW_RETURN_NOT_OK(OpenFile(stretch.keys));
    // The rows may have been sorted, so their numbers would mean nothing to the user.
    const Status written = file_->Write(*rows->Slice(stretch.first, stretch.rows));
    if (written.ok()) continue;
    return (open_partition_.empty() ? written : At("partition " + open_partition_, written))
        .WithDetail(nullptr);
  }
  return Status::OK();
}

Result<Receipt> TableWriter::Finish() {
  ARROW_RETURN_NOT_OK(CloseFile());
  ARROW_RETURN_NOT_OK(FillBucketsUpTo(files_.bucket_count()));
  ARROW_RETURN_NOT_OK(closer_.Wait());
  return std::move(receipt_);
}

}  // namespace ladle::hive::embedded
