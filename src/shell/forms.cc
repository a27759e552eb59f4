#include "shell/forms.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "shell/display.h"
#include "values/exact_time.h"
#include "values/numbers.h"
#include "values/time_zone.h"

namespace ladle::shell {
namespace {

using namespace sqoop2;

constexpr int64_t kLongestName = 250;

Status NothingSaved() { return Status::Cancelled("Nothing was saved."); }

std::string Worded(const Complaint& complaint) {
  return fmt::format("{} message: {} \n",
                     complaint.severity == Severity::kError ? "Error" : "Warning",
                     complaint.message);
}

// Ladle's server repeats a form's complaint under an input, for the stock shell.
std::vector<Complaint> ComplaintsAbout(const std::string& name, const Complaints& all) {
  const auto found = all.find(name);
  if (found == all.end()) return {};
  std::vector<Complaint> own = found->second;
  const auto form = all.find(name.substr(0, name.find('.')));
  if (form == all.end() || form == found) return own;
  std::erase_if(own, [&](const Complaint& one) { return std::ranges::count(form->second, one); });
  return own;
}

std::string Listed(const Validation& validation, bool with_names) {
  std::string text;
  for (const Complaints& part : validation.parts) {
    for (const auto& [name, unused] : part) {
      for (const Complaint& complaint : ComplaintsAbout(name, part)) {
        text += (with_names ? name + ": " : "") + Worded(complaint);
      }
    }
  }
  return text;
}

Result<InputValue> ParseTime(std::string_view text) {
  if (const auto millis = ParseInteger(text)) return *millis;
  const auto time = ParseExactTime(text, Kind::kTimestamp);
  if (!time || time->micros % 1000 != 0) return Error("Input is not a valid DateTime");
  return (time->has_offset ? time->micros : TimeZone::Local().ToInstant(time->micros)) / 1000;
}

Result<InputValue> ParseEntries(std::string_view text) {
  MapValue entries;
  for (const std::string_view entry : SplitOn(text, '&')) {
    const size_t equals = entry.find('=');
    if (equals == entry.npos) return Error("An entry has no =; write KEY=VALUE&KEY=VALUE");
    entries[std::string(entry.substr(0, equals))] = entry.substr(equals + 1);
  }
  return entries;
}

std::string Unquoted(std::string_view text) {
  text = Trim(text);
  const bool is_quoted =
      text.size() > 1 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return std::string(is_quoted ? text.substr(1, text.size() - 2) : text);
}

// One line typed for a list or a map.
Status Amend(Input& input, const std::string& line) {
  if (input.type == InputType::kList) {
    if (input.is_null()) input.value = ListValue();
    std::get<ListValue>(input.value).push_back(line);
    return Status::OK();
  }
  if (input.is_null()) input.value = MapValue();
  auto& entries = std::get<MapValue>(input.value);
  if (const size_t equals = line.find('='); equals != line.npos) {
    entries[Unquoted(line.substr(0, equals))] = Unquoted(line.substr(equals + 1));
  } else if (entries.erase(Unquoted(line)) == 0) {
    return Error("Don't know what to do with {}", line);
  }
  return Status::OK();
}

// Whether the server may hold a secret here that it did not send.
bool MayLackSecret(const Input& input) {
  const auto* entries = std::get_if<MapValue>(&input.value);
  if (entries == nullptr) return input.sensitive && input.is_null();
  return std::ranges::any_of(*entries, [&](const auto& entry) {
    return entry.second.empty() && IsSecretEntry(input, entry.first);
  });
}

enum class StoredSecrets { kNone, kKept, kLost };

Result<StoredSecrets> SecretsOf(const Client& client, Purpose purpose) {
  if (purpose == Purpose::kCreate) return StoredSecrets::kNone;
  if (purpose == Purpose::kClone) return StoredSecrets::kLost;
  ARROW_ASSIGN_OR_RAISE(const VersionInfo server, client.GetVersion());
  return IsLadle(server) ? StoredSecrets::kKept : StoredSecrets::kLost;
}

class Interview {
 public:
  Interview(const Session& session, Draft& draft, StoredSecrets secrets)
      : session_(session), draft_(draft), secrets_(secrets), first_name_(draft.name) {}

  Status AskAll(const Validation& refusal) {
    ARROW_RETURN_NOT_OK(AskName());
    for (size_t index = 0; const Part& part : draft_.parts) {
      const Complaints all = index < refusal.parts.size() ? refusal.parts[index++] : Complaints();
      const auto complain = [&](const std::string& name) {
        for (const Complaint& complaint : ComplaintsAbout(name, all)) Say(Worded(complaint));
      };
      for (Form& form : part.forms.forms) {
        Say(fmt::format("\n{}\n", LabelOf(part.resources, form.name)));
        complain(form.name);
        Say("\n");
        for (Input& input : form.inputs) {
          complain(input.name);
          ARROW_RETURN_NOT_OK(AskInput(input, LabelOf(part.resources, input.name)));
        }
      }
    }
    return Status::OK();
  }

