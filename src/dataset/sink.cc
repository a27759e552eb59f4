#include "dataset/sink.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "base/parallel.h"
#include "base/strings.h"
#include "dataset/names.h"
#include "dataset/partition_writer.h"
#include "engine/parcel.h"
#include "files/codec.h"
#include "files/directory_steps.h"
#include "fs/attributes.h"
#include "fs/carried.h"
#include "fs/discarding.h"
#include "fs/steps.h"
#include "fs/whole_file.h"
#include "values/conversion.h"

namespace ladle::dataset {
namespace {

using Shape = Target::Shape;

// Starts the name of what any attempt but the first has written.
constexpr std::string_view kAside = "attempt-";

Format FormatOf(FileKind kind) {
  if (kind == FileKind::kParquet) return Parquet();
  if (kind == FileKind::kOrc) return Orc();
  return Avro{.import = {.class_name = "Row", .native_decimals = true, .native_types = true}};
}

// The columns of the files and then the keys, each with its place among the rows' columns.
struct Arrangement {
  Schema from;
  Schema to;
  std::vector<size_t> sources;

  void Add(const Schema& rows, size_t index) {
    from.push_back(rows[index]);
    to.push_back(rows[index]);
    // A TINYINT(1) stays a number.
    to.back().sqoop_kind.reset();
    if (rows[index].type.kind == Kind::kNull) to.back().type = Type::Of(Kind::kString);
    sources.push_back(index);
  }
};

Result<std::vector<size_t>> FindKeys(const Schema& rows, const std::vector<std::string>& typed) {
  const std::vector<std::string> names = NamesOf(rows);
  std::vector<size_t> keys;
  for (const std::string& name : typed) {
    const std::optional<size_t> index = FindName(names, name);
    if (!index) return Error("the rows have no column {}, only {}", name, fmt::join(names, ", "));
    if (std::ranges::count(keys, *index) > 0) return Error("it names {} twice", name);
    if (HoldsNoRows(name))
      return Error("readers pass over a directory named {}=...; rename it", name);
    keys.push_back(*index);
  }
  if (keys.size() == rows.size()) return Error("it leaves no column for the files");
  for (const Column& column : rows) {
    if (!IsNested(column.type.kind)) continue;
    return Error("column {} is {}, which cannot be sorted into partitions; leave it out",
                 column.name, TypeName(column));
  }
  return keys;
}

// Puts the columns in the order of the old files, with their types.
Status FollowOldColumns(const Target& target, Arrangement& arrangement) {
  const Schema& old = *target.columns;
  const Schema rows = std::exchange(arrangement.to, {});
  const Arrangement before = std::exchange(arrangement, {});
  const std::vector<std::string> names = NamesOf(rows);
  for (const Column& column : old) {
    const std::optional<size_t> index =
        target.spec.has_header ? FindName(names, column.name) : arrangement.to.size();
    if (!index || old.size() != rows.size() ||
        std::ranges::count(arrangement.sources, before.sources[*index]) > 0) {
      return Error("{} has the columns {}, but the rows have {}; choose those with --columns",
                   target.place.url, fmt::join(NamesOf(old), ", "), fmt::join(names, ", "));
    }
    arrangement.from.push_back(before.from[*index]);
    arrangement.to.push_back(IsText(target.spec.kind) ? rows[*index] : column);
    arrangement.to.back().name = column.name;
    arrangement.sources.push_back(before.sources[*index]);
  }
  return Status::OK();
}

Result<Arrangement> Arrange(const Schema& rows, const Target& target) {
  const std::vector<std::string> names = NamesOf(rows);
  for (const std::string& name : names) {
    if (std::ranges::count(names, name) == 1) continue;
    return Error("two columns are named {}; rename one, as with AS in a --query", Shown(name));
  }
  std::vector<size_t> keys;
  if (!target.spec.partition_by.empty()) {
    ARROW_ASSIGN_OR_RAISE(keys, At("--partition-by", FindKeys(rows, target.spec.partition_by)));
  }
  Arrangement arrangement;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (std::ranges::count(keys, i) == 0) arrangement.Add(rows, i);
  }
  if (target.columns) ARROW_RETURN_NOT_OK(FollowOldColumns(target, arrangement));
  for (size_t i = 0; i < keys.size(); ++i) {
    arrangement.Add(rows, keys[i]);
    arrangement.to.back().name = target.spec.partition_by[i];
  }
  return arrangement;
}

// Writes one split: to a writer of its own, which it opens at the first row, or to a shared one.
class SplitWriter final : public Writer {
 public:
  using Opener = std::function<Result<std::unique_ptr<Writer>>()>;

