#include <utility>

#include "base/parallel.h"
#include "base/strings.h"
#include "engine/parcel.h"
#include "files/directory.h"
#include "files/directory_steps.h"
#include "files/large_objects/side_files.h"
#include "files/rolling_writer.h"
#include "files/schema_files.h"
#include "fs/carried.h"
#include "fs/discarding.h"
#include "fs/steps.h"
#include "fs/whole_file.h"

namespace ladle {
namespace {

// Attempts write side by side in a staging directory. Publishing gathers one for each split in a
// directory of its own, which a single step then puts in the target's place.
class DirectorySink final : public Sink {
 public:
  DirectorySink(DirectoryTarget target, Rules rules, Location staging = {})
      : target_(std::move(target)),
        extension_(FileExtension(target_.format, target_.codec)),
        rules_(std::move(rules)),
        staging_(std::move(staging)) {}

  Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token /*stop*/) override {
    const Location& directory = target_.directory;
    ARROW_ASSIGN_OR_RAISE(const auto info, directory.Stat());
    if (!target_.replace && !target_.append && info.exists()) {
      return Error("Output directory {} already exists; {}, or choose another --target-dir",
                   directory.url,
                   target_.is_merged ? "remove it" : "add --delete-target-dir to replace it");
    }
    // There the files get the directory's own group and ACL, and need no right to its parent.
    const bool goes_inside = target_.append && info.is_directory() && !directory.IsLocal();
    ARROW_ASSIGN_OR_RAISE(
        staging_, MakeStagingDirectory(goes_inside ? directory.Child("files") : directory, run));
    ARROW_RETURN_NOT_OK(Gathered().MakeDirectory());
    if (target_.admit) {
      ARROW_ASSIGN_OR_RAISE(later_steps_, target_.admit(schema));
    }
    const bool exists = info.exists();
    Stage stage = {
        run.id(),
        staging_.url,
        schema,
        {.target = fmt::format("directory {}, which is {}; its first file is {}{}", directory.url,
                               !exists          ? "created"
                               : target_.append ? "added to"
                                                : "replaced",
                               PartName(0),
                               exists && target_.append ? ", numbered on from those there" : "")}};
    stage.most_writers = MostFileWriters(target_.format, target_.codec, schema);
    stage.staging = Stage::Staging::kLasting;
    return stage;
  }

  Result<std::unique_ptr<Writer>> Open(const Stage& stage, int split, int attempt,
                                       std::stop_token /*stop*/) override {
    if (attempt == kTrial) return OpenTrial(stage);
    const std::string name = fmt::format("attempt-{}-{}", attempt, PartName(split));
    const auto open = [this, &stage](const Location& file) {
      return OpenFileWriter(file, target_.format, target_.codec, stage.schema, rules_);
    };
    if (target_.file_bytes > 0) {
      const auto locate = [this, name](int piece) {
        return staging_.Child(fmt::format("{}-{}", piece, name));
      };
      return OpenRollingWriter({target_.file_bytes, locate, open});
    }
    // Without renames, gathering it would be one more copy.
    const Location file = attempt == 0 && !staging_.file_system->has_renames()
                              ? Gathered().Child(PartName(split))
                              : staging_.Child(name);
    ARROW_ASSIGN_OR_RAISE(auto rows, open(file));
    if (!HasSideFiles(target_.format)) return rows;
    return WriteWithLobs(
        std::move(rows), stage.schema,
        {.directory = SideFilesOf(file.Name()),
         .writer_id = fmt::format("task_{}_{:04}_m_{:06}", stage.run_id, attempt + 1, split),
         .inline_limit = target_.inline_lob_limit});
  }

  Result<Parcel> Share(const Stage& stage) override;

  std::vector<std::string> StagedFiles(const Receipt& receipt) const override {
    std::vector<std::string> urls;
    for (const std::string_view name : SplitOn(receipt.staged, kStagedSeparator)) {
      urls.push_back((name == PartName(receipt.split) ? Gathered() : staging_).Child(name).url);
      if (HasSideFiles(target_.format)) urls.push_back(SideFilesOf(std::string(name)).url);
    }
    return urls;
  }

