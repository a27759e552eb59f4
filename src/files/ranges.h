// Ranges of files, as the splits of a Source. A split names its ranges by their indexes, since
// every worker divides the same files alike.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "base/status.h"
#include "engine/connector.h"
#include "files/data_file.h"

namespace ladle {

// Splits are small, so that a Sink which takes them in order keeps all readers busy.
inline constexpr int64_t kSplitBytes = int64_t{8} << 20;

// A reader of text holds little, but one of Parquet or ORC holds pages of every column.
Result<std::optional<int>> MostFileReaders(std::span<const FileRange> ranges, const Format& format);

using RangeOpener = std::function<Result<std::unique_ptr<Reader>>(const FileRange& range)>;

// The ranges must outlive it.
class RangesSnapshot : public Snapshot {
 public:
  RangesSnapshot(Schema schema, std::span<const FileRange> ranges, std::optional<int> most_readers)
      : schema_(std::move(schema)), ranges_(ranges), most_readers_(most_readers) {}

  const Schema& schema() const override { return schema_; }
  std::optional<int> most_readers() const override { return most_readers_; }
  Result<std::vector<Split>> Divide(int wanted) override;
  Bookmark Mark() const override;
  std::string Name() const override;
  std::vector<std::string> Describe(const Split& split) const override;

 protected:
  // For ranges of text, of which there is at least one.
  std::optional<int64_t> EstimateLines(const RangeOpener& open) const;

  Schema schema_;
  std::span<const FileRange> ranges_;

 private:
  std::optional<int> most_readers_;
};

// Reads those of `ranges` that the split names, one after the other.
std::unique_ptr<Reader> ReadRanges(std::span<const FileRange> ranges, const Split& split,
                                   RangeOpener open, std::stop_token stop);

// The signature of a parcel that does what a RangeOpener does.
using RangeReading = Result<std::unique_ptr<Reader>>(const FileRange& range);

// As ReadRanges(), for Source::Share(). `share` gives such a parcel for one of the ranges.
Result<Parcel> ShareRanges(std::span<const FileRange> ranges, const Split& split,
                           const std::function<Result<Parcel>(const FileRange&)>& share);

// The one that calls OpenFileReader().
Result<Parcel> ShareFileReader(const Format& format, const Schema& schema, std::vector<int> wanted,
                               const Rules& rules);

}  // namespace ladle
