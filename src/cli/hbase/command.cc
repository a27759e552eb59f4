// `ladle hbase [--connect URL] VERB ...`
#include <algorithm>
#include <ranges>

#include "base/interrupt.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/hbase/escapes.h"
#include "cli/hbase/verbs.h"
#include "hive/syntax/error.h"
#include "jobs/hbase_gateway.h"
#include "net/kerberos.h"

namespace ladle::hbase {
namespace {

// As a shell reports a program that Ctrl-C ended.
constexpr int kInterrupted = 130;

struct Words {
  std::vector<std::string> operands;
  std::map<std::string, std::string, std::less<>> options;

  std::optional<std::string> Take(const std::string& option) {
    auto node = options.extract(option);
    return node ? std::optional(std::move(node.mapped())) : std::nullopt;
  }
};

Result<Words> Parse(Arguments arguments) {
  Words words;
  for (size_t next = 0; next < arguments.size();) {
    const std::string& word = arguments[next++];
    if (word == "--") {
      words.operands.insert(words.operands.end(), arguments.begin() + next, arguments.end());
      break;
    }
    if (!word.starts_with("--")) {
      words.operands.push_back(word);
      continue;
    }
    const size_t equals = word.find('=');
    const std::string name = word.substr(0, equals);
    std::string value;
    if (name == "--help" || name == "--timestamps") {
      if (equals != word.npos) return Error("{} takes no value", name);
    } else {
      if (equals != word.npos || next < arguments.size())
        value = equals != word.npos ? word.substr(equals + 1) : arguments[next++];
      if (value.empty()) return Error("{} needs a value", name);
    }
    if (!words.options.emplace(name, std::move(value)).second)
      return Error("{} is given twice; keep one", name);
  }
  return words;
}

void PrintHelp() {
  fmt::println("usage: ladle hbase [--connect hbase://HOST:PORT] VERB ...\n");
  for (const Verb& verb : Verbs()) {
    fmt::println("  {:<32}{}", fmt::format("{} {}", verb.name, verb.operands), verb.help);
    if (!verb.options.empty()) fmt::println("{:34}Takes {}", "", verb.options);
  }
  fmt::println(
      "\n  --format table|jsonl            How to print\n"
      "  --timestamps                    Print those of the cells too\n\n"
      "A COLUMN is FAMILY:QUALIFIER, or a whole FAMILY. \\xNN stands for any byte.");
}

// Refuses operands and options that are not the verb's.
Result<const Verb*> FindVerb(const Words& words) {
  if (words.operands.empty()) return Error("say what to do; see ladle hbase --help");
  const std::span<const Verb> verbs = Verbs();
  const auto verb = std::ranges::find(verbs, words.operands[0], &Verb::name);
  if (verb == verbs.end()) {
    std::vector<std::string> known;
    for (const Verb& each : verbs) known.emplace_back(each.name);
    return Error("there is no verb {}{}", Shown(words.operands[0]),
                 hive::DidYouMean(words.operands[0], known));
  }
  const auto least = std::ranges::count_if(SplitOn(verb->operands, ' '), [](std::string_view word) {
    return !word.empty() && !word.starts_with('[');
  });
  const auto given = std::ssize(words.operands) - 1;
  if (given < least || (given > least && verb->operands.find("...") == std::string_view::npos))
    return Error("usage: ladle hbase {} {}", verb->name, verb->operands);
  for (const std::string& option : std::views::keys(words.options)) {
    if (std::ranges::count(SplitOn(verb->options, ' '), option) == 0)
      return Error("{} takes no {}; see ladle hbase --help", verb->name, option);
  }
  return &*verb;
}

Status Run(Arguments arguments) {
  ARROW_ASSIGN_OR_RAISE(Words words, Parse(arguments));
  if (words.Take("--help")) {
    PrintHelp();
    return Status::OK();
  }
  const std::string url = words.Take("--connect").value_or("");
  const std::string format = words.Take("--format").value_or("table");
  if (format != "table" && format != "jsonl") return Error("--format is table or jsonl");
  Printer printer(format == "table" ? Printer::Form::kTable : Printer::Form::kJsonLines,
                  words.Take("--timestamps").has_value());
  ARROW_ASSIGN_OR_RAISE(const Verb* verb, FindVerb(words));

  ARROW_ASSIGN_OR_RAISE(const Settings settings, Settings::Load());
  if (!settings.keytab.file.empty()) net::ChooseKeytab(settings.keytab);
  ARROW_ASSIGN_OR_RAISE(Address address, FindGateway(url, settings, {}));
  if (!address.table.empty()) return Error("name the table after the verb, and not in the URL");
  const InterruptScope interrupt;
  Gateway gateway(std::move(address), interrupt.token());
  Request request = {.gateway = gateway, .printer = printer, .options = std::move(words.options)};
  if (words.operands.size() > 1) request.table = words.operands[1];
  for (const std::string& word : words.operands | std::views::drop(2))
    request.operands.push_back(Unescaped(word));
  return verb->run(request);
}

}  // namespace
}  // namespace ladle::hbase

namespace ladle {

int HBaseCommand(Arguments arguments) {
  const Status status = hbase::Run(arguments);
  if (status.ok()) return 0;
  fmt::println(stderr, "ladle hbase: {}", status.message());
  return status.IsCancelled() ? hbase::kInterrupted : 1;
}

}  // namespace ladle
