#include "jobs/workspace.h"

#include "files/directory_steps.h"
#include "fs/steps.h"
#include "hive/catalog/store_catalog.h"
#include "hive/remote/metastore_steps.h"
#include "jobs/known_columns.h"
#include "jobs/saved_jobs.h"
#include "net/kerberos.h"

namespace ladle {

Result<std::unique_ptr<Workspace>> Workspace::Open() {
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
  ARROW_RETURN_NOT_OK(Recover(workspace->journal));
  return workspace;
}

}  // namespace ladle
