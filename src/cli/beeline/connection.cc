#include "cli/beeline/connection.h"

#include "base/strings.h"
#include "cli/hive/script.h"
#include "cli/hive/session_commands.h"
#include "hive/embedded/warehouse.h"
#include "hive/functions/printing.h"
#include "hive/syntax/parser.h"
#include "jobs/workspace.h"

namespace ladle::beeline {
namespace {

class Remote final : public Connection {
 public:
  explicit Remote(std::unique_ptr<hive::ServerSession> session) : session_(std::move(session)) {}

  Status Run(std::string_view statement, hive::Position /*at*/, Results& results,
             const hive::ServerLog& log, const std::stop_token& stop) override {
    ARROW_ASSIGN_OR_RAISE(const auto result, session_->Run(statement, stop, log));
    if (result->columns().empty()) return Status::OK();
    results.Start(result->columns());
    for (;;) {
      ARROW_ASSIGN_OR_RAISE(const hive::TextRows rows, result->Next());
      if (hive::CountRows(rows) == 0) return Status::OK();
      ARROW_RETURN_NOT_OK(results.Write(rows));
    }
  }

  bool usable() const override { return session_->usable(); }

 private:
  std::unique_ptr<hive::ServerSession> session_;
};

// Passes batches on as the text that a server would send.
class AsText final : public hive::Results {
 public:
  AsText(beeline::Results& results, bool is_description)
      : results_(results), is_description_(is_description) {}

  Status Start(const Schema& columns, std::vector<bool> constants) override {
    columns_ = columns;
    constants_ = std::move(constants);
    constants_.resize(columns.size());
    results_.Start(columns);
    return Status::OK();
  }

  Status Write(const arrow::RecordBatch& batch) override {
    hive::TextRows rows(columns_.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      hive::PrintCells(columns_[i].type, *batch.column_data()[i], constants_[i],
                       [&](std::optional<std::string_view> cell) {
                         // Only the hive program pads a description.
                         rows[i].Add(cell && is_description_ ? Trim(*cell) : cell);
                       });
    }
    return results_.Write(rows);
  }

  void Report(std::string line) override { reports.push_back(std::move(line)); }

  std::vector<std::string> reports;

 private:
  beeline::Results& results_;
  bool is_description_;
  Schema columns_;
  std::vector<bool> constants_;
};

class Embedded final : public Connection {
 public:
  Embedded(std::unique_ptr<Workspace> workspace, hive::Configuration configuration,
           const Allowances& allowed)
      : workspace_(std::move(workspace)),
        configuration_(std::move(configuration)),
        warehouse_({workspace_->settings, workspace_->file_systems, workspace_->journal,
                    configuration_, allowed}) {}

  Status Use(const std::string& database, const std::stop_token& stop) {
    struct : hive::Results {
      Status Start(const Schema&, std::vector<bool>) override { return Status::OK(); }
      Status Write(const arrow::RecordBatch&) override { return Status::OK(); }
      void Report(std::string) override {}
    } no_rows;
    return warehouse_.Execute(hive::Use{.database = ToLower(database)}, no_rows,
                              std::make_shared<Summary>(), stop);
  }

  Status Run(std::string_view statement, hive::Position at, Results& results,
             const hive::ServerLog& log, const std::stop_token& stop) override {
    ARROW_ASSIGN_OR_RAISE(const std::string text, configuration_.Substitute(statement));
    Status status = hive_cli::IsCommand(Trim(text)) ? RunCommand(Trim(text), results)
                                                    : RunStatement(text, at, results, log, stop);
    const std::optional<int> number = hive::ErrorNumber(status);
    if (!number || status.IsCancelled()) return status;
    return status.WithMessage(status.message(), " (code=", *number, ")");
  }

  bool usable() const override { return true; }

 private:
  Status RunStatement(std::string_view text, hive::Position at, Results& results,
                      const hive::ServerLog& log, const std::stop_token& stop) {
    const Result<hive::Statement> statement = hive::Parse(text, at);
    AsText rows(results, statement.ok() && std::holds_alternative<hive::DescribeTable>(*statement));
    const auto summary = std::make_shared<Summary>();
    ARROW_RETURN_NOT_OK(warehouse_.Run(text, statement, rows, summary, stop));
    for (const std::string& line : summary->TakeLines()) fmt::println(stderr, "WARNING: {}", line);
    if (log) std::ranges::for_each(rows.reports, log);
    return Status::OK();
  }

  Status RunCommand(std::string_view text, Results& results) {
    const auto [word, argument] = hive_cli::TakeWord(text);
    if (word == "dfs") {
      const int code = hive_cli::RunDfs(configuration_, argument);
      return code == 0 ? Status::OK() : Error("dfs failed with exit code {}", code);
    }
    if (word == "reset" && argument.empty()) {
      configuration_.Reset();
      return Status::OK();
    }
    const bool is_set = word == "set";
    if (!is_set && !hive_cli::IsAboutResources(word)) return Error("cannot run {}", Shown(text));
    ARROW_ASSIGN_OR_RAISE(const auto lines,
                          is_set ? hive_cli::Set(configuration_, argument)
                                 : hive_cli::ManageResources(warehouse_, word, argument));
    if (lines.empty()) return Status::OK();
    results.Start({{.name = is_set ? "set" : "resource", .type = Type::Of(Kind::kString)}});
    hive::TextRows rows(1);
    for (const std::string& line : lines) rows[0].Add(line);
    return results.Write(rows);
  }

  std::unique_ptr<Workspace> workspace_;
  hive::Configuration configuration_;
  hive::Warehouse warehouse_;
};

}  // namespace

Result<std::unique_ptr<Connection>> Connect(const hive::ServerUrl& url, const Allowances& allowed,
                                            const std::stop_token& stop) {
  if (!url.hosts.empty()) {
    ARROW_ASSIGN_OR_RAISE(auto session, hive::ServerSession::Open(url, stop));
    return std::make_unique<Remote>(std::move(session));
  }
  for (const auto& [name, value] : url.settings) hive_cli::WarnIfUnknown(name);
  ARROW_ASSIGN_OR_RAISE(auto configuration, hive::Configuration::Load(url.settings));
  ARROW_ASSIGN_OR_RAISE(auto workspace, Workspace::Open());
  auto embedded =
      std::make_unique<Embedded>(std::move(workspace), std::move(configuration), allowed);
  if (!url.database.empty()) ARROW_RETURN_NOT_OK(embedded->Use(url.database, stop));
  return embedded;
}

}  // namespace ladle::beeline
