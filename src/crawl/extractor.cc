#include "crawl/extractor.h"

#include <span>
#include <utility>

#include <fmt/ranges.h>
#include <libxml/xpathInternals.h>

#include "base/strings.h"

namespace ladle::crawl {
namespace {

// For one page. They take some seconds, and a usual page takes thousands.
constexpr unsigned long kMostSteps = 500'000'000;
// Records that lie inside each other hold a page's text many times over.
constexpr size_t kMostTextMegabytes = 100;

using Value = std::unique_ptr<xmlXPathObject, decltype(&xmlXPathFreeObject)>;

const xmlChar* Xml(const char* text) { return reinterpret_cast<const xmlChar*>(text); }

// Frees `text`.
std::string Trimmed(xmlChar* text) {
  const std::unique_ptr<xmlChar, xmlFreeFunc> owned(text, xmlFree);
  return std::string(Trim(text != nullptr ? reinterpret_cast<const char*>(text) : ""));
}

std::span<xmlNode*> NodesOf(const Value& value) {
  const xmlNodeSet* set = value->nodesetval;
  return set != nullptr ? std::span(set->nodeTab, set->nodeNr) : std::span<xmlNode*>();
}

}  // namespace

// XPaths at work on one page.
class Extractor::Evaluation {
 public:
  Evaluation(xmlDoc* page, const std::string& url)
      : context_(xmlXPathNewContext(page), &xmlXPathFreeContext) {
    const auto keep = [](void* problem, const xmlError* error) {
      *static_cast<std::string*>(problem) = ToLower(Trim(error->message));
    };
    xmlXPathSetErrorHandler(context_.get(), keep, &problem_);
    xmlXPathRegisterVariable(context_.get(), Xml("url"), xmlXPathNewString(Xml(url.c_str())));
    context_->opLimit = kMostSteps;
  }

  xmlXPathContext* context() const { return context_.get(); }

  Status Failure(const Path& path) const {
    return Error("{}: {}; write it in XPath 1.0", path.shown, problem_);
  }

  Result<Value> Evaluate(const Path& path, xmlNode* from) {
    context_->node = from;
    Value value(xmlXPathCompiledEval(path.compiled.get(), context()), &xmlXPathFreeObject);
    if (value == nullptr) return Failure(path);
    return value;
  }

  // The text of each match. For an element that is `attribute`, if one is named.
  Result<std::vector<std::string>> TextsOf(Path& path, xmlNode* from,
                                           const char* attribute = nullptr) {
    ARROW_ASSIGN_OR_RAISE(const Value value, Evaluate(path, from));
    std::vector<std::string> texts;
    if (value->type != XPATH_NODESET) texts.push_back(Trimmed(xmlXPathCastToString(value.get())));
    for (xmlNode* node : NodesOf(value)) {
      // The layout between elements is no match.
      if (node->type == XML_TEXT_NODE && xmlIsBlankNode(node) != 0) continue;
      const bool takes_attribute = attribute != nullptr && node->type == XML_ELEMENT_NODE;
      if (takes_attribute && xmlHasProp(node, Xml(attribute)) == nullptr) continue;
      texts.push_back(Trimmed(takes_attribute ? xmlGetProp(node, Xml(attribute))
                                              : xmlXPathCastNodeToString(node)));
      ARROW_RETURN_NOT_OK(Keep(texts.back()));
    }
    if (value->type != XPATH_NODESET) ARROW_RETURN_NOT_OK(Keep(texts.back()));
    path.has_matched = path.has_matched || !texts.empty();
    return texts;
  }

 private:
  Status Keep(const std::string& text) {
    text_bytes_ += text.size();
    if (text_bytes_ <= kMostTextMegabytes << 20) return Status::OK();
    return Error("the page yields over the limit of {} MB; narrow --each", kMostTextMegabytes);
  }

