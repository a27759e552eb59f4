#include <algorithm>

#include "engine/retyping_sink.h"
#include "engine/scratch_file.h"
#include "hbase/sink.h"
#include "hbase/source.h"
#include "jobs/ends.h"
#include "jobs/hbase_gateway.h"
#include "jobs/tasks/tasks.h"

namespace ladle {
namespace {

Result<hbase::Address> GatewayOf(const hbase::TableSpec& table, const Workspace& workspace) {
  return FindGateway(table.gateway, workspace.settings, workspace.file_systems.configuration());
}

}  // namespace

Result<std::unique_ptr<Source>> Open(const hbase::ScanSpec& scan, Attempt& attempt) {
  ARROW_ASSIGN_OR_RAISE(hbase::Address address, GatewayOf(scan.table, attempt.workspace));
  const hbase::Layout& layout = scan.table.layout;
  const ColumnNames key = layout.key.empty() ? ColumnNames{hbase::kRowKey} : layout.key;
  const auto is_read = [&](const std::string& name) {
    return scan.columns.empty() || std::ranges::count(scan.columns, name) > 0;
  };
  if (std::ranges::all_of(key, is_read)) attempt.origin.primary_key = key;

  hbase::ScanSpec own = scan;
  // From one table to another, each cell then keeps its family.
  own.full_names = std::holds_alternative<hbase::PutSpec>(attempt.spec.to) && key.size() == 1 &&
                   layout.bindings.empty() && layout.families.empty();
  if (attempt.tasks != nullptr && hbase::NeedsSurvey(layout))
    return attempt.tasks->LodgeScan(std::move(address), std::move(own));
  return hbase::MakeSource(std::move(address), std::move(own),
                           ScratchFolder(attempt.workspace.settings.home), attempt.rules);
}

Result<std::unique_ptr<Sink>> Open(const hbase::PutSpec& put, Attempt& attempt) {
  if (attempt.spec.running.evolve)
    return Error("HBase takes new columns as they come, so drop --evolve");
  ARROW_ASSIGN_OR_RAISE(hbase::Address address, GatewayOf(put.table, attempt.workspace));
  std::unique_ptr<Sink> sink;
  if (attempt.tasks != nullptr) {
    sink = attempt.tasks->LodgePut(std::move(address), put);
  } else {
    auto own = hbase::MakeSink(std::move(address), put, attempt.origin.primary_key,
                               ScratchFolder(attempt.workspace.settings.home), attempt.rules);
    attempt.check_whole = [table = own.get(), &attempt] {
      return table->FindClashes(attempt.stop);
    };
    sink = std::move(own);
  }
  if (put.manner != hbase::PutSpec::Manner::kSqoop) return sink;
  const auto java = [&attempt](const Schema& rows) {
    return JavaSchema(rows, attempt.spec.typing);
  };
  return RetypeRows(std::move(sink), java, attempt.rules);
}

}  // namespace ladle
