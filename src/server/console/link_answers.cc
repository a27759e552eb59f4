// What helps to fill in the form of a link or a job.
#include "base/confinement.h"
#include "jobs/ends.h"
#include "server/console/question.h"
#include "server/console/sample.h"
#include "sqoop2/connectors.h"
#include "sqoop2/link_probe.h"
#include "sqoop2/repository.h"
#include "sqoop2/translation.h"
#include "sqoop2/validation.h"
#include "sqoop2/wire.h"
#include "sqoop2/wording.h"

namespace ladle::server {
namespace {

using nlohmann::json;

template <typename Entity>
Result<Entity> TheOne(Result<std::vector<Entity>> posted) {
  ARROW_RETURN_NOT_OK(posted);
  if (posted->size() != 1) return Error("the body must hold exactly one link or job");
  return posted->front();
}

Result<json> SampleSource(Attempt& attempt) {
  const auto open = [&](const auto& end) { return Open(end, attempt); };
  ARROW_ASSIGN_OR_RAISE(const std::unique_ptr<Source> source, std::visit(open, attempt.spec.from));
  ARROW_ASSIGN_OR_RAISE(const auto snapshot, source->Pin({.stop = attempt.stop}));
  ARROW_ASSIGN_OR_RAISE(const std::vector<Split> splits, snapshot->Divide(1));
  size_t room = kSampleBytes;
  RowSample sample(snapshot->schema(), kPreviewRows, room);
  for (const Split& split : splits) {
    if (sample.is_full() || split.ranges.empty()) continue;
    ARROW_ASSIGN_OR_RAISE(const auto reader, source->Read(split, attempt.stop));
    ARROW_RETURN_NOT_OK(sample.AddFrom(*reader));
  }
  return sample.Json();
}

}  // namespace

Result<sqoop2::Link> UseLink(const Question& question, const std::string& name) {
  ARROW_ASSIGN_OR_RAISE(sqoop2::Link link, sqoop2::Repository(question.workspace).WholeLink(name));
  NarrowProcessTo(link.audit.update_user.value_or(""));
  return link;
}

Result<json> TryLink(const Question& question) {
  ARROW_ASSIGN_OR_RAISE(const sqoop2::Link posted, TheOne(sqoop2::ReadLinks(question.body)));
  const std::string old = question["old"];
  ARROW_ASSIGN_OR_RAISE(
      const sqoop2::Link link,
      sqoop2::Repository(question.workspace)
          .WholeLink(posted, old.empty() ? std::nullopt : std::optional<std::string_view>(old)));
  ARROW_RETURN_NOT_OK(sqoop2::FirstError(link));
  ARROW_RETURN_NOT_OK(sqoop2::TestLink(link, question.workspace.settings));
  return json::object();
}

Result<json> ListLinkSchemas(const Question& question) {
  ARROW_ASSIGN_OR_RAISE(const sqoop2::Link link, UseLink(question, question["link"]));
  ARROW_ASSIGN_OR_RAISE(const auto names, sqoop2::ListSchemas(link));
  return json(names);
}

Result<json> ListLinkTables(const Question& question) {
  ARROW_ASSIGN_OR_RAISE(const sqoop2::Link link, UseLink(question, question["link"]));
  ARROW_ASSIGN_OR_RAISE(const auto names, sqoop2::ListTables(link, question["schema"]));
  return json(names);
}

Result<json> PreviewSource(const Question& question) {
  ARROW_ASSIGN_OR_RAISE(const sqoop2::Job job, TheOne(sqoop2::ReadJobs(question.body)));
  ARROW_ASSIGN_OR_RAISE(const sqoop2::Link link, UseLink(question, job.from.link));
  ARROW_ASSIGN_OR_RAISE(const JobSpec spec, sqoop2::PreviewSpecOf(link, job.from.forms));
  Workspace& workspace = question.workspace;
  if (link.connector == sqoop2::kHdfsConnector) {
    ARROW_ASSIGN_OR_RAISE(workspace.file_systems, sqoop2::FileSystemsOf(link, workspace.settings));
  }
  Attempt attempt = {.spec = spec, .workspace = workspace, .stop = question.stop};
  Result<json> sample = SampleSource(attempt);
  if (!sample.ok()) return sqoop2::Reworded(sample.status());
  return sample;
}

}  // namespace ladle::server
