// The functions that read JSON.
#include <algorithm>
#include <cctype>

#include "base/strings.h"
#include "hive/functions/generators.h"
#include "hive/functions/json.h"
#include "hive/functions/signature.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;

// These two use `room` if they need it.
Text Unescaped(Text escaped, std::string& room) {
  if (escaped.find('\\') == Text::npos) return escaped;
  room.clear();
  AppendJsonUnescaped(escaped, room);
  return room;
}

std::optional<Text> TextOf(Text value, std::string& room) {
  if (value == "null") return std::nullopt;
  if (value.starts_with('"')) return Unescaped(value.substr(1, value.size() - 2), room);
  room.clear();
  AppendJson(value, room);
  return room;
}

// Hive's own dialect of paths. One that it cannot read finds nothing.
class JsonPath {
 public:
  static Result<JsonPath> Compile(Text text) {
    JsonPath path;
    path.is_valid_ =
        text == "$" || (text.size() > 2 && (text.starts_with("$.") || text.starts_with("$[")));
    if (!path.is_valid_) return path;
    text.remove_prefix(text.starts_with("$.") ? 2 : 1);
    if (text.empty()) return path;
    for (const Text part : SplitOn(text, '.')) {
      Step step{.name = std::string(part.begin(), std::ranges::find_if_not(part, IsInName))};
      const std::vector<Text> brackets = SplitOn(part, '[');
      for (Text inside : std::span(brackets).subspan(1)) {
        inside = inside.substr(0, inside.find(']'));
        const auto subscript = ParseUnsigned(inside);
        if (subscript || inside == "*") step.subscripts.push_back(subscript);
      }
      const bool subscripts_root = path.steps_.empty() && part.starts_with('[');
      if (step.name.empty() && (!subscripts_root || step.subscripts.empty()))
        path.is_valid_ = false;
      path.steps_.push_back(std::move(step));
    }
    return path;
  }

  std::optional<Text> Extract(Text json) {
    found_.assign(1, Trim(json));
    is_list_ = false;
    if (!is_valid_ || !Follow()) return std::nullopt;
    out_.clear();
    if (is_list_) {
      for (const Text item : found_) AppendJson(item, out_ += out_.empty() ? '[' : ',');
      return out_ += ']';
    }
    return TextOf(found_[0], out_);
  }

 private:
  struct Step {
    std::string name;
    std::vector<std::optional<uint64_t>> subscripts;  // Nothing stands for *.
  };

  static bool IsInName(char c) {
    return c > 0 &&
           (std::isalnum(c) != 0 || std::isspace(c) != 0 || c == '_' || c == '-' || c == ':');
  }

  // The first step reads the whole text, and so checks it.
  bool Follow() {
    const auto ignore = [](Text, Text) {};
    if (steps_.empty())
      return VisitJsonObject(found_[0], ignore) || VisitJsonArray(found_[0], ignore);
    return std::ranges::all_of(steps_, [&](const Step& step) {
      const bool is_root = &step == steps_.data();
      return (step.name.empty() || Descend(step.name, is_root)) && Subscript(step.subscripts);
    });
  }

  std::optional<Text> Member(Text object, Text wanted) {
    std::pair<Text, std::optional<Text>> search(wanted, std::nullopt);
    const bool is_object = VisitJsonObject(object, [this, &search](Text name, Text value) {
      if (Unescaped(name, out_) == search.first) search.second = value;
    });
    return is_object ? search.second : std::nullopt;
  }

  void AddItems(Text array, std::optional<uint64_t> subscript) {
    const size_t first = next_.size();
    if (!VisitJsonArray(array, [this](Text, Text item) { next_.push_back(item); })) {
      next_.resize(first);
    } else if (subscript) {
      const bool exists = *subscript < next_.size() - first;
      if (exists) next_[first] = next_[first + *subscript];
      next_.resize(first + (exists ? 1 : 0));
    }
  }

  bool Advance() {
    found_.swap(next_);
    next_.clear();
    return !found_.empty();
  }

