#include "dataset/source.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "dataset/cell_parser.h"
#include "dataset/contents.h"
#include "dataset/names.h"
#include "engine/parcel.h"
#include "files/directory.h"
#include "files/ranges.h"
#include "hive/catalog/partition_name.h"

namespace ladle::dataset {
namespace {

using KeyValues = std::vector<std::pair<std::string, std::string>>;

KeyValues KeyValuesOf(const Location& place, const DataFile& file) {
  const std::string_view path = file.location.path;
  // A glob's own directories end where it first differs from the path.
  const size_t same = std::ranges::mismatch(path, place.path + "/").in1 - path.begin();
  const size_t begin = path.substr(0, same).rfind('/') + 1;
  KeyValues pairs;
  for (const std::string_view level :
       SplitOn(path.substr(begin, path.rfind('/') + 1 - begin), '/')) {
    const size_t equals = level.find('=');
    if (equals == 0 || equals == level.npos) continue;
    const std::string_view key = level.substr(0, equals);
    pairs.emplace_back(PercentDecodeIfEncoded(key), hive::PartitionValues(level)[0]);
  }
  return pairs;
}

// A column that directories give.
struct Key {
  size_t index = 0;  // Among the keys of a path.
  size_t position = 0;
  Evidence evidence;
};

std::string_view KeyCell(const KeyValues& pairs, const Key& key, text::Scratch& scratch) {
  const std::string& value = pairs[key.index].second;
  return value == hive::kDefaultPartition ? std::string_view() : scratch.Copy(value);
}

// Adds the keys' columns, and gives all their final names.
class KeyedReader final : public Reader {
 public:
  KeyedReader(std::unique_ptr<Reader> rows, const Schema& columns, std::span<const Key> keys,
              const KeyValues& pairs, const Rules& rules)
      : rows_(std::move(rows)), arrow_schema_(ToArrow(columns)) {
    for (const Key& key : keys) {
      const Column& column = columns[key.position];
      const auto order = [&key, &column] { return key.evidence.Order(column.name); };
      constants_.push_back({key.position, KeyCell(pairs, key, scratch_),
                            CellParser(column, /*decimal_comma=*/false, order, rules)});
    }
  }

  Result<Batch> Next() override {
    ARROW_ASSIGN_OR_RAISE(const Batch batch, rows_->Next());
    if (batch == nullptr) return nullptr;
    arrow::ArrayDataVector columns = batch->column_data();
    for (auto& [position, cell, parser] : constants_) {
      cells_.assign(batch->num_rows(), cell);
      ARROW_ASSIGN_OR_RAISE(ColumnData data, parser.Parse(cells_));
      columns.insert(columns.begin() + static_cast<ptrdiff_t>(position), std::move(data));
    }
    return arrow::RecordBatch::Make(arrow_schema_, batch->num_rows(), std::move(columns));
  }

  std::string Locate(int64_t row) override { return rows_->Locate(row); }

 private:
  struct Constant {
    size_t position = 0;
    std::string_view cell;
    CellParser parser;
  };

  std::unique_ptr<Reader> rows_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  text::Scratch scratch_;
  std::vector<Constant> constants_;
  std::vector<std::string_view> cells_;
};

struct KeyedReading {
  Parcel rows;
  Schema columns;
  std::vector<Key> keys;
  KeyValues pairs;
  Rules rules;

