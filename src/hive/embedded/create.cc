// CREATE DATABASE, CREATE TABLE and ADD PARTITION.
#include <algorithm>
#include <cctype>
#include <ctime>
#include <set>
#include <utility>

#include <arrow/type.h>

#include "base/strings.h"
#include "files/data_file.h"
#include "fs/settle.h"
#include "fs/steps.h"
#include "hive/analysis/analyse.h"
#include "hive/catalog/hbase_table.h"
#include "hive/catalog/serde_columns.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/catalog_choice.h"
#include "hive/embedded/change.h"
#include "hive/embedded/constraints.h"
#include "hive/embedded/definitions.h"
#include "hive/embedded/statements.h"
#include "hive/embedded/storage_handler.h"
#include "hive/embedded/table_scans.h"
#include "hive/embedded/write_plan.h"
#include "hive/syntax/parser.h"

namespace ladle::hive::embedded {
namespace {

constexpr size_t kLongestName = 128;

// The LOCATION that was typed, or else `name` in the parent's directory.
Result<Location> DirectoryFor(const CatalogContext& context,
                              const std::optional<std::string>& typed,
                              const std::string& parent_url, const std::string& name) {
  ARROW_ASSIGN_OR_RAISE(const std::string url,
                        context.LocationUrl(typed.value_or(parent_url + "/" + name)));
  return context.file_systems.Resolve(url);
}

bool HasNoType(const Type& type) {
  return type.kind == Kind::kNull || std::ranges::any_of(type.children, HasNoType, &Column::type);
}

// The catalog keeps a type as text, and one that it could not read back would wedge the table.
Status CheckTypes(const std::vector<Field>& columns) {
  for (const Field& column : columns) {
    const std::string text = ToString(column.type);
    const Result<Type> read = ParseType(text);
    if (IsUtf8(text) && read.ok() && ToArrow(*read)->Equals(*ToArrow(column.type))) continue;
    return Numbered(ErrorCode::kOther,
                    Error("the column {} cannot be {}; give its fields plainer names", column.name,
                          Shown(text)));
  }
  return Status::OK();
}

Result<Storage> DefaultStorage(const CatalogContext& context, bool external) {
  const std::string managed = context.configuration.Text("hive.default.fileformat.managed");
  return StoredAs(external || EqualsIgnoringCase(managed, "none")
                      ? context.configuration.Text("hive.default.fileformat")
                      : managed);
}

// LIKE takes only the properties that say how rows are stored.
bool ConcernsStorage(std::string_view key) {
  return key.starts_with("serialization.") || key.ends_with(".delim") ||
         key.starts_with("avro.schema.") || key.starts_with("orc.") ||
         key == "parquet.compression" || key == "bucketing_version" ||
         key.starts_with("input.regex") || key.starts_with("hive.serialization.") ||
         key == "timestamp.formats" || key == "separatorChar" || key == "quoteChar" ||
         key == "escapeChar";
}

// All but its location, and the columns of a query.
Result<Table> Define(const CatalogContext& context, const CreateTable& statement) {
  Table table;
  if (statement.like) {
    ARROW_ASSIGN_OR_RAISE(table, context.RequireTable(*statement.like));
    table.constraints.clear();
    if (std::exchange(table.view, std::nullopt)) {
      ARROW_ASSIGN_OR_RAISE(table.storage, DefaultStorage(context, statement.external));
    }
    ARROW_RETURN_NOT_OK(context.CheckTable(table, Access::kRead));
    std::erase_if(table.properties,
                  [](const auto& entry) { return !ConcernsStorage(entry.first); });
  } else {
    table.columns = FieldsOf(statement.columns);
    table.partition_keys = FieldsOf(statement.partition_keys);
    const bool says_format = statement.storage.stored_as || statement.storage.input_format;
    if (!says_format) {
      ARROW_ASSIGN_OR_RAISE(table.storage, DefaultStorage(context, statement.external));
    }
    table.storage.buckets = statement.buckets;
    table.skew = statement.skew;
  }
  ARROW_RETURN_NOT_OK(Declare(context, statement.storage, table.storage));
  if (statement.buckets.count > 0) table.properties["bucketing_version"] = "2";
  table.database = context.DatabaseOf(statement.name);
  table.name = statement.name.table;
  table.is_temporary = statement.temporary;
  table.is_in_metastore = !statement.temporary && NamesMetastore(context.configuration);
  table.owner = context.settings.user;
  table.created_seconds = std::time(nullptr);
  for (const auto& [key, value] : statement.properties) table.properties[key] = value;
  if (statement.comment) table.properties["comment"] = *statement.comment;
  if (statement.external) table.properties["EXTERNAL"] = "TRUE";
  table.external = HasFlag(table, "EXTERNAL");
  ARROW_RETURN_NOT_OK(ApplySerdeColumns(table, context.file_systems));
  return table;
}

Status CheckDefinition(const CreateTable& statement, const Table& table) {
  if (table.columns.empty() && !statement.query) {
    return Numbered(ErrorCode::kNoColumns, Error("the table needs a list of columns"));
  }
  if (statement.query && !table.partition_keys.empty()) {
    return Numbered(ErrorCode::kOther,
                    Error("CREATE TABLE AS cannot make partitions; create the table, then INSERT"));
  }
  for (const Field& key : table.partition_keys) {
    if (!IsNested(key.type.kind) && key.type.kind != Kind::kBinary) continue;
    return Numbered(ErrorCode::kOther,
                    Error("the partition key {} cannot be {}", key.name, ToString(key.type)));
  }
  return statement.query ? Status::OK() : CheckShape(table);
}

// A table that Ladle made in its place would lack what the cluster's other users count on.
Status CheckNotTransactional(const Configuration& configuration, const Table& table) {
  if (!table.is_in_metastore) return Status::OK();
  if (IsTransactional(table)) return Error("{} is transactional", table.FullName());
  if (table.external || table.properties.contains("transactional")) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const Format format, FormatOf(table, table.storage));
  for (const auto& [name, applies] :
       {std::pair("hive.create.as.insert.only", true),
        std::pair("hive.create.as.acid", std::holds_alternative<Orc>(format)),
        std::pair("hive.strict.managed.tables", true)}) {
    if (!applies || !configuration.Flag(name)) continue;
    return Error("{} makes {} transactional, unless it is EXTERNAL", name, table.FullName());
  }
  return Status::OK();
}

Status DeclareHandled(const CatalogContext& context, const CreateTable& statement, Table& table) {
  if (!IsInHBase(table)) return Error("of the handlers for STORED BY, only HBase's is supported");
  if (statement.temporary) return Error("a table in HBase cannot be temporary");
  if (statement.query) return Error("a table in HBase takes no AS; create it, then INSERT");
  ARROW_RETURN_NOT_OK(DeclareInHBase(table));
  return HBaseHandler().Check(context, table);
}

// On a cluster, files that Ladle's own catalog does not know of are likely a table of the
// metastore, which OVERWRITE or DROP would then remove.
Status CheckNotTheClusters(const CatalogContext& context, const Location& directory) {
  const Configuration& configuration = context.configuration;
  if (context.rehearsal != nullptr || directory.IsLocal() || NamesMetastore(configuration) ||
      configuration.Overrides().contains("hive.metastore.uris")) {
    return Status::OK();
  }
  ARROW_ASSIGN_OR_RAISE(const auto present, NamesIn(directory));
  if (std::ranges::all_of(present, HoldsNoRows)) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const auto tenants, context.catalog.TenantsOf(directory.url));
  if (!tenants.empty()) return Status::OK();
  return Error(
      "{} holds files that may be the cluster's Hive's, and no metastore is set; set "
      "HIVE_CONF_DIR, "
      "or to take them into Ladle's own catalog, name the directory with LOCATION",
      directory.url);
}