  // `staged`, unless it is empty, takes the place of what its own writer says.
  SplitWriter(const Arrangement& arrangement, Conversion conversion, Writer* shared, Opener open,
              std::string staged = "")
      : sources_(arrangement.sources),
        arrow_schema_(ToArrow(arrangement.from)),
        conversion_(std::move(conversion)),
        writer_(shared),
        open_(std::move(open)),
        staged_(std::move(staged)) {}

  Status Start() {
    if (writer_ != nullptr) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(own_, open_());
    writer_ = own_.get();
    return Status::OK();
  }

  Status Write(const arrow::RecordBatch& batch) override {
    ARROW_RETURN_NOT_OK(Start());
    arrow::ArrayDataVector columns;
    for (const size_t index : sources_) columns.push_back(batch.column_data()[index]);
    const Batch arranged = arrow::RecordBatch::Make(arrow_schema_, batch.num_rows(), columns);
    ARROW_ASSIGN_OR_RAISE(const Batch converted, conversion_.Apply(*arranged));
    rows_ += batch.num_rows();
    return writer_->Write(*converted);
  }

  Result<Receipt> Finish() override {
    if (!own_) return Receipt{.rows = rows_};
    ARROW_ASSIGN_OR_RAISE(Receipt receipt, own_->Finish());
    if (!staged_.empty()) receipt.staged = staged_;
    return receipt;
  }

 private:
  std::span<const size_t> sources_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  Conversion conversion_;
  Writer* writer_;
  Opener open_;
  std::string staged_;
  std::unique_ptr<Writer> own_;
  int64_t rows_ = 0;
};

// The file or the directory is staged whole, and one step puts it in its place. Only a plain
// directory is written by several threads. A later attempt writes beside it, as an earlier one may
// still be at work; and that of a task is given all the splits, unless it is a plain directory.
class DatasetSink final : public Sink {
 public:
  DatasetSink(Target target, std::filesystem::path scratch, Rules rules,
              int64_t* shared_bytes = nullptr)
      : target_(std::move(target)),
        spec_(target_.spec),
        trial_spec_(spec_),
        scratch_(std::move(scratch)),
        rules_(std::move(rules)),
        shared_bytes_(shared_bytes) {
    trial_spec_.codec = Codec::kNone;
  }

  Result<std::optional<Schema>> DeclaredSchema(std::stop_token /*stop*/) override {
    return IsText(spec_.kind) ? std::nullopt : target_.columns;
  }

  Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(arrangement_, Arrange(schema, target_));
    stored_.assign(arrangement_.to.begin(), arrangement_.to.end() - std::ssize(spec_.partition_by));
    ARROW_RETURN_NOT_OK(MakeConversion());
    ARROW_RETURN_NOT_OK(MakeStaging(run));
    if (!IsPlainDirectory()) {
      ARROW_ASSIGN_OR_RAISE(shared_, OpenAt(staged_, run.is_rehearsal(), stop));
    }
    Stage stage = {run.id(), staged_.url, schema, {.target = Intent()}};
    if (!IsText(spec_.kind))
      stage.most_writers = MostFileWriters(FormatOf(spec_.kind), spec_.codec, stored_);
    if (shared_) stage.most_writers = 1;
    if (!shared_) stage.staging = Stage::Staging::kLasting;
    stage.layout = Layout();
    return stage;
  }

  Result<std::unique_ptr<Writer>> Open(const Stage& /*stage*/, int split, int attempt,
                                       std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(Conversion conversion, MakeConversion());
    if (attempt == kTrial) {
      return std::make_unique<SplitWriter>(arrangement_, std::move(conversion), nullptr,
                                           [this] { return OpenTrial(); });
    }
    const std::string aside = attempt > 0 ? fmt::format("{}{}-{}", kAside, attempt, split) : "";
    const auto open = [this, split, aside, stop] {
      if (aside.empty()) return OpenFile(staged_.Child(FileName(split)));
      return OpenAt(staged_.Parent().Child(aside), /*is_rehearsal=*/false, stop);
    };
    auto writer = std::make_unique<SplitWriter>(arrangement_, std::move(conversion), shared_.get(),
                                                open, aside);
    // Even with no rows, a file tells the columns.
    if (split == 0) ARROW_RETURN_NOT_OK(writer->Start());
    return writer;
  }

