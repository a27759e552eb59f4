#include "cli/beeline/printer.h"

#include <algorithm>

#include "base/characters.h"
#include "base/strings.h"
#include "hive/functions/json.h"

namespace ladle::beeline {
namespace {

constexpr size_t kMostHeldBytes = size_t{64} << 20;
constexpr size_t kOutputBytes = size_t{1} << 20;

// As Java's BigDecimal prints it: with an exponent if six zeros follow the point.
std::string_view JavaDecimal(std::string_view text, std::string& room) {
  const size_t sign = text.starts_with('-') ? 1 : 0;
  if (!text.substr(sign).starts_with("0.000000") || text.size() == sign + 8) return text;
  const size_t first = std::min(text.find_first_not_of('0', sign + 2), text.size() - 1);
  const std::string_view rest = text.substr(first + 1);
  return room = fmt::format("{}{}{}{}E-{}", text.substr(0, sign), text[first],
                            rest.empty() ? "" : ".", rest, first - sign - 1);
}

void AppendPadded(std::string_view text, size_t width, std::string& out) {
  out.append(text).append(width - std::min(width, CountCharacters(text)), ' ');
}

// Beeline leaves & as it is, which no reader of XML accepts.
void AppendXmlEscaped(std::string_view text, std::string& out) {
  for (const char c : text) {
    switch (c) {
      case '"':
        out += "&quot;";
        break;
      case '<':
        out += "&lt;";
        break;
      case '&':
        out += "&amp;";
        break;
      default:
        out += c;
    }
  }
}

bool IsLineBreak(char c) { return c == '\n' || c == '\r'; }

}  // namespace

// The first lines wait for the first rows, so a query that fails at once prints nothing.
void Printer::Start(const Schema& columns) {
  columns_ = columns;
  const Layout layout = preferences_.layout;
  if (layout == Layout::kXmlAttr || layout == Layout::kXmlElements) text_ = "<resultset>\n";
  if (layout == Layout::kJson) text_ = R"({"resultset":[)";
  if (layout < Layout::kCsv2 || layout > Layout::kTsv || !preferences_.shows_header) return;
  std::vector<std::string_view> names;
  for (const Column& column : columns_) names.emplace_back(column.name);
  Add(names);
}

Status Printer::Write(const hive::TextRows& rows) {
  std::vector<std::string_view> cells(columns_.size());
  std::vector<std::string> rooms(columns_.size());
  for (size_t row = 0; row < hive::CountRows(rows); ++row) {
    for (size_t i = 0; i < cells.size(); ++i) {
      cells[i] = rows[i].IsNull(row) ? std::string_view()
                                     : Reword(rows[i].texts[row], columns_[i].type.kind, rooms[i]);
    }
    Add(cells);
    ARROW_RETURN_NOT_OK(refusal_);
    ++rows_;
    const bool has_enough =
        preferences_.is_incremental && rows_ - table_rows_ >= preferences_.buffered_rows;
    if (held_.size() > 0 && (has_enough || held_.bytes() > kMostHeldBytes))
      ARROW_RETURN_NOT_OK(AddHeldTableRows());
  }
  return Flush();
}

Status Printer::Finish() {
  if (columns_.empty() || !refusal_.ok()) return refusal_;
  switch (preferences_.layout) {
    case Layout::kTable:
      ARROW_RETURN_NOT_OK(AddHeldTableRows());
      text_ += rule_;
      break;
    case Layout::kXmlAttr:
    case Layout::kXmlElements:
      text_ += "</resultset>\n";
      break;
    case Layout::kJson:
      text_ += "]}\n";
      break;
    default:
      break;
  }
  return Flush();
}

// JDBC makes Java's objects of Hive's text, and those print themselves.
std::string_view Printer::Reword(std::string_view text, Kind kind, std::string& room) const {
  if (kind == Kind::kDecimal || kind == Kind::kNumeric) return JavaDecimal(text, room);
  if (kind == Kind::kTimestamp && text.find('.') == text.npos) return room.assign(text) += ".0";
  if (kind == Kind::kBinary && !preferences_.binary_is_text) {
    const std::span bytes(reinterpret_cast<const int8_t*>(text.data()), text.size());
    return room = fmt::format("[{}]", fmt::join(bytes, ", "));
  }
  if (!preferences_.escapes_line_breaks || std::ranges::none_of(text, IsLineBreak)) return text;
  room.clear();
  for (const char& c : text)
    room += c == '\n' ? "\\n" : c == '\r' ? "\\r" : std::string_view(&c, 1);
  return room;
}

std::string_view Printer::Text(std::string_view cell) const {
  if (cell.data() != nullptr) return cell;
  return preferences_.null_is_empty ? "" : "NULL";
}

void Printer::Add(Cells cells) {
  switch (preferences_.layout) {
    case Layout::kTable:
      for (const std::string_view cell : cells) held_.Add(Text(cell));
      break;
    case Layout::kVertical:
      AddVertical(cells);
      break;
    case Layout::kCsv2:
      AddSeparated(cells, ',');
      break;
    case Layout::kTsv2:
      AddSeparated(cells, '\t');
      break;
    case Layout::kDsv:
      AddSeparated(cells, preferences_.dsv_delimiter);
      break;
    case Layout::kCsv:
      AddQuoted(cells, ',');
      break;
    case Layout::kTsv:
      AddQuoted(cells, '\t');
      break;
    case Layout::kXmlAttr:
    case Layout::kXmlElements:
      AddXml(cells);
      break;
    case Layout::kJson:
    case Layout::kJsonFile:
      AddJson(cells);
      break;
  }
}

void Printer::AddSeparated(Cells cells, char delimiter) {
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::string_view text = Text(cells[i]);
    const bool divides =
        std::ranges::any_of(text, [&](char c) { return c == delimiter || IsLineBreak(c); });
    if (preferences_.quotes_values && (divides || text.find('"') != text.npos)) {
      text_ += fmt::format("\"{}\"", fmt::join(SplitOn(text, '"'), "\"\""));
    } else {
      text_ += text;
      // Scripts build whole lines in a single column.
      if (divides && cells.size() > 1 && !allowed_.Has(Loss::kDelimiters) && refusal_.ok()) {
        refusal_ = Error(
            "row {}: column {}: {} contains the delimiter or a line break; quote such values with "
            "HADOOP_CLIENT_OPTS=-Ddisable.quoting.for.sv=false, or choose another --outputformat, "
            "or accept the loss with --allow delimiters",
            rows_ + 1, columns_[i].name, Shown(text));
      }
    }
    text_ += delimiter;
  }
  text_.back() = '\n';
}

