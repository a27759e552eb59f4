// `ladle resumable`: the runs that --resume could go on from.
#include <algorithm>

#include "base/strings.h"
#include "cli/commands.h"
#include "engine/other_runs.h"
#include "jobs/resume/kept_runs.h"
#include "jobs/workspace.h"

namespace ladle {
namespace {

constexpr std::string_view kUsage =
    "usage: ladle resumable [--discard [ID...]]\n\n"
    "Lists the runs that were cut off, and of which something is kept for --resume.\n"
    "--discard removes what is kept of those that are named, or of all.";

Result<std::vector<KeptRun>> CutOff(const Workspace& workspace) {
  ARROW_ASSIGN_OR_RAISE(auto runs, KeptRuns(*workspace.store).List());
  std::vector<KeptRun> dead;
  for (KeptRun& run : runs) {
    if (run.receipts == 0 && run.state == KeptRun::State::kOpen) continue;
    ARROW_ASSIGN_OR_RAISE(const bool is_alive, IsAlive(workspace.journal, run.id, /*waits=*/false));
    if (!is_alive) dead.push_back(std::move(run));
  }
  return dead;
}

std::string Done(const KeptRun& run) {
  if (run.state == KeptRun::State::kOpen) return fmt::format("{}/{}", run.receipts, run.splits);
  return run.state == KeptRun::State::kPublished ? "all" : "unknown";
}

Status Resumable(Arguments arguments) {
  if (!arguments.empty() && arguments[0] != "--discard") return Error("{}", kUsage);
  ARROW_ASSIGN_OR_RAISE(const auto workspace, Workspace::Open());
  // No --resume takes a run over meanwhile.
  ARROW_ASSIGN_OR_RAISE(auto turn, KeptRuns(*workspace->store).TakeTurn());
  ARROW_ASSIGN_OR_RAISE(auto runs, CutOff(*workspace));
  if (arguments.empty()) {
    turn.reset();
    fmt::println("id\tstarted\tdone\ttarget");
    for (const KeptRun& run : runs)
      fmt::println("{}\t{}\t{}\t{}", run.id, run.started, Done(run), run.target);
    return Status::OK();
  }
  const Arguments ids = arguments.subspan(1);
  for (const std::string& id : ids) {
    if (std::ranges::count(runs, id, &KeptRun::id) == 0)
      return Error("nothing is kept of a run {}; ladle resumable lists them", Shown(id));
  }
  std::erase_if(runs, [&](const KeptRun& run) {
    return !ids.empty() && std::ranges::count(ids, run.id) == 0;
  });
  for (const KeptRun& run : runs) ARROW_RETURN_NOT_OK(KeptRuns(*workspace->store).Forget(run.id));
  turn.reset();
  for (const KeptRun& run : runs) ARROW_RETURN_NOT_OK(SettleRun(workspace->journal, run.id, {}));
  return Status::OK();
}

}  // namespace

int ResumableCommand(Arguments arguments) {
  if (!arguments.empty() && arguments[0] == "--help") {
    fmt::println("{}", kUsage);
    return 0;
  }
  const Status status = Resumable(arguments);
  if (!status.ok()) fmt::println(stderr, "{}", status.message());
  return status.ok() ? 0 : 1;
}

}  // namespace ladle
