#include "fs/remote_commit.h"

#include <algorithm>
#include <deque>
#include <map>
#include <random>
#include <ranges>

#include "base/interrupt.h"
#include "base/parallel.h"
#include "engine/half_done.h"
#include "fs/commit_plan.h"
#include "fs/mover.h"
#include "fs/record.h"
#include "fs/steps.h"
#include "fs/unclaimed.h"

namespace ladle {
namespace {

using Json = nlohmann::json;
using Kind = FileStep::Kind;

constexpr const char* kPublish = "publish";
constexpr const char* kUnclaimed = "change_unclaimed";
constexpr const char* kRelease = "release_claim";
constexpr int kLongestPauseMillis = 100;

Json ToJson(const Claim& claim) {
  return {{"path", claim.file.url}, {"holder", claim.holder}, {"desk", claim.desk_name}};
}

Result<Claim> ClaimOf(const Json& detail, const Resolver& resolve) {
  ARROW_ASSIGN_OR_RAISE(Location file, resolve(detail.at("path")));
  return Claim{std::move(file), detail.at("holder"), detail.at("desk")};
}

Step StepOf(const Publication& publication, bool decides) {
  Json targets = Json::array();
  for (const auto& [claim, steps] : publication.targets)
    targets.push_back({{"claim", ToJson(claim)}, {"steps", ToJson(steps)}});
  return {kPublish, {{"targets", std::move(targets)}, {"decides", decides}}};
}

// If nothing else has bound the commit, the record of its first target decides it. Any other claim
// that still stands has kept its target as it was, so its steps can follow.
Status FinishPublication(const Json& detail, const Resolver& resolve, Hold::Lease lease) {
  for (bool decides = detail.at("decides"); const Json& target : detail.at("targets")) {
    ARROW_ASSIGN_OR_RAISE(const Claim claim, ClaimOf(target.at("claim"), resolve));
    ARROW_ASSIGN_OR_RAISE(auto steps, FileStepsOf(target.at("steps"), resolve));
    const Takeover takeover = {.is_known_dead = true, .trusted = steps, .goes_on = !decides};
    ARROW_ASSIGN_OR_RAISE(const bool is_called_off, SettleClaim(claim, takeover, lease));
    if (std::exchange(decides, false) && is_called_off) return CalledOff();
  }
  return Status::OK();
}

// Whether the commit can be called off after it.
bool IsHarmless(const CommitPart& part) {
  if (const auto* step = std::get_if<Step>(&part)) return IsPreparatory(*step);
  const auto* steps = std::get_if<Unclaimed>(&part);
  return steps != nullptr && std::ranges::all_of(*steps, [](const FileStep& step) {
           return step.kind == Kind::kMakeDirectory;
         });
}

class RemoteCommit final : public Claims {
 public:
  RemoteCommit(const Journal& journal, std::vector<CommitPart> parts)
      : journal_(journal), parts_(std::move(parts)) {
    for (CommitPart& part : parts_) {
      if (auto* steps = std::get_if<Unclaimed>(&part)) Note(*steps);
      if (auto* publication = std::get_if<Publication>(&part)) {
        for (Claimed& target : publication->targets) {
          targets_.push_back(&target);
          Note(target.steps);
        }
      }
    }
    first_binding_ = std::ranges::find_if_not(parts_, IsHarmless) - parts_.begin();
  }

  // Each host makes its claims and then looks for others', so of two that overlap, one at least
  // sees the other. It then steps back with all of them, so that none wait in a circle.
  Status Acquire(Run& run, const std::stop_token& stop) {
    ARROW_ASSIGN_OR_RAISE(const Reach reach, ReachOf(steps_));
    ARROW_RETURN_NOT_OK(SettleOwn(journal_, reach.places, stop));
    for (const Claimed* target : targets_)
      ARROW_RETURN_NOT_OK(run.CleanUpWith({kRelease, ToJson(target->claim)}));
    for (std::random_device random;;) {
      ARROW_RETURN_NOT_OK(CheckStop(stop));
      ARROW_ASSIGN_OR_RAISE(const std::optional<std::vector<Claim>> rivals, TryToClaim(reach));
      if (!rivals) return Status::OK();
      for (auto& [url, hold] : std::exchange(holds_, {})) ARROW_RETURN_NOT_OK(hold->Release());
      for (const Claim& rival : *rivals)
        ARROW_RETURN_NOT_OK(SettleClaim(rival, {}, journal_.lease, stop));
      std::this_thread::sleep_for(std::chrono::milliseconds(random() % kLongestPauseMillis));
    }
  }

