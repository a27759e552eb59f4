// A Hive table at either end of a job.
#include <functional>
#include <utility>

#include "base/strings.h"
#include "engine/parcel.h"
#include "files/directory_steps.h"
#include "fs/steps.h"
#include "hive/catalog/imported_table.h"
#include "hive/catalog/partition_name.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/catalog_choice.h"
#include "hive/embedded/delegate.h"
#include "hive/embedded/place.h"
#include "hive/embedded/server_sink.h"
#include "hive/embedded/table_sink.h"
#include "hive/embedded/table_source.h"
#include "jobs/bad_rows_file.h"
#include "jobs/ends.h"
#include "jobs/hive_definition.h"
#include "jobs/old_files.h"
#include "jobs/server_output.h"
#include "jobs/table_lookup.h"

namespace ladle {
namespace {

using hive::embedded::CatalogContext;
using hive::embedded::CatalogSession;
using hive::embedded::Change;
using hive::embedded::PartitionWith;
using hive::embedded::RowFitter;
using hive::embedded::TableLoad;
using hive::embedded::TableSink;
using hive::embedded::TableTarget;
using Creation = HiveOutput::Creation;
using Manner = HiveOutput::Manner;

Result<hive::ServerUrl> UrlOf(const HiveServer& server, const Settings& settings) {
  ARROW_ASSIGN_OR_RAISE(auto url, hive::ServerUrl::Parse(server.url.Reveal(), settings));
  if (url.hosts.empty()) return url;
  url.Default("user", Secret(server.user.empty() ? settings.user : server.user));
  url.Default("password", server.password);
  if (server.keytab) url.keytab = {server.user, *server.keytab};
  return url;
}

Result<std::shared_ptr<CatalogSession>> OpenSession(const HiveTable& table, const Attempt& attempt,
                                                    const std::optional<HiveServer>& server = {}) {
  const Workspace& workspace = attempt.workspace;
  ARROW_ASSIGN_OR_RAISE(
      auto session,
      CatalogSession::Open(workspace.settings, workspace.file_systems, workspace.journal,
                           attempt.rules, table.settings, attempt.stop));
  if (!server) return session;
  ARROW_ASSIGN_OR_RAISE(auto url, UrlOf(*server, workspace.settings));
  if (!url.hosts.empty() && !hive::embedded::NamesMetastore(session->context().configuration)) {
    return Error("--hcatalog-table needs the metastore of --hs2-url too; set hive.metastore.uris");
  }
  session->NameServer(std::make_shared<hive::ServerUrl>(std::move(url)));
  return session;
}

hive::TableName NameOf(const HiveTable& table) {
  return {.database = table.database, .table = table.name};
}

// \N asks for Hive's NULL, whatever a table declares that to be.
std::optional<std::string> OtherMarker(const std::optional<std::string>& typed) {
  return typed == HiveText().null_marker ? std::nullopt : typed;
}

// Sqoop imports to a directory, and moves the files on. Ladle has no need of one, but honours what
// the flags say of it.
Status SettleDirectory(const HiveOutput& output, const CatalogContext& context, TableTarget& target,
                       Change& change) {
  ARROW_ASSIGN_OR_RAISE(const Location directory, context.file_systems.Resolve(output.files.path));
  ARROW_ASSIGN_OR_RAISE(const auto place,
                        target.PlaceOf(context, PartitionWith(target.table, target.keys)));
  const std::string& url = place.partition.storage.location;
  if (directory.url == url) {
    target.overwrite |= output.files.replace;
    if (target.overwrite || output.files.append) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const auto present, FilesIn(context, place.partition.storage));
    if (present.empty()) return Status::OK();
    return Error(
        "Output directory {} already exists; add --delete-target-dir to replace its rows, or "
        "--append to add to them",
        url);
  }
  if (!output.files.replace) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const auto tenants, context.catalog.TenantsOf(directory.url));
  if (tenants.empty() && !url.starts_with(directory.url + "/")) {
    ARROW_RETURN_NOT_OK(context.file_systems.CheckRemovable(directory));
    change.Add(RemoveStep(directory));
  } else {
    context.rules.summary->Note(
        fmt::format("Kept {}, which holds the files of Hive tables", directory.url));
  }
  return Status::OK();
}

