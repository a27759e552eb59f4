#include "shell/display.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "jobs/secrets.h"

namespace ladle::shell {
namespace {

using namespace sqoop2;

std::tm LocalTime(int64_t millis) {
  const std::time_t seconds = millis / 1000 - (millis % 1000 < 0 ? 1 : 0);
  std::tm parts = {};
  localtime_r(&seconds, &parts);
  return parts;
}

std::string Time(const char* format, int64_t millis) {
  const std::tm parts = LocalTime(millis);
  std::array<char, 128> text = {};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

// A job that never ran has no dates, and Sqoop then shows the present.
int64_t OrNow(std::optional<int64_t> millis) { return millis.value_or(std::time(nullptr) * 1000); }

std::string Stamp(std::optional<int64_t> millis) { return Time("%F %T %Z", OrNow(millis)); }

std::string IsoTime(int64_t millis) {
  const int64_t east = LocalTime(millis).tm_gmtoff;
  // An offset of the days of local mean time has seconds, which ISO 8601 cannot say.
  if (east % 60 != 0) return std::to_string(millis);
  const std::string offset = fmt::format("{}{:02}:{:02}", east < 0 ? '-' : '+',
                                         std::abs(east) / 3600, std::abs(east) / 60 % 60);
  return fmt::format("{}.{:03}{}", Time("%4Y-%m-%dT%T", millis), (millis % 1000 + 1000) % 1000,
                     east == 0 ? "Z" : offset);
}

template <typename T>
std::string OrNull(const std::optional<T>& value) {
  return value ? fmt::format("{}", *value) : "null";
}

std::string About(const Resources& resources, const std::string& name, std::string_view indent) {
  const auto help = resources.find(name + ".help");
  return fmt::format("{0}Name: {1}\n{0}Label: {2}\n{0}Help: {3}\n", indent, name,
                     LabelOf(resources, name), help != resources.end() ? help->second : "");
}

std::string ColumnText(const SchemaColumn& column) {
  std::string kind;
  for (const std::string_view part : SplitOn(column.type, '_')) {
    if (!part.empty()) kind += part[0] + ToLower(part.substr(1));
  }
  std::string more;
  if (kind == "Text" || kind == "Binary" || kind == "Blob") {
    more = ",charSize=" + OrNull(column.char_size);
  } else if (kind == "Decimal") {
    more = fmt::format(",precision={},scale={}", OrNull(column.precision), OrNull(column.scale));
  } else if (kind.ends_with("Point")) {
    more = fmt::format(",byteSize={}", column.byte_size);
    if (kind == "FixedPoint") more += fmt::format(",signed={}", column.is_signed);
  } else if (kind.ends_with("Time")) {
    more = fmt::format(",hasFraction={}", column.has_fraction);
    if (kind == "DateTime") more += fmt::format(",hasTimezone={}", column.has_timezone);
  }
  return fmt::format("{}{{name={},nullable={},type={}{}}}", kind == "DateTime" ? "Date" : kind,
                     column.name, column.nullable, column.type, more);
}

std::string SchemaText(std::string_view end, const std::optional<WireSchema>& schema) {
  if (!schema || schema->columns.empty()) return "";
  std::vector<std::string> columns(schema->columns.size());
  std::ranges::transform(schema->columns, columns.begin(), ColumnText);
  return fmt::format("{} Connector schema: Schema{{name={},columns=[\n\t{}]}}\n", end, schema->name,
                     fmt::join(columns, ",\n\t"));
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool is_c1 = byte == 0xC2 && i + 1 < text.size() && (text[i + 1] & 0xE0) == 0x80;
    if (is_c1 || byte == 0x7F || (byte < 0x20 && byte != '\n' && byte != '\t')) {
      printable += fmt::format("\\x{:02x}", is_c1 ? static_cast<unsigned char>(text[++i]) : byte);
    } else {
      printable += text[i];
    }
  }
  return printable;
}

std::string Table(const Row& headers, std::span<const Row> rows) {
  std::string rule = "+";
  std::string heading = "|";
  std::vector<std::string> lines(rows.size(), "|");
  for (size_t column = 0; column < headers.size(); ++column) {
    size_t width = headers[column].size();
    for (const Row& row : rows) width = std::max(width, CountCharacters(row[column]));
    rule += std::string(width + 2, '-') + '+';
    heading += fmt::format(" {:^{}} |", headers[column], width);
    for (size_t i = 0; i < rows.size(); ++i) {
      const std::string& cell = rows[i][column];
      lines[i] += fmt::format(" {}{:{}}|", cell, "", width + 1 - CountCharacters(cell));
    }
  }
  lines.push_back(rule);
  return fmt::format("{0}\n{1}\n{0}\n{2}\n", rule, heading, fmt::join(lines, "\n"));
}

std::string LabelOf(const Resources& resources, const std::string& name) {
  const auto found = resources.find(name + ".label");
  return found != resources.end() ? found->second : name;
}

std::string ValueText(const Input& input) {
  if (const auto* text = std::get_if<std::string>(&input.value)) return *text;
  if (const auto* flag = std::get_if<bool>(&input.value)) return fmt::to_string(*flag);
  const auto* number = std::get_if<int64_t>(&input.value);
  if (number == nullptr) return "";
  return input.type == InputType::kDateTime ? IsoTime(*number) : std::to_string(*number);
}

std::vector<std::string> ItemsOf(const Input& input) {
  if (const auto* list = std::get_if<ListValue>(&input.value)) return *list;
  std::vector<std::string> items;
  if (const auto* entries = std::get_if<MapValue>(&input.value)) {
    for (const auto& [key, value] : *entries) {
      const bool is_hidden = !value.empty() && IsSecretEntry(input, key);
      items.push_back(fmt::format("{} = {}", key, is_hidden ? kMask : value));
    }
  }
  return items;
}

std::string Declarations(const Forms& forms, std::string_view kind, const Resources& resources) {
  std::string text;
  for (int form_number = 0; const Form& form : forms.forms) {
    text += fmt::format("    {} config {}:\n", kind, ++form_number);
    text += About(resources, form.name, "      ");
    for (int number = 0; const Input& input : form.inputs) {
      constexpr std::string_view kIndent = "        ";
      text += fmt::format("      Input {}:\n{}", ++number, About(resources, input.name, kIndent));
      text += fmt::format(
          "{0}Type: {1}\n{0}Sensitive: {2}\n{0}Editable By: {3}\n{0}Overrides: {4}\n", kIndent,
          NameOf(input.type), input.sensitive, input.editable, input.overrides);
      if (input.type == InputType::kString) {
        text += fmt::format("{}Size: {}\n", kIndent, input.size);
      } else if (input.type == InputType::kEnum) {
        text += fmt::format("{}Possible values: {}\n", kIndent, fmt::join(input.choices, ","));
      }
    }
  }
  return text;
}

std::string Values(const Forms& forms, const Resources& resources) {
  std::string text;
  for (const Form& form : WithoutSecrets(forms).forms) {
    text += fmt::format("  {}\n", LabelOf(resources, form.name));
    for (const Input& input : form.inputs) {
      // A real server gives away a password that is inside a URL.
      const std::string value = ValueText(input);
      text += fmt::format("    {}: {}\n", LabelOf(resources, input.name),
                          form.type == FormType::kLink ? WithoutPasswords(value) : value);
      for (const std::string& item : ItemsOf(input)) text += fmt::format("      {}\n", item);
    }
  }
  return text;
}

std::string Directions(const Connector& connector) {
  if (connector.from_forms) return connector.to_forms ? "FROM/TO" : "FROM";
  return connector.to_forms ? "TO" : "";
}

std::string Details(const Connector& connector) {
  std::string text = fmt::format(
      "Connector with Name: {} \n  Class: {}\n  Version: {}\n  Supported Directions {}\n",
      connector.name, connector.class_name, connector.version, Directions(connector));
  const Resources& resources = connector.resources;
  text += Declarations(connector.link_forms, "link", resources);
  if (connector.from_forms) text += Declarations(*connector.from_forms, "FROM Job", resources);
  if (connector.to_forms) text += Declarations(*connector.to_forms, "TO Job", resources);
  return text;
}

std::string Provenance(bool enabled, const Audit& audit) {
  constexpr const char* kShort = "%-m/%-d/%y %-I:%M %p";
  return fmt::format("(Enabled: {}, Created by {} at {}, Updated by {} at {})", enabled,
                     OrNull(audit.creation_user), Time(kShort, audit.creation_date),
                     OrNull(audit.update_user), Time(kShort, audit.update_date));
}

std::string Header(const Submission& run, std::string_view server_url, bool verbose) {
  std::string text = fmt::format(
      "Submission details\nJob Name: {}\nServer URL: {}\nCreated by: {}\nCreation date: {}\n"
      "Lastly updated by: {}\n",
      run.job, server_url, OrNull(run.creation_user), Stamp(run.creation_date),
      OrNull(run.update_user));
  if (run.external_id) text += fmt::format("External ID: {}\n", *run.external_id);
  if (run.external_id && run.external_link) text += fmt::format("\t{}\n", *run.external_link);
  if (verbose) text += SchemaText("Source", run.from_schema) + SchemaText("Target", run.to_schema);
  return text;
}

std::string ProgressLine(const Submission& run) {
  const std::string state = fmt::format("{}: {}", Stamp(run.update_date), NameOf(run.state));
  if (!IsRunning(run.state)) return state + '\n';
  if (run.progress < 0) return state + "  - Progress is not available\n";
  return fmt::format("{}  - {:.2f} %\n", state, run.progress * 100);
}

std::string Footer(const Submission& run, bool verbose) {
  std::string text = fmt::format("{}: {} \n", Stamp(run.update_date), NameOf(run.state));
  if (run.state != RunState::kSucceeded) {
    if (run.error_summary) text += fmt::format("Exception: {}\n", *run.error_summary);
    if (verbose && run.error_details) text += fmt::format("Stack trace: {}\n", *run.error_details);
    return text;
  }
  if (!run.counters) return text;
  text += "Counters:\n";
  for (const auto& [group, counters] : *run.counters) {
    text += fmt::format("\t{}\n", group);
    for (const auto& [name, count] : counters) text += fmt::format("\t\t{}: {}\n", name, count);
  }
  return text + "Job executed successfully\n";
}

std::string SubmissionTable(std::span<const Submission> runs) {
  std::vector<Row> rows;
  for (const Submission& run : runs) {
    rows.push_back({run.job, OrNull(run.external_id), std::string(NameOf(run.state)),
                    Time("%a %b %d %T %Z %Y", OrNow(run.update_date))});
  }
  return Table({"Job Name", "External Id", "Status", "Last Update Date"}, rows);
}

std::string ExceptionText(std::span<const Exception> chain, bool verbose) {
  std::string text = "Exception has occurred during processing command \n";
  for (const Exception& exception : chain) {
    // Sqoop shows causes only when verbose, though they hold the reason.
    text += &exception == chain.data() ? "Exception: " : "Caused by: Exception: ";
    if (!exception.class_name.empty()) text += exception.class_name + " Message: ";
    text += exception.ToString() + '\n';
    if (!verbose || exception.stack.empty()) continue;
    text += "Stack trace:\n";
    for (const StackFrame& frame : exception.stack) {
      text += fmt::format("\t at  {} ({}:{})  \n", frame.class_name, frame.file, frame.line);
    }
  }
  return text;
}

}  // namespace ladle::shell
