#include "cli/sqoop/occasion.h"

#include <utility>

#include <fmt/ranges.h>

#include "cli/sqoop/log.h"
#include "jobs/recording.h"
#include "jobs/secrets.h"

namespace ladle::sqoop {
namespace {

RunLabel LabelOf(const Tool& tool, const Properties& flags, const ClaimedJob* job) {
  const auto values = [&](std::initializer_list<const char*> names) {
    std::vector<std::string> found;
    for (const std::string_view name : names) {
      const auto flag = flags.find(name);
      if (flag == flags.end()) continue;
      found.push_back(MaskedFlag(name, flag->second));
    }
    return fmt::format("{}", fmt::join(found, " "));
  };
  RunLabel label = {
      .tool = std::string(tool.name),
      .source = values({"connect", "table", "query", "call", "new-data", "onto"}),
      .target = values({"export-dir", "target-dir", "warehouse-dir", "hive-database", "hive-table",
                        "hcatalog-database", "hcatalog-table", "hbase-table"})};
  if (flags.contains("hive-import") && !flags.contains("hive-table"))
    label.target = values({"hive-database", "table"});
  if (tool.flags == kExport) std::swap(label.source, label.target);
  if (job != nullptr) label.job = job->job.name;
  if (job != nullptr && job->folder.empty()) label.job_key = {.id = std::stoll(job->id)};
  return label;
}

void Warn(const std::string& sentence) { Log(Level::kWarning, "ladle.Summary", sentence); }

ReportRequest RequestOf(const Options& options, const FileSystems& file_systems) {
  ReportRequest report = {options.report, Warn};
  if (!report.file) return report;
  const Properties flags = FlagsOf(options);
  for (const char* name : {"target-dir", "export-dir", "new-data", "onto"}) {
    if (const auto flag = flags.find(name); flag != flags.end())
      report.places_of_rows.push_back(file_systems.Resolve(flag->second));
  }
  return report;
}

}  // namespace

Status RunOnItsOccasion(const Tool& tool, Options options, Workspace& workspace,
                        const ClaimedJob* job) {
  workspace.file_systems.Configure(options.properties);
  Occasion occasion = {.job = job};
  options.occasion = &occasion;
  const auto run = [&] { return tool.run(options, workspace); };
  const bool moves_rows =
      tool.name.starts_with("import") || tool.name == "export" || tool.name == "merge";
  const bool rehearses = options.dry_run || options.check;
  Status status = (moves_rows || job != nullptr) && !rehearses
                      ? RunRecorded(workspace, LabelOf(tool, FlagsOf(options), job), run,
                                    RequestOf(options, workspace.file_systems))
                      : run();
  if (!status.ok()) LogFailure(tool, status);
  return status;
}

}  // namespace ladle::sqoop
