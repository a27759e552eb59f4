#include "sqoop2/repository.h"

#include <algorithm>
#include <utility>

#include <unistd.h>

#include "base/strings.h"
#include "jobs/saved_jobs.h"
#include "jobs/secrets.h"
#include "sqoop2/answers.h"
#include "sqoop2/link_secrets.h"
#include "sqoop2/stored_forms.h"
#include "sqoop2/validation.h"
#include "values/numbers.h"

namespace ladle::sqoop2 {
namespace {

// Both selections start with these.
enum Common { kId, kName, kEnabled, kCreatedBy, kCreatedAt, kUpdatedBy, kUpdatedAt, kOwn };

constexpr std::string_view kSelectLinks =
    "SELECT id, name, enabled, created_by, created_at, updated_by, updated_at, connector, "
    "definition, secrets FROM sqoop2_links";
enum LinkField { kConnector = kOwn, kDefinition, kSecrets };

constexpr std::string_view kSelectJobs =
    "SELECT j.id, j.name, j.enabled, j.created_by, j.created_at, j.updated_by, j.updated_at, "
    "f.name, f.connector, t.name, t.connector, from_values, to_values, driver_values "
    "FROM sqoop2_jobs j JOIN sqoop2_links f ON f.id = from_link "
    "JOIN sqoop2_links t ON t.id = to_link";
enum JobField { kFromLink = kOwn, kFromKind, kToLink, kToKind, kFrom, kTo, kDriverValues };

constexpr std::string_view kNow = "round(unixepoch('subsec') * 1000)";

template <typename Entity>
void ReadCommon(const Store::Row& row, Entity& entity) {
  const auto number = [&](size_t field) { return ParseInteger(row[field]).value_or(0); };
  entity.id = number(kId);
  entity.name = row[kName];
  entity.enabled = number(kEnabled) != 0;
  entity.audit = {row[kCreatedBy], number(kCreatedAt), row[kUpdatedBy], number(kUpdatedAt)};
}

Result<Link> LinkOf(const Store::Row& row) {
  ARROW_ASSIGN_OR_RAISE(Link link, NewLink(row[kConnector]));
  ReadCommon(row, link);
  ARROW_RETURN_NOT_OK(At("link " + link.name, DecodeValues(row[kDefinition], link.forms)));
  return link;
}

Result<Job> JobOf(const Store::Row& row) {
  ARROW_ASSIGN_OR_RAISE(Job job, NewJob({.name = row[kFromLink], .connector = row[kFromKind]},
                                        {.name = row[kToLink], .connector = row[kToKind]}));
  ReadCommon(row, job);
  ARROW_RETURN_NOT_OK(At("job " + job.name, DecodeValues(row[kFrom], job.from.forms) &
                                                DecodeValues(row[kTo], job.to.forms) &
                                                DecodeValues(row[kDriverValues], job.driver)));
  return job;
}

template <typename Entity>
Result<std::vector<Entity>> ReadAll(Store& store, std::string_view select,
                                    Result<Entity> (*decode)(const Store::Row&)) {
  ARROW_ASSIGN_OR_RAISE(const auto rows, store.Query(fmt::format("{} ORDER BY 1", select)));
  std::vector<Entity> all;
  for (const Store::Row& row : rows) ARROW_RETURN_NOT_OK(decode(row).Value(&all.emplace_back()));
  return all;
}

Result<Store::Row> LinkRow(Store& store, std::string_view name) {
  ARROW_ASSIGN_OR_RAISE(auto rows,
                        store.Query(fmt::format("{} WHERE name = ?", kSelectLinks), {name}));
  if (!rows.empty()) return std::move(rows[0]);
  return Failure(ErrorCode::kNoSuchEntity,
                 fmt::format("Invalid link name: {} doesn't exist", name));
}

Status CheckName(std::string_view what, std::string_view name) {
  // That is the last word of the path which lists them.
  const Status status = name == "all" ? Error("a {} cannot be named all; choose another name", what)
                        : name.empty() ? Error("Job name or link name cannot be null")
                                       : CheckStoredName(what, name);
  return status.ok() ? status : Failure(ErrorCode::kInvalidRequest, status.message());
}

Status CheckNameIsFree(Store& store, std::string_view what, std::string_view name, int64_t id) {
  ARROW_ASSIGN_OR_RAISE(
      const auto others,
      store.Query(fmt::format("SELECT 1 FROM sqoop2_{}s WHERE name = ? AND id != {}", what, id),
                  {name}));
  if (others.empty()) return Status::OK();
  return Failure(what == "link" ? ErrorCode::kCannotCreateLink : ErrorCode::kCannotCreateJob,
                 fmt::format("There is already a {} named {}; choose another name", what, name));
}

Status Fill(Forms& declared, const Forms& posted, std::string_view complaint) {
  std::optional<Forms> filled = WithValuesOf(declared, posted);
  if (!filled) {
    return Failure(
        ErrorCode::kInvalidRequest,
        fmt::format("{}; send every config and input as the connector lists them", complaint));
  }
  declared = *std::move(filled);
  return Status::OK();
}

Status SetEnabled(Store& store, std::string_view table, int64_t id, bool enabled) {
  // The audit stays, as it says whose reach a run has.
  return store.Transact([&] {
    return store.Execute(
        fmt::format("UPDATE {} SET enabled = {} WHERE id = {}", table, enabled, id));
  });
}

Status CheckChanged(const Result<std::vector<Store::Row>>& changed, std::string_view name) {
  ARROW_RETURN_NOT_OK(changed);
  if (!changed->empty()) return Status::OK();
  return Failure(ErrorCode::kNoSuchEntity, fmt::format("{} has just been deleted", name));
}

std::filesystem::path LockFileOf(const Store& store, const Job& job) {
  return store.LockFile(fmt::format("sqoop2-job-{}", job.id));
}

// A form carries the update date of the job that it was filled from, and moving a watermark counts
// as an update. An older form would put the watermark back, and rows would be read twice. So would
// one with none, which Sqoop's own shell sends when a script leaves it out.
std::optional<Validation> RefusalOfOldWatermark(const Job& job, int64_t form_date,
                                                const Job& stored) {
  const Forms& forms = job.from.forms;
  const bool reads_files = TextIn(forms, hdfs::kIncrementalType) == "NEW_FILES";
  if (!reads_files && TextIn(forms, jdbc::kCheckColumn).empty()) return std::nullopt;
  const std::string_view name = reads_files ? hdfs::kLastDate : jdbc::kLastValue;
  const Input* present = stored.from.forms.Find(name);
  if (present == nullptr || present->is_null() || *present == *forms.Find(name))
    return std::nullopt;
  const bool is_emptied = forms.Find(name)->is_null();
  const bool is_old = form_date != 0 && form_date < stored.audit.update_date;
  if (!is_old && !(reads_files && is_emptied)) return std::nullopt;
  const std::string value = reads_files ? std::to_string(std::get<int64_t>(present->value))
                                        : std::get<std::string>(present->value);
  Validation refusal = Validate(job);
  refusal.parts[0][std::string(name)].push_back(
      {Severity::kError,
       !is_old
           ? fmt::format("This is {}, and without it every file would be read again; give that "
                         "value, or 0 to start over",
                         value)
           : fmt::format("This has moved to {} since the form was opened, and an older value would "
                         "repeat rows; give the new one, or open the job again",
                         value)});
  return refusal;
}

}  // namespace

Result<std::vector<Link>> Repository::Links() { return ReadAll(store_, kSelectLinks, LinkOf); }

Result<Link> Repository::FindLink(std::string_view name) {
  ARROW_ASSIGN_OR_RAISE(const Store::Row row, LinkRow(store_, name));
  return LinkOf(row);
}

Result<Link> Repository::WholeLink(std::string_view name) {
  ARROW_ASSIGN_OR_RAISE(const Store::Row row, LinkRow(store_, name));
  ARROW_ASSIGN_OR_RAISE(Link link, LinkOf(row));
  if (row[kSecrets].empty()) return link;
  const Result<Secret> whole = Unseal(row[kSecrets], workspace_.settings.home);
  if (!whole.ok()) {
    return Error("{}; or else update link {}, and type its secrets again", whole.status().message(),
                 name);
  }
  ARROW_RETURN_NOT_OK(At("link " + link.name, DecodeValues(whole->Reveal(), link.forms)));
  return link;
}

Result<Link> Repository::WholeLink(const Link& posted, std::optional<std::string_view> name) {
  ARROW_ASSIGN_OR_RAISE(Link link, name ? FindLink(*name) : NewLink(posted.connector));
  if (link.connector != posted.connector) {
    return Failure(ErrorCode::kInvalidRequest,
                   fmt::format("Link {} is of {}, which cannot change; create another link",
                               link.name, link.connector));
  }
  // With the key lost, an update is the remedy.
  const Forms stored = name ? WholeLink(*name).ValueOr(Link()).forms : Forms();
  ARROW_RETURN_NOT_OK(Fill(link.forms, posted.forms, "Detected incorrect link config structure"));
  link.forms = WithKeptSecrets(std::move(link.forms), stored);
  link.name = posted.name;
  if (!name) link.enabled = posted.enabled;
  return link;
}

Result<Validation> Repository::SaveLink(const Link& link, std::string_view user) {
  ARROW_RETURN_NOT_OK(CheckName("link", link.name));
  Validation validation = ValidateAndConnect(link);
  if (validation.severity() == Severity::kError) return validation;
  const std::string whole = EncodeValues(link.forms);
  const std::string masked = EncodeValues(Masked(link.forms));
  std::string sealed;
  if (whole != masked)
    ARROW_RETURN_NOT_OK(Seal(Secret(whole), workspace_.settings.home).Value(&sealed));
  ARROW_RETURN_NOT_OK(store_.Transact([&] {
    ARROW_RETURN_NOT_OK(CheckNameIsFree(store_, "link", link.name, link.id));
    if (link.id == kNoId) {
      validation.name = link.name;
      return store_.Execute(
          "INSERT INTO sqoop2_links (name, definition, secrets, created_by, updated_by, connector, "
          "enabled) VALUES (?1, ?2, CAST(?3 AS BLOB), ?4, ?4, ?5, ?6)",
          {link.name, masked, sealed, user, link.connector, link.enabled ? "1" : "0"});
    }
    return CheckChanged(
        store_.Query(
            fmt::format("UPDATE sqoop2_links SET name = ?, definition = ?, secrets = CAST(? AS "
                        "BLOB), updated_by = ?, updated_at = {} WHERE id = {} RETURNING id",
                        kNow, link.id),
            {link.name, masked, sealed, user}),
        link.name);
  }));
  return validation;
}

Result<Validation> Repository::CreateLink(const Link& posted, std::string_view user) {
  ARROW_ASSIGN_OR_RAISE(const Link link, WholeLink(posted, std::nullopt));
  return SaveLink(link, user);
}

Result<Validation> Repository::UpdateLink(std::string_view name, const Link& posted,
                                          std::string_view user) {
  ARROW_ASSIGN_OR_RAISE(const Link link, WholeLink(posted, name));
  ARROW_ASSIGN_OR_RAISE(Validation validation, SaveLink(link, user));
  // A database's lost password shows as the link fails to connect.
  if (MapIn(link.forms, hdfs::kOverrides).size() < MapIn(posted.forms, hdfs::kOverrides).size()) {
    validation.parts[0][std::string(hdfs::kOverrides)].push_back(
        {Severity::kWarning,
         "The secrets that were left blank are not kept, as the address has changed; type them "
         "again"});
  }
  return validation;
}

Status Repository::EnableLink(std::string_view name, bool enabled) {
  ARROW_ASSIGN_OR_RAISE(const Link link, FindLink(name));
  return SetEnabled(store_, "sqoop2_links", link.id, enabled);
}

Status Repository::DeleteLink(std::string_view name) {
  return store_.Transact([&]() -> Status {
    ARROW_ASSIGN_OR_RAISE(const Store::Row link, LinkRow(store_, name));
    ARROW_ASSIGN_OR_RAISE(
        const auto jobs,
        store_.Query("SELECT name FROM sqoop2_jobs WHERE from_link = ?1 OR to_link = ?1 LIMIT 1",
                     {link[kId]}));
    if (jobs.empty()) return store_.Execute("DELETE FROM sqoop2_links WHERE id = ?", {link[kId]});
    return Failure(ErrorCode::kLinkInUse,
                   fmt::format("Name in use: {}; delete job {} first", name, jobs[0][0]));
  });
}

Result<std::vector<Job>> Repository::Jobs() { return ReadAll(store_, kSelectJobs, JobOf); }

Result<Job> Repository::FindJob(std::string_view name) {
  ARROW_ASSIGN_OR_RAISE(const auto rows,
                        store_.Query(fmt::format("{} WHERE j.name = ?", kSelectJobs), {name}));
  if (!rows.empty()) return JobOf(rows[0]);
  return Failure(ErrorCode::kNoSuchEntity, fmt::format("Job: {} doesn't exist", name));
}

Result<Job> Repository::Declared(const Job& posted) {
  constexpr std::string_view kComplaint = "Detected incorrect config structure";
  ARROW_ASSIGN_OR_RAISE(const Link from, FindLink(posted.from.link));
  ARROW_ASSIGN_OR_RAISE(const Link to, FindLink(posted.to.link));
  ARROW_ASSIGN_OR_RAISE(Job job, NewJob(from, to));
  ARROW_RETURN_NOT_OK(Fill(job.from.forms, posted.from.forms, kComplaint));
  ARROW_RETURN_NOT_OK(Fill(job.to.forms, posted.to.forms, kComplaint));
  ARROW_RETURN_NOT_OK(Fill(job.driver, posted.driver, kComplaint));
  job.name = posted.name;
  job.enabled = posted.enabled;
  return job;
}

Result<Validation> Repository::SaveJob(const Job& job, bool keeps_seen_files,
                                       std::string_view user) {
  ARROW_RETURN_NOT_OK(CheckName("job", job.name));
  Validation validation = Validate(job);
  if (validation.severity() == Severity::kError) return validation;
  const std::string sql =
      job.id == kNoId
          ? fmt::format(
                "INSERT INTO sqoop2_jobs (name, from_link, to_link, from_values, to_values, "
                "driver_values, created_by, updated_by, enabled) "
                "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, {}) RETURNING id",
                job.enabled)
          : fmt::format(
                "UPDATE sqoop2_jobs SET name = ?, from_link = ?, to_link = ?, from_values = ?, "
                "to_values = ?, driver_values = ?, updated_by = ?, updated_at = {}, "
                "seen_files = CASE WHEN {} THEN seen_files END, unsure_value = NULL "
                "WHERE id = {} RETURNING id",
                kNow, keeps_seen_files, job.id);
  ARROW_RETURN_NOT_OK(store_.Transact([&]() -> Status {
    ARROW_RETURN_NOT_OK(CheckNameIsFree(store_, "job", job.name, job.id));
    ARROW_ASSIGN_OR_RAISE(const Store::Row from, LinkRow(store_, job.from.link));
    ARROW_ASSIGN_OR_RAISE(const Store::Row to, LinkRow(store_, job.to.link));
    return CheckChanged(
        store_.Query(sql, {job.name, from[kId], to[kId], EncodeValues(job.from.forms),
                           EncodeValues(job.to.forms), EncodeValues(job.driver), user}),
        job.name);
  }));
  if (job.id == kNoId) validation.name = job.name;
  return validation;
}

Result<Validation> Repository::CreateJob(const Job& posted, std::string_view user) {
  ARROW_ASSIGN_OR_RAISE(const Job job, Declared(posted));
  return SaveJob(job, /*keeps_seen_files=*/false, user);
}

Result<Validation> Repository::UpdateJob(std::string_view name, const Job& posted,
                                         std::string_view user) {
  ARROW_ASSIGN_OR_RAISE(const Job shown, FindJob(name));
  ARROW_ASSIGN_OR_RAISE(Job job, Declared(posted));
  job.id = shown.id;
  ARROW_ASSIGN_OR_RAISE(const auto lock, LockJob(shown, ErrorCode::kJobInUse));
  ARROW_RETURN_NOT_OK(SettleLastRun(shown));
  ARROW_ASSIGN_OR_RAISE(const Job settled, FindJob(name));
  // Whoever filled in the form has not seen a watermark that has moved only now.
  if (job.from == shown.from) job.from = settled.from;
  if (auto refusal = RefusalOfOldWatermark(job, posted.audit.update_date, settled))
    return *std::move(refusal);
  const auto is_same = [&](std::string_view input) {
    const Input* own = job.from.forms.Find(input);
    return own != nullptr && *own == *settled.from.forms.Find(input);
  };
  return SaveJob(job,
                 job.from.link == settled.from.link && is_same(hdfs::kInputDirectory) &&
                     is_same(hdfs::kLastDate),
                 user);
}

Status Repository::EnableJob(std::string_view name, bool enabled) {
  ARROW_ASSIGN_OR_RAISE(const Job job, FindJob(name));
  return SetEnabled(store_, "sqoop2_jobs", job.id, enabled);
}

Status Repository::DeleteJob(std::string_view name) {
  ARROW_ASSIGN_OR_RAISE(const Job job, FindJob(name));
  ARROW_ASSIGN_OR_RAISE(const auto lock, LockJob(job, ErrorCode::kJobInUse));
  ARROW_RETURN_NOT_OK(store_.Transact([&] {
    return store_.Execute("DELETE FROM sqoop2_jobs WHERE id = ?", {std::to_string(job.id)});
  }));
  unlink(LockFileOf(store_, job).c_str());  // No id is used twice.
  return Status::OK();
}

Result<std::unique_ptr<Lock>> Repository::LockJob(const Job& job, ErrorCode if_running) {
  ARROW_ASSIGN_OR_RAISE(auto lock, Lock::TryTake(LockFileOf(store_, job)));
  if (lock != nullptr) return lock;
  return Failure(if_running,
                 fmt::format("Job with name {} is running; wait for it, or stop it", job.name));
}

// A run that was killed as it committed may have published its rows and not yet its watermark.
Status Repository::SettleLastRun(const Job& job) {
  ARROW_RETURN_NOT_OK(Recover(workspace_.journal));
  return RecoverRemote(workspace_.journal, std::vector{SubjectOfSqoop2Job(job.id)});
}

Result<Job> Repository::FindJobToStart(std::string_view name) {
  ARROW_ASSIGN_OR_RAISE(Job job, FindJob(name));
  if (!job.enabled)
    return Failure(ErrorCode::kJobDisabled, fmt::format("Job: {}; enable it first", name));
  for (const JobEnd* end : {&job.from, &job.to}) {
    ARROW_ASSIGN_OR_RAISE(const Link link, FindLink(end->link));
    if (link.enabled) continue;
    return Failure(ErrorCode::kLinkDisabled,
                   fmt::format("Connection: {}; enable it first", link.name));
  }
  return job;
}

Result<ClaimedJob> Repository::Claim(std::string_view name) {
  ClaimedJob claimed;
  ARROW_ASSIGN_OR_RAISE(const Job before, FindJob(name));
  ARROW_ASSIGN_OR_RAISE(claimed.lock, LockJob(before, ErrorCode::kAlreadyRunning));
  ARROW_ASSIGN_OR_RAISE(claimed.job, FindJobToStart(name));
  if (claimed.job.id != before.id)
    return Error("job {} has just been replaced; start it again", name);
  ARROW_ASSIGN_OR_RAISE(claimed.from, WholeLink(claimed.job.from.link));
  ARROW_ASSIGN_OR_RAISE(claimed.to, WholeLink(claimed.job.to.link));
  return claimed;
}

Status Repository::CatchUp(ClaimedJob& claimed) {
  ARROW_RETURN_NOT_OK(SettleLastRun(claimed.job));
  ARROW_ASSIGN_OR_RAISE(
      const auto rows,
      store_.Query("SELECT from_values, seen_files, unsure_value FROM sqoop2_jobs WHERE id = ?",
                   {std::to_string(claimed.job.id)}));
  const Store::Row& row = rows.at(0);
  if (!row[1].empty()) claimed.seen_files = row[1];
  if (row[2].empty()) return DecodeValues(row[0], claimed.job.from.forms);
  return Error(
      "the last run ended as the database committed, so its rows may or may not be in the table. "
      "Look there, and update the job: if they are, set {} to {}, and if not, change nothing",
      claimed.from.connector == kJdbcConnector ? "Last value" : "Last imported date", row[2]);
}

}  // namespace ladle::sqoop2
