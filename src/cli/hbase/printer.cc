#include "cli/hbase/printer.h"

#include <algorithm>
#include <cstdio>

#include <nlohmann/json.hpp>

#include "cli/hbase/escapes.h"

namespace ladle::hbase {
namespace {

// One long key must not push all the values off the screen.
constexpr size_t kWidestColumn = 48;

Status Write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size()) return Status::OK();
  return SystemError("cannot write to standard output");
}

// fmt knows which characters are wide, and tells it only by how it pads.
size_t WidthOf(std::string_view text) {
  return kWidestColumn - (fmt::formatted_size("{:{}}", text, kWidestColumn) - text.size());
}

void AppendJson(std::string_view bytes, std::string& out) {
  const auto is_plain = [](char c) { return c >= ' ' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(bytes, is_plain)) {
    out.append(1, '"').append(bytes).append(1, '"');
  } else {
    out += nlohmann::json(Escaped(bytes, Controls::kKept)).dump();
  }
}

std::string JsonLines(std::span<const Row> rows, bool timestamps) {
  std::string out;
  for (const Row& row : rows) {
    AppendJson(row.key, out += R"({"row":)");
    for (const Cell& cell : row.cells) {
      AppendJson(cell.name, out += ',');
      AppendJson(cell.value, out += timestamps ? R"(:{"value":)" : ":");
      if (timestamps) out += fmt::format(R"(,"timestamp":{}}})", cell.timestamp);
    }
    out += "}\n";
  }
  return out;
}

}  // namespace

Status Printer::PrintTable(const Line& header, std::vector<Line> lines) {
  if (widths_.empty()) lines.insert(lines.begin(), header);
  widths_.resize(header.size() - 1);
  for (const Line& line : lines) {
    for (size_t i = 0; i < widths_.size(); ++i) widths_[i] = std::max(widths_[i], WidthOf(line[i]));
  }
  std::string out;
  for (const Line& line : lines) {
    for (size_t i = 0; i < widths_.size(); ++i)
      fmt::format_to(std::back_inserter(out), "{:{}}  ", line[i], widths_[i]);
    out.append(line.back()).append(1, '\n');
  }
  return Write(out);
}

Status Printer::PrintRows(std::span<const Row> rows) {
  if (form_ == Form::kJsonLines) return Write(JsonLines(rows, timestamps_));
  std::vector<Line> lines;
  for (const Row& row : rows) {
    for (const Cell& cell : row.cells) {
      Line& line = lines.emplace_back(Line{Escaped(row.key), Escaped(cell.name)});
      if (timestamps_) line.push_back(std::to_string(cell.timestamp));
      line.push_back(Escaped(cell.value));
    }
  }
  return PrintTable(
      timestamps_ ? Line{"ROW", "COLUMN", "TIMESTAMP", "VALUE"} : Line{"ROW", "COLUMN", "VALUE"},
      std::move(lines));
}

Status Printer::PrintFamilies(const std::string& table, bool enabled,
                              std::span<const Family> families) {
  std::vector<Line> lines;
  nlohmann::ordered_json json = {{"table", table}, {"enabled", enabled}};
  for (const Family& family : families) {
    const bool expires = family.seconds_to_live != Family::kForever;
    lines.push_back({Escaped(family.name), std::to_string(family.versions), family.compression,
                     family.bloom_filter,
                     expires ? std::to_string(family.seconds_to_live) : "FOREVER"});
    json["families"][Escaped(family.name)] = {
        {"versions", family.versions},
        {"compression", family.compression},
        {"bloom_filter", family.bloom_filter},
        {"ttl", expires ? nlohmann::ordered_json(family.seconds_to_live) : nullptr}};
  }
  if (form_ == Form::kJsonLines) return Write(json.dump() + '\n');
  ARROW_RETURN_NOT_OK(Write(fmt::format("Table {} is {}abled\n", table, enabled ? "en" : "dis")));
  return PrintTable({"FAMILY", "VERSIONS", "COMPRESSION", "BLOOM FILTER", "TTL"}, std::move(lines));
}

Status Printer::PrintTables(std::span<const std::string> names) const {
  std::string out;
  for (const std::string& name : names) {
    out +=
        form_ == Form::kTable ? Escaped(name) : nlohmann::json({{"table", Escaped(name)}}).dump();
    out += '\n';
  }
  return Write(out);
}

}  // namespace ladle::hbase
