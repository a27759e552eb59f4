#include "cli/copy/wording.h"

#include <array>
#include <string_view>
#include <utility>

namespace ladle::copy {
namespace {

// clang-format off
constexpr auto kPhrases = std::to_array<std::pair<std::string_view, std::string_view>>({
  {"--update-key with --update-mode allowinsert", "--mode upsert"},
  {"--update-key and --update-mode allowinsert", "--mode upsert"},
  {"As in Sqoop, rows were", "Rows were"},
  {", in place of Sqoop's RCFile", ""},
  {"--update-key", "--key"},
  {"--merge-key", "--key"},
  {" or --split-by that", " that"},
  {", or name a column that never changes with --split-by", ""},
  {"-P or --password-file", "-P or in the URL"},
  {"give it with --password-file", "give it with -P"},
  {"use --password-file or", "use --from-password-file, --to-password-file or"},
  {"name one with -- --schema", "name one with ?currentSchema=NAME in the URL"},
  {"list-tables shows those that this user can see", "check its name, and the URL's database"},
  {"`list-tables` shows those that there are", "check its name, and the URL's database"},
  {"`list-databases` shows those that there are", "check the URL's database"},
  {"export that column too", "copy that column too"},
  {"remove zeroDateTimeBehavior from the URL", "keep it with --as-text, or add zeroDateTimeBehavior=CONVERT_TO_NULL to the URL"},
  {"import it, or give it a value with --hcatalog-partition-keys and --hcatalog-partition-values", "select it in a --query"},
  {"; list those to fill with --columns", "; check --columns"},
  {" (or add --hive-drop-import-delims)", " (or copy to a table that is stored as Parquet)"},
  {"check the order of the columns and the NULL marker", "use a text column"},
  {"No manager for connect string; the URL", "a jdbc: URL"},
});
// clang-format on

// --map-column-java NAME=TYPE
void RewordMapping(std::string& message) {
  constexpr std::string_view kFlag = "--map-column-java";
  const size_t flag = message.rfind(kFlag);
  const size_t equals = message.find('=', flag);
  if (equals == message.npos) return;
  message.erase(equals, message.find_first_of(",; ", equals) - equals);
  message.replace(flag, kFlag.size(), "--as-text");
}

}  // namespace

std::string Reworded(std::string message) {
  for (const auto& [sqoops, ours] : kPhrases) {
    for (size_t at = 0; (at = message.find(sqoops, at)) != message.npos; at += ours.size())
      message.replace(at, sqoops.size(), ours);
  }
  RewordMapping(message);
  return message;
}

}  // namespace ladle::copy