 private:
  // Asks until `take` accepts the answer.
  Status Insist(const Question& question, const std::function<Status(const std::string&)>& take,
                std::string_view subject = "") const {
    while (true) {
      Line line = session_.lines->Ask(question);
      if (line.outcome != Line::Outcome::kRead) return NothingSaved();
      if (line.text.ends_with('\n')) line.text.pop_back();
      const Status taken = take(line.text);
      if (taken.ok()) return Status::OK();
      Say(fmt::format("{}{}", subject, Worded({.message = taken.message()})));
      if (!session_.is_terminal) return NothingSaved();
    }
  }

  // The server would refuse a name that is taken only after the whole form, and for good.
  Status AskName() {
    ARROW_ASSIGN_OR_RAISE(auto taken, session_.client.GetNames(draft_.kind));
    if (draft_.purpose == Purpose::kUpdate) std::erase(taken, first_name_);
    const auto take = [&](const std::string& name) {
      if (name.empty()) return Error("Job name or link name cannot be null");
      if (std::ranges::count(taken, name) > 0) return Error("That name is in use; choose another");
      ARROW_RETURN_NOT_OK(ParseValue({.size = kLongestName}, name));
      draft_.name = name;
      return Status::OK();
    };
    return Insist({.prompt = "Name: ", .suggestion = draft_.name}, take, "object-name: ");
  }

  Status AskInput(Input& input, const std::string& label) {
    if (input.sensitive && !input.is_null()) {
      Say("(An empty answer keeps what you typed before.)\n");
    } else if (secrets_ != StoredSecrets::kNone && MayLackSecret(input)) {
      Say(secrets_ == StoredSecrets::kKept
              ? "(A stored secret is kept if you leave it empty, unless the address changes.)\n"
              : "(The server withholds secrets. A stored one must be typed again.)\n");
    }
    const std::string prompt = Printable(label) + ": ";
    if (input.type == InputType::kList || input.type == InputType::kMap) {
      Say(prompt + '\n');
      return AskItems(input);
    }
    if (input.type == InputType::kEnum) {
      Say(prompt + '\n');
      return AskChoice(input);
    }
    const Question question = {.prompt = prompt,
                               .suggestion = input.sensitive ? "" : ValueText(input),
                               .is_secret = input.sensitive};
    return Insist(question, [&](const std::string& answer) {
      if (answer.empty() && !input.sensitive) input.value = {};
      return answer.empty() ? Status::OK() : ParseValue(input, answer).Value(&input.value);
    });
  }

  Status AskChoice(Input& input) const {
    Question question = {.prompt = "Choose: "};
    for (size_t i = 0; i < input.choices.size(); ++i) {
      Say(fmt::format("  {} : {}\n", i, input.choices[i]));
      if (input.choices[i] == ValueText(input)) question.suggestion = std::to_string(i);
    }
    return Insist(question, [&](const std::string& answer) {
      const auto index = ParseInteger(answer);
      if (index && (*index < 0 || *index >= std::ssize(input.choices))) {
        return Error("Invalid index");
      }
      return ParseValue(input, index ? input.choices[*index] : answer).Value(&input.value);
    });
  }

  Status AskItems(Input& input) const {
    const bool is_list = input.type == InputType::kList;
    const Question question = {.prompt = is_list ? "element# " : "entry# ",
                               .is_secret = input.sensitive};
    for (bool has_ended = false; !has_ended;) {
      const std::vector<std::string> items = ItemsOf(input);
      if (items.empty()) input.value = {};
      Say(fmt::format("There are currently {} values in the {}:\n", items.size(),
                      is_list ? "list" : "map"));
      if (!input.sensitive && !items.empty()) Say(fmt::format("{}\n", fmt::join(items, "\n")));
      ARROW_RETURN_NOT_OK(Insist(question, [&](const std::string& answer) {
        has_ended = answer.empty();
        return has_ended ? Status::OK() : Amend(input, answer);
      }));
    }
    return Status::OK();
  }

