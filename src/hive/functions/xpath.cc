// XPath over XML in a string.
#include <cmath>

#include <libxml/parser.h>
#include <libxml/xpath.h>

#include "base/strings.h"
#include "hive/functions/plain_number.h"
#include "hive/functions/signature.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;
using Value = std::unique_ptr<xmlXPathObject, decltype(&xmlXPathFreeObject)>;

// For one value. They take some seconds.
constexpr unsigned long kMostSteps = 500'000'000;
// With no option to load or to substitute them, external entities and DTDs are never read.
constexpr int kParseOptions = XML_PARSE_NONET | XML_PARSE_NO_XXE | XML_PARSE_NOERROR |
                              XML_PARSE_NOWARNING | XML_PARSE_IGNORE_ENC;

// Hive's parser knows no namespaces, so a path names an element without one.
void DropNamespaces(xmlNode* node) {
  for (; node != nullptr; node = xmlNextElementSibling(node)) {
    node->ns = nullptr;
    DropNamespaces(xmlFirstElementChild(node));  // libxml2 limits the depth.
  }
}

// Frees `text`.
std::string Taken(xmlChar* text) {
  const std::unique_ptr<xmlChar, xmlFreeFunc> owned(text, xmlFree);
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

// For one thread, and so are its copies.
class Xpath {
 public:
  static Result<Xpath> Compile(Text text) {
    Xpath path;
    path.context_.reset(xmlXPathNewContext(nullptr), xmlXPathFreeContext);
    xmlXPathSetErrorHandler(path.context_.get(), [](void*, const xmlError*) {}, nullptr);
    path.context_->opLimit = kMostSteps;
    path.text_ = text;
    path.compiled_.reset(xmlXPathCtxtCompile(path.context_.get(),
                                             reinterpret_cast<const xmlChar*>(path.text_.c_str())),
                         xmlXPathFreeCompExpr);
    return path;
  }

  // Good until the next call. Null if there is no XML, or as in Hive if the path is none.
  Result<Value> Evaluate(Text xml) {
    if (xml.empty() || compiled_ == nullptr) return Value(nullptr, xmlXPathFreeObject);
    document_.reset(
        xmlReadMemory(xml.data(), static_cast<int>(xml.size()), nullptr, "UTF-8", kParseOptions),
        xmlFreeDoc);
    if (document_ == nullptr) {
      const xmlError* error = xmlGetLastError();
      if (error == nullptr || error->code != XML_ERR_RESOURCE_LIMIT)
        return Error("{} is not well-formed XML", Shown(xml));
      return Error("{} is past a limit of XML: {}", Shown(xml), Trim(error->message));
    }
    DropNamespaces(xmlDocGetRootElement(document_.get()));
    context_->doc = document_.get();
    context_->node = reinterpret_cast<xmlNode*>(document_.get());
    context_->opCount = 0;
    Value value(xmlXPathCompiledEval(compiled_.get(), context_.get()), xmlXPathFreeObject);
    if (value == nullptr)
      return Error("cannot evaluate {}; write it in XPath 1.0, without prefixes", Shown(text_));
    return value;
  }

 private:
  std::string text_;
  std::shared_ptr<xmlXPathContext> context_;
  std::shared_ptr<xmlXPathCompExpr> compiled_;
  std::shared_ptr<xmlDoc> document_;
};

// These set a row from a value, which may be null.
using Setter = Status (*)(xmlXPathObject* value, size_t row, Output& output);

Status SetTexts(xmlXPathObject* value, size_t row, Output& output) {
  if (value != nullptr && value->type != XPATH_NODESET) {
    return Error("the path of xpath must find nodes; for one value use xpath_string");
  }
  std::vector<std::string> texts;
  const xmlNodeSet* nodes = value != nullptr ? value->nodesetval : nullptr;
  for (int i = 0; nodes != nullptr && i < nodes->nodeNr; ++i) {
    xmlNode* node = nodes->nodeTab[i];
    // In the DOM these two have no value of their own.
    if (node->type == XML_ELEMENT_NODE || node->type == XML_DOCUMENT_NODE) continue;
    texts.push_back(Taken(xmlXPathCastNodeToString(node)));
  }
  size_t item = output.SetItems(row, texts.size()).first;
  for (const Text text : texts) output.child(0).Set(item++, text);
  return Status::OK();
}

// libxml2 would print only 15 digits of a number, or an exponent.
std::string TextOf(xmlXPathObject* value) {
  if (value->type != XPATH_NUMBER || !std::isfinite(value->floatval) || value->floatval == 0) {
    return Taken(xmlXPathCastToString(value));
  }
  PlainNumber number;
  number.Set(value->floatval);
  std::string text = number.is_negative() ? "-" : "";
  number.AppendWhole(1, 0, text);
  number.AppendFraction(0, text);
  return text;
}

// It would also read an exponent, and round twice.
double NumberOf(xmlXPathObject* value) {
  if (value->type == XPATH_NUMBER || value->type == XPATH_BOOLEAN)
    return xmlXPathCastToNumber(value);
  const std::string text = TextOf(value);
  if (Trim(text).find_first_not_of("0123456789.-") != Text::npos) return NAN;
  return ParseFloating<double>(text).value_or(NAN);
}

bool TruthOf(xmlXPathObject* value) { return xmlXPathCastToBoolean(value) != 0; }

template <typename T, auto kConvert>
Status SetOne(xmlXPathObject* value, size_t row, Output& output) {
  value != nullptr ? output.Set<T>(row, kConvert(value)) : output.SetNull(row);
  return Status::OK();
}

Expression Evaluated(const Call& call, Type type, Setter set) {
  const auto evaluate = [set, last = LastCompiled<Xpath>()](Inputs inputs, size_t row,
                                                            Output& output) mutable {
    ARROW_ASSIGN_OR_RAISE(Xpath * path, last.Get(inputs[1].Get<Text>(row)));
    ARROW_ASSIGN_OR_RAISE(const Value value, path->Evaluate(inputs[0].Get<Text>(row)));
    return set(value.get(), row, output);
  };
  return call.Compute(std::move(type), EachRow(evaluate), {.has_effects = true});
}

Result<Expression> Texts(Call& call) {
  const Type type = Type::List(Type::Of(Kind::kString));
  return Compose(type, "coalesce({}, [])", {Evaluated(call, type, SetTexts)});
}

Result<Expression> AsText(Call& call) {
  return Evaluated(call, Type::Of(Kind::kString), SetOne<Text, TextOf>);
}
Result<Expression> AsTruth(Call& call) {
  return Evaluated(call, Type::Of(Kind::kBoolean), SetOne<bool, TruthOf>);
}

template <Kind kKind>
Result<Expression> AsNumber(Call& call) {
  return call.functions.Cast(Evaluated(call, Type::Of(Kind::kDouble), SetOne<double, NumberOf>),
                             Type::Of(kKind));
}

}  // namespace