  Result<std::unique_ptr<Reader>> operator()(Site& site, const FileRange& range) const {
    ARROW_ASSIGN_OR_RAISE(auto reader, Unwrap<RangeReading>(rows, site, range));
    return std::make_unique<KeyedReader>(std::move(reader), columns, keys, pairs, rules);
  }
};

Result<size_t> IndexOf(std::span<const std::string> names, const std::string& typed) {
  if (const std::optional<size_t> index = FindName(names, typed)) return *index;
  return Error("the source has no column {}, only {}", Shown(typed), fmt::join(names, ", "));
}

// Whether a value may be NULL is for the Sink to judge.
Column AsRead(Column column) {
  if (IsNested(column.type.kind) || column.type.kind == Kind::kNull)
    return {.name = column.name, .type = Type::Of(Kind::kString)};
  column.nullable = true;
  column.sqoop_kind.reset();
  return column;
}

class DatasetSource final : public Source {
 public:
  DatasetSource(Listing listing, SourceSpec spec, Guess guess, Rules rules,
                std::unique_ptr<Contents> contents)
      : listing_(std::move(listing)),
        spec_(std::move(spec)),
        guess_(guess),
        rules_(std::move(rules)),
        contents_(std::move(contents)) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> keys, AgreedKeys());
    ARROW_ASSIGN_OR_RAISE(std::vector<std::string> names, contents_->FindNames(request));
    const std::vector<std::string> own = names;
    std::ranges::copy_if(keys, std::back_inserter(names),
                         [&](const std::string& key) { return !FindName(own, key); });
    if (names.empty()) {
      return Error("{} has no rows, so the target's columns are unknown; create it first",
                   listing_.place.url);
    }
    ARROW_ASSIGN_OR_RAISE(const auto wanted, Want(names, request.sink_schema.value_or(Schema())));
    const auto is_own = [&](const Wanted& one) { return std::ranges::count(own, one.name) > 0; };
    std::vector<Wanted> of_files;
    std::ranges::copy_if(wanted, std::back_inserter(of_files), is_own);
    ARROW_ASSIGN_OR_RAISE(columns_, contents_->Choose(std::move(of_files)));
    for (size_t i = 0; i < wanted.size(); ++i) {
      if (!is_own(wanted[i])) AddKey(wanted[i], *FindName(keys, wanted[i].name), i);
    }
    ARROW_ASSIGN_OR_RAISE(const std::optional<int> most_readers, contents_->MostReaders());
    return std::make_unique<RangesSnapshot>(columns_, contents_->ranges(), most_readers);
  }

  Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) override {
    const auto open = [this](const FileRange& range) -> Result<std::unique_ptr<Reader>> {
      ARROW_ASSIGN_OR_RAISE(auto rows, contents_->Read(range));
      return std::make_unique<KeyedReader>(std::move(rows), columns_, keys_,
                                           KeyValuesOf(listing_.place, range.file), rules_);
    };
    return ReadRanges(contents_->ranges(), split, open, std::move(stop));
  }

  Result<Parcel> Share(const Split& split) override {
    return ShareRanges(
        contents_->ranges(), split, [this](const FileRange& range) -> Result<Parcel> {
          ARROW_ASSIGN_OR_RAISE(Parcel rows, contents_->Share(range));
          return Wrap<RangeReading>(KeyedReading{std::move(rows), columns_, keys_,
                                                 KeyValuesOf(listing_.place, range.file), rules_});
        });
  }

 private:
  Result<std::vector<std::string>> AgreedKeys() const {
    if (listing_.files.empty()) return std::vector<std::string>();
    std::vector<std::string> keys = KeysOf(listing_.place, listing_.files[0]);
    for (const DataFile& file : listing_.files) {
      if (KeysOf(listing_.place, file) == keys) continue;
      return Error("{} and {} are under other key=value directories; choose files with a glob",
                   listing_.files[0].location.url, file.location.url);
    }
    return keys;
  }

  Result<std::vector<Wanted>> Want(const std::vector<std::string>& names,
                                   const Schema& declared) const {
    std::vector<Wanted> all;
    const std::vector<std::string> declared_names = NamesOf(declared);
    for (const std::string& name : names) {
      Wanted& one = all.emplace_back(name);
      const std::optional<size_t> index = FindName(declared_names, name);
      if (index && FindName(names, declared_names[*index]) == all.size() - 1) {
        one.given = AsRead(declared[*index]);
        one.is_flat = !IsNested(declared[*index].type.kind);
      }
    }
    for (const Column& typed : spec_.types) {
      ARROW_ASSIGN_OR_RAISE(const size_t index, IndexOf(names, typed.name));
      Wanted& one = all[index];
      one.given = Column{.name = one.given ? one.given->name : one.name, .type = typed.type};
    }
    if (spec_.columns.empty()) return all;
    std::vector<Wanted> chosen;
    for (const std::string& typed : spec_.columns) {
      ARROW_ASSIGN_OR_RAISE(const size_t index, At("--columns", IndexOf(names, typed)));
      if (std::ranges::count(chosen, names[index], &Wanted::name) > 0)
        return Error("--columns names {} twice", names[index]);
      chosen.push_back(all[index]);
    }
    return chosen;
  }

  void AddKey(const Wanted& wanted, size_t index, size_t position) {
    const Spelling spelling = {.date_order = spec_.spelling.date_order};
    Key& key =
        keys_.emplace_back(index, position, Evidence(guess_, spelling, wanted.given.has_value()));
    for (text::Scratch scratch; const DataFile& file : listing_.files) {
      const CellColumn cell = {.cells = {KeyCell(KeyValuesOf(listing_.place, file), key, scratch)}};
      key.evidence.Add(cell, file.location.url, {}, /*empty_is_null=*/false);
    }
    const Column guessed = {.name = wanted.name, .type = key.evidence.Conclusion().type};
    columns_.insert(columns_.begin() + static_cast<ptrdiff_t>(position),
                    wanted.given.value_or(guessed));
  }

  Listing listing_;
  SourceSpec spec_;
  Guess guess_;
  Rules rules_;
  std::unique_ptr<Contents> contents_;
  Schema columns_;
  std::vector<Key> keys_;  // In the order of their positions.
};

