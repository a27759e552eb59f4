#include <algorithm>
#include <map>
#include <utility>

#include "base/parallel.h"
#include "engine/parcel.h"
#include "files/codec.h"
#include "files/directory.h"
#include "files/input_paths.h"
#include "files/ranges.h"
#include "files/sequence/key_lines.h"
#include "files/sqoop2/directory.h"
#include "files/sqoop2/new_files.h"
#include "files/sqoop2/parquet.h"
#include "files/text/reader.h"

namespace ladle::sqoop2_files {
namespace {

// Sqoop 2 reads hidden files too. These never hold rows, or not all of theirs yet.
bool IsPassedOver(std::string_view name) {
  return name == "_SUCCESS" || name == "_metadata" || name == "_common_metadata" ||
         name.starts_with(".ladle-") || (name.starts_with('.') && name.ends_with(".crc")) ||
         name.ends_with("._COPYING_") || name.ends_with(".lzo.index");
}

Result<std::vector<Entry>> ListFiles(const Location& directory, Summary& summary) {
  ARROW_ASSIGN_OR_RAISE(const Entry info, directory.Stat());
  if (!info.exists()) return Error("Input directory doesn't exists: {}", directory.url);
  if (!info.is_directory())
    return Error("Input directory is a file: {}; name the directory that holds it", directory.url);
  ARROW_ASSIGN_OR_RAISE(std::vector<Entry> entries, directory.List());
  std::erase_if(entries, [](const Entry& entry) { return IsPassedOver(entry.name); });
  for (const Entry& entry : entries) {
    if (entry.is_directory() && !HoldsNoRows(entry.name))
      summary.Note(fmt::format("The subdirectories of {} were not read.", directory.url));
    if (entry.kind == Entry::Kind::kOther)
      return Error("{} is not a regular file; move it out of the directory",
                   directory.Child(entry.name).url);
  }
  std::erase_if(entries, std::mem_fn(&Entry::is_directory));
  return entries;
}

Result<Container> ContainerOf(const DataFile& file) {
  ARROW_ASSIGN_OR_RAISE(const Format format, DetectFormat({file}, SqoopText()));
  if (std::holds_alternative<SqoopText>(format)) return Container::kText;
  if (std::holds_alternative<SequenceFile>(format)) return Container::kSequenceFile;
  if (std::holds_alternative<Parquet>(format)) return Container::kParquet;
  return Error("{} is {}, which Sqoop 2 does not read; use ladle export", file.location.url,
               NameOf(format));
}

Result<std::unique_ptr<Reader>> OpenContainer(const FileRange& range, Container container,
                                              const Csv& csv, const Schema& schema,
                                              const Rules& rules) {
  if (container == Container::kParquet) return OpenParquetReader(range, schema, rules);
  return text::OpenReader(range, {csv.null_marker, schema == LinesSchema()}, schema, rules,
                          container == Container::kText ? text::Unpack() : sequence::ReadKeyLines);
}

struct ContainerReading {
  Container container = Container::kText;
  Csv csv;
  Schema schema;
  Rules rules;

  Result<std::unique_ptr<Reader>> operator()(Site& /*site*/, const FileRange& range) const {
    return OpenContainer(range, container, csv, schema, rules);
  }
};

class DirectorySource final : public Source {
 public:
  DirectorySource(std::vector<DataFile> files, SourceSpec spec, std::optional<Increment> increment,
                  Rules rules)
      : files_(std::move(files)),
        spec_(std::move(spec)),
        increment_(std::move(increment)),
        rules_(std::move(rules)) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    std::vector<Container> found(files_.size());
    const bool is_remote = !files_.empty() && !files_[0].location.IsLocal();
    ARROW_RETURN_NOT_OK(ForEachIndex(files_.size(), is_remote, [&](size_t i) {
      return ContainerOf(files_[i]).Value(&found[i]);
    }));
    // A quote hides where a line of CSV starts, so each file is one range.
    ranges_.clear();
    containers_.clear();
    std::vector<FileRange> parquet;
    for (size_t i = 0; i < files_.size(); ++i) {
      if (files_[i].size == 0) continue;
      ranges_.push_back({files_[i], 0, files_[i].size});
      containers_.push_back(found[i]);
      if (found[i] == Container::kParquet) parquet.push_back(ranges_.back());
    }
    ARROW_ASSIGN_OR_RAISE(schema_, request.sink_schema ? *request.sink_schema : OwnSchema(parquet));
    ARROW_ASSIGN_OR_RAISE(const std::optional<int> most_readers,
                          MostFileReaders(parquet, Parquet()));
    return std::make_unique<Pinned>(*this, most_readers, /*fills_files=*/!request.sink_schema);
  }

  Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) override {
    const auto open = [this](const FileRange& range) {
      return OpenContainer(range, containers_[&range - ranges_.data()], spec_.csv, schema_, rules_);
    };
    return ReadRanges(ranges_, split, open, std::move(stop));
  }

