#include "cli/hive/check.h"

#include <algorithm>
#include <charconv>
#include <iostream>
#include <iterator>
#include <memory>
#include <set>
#include <utility>

#include "base/child_process.h"
#include "base/strings.h"
#include "cli/fs/command_line.h"
#include "cli/hive/doubts.h"
#include "cli/hive/printer.h"
#include "cli/hive/script.h"
#include "cli/hive/script_files.h"
#include "cli/hive/session_commands.h"
#include "cli/hive/unset_variables.h"
#include "hive/embedded/delegate.h"
#include "hive/embedded/rehearsal.h"
#include "hive/syntax/parser.h"

namespace ladle::hive_cli {
namespace {

class NoResults final : public hive::Results {
 public:
  Status Start(const Schema& /*columns*/, std::vector<bool> /*constants*/) override {
    return Status::OK();
  }
  Status Write(const arrow::RecordBatch& /*batch*/) override { return Status::OK(); }
  void Report(std::string /*line*/) override {}
};

// Takes what ErrorAt() puts before a message.
std::optional<hive::Position> TakePosition(std::string_view& message) {
  constexpr std::string_view kStart = "line ";
  const size_t end = message.find(": ");
  if (!message.starts_with(kStart) || end == message.npos) return std::nullopt;
  const auto numbers = SplitOn(message.substr(0, end).substr(kStart.size()), ':');
  const auto read = [](std::string_view text, int& number) {
    return std::from_chars(text.begin(), text.end(), number).ptr == text.end();
  };
  hive::Position at;
  if (numbers.size() != 2 || !read(numbers[0], at.line) || !read(numbers[1], at.column))
    return std::nullopt;
  message.remove_prefix(end + 2);
  return at;
}

// What the sessions of one check share.
struct Tally {
  hive::Rehearsal rehearsal;
  Doubts doubts;
  std::set<std::string> printed;
  int statements = 0;
  int findings = 0;
  int unchecked = 0;
  Status output;
};

class Checker {
 public:
  Checker(const Options& options, const Workspace& workspace, hive::Configuration configuration,
          Tally& tally)
      : workspace_(workspace),
        configuration_(std::move(configuration)),
        warehouse_({workspace.settings, workspace.file_systems, workspace.journal, configuration_,
                    options.allowed, &tally.rehearsal}),
        tally_(tally) {}

  void CheckScript(const std::string& name, std::string_view text) {
    open_files_.push_back(name);
    for (const Piece& piece : PiecesOf(text)) {
      if (!has_quit_) CheckPiece(piece);
    }
    open_files_.pop_back();
  }

  // Fails if the file cannot be checked at all.
  Status CheckFile(const std::string& typed) {
    // HiveQL has no condition that could end that.
    if (std::ranges::count(open_files_, typed) > 0) return Error("{} sources itself", typed);
    ARROW_RETURN_NOT_OK(CheckSourceDepth(open_files_.size()));
    ARROW_ASSIGN_OR_RAISE(const std::string text, ReadScript(workspace_.file_systems, typed));
    CheckScript(typed, text);
    return Status::OK();
  }

 private:
  void CheckPiece(const Piece& piece) {
    Result<std::string> text = configuration_.Substitute(piece.text);
    if (!text.ok()) return Find(piece.at, text.status().message());
    if (Trim(*text).empty()) return;
    ++tally_.statements;
    std::vector<UnsetVariable> unset;
    // A value may name a variable that is defined later.
    if (configuration_.Flag("hive.variable.substitute") && TakeWord(Trim(*text)).first != "set")
      unset = ReplaceUnsetVariables(*text, piece.at);
    for (const UnsetVariable& variable : unset) {
      Find(variable.at, variable.Advice());
      unset_[variable.stand_in] = variable.written;
    }
    if (!IsCommand(Trim(*text))) return CheckStatement(*text, piece.at, !unset.empty());
    if (!unset.empty()) return;
    if (const Status status = CheckCommand(Trim(*text)); !status.ok())
      Find(piece.at, status.message());
  }

  Status CheckCommand(std::string_view text) {
    if (text.starts_with('!'))
      return Trim(text.substr(1)).empty() ? Error("! needs a command after it") : Status::OK();
    const auto [word, argument] = TakeWord(text);
    if (word == "set") return Set(configuration_, argument).status();
    if (IsAboutResources(word)) return ManageResources(warehouse_, word, argument).status();
    if (word == "dfs") return At("dfs", CheckFsCommand(SplitWords(argument)));
    if (word == "source") return CheckFile(std::string(argument));
    return ResetOrQuit(configuration_, word, argument).Value(&has_quit_);
  }