Result<FileKind> KindOfText(const DataFile& file) {
  if (const std::optional<FileKind> kind = KindOfFile(file.location.path)) {
    if (IsText(*kind)) return *kind;
    return Error("{} is not {}; unpack it, or say what it is with --from-format", file.location.url,
                 NameOf(*kind));
  }
  ARROW_ASSIGN_OR_RAISE(const TextInput input, TextInput::Open(file, "", 0));
  return Trim(input.text()).starts_with('{') ? FileKind::kJsonLines : FileKind::kCsv;
}

Status CheckOptions(const SourceSpec& spec) {
  const FileKind kind = *spec.kind;
  const bool reads_text =
      !spec.encoding.empty() || !spec.types.empty() || spec.spelling != Spelling();
  // Other formats keep every row anyway.
  const bool reads_csv = spec.csv != CsvOptions{.keeps_empty_rows = spec.csv.keeps_empty_rows} ||
                         spec.spelling.decimal_comma;
  if (kind == FileKind::kCsv || (!reads_csv && (IsText(kind) || !reads_text))) return Status::OK();
  return Error("the source is {}, so drop the options that say how to read {}", NameOf(kind),
               reads_csv ? "CSV" : "text");
}

}  // namespace

Result<FileKind> KindOfFiles(const std::vector<DataFile>& files, std::optional<FileKind> asked) {
  // Where there is nothing to read, this kind takes the target's columns.
  if (files.empty()) return FileKind::kJsonLines;
  const std::string& first = files[0].location.url;
  ARROW_ASSIGN_OR_RAISE(const Format format, DetectFormat(files, SqoopText()));
  if (!std::holds_alternative<SqoopText>(format)) {
    const Result<FileKind> kind = KindNamed(ladle::NameOf(format));
    if (!kind.ok())
      return Error("{} is {}; read it with ladle export or Hive", first, ladle::NameOf(format));
    if (asked.value_or(*kind) == *kind) return kind;
    return Error("{} is {}, and not {}; drop the format", first, NameOf(*kind), NameOf(*asked));
  }
  if (asked && !IsText(*asked))
    return Error("{} is not {}; drop the format", first, NameOf(*asked));
  if (asked) return *asked;
  ARROW_ASSIGN_OR_RAISE(const FileKind kind, KindOfText(files[0]));
  for (const DataFile& file : files) {
    if (const FileKind other = KindOfFile(file.location.path).value_or(kind); other != kind) {
      return Error("{} is {} but {} is {}; choose files with a glob", first, NameOf(kind),
                   file.location.url, NameOf(other));
    }
  }
  return kind;
}

std::vector<std::string> KeysOf(const Location& place, const DataFile& file) {
  std::vector<std::string> keys;
  for (auto& [key, value] : KeyValuesOf(place, file)) keys.push_back(std::move(key));
  return keys;
}

Result<std::unique_ptr<Source>> MakeSource(Listing listing, SourceSpec spec, Guess guess,
                                           Rules rules, bool guess_early, bool flattens) {
  ARROW_ASSIGN_OR_RAISE(spec.kind, KindOfFiles(listing.files, spec.kind));
  if (!listing.files.empty()) ARROW_RETURN_NOT_OK(CheckOptions(spec));
  const Format format = spec.kind == FileKind::kParquet ? Format(Parquet())
                        : spec.kind == FileKind::kOrc   ? Format(Orc())
                                                        : Format(Avro());
  auto contents = IsText(*spec.kind) ? TextContents(listing.files, spec, guess, rules, guess_early)
                                     : ContainerContents(listing.files, format, flattens, rules);
  return std::make_unique<DatasetSource>(std::move(listing), std::move(spec), guess,
                                         std::move(rules), std::move(contents));
}

}  // namespace ladle::dataset