  // In an array of objects, it gathers the members of them all, and the items of those that are
  // arrays.
  bool Descend(Text name, bool is_root) {
    next_.clear();
    if (!is_list_ && !is_root && found_[0].starts_with('[')) {
      AddItems(found_[0], std::nullopt);
      Advance();
      is_list_ = true;
    }
    for (const Text object : found_) {
      const std::optional<Text> member = Member(object, name);
      if (!member || *member == "null") continue;
      is_list_ && member->starts_with('[') ? AddItems(*member, std::nullopt)
                                           : next_.push_back(*member);
    }
    return Advance();
  }

  bool Subscript(std::span<const std::optional<uint64_t>> subscripts) {
    if (subscripts.empty()) return true;
    next_.clear();
    for (const std::optional<uint64_t> subscript : subscripts) {
      if (!std::exchange(is_list_, false)) {
        for (const Text array : found_) AddItems(array, subscript);
      } else if (!subscript) {
        next_ = found_;
      } else if (*subscript < found_.size()) {
        next_.push_back(found_[*subscript]);
      }
      if (!Advance()) return false;
    }
    is_list_ = found_.size() > 1;
    return true;
  }

  bool is_valid_ = false;
  std::vector<Step> steps_;

  // One value, or the items of a list that the path has put together.
  std::vector<Text> found_;
  bool is_list_ = false;
  std::vector<Text> next_;
  std::string out_;
};

Result<Expression> GetJsonObject(Call& call) {
  const auto extract = [last = LastCompiled<JsonPath>()](
                           Text json, Text path) mutable -> Result<std::optional<Text>> {
    ARROW_ASSIGN_OR_RAISE(JsonPath * compiled, last.Get(path));
    return compiled->Extract(json);
  };
  return call.Compute(Kind::kString, RowByRow(extract));
}

Result<Expression> JsonTuple(Call& call) {
  return Tuple(call, [rooms = std::vector<std::string>(call.size())](
                         Text json, std::span<const Text> names,
                         std::span<std::optional<Text>> values) mutable {
    const auto visit = [&](Text escaped, Text value) {
      const Text name = Unescaped(escaped, rooms.back());
      for (size_t i = 0; i < names.size(); ++i) {
        if (names[i] == name) values[i] = TextOf(value, rooms[i]);
      }
    };
    if (!VisitJsonObject(json, std::ref(visit))) std::ranges::fill(values, std::nullopt);
  });
}

Result<Expression> ExplodeJsonArray(Call& call) {
  const auto split = [items = std::vector<Text>(), room = std::string()](
                         Inputs inputs, size_t row, Output& output) mutable -> Status {
    const Text json = Trim(inputs[0].Get<Text>(row));
    items.clear();
    if (!json.empty() && !VisitJsonArray(json, [&](Text, Text item) { items.push_back(item); })) {
      return Error("explode_json_array: {} is not a JSON array", Shown(json));
    }
    size_t next = output.SetItems(row, items.size()).first;
    for (const Text item : items) {
      const bool is_kept = item != "null" && !item.starts_with('"');
      const std::optional<Text> text = is_kept ? item : TextOf(item, room);
      text ? output.child(0).Set(next++, *text) : output.child(0).SetNull(next++);
    }
    return Status::OK();
  };
  const Type text = Type::Of(Kind::kString);
  return RowsOf(call, call.Compute(Type::List(text), EachRow(split), {.has_effects = true}),
                {{.name = "item", .type = text}});
}

}  // namespace

Signatures JsonSignatures() {
  using enum Takes;
  return {
      {"get_json_object",
       {kText, kText},
       GetJsonObject,
       "get_json_object(json, path)",
       "The text of what a path of `$`, `.name`, `[0]` and `[*]` finds. NULL for malformed text, "
       "or text nested more than 1,000 deep"},
      {"json_tuple",
       {kString, kString, Repeated(kString)},
       JsonTuple,
       "json_tuple(json, name, ...)",
       "One row, with a column for each of those members of an object",
       FunctionKind::kTable},
      {"explode_json_array",
       {kString},
       ExplodeJsonArray,
       "explode_json_array(json)",
       "A row for each item of a JSON array; none for NULL or `''`, and an error for other text. "
       "Hive needs a custom function for this",
       FunctionKind::kTable},
  };
}

}  // namespace ladle::hive