  Result<std::vector<Step>> Publish(const Stage& stage, std::span<const Receipt> receipts,
                                    std::stop_token /*stop*/) override {
    const Location gathered = Gathered();
    std::vector<int> first_parts;
    for (int next = 0; const Receipt& receipt : receipts) {
      first_parts.push_back(next);
      next += static_cast<int>(SplitOn(receipt.staged, kStagedSeparator).size());
    }
    ARROW_RETURN_NOT_OK(ForEachIndex(receipts.size(), !gathered.IsLocal(), [&](size_t i) {
      return Gather(receipts[i], gathered, first_parts[i]);
    }));
    ARROW_RETURN_NOT_OK(WriteSchemaFiles(target_, gathered, stage.schema, *rules_.summary));
    // As in Sqoop, an append leaves none.
    if (target_.success_marker && !target_.append) {
      ARROW_RETURN_NOT_OK(WriteWhole(gathered.Child("_SUCCESS"), ""));
    }
    std::vector<Step> steps = OwnSteps(gathered);
    steps.insert(steps.end(), later_steps_.begin(), later_steps_.end());
    return steps;
  }

 private:
  Result<std::unique_ptr<Writer>> OpenTrial(const Stage& stage) const {
    const Location nowhere = Nowhere(staging_);
    ARROW_ASSIGN_OR_RAISE(
        auto rows, OpenFileWriter(nowhere, target_.format, Codec::kNone, stage.schema, rules_));
    if (target_.file_bytes > 0 || !HasSideFiles(target_.format)) return rows;
    return WriteWithLobs(std::move(rows), stage.schema,
                         {.directory = nowhere, .inline_limit = target_.inline_lob_limit});
  }

  std::vector<Step> OwnSteps(const Location& gathered) const {
    if (target_.append) return AppendSteps(gathered, target_.directory, target_.base_name);
    return {(target_.replace ? ReplaceStep : MoveStep)(gathered, target_.directory)};
  }

  // Moves a split's files into `gathered`, as the parts from `next` on.
  Status Gather(const Receipt& receipt, const Location& gathered, int next) const {
    int64_t bytes = 0;
    Location staged;
    bool are_files = true;
    for (const std::string_view name : SplitOn(receipt.staged, kStagedSeparator)) {
      const Location part = gathered.Child(PartName(next++));
      staged = name == part.Name() ? part : staging_.Child(name);
      ARROW_ASSIGN_OR_RAISE(const auto info, staged.Stat());
      are_files = info.is_file();
      if (!are_files) break;
      bytes += info.size;
      if (staged.url != part.url) ARROW_RETURN_NOT_OK(staged.MoveTo(part));
      ARROW_RETURN_NOT_OK(GatherSideFiles(SideFilesOf(staged.Name()), gathered));
    }
    if (are_files && bytes == receipt.bytes) return Status::OK();
    return Error("{} was removed or changed after it was written; run the job again", staged.url);
  }

  Location Gathered() const { return staging_.Child("output"); }

  Location SideFilesOf(const std::string& staged) const { return staging_.Child("lob-" + staged); }

  std::string PartName(int split) const {
    return fmt::format("{}-{}-{:05}{}", target_.base_name, target_.is_merged ? 'r' : 'm', split,
                       extension_);
  }

  DirectoryTarget target_;
  std::string extension_;
  Rules rules_;
  Location staging_;
  std::vector<Step> later_steps_;
};

struct DirectoryWriting {
  DirectoryOptions options;
  bool is_merged = false;
  Rules rules;
  Location staging;

  Result<std::unique_ptr<Writer>> operator()(Site& site, const Stage& stage, int split, int attempt,
                                             const std::stop_token& stop) const {
    DirectoryTarget target;
    static_cast<DirectoryOptions&>(target) = options;
    target.is_merged = is_merged;
    return site.Keep<DirectorySink>(target, rules, staging).Open(stage, split, attempt, stop);
  }
};

Result<Parcel> DirectorySink::Share(const Stage& /*stage*/) {
  return Wrap<Writing>(DirectoryWriting{target_, target_.is_merged, rules_, staging_});
}

}  // namespace

std::unique_ptr<Sink> MakeDirectorySink(DirectoryTarget target, Rules rules) {
  return std::make_unique<DirectorySink>(std::move(target), std::move(rules));
}

}  // namespace ladle
