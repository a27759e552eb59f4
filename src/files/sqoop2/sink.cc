#include <algorithm>
#include <map>
#include <random>
#include <utility>

#include "base/parallel.h"
#include "engine/parcel.h"
#include "files/codec.h"
#include "files/directory_steps.h"
#include "files/sequence/key_lines.h"
#include "files/sqoop2/directory.h"
#include "files/sqoop2/parquet.h"
#include "files/text/writer.h"
#include "fs/carried.h"
#include "fs/discarding.h"
#include "fs/steps.h"

namespace ladle::sqoop2_files {
namespace {

constexpr std::string_view kParquetExtension = ".parquet";

std::string RandomUuid() {
  std::random_device random;
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:04x}{:08x}", random(), random() & 0xffff,
                     random() & 0xfff, (random() & 0x3fff) | 0x8000, random() & 0xffff, random());
}

// Each file has a name of its own from the start, so all are written where one step takes them
// from. But tasks write beside that, as one of them may still be at work during the commit.
class DirectorySink final : public Sink {
 public:
  DirectorySink(Target target, Rules rules)
      : target_(std::move(target)), rules_(std::move(rules)) {}

  struct Recipe {
    TargetSpec spec;
    std::string table;
    Times times = Times::kMillis;
    Rules rules;
    Location aside;

    Result<std::unique_ptr<Writer>> operator()(Site& site, const Stage& stage, int split,
                                               int attempt, const std::stop_token& stop) const {
      auto& sink = site.Keep<DirectorySink>(Target{spec, aside, table, false, {}}, rules);
      sink.staged_ = aside;
      sink.times_ = times;
      return sink.Open(stage, split, attempt, stop);
    }
  };

  Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token /*stop*/) override {
    const Location& directory = target_.directory;
    ARROW_ASSIGN_OR_RAISE(const Entry info, directory.Stat());
    if (info.exists() && !info.is_directory())
      return Error("Output directory already exists and is a file: {}; choose another",
                   directory.url);
    joins_ = target_.append || info.exists();
    // Before the listing, so that no file can come between the two unseen.
    if (joins_ && !target_.append) ARROW_RETURN_NOT_OK(UnchangedStep(directory).Value(&last_step_));
    if (target_.append && schema != LinesSchema())
      ARROW_RETURN_NOT_OK(target_.admit(schema).Value(&last_step_));
    ARROW_ASSIGN_OR_RAISE(const std::vector<Entry> old,
                          ListEntries(directory, /*recursive=*/false));
    if (!old.empty() && !target_.append) {
      return Error(
          "Output directory is not empty: {}; empty it, choose another, or set Append mode to true",
          directory.url);
    }
    if (target_.container == Container::kParquet) ARROW_RETURN_NOT_OK(ChooseTimes(old));
    // There the files get the directory's own group and ACL, and need no right to its parent.
    ARROW_ASSIGN_OR_RAISE(
        const Location staging,
        MakeStagingDirectory(info.exists() ? directory.Child("files") : directory, run));
    staged_ = staging.Child("output");
    ARROW_RETURN_NOT_OK(staged_.MakeDirectory());
    return Stage{run.id(),
                 staged_.url,
                 schema,
                 {.target = "directory " + directory.url},
                 target_.most_writers,
                 Stage::Staging::kApart};
  }

  Result<std::unique_ptr<Writer>> Open(const Stage& stage, int /*split*/, int attempt,
                                       std::stop_token /*stop*/) override {
    const Location directory = attempt == kTrial ? Nowhere(staged_) : staged_;
    const Location file = directory.Child(RandomUuid().append(Extension()));
    if (target_.container == Container::kParquet)
      return OpenParquetWriter(file, target_.table, times_, target_.codec, stage.schema, rules_);
    const text::Sqoop2Text format = {target_.csv.null_marker, stage.schema == LinesSchema()};
    if (target_.container == Container::kText)
      return text::OpenWriter(file, format, target_.codec, stage.schema, rules_, {});
    return text::OpenWriter(file, format, Codec::kNone, stage.schema, rules_,
                            [&] { return sequence::WriteKeyLines(file, target_.codec); });
  }

  Result<Parcel> Share(const Stage& /*stage*/) override {
    aside_ = staged_.Parent();
    return Wrap<Writing>(Recipe{target_, target_.table, times_, rules_, *aside_});
  }

  Result<std::vector<Step>> Publish(const Stage& /*stage*/, std::span<const Receipt> receipts,
                                    std::stop_token /*stop*/) override {
    std::map<std::string, int64_t> missing;  // The size of each file to keep.
    for (const Receipt& receipt : receipts) {
      if (receipt.rows > 0 || target_.keeps_empty_files) missing[receipt.staged] = receipt.bytes;
    }
    if (missing.empty()) missing[receipts[0].staged] = receipts[0].bytes;
    if (aside_) {
      const std::vector<std::pair<std::string, int64_t>> files(missing.begin(), missing.end());
      ARROW_RETURN_NOT_OK(InParallel(files.size(), [&](size_t i) {
        return aside_->Child(files[i].first).MoveTo(staged_.Child(files[i].first));
      }));
    }
    ARROW_ASSIGN_OR_RAISE(const std::vector<Entry> entries, staged_.List());
    for (const Entry& entry : entries) {
      const auto kept = missing.find(entry.name);
      if (kept == missing.end()) {
        ARROW_RETURN_NOT_OK(staged_.Child(entry.name).Remove());
      } else if (kept->second == entry.size) {
        missing.erase(kept);
      }
    }
    if (!missing.empty()) {
      return Error("{} was removed or changed after it was written; run the job again",
                   staged_.Child(missing.begin()->first).url);
    }
    if (!joins_) return std::vector{MoveStep(staged_, target_.directory)};
    std::vector<Step> steps = {MakeDirectoryStep(target_.directory),
                               GraftStep(staged_, target_.directory)};
    if (last_step_) steps.push_back(*last_step_);
    return steps;
  }

 private:
  // All files of a directory have the same types.
  Status ChooseTimes(std::span<const Entry> old) {
    times_ = target_.needs_exact_times ? Times::kExact : Times::kMillisAtFirst;
    const auto model = std::ranges::find_if(old, [](const Entry& entry) {
      return entry.is_file() && entry.name.ends_with(kParquetExtension);
    });
    if (model != old.end()) {
      ARROW_ASSIGN_OR_RAISE(const std::optional<Times> times,
                            TimesOf({target_.directory.Child(model->name), model->size}));
      times_ = times.value_or(times_);
    }
    if (times_ == Times::kExact) {
      rules_.summary->Note(
          "Dates and times have Parquet's own types, as Sqoop's milliseconds cannot hold them "
          "all.");
    }
    return Status::OK();
  }

  std::string_view Extension() const {
    if (target_.container == Container::kParquet) return kParquetExtension;
    if (target_.container == Container::kSequenceFile) return ".seq";
    return target_.codec == Codec::kNone ? ".txt" : ExtensionOf(target_.codec);
  }

  Target target_;
  Rules rules_;
  Location staged_;
  std::optional<Location> aside_;  // Where tasks write.
  bool joins_ = false;  // Whether the files are moved one by one, and not with their directory.
  std::optional<Step> last_step_;
  Times times_ = Times::kMillis;
};

}  // namespace

std::unique_ptr<Sink> MakeSink(Target target, Rules rules) {
  return std::make_unique<DirectorySink>(std::move(target), std::move(rules));
}

}  // namespace ladle::sqoop2_files