  Result<Parcel> Share(const Split& split) override {
    return ShareRanges(ranges_, split, [this](const FileRange& range) {
      return Wrap<RangeReading>(
          ContainerReading{containers_[&range - ranges_.data()], spec_.csv, schema_, rules_});
    });
  }

 private:
  class Pinned final : public RangesSnapshot {
   public:
    Pinned(const DirectorySource& source, std::optional<int> most_readers, bool fills_files)
        : RangesSnapshot(source.schema_, source.ranges_, most_readers),
          source_(source),
          fills_files_(fills_files) {}

    std::optional<Increment> increment() const override { return source_.increment_; }

    std::optional<int64_t> EstimateRows() override {
      if (ranges_.empty() || source_.containers_[0] != Container::kText) return std::nullopt;
      return EstimateLines([&](const FileRange& sample) {
        return OpenContainer(sample, Container::kText, source_.spec_.csv, LinesSchema(), Rules());
      });
    }

    // Where a split is an output file, there are just as many as are wanted.
    Result<std::vector<Split>> Divide(int wanted) override {
      if (!fills_files_) return RangesSnapshot::Divide(wanted);
      std::vector<Split> splits(wanted);
      for (int i = 0; i < wanted; ++i) splits[i] = {.index = i, .is_repeatable = true};
      std::vector<int64_t> bytes(wanted);
      for (size_t i = 0; i < ranges_.size(); ++i) {
        const auto lightest = std::ranges::min_element(bytes);
        *lightest += ranges_[i].end;
        splits[lightest - bytes.begin()].ranges.push_back(std::to_string(i));
      }
      return splits;
    }

   private:
    const DirectorySource& source_;
    bool fills_files_;
  };

  Result<Schema> OwnSchema(std::span<const FileRange> parquet) const {
    if (parquet.empty()) {
      if (spec_.may_give_lines) return LinesSchema();
      return Error(
          "text names no columns, so between two directories its lines are copied as they are; "
          "choose a "
          "File format other than PARQUET_FILE, and the same null value on both sides");
    }
    ARROW_ASSIGN_OR_RAISE(Schema first, ParquetColumns(parquet[0].file));
    for (const FileRange& range : parquet.subspan(1)) {
      ARROW_ASSIGN_OR_RAISE(const Schema columns, ParquetColumns(range.file));
      if (columns == first) continue;
      return Error("{} has other columns than {}; copy them in jobs of their own",
                   range.file.location.url, parquet[0].file.location.url);
    }
    return first;
  }

  std::vector<DataFile> files_;
  SourceSpec spec_;
  std::optional<Increment> increment_;
  Rules rules_;
  std::vector<FileRange> ranges_;
  std::vector<Container> containers_;  // Of each range.
  Schema schema_;
};

}  // namespace

Result<std::unique_ptr<Source>> OpenSource(const Location& directory, SourceSpec spec,
                                           const Journal& journal, Rules rules,
                                           const std::stop_token& stop) {
  std::vector<Entry> entries;
  const auto files = [&] {
    std::vector<DataFile> found;
    for (const Entry& entry : entries) {
      const Location file = directory.Child(entry.name);
      found.push_back({file, entry.size, /*has_lobs_beside=*/false, {file, entry}});
    }
    return found;
  };
  const auto list = [&]() -> Result<std::vector<DataFile>> {
    ARROW_ASSIGN_OR_RAISE(entries, ListFiles(directory, *rules.summary));
    return files();
  };
  ARROW_RETURN_NOT_OK(FindFilesBy(list, directory, journal, stop));
  std::optional<Increment> increment;
  if (spec.new_since) {
    const Watermark next = KeepNewFiles(entries, *spec.new_since);
    increment = {.has_news = !entries.empty()};
    if (increment->has_news) increment->watermark = next.Text();
  }
  return std::make_unique<DirectorySource>(files(), std::move(spec), std::move(increment),
                                           std::move(rules));
}

}  // namespace ladle::sqoop2_files