  Result<std::vector<Step>> Plan() override {
    ARROW_RETURN_NOT_OK(InParallel(steps_.size(), [&](size_t i) -> Status {
      FileStep& step = *steps_[i];
      if (step.kind == Kind::kAppend) ARROW_RETURN_NOT_OK(ShiftOf(step).Value(&step.shift));
      return CheckStep(step);
    }));
    // Recovery takes a claim that has gone without a note for one that was finished.
    for (const auto& [url, hold] : holds_) ARROW_RETURN_NOT_OK(hold->Check());
    std::vector<Step> steps;
    // With nothing to go with them, these are not worth finishing after a crash.
    if (const auto* alone = std::get_if<Unclaimed>(parts_.data()); alone && parts_.size() == 1) {
      ARROW_RETURN_NOT_OK(Mover().Apply(*alone));
      return steps;
    }
    for (const CommitPart& part : parts_) {
      if (const auto* unclaimed = std::get_if<Unclaimed>(&part)) {
        ARROW_ASSIGN_OR_RAISE(Json detail, RecordUnclaimed(*unclaimed));
        steps.push_back({kUnclaimed, std::move(detail)});
      } else {
        const auto* publication = std::get_if<Publication>(&part);
        steps.push_back(publication != nullptr
                            ? StepOf(*publication, steps.size() == first_binding_)
                            : std::get<Step>(part));
      }
    }
    return steps;
  }

  std::optional<Status> Apply(const Step& step) override {
    const size_t index = begun_++;
    if (const auto* steps = std::get_if<Unclaimed>(&parts_[index])) {
      // What one would remove may be the new data, under another address of the same server.
      if (has_records_) return journal_.handlers.at(step.kind).apply(step.detail);
      Mover mover;
      const Status applied = mover.Apply(*steps);
      return applied.ok() || has_begun() || mover.Undo().ok() ? applied : HalfDone(applied);
    }
    if (const auto* publication = std::get_if<Publication>(&parts_[index]))
      return Publish(publication->targets);
    return std::nullopt;
  }

  bool has_begun() const override { return has_records_ || begun_ > first_binding_ + 1; }

  // If it fails, the run's clean-up tries again.
  void Release(bool is_left_open) override {
    if (!is_left_open) done_.merge(holds_);
    holds_.clear();
    for (auto& [url, hold] : std::exchange(done_, {})) std::ignore = hold->Release();
  }

 private:
  using Holds = std::map<std::string, std::unique_ptr<Hold>>;  // By the URL of the claim.

  void Note(std::vector<FileStep>& steps) {
    for (FileStep& step : steps) steps_.push_back(&step);
  }

  // Nothing if all the claims are now held, and otherwise those in the way.
  Result<std::optional<std::vector<Claim>>> TryToClaim(const Reach& reach) {
    std::vector<Claim> rivals;
    for (const Claimed* target : targets_) {
      const Claim& claim = target->claim;
      ARROW_ASSIGN_OR_RAISE(auto hold, Hold::Take(claim, journal_.lease));
      if (hold == nullptr) {
        ARROW_ASSIGN_OR_RAISE(const auto rival, Claim::Read(claim.file));
        if (rival) rivals.push_back(*rival);
        return rivals;
      }
      holds_.emplace(claim.file.url, std::move(hold));
    }
    ARROW_ASSIGN_OR_RAISE(rivals, FindClaims(reach));
    // By the holder, as one of them may be found under another address too.
    std::erase_if(rivals, [&](const Claim& claim) {
      return !targets_.empty() && claim.holder == targets_[0]->claim.holder;
    });
    return rivals.empty() ? std::nullopt : std::optional(rivals);
  }

