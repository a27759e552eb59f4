#include "files/ranges.h"

#include "base/interrupt.h"
#include "base/parallel.h"
#include "engine/parcel.h"
#include "files/codec.h"
#include "files/orc/reader.h"
#include "files/parquet/reader.h"
#include "fs/carried.h"

namespace ladle {
namespace {

constexpr int64_t kSampleBytes = int64_t{128} * 1024;
constexpr int64_t kColumnReadersBytes = int64_t{96} << 20;

class RangesReader final : public Reader {
 public:
  RangesReader(std::vector<const FileRange*> ranges, RangeOpener open, std::stop_token stop)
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
  RangeOpener open_;
  std::stop_token stop_;
  size_t next_ = 0;
  std::unique_ptr<Reader> current_;
};

struct RangesReading {
  std::vector<FileRange> ranges;
  std::vector<Parcel> openers;  // One for each.

  Result<std::unique_ptr<Reader>> operator()(Site& site, const std::stop_token& stop) const {
    std::vector<const FileRange*> all(ranges.size());
    for (size_t i = 0; i < all.size(); ++i) all[i] = &ranges[i];
    const auto open = [this, &site](const FileRange& range) {
      return Unwrap<RangeReading>(openers[&range - ranges.data()], site, range);
    };
    return std::make_unique<RangesReader>(std::move(all), open, stop);
  }
};

struct FileReading {
  Format format;
  Schema schema;
  std::vector<int> wanted;
  Rules rules;

  Result<std::unique_ptr<Reader>> operator()(Site& /*site*/, const FileRange& range) const {
    return OpenFileReader(range, format, schema, wanted, rules);
  }
};

}  // namespace

Result<std::optional<int>> MostFileReaders(std::span<const FileRange> ranges,
                                           const Format& format) {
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

Result<std::vector<Split>> RangesSnapshot::Divide(int /*wanted*/) {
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
  for (Split& split : splits) split.is_repeatable = true;
  return splits;
}

Bookmark RangesSnapshot::Mark() const {
  Bookmark mark;
  for (const auto& [file, begin, end] : ranges_) {
    const std::string stamp = file.version.Stamp();
    if (stamp == FileVersion().Stamp())
      return {fmt::format("{} cannot be read again; copy from a file", file.location.url)};
    if (begin == 0) mark.input += fmt::format("{}\t{}\n", file.location.url, stamp);
  }
  return mark;
}

// Takes the start of the first file as typical. Only in plain text do bytes say much about rows.
std::optional<int64_t> RangesSnapshot::EstimateLines(const RangeOpener& open) const {
  const DataFile& file = ranges_.front().file;
  if (IsCompressed(file.location.path)) return std::nullopt;
  const FileRange sample = {file, 0, std::min(file.size, kSampleBytes)};
  const auto reader = open(sample);
  if (!reader.ok()) return std::nullopt;
  int64_t rows = 0;
  while (const Batch batch = (*reader)->Next().ValueOr(nullptr)) rows += batch->num_rows();
  int64_t bytes = 0;
  for (const FileRange& range : ranges_) bytes += range.end - range.begin;
  return rows * bytes / sample.end;
}

std::string RangesSnapshot::Name() const {
  const auto files = std::ranges::count(ranges_, 0, &FileRange::begin);
  return fmt::format("{} {}", files, files == 1 ? "file" : "files");
}

std::vector<std::string> RangesSnapshot::Describe(const Split& split) const {
  std::vector<std::string> pieces;
  for (const std::string& index : split.ranges) {
    const auto& [file, begin, end] = ranges_[std::stoul(index)];
    pieces.push_back(fmt::format("{}, bytes {} to {}", file.location.url, begin, end));
  }
  return pieces;
}

std::unique_ptr<Reader> ReadRanges(std::span<const FileRange> ranges, const Split& split,
                                   RangeOpener open, std::stop_token stop) {
  std::vector<const FileRange*> named;
  named.reserve(split.ranges.size());
  for (const std::string& index : split.ranges) named.push_back(&ranges[std::stoul(index)]);
  return std::make_unique<RangesReader>(std::move(named), std::move(open), std::move(stop));
}

Result<Parcel> ShareRanges(std::span<const FileRange> ranges, const Split& split,
                           const std::function<Result<Parcel>(const FileRange&)>& share) {
  RangesReading reading;
  for (const std::string& index : split.ranges) {
    const FileRange& range = ranges[std::stoul(index)];
    reading.ranges.push_back(range);
    ARROW_ASSIGN_OR_RAISE(reading.openers.emplace_back(), share(range));
  }
  return Wrap<Reading>(reading);
}

Result<Parcel> ShareFileReader(const Format& format, const Schema& schema, std::vector<int> wanted,
                               const Rules& rules) {
  return Wrap<RangeReading>(FileReading{format, schema, std::move(wanted), rules});
}

}  // namespace ladle
