#include "shell/commands.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <string>
#include <vector>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "shell/display.h"

namespace ladle::shell {
namespace {

struct Command {
  std::string_view name;
  std::string_view shortcut;
  std::string_view help;
};

constexpr auto kCommands = std::to_array<Command>({
    {":exit", ":x", "Leave the shell"},
    {":history", ":H", "List the lines that were typed, or forget them with ':history clear'"},
    {"help", "\\h", "List the commands, or explain one"},
    {"set", "\\st", "Choose the server, or change an option"},
    {"show", "\\sh", "Print connectors, links, jobs, runs or settings"},
    {"create", "\\cr", "Make a link or a job"},
    {"delete", "\\d", "Remove a link or a job"},
    {"update", "\\up", "Change a link or a job"},
    {"clone", "\\cl", "Make a link or a job that starts as a copy of another"},
    {"start", "\\sta", "Run a job"},
    {"stop", "\\stp", "Cancel a job's run"},
    {"status", "\\stu", "Tell how a job's latest run is going"},
    {"enable", "\\en", "Let a link or a job be used again"},
    {"disable", "\\di", "Keep a link or a job from being used"},
    {"grant", "\\g", "Give a role or a privilege, on a real Sqoop 2 server"},
    {"revoke", "\\r", "Take back a role or a privilege, on a real Sqoop 2 server"},
});

// `word` is as it was typed.
const Command* FindCommand(std::string_view word) {
  // Sqoop's manual has these, though its shell does not.
  if (word == "exit" || word == "quit" || word == "\\x") word = ":exit";
  if (word == "history" || word == "\\H") word = ":history";
  const auto* found = std::ranges::find_if(kCommands, [&](const Command& command) {
    return word == command.name || word == command.shortcut;
  });
  return found == kCommands.end() ? nullptr : found;
}

std::string_view Typed(std::string_view line, const Word& word) {
  return line.substr(word.start, word.end - word.start);
}

const Command* CommandOf(std::string_view line) {
  const std::vector<Word> words = WordsOf(line);
  return words.empty() ? nullptr : FindCommand(Typed(line, words[0]));
}

const std::vector<Function>& Functions() {
  static const std::vector<Function> all = [] {
    std::vector<Function> functions;
    for (const auto list : {SettingFunctions, ObjectFunctions, RunFunctions, RoleFunctions}) {
      std::ranges::move(list(), std::back_inserter(functions));
    }
    return functions;
  }();
  return all;
}

std::vector<std::string> CommandNames() {
  std::vector<std::string> names;
  names.reserve(kCommands.size());
  for (const Command& command : kCommands) names.emplace_back(command.name);
  return names;
}

std::vector<std::string> FunctionNames(const Command& command) {
  std::vector<std::string> names;
  for (const Function& function : Functions()) {
    if (function.command == command.name) names.emplace_back(function.name);
  }
  return names;
}

std::string Usage(const Command& command) {
  std::vector<std::string> names = FunctionNames(command);
  if (command.name == "help") names = {"<command>"};
  if (names.empty()) return fmt::format("Usage: {}", command.name);
  return fmt::format("Usage: {} [{}]", command.name, fmt::join(names, "|"));
}

std::string Synopsis(const Function& function) {
  std::string text = fmt::format("{} {}", function.command, function.name);
  for (const Option& option : function.options) {
    std::string shown = option.letter != 0 ? fmt::format("-{}|", option.letter) : "";
    shown += "--" + option.name;
    if (option.takes != Takes::kNothing) shown += ' ' + ToUpper(option.name);
    text += option.takes == Takes::kRequiredValue ? ' ' + shown : " [" + shown + ']';
  }
  return function.has_form ? text + " [-- INPUTS]" : text;
}

Status UnknownCommand(std::string_view word) {
  const auto nearest = Nearest(word, CommandNames());
  return Error("Unknown command: {}; {}", word,
               nearest ? fmt::format("is it {}?", *nearest) : "'help' lists them");
}

Status Help(std::optional<std::string_view> topic) {
  if (!topic) {
    Say("Available commands:\n");
    for (const Command& command : kCommands) {
      Say(fmt::format("  {:8} ({:4}) {}\n", command.name, command.shortcut, command.help));
    }
    Say("\nFor a command's options, type: help COMMAND\n\n");
    return Status::OK();
  }
  const Command* command = FindCommand(*topic);
  if (command == nullptr) return UnknownCommand(*topic);
  Say(fmt::format("{}\n\n{}.\n\n", Usage(*command), command->help));
  for (const Function& function : Functions()) {
    if (function.command != command->name) continue;
    Say(fmt::format("  {}\n      {}\n", Synopsis(function), function.help));
  }
  return Status::OK();
}

Status History(Lines* lines, std::string_view action) {
  if (action != "show" && action != "clear") return Error("Usage: :history [show|clear]");
  if (lines == nullptr) return Status::OK();
  if (action == "clear") lines->Forget();
  for (int number = 0; const std::string& line : lines->Remembered()) {
    Say(fmt::format("{:4}  {}\n", ++number, line));
  }
  return Status::OK();
}

// What could come after the whole words of `before`.
std::vector<std::string> Candidates(const Client& client, std::string_view before) {
  const std::vector<Word> words = WordsOf(before);
  if (words.empty()) return CommandNames();
  const Command* command = CommandOf(before);
  if (command == nullptr) return {};
  if (words.size() == 1) return command->name == "help" ? CommandNames() : FunctionNames(*command);
  const Function* function = FunctionOf(before);
  if (function == nullptr) return {};
  const Option* last = FindOption(function->options, words.back().text);
  if (last != nullptr && last->takes != Takes::kNothing &&
      words.back().text.find('=') == std::string::npos) {
    return last->choices.empty() ? client.GetNames(last->names).ValueOr(last->choices)
                                 : last->choices;
  }
  std::vector<std::string> unused;
  for (const Option& option : function->options) {
    const auto is_it = [&](const Word& word) {
      return FindOption(function->options, word.text) == &option;
    };
    if (std::ranges::none_of(words, is_it)) unused.push_back("--" + option.name);
  }
  return unused;
}

void Write(std::string_view text, std::FILE* stream) {
  const std::string printable = Printable(text);
  std::fwrite(printable.data(), 1, printable.size(), stream);
  std::fflush(stream);
}

}  // namespace

void Say(std::string_view text) { Write(text, stdout); }

void Complain(std::string_view text) { Write(text, stderr); }

bool IsCommand(std::string_view line) { return CommandOf(line) != nullptr; }

const Function* FunctionOf(std::string_view line) {
  const Command* command = CommandOf(line);
  const std::vector<Word> words = WordsOf(line);
  if (command == nullptr || words.size() < 2) return nullptr;
  const auto found = std::ranges::find_if(Functions(), [&](const Function& function) {
    return function.command == command->name && function.name == words[1].text;
  });
  return found == Functions().end() ? nullptr : &*found;
}

Status Execute(Session& session, std::string_view line) {
  const std::vector<Word> typed = WordsOf(line);
  if (typed.empty() || line[typed[0].start] == '#') return Status::OK();
  const Command* command = CommandOf(line);
  if (command == nullptr) return UnknownCommand(Masked(Typed(line, typed[0])));
  const auto second = typed.size() > 1 ? std::optional(Typed(line, typed[1])) : std::nullopt;
  if (command->name == "help") return Help(second);
  if (command->name == ":history") return History(session.lines, second.value_or("show"));
  if (command->name == ":exit") {
    session.has_quit = true;
    return Status::OK();
  }
  if (!second) return Error("{}", Usage(*command));
  const Function* function = FunctionOf(line);
  if (function == nullptr) {
    return Error("The specified function \"{}\" is not recognized.\n{}", *second, Usage(*command));
  }
  ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> words, ExpandedWords(line));
  ARROW_ASSIGN_OR_RAISE(
      const Given given,
      ParseOptions(function->options, std::span(words).subspan(2), function->has_form));
  return function->run(session, given);
}

Completions Complete(const Client& client, std::string_view before) {
  const std::vector<Word> words = WordsOf(before);
  const bool is_in_word = !words.empty() && words.back().end == before.size();
  Completions found = {.start = is_in_word ? words.back().start : before.size()};
  for (const std::string& word : Candidates(client, before.substr(0, found.start))) {
    const bool fits = !is_in_word || word.starts_with(words.back().text);
    if (fits && Printable(word) == word) found.words.push_back(Quoted(word));
  }
  std::ranges::sort(found.words);
  return found;
}

}  // namespace ladle::shell