TableLoad LoadOf(const HiveOutput& output, const JobSpec& spec, const CatalogContext& context) {
  TableLoad load = {.name = NameOf(output.table),
                    .if_exists = output.creation == Creation::kOnly ? TableLoad::IfExists::kRefuse
                                 : output.creation == Creation::kAnew
                                     ? TableLoad::IfExists::kReplace
                                     : TableLoad::IfExists::kUse,
                    .only_defines = output.manner == Manner::kDefinition,
                    .partition = output.table.partition,
                    .fitting = {.by_name = output.manner == Manner::kHCatalog,
                                .route =
                                    [&](const Schema& rows, const Schema& wanted) {
                                      return RouteToHive(rows, wanted, spec.typing);
                                    },
                                .delimiter_replacement = output.text.hive_delimiter_replacement},
                    .style = {.null_string = OtherMarker(output.text.null_string),
                              .null_non_string = OtherMarker(output.text.null_non_string)},
                    .base_name = output.files.base_name,
                    .writers = spec.splits};
  if (output.files.codec != Codec::kNone || output.is_uncompressed)
    load.style.codec = output.files.codec;
  load.evolves = spec.running.evolve;
  load.columns_for = [output, &spec](const Schema& rows) {
    return HiveColumnsFor(rows, output, spec.typing);
  };
  if (output.creation != Creation::kNever) {
    load.define = [output, &spec, &context](const Schema& rows) -> Result<hive::CreateTable> {
      auto table = DefineHiveTable(rows, output, spec.typing, *context.rules.summary);
      // Only a stanza that Ladle cannot parse fails with a number.
      return hive::ErrorNumber(table.status()) ? context.Beyond(table.status()) : table;
    };
  }
  return load;
}

struct FitMaking {
  hive::embedded::SharedFitter fitter;

  Result<MergeSpec::Fit::Apply> operator()(Site& /*site*/) const {
    ARROW_ASSIGN_OR_RAISE(RowFitter made, fitter.Make());
    return MergeSpec::Fit::Apply(std::bind_front(&RowFitter::Apply, std::move(made)));
  }
};

// Has the job merge its rows onto those in `present`. Gives the condition for committing that.
Result<Step> MergeOntoTable(const HiveOutput& output, const hive::Storage& present,
                            const std::shared_ptr<CatalogSession>& session, TableSink& sink,
                            Attempt& attempt) {
  const HiveTable& table = output.table;
  const auto fit = [&sink](const Schema& rows) -> Result<MergeSpec::Fit> {
    ARROW_ASSIGN_OR_RAISE(RowFitter fitter, sink.FitAhead(rows));
    return MergeSpec::Fit{
        fitter.schema(), std::bind_front(&RowFitter::Apply, fitter),
        [shared = fitter.Share()] { return Wrap<MergeSpec::Fit::Making>(FitMaking{shared}); },
        sink.columns(), sink.gained()};
  };
  attempt.old_rows =
      OldRows{MakeTableSource(session, NameOf(table), table.partition,
                              OtherMarker(output.text.null_non_string)),
              {.old_name = fmt::format("Hive table {}.{}", table.database, table.name),
               .fit = fit,
               .only_adds = output.files.append}};
  ARROW_ASSIGN_OR_RAISE(const Location directory,
                        session->context().file_systems.Resolve(present.location));
  return UnchangedStep(directory);
}

bool NeedsOldRows(const HiveOutput& output, const JobSpec& spec) {
  const bool has_key = !spec.merge_key.empty();
  const bool takes_changes = spec.Incremental() != nullptr && !output.files.append;
  // Sqoop's HCatalog import keeps every version of a row.
  return output.overwrite ? has_key && takes_changes
                          : has_key || (takes_changes && output.manner == Manner::kLoad);
}

