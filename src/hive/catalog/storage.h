// From Hive's classes and properties to Ladle's formats.
#pragma once

#include <optional>
#include <string_view>

#include "base/status.h"
#include "files/format.h"
#include "fs/file_systems.h"
#include "hive/catalog/catalog.h"
#include "hive/catalog/table.h"

namespace ladle::hive {

inline constexpr auto kLzopInput = "com.hadoop.mapred.DeprecatedLzoTextInputFormat";

// The classes that STORED AS `name` stands for.
Result<Storage> StoredAs(std::string_view name);

bool IsAvro(const Storage& storage);
bool IsParquet(const Storage& storage);

// Whether its columns are strings, whatever was declared.
bool HoldsOnlyStrings(const Storage& storage);

// Whether Hive reads its files as the table's columns, whatever a partition declares.
bool DescribesItself(const Storage& storage);

// That of the table, or else of the SerDe.
std::optional<std::string> FindProperty(const Table& table, const Storage& storage,
                                        std::string_view key);

// Whether that is true.
bool IsSet(const Table& table, const Storage& storage, std::string_view key);

// Whether the table has a property that is true, such as EXTERNAL.
bool HasFlag(const Table& table, const std::string& property);

// Whether it has hadoop-lzo's input format, with which Hive passes over all but .lzo files.
bool ReadsOnlyLzop(const Storage& storage);

// `storage` is that of the table or of one of its partitions. Refuses the classes and the
// properties that Ladle cannot honour.
Result<Format> FormatOf(const Table& table, const Storage& storage);

// The format of the table or partition whose directory is `path`, or directly holds the file
// `path`. Nothing if there is none, if Ladle lacks it, or if several tables there disagree.
Result<std::optional<Format>> FindFormat(Catalog& catalog, const Location& path);

}  // namespace ladle::hive
