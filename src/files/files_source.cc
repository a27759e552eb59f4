#include <numeric>
#include <utility>

#include "files/directory.h"
#include "files/ranges.h"

namespace ladle {
namespace {

class FilesSnapshot final : public RangesSnapshot {
 public:
  FilesSnapshot(Schema schema, const Format& format, std::span<const FileRange> ranges,
                std::optional<int> most_readers)
      : RangesSnapshot(std::move(schema), ranges, most_readers), format_(format) {}

  std::optional<int64_t> EstimateRows() override {
    if (ranges_.empty() || NameOf(format_) != NameOf(SqoopText())) return std::nullopt;
    return EstimateLines([this](const FileRange& sample) {
      return OpenFileReader(sample, format_, schema_, {}, Rules());
    });
  }

 private:
  const Format& format_;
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
    ARROW_ASSIGN_OR_RAISE(const std::optional<int> most_readers, MostFileReaders(ranges_, format_));
    return std::make_unique<FilesSnapshot>(schema_, format_, ranges_, most_readers);
  }

  Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) override {
    const auto open = [this](const FileRange& range) {
      return OpenFileReader(range, format_, schema_, Wanted(), rules_);
    };
    return ReadRanges(ranges_, split, open, std::move(stop));
  }

  Result<Parcel> Share(const Split& split) override {
    return ShareRanges(ranges_, split, [this](const FileRange& /*range*/) {
      return ShareFileReader(format_, schema_, Wanted(), rules_);
    });
  }

 private:
  std::vector<int> Wanted() const {
    std::vector<int> all(schema_.size());
    std::iota(all.begin(), all.end(), 0);
    return wanted_.value_or(all);
  }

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
