// The JSON SerDes, reading. Only the wanted columns are converted, but the syntax of the others is
// checked, so that which lines are malformed does not depend on the query.
#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include <simdjson.h>

#include "base/strings.h"
#include "base/unaligned.h"
#include "files/serde/cell_tree.h"
#include "files/serde/json_syntax.h"
#include "files/serde/kinds.h"
#include "files/serde/scalars.h"
#include "values/rejection.h"
#include "values/unread.h"

namespace ladle::serde {
namespace {

namespace ondemand = simdjson::ondemand;
using Fault = simdjson::error_code;
using Form = ondemand::json_type;

static_assert(text::kPadding >= simdjson::SIMDJSON_PADDING);

constexpr int kDeepest = 1000;
constexpr size_t kMostRememberedKeys = 1024;

// A key as it is written, with its closing quote, which is compared without finding its end.
class SeenKey {
 public:
  SeenKey() = default;
  // One that is too long is never recognised.
  SeenKey(std::string_view key, int part) : part_(part) {
    if (key.size() >= sizeof(words_)) return;
    std::memcpy(words_.data(), key.data(), key.size() + 1);
    std::memset(masks_.data(), 0xFF, key.size() + 1);
    count_ = key.size() / sizeof(uint64_t) + 1;
  }

  // `text` is padded.
  bool Starts(const char* text) const {
    const auto difference = [&](size_t i) {
      return (LoadBytes<uint64_t>(text + i * sizeof(uint64_t)) ^ words_[i]) & masks_[i];
    };
    uint64_t all = difference(0) | difference(1);
    for (size_t i = 2; i < count_; ++i) all |= difference(i);
    return all == 0 && count_ > 0;
  }
  int part() const { return part_; }

 private:
  int part_ = 0;
  size_t count_ = 0;
  std::array<uint64_t, text::kPadding / sizeof(uint64_t)> words_{};
  decltype(words_) masks_{};
};

// Which part of a row or a struct a key belongs to, at each depth of a column.
struct Keys {
  static constexpr int kUnwanted = -1;

  std::map<std::string, int, std::less<>> parts;
  std::vector<int> by_position;
  // The keys of the latest object, in order, which the next is likely to repeat.
  std::vector<SeenKey> latest;
  std::vector<Keys> children;
};

std::string_view TokenOf(ondemand::value& value) {
  std::string_view token = value.raw_json_token();
  while (!token.empty() && static_cast<uint8_t>(token.back()) <= ' ') token.remove_suffix(1);
  return token;
}

bool HasEscape(std::string_view text) { return text::FindEither(text, '\\', '\\') < text.size(); }

Fault Check(ondemand::value& value, int depth);

[[gnu::noinline]] Fault CheckNested(ondemand::value& value, bool is_object, int depth) {
  if (depth > kDeepest) return simdjson::DEPTH_ERROR;
  ondemand::value inner;
  if (is_object) {
    for (auto field : value.get_object()) {
      SIMDJSON_TRY(field.value().get(inner));
      SIMDJSON_TRY(Check(inner, depth + 1));
    }
  } else {
    for (auto element : value.get_array()) {
      SIMDJSON_TRY(element.get(inner));
      SIMDJSON_TRY(Check(inner, depth + 1));
    }
  }
  return simdjson::SUCCESS;
}

// Passes over a value.
[[gnu::always_inline]] inline Fault Check(ondemand::value& value, int depth) {
  const char first = *value.raw_json_token().data();
  if (first == '"') return value.get_raw_json_string().error();
  if (first == '{' || first == '[') return CheckNested(value, first == '{', depth);
  return IsJsonAtom(TokenOf(value)) ? simdjson::SUCCESS : simdjson::TAPE_ERROR;
}

class JsonDecoder final : public RowDecoder {
 public:
  JsonDecoder(JsonRows json, const Rules& rules)
      : json_(std::move(json)), summary_(rules.summary) {}

