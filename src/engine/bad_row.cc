#include "engine/bad_row.h"

#include <algorithm>
#include <vector>

#include <simdutf.h>

#include "values/original.h"
#include "values/printer.h"

namespace ladle {
namespace {

void AppendTextOrNull(const TextOrNull& text, std::string& out) {
  text ? AppendQuotedBytes(*text, out) : static_cast<void>(out += "null");
}

// `append(i)` adds each item.
template <typename Append>
void AppendAll(std::string_view brackets, int64_t count, std::string& out, Append append) {
  out += brackets[0];
  for (int64_t i = 0; i < count; ++i) {
    if (i > 0) out += ", ";
    append(i);
  }
  out += brackets[1];
}

void AppendKey(std::string_view name, std::string& out) {
  AppendQuotedBytes(name, out);
  out += ": ";
}

bool IsNullAt(const Type& type, const arrow::ArrayData& data, int64_t row) {
  return type.kind == Kind::kNull || data.IsNull(row);
}

// Numbers are strings too, since many tools for JSON would round them.
void AppendValue(const Type& type, const arrow::ArrayData& data, int64_t row, std::string& out) {
  if (IsNullAt(type, data, row)) return AppendTextOrNull(std::nullopt, out);
  const auto& parts = type.children;
  if (type.kind == Kind::kStruct) {
    return AppendAll("{}", std::ssize(parts), out, [&](int64_t i) {
      AppendKey(parts[i].name, out);
      AppendValue(parts[i].type, *data.child_data[i], data.offset + row, out);
    });
  }
  if (IsNested(type.kind)) {
    const int32_t* offsets = data.GetValues<int32_t>(1) + row;
    const arrow::ArrayData& items = *data.child_data[0];
    const bool is_list = type.kind == Kind::kList;
    return AppendAll(is_list ? "[]" : "{}", offsets[1] - offsets[0], out, [&](int64_t i) {
      if (is_list) return AppendValue(parts[0].type, items, offsets[0] + i, out);
      const int64_t entry = items.offset + offsets[0] + i;
      AppendValue(parts[0].type, *items.child_data[0], entry, out);
      AppendValue(parts[1].type, *items.child_data[1], entry, out += ": ");
    });
  }
  std::string text = ValueText(type, ColumnView(data), row);
  if (type.kind == Kind::kInstant && text.find(':') != text.npos)
    text.insert(std::min(text.find(" BC"), text.size()), "+00");
  AppendQuotedBytes(text, out);
}

bool HasPartNamed(const Schema& columns, std::string_view name) {
  return std::ranges::any_of(columns, [&](const Column& column) {
    const Schema& parts = column.type.children;
    return FindColumn(parts, name) || HasPartNamed(parts, name);
  });
}

// The column whose whole value was refused, if that is sure.
std::optional<size_t> RefusedColumn(const Schema& columns, const Rejections::Group& refused) {
  if (RefusedValueOf(refused.first) == nullptr || HasPartNamed(columns, refused.column))
    return std::nullopt;
  const std::optional<size_t> index = FindColumn(columns, refused.column);
  return index && !IsNested(columns[*index].type.kind) ? index : std::nullopt;
}

void AppendOriginal(const Original& original, const Schema& columns, std::string& out) {
  const auto* fields = std::get_if<Original::Fields>(&original.text);
  if (fields == nullptr)
    return AppendQuotedBytes(std::get<std::string>(original.text), out += R"(, "line": )");
  AppendAll("[]", std::ssize(*fields), out += R"(, "fields": )",
            [&](int64_t i) { AppendTextOrNull((*fields)[i], out); });
  if (std::ranges::equal(original.names, columns, {}, {}, &Column::name)) return;
  AppendAll("[]", std::ssize(original.names), out += R"(, "names": )",
            [&](int64_t i) { AppendQuotedBytes(original.names[i], out); });
}

}  // namespace

void AppendQuotedBytes(std::string_view bytes, std::string& out) {
  constexpr std::string_view kEscaped = "\"\\\n\r\t";
  constexpr std::string_view kLetters = "\"\\nrt";
  out += '"';
  while (!bytes.empty()) {
    const size_t valid = simdutf::validate_utf8_with_errors(bytes.data(), bytes.size()).count;
    for (const char c : bytes.substr(0, valid)) {
      if (const size_t escape = kEscaped.find(c); escape != kEscaped.npos) {
        (out += '\\') += kLetters[escape];
      } else if (static_cast<uint8_t>(c) < ' ') {
        out += fmt::format("\\u{:04x}", c);
      } else {
        out += c;
      }
    }
    if (valid == bytes.size()) break;
    out += fmt::format("\\udc{:02x}", static_cast<uint8_t>(bytes[valid]));
    bytes.remove_prefix(valid + 1);
  }
  out += '"';
}

bool AppendBadRow(const BadRow& bad, std::string& out) {
  const Schema& columns = bad.columns;
  std::vector<const TextOrNull*> refused(columns.size());
  const Original* original = nullptr;
  for (const Rejections::Group* one : bad.unread) {
    if (const std::optional<size_t> index = RefusedColumn(columns, *one)) {
      if (refused[*index] == nullptr) refused[*index] = RefusedValueOf(one->first);
    } else if (original == nullptr) {
      original = OriginalOf(one->first);
      if (original == nullptr) return false;
    }
  }
  // Beside a line, only the values that came from elsewhere, such as a partition's.
  std::vector<size_t> listed;
  for (size_t i = 0; i < columns.size(); ++i) {
    const bool has_value =
        refused[i] != nullptr || !IsNullAt(columns[i].type, *bad.batch.column_data()[i], bad.row);
    if (original == nullptr ||
        (has_value && std::ranges::count(original->names, columns[i].name) == 0))
      listed.push_back(i);
  }

  AppendQuotedBytes(bad.place, out += R"({"place": )");
  AppendQuotedBytes(bad.reason, out += R"(, "reason": )");
  if (original != nullptr) AppendOriginal(*original, columns, out);
  if (!listed.empty()) {
    AppendAll("{}", std::ssize(listed), out += R"(, "row": )", [&](int64_t next) {
      const size_t i = listed[next];
      AppendKey(columns[i].name, out);
      refused[i] != nullptr
          ? AppendTextOrNull(*refused[i], out)
          : AppendValue(columns[i].type, *bad.batch.column_data()[i], bad.row, out);
    });
  }
  out += "}\n";
  return true;
}

}  // namespace ladle
