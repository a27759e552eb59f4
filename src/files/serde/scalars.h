// Flat values in the SerDes that have no NULL marker, and convert text by Java's rules.
#pragma once

#include <memory>
#include <vector>

#include "base/status.h"
#include "files/format.h"
#include "files/text/decoder.h"
#include "values/rules.h"

namespace ladle::serde {

// Those of JSON refuse a value that does not convert, but for a decimal. Bytes are the text's own.
Result<std::unique_ptr<text::ColumnDecoder>> MakeScalarDecoder(const Column& column,
                                                               const HiveText& format,
                                                               const Rules& rules);

// In Hive's forms, with nothing escaped. NULL stays NULL.
Result<std::vector<std::string_view>> PrintScalars(const Column& column, const ColumnData& data,
                                                   const Rules& rules, text::Scratch& scratch);

// Counts the value if its loss is allowed.
Status RejectUnlessAllowed(const Refusal& refusal, const Rules& rules);

// Refuses a line break, unless the row is a SequenceFile's.
Status CheckOneLine(const HiveText& format, const Column& column, text::Cells cells,
                    const Rules& rules);

}  // namespace ladle::serde
