#include "hive/catalog/layout.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace ladle::hive {

std::string LayoutOf(const Table& table, const Storage& storage) {
  constexpr auto kBookkeeping = std::to_array<std::string_view>(
      {"COLUMN_STATS", "comment", "last_modified", "num", "rawDataSize", "totalSize", "transient"});
  std::string layout = fmt::format("{} {} {} {:?}", storage.serde, storage.input_format,
                                   storage.output_format, table.avro_schema);
  for (const Field& column : table.columns)
    layout += fmt::format(" {:?} {:?}", column.name, column.TypeText());
  for (const Properties* properties : {&storage.serde_properties, &table.properties}) {
    for (const auto& [name, value] : *properties) {
      if (std::ranges::none_of(kBookkeeping, [&](auto start) { return name.starts_with(start); }))
        layout += fmt::format(" {:?} {:?}", name, value);
    }
  }
  return layout;
}

}  // namespace ladle::hive
