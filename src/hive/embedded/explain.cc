// EXPLAIN says what a statement would read and write. It runs none of it.
#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>
#include <variant>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "base/strings.h"
#include "hive/catalog/hbase_table.h"
#include "hive/embedded/insert.h"
#include "hive/embedded/listing.h"
#include "hive/embedded/statements.h"
#include "hive/syntax/query.h"
#include "values/batch.h"

namespace ladle::hive::embedded {
namespace {

constexpr size_t kMostNamedPartitions = 10;

std::string Listed(const Schema& columns) {
  std::vector<std::string> items;
  for (const Column& column : columns) items.push_back(column.name + " " + ToString(column.type));
  return fmt::to_string(fmt::join(items, ", "));
}

// Stands in for each table with a scan that has no rows. Their columns are numbered on from one to
// the next, so the plan that DuckDB makes tells which of them a query needs.
class Survey final : public TableScans {
 public:
  explicit Survey(const Context& context) : TableScans(context), context_(context) {}

  Result<std::string> Scan(const TableShape& shape, const std::string& condition) override {
    Read& read = reads_[shape.database + "." + shape.name];
    ARROW_ASSIGN_OR_RAISE(read.table,
                          context_.RequireTable({.database = shape.database, .table = shape.name}));
    ARROW_ASSIGN_OR_RAISE(const auto names, PartitionsWhere(context_, read.table, condition));
    read.partitions.insert(names.begin(), names.end());
    Schema all = shape.columns;
    all.insert(all.end(), shape.partition_keys.begin(), shape.partition_keys.end());
    if (shape.with_file_name)
      all.push_back({.name = "input__file__name", .type = Type::Of(Kind::kString)});
    return StandIn(all, &read);
  }

  Result<std::string> ScanOutput(const ScriptRun& script) override {
    programs_.push_back(script.transform.command);
    ARROW_RETURN_NOT_OK(Note(script.input_sql));
    return StandIn(script.output, nullptr);
  }

  Status Note(const std::string& sql) {
    if (context_.rehearsal != nullptr) return Status::OK();
    const Column text = {.name = "text", .type = Type::Of(Kind::kString)};
    return context_.ForEachBatch(
        "EXPLAIN (FORMAT JSON) " + sql, {text, text}, [&](const arrow::RecordBatch& batch) {
          for (int64_t row = 0; row < batch.num_rows(); ++row)
            NoteScans(nlohmann::json::parse(ColumnView(*batch.column_data()[1]).Bytes(row), nullptr,
                                            false));
          return Status::OK();
        });
  }

  Result<std::vector<std::string>> Lines() const {
    std::vector<std::string> lines;
    for (const auto& [name, read] : reads_) ARROW_RETURN_NOT_OK(Describe(read, lines));
    for (const std::string& command : programs_)
      lines.push_back("Runs the program " + Shown(command));
    return lines;
  }

 private:
  struct Read {
    Table table;
    std::set<std::string> partitions;
    std::set<std::string> columns;
  };

  Result<std::string> StandIn(const Schema& columns, Read* read) {
    Schema schema(owners_.size(), {.type = Type::Of(Kind::kBoolean)});
    std::vector<std::string> items;
    for (const Column& column : columns) {
      items.push_back(fmt::format("c{}", schema.size()));
      owners_[items.back()] = {read, column.name};
      schema.push_back(column);
    }
    ARROW_ASSIGN_OR_RAISE(const std::string from,
                          context_.scans.Add({.schema = std::move(schema), .rows = 1}));
    return fmt::format("SELECT {} FROM {}", fmt::join(items, ", "), from);
  }

  void NoteScans(const nlohmann::json& nodes) {
    if (!nodes.is_array()) return;
    for (const nlohmann::json& node : nodes) {
      const nlohmann::json children = node.value("children", nlohmann::json::array());
      NoteScans(children);
      if (!children.empty()) continue;
      for (const nlohmann::json& name :
           node.value("/extra_info/Projections"_json_pointer, nlohmann::json())) {
        const auto owner = owners_.find(name.is_string() ? name.get<std::string>() : "");
        if (owner != owners_.end() && owner->second.first != nullptr)
          owner->second.first->columns.insert(owner->second.second);
      }
    }
  }