  Status Want(const Reading& reading) {
    Schema columns;
    std::vector<int> parts(reading.schema.size(), Keys::kUnwanted);
    for (const int position : reading.wanted) {
      if (parts[position] == Keys::kUnwanted) {
        parts[position] = static_cast<int>(columns.size());
        columns.push_back(reading.schema[position]);
      }
      outputs_.push_back(parts[position]);
    }
    ARROW_RETURN_NOT_OK(KeysOf(reading.schema));
    ARROW_ASSIGN_OR_RAISE(keys_, KeysOf(columns));
    for (size_t i = 0; i < parts.size() && !json_.is_openx; ++i) {
      // Hive writes such keys for CREATE TABLE AS.
      const std::string key = fmt::format("_col{}", i);
      if (!FindColumn(reading.schema, key)) keys_.parts.emplace(key, parts[i]);
    }
    keys_.by_position = std::move(parts);
    for (const Column& column : columns) {
      ARROW_ASSIGN_OR_RAISE(columns_.emplace_back(),
                            CellTree::Make(column, [&](const Column& flat) {
                              return MakeScalarDecoder(flat, reading.format, reading.rules);
                            }));
    }
    return Status::OK();
  }

  Result<arrow::ArrayDataVector> Decode(Cells rows, Scratch& scratch) override {
    scratch_ = &scratch;
    for (row_ = 0; row_ < std::ssize(rows); ++row_) {
      const Fault fault = TakeRow(rows[row_]);
      if (fault != simdjson::SUCCESS || misfit_) [[unlikely]]
        ARROW_RETURN_NOT_OK(Judge(rows[row_], fault));
      for (CellTree& column : columns_) {
        if (std::cmp_equal(column.size(), row_)) column.AddNull();
      }
    }
    summary_->Count("Lines that are not JSON, and were read as rows of NULL",
                    std::exchange(malformed_, 0));
    arrow::ArrayDataVector distinct;
    for (CellTree& column : columns_) {
      ARROW_ASSIGN_OR_RAISE(distinct.emplace_back(), column.Finish(scratch));
    }
    arrow::ArrayDataVector columns;
    for (const int part : outputs_) columns.push_back(distinct[part]);
    return columns;
  }

 private:
  std::string Folded(std::string_view key) const {
    return json_.ignores_case ? ToLower(key) : std::string(key);
  }

  Result<Keys> KeysOf(const Schema& parts, bool are_named = true) const {
    Keys keys;
    for (int index = 0; const Column& part : parts) {
      const std::string key = Folded(KeyOf(json_, part.name));
      if (are_named && !keys.parts.emplace(key, index).second)
        return Error("two columns or fields have the JSON key {}; map one to another", Shown(key));
      keys.by_position.push_back(index++);
      ARROW_ASSIGN_OR_RAISE(keys.children.emplace_back(),
                            KeysOf(part.type.children, part.type.kind == Kind::kStruct));
    }
    return keys;
  }

  [[gnu::noinline]] Fault LookUp(Keys& keys, size_t place, ondemand::field& field, int& part) {
    const std::string_view written = field.escaped_key();
    std::string_view key;
    SIMDJSON_TRY(TakeKey(field, key));
    std::string name = Folded(key);
    if (json_.dots_in_keys && !keys.parts.contains(name)) std::ranges::replace(name, '.', '_');
    const auto found = keys.parts.find(name);
    part = found == keys.parts.end() ? Keys::kUnwanted : found->second;
    if (part == Keys::kUnwanted)
      Unread::Note(Loss::kFieldCount, "the key {}, which the table lacks", Shown(key));
    if (place < kMostRememberedKeys) {
      if (place == keys.latest.size()) keys.latest.emplace_back();
      keys.latest[place] = {written, part};
    }
    return simdjson::SUCCESS;
  }

  void DropRow() {
    for (CellTree& column : columns_) column.Truncate(row_);
    misfit_.reset();
  }

  // Leaves the row's values, or none.
  Status Judge(std::string_view line, Fault fault) {
    const bool opens = Trim(line).starts_with('{') || Trim(line).starts_with('[');
    if (fault != simdjson::SUCCESS && json_.is_openx && opens) {
      DropRow();
      if (TakeRow(scratch_->Copy(MendJson(line))) == simdjson::SUCCESS) fault = simdjson::SUCCESS;
    }
    if (fault == simdjson::SUCCESS)
      return misfit_ ? Reject(*std::exchange(misfit_, std::nullopt)) : Status::OK();
    DropRow();
    if (json_.is_openx && (json_.ignores_malformed || !opens)) {
      if (!Trim(line).empty()) Unread::Note({}, "the line {}, which is not JSON", Shown(line));
      ++malformed_;
      return Status::OK();
    }
    const std::string_view problem =
        fault == simdjson::UTF8_ERROR         ? "is not UTF-8"
        : fault == simdjson::DEPTH_ERROR      ? "is nested more than 1,000 deep"
        : fault == simdjson::UNESCAPED_CHARS  ? "has a control character in a string"
        : fault == simdjson::TRAILING_CONTENT ? "goes on after its object"
                                              : "is not one whole JSON object";
    return Reject(row_, /*column=*/"", problem, [&] {
      return AboutRow(row_, Error("{} {}; give each row as one line of JSON, or to read such lines "
                                  "as NULL, set {}'ignore.malformed.json'='true'",
                                  Shown(line), problem,
                                  json_.is_openx ? "" : "org.openx.data.jsonserde.JsonSerDe and "));
    });
  }

