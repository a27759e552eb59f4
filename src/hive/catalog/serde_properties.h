// What the properties of a table and of its SerDe say about the text of its rows.
#pragma once

#include "base/status.h"
#include "files/format.h"
#include "hive/catalog/table.h"

namespace ladle::hive {

enum class TextSerde { kDefault, kJson, kOpenxJson, kCsv, kRegex, kContribRegex, kMultiDelimited };

Result<HiveText> TextFormatOf(TextSerde kind, const Table& table, const Storage& storage);

}  // namespace ladle::hive
