#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hive/catalog/table.h"
#include "hive/syntax/statement.h"

namespace ladle::hive::embedded {

// What DESCRIBE prints, in Hive's layout: three cells for each row. `partition` may be null.
std::vector<std::string> Describe(const Table& table, const Partition* partition,
                                  DescribeTable::Detail detail);

// To the width of one of its cells.
std::string Padded(std::string_view text);

// As Java prints a map.
std::string JavaText(const Properties& properties);

}  // namespace ladle::hive::embedded