  void CheckStatement(std::string_view text, hive::Position at, bool lacks_values) {
    const Result<hive::Statement> parsed = hive::Parse(text, at);
    NoResults results;
    const Status status = warehouse_.Run(text, parsed, results, std::make_shared<Summary>(), {});
    const Subject subject = SubjectOf(text);
    if (status.ok()) return tally_.doubts.Clear(subject);
    // Which partitions there will be depends on rows and on directories.
    if (hive::ErrorNumber(status) == static_cast<int>(hive::ErrorCode::kNoSuchPartition)) return;

    const auto is_named = [&](const auto& variable) {
      return status.message().find(variable.first) != std::string::npos;
    };
    if (status.IsNotImplemented() &&
        hive::embedded::HasDelegate(workspace_.settings, configuration_)) {
      ++tally_.unchecked;
      Say(at, "note: this would go to HiveServer2, and is not checked");
    } else if (tally_.doubts.Explain(text, parsed.ok(), status) ||
               (lacks_values && (!parsed.ok() || std::ranges::any_of(unset_, is_named)))) {
      ++tally_.unchecked;
    } else {
      Find(at, status.message());
    }
    if (!StandIn(subject, parsed)) tally_.doubts.Add(subject);
  }

  // Does what it can of a statement that failed, for the sake of those after it. Returns whether
  // they will find all that they count on.
  bool StandIn(const Subject& subject, const Result<hive::Statement>& parsed) {
    if (subject.is_database && subject.verb != "drop") {
      const bool exists =
          Rehearse(hive::CreateDatabase{.name = subject.name, .if_not_exists = true});
      if (subject.verb != "use") return exists;
      Rehearse(hive::Use{subject.name});
      return false;
    }
    const auto* create = parsed.ok() ? std::get_if<hive::CreateTable>(&*parsed) : nullptr;
    return create != nullptr &&
           Rehearse(hive::CreateTable{.name = create->name,
                                      .temporary = create->temporary,
                                      .external = create->external,
                                      .columns = create->columns,
                                      .like = create->like,
                                      .query = create->query,
                                      .partition_keys = create->partition_keys});
  }

  bool Rehearse(const hive::Statement& statement) {
    NoResults results;
    return warehouse_.Execute(statement, results, std::make_shared<Summary>(), {}).ok();
  }

  void Find(hive::Position statement_at, std::string_view message) {
    const hive::Position at = TakePosition(message).value_or(statement_at);
    std::string reason(message);
    for (const auto& [stand_in, written] : unset_) {
      for (size_t found = 0; (found = reason.find(stand_in, found)) != reason.npos;)
        reason.replace(found, stand_in.size(), written);
    }
    tally_.findings += Say(at, reason) ? 1 : 0;
  }

  // Only once, though a file may be sourced again and again.
  bool Say(hive::Position at, std::string_view text) {
    const auto [line, is_new] = tally_.printed.insert(
        fmt::format("{}:{}:{}: {}\n", open_files_.back(), at.line, at.column, text));
    if (is_new) tally_.output &= Print(*line);
    return is_new;
  }

  const Workspace& workspace_;
  hive::Configuration configuration_;
  hive::Warehouse warehouse_;
  Tally& tally_;
  std::vector<std::string> open_files_;
  std::map<std::string, std::string> unset_;  // What each stand-in replaced.
  bool has_quit_ = false;
};

std::string SummaryOf(const Tally& tally) {
  return fmt::format(
      "{} in {} statement(s){}\n",
      tally.findings == 0 ? "Nothing to refuse" : fmt::format("{} finding(s)", tally.findings),
      tally.statements,
      tally.unchecked == 0
          ? ""
          : fmt::format("; {} could not be checked because of the above", tally.unchecked));
}

}  // namespace

Result<int> Check(const Options& options, const Workspace& workspace,
                  const hive::Configuration& configuration) {
  Tally tally;
  for (size_t i = 0; i < std::max<size_t>(options.files.size(), 1); ++i) {
    Checker checker(options, workspace, configuration, tally);
    if (options.database) checker.CheckScript("--database", "use " + *options.database);
    std::vector<std::string> files = StartUpFiles(options);
    if (!options.files.empty()) files.push_back(options.files[i]);
    for (const std::string& file : files) {
      if (const Status read = checker.CheckFile(file); !read.ok()) return FailToRead(read);
    }
    if (options.statements) {
      checker.CheckScript("-e", *options.statements);
    } else if (options.files.empty()) {
      checker.CheckScript("-", std::string(std::istreambuf_iterator<char>(std::cin), {}));
    }
  }
  ARROW_RETURN_NOT_OK(tally.output & Print(SummaryOf(tally)));
  return tally.findings == 0 ? 0 : 1;
}

}  // namespace ladle::hive_cli
