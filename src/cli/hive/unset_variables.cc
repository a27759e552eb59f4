#include "cli/hive/unset_variables.h"

#include <algorithm>
#include <cctype>

#include "base/strings.h"
#include "cli/hive/script.h"
#include "hive/syntax/lexer.h"

namespace ladle::hive_cli {

std::string UnsetVariable::Advice() const {
  const std::string name = written.substr(2, written.size() - 3);
  const std::string bare = name.substr(name.find(':') + 1);
  std::string remedy = fmt::format("give --hivevar {}=VALUE", bare);
  if (name.starts_with("hiveconf:")) remedy = fmt::format("give --hiveconf {}=VALUE", bare);
  if (name.starts_with("env:")) remedy = fmt::format("export {}", bare);
  if (name.starts_with("system:")) remedy = fmt::format("add SET {}=VALUE", name);
  return fmt::format("the variable {} has no value; {}", written, remedy);
}

std::vector<UnsetVariable> ReplaceUnsetVariables(std::string& text, hive::Position start) {
  std::vector<UnsetVariable> found;
  std::vector<const char*> places;
  size_t passed = 0;
  for (size_t open = text.find("${"); open != text.npos; open = text.find("${", open + 2)) {
    const size_t close = text.find_first_of("}$ \n", open + 2);
    if (close == text.npos || text[close] != '}' || close == open + 2) continue;
    const std::string written = text.substr(open, close + 1 - open);
    std::string stand_in = "zq" + ToLower(written.substr(2));
    std::ranges::replace_if(stand_in, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    std::ranges::copy(stand_in, &text[open]);
    Advance(start, std::string_view(text).substr(passed, open - passed));
    passed = open;
    found.push_back({start, written, stand_in});
    places.push_back(&text[open]);
  }
  if (found.empty() || IsCommand(Trim(text))) return found;
  const auto tokens = hive::Tokenize(text);
  if (!tokens.ok()) return found;
  std::vector<UnsetVariable> used;
  size_t next = 0;
  for (const hive::Token& token : *tokens) {
    if (token.written.empty()) continue;
    for (; next < places.size() && places[next] <= &token.written.back(); ++next) {
      if (places[next] >= &token.written.front()) used.push_back(found[next]);
    }
  }
  return used;
}

}  // namespace ladle::hive_cli