void Printer::AddQuoted(Cells cells, char delimiter) {
  for (const std::string_view cell : cells)
    text_.append("'").append(Text(cell)).append({'\'', delimiter});
  text_.back() = '\n';
}

void Printer::AddVertical(Cells cells) {
  size_t width = 0;
  for (const Column& column : columns_) width = std::max(width, CountCharacters(column.name));
  for (size_t i = 0; i < cells.size(); ++i) {
    AppendPadded(columns_[i].name, width + 2, text_);
    text_.append(Text(cells[i])) += '\n';
  }
  text_ += '\n';
}

void Printer::AddXml(Cells cells) {
  const bool has_elements = preferences_.layout == Layout::kXmlElements;
  text_ += has_elements ? "  <result>\n" : "  <result";
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::string& name = columns_[i].name;
    text_ += has_elements ? "    <" + name + ">" : " " + name + "=\"";
    AppendXmlEscaped(Text(cells[i]), text_);
    text_ += has_elements ? "</" + name + ">\n" : "\"";
  }
  text_ += has_elements ? "  </result>\n" : "/>\n";
}

void Printer::AddJson(Cells cells) {
  const auto append_string = [&](std::string_view text) {
    hive::AppendJsonEscaped(text, text_ += '"');
    text_ += '"';
  };
  const bool is_one_document = preferences_.layout == Layout::kJson;
  if (is_one_document && rows_ > 0) text_ += ',';
  for (size_t i = 0; i < cells.size(); ++i) {
    text_ += i == 0 ? '{' : ',';
    append_string(columns_[i].name);
    text_ += ':';
    const Kind kind = columns_[i].type.kind;
    if (cells[i].data() == nullptr) {
      text_ += "null";
    } else if (kind == Kind::kBoolean ||
               (IsNumber(kind) && cells[i].find_first_of("NI") == cells[i].npos)) {
      text_ += cells[i];
    } else {
      append_string(cells[i]);  // NaN and Infinity too.
    }
  }
  text_ += is_one_document ? "}" : "}\n";
}

Status Printer::AddHeldTableRows() {
  const size_t count = columns_.size();
  std::vector<size_t> widths(count);
  const auto fit = [&](size_t column, std::string_view text) {
    widths[column] = std::min<size_t>(std::max(widths[column], CountCharacters(text) + 1),
                                      preferences_.max_column_width);
  };
  for (size_t i = 0; i < count; ++i) fit(i, columns_[i].name);
  for (size_t i = 0; i < held_.size(); ++i) fit(i % count, held_[i]);
  if (rule_.empty()) {
    for (size_t i = 0; i < count; ++i) {
      rule_.append(i == 0 ? "" : "-+-").append(widths[i], '-');
      const size_t spare = widths[i] - std::min(widths[i], CountCharacters(columns_[i].name));
      header_.append(i == 0 ? "" : " | ").append(spare / 2, ' ');
      AppendPadded(columns_[i].name, widths[i] - spare / 2, header_);
    }
    rule_ = TableLine(rule_, '+', '-');
    header_ = preferences_.shows_header ? rule_ + TableLine(header_, '|', ' ') + rule_ : "";
    text_ += header_.empty() ? rule_ : header_;
  }
  for (size_t first = 0; first < held_.size(); first += count, ++table_rows_) {
    const int64_t interval = preferences_.header_interval;
    if (table_rows_ > 0 && interval > 0 && table_rows_ % interval == 0) text_ += header_;
    std::string line;
    for (size_t i = 0; i < count; ++i)
      AppendPadded(held_[first + i], widths[i], line += i == 0 ? "" : " | ");
    text_ += TableLine(std::move(line), '|', ' ');
    if (text_.size() > kOutputBytes) ARROW_RETURN_NOT_OK(Flush());
  }
  held_ = {};
  return Status::OK();
}

std::string Printer::TableLine(std::string inside, char edge, char gap) const {
  if (preferences_.truncates_table && preferences_.max_width > 4)
    inside.resize(FirstCharacters(inside, preferences_.max_width - 4).size());
  inside.insert(0, {edge, gap});
  inside += {gap, edge, '\n'};
  return inside;
}

Status Printer::Flush() {
  const Status written = output_(text_);
  text_.clear();
  return written;
}

}  // namespace ladle::beeline