  std::vector<std::string> StagedFiles(const Receipt& receipt) const override {
    if (receipt.staged.empty()) return {};
    return {(receipt.staged.starts_with(kAside) ? staged_.Parent() : staged_)
                .Child(receipt.staged)
                .url};
  }

  Result<Parcel> Share(const Stage& /*stage*/) override {
    shared_.reset();
    return Wrap<Writing>(Recipe{target_, rules_, arrangement_, stored_, staged_});
  }

  Result<std::vector<Step>> Publish(const Stage& /*stage*/, std::span<const Receipt> receipts,
                                    std::stop_token /*stop*/) override {
    ARROW_RETURN_NOT_OK(shared_ ? FinishShared() : Gather(receipts));
    const Location& place = target_.place;
    if (target_.shape == Shape::kStream) return std::vector<Step>();
    if (Adds() && target_.shape == Shape::kDirectory) return AppendSteps(staged_, place, kPartName);
    if (target_.shape == Shape::kDirectory)
      ARROW_RETURN_NOT_OK(WriteWhole(staged_.Child("_SUCCESS"), ""));
    if (!target_.present.exists()) return std::vector{MoveStep(staged_, place)};
    if (target_.shape == Shape::kFile) ARROW_RETURN_NOT_OK(CheckFileIsAsItWas());
    // Whoever could not read the old rows must not read the new.
    if (Attributes* attributes = place.file_system->attributes())
      ARROW_RETURN_NOT_OK(attributes->SetPermissions(staged_, target_.present.permissions & 07777));
    std::vector steps = {ReplaceStep(staged_, place)};
    if (unchanged_) steps.push_back(*unchanged_);
    return steps;
  }

 private:
  struct Recipe {
    Target target;
    Rules rules;
    Arrangement arrangement;
    Schema stored;
    Location staged;

    Result<std::unique_ptr<Writer>> operator()(Site& site, const Stage& stage, int split,
                                               int attempt, const std::stop_token& stop) const {
      auto& sink = site.Keep<DatasetSink>(target, site.scratch, rules);
      sink.arrangement_ = arrangement;
      sink.stored_ = stored;
      sink.staged_ = staged;
      return sink.Open(stage, split, attempt, stop);
    }
  };

  bool IsPlainDirectory() const {
    return target_.shape == Shape::kDirectory && spec_.partition_by.empty();
  }

  Status FinishShared() {
    ARROW_ASSIGN_OR_RAISE(const Receipt receipt, shared_->Finish());
    if (shared_bytes_ != nullptr) *shared_bytes_ = receipt.bytes;
    return Status::OK();
  }

  // Takes in what was written aside.
  Status Gather(std::span<const Receipt> receipts) {
    const Location staging = staged_.Parent();
    if (!IsPlainDirectory()) {
      staged_ = staging.Child(receipts[0].staged);
      return Status::OK();
    }
    return ForEachIndex(receipts.size(), !staging.IsLocal(), [&](size_t i) {
      const Receipt& receipt = receipts[i];
      if (!receipt.staged.starts_with(kAside)) return Status::OK();
      return staging.Child(receipt.staged).MoveTo(staged_.Child(FileName(receipt.split)));
    });
  }

  // A file, or a directory of partitions.
  Result<std::unique_ptr<Writer>> OpenAt(const Location& place, bool is_rehearsal,
                                         const std::stop_token& stop) const {
    if (spec_.partition_by.empty()) return OpenFile(place);
    if (place.url != staged_.url) ARROW_RETURN_NOT_OK(place.MakeDirectory());
    const auto open = [this, place](const std::string& partition, Closer& closer) {
      return OpenPartition(place, partition, closer);
    };
    return OpenPartitionWriter(
        {arrangement_.to, spec_.partition_by.size(), scratch_, open, is_rehearsal}, rules_, stop);
  }

  // A directory that exists and has no rows stays what it is: it may be the working directory.
  bool Adds() const {
    return spec_.mode == WriteMode::kAppend ||
           (spec_.mode == WriteMode::kCreate && target_.present.is_directory());
  }

  Result<Conversion> MakeConversion() const {
    return Conversion::Make(arrangement_.from, arrangement_.to, rules_,
                            Conversion::kChangedColumns);
  }

