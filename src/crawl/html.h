// A page's bytes as a tree.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <libxml/tree.h>

#include "base/status.h"

namespace ladle::crawl {

using Document = std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)>;

// The character set is `charset` unless that is empty, and otherwise as in a browser: that of a
// byte-order mark, of `content_type` or of a meta element. A page that names none is UTF-8.
Result<Document> ParseHtml(std::string_view bytes, std::string_view content_type,
                           std::string charset);

}  // namespace ladle::crawl
