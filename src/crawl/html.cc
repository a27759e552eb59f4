#include "crawl/html.h"

#include <array>
#include <utility>

#include <libxml/HTMLparser.h>
#include <libxml/HTMLtree.h>
#include <unicode/unistr.h>

#include "base/charsets.h"
#include "base/strings.h"

namespace ladle::crawl {
namespace {

// Browsers read these as their supersets, and pages rely on it. By ICU's own names.
constexpr auto kSupersets = std::to_array<std::pair<const char*, const char*>>({
    {"ISO-8859-1", "windows-1252"},
    {"US-ASCII", "windows-1252"},
    {"GB2312", "GB18030"},
    {"GBK", "GB18030"},
    {"EUC-KR", "windows-949"},
    {"ISO-8859-9", "windows-1254"},
});

Result<std::string> ToUtf8(std::string_view bytes, const std::string& charset) {
  const char* name = charset.c_str();
  for (const auto& [subset, superset] : kSupersets) {
    UErrorCode ignored = U_ZERO_ERROR;
    const char* known = ucnv_getAlias(charset.c_str(), 0, &ignored);
    if (known != nullptr && ucnv_compareNames(known, ucnv_getAlias(subset, 0, &ignored)) == 0)
      name = superset;
  }
  const icu::LocalUConverterPointer converter = OpenStrictDecoder(name);
  if (converter == nullptr)
    return Error("the character set {} is unknown; name the right one with --encoding",
                 Shown(charset));
  UErrorCode error = U_ZERO_ERROR;
  const icu::UnicodeString text(bytes.data(), static_cast<int32_t>(bytes.size()),
                                converter.getAlias(), error);
  if (error > U_ZERO_ERROR)
    return Error("it is not text in {}; name its character set with --encoding", charset);
  std::string utf8;
  return text.toUTF8String(utf8);
}

// An element's text would otherwise run the words on either side of a br together.
void FillBreaks(xmlNode* first) {
  for (xmlNode* node = first; node != nullptr; node = xmlNextElementSibling(node)) {
    if (std::string_view(reinterpret_cast<const char*>(node->name)) == "br")
      xmlNodeAddContent(node, reinterpret_cast<const xmlChar*>("\n"));
    FillBreaks(xmlFirstElementChild(node));
  }
}

Result<Document> ParseUtf8(std::string_view text) {
  const std::unique_ptr<htmlParserCtxt, decltype(&htmlFreeParserCtxt)> parser(htmlNewParserCtxt(),
                                                                              &htmlFreeParserCtxt);
  constexpr int kOptions = HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET |
                           HTML_PARSE_IGNORE_ENC | HTML_PARSE_COMPACT | HTML_PARSE_HUGE;
  Document document(htmlCtxtReadMemory(parser.get(), text.data(), static_cast<int>(text.size()),
                                       nullptr, "UTF-8", kOptions),
                    &xmlFreeDoc);
  // The parser would give the tree so far.
  if (xmlCtxtIsStopped(parser.get()) != 0)
    return Error("its elements are nested more deeply than the limit of 2,048");
  if (document == nullptr) document.reset(htmlNewDocNoDtD(nullptr, nullptr));
  FillBreaks(xmlDocGetRootElement(document.get()));
  return document;
}

std::string CharsetIn(std::string_view content_type) {
  for (const std::string_view parameter : SplitOn(content_type, ';')) {
    std::string text = ToLower(parameter);
    std::erase_if(text, [](char c) { return c == ' ' || c == '"' || c == '\''; });
    if (text.starts_with("charset=")) return text.substr(text.find('=') + 1);
  }
  return "";
}

}  // namespace

Result<Document> ParseHtml(std::string_view bytes, std::string_view content_type,
                           std::string charset) {
  const ByteOrderMark mark = FindByteOrderMark(bytes);
  bytes.remove_prefix(mark.size);
  if (charset.empty()) charset = mark.charset != nullptr ? mark.charset : CharsetIn(content_type);
  if (charset.empty() || NamesUtf8(charset.c_str())) {
    ARROW_ASSIGN_OR_RAISE(Document document, ParseUtf8(bytes));
    if (charset.empty()) {
      const auto* declared = reinterpret_cast<const char*>(htmlGetMetaEncoding(document.get()));
      charset = declared != nullptr ? Trim(declared) : "UTF-8";
    }
    if (NamesUtf8(charset.c_str()) && IsUtf8(bytes)) return document;
  }
  ARROW_ASSIGN_OR_RAISE(const std::string text, ToUtf8(bytes, charset));
  return ParseUtf8(text);
}

}  // namespace ladle::crawl
