#include "jobs/workspace.h"

#include <filesystem>

#include "base/environment.h"
#include "base/strings.h"
#include "files/directory_steps.h"
#include "fs/steps.h"
#include "hive/catalog/store_catalog.h"
#include "hive/embedded/catalog_choice.h"
#include "hive/remote/metastore_steps.h"
#include "jobs/hbase_handler.h"
#include "jobs/known_columns.h"
#include "jobs/resume/kept_runs.h"
#include "jobs/saved_jobs.h"
#include "net/kerberos.h"
#include "store/stray_locks.h"

namespace ladle {
namespace {

// A slip would send the cluster's data to the embedded file system. An empty or absent folder is
// how a cluster's script runs on a laptop, unless there is a metastore.
Status CheckNotMistyped() {
  ARROW_RETURN_NOT_OK(CheckFolderVariable("HADOOP_CONF_DIR"));
  const auto folder = EnvironmentVariable("HADOOP_CONF_DIR");
  std::error_code unreadable;
  if (!folder || std::filesystem::exists(*folder + "/core-site.xml", unreadable) ||
      std::filesystem::exists(*folder + "/hdfs-site.xml", unreadable)) {
    return Status::OK();
  }
  if (!std::filesystem::exists(*folder, unreadable) ||
      std::filesystem::is_empty(*folder, unreadable)) {
    const auto site = hive::Configuration::Load({}, hive::IsOfMetastore);
    if (!site.ok() || !hive::embedded::NamesMetastore(*site)) return Status::OK();
  }
  return Error(
      "HADOOP_CONF_DIR is {}, which has no core-site.xml; correct it, or unset it to work on the "
      "embedded file system",
      *folder);
}

}  // namespace

Result<std::unique_ptr<Workspace>> Workspace::Open() {
  ARROW_RETURN_NOT_OK(CheckNotMistyped());
  auto workspace = std::make_unique<Workspace>();
  ARROW_ASSIGN_OR_RAISE(workspace->settings, Settings::Load());
  net::ChooseKeytab(workspace->settings.keytab);
  ARROW_ASSIGN_OR_RAISE(workspace->file_systems, FileSystems::Open(workspace->settings));
  ARROW_ASSIGN_OR_RAISE(workspace->store, Store::Open(workspace->settings.home));
  workspace->journal.store = workspace->store.get();
  AddFileStepHandlers(workspace->file_systems, workspace->journal);
  AddDirectoryStepHandlers(workspace->file_systems, workspace->journal);
  AddKnownColumnsStepHandler(workspace->file_systems, workspace->journal);
  hive::AddCatalogStepHandlers(workspace->journal);
  hive::AddMetastoreStepHandlers(workspace->journal);
  AddSavedJobStepHandlers(workspace->journal);
  KeptRuns::AddStepHandler(workspace->journal);
  HandHBaseToHive();
  ARROW_RETURN_NOT_OK(KeptRuns(*workspace->store).ForgetOld());
  ARROW_RETURN_NOT_OK(Recover(workspace->journal));
  RemoveStrayLocks(*workspace->store);
  return workspace;
}

}  // namespace ladle