  Fault TakeRow(std::string_view line) {
    // Hive does not look past the object, so the lines of an array's elements are rows to it.
    while (!line.empty() && (line.back() == ',' || static_cast<uint8_t>(line.back()) <= ' '))
      line.remove_suffix(1);
    ondemand::document document;
    SIMDJSON_TRY(
        parser_.iterate(line.data(), line.size(), line.size() + text::kPadding).get(document));
    Form form = Form::null;
    SIMDJSON_TRY(document.type().get(form));
    SIMDJSON_TRY(form == Form::array && json_.is_openx
                     ? TakeByPosition(document.get_array(), columns_, keys_)
                     : TakeByName(document.get_object(), columns_, row_, keys_));
    return document.at_end() ? simdjson::SUCCESS : simdjson::TRAILING_CONTENT;
  }

  Fault TakeKey(ondemand::field& field, std::string_view& key) {
    key = field.escaped_key();
    if (!HasEscape(key)) return simdjson::SUCCESS;
    SIMDJSON_TRY(field.unescaped_key(/*allow_replacement=*/true).get(key));
    key = scratch_->Copy(key);
    return simdjson::SUCCESS;
  }

  // Each of `parts` has `row` values so far.
  Fault TakeByName(simdjson::simdjson_result<ondemand::object> object, std::vector<CellTree>& parts,
                   size_t row, Keys& keys) {
    SIMDJSON_TRY(object.error());
    for (size_t place = 0; auto next : object.value_unsafe()) {
      SIMDJSON_TRY(next.error());
      ondemand::field& field = next.value_unsafe();
      int part = Keys::kUnwanted;
      if (place < keys.latest.size() && keys.latest[place].Starts(field.key().raw())) {
        part = keys.latest[place].part();
      } else {
        SIMDJSON_TRY(LookUp(keys, place, field, part));
      }
      ++place;
      if (part == Keys::kUnwanted) {
        SIMDJSON_TRY(Check(field.value(), 1));
        continue;
      }
      // Of a repeated key the last value counts.
      if (parts[part].size() > row) parts[part].Truncate(row);
      SIMDJSON_TRY(Take(field.value(), parts[part], keys.children[part]));
    }
    return simdjson::SUCCESS;
  }

  Fault TakeByPosition(simdjson::simdjson_result<ondemand::array> array,
                       std::vector<CellTree>& parts, Keys& keys) {
    for (size_t place = 0; auto next : array) {
      ondemand::value value;
      SIMDJSON_TRY(next.get(value));
      const int part = place < keys.by_position.size() ? keys.by_position[place] : Keys::kUnwanted;
      ++place;
      if (part == Keys::kUnwanted) Unread::Note(Loss::kFieldCount, "more fields than the table");
      SIMDJSON_TRY(part == Keys::kUnwanted ? Check(value, 1)
                                           : Take(value, parts[part], keys.children[part]));
    }
    return simdjson::SUCCESS;
  }

  [[gnu::always_inline]] Fault Take(ondemand::value& value, CellTree& tree, Keys& keys) {
    std::string_view token = TokenOf(value);
    const char first = *token.data();
    const Kind kind = tree.kind();
    if (token == "null") {
      tree.AddNull();
    } else if (IsNested(kind) || first == '{' || first == '[') {
      return TakeNested(value, tree, keys);
    } else if (first != '"') {
      if (!IsJsonAtom(token)) return simdjson::TAPE_ERROR;
      tree.AddFlat(token);
    } else if (IsNumber(kind) && kind != Kind::kDecimal && !json_.is_openx) {
      return TakeMisfit(value, tree, "is a string in JSON, and not",
                        "declare a string, or use org.openx.data.jsonserde.JsonSerDe");
    } else if (HasEscape(token)) {
      SIMDJSON_TRY(value.get_string(/*allow_replacement=*/true).get(token));
      tree.AddFlat(scratch_->Copy(token));
    } else {
      SIMDJSON_TRY(value.get_raw_json_string().error());
      tree.AddFlat(token.substr(1, token.size() - 2));
    }
    return simdjson::SUCCESS;
  }

