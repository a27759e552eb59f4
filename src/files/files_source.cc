#include <numeric>
#include <utility>

#include "base/interrupt.h"
#include "base/parallel.h"
#include "files/codec.h"
#include "files/directory.h"
#include "files/orc/reader.h"
#include "files/parquet/reader.h"

namespace ladle {
namespace {

// Splits are small, so that a Sink which takes them in order keeps all readers busy.
constexpr int64_t kSplitBytes = int64_t{8} << 20;
constexpr int64_t kSampleBytes = int64_t{128} * 1024;
constexpr int64_t kColumnReadersBytes = int64_t{96} << 20;

// A reader of text holds little, but one of Parquet or ORC holds pages of every column.
Result<std::optional<int>> MostReaders(std::span<const FileRange> ranges, const Format& format) {
  const bool is_orc = std::holds_alternative<Orc>(format);
  if (ranges.empty() || (!is_orc && !std::holds_alternative<Parquet>(format))) return std::nullopt;
  std::vector<int64_t> bytes(ranges.size(), 1);
  const bool is_remote = !ranges[0].file.location.IsLocal();
  ARROW_RETURN_NOT_OK(ForEachIndex(ranges.size(), is_remote, [&](size_t i) {
    if (ranges[i].begin != 0) return Status::OK();
    return (is_orc ? OrcReaderBytes : ParquetReaderBytes)(ranges[i].file).Value(&bytes[i]);
  }));
  const int64_t most_bytes = std::max<int64_t>(std::ranges::max(bytes), 1);
  return static_cast<int>(std::max<int64_t>(kColumnReadersBytes / most_bytes, 1));
}

// Reads ranges one after the other.
class RangesReader final : public Reader {
 public:
  using Opener = std::function<Result<std::unique_ptr<Reader>>(const FileRange& range)>;

  RangesReader(std::vector<const FileRange*> ranges, Opener open, std::stop_token stop)
      : ranges_(std::move(ranges)), open_(std::move(open)), stop_(std::move(stop)) {}

  Result<Batch> Next() override {
    while (true) {
      ARROW_RETURN_NOT_OK(CheckStop(stop_));
      if (current_) {
        Result<Batch> batch = current_->Next();
        if (batch.ok() && *batch) return batch;
        // A server reads by name, so its file can be swapped even while it is open.
        const DataFile& file = ranges_[next_ - 1]->file;
        if (!file.location.IsLocal()) ARROW_RETURN_NOT_OK(CheckUnchanged({&file, 1}));
        ARROW_RETURN_NOT_OK(batch);
      }
      if (next_ == ranges_.size()) return nullptr;
      const FileRange& range = *ranges_[next_++];
      auto reader = open_(range);
      // Only now, since a local file that is open can no longer be swapped.
      if (range.file.location.IsLocal() || !reader.ok())
        ARROW_RETURN_NOT_OK(CheckUnchanged({&range.file, 1}));
      ARROW_ASSIGN_OR_RAISE(current_, std::move(reader));
    }
  }

  std::string Locate(int64_t row) override { return current_->Locate(row); }

 private:
  std::vector<const FileRange*> ranges_;
  Opener open_;
  std::stop_token stop_;
  size_t next_ = 0;
  std::unique_ptr<Reader> current_;
};

// A split names its ranges by their indexes, since every worker divides the same files alike.
class FilesSnapshot final : public Snapshot {
 public:
  FilesSnapshot(Schema schema, const Format& format, std::span<const FileRange> ranges,
                std::optional<int> most_readers)
      : schema_(std::move(schema)), format_(format), ranges_(ranges), most_readers_(most_readers) {}

  const Schema& schema() const override { return schema_; }
  std::optional<int> most_readers() const override { return most_readers_; }

  Result<std::vector<Split>> Divide(int /*wanted*/) override {
    std::vector<Split> splits(1);
    int64_t bytes = 0;
    for (size_t i = 0; i < ranges_.size(); ++i) {
      if (bytes >= kSplitBytes) {
        splits.push_back({.index = static_cast<int>(splits.size())});
        bytes = 0;
      }
      splits.back().ranges.push_back(std::to_string(i));
      bytes += ranges_[i].end - ranges_[i].begin;
    }
    return splits;
  }

  std::string Name() const override {
    const auto files = std::ranges::count(ranges_, 0, &FileRange::begin);
    return fmt::format("{} {}", files, files == 1 ? "file" : "files");
  }

  std::vector<std::string> Describe(const Split& split) const override {
    std::vector<std::string> pieces;
    for (const std::string& index : split.ranges) {
      const auto& [file, begin, end] = ranges_[std::stoul(index)];
      pieces.push_back(fmt::format("{}, bytes {} to {}", file.location.url, begin, end));
    }
    return pieces;
  }

  // Takes the start of the first file as typical. Only in plain text do bytes say much about rows.
  std::optional<int64_t> EstimateRows() override {
    if (ranges_.empty() || NameOf(format_) != NameOf(SqoopText())) return std::nullopt;
    const DataFile& file = ranges_.front().file;
    if (IsCompressed(file.location.path)) return std::nullopt;
    const FileRange sample = {file, 0, std::min(file.size, kSampleBytes)};
    const auto reader = OpenFileReader(sample, format_, schema_, {}, Rules());
    if (!reader.ok()) return std::nullopt;
    int64_t rows = 0;
    while (const Batch batch = (*reader)->Next().ValueOr(nullptr)) rows += batch->num_rows();
    int64_t bytes = 0;
    for (const FileRange& range : ranges_) bytes += range.end - range.begin;
    return rows * bytes / sample.end;
  }

 private:
  Schema schema_;
  const Format& format_;
  std::span<const FileRange> ranges_;
  std::optional<int> most_readers_;
};

class FilesSource final : public Source {
 public:
  FilesSource(const std::vector<DataFile>& files, Format format, Rules rules,
              std::optional<std::vector<int>> wanted)
      : ranges_(DivideFiles(files, format, kSplitBytes)),
        format_(std::move(format)),
        rules_(std::move(rules)),
        wanted_(std::move(wanted)) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    if (!request.sink_schema) {
      return Error("files take their columns from the target, so it must be a table that exists");
    }
    schema_ = *request.sink_schema;
    ARROW_ASSIGN_OR_RAISE(const std::optional<int> most_readers, MostReaders(ranges_, format_));
    return std::make_unique<FilesSnapshot>(schema_, format_, ranges_, most_readers);
  }

  Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) override {
    const auto open = [this](const FileRange& range) {
      std::vector<int> all(schema_.size());
      std::iota(all.begin(), all.end(), 0);
      return OpenFileReader(range, format_, schema_, wanted_.value_or(all), rules_);
    };
    std::vector<const FileRange*> ranges;
    ranges.reserve(split.ranges.size());
    for (const std::string& index : split.ranges) ranges.push_back(&ranges_[std::stoul(index)]);
    return std::make_unique<RangesReader>(std::move(ranges), open, std::move(stop));
  }

 private:
  std::vector<FileRange> ranges_;
  Format format_;
  Rules rules_;
  std::optional<std::vector<int>> wanted_;
  Schema schema_;
};

}  // namespace

std::unique_ptr<Source> MakeFilesSource(const std::vector<DataFile>& files, Format format,
                                        Rules rules, std::optional<std::vector<int>> wanted) {
  return std::make_unique<FilesSource>(files, std::move(format), std::move(rules),
                                       std::move(wanted));
}

}  // namespace ladle