// Gives the table the query's columns, and stages its rows.
Status Fill(const Context& context, const Query& source, Table& table, Change& change) {
  TableScans tables(context);
  ARROW_ASSIGN_OR_RAISE(auto no_commits, HoldCommits(context.journal));
  ARROW_ASSIGN_OR_RAISE(const AnalysedQuery query, Analyse(source, tables, context.functions));
  no_commits.reset();
  if (table.avro_schema.empty()) {
    ARROW_ASSIGN_OR_RAISE(table.columns, ColumnsOf(query.columns));
    ARROW_RETURN_NOT_OK(ApplySerdeColumns(table, context.file_systems));
  }
  ARROW_RETURN_NOT_OK(CheckShape(table));
  // Hive would remove what is there.
  ARROW_ASSIGN_OR_RAISE(const Location directory,
                        context.file_systems.Resolve(table.storage.location));
  ARROW_RETURN_NOT_OK(Settle(context.journal, {{directory}}, context.stop));
  ARROW_ASSIGN_OR_RAISE(const auto present, NamesIn(directory));
  if (context.rehearsal == nullptr && !std::ranges::all_of(present, HoldsNoRows)) {
    return Error("{} already holds files; remove them, or give the table another LOCATION",
                 directory.url);
  }
  ARROW_ASSIGN_OR_RAISE(const WritePlan plan, PlanWrite(context, {.table = table}, query));
  return Numbered(ErrorCode::kFailedJob, tables.Vouch(Write(context, plan, change)));
}

}  // namespace