Signatures XpathSignatures() {
  const std::vector<Parameter> texts = {Takes::kText, Takes::kText};
  return {
      {"xpath", texts, Texts, "xpath(xml, path)",
       "An array of the text nodes and attributes that a path of XPath 1.0 finds. Malformed XML is "
       "an error, and external entities are never read"},
      {"xpath_string", texts, AsText, "xpath_string(xml, path)",
       "The text of the first node that it finds"},
      {"xpath_boolean", texts, AsTruth, "xpath_boolean(xml, path)",
       "Whether it finds a node, or is true"},
      {"xpath_double xpath_number", texts, AsNumber<Kind::kDouble>, "xpath_double(xml, path)",
       "What it finds as a double; NaN if that is no number"},
      {"xpath_float", texts, AsNumber<Kind::kFloat>, "xpath_float(xml, path)",
       "The same as a float"},
      {"xpath_long", texts, AsNumber<Kind::kInt64>, "xpath_long(xml, path)",
       "What it finds as a bigint; 0 if that is no number"},
      {"xpath_int", texts, AsNumber<Kind::kInt32>, "xpath_int(xml, path)", "The same as an int"},
      {"xpath_short", texts, AsNumber<Kind::kInt16>, "xpath_short(xml, path)",
       "The same as a smallint"},
  };
}

}  // namespace ladle::hive