  Status MakeStaging(Run& run) {
    const Location& place = target_.place;
    if (target_.shape == Shape::kStream) {
      staged_ = place;
      if (run.is_rehearsal()) staged_.file_system = MakeDiscardingFileSystem();
      return Status::OK();
    }
    const bool is_there = target_.present.is_directory();
    // There the files need no right to the directory's parent.
    const bool goes_inside = is_there && Adds();
    ARROW_ASSIGN_OR_RAISE(const Location staging,
                          MakeStagingDirectory(goes_inside ? place.Child("files") : place, run));
    staged_ = staging.Child("output");
    if (is_there && !goes_inside) {
      ARROW_ASSIGN_OR_RAISE(unchanged_, UnchangedStep(place));
    }
    return target_.shape == Shape::kDirectory ? staged_.MakeDirectory() : Status::OK();
  }

  Status CheckFileIsAsItWas() const {
    if (spec_.mode == WriteMode::kReplace) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const Entry now, target_.place.Stat());
    if (StampOf(now) == StampOf(target_.present)) return Status::OK();
    return Transient(Error("{} was changed during the copy; try again", target_.place.url));
  }

  std::string FileName(int split) const {
    const bool has_tabs = spec_.kind == FileKind::kCsv && spec_.separator == '\t';
    return fmt::format("{}-{:05}.{}{}", kPartName, target_.first_part + split,
                       has_tabs ? "tsv" : SuffixOf(spec_.kind),
                       IsText(spec_.kind) ? ExtensionOf(spec_.codec) : "");
  }

  Result<std::unique_ptr<Writer>> OpenFile(const Location& file) const {
    if (IsText(spec_.kind)) return OpenTextWriter(file, spec_, target_.style, stored_, rules_);
    return OpenFileWriter(file, FormatOf(spec_.kind), spec_.codec, stored_, rules_);
  }

  Result<std::unique_ptr<Writer>> OpenTrial() const {
    const auto open = [this] {
      const Location nowhere = Nowhere(staged_);
      return IsText(spec_.kind)
                 ? OpenTextWriter(nowhere, trial_spec_, {}, stored_, rules_)
                 : OpenFileWriter(nowhere, FormatOf(spec_.kind), Codec::kNone, stored_, rules_);
    };
    if (spec_.partition_by.empty()) return open();
    return OpenPartitionWriter({arrangement_.to, spec_.partition_by.size(), scratch_,
                                [open](const std::string&, Closer&) { return open(); },
                                /*is_rehearsal=*/true},
                               rules_, {});
  }

  Result<std::unique_ptr<Writer>> OpenPartition(Location directory, const std::string& partition,
                                                Closer& closer) const {
    for (const std::string_view level : SplitOn(partition, '/')) directory = directory.Child(level);
    if (directory.file_system->has_renames()) ARROW_RETURN_NOT_OK(directory.MakeDirectory());
    return OpenFile(closer.Attend(directory.Child(FileName(0))));
  }

  // What the files that are added to have decided.
  std::string Layout() const {
    std::string layout =
        fmt::format("{} {} {}", spec_.separator, target_.style.has_crlf, target_.first_part);
    for (const Column& column : stored_)
      layout += fmt::format(" {:?} {}", column.name, TypeName(column));
    return layout;
  }

  std::string Intent() const {
    const std::string_view format = NameOf(spec_.kind);
    if (target_.shape == Shape::kStream) return fmt::format("standard output, as {}", format);
    return fmt::format("{} {} of {}, which is {}",
                       target_.shape == Shape::kFile ? "file" : "directory", target_.place.url,
                       format,
                       !target_.present.exists() ? "created"
                       : Adds()                  ? "added to"
                                                 : "replaced");
  }

  Target target_;
  const TargetSpec& spec_;
  TargetSpec trial_spec_;
  std::filesystem::path scratch_;
  Rules rules_;
  int64_t* shared_bytes_;
  Arrangement arrangement_;
  Schema stored_;  // Without the keys.
  Location staged_;
  std::optional<Step> unchanged_;
  std::unique_ptr<Writer> shared_;
};

}  // namespace

std::unique_ptr<Sink> MakeSink(Target target, std::filesystem::path scratch, Rules rules,
                               int64_t* shared_bytes) {
  return std::make_unique<DatasetSink>(std::move(target), std::move(scratch), std::move(rules),
                                       shared_bytes);
}

}  // namespace ladle::dataset
