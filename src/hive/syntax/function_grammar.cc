// CREATE and DROP of functions and macros.
#include <memory>
#include <utility>

#include "hive/syntax/grammar.h"

namespace ladle::hive::grammar {
namespace {

Resource ReadResource(Cursor& in) {
  if (!in.SeesAny({"jar", "file", "archive"})) in.FailExpecting("JAR, FILE or ARCHIVE");
  return {.kind = in.Take().text, .uri = in.String()};
}

bool AcceptVerb(Cursor& in, std::string_view verb) {
  return in.SeesAny({"function", "macro"}, in.Sees("temporary", 1) ? 2 : 1) && in.Accept(verb);
}

}  // namespace

FunctionName ReadFunctionName(Cursor& in) {
  FunctionName name{.at = in.at(), .name = in.Name("a function's name")};
  if (in.Accept(".")) name.database = std::exchange(name.name, in.Name("a function's name"));
  return name;
}

std::optional<Statement> ReadOptionalCreateFunction(Cursor& in) {
  const Token& first = in.Peek();
  if (!AcceptVerb(in, "create")) return std::nullopt;
  const bool temporary = in.Accept("temporary");
  if (in.Take().text == "function") {
    CreateFunction function{.name = ReadFunctionName(in), .temporary = temporary};
    in.Expect("as");
    function.class_name = in.String();
    if (in.Accept("using")) function.resources = in.List(ReadResource);
    return function;
  }
  CreateMacro macro{.name = ReadFunctionName(in), .temporary = temporary};
  if (!in.Accept("( )"))
    macro.parameters = in.ListInParentheses([&](Cursor&) { return ReadColumn(in); });
  macro.body = std::make_shared<const Node>(ReadExpression(in));
  macro.text = in.TextFrom(first);
  return macro;
}

std::optional<Statement> ReadOptionalDropFunction(Cursor& in) {
  if (!AcceptVerb(in, "drop")) return std::nullopt;
  DropFunction drop{.temporary = in.Accept("temporary")};
  drop.is_macro = in.Take().text == "macro";
  drop.if_exists = in.Accept("if exists");
  drop.name = ReadFunctionName(in);
  return drop;
}

}  // namespace ladle::hive::grammar
