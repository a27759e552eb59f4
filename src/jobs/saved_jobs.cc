#include "jobs/saved_jobs.h"

#include <algorithm>

#include <unistd.h>

#include "base/strings.h"
#include "jobs/secrets.h"

namespace ladle {
namespace {

using Json = nlohmann::json;

constexpr const char* kWatermarkStep = "save_watermark";
constexpr const char* kSqoop2WatermarkStep = "save_sqoop2_watermark";
constexpr size_t kLongestName = 250;
constexpr std::string_view kSelect =
    "SELECT tool, definition, secrets, last_value IS NOT NULL, last_value FROM saved_jobs "
    "WHERE name = ?";
enum Field { kTool, kDefinition, kSecrets, kHasLastValue, kLastValue };

Json DefinitionOf(const SavedJob& job) {
  return {{"flags", job.flags},
          {"properties", job.properties},
          {"connection_parameters", job.connection_parameters},
          {"extra", job.extra},
          {"asks_for_password", job.asks_for_password}};
}

// `secrets` is a merge patch, or empty.
Result<SavedJob> Decode(std::string_view name, const Store::Row& row, const Secret& secrets) try {
  Json definition = Json::parse(row[kDefinition]);
  if (!secrets.Reveal().empty()) definition.merge_patch(Json::parse(secrets.Reveal()));
  SavedJob job = {.name = std::string(name), .tool = row[kTool]};
  definition.at("flags").get_to(job.flags);
  definition.at("properties").get_to(job.properties);
  definition.at("connection_parameters").get_to(job.connection_parameters);
  definition.at("extra").get_to(job.extra);
  definition.at("asks_for_password").get_to(job.asks_for_password);
  if (row[kHasLastValue] == "1") job.last_value = row[kLastValue];
  return job;
} catch (const Json::exception&) {
  return Error("the definition of job {} is damaged; delete the job, and create it again", name);
}

// The merge patch that turns `masked` into `whole`.
Json SecretsOf(const Json& whole, const Json& masked) {
  if (!whole.is_object()) return whole;
  Json patch = Json::object();
  for (const auto& [key, value] : whole.items()) {
    if (value != masked.at(key)) patch[key] = SecretsOf(value, masked.at(key));
  }
  return patch;
}

std::string SubjectOf(const std::string& id) { return "job:" + id; }

std::filesystem::path LockFileOf(const Store& store, std::string_view id) {
  return store.LockFile(fmt::format("job-{}", id));
}

}  // namespace

SavedJob WithoutSecrets(SavedJob job) {
  for (auto& [name, value] : job.flags) value = MaskedFlag(name, value);
  for (auto& [name, value] : job.properties)
    value = IsSecretName(name) ? std::string(kMask) : WithoutPasswords(value);
  for (auto& [name, value] : job.connection_parameters)
    value = MayBeSecretParameter(name, value) ? std::string(kMask) : WithoutPasswords(value);
  // These may be meant for mysqldump, which takes -pTEXT.
  for (std::string& word : job.extra)
    word = word.starts_with("-p") ? fmt::format("-p{}", kMask) : WithoutPasswords(word);
  return job;
}

Step ClaimedJob::SaveWatermarkStep(const std::string& watermark) const {
  return {kWatermarkStep, {{"store", folder}, {"job", id}, {"value", watermark}}};
}

Result<JobStore> JobStore::Open(Workspace& workspace, const std::optional<std::string>& metastore) {
  const Settings& settings = workspace.settings;
  if (!metastore) return JobStore(workspace, settings.home);
  const auto mapped = std::ranges::find_if(settings.metastores, [&](const auto& entry) {
    return EqualsIgnoringCase(entry.first, Trim(*metastore));
  });
  if (mapped == settings.metastores.end()) {
    return Error(
        "Ladle does not connect to a Sqoop metastore. Say where its jobs are to be kept, with the "
        "line {:?} = \"ladle:\" under [metastores] in {}, or a folder's path for \"ladle:\" to "
        "share them among homes; then take them over with job --adopt",
        WithoutPasswords(Trim(*metastore)), (settings.home / "settings.toml").native());
  }
  std::error_code error;
  JobStore jobs(workspace, std::filesystem::canonical(mapped->second, error));
  if (error) {
    return Error("cannot use {}, which [metastores] in settings.toml names: {}",
                 mapped->second.native(), error.message());
  }
  if (jobs.folder_ != settings.home)
    ARROW_RETURN_NOT_OK(Store::Open(jobs.folder_).Value(&jobs.other_));
  return jobs;
}

Result<std::vector<std::string>> JobStore::Names() {
  ARROW_ASSIGN_OR_RAISE(const auto rows, store().Query("SELECT name FROM saved_jobs ORDER BY 1"));
  std::vector<std::string> names;
  names.reserve(rows.size());
  for (const Store::Row& row : rows) names.push_back(row[0]);
  return names;
}

Result<std::optional<SavedJob>> JobStore::Find(std::string_view name) {
  ARROW_ASSIGN_OR_RAISE(const auto ids,
                        store().Query("SELECT id FROM saved_jobs WHERE name = ?", {name}));
  // If its server is down, the last value is the one from before that commit.
  if (!ids.empty())
    std::ignore = RecoverRemote(workspace_->journal, std::vector{SubjectOf(ids[0][0])});
  ARROW_ASSIGN_OR_RAISE(const auto rows, store().Query(kSelect, {name}));
  if (rows.empty()) return std::nullopt;
  ARROW_ASSIGN_OR_RAISE(SavedJob job, Decode(name, rows[0], Secret()));
  return std::optional(std::move(job));
}

Status JobStore::Create(const SavedJob& job) {
  if (job.name.empty()) return Error("the job's name is empty; is a variable of the script unset?");
  ARROW_RETURN_NOT_OK(CheckStoredName("job", job.name));
  const Json masked = DefinitionOf(WithoutSecrets(job));
  const Json secrets = SecretsOf(DefinitionOf(job), masked);
  std::string definition;
  std::string sealed;
  try {
    definition = masked.dump();
    if (!secrets.empty()) ARROW_RETURN_NOT_OK(Seal(Secret(secrets.dump()), folder_).Value(&sealed));
  } catch (const Json::type_error&) {
    return Error("an argument is not UTF-8, which a saved job must be");
  }
  return store().Transact([&]() -> Status {
    ARROW_ASSIGN_OR_RAISE(
        const auto made,
        store().Query(
            "INSERT INTO saved_jobs (name, tool, definition, secrets, last_value, created_by) "
            "VALUES (?, ?, ?, CAST(? AS BLOB), CASE WHEN ? THEN ? END, ?) "
            "ON CONFLICT DO NOTHING RETURNING id",
            {job.name, job.tool, definition, sealed, job.last_value ? "1" : "0",
             job.last_value.value_or(""), workspace_->settings.user}));
    if (!made.empty()) return Status::OK();
    return Error("Job {} already exists; choose another name, or --delete it first", job.name);
  });
}

Result<ClaimedJob> JobStore::LockJob(std::string_view name) {
  ARROW_ASSIGN_OR_RAISE(const auto rows,
                        store().Query("SELECT id FROM saved_jobs WHERE name = ?", {name}));
  if (rows.empty()) return Error("No such job: {}", name);
  ClaimedJob claimed = {.id = rows[0][0], .folder = other_ ? folder_.native() : ""};
  ARROW_ASSIGN_OR_RAISE(claimed.lock, Lock::TryTake(LockFileOf(store(), claimed.id)));
  if (claimed.lock == nullptr) return Error("Job {} is running; try again when it has ended", name);
  return claimed;
}

Status JobStore::Delete(std::string_view name) {
  ARROW_ASSIGN_OR_RAISE(const ClaimedJob claimed, LockJob(name));
  ARROW_RETURN_NOT_OK(store().Transact(
      [&] { return store().Execute("DELETE FROM saved_jobs WHERE id = ?", {claimed.id}); }));
  unlink(LockFileOf(store(), claimed.id).c_str());  // No id is used twice.
  return Status::OK();
}

// A run that was killed as it committed may have published its rows and not yet its watermark.
// Only the home that it ran in has the record of that, and can finish it.
Status JobStore::SettleLastRun(const std::string& id) {
  ARROW_RETURN_NOT_OK(Recover(workspace_->journal));
  ARROW_RETURN_NOT_OK(RecoverRemote(workspace_->journal, std::vector{SubjectOf(id)}));
  const std::string& home = workspace_->settings.home.native();
  ARROW_ASSIGN_OR_RAISE(const auto rows,
                        store().Query("SELECT last_home FROM saved_jobs WHERE id = ?", {id}));
  if (rows.empty()) return Error("the job has just been deleted");
  const std::string& last_home = rows[0][0];
  if (last_home == home) return Status::OK();
  if (access(last_home.c_str(), F_OK) == 0) {
    ARROW_ASSIGN_OR_RAISE(const auto its_store, Store::Open(last_home));
    ARROW_ASSIGN_OR_RAISE(const bool unfinished, HasUnfinishedCommit(*its_store));
    if (unfinished) {
      return Error(
          "the job last ran in the home {0}, where a commit was cut off; finish that with "
          "LADLE_HOME={0} ladle job --show and the job's name",
          last_home);
    }
  }
  return store().Transact([&] {
    return store().Execute("UPDATE saved_jobs SET last_home = ? WHERE id = ?", {home, id});
  });
}

Result<ClaimedJob> JobStore::Claim(std::string_view name) {
  ARROW_ASSIGN_OR_RAISE(ClaimedJob claimed, LockJob(name));
  ARROW_RETURN_NOT_OK(SettleLastRun(claimed.id));
  ARROW_ASSIGN_OR_RAISE(const auto rows, store().Query(kSelect, {name}));
  const Store::Row& row = rows.at(0);
  const Result<Secret> secrets = row[kSecrets].empty() ? Secret() : Unseal(row[kSecrets], folder_);
  if (!secrets.ok()) {
    return Error("{}; or else create job {} again, with the last value that --show prints",
                 secrets.status().message(), name);
  }
  ARROW_ASSIGN_OR_RAISE(claimed.job, Decode(name, row, *secrets));
  return claimed;
}

Status CheckStoredName(std::string_view what, std::string_view name) {
  const auto is_control = [](unsigned char c) { return c < ' '; };
  if (name.size() <= kLongestName && IsUtf8(name) && std::ranges::none_of(name, is_control))
    return Status::OK();
  return Error("{} cannot name a {}; use up to {} bytes of UTF-8, with no control characters",
               Shown(name), what, kLongestName);
}

Step SaveSqoop2WatermarkStep(int64_t job, std::string_view input, const Json& value,
                             std::string_view seen_files) {
  return {kSqoop2WatermarkStep,
          {{"job", job}, {"values", {{input, value}}}, {"seen_files", seen_files}}};
}

std::string SubjectOfSqoop2Job(int64_t job) { return fmt::format("sqoop2-job:{}", job); }

void AddSavedJobStepHandlers(Journal& journal) {
  journal.handlers[kSqoop2WatermarkStep].subjects = [](const Json& detail) {
    return std::vector{SubjectOfSqoop2Job(detail.at("job"))};
  };
  journal.handlers[kSqoop2WatermarkStep].apply = [store = journal.store](const Json& detail) {
    return store->Transact([&] {
      return store->Execute(
          "UPDATE sqoop2_jobs SET from_values = json_patch(from_values, ?), seen_files = "
          "NULLIF(?, ''), unsure_value = NULL, "
          "updated_at = max(updated_at + 1, round(unixepoch('subsec') * 1000)) WHERE id = ?",
          {detail.at("values").dump(), detail.at("seen_files").get<std::string>(),
           detail.at("job").dump()});
    });
  };
  journal.handlers[kWatermarkStep].subjects = [](const Json& detail) {
    return std::vector{SubjectOf(detail.at("job"))};
  };
  journal.handlers[kWatermarkStep].apply = [own = journal.store](const Json& detail) -> Status {
    const auto text = [&](const char* key) { return detail.at(key).get<std::string>(); };
    std::unique_ptr<Store> other;
    if (!text("store").empty()) ARROW_RETURN_NOT_OK(Store::Open(text("store")).Value(&other));
    Store& store = other ? *other : *own;
    return store.Transact([&] {
      return store.Execute("UPDATE saved_jobs SET last_value = ? WHERE id = ?",
                           {text("value"), text("job")});
    });
  };
}

}  // namespace ladle