Status Declare(const CatalogContext& context, const StorageClauses& clauses, Storage& storage) {
  if (clauses.stored_as || clauses.input_format) {
    const Result<Storage> classes = StoredAs(clauses.stored_as.value_or("textfile"));
    ARROW_RETURN_NOT_OK(context.Beyond(classes.status()));
    storage.serde = classes->serde;
    storage.input_format = classes->input_format;
    storage.output_format = classes->output_format;
  }
  storage.input_format = clauses.input_format.value_or(storage.input_format);
  storage.output_format = clauses.output_format.value_or(storage.output_format);
  storage.serde = clauses.serde.value_or(storage.serde);

  Properties& properties = storage.serde_properties;
  properties.try_emplace("serialization.format", "1");
  const auto set = [&](const char* key, const std::optional<std::string>& value) {
    if (value) properties[key] = *value;
  };
  set("field.delim", clauses.fields_terminated_by);
  set("serialization.format", clauses.fields_terminated_by);
  set("escape.delim", clauses.escaped_by);
  set("collection.delim", clauses.items_terminated_by);
  set("mapkey.delim", clauses.keys_terminated_by);
  set("serialization.null.format", clauses.null_defined_as);
  if (const auto& ending = clauses.lines_terminated_by) {
    if (ending != "\n" && ending != "10") {
      return Numbered(ErrorCode::kOther, Error(R"(LINES TERMINATED BY takes only '\n')"));
    }
    properties["line.delim"] = "\n";
  }
  for (const auto& [key, value] : clauses.serde_properties) properties[key] = value;

  const std::string delimiter = clauses.fields_terminated_by.value_or("");
  if (delimiter.size() > 1 && std::isdigit(static_cast<unsigned char>(delimiter.back())) == 0) {
    context.rules.summary->Note(fmt::format(
        "As in Hive, fields end at a single byte, and not at all of {}", Shown(delimiter)));
  }
  return Status::OK();
}

Status CheckName(std::string_view kind, std::string_view name) {
  const auto is_plain = [](unsigned char c) {
    return (c < 0x80 && std::isalnum(c) != 0) || c == '_';
  };
  if (name.size() <= kLongestName && std::ranges::all_of(name, is_plain)) return Status::OK();
  return Error("{} is not a valid {} name; use at most {} letters, digits and underscores",
               Shown(name), kind, kLongestName);
}

Type Storable(const Type& type) {
  if (type.kind == Kind::kNull) return Type::Of(Kind::kString);
  Type storable = type;
  for (Column& child : storable.children) child.type = Storable(child.type);
  return storable;
}