  Status Describe(const Read& read, std::vector<std::string>& lines) const {
    const Table& table = read.table;
    lines.push_back(fmt::format("Reads {}, {}", table.FullName(),
                                IsInHBase(table) ? "in HBase" : "at " + table.storage.location));
    std::vector<std::string> columns = NamesOf(table.columns);
    std::erase_if(columns, [&](const std::string& name) { return !read.columns.contains(name); });
    lines.push_back(fmt::format("  columns: {} of {}{}{}", columns.size(), table.columns.size(),
                                columns.empty() ? "" : ": ", fmt::join(columns, ", ")));
    if (IsInHBase(table)) return Status::OK();
    std::vector<Partition> partitions = {{.storage = table.storage}};
    if (!table.partition_keys.empty()) {
      std::vector<std::string> names(read.partitions.begin(), read.partitions.end());
      ARROW_ASSIGN_OR_RAISE(const auto all, context_.catalog.ListPartitions(table));
      ARROW_ASSIGN_OR_RAISE(partitions, context_.catalog.FindPartitions(table, names));
      if (names.size() > kMostNamedPartitions) {
        names.erase(names.begin() + kMostNamedPartitions - 1, names.end() - 1);
        names[kMostNamedPartitions - 2] = "...";
      }
      lines.push_back(fmt::format("  partitions: {} of {}{}{}", partitions.size(), all.size(),
                                  names.empty() ? "" : ": ", fmt::join(names, ", ")));
    }
    ARROW_ASSIGN_OR_RAISE(const auto listings, FilesIn(context_, partitions));
    int64_t files = 0;
    int64_t bytes = 0;
    for (const DataFile& file : listings | std::views::join) {
      ++files;
      bytes += file.size;
    }
    lines.push_back(fmt::format("  files: {}, of {} bytes in all", files, bytes));
    return Status::OK();
  }

  const Context& context_;
  std::map<std::string, Read> reads_;                            // By the table's full name.
  std::map<std::string, std::pair<Read*, std::string>> owners_;  // By the name in a scan.
  std::vector<std::string> programs_;
};

std::string Described(const Destination& to) {
  const Table& table = to.table;
  if (to.is_directory) return "Overwrites the directory " + table.storage.location;
  std::vector<std::string> keys;
  keys.reserve(to.keys.size());
  for (size_t i = 0; i < to.keys.size(); ++i)
    keys.push_back(table.partition_keys[i].name +
                   (to.keys[i] ? "=" + *to.keys[i] : " from each row"));
  const int buckets = table.storage.buckets.count;
  return fmt::format("{} {}{}{}{}", to.overwrite ? "Overwrites" : "Adds to", table.FullName(),
                     keys.empty() ? "" : ", partition ", fmt::join(keys, ", "),
                     buckets > 0 ? fmt::format(", in {} buckets", buckets) : "");
}

// Each gives the lines for what becomes of the rows.
class Explainer {
 public:
  using Lines = std::vector<std::string>;

  Explainer(const Context& context, Survey& survey) : context_(context), survey_(survey) {}

  Result<Lines> operator()(const SelectRows& statement) const {
    return Of(*statement.query, "Gives");
  }

  Result<Lines> operator()(const CreateTable& statement) const {
    const std::string name = context_.DatabaseOf(statement.name) + "." + statement.name.table;
    if (!statement.query) return Lines{"Creates " + name};
    return Of(*statement.query, fmt::format("Creates {} with", name));
  }

  Result<Lines> operator()(const Insert& statement) const {
    Lines lines;
    for (const Insert::Branch& branch : statement.branches) {
      ARROW_ASSIGN_OR_RAISE(const auto plan, PlanBranch(context_, branch, survey_));
      if (plan) ARROW_RETURN_NOT_OK(survey_.Note(plan->sql));
      lines.push_back(plan ? Described(plan->destination)
                           : fmt::format("Leaves the partition of {} as it is", branch.name.table));
    }
    return lines;
  }

  Result<Lines> operator()(const ChangeRows& statement) const {
    ARROW_ASSIGN_OR_RAISE(const auto queries, QueriesOf(context_, statement, survey_));
    for (const std::string& sql : queries) ARROW_RETURN_NOT_OK(survey_.Note(sql));
    ARROW_ASSIGN_OR_RAISE(const Table table, context_.RequireTable(statement.name));
    std::set<std::string> lines;
    for (const ChangeRows::Clause& clause : statement.clauses) {
      lines.insert(clause.verb == ChangeRows::Clause::Verb::kInsert
                       ? "Adds to " + table.FullName()
                       : fmt::format("Rewrites {}{}, if a row changes there",
                                     table.partition_keys.empty() ? "" : "each partition of ",
                                     table.FullName()));
    }
    return Lines(lines.begin(), lines.end());
  }

  Result<Lines> operator()(const auto& /*other*/) const {
    return Lines{"The statement runs no query"};
  }

 private:
  Result<Lines> Of(const Query& source, std::string_view verb) const {
    ARROW_ASSIGN_OR_RAISE(const AnalysedQuery query, Analyse(source, survey_, context_.functions));
    ARROW_RETURN_NOT_OK(survey_.Note(query.sql));
    return Lines{fmt::format("{} {}", verb, Listed(query.columns))};
  }

  const Context& context_;
  Survey& survey_;
};

}  // namespace

Status Execute(Context& context, const Explain& statement) {
  ARROW_ASSIGN_OR_RAISE(auto no_commits, HoldCommits(context.journal));
  Survey survey(context);
  ARROW_ASSIGN_OR_RAISE(const auto written,
                        std::visit(Explainer(context, survey), statement.what->statement));
  ARROW_ASSIGN_OR_RAISE(std::vector<std::string> lines, survey.Lines());
  no_commits.reset();
  lines.insert(lines.end(), written.begin(), written.end());
  return Show(context, {"Explain"}, lines);
}

}  // namespace ladle::hive::embedded