Result<std::unique_ptr<Sink>> OpenThroughServer(HiveOutput output,
                                                std::shared_ptr<CatalogSession> session,
                                                const JobSpec& spec) {
  const CatalogContext& context = session->context();
  if (NeedsOldRows(output, spec)) {
    return Error(
        "only HiveServer2 can write {}, so changed rows cannot be merged into it; import them into "
        "another table, and MERGE from that",
        output.table.name);
  }
  hive::embedded::ServerLoad load;
  load.overwrite = output.overwrite;
  // The server reads the stanza. Any other will do for choosing the columns.
  if (!Trim(output.stanza).empty()) load.stanza = std::exchange(output.stanza, "stored as orc");
  static_cast<TableLoad&>(load) = LoadOf(output, spec, context);
  const std::string& path = output.files.path;
  ARROW_ASSIGN_OR_RAISE(const std::string url,
                        context.LocationUrl(path.empty() ? output.table.name : path));
  ARROW_ASSIGN_OR_RAISE(load.beside, context.file_systems.Resolve(url));
  ARROW_ASSIGN_OR_RAISE(const auto table, context.FindEntry(load.name));
  if (table && (url + "/").starts_with(table->storage.location + "/")) {
    return Error("only HiveServer2 can write in {}; leave out --target-dir", url);
  }
  return MakeServerSink(std::move(session), std::move(load));
}

Result<std::unique_ptr<Sink>> OpenByUrl(HiveOutput output, Attempt& attempt) {
  const HiveServer server = *std::exchange(output.server, std::nullopt);
  ARROW_ASSIGN_OR_RAISE(auto url, UrlOf(server, attempt.workspace.settings));
  HiveTable& table = output.table;
  if (server.chooses_database && !url.database.empty()) table.database = ToLower(url.database);
  if (url.hosts.empty()) {
    table.settings.merge(url.settings);
    return Open(output, attempt);
  }
  if (NeedsOldRows(output, attempt.spec)) {
    return Error(
        "changed rows cannot be merged through --hs2-url; leave it out and name the metastore in "
        "hive-site.xml, or import them into another table");
  }
  HiveTable unlisted = table;
  unlisted.settings["hive.metastore.uris"] = unlisted.settings["javax.jdo.option.ConnectionURL"] =
      "";
  ARROW_ASSIGN_OR_RAISE(const auto session, OpenSession(unlisted, attempt));
  auto sink = OpenOnServer(url, output, session, LoadOf(output, attempt.spec, session->context()));
  if (!sink.status().IsInvalid()) return sink;
  // With the metastore's help, INSERT can fill a table that takes no files.
  const auto listed = OpenSession(table, attempt, server);
  const bool takes_inserts =
      listed.ok() &&
      hive::NeedsServer(
          (*listed)->context().RequireTable(NameOf(table), hive::Access::kWrite).status());
  return takes_inserts ? OpenThroughServer(output, *listed, attempt.spec) : std::move(sink);
}

// Nothing unless the job is to merge.
Result<std::optional<Step>> JoinOldRows(const HiveOutput& output,
                                        const std::shared_ptr<CatalogSession>& session,
                                        TableSink& sink, Attempt& attempt) {
  const bool has_key = !attempt.spec.merge_key.empty();
  if (!NeedsOldRows(output, attempt.spec)) return std::nullopt;
  ARROW_ASSIGN_OR_RAISE(const std::optional<hive::Storage> present, sink.FindPresent());
  if (!present) return std::nullopt;
  ARROW_ASSIGN_OR_RAISE(const auto files, FilesIn(session->context(), *present));
  if (files.empty()) return std::nullopt;
  if (has_key) {
    if (!output.files.append && present->serde.ends_with("ParquetHiveSerDe"))
      ARROW_RETURN_NOT_OK(CheckMillisAreUtc(files, Parquet(), attempt.rules.zone));
    return MergeOntoTable(output, *present, session, sink, attempt);
  }
  return Error(
      "--merge-key or --append is required when using --incremental lastmodified and the Hive "
      "table has rows: {}",
      present->location);
}

// Real Sqoop's --hive-import makes Parquet of milliseconds.
Status CheckClockOfTable(const HiveOutput& output, CatalogSession& session, TableSink& sink,
                         const Attempt& attempt) {
  if (output.overwrite || !std::holds_alternative<Parquet>(output.files.format))
    return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const std::optional<hive::Storage> present, sink.FindPresent());
  if (!present) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const auto files, FilesIn(session.context(), *present));
  const auto sqoops = std::ranges::find_if(
      files, [](const DataFile& file) { return file.location.path.ends_with(".parquet"); });
  return sqoops == files.end() ? Status::OK() : CheckSameClock(*sqoops, attempt.rules);
}

