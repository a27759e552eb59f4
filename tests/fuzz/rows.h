// What the targets that give rows share.
#pragma once

#include "engine/connector.h"
#include "values/rules.h"

namespace ladle::fuzz {

// Every column of a table, from Hive's words for them: "a:int,b:string".
Schema SchemaNamed(std::string_view columns);

// An odd choice allows every loss that reading can meet, and the next bit chooses the zone.
Rules RulesOf(uint8_t choice);

// Requires arrays that are sound and of the columns' types, and prints each value.
void CheckRows(const Schema& schema, const arrow::RecordBatch& batch);

// Checks the batches, and counts their rows. Fails once there are very many.
Result<int64_t> ReadRows(Reader& reader, const Schema& schema);

Status ReadAll(Source& source);

}  // namespace ladle::fuzz