Result<std::vector<Field>> ColumnsOf(const Schema& given) {
  std::vector<Field> fields;
  for (const Column& column : given) {
    if (column.type.kind == Kind::kTime) {
      return Numbered(
          ErrorCode::kOther,
          Error("the column {} is an interval, which no table can store; CAST it to string",
                column.name));
    }
    if (HasNoType(column.type)) {
      return Numbered(ErrorCode::kOther,
                      Error("the column {} is a NULL of no type; CAST it to one", column.name));
    }
    if (std::ranges::count(fields, column.name, &Field::name) > 0) {
      return Numbered(ErrorCode::kDuplicateColumn,
                      Error("two columns are named {}; give one an alias", column.name));
    }
    fields.push_back({column.name, column.type, ""});
  }
  ARROW_RETURN_NOT_OK(CheckTypes(fields));
  return fields;
}

Status CheckShape(const Table& table) {
  std::set<std::string_view> names;
  for (const auto* fields : {&table.partition_keys, &table.columns}) {
    for (const Field& field : *fields) {
      if (!names.insert(field.name).second)
        return Error("{} already has a column or a partition key {}", table.FullName(), field.name);
      // A metastore takes such a name, and Hive then fails on every query of the table.
      if (table.is_in_metastore && field.name.find_first_of(".:") != std::string::npos)
        return Error("Hive cannot read a column named {}, with a dot or a colon; rename it",
                     Shown(field.name));
    }
  }
  std::vector<std::string> used = table.storage.buckets.columns;
  for (const auto& [name, ascends] : table.storage.buckets.order) used.push_back(name);
  used.insert(used.end(), table.skew.columns.begin(), table.skew.columns.end());
  for (const std::string& name : used)
    ARROW_RETURN_NOT_OK(At("CLUSTERED, SORTED or SKEWED BY", IndexOfColumn(table, name)));
  for (const Properties* properties : {&table.properties, &table.storage.serde_properties}) {
    for (const auto& [key, value] : *properties) {
      if (IsUtf8(value) || !ConcernsStorage(key)) continue;
      return Error("the property {} = {} is not UTF-8; write a byte as its number, such as '-2'",
                   key, Shown(value));
    }
  }
  return CheckTypes(table.columns);
}

std::vector<Field> FieldsOf(const std::vector<ColumnDefinition>& columns) {
  std::vector<Field> fields;
  fields.reserve(columns.size());
  for (const ColumnDefinition& column : columns) {
    fields.push_back({column.name, column.type, column.comment.value_or("")});
  }
  return fields;
}

Result<Table> DefineTable(const CatalogContext& context, const CreateTable& statement) {
  ARROW_RETURN_NOT_OK(CheckName("table", statement.name.table));
  ARROW_ASSIGN_OR_RAISE(const Database database,
                        context.RequireDatabase(context.DatabaseOf(statement.name)));
  ARROW_ASSIGN_OR_RAISE(Table table, Define(context, statement));
  ARROW_RETURN_NOT_OK(CheckDefinition(statement, table));
  if (table.properties.contains("storage_handler")) {
    ARROW_RETURN_NOT_OK(context.Beyond(DeclareHandled(context, statement, table)));
  } else {
    ARROW_RETURN_NOT_OK(context.Beyond(FormatOf(table, table.storage).status()));
    ARROW_RETURN_NOT_OK(context.Beyond(CheckNotTransactional(context.configuration, table)));
  }
  if (statement.temporary && !statement.location) return table;
  ARROW_ASSIGN_OR_RAISE(const Location directory,
                        DirectoryFor(context, statement.location, database.location, table.name));
  if (!statement.location) ARROW_RETURN_NOT_OK(CheckNotTheClusters(context, directory));
  table.storage.location = directory.url;
  return table;
}

Status AddTable(const CatalogContext& context, const Table& table, Change& change) {
  if (!table.view) {
    ARROW_ASSIGN_OR_RAISE(const Location directory,
                          context.file_systems.Resolve(table.storage.location));
    change.Add(MakeDirectoryStep(directory));
  }
  const Step put = context.catalog.Put(table);
  change.Add(put);
  const std::optional<Step> retraction = context.catalog.Retraction(put);
  return retraction ? change.CleanUpWith(*retraction) : Status::OK();
}

