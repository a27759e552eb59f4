#include "hbase/deleter.h"

#include "hbase/scanner.h"

namespace ladle::hbase {

Status Deleter::Delete(std::string_view key, std::span<const std::string> names) {
  for (size_t next = 0; next < names.size();) {
    call_.StartRow(key);
    do {
      call_.Delete(names[next++]);
    } while (next < names.size() && call_.size() < kCallBytes / 2);
    call_.EndRow();
    if (call_.size() >= kCallBytes / 2) ARROW_RETURN_NOT_OK(Flush());
  }
  return Status::OK();
}

Status Deleter::Flush() {
  if (call_.rows() > 0) ARROW_RETURN_NOT_OK(gateway_.Mutate(table_, call_.Encoded()));
  call_.Clear();
  return Status::OK();
}

Status DeleteAllRows(Gateway& gateway, const std::string& table) {
  ARROW_ASSIGN_OR_RAISE(const std::vector<Family> families, gateway.Require(table, {}));
  const std::vector<std::string> names = NamesOf(families);
  Deleter deleter(gateway, table);
  ARROW_RETURN_NOT_OK(
      ForEachPage(gateway, {.table = table, .filter = kOnlyKeys}, [&](const Page& page) {
        for (const Row& row : page.rows()) ARROW_RETURN_NOT_OK(deleter.Delete(row.key, names));
        return Status::OK();
      }));
  return deleter.Flush();
}

}  // namespace ladle::hbase