  const Session& session_;
  Draft& draft_;
  StoredSecrets secrets_;
  std::string first_name_;
};

// Each input, with the name of its option.
std::vector<std::pair<std::string, Input*>> InputsOf(const Draft& draft) {
  std::vector<std::pair<std::string, Input*>> inputs;
  for (const Part& part : draft.parts) {
    for (Form& form : part.forms.forms) {
      for (Input& input : form.inputs) {
        std::string name = fmt::format("{}-{}", part.prefix, input.name);
        std::ranges::replace(name, '.', '-');
        inputs.emplace_back(std::move(name), &input);
      }
    }
  }
  return inputs;
}

// Gives a note for after the save.
Result<std::string> LeaveOut(const std::string& option, Input& input, Purpose purpose,
                             StoredSecrets secrets) {
  if (secrets != StoredSecrets::kNone && MayLackSecret(input)) {
    if (purpose == Purpose::kClone) {
      return fmt::format("Secrets are not copied, and --{} was not given.\n", option);
    }
    if (secrets == StoredSecrets::kLost) {
      return Error(
          "This server would forget the secret of --{0}. Give it again, or give --{0} \"\" "
          "if there is none. Nothing was saved.",
          option);
    }
  }
  if (purpose != Purpose::kUpdate || input.is_null()) return "";
  input.value = {};
  return fmt::format("--{} was not given, so it is now empty.\n", option);
}

// Runs have moved that date on. Without it, the next would read every file again.
Status CheckKeepsLastDate(const std::string& option, const Input& left_out, const Given& given) {
  if (option != "from-incremental-lastImportedDate" || left_out.is_null() ||
      given.Get("from-incremental-incrementalType") != "NEW_FILES") {
    return Status::OK();
  }
  return Error(
      "The job would read its old files again. Give --{0} {1} to go on from there, or --{0} 0 "
      "to start over. Nothing was saved.",
      option, std::get<int64_t>(left_out.value));
}

// Gives notes for after the save.
Result<std::string> FillFromOptions(Draft& draft, std::span<const std::string> words,
                                    StoredSecrets secrets) {
  const auto inputs = InputsOf(draft);
  const bool has_name = draft.purpose == Purpose::kUpdate;
  std::vector<Option> options = {
      {.name = "name", .takes = has_name ? Takes::kValue : Takes::kRequiredValue}};
  for (const auto& [name, input] : inputs) {
    const bool is_flag = input->type == InputType::kBoolean;
    options.push_back({.name = name, .takes = is_flag ? Takes::kBoolean : Takes::kValue});
  }
  ARROW_ASSIGN_OR_RAISE(const Given given, ParseOptions(options, words));
  draft.name = given.Get("name").value_or(draft.name);
  std::string notes;
  for (const auto& [name, input] : inputs) {
    if (!given.Has(name)) {
      if (draft.purpose == Purpose::kUpdate)
        ARROW_RETURN_NOT_OK(CheckKeepsLastDate(name, *input, given));
      ARROW_ASSIGN_OR_RAISE(const std::string note, LeaveOut(name, *input, draft.purpose, secrets));
      notes += note;
    } else if (const Status set = ParseValue(*input, given[name]).Value(&input->value); !set.ok()) {
      return Error("{}: {}Nothing was saved.", input->name, Worded({.message = set.message()}));
    }
  }
  return notes;
}

}  // namespace

Result<InputValue> ParseValue(const Input& input, std::string_view text) {
  if (!IsUtf8(text)) return Error("Input is not UTF-8");
  if (text.empty() && input.type != InputType::kString) return InputValue();
  const auto number = ParseInteger(Trim(text));
  switch (input.type) {
    case InputType::kString:
      if (input.size < 0 || std::cmp_less_equal(CountCharacters(text), input.size)) break;
      return Error(
          "Size of input exceeds allowance for this input field. Maximal allowed size is {}",
          input.size);
    case InputType::kInteger:
      if (number && std::in_range<int32_t>(*number)) return *number;
      return Error("Input is not valid integer number");
    case InputType::kLong:
      if (number) return *number;
      return Error("Input is not a valid long");
    case InputType::kBoolean:
      if (EqualsIgnoringCase(Trim(text), "true")) return true;
      if (EqualsIgnoringCase(Trim(text), "false")) return false;
      return Error("Input is not a valid boolean; write true or false");
    case InputType::kDateTime:
      return ParseTime(Trim(text));
    case InputType::kEnum:
      if (std::ranges::find(input.choices, text) != input.choices.end()) break;
      return Error("Invalid option {}. Please use one of {}.", text,
                   fmt::join(input.choices, ", "));
    case InputType::kList: {
      const auto items = SplitOn(text, '&');
      return ListValue(items.begin(), items.end());
    }
    case InputType::kMap:
      return ParseEntries(text);
  }
  return std::string(text);
}

Result<Severity> FillAndSave(const Session& session, Draft& draft,
                             std::span<const std::string> options) {
  ARROW_ASSIGN_OR_RAISE(const StoredSecrets secrets, SecretsOf(session.client, draft.purpose));
  const bool asks = options.empty() && session.lines != nullptr;
  std::string notes;
  if (asks) {
    const char* kind = draft.kind == Names::kLink ? "link" : "job";
    Say(draft.purpose == Purpose::kCreate
            ? fmt::format("Please fill following values to create new {} object\n", kind)
            : fmt::format("Please update {}:\n", kind));
  } else {
    ARROW_ASSIGN_OR_RAISE(notes, FillFromOptions(draft, options, secrets));
  }
  Interview interview(session, draft, secrets);
  Validation validation;
  while (true) {
    if (asks) ARROW_RETURN_NOT_OK(interview.AskAll(validation));
    ARROW_ASSIGN_OR_RAISE(validation, draft.save());
    if (validation.severity() != Severity::kError) break;
    if (!asks || !session.is_terminal) {
      return Error("{}Nothing was saved.", Listed(validation, /*with_names=*/true));
    }
    Say("\n There are issues with entered data, please revise your input:\n");
  }
  Complain(notes);
  if (validation.severity() == Severity::kWarning) {
    Say("\nThere were warnings while create or update, but saved successfully.\n");
    Say(Listed(validation, /*with_names=*/false));
  }
  return validation.severity();
}

}  // namespace ladle::shell