// Also true of a table that was created LIKE an import's, which has its escape but not its comment.
bool NeedsEscapes(const hive::Table& table) {
  if (hive::HasImportsEscape(table)) return true;
  const Result<Format> format = hive::FormatOf(table, table.storage);
  const auto* text = format.ok() ? std::get_if<HiveText>(&*format) : nullptr;
  return text != nullptr && text->escape && text->escape_line_breaks;
}

Result<std::optional<HiveTable>> EscapedTableAt(const NamedCatalog& named,
                                                const Location& directory) {
  ARROW_ASSIGN_OR_RAISE(const auto tenants, named.catalog->TenantsOf(directory.url));
  for (const hive::Tenant& tenant : tenants) {
    if (tenant.location != directory.url) continue;
    ARROW_ASSIGN_OR_RAISE(const auto table,
                          named.catalog->FindTable(tenant.database, tenant.table));
    if (!table || !NeedsEscapes(*table) ||
        table->partition_keys.empty() != tenant.partition.empty())
      continue;
    ARROW_ASSIGN_OR_RAISE(const auto partitions,
                          named.catalog->FindPartitions(*table, {&tenant.partition, 1}));
    if (!partitions.empty() && partitions[0].storage.location != directory.url) continue;
    HiveTable found = {
        .database = table->database, .name = table->name, .settings = named.settings};
    const std::vector<std::string> values = hive::PartitionValues(tenant.partition);
    for (size_t i = 0; i < table->partition_keys.size(); ++i)
      found.partition.emplace_back(table->partition_keys[i].name, values[i]);
    return found;
  }
  return std::nullopt;
}

}  // namespace

Result<std::unique_ptr<Source>> Open(const HiveInput& input, Attempt& attempt) {
  ARROW_ASSIGN_OR_RAISE(auto session, OpenSession(input.table, attempt, input.server));
  return MakeTableSource(std::move(session), NameOf(input.table), input.table.partition);
}

Result<std::unique_ptr<Sink>> Open(const HiveOutput& output, Attempt& attempt) {
  if (output.server && output.manner != Manner::kHCatalog) return OpenByUrl(output, attempt);
  ARROW_ASSIGN_OR_RAISE(const auto session, OpenSession(output.table, attempt, output.server));
  if (std::holds_alternative<HiveOutput>(attempt.spec.to) &&
      hive::embedded::HasDelegate(session->context()) && attempt.WasAsked(hive::NeedsServer))
    return OpenThroughServer(output, session, attempt.spec);
  const CatalogContext& context = session->context();
  ARROW_ASSIGN_OR_RAISE(auto sink,
                        TableSink::Claim(session, LoadOf(output, attempt.spec, context)));
  ARROW_ASSIGN_OR_RAISE(const auto unchanged, JoinOldRows(output, session, *sink, attempt));
  ARROW_RETURN_NOT_OK(CheckClockOfTable(output, *session, *sink, attempt));
  const bool has_key = !attempt.spec.merge_key.empty();
  sink->SettleWith(
      [output, unchanged, has_key, &context, &attempt](TableTarget& target, Change& change) {
        ARROW_RETURN_NOT_OK(KeepBadRowsOutOf(target.table.storage.location, attempt));
        if (has_key && hive::embedded::LacksValues(target.keys)) {
          return Error("--merge-key works within one partition; give each key of {} a value",
                       target.table.FullName());
        }
        target.overwrite = output.overwrite || (unchanged && !output.files.append);
        if (unchanged) change.Add(*unchanged);
        return output.files.path.empty() ? Status::OK()
                                         : SettleDirectory(output, context, target, change);
      });
  return sink;
}

Result<std::optional<HiveOutput>> ImportedTableAt(const DirectoryOutput& output,
                                                  const Location& directory,
                                                  const Attempt& attempt) {
  const auto* text = std::get_if<SqoopText>(&output.format);
  if (text == nullptr || !std::holds_alternative<DatabaseInput>(attempt.spec.from))
    return std::nullopt;
  ARROW_ASSIGN_OR_RAISE(const auto catalogs, CatalogsFor(directory, attempt));
  for (const NamedCatalog& named : catalogs) {
    ARROW_ASSIGN_OR_RAISE(auto table, EscapedTableAt(named, directory));
    if (!table) continue;
    return HiveOutput{
        .table = *std::move(table), .creation = Creation::kNever, .files = output, .text = *text};
  }
  return std::nullopt;
}

}  // namespace ladle