  std::unique_ptr<xmlXPathContext, decltype(&xmlXPathFreeContext)> context_;
  std::string problem_;
  size_t text_bytes_ = 0;
};

Result<Extractor::Path> Extractor::CompilePath(const std::string& option,
                                               const std::string& xpath) {
  const Evaluation evaluation(nullptr, "");
  Path path = {.shown = fmt::format("{}'{}'", option, xpath),
               .compiled = {xmlXPathCtxtCompile(evaluation.context(), Xml(xpath.c_str())),
                            &xmlXPathFreeCompExpr}};
  if (path.compiled == nullptr) return evaluation.Failure(path);
  return path;
}

Result<Extractor> Extractor::Compile(const CrawlSpec& spec) {
  Extractor extractor(spec);
  ARROW_ASSIGN_OR_RAISE(extractor.each_, CompilePath("--each ", spec.each));
  ARROW_ASSIGN_OR_RAISE(extractor.base_, CompilePath("", "/html/head/base"));
  for (const CrawlSpec::Field& field : spec.fields) {
    ARROW_ASSIGN_OR_RAISE(extractor.fields_.emplace_back(),
                          CompilePath(fmt::format("--field {}=", field.name), field.xpath));
  }
  for (const std::string& xpath : spec.next) {
    ARROW_ASSIGN_OR_RAISE(extractor.next_.emplace_back(), CompilePath("--next ", xpath));
  }
  return extractor;
}

Result<Record> Extractor::RecordAt(xmlNode* node, Evaluation& evaluation) {
  Record record(fields_.size());
  for (size_t i = 0; i < fields_.size(); ++i) {
    const CrawlSpec::Field& field = spec_->fields[i];
    ARROW_ASSIGN_OR_RAISE(std::vector<std::string> texts, evaluation.TextsOf(fields_[i], node));
    if (field.separator) {
      record[i] = fmt::to_string(fmt::join(texts, *field.separator));
    } else if (texts.size() == 1) {
      record[i] = std::move(texts[0]);
    } else if (!texts.empty()) {
      return Error("{} has {} matches, {} and {} first; {}", fields_[i].shown, texts.size(),
                   Shown(texts[0]), Shown(texts[1]),
                   field.xpath.starts_with('/')
                       ? "to look only inside the record, start it with a dot"
                       : fmt::format("narrow it, or add --join {}=SEPARATOR", field.name));
    }
  }
  return record;
}

Result<Harvest> Extractor::Extract(xmlDoc& page, const std::string& url) {
  auto* root = reinterpret_cast<xmlNode*>(&page);
  // Lets matches be put in order without walking the tree.
  xmlXPathOrderDocElems(&page);
  Evaluation evaluation(&page, url);
  ARROW_ASSIGN_OR_RAISE(const Value records, evaluation.Evaluate(each_, root));
  if (records->type != XPATH_NODESET) return Error("{} must pick elements", each_.shown);
  Harvest harvest;
  for (xmlNode* node : NodesOf(records)) {
    each_.has_matched = true;
    Result<Record> record = RecordAt(node, evaluation);
    if (!record.ok())
      return At(fmt::format("record {}", harvest.records.size() + 1), record.status());
    harvest.records.push_back(*std::move(record));
  }
  for (Path& path : next_) {
    ARROW_ASSIGN_OR_RAISE(const auto links, evaluation.TextsOf(path, root, "href"));
    harvest.links.insert(harvest.links.end(), links.begin(), links.end());
  }
  ARROW_ASSIGN_OR_RAISE(const auto bases, evaluation.TextsOf(base_, root, "href"));
  if (!bases.empty()) harvest.base = bases[0];
  return harvest;
}

Status Extractor::CheckAllMatched() const {
  const auto check = [](const Path& path, std::string_view otherwise) {
    if (path.has_matched) return Status::OK();
    const bool has_tbody = path.shown.find("tbody") != std::string::npos;
    return Error("{} matches nothing; {}{}", path.shown,
                 has_tbody ? "leave out the tbody that browsers add"
                           : "check it against the page's source, since no script is run",
                 otherwise);
  };
  ARROW_RETURN_NOT_OK(check(each_, ""));
  for (const Path& field : fields_)
    ARROW_RETURN_NOT_OK(check(field, ", or put it in string() if it may be missing everywhere"));
  for (const Path& next : next_)
    ARROW_RETURN_NOT_OK(check(next, ", or drop it if there is only one page"));
  return Status::OK();
}

}  // namespace ladle::crawl
