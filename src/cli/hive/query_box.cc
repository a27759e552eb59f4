#include "cli/hive/query_box.h"

#include <chrono>

#include "base/interrupt.h"
#include "base/strings.h"
#include "cli/hive/script.h"
#include "cli/hive/session_commands.h"
#include "hive/embedded/known_settings.h"
#include "hive/embedded/warehouse.h"
#include "hive/syntax/parser.h"
#include "server/console/sample.h"
#include "server/http.h"
#include "sql/dialect.h"

namespace ladle::hive_cli {
namespace {

using nlohmann::json;

// Ends a query once it has given more than can be shown.
class FirstRows final : public hive::Results {
 public:
  explicit FirstRows(size_t& room) : room_(room) {}

  Status Start(const Schema& columns, std::vector<bool> constants) override {
    sample_.emplace(columns, server::kQueryRows, room_, std::move(constants));
    return Status::OK();
  }

  Status Write(const arrow::RecordBatch& batch) override {
    if (sample_) sample_->Add(batch);
    return has_enough() ? Status::Cancelled("enough rows") : Status::OK();
  }

  void Report(std::string line) override { reports_.push_back(std::move(line)); }

  bool has_enough() const { return sample_ && sample_->is_full(); }

  json Json() const {
    json done = {{"reports", reports_}};
    if (sample_) done["result"] = sample_->Json();
    return done;
  }

 private:
  size_t& room_;
  std::optional<server::RowSample> sample_;
  std::vector<std::string> reports_;
};

class Session {
 public:
  Session(const server::Question& question, hive::Configuration configuration)
      : configuration_(std::move(configuration)),
        warehouse_({question.workspace.settings, question.workspace.file_systems,
                    question.workspace.journal, configuration_, Allowances()}),
        stop_(question.stop) {}

  Result<json> Run(const Piece& piece) {
    ARROW_RETURN_NOT_OK(CheckStop(stop_));
    const auto started = std::chrono::steady_clock::now();
    ARROW_ASSIGN_OR_RAISE(const std::string text, configuration_.Substitute(piece.text));
    FirstRows rows(room_);
    const auto summary = std::make_shared<Summary>();
    const Status status = IsCommand(Trim(text)) ? RunCommand(Trim(text), rows, *summary)
                                                : warehouse_.Run(text, hive::Parse(text, piece.at),
                                                                 rows, summary, stop_);
    if (!rows.has_enough()) ARROW_RETURN_NOT_OK(status);
    json done = rows.Json();
    done["text"] = piece.text;
    done["warnings"] = summary->TakeLines();
    done["millis"] = (std::chrono::steady_clock::now() - started) / std::chrono::milliseconds(1);
    return done;
  }

 private:
  Status RunCommand(std::string_view text, hive::Results& results, Summary& summary) {
    const auto [word, argument] = TakeWord(text);
    if (word != "set") {
      return Error("the query box takes HiveQL and SET; use ladle hive in a terminal for {}",
                   text.starts_with('!') ? "!" : word);
    }
    ARROW_ASSIGN_OR_RAISE(const auto lines, Set(configuration_, argument));
    for (const std::string& line : lines) results.Report(line);
    if (const size_t equals = argument.find('='); equals != argument.npos) {
      if (auto doubt = hive::DoubtAbout(Trim(argument.substr(0, equals)))) summary.Note(*doubt);
    }
    return Status::OK();
  }

  hive::Configuration configuration_;
  hive::Warehouse warehouse_;
  std::stop_token stop_;
  size_t room_ = server::kSampleBytes;
};

}  // namespace

Result<json> RunQueryBox(const server::Question& question) {
  ARROW_ASSIGN_OR_RAISE(const json body, server::Request{.body = question.body}.Json());
  const std::vector<Piece> pieces = PiecesOf(body.at("text").get<std::string>());
  if (pieces.empty()) return Error("there is nothing to run; type a statement");

  ARROW_ASSIGN_OR_RAISE(
      hive::Configuration configuration,
      hive::Configuration::Load({{"hive.resultset.use.unique.column.names", "false"}}));
  Session session(question, std::move(configuration));
  if (const std::string database = question["database"]; !database.empty())
    ARROW_RETURN_NOT_OK(session.Run({.text = "USE " + Enclosed(database, '`')}));
  json answer = {{"statements", json::array()}};
  for (const Piece& piece : pieces) {
    Result<json> done = session.Run(piece);
    if (done.ok()) {
      answer["statements"].push_back(*std::move(done));
      continue;
    }
    if (question.stop.stop_requested()) {
      answer["cancelled"] = true;
    } else {
      answer["failure"] = done.status().message();
    }
    break;
  }
  return answer;
}

}  // namespace ladle::hive_cli