  Status Publish(std::span<const Claimed> targets) {
    const bool had_records = std::exchange(has_records_, true);
    std::deque<Mover> movers;
    const Status published = [&]() -> Status {
      for (const auto& [claim, steps] : targets) {
        ARROW_RETURN_NOT_OK(HoldOf(claim).Check());
        ARROW_RETURN_NOT_OK(WriteRecord(claim, steps));
      }
      for (const auto& [claim, steps] : targets) {
        const auto fence = [&hold = HoldOf(claim)] { return hold.Check(); };
        ARROW_RETURN_NOT_OK(movers.emplace_back(Mover::Options{.fence = fence}).Apply(steps));
      }
      return Status::OK();
    }();
    if (published.ok()) {
      for (const Claimed& target : targets) done_.insert(holds_.extract(target.claim.file.url));
    } else if (Retract(targets, movers).ok()) {
      has_records_ = had_records;
    }
    return published;
  }

  Status Retract(std::span<const Claimed> targets, std::deque<Mover>& movers) {
    for (Mover& mover : std::views::reverse(movers)) ARROW_RETURN_NOT_OK(mover.Undo());
    // The first record goes last, as it decides for all.
    for (const Claimed& target : std::views::reverse(targets)) {
      ARROW_RETURN_NOT_OK(HoldOf(target.claim).Check());
      ARROW_RETURN_NOT_OK(NoteIn(target.claim.desk(), kRecordNote).Remove());
    }
    return Status::OK();
  }

  Hold& HoldOf(const Claim& claim) { return *holds_.at(claim.file.url); }

  const Journal& journal_;
  std::vector<CommitPart> parts_;
  std::vector<Claimed*> targets_;  // These two point into the parts.
  std::vector<FileStep*> steps_;
  size_t first_binding_ = 0;
  size_t begun_ = 0;
  bool has_records_ = false;
  Holds holds_;
  // Kept to the end, so that readers also wait for the catalog.
  Holds done_;
};

std::vector<std::string> PlacesPublished(const Json& detail) {
  std::vector<std::string> places;
  for (const Json& target : detail.at("targets"))
    std::ranges::move(PlacesIn(target.at("steps")), std::back_inserter(places));
  return places;
}

}  // namespace

void AddRemoteCommits(const Resolver& resolve, Journal& journal) {
  journal.claim = [resolve](Run& run, const std::vector<Step>& steps,
                            const std::stop_token& stop) -> Result<std::unique_ptr<Claims>> {
    ARROW_ASSIGN_OR_RAISE(auto parts, PlanCommit(steps, resolve, run));
    auto commit = std::make_unique<RemoteCommit>(run.journal(), std::move(parts));
    ARROW_RETURN_NOT_OK(commit->Acquire(run, stop));
    return commit;
  };
  journal.handlers[kPublish] = {.apply =
                                    [resolve, &journal](const Json& detail) {
                                      return FinishPublication(detail, resolve, journal.lease);
                                    },
                                .subjects = PlacesPublished};
  journal.handlers[kUnclaimed] = {
      .apply = [resolve](const Json& detail) { return FinishUnclaimed(detail, resolve); },
      .subjects = [](const Json& detail) { return PlacesIn(detail.at("steps")); }};
  const auto release = [resolve, &journal](const Json& detail) -> Status {
    ARROW_ASSIGN_OR_RAISE(const Claim claim, ClaimOf(detail, resolve));
    ARROW_RETURN_NOT_OK(SettleClaim(claim, {.is_known_dead = true}, journal.lease));
    // On HDFS a kill can come between making the file and signing it. Only time tells that from
    // another host that is about to sign.
    ARROW_ASSIGN_OR_RAISE(const std::optional<Claim> left, Claim::Read(claim.file));
    return left && !left->is_signed() ? SettleClaim(*left, {}, journal.lease).status()
                                      : Status::OK();
  };
  journal.handlers[kRelease] = {.apply = release, .subjects = PlacesIn};
}

}  // namespace ladle