Status Execute(Context& context, const CreateDatabase& statement) {
  ARROW_RETURN_NOT_OK(CheckName("database", statement.name));
  // Scripts often start so, and need not wait for those that are writing to the database.
  ARROW_ASSIGN_OR_RAISE(auto existing, context.catalog.FindDatabase(statement.name));
  if (existing && statement.if_not_exists) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToDatabase(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(existing, context.catalog.FindDatabase(statement.name));
  if (existing) {
    return statement.if_not_exists ? Status::OK()
                                   : Error("Database {} already exists", statement.name);
  }
  ARROW_ASSIGN_OR_RAISE(const Database root, context.RequireDatabase("default"));
  ARROW_ASSIGN_OR_RAISE(
      const Location directory,
      DirectoryFor(context, statement.location, root.location, statement.name + ".db"));
  if (!statement.location) ARROW_RETURN_NOT_OK(CheckNotTheClusters(context, directory));
  change->Add(MakeDirectoryStep(directory));
  change->Add(context.catalog.Put(Database{.name = statement.name,
                                           .location = directory.url,
                                           .comment = statement.comment.value_or(""),
                                           .owner = context.settings.user,
                                           .properties = statement.properties}));
  return change->Commit();
}

Status Execute(Context& context, const CreateTable& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change, statement.temporary
                                               ? Change::ToTables(context, {})
                                               : Change::ToTable(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const auto existing, context.FindEntry(statement.name));
  if (existing && statement.if_not_exists) return Status::OK();
  if (existing && (existing->is_temporary || !statement.temporary)) {
    const Status exists = Error("Table {} already exists", existing->FullName());
    return statement.query ? Numbered(ErrorCode::kOther, exists) : exists;
  }

  ARROW_ASSIGN_OR_RAISE(Table table, DefineTable(context, statement));
  for (const Constraint& constraint : statement.constraints)
    ARROW_RETURN_NOT_OK(AddConstraint(context, constraint, table));
  ARROW_RETURN_NOT_OK(CheckConstraints(context, table));
  if (table.is_temporary) ARROW_RETURN_NOT_OK(context.temporaries.Admit(table.database));
  if (table.is_temporary && !statement.location) {
    ARROW_ASSIGN_OR_RAISE(table.storage.location,
                          context.temporaries.NewLocation(context.file_systems));
  }
  if (statement.query) ARROW_RETURN_NOT_OK(Fill(context, *statement.query, table, *change));
  ARROW_RETURN_NOT_OK(AddTable(context, table, *change));
  if (IsInHBase(table) && context.rehearsal == nullptr)
    ARROW_RETURN_NOT_OK(HBaseHandler().Create(context, table));
  return change->Commit();
}

Status Execute(Context& context, const AddPartitions& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToTable(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const Table table, context.RequireTable(statement.name, Access::kAlter));
  std::vector<Partition> added;
  for (const auto& [spec, typed] : statement.partitions) {
    ARROW_ASSIGN_OR_RAISE(Place place, PlaceOf(context, table, spec));
    Partition& partition = place.partition;
    if (!place.is_new || std::ranges::count(added, partition.name, &Partition::name) > 0) {
      if (statement.if_not_exists) continue;
      return Error("Partition {} of {} already exists", partition.name, table.FullName());
    }
    // As in Hive, a relative LOCATION starts at the table's.
    const bool is_relative =
        typed && !typed->empty() && !typed->starts_with('/') && typed->find(":/") == typed->npos;
    ARROW_ASSIGN_OR_RAISE(const Location directory,
                          DirectoryFor(context, is_relative ? std::nullopt : typed,
                                       table.storage.location, typed.value_or(partition.name)));
    partition.storage.location = directory.url;
    change->Add(MakeDirectoryStep(directory));
    added.push_back(std::move(partition));
  }
  if (!added.empty()) change->Add(context.catalog.Put(table, added));
  return change->Commit();
}

}  // namespace ladle::hive::embedded
