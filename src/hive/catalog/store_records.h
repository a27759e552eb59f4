// The JSON in which the store keeps definitions. What a later release added is optional.
#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "base/status.h"
#include "hive/catalog/table.h"

namespace ladle::hive::stored {

// A comment may be in any encoding, and JSON cannot.
std::string Text(const nlohmann::json& json);

std::string StorageText(const Storage& storage);
std::string StorageText(const Partition& partition);
std::string ColumnsText(const std::vector<Field>& fields);
std::string DefinitionText(const Database& database);
std::string DefinitionText(const Table& table);
std::string DefinitionText(const StoredFunction& function);

// Each fills in all but the names and the location.
void Read(const std::string& definition, Database& database);
Status Read(const std::string& storage, const std::string& definition, Table& table);
Status Read(const std::string& storage, const Table& table, Partition& partition);
void Read(const std::string& definition, StoredFunction& function);

}  // namespace ladle::hive::stored