  // Where the value or the column is nested.
  [[gnu::noinline]] Fault TakeNested(ondemand::value& value, CellTree& tree, Keys& keys) {
    const std::string_view token = TokenOf(value);
    const Kind kind = tree.kind();
    std::vector<CellTree>& children = tree.children();
    if (kind == Kind::kString || (json_.is_openx && token == R"("")")) {
      std::string_view text;
      SIMDJSON_TRY(TakeText(value, text));
      kind == Kind::kString ? tree.AddFlat(text) : tree.AddNull();
      return simdjson::SUCCESS;
    }
    if (kind == Kind::kStruct && token == "{") {
      SIMDJSON_TRY(TakeByName(value.get_object(), children, tree.size(), keys));
    } else if (kind == Kind::kStruct && token == "[" && json_.is_openx) {
      SIMDJSON_TRY(TakeByPosition(value.get_array(), children, keys));
    } else if (kind == Kind::kMap && token == "{") {
      SIMDJSON_TRY(TakeEntries(value, children, keys.children[1]));
    } else if (kind == Kind::kList && token == "[") {
      for (auto next : value.get_array()) {
        ondemand::value element;
        SIMDJSON_TRY(next.get(element));
        SIMDJSON_TRY(Take(element, children[0], keys.children[0]));
      }
    } else if (kind == Kind::kList && json_.is_openx) {
      SIMDJSON_TRY(Take(value, children[0], keys.children[0]));
    } else {
      return TakeMisfit(value, tree, "is not", "declare a type that holds it, such as string");
    }
    tree.EndNested();
    return simdjson::SUCCESS;
  }

  Fault TakeEntries(ondemand::value& object, std::vector<CellTree>& parts, Keys& value_keys) {
    for (auto next : object.get_object()) {
      SIMDJSON_TRY(next.error());
      ondemand::field& field = next.value_unsafe();
      std::string_view key;
      SIMDJSON_TRY(TakeKey(field, key));
      parts[0].AddFlat(json_.is_openx && json_.ignores_case ? scratch_->Copy(ToLower(key)) : key);
      SIMDJSON_TRY(Take(field.value(), parts[1], value_keys));
    }
    return simdjson::SUCCESS;
  }

  // As it is written.
  static Fault TakeText(ondemand::value& value, std::string_view& text) {
    text = TokenOf(value);
    SIMDJSON_TRY(Check(value, 1));
    if (text != "{" && text != "[") return simdjson::SUCCESS;
    const char* end = nullptr;
    SIMDJSON_TRY(value.current_location().get(end));
    text = Trim({text.begin(), end});
    return simdjson::SUCCESS;
  }

  // It is refused only once the line has proved to be JSON.
  [[gnu::noinline]] Fault TakeMisfit(ondemand::value& value, CellTree& tree,
                                     std::string_view problem, std::string_view remedy) {
    std::string_view text;
    SIMDJSON_TRY(TakeText(value, text));
    if (text.starts_with('"')) text = text.substr(1, text.size() - 2);
    tree.AddNull();
    if (!misfit_) {
      misfit_ = {row_,
                 tree.column().name,
                 text,
                 fmt::format("{} {}", problem, ToString(tree.column().type)),
                 std::string(remedy),
                 std::nullopt};
    }
    return simdjson::SUCCESS;
  }

  JsonRows json_;
  std::shared_ptr<Summary> summary_;
  std::vector<CellTree> columns_;
  std::vector<int> outputs_;  // A column may be wanted twice.
  Keys keys_;
  ondemand::parser parser_;

  Scratch* scratch_ = nullptr;
  int64_t row_ = 0;
  std::optional<Refusal> misfit_;
  int64_t malformed_ = 0;
};

}  // namespace

Decoder MakeDecoder(const JsonRows& json, const Reading& reading) {
  auto decoder = std::make_unique<JsonDecoder>(json, reading.rules);
  ARROW_RETURN_NOT_OK(decoder->Want(reading));
  return decoder;
}

}  // namespace ladle::serde
