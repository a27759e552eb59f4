// A merge is a Source over the old rows and the new. It feeds a Sink that replaces the old.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/connector.h"
#include "engine/retyping_sink.h"
#include "values/rules.h"

namespace ladle {

struct MergeSpec {
  // A column of the new rows. Keys are compared by their text.
  std::string key;
  // What messages call the old rows and the new: a URL, "table orders".
  std::string old_name;
  std::string new_name;
  // A local directory, for the nameless file that holds the rows that memory does not.
  std::filesystem::path scratch;
  // The columns of new rows that have none of their own, as in text files.
  std::optional<Schema> new_columns;
  // For a target whose rows take more than conversions to make: what the new rows are made into
  // before all else. May be empty.
  struct Fit {
    Schema schema;
    using Apply = std::function<Result<Batch>(const arrow::RecordBatch&)>;
    Apply apply;
    using Making = Result<Apply>();
    std::function<Result<Parcel>()> share;  // Gives a parcel of Making.
    // The Sink's columns from then on. The old rows lack the last few, and get NULL for them.
    std::optional<Schema> declared = {};
    size_t gained = 0;
  };
  std::function<Result<Fit>(const Schema&)> fit;
  // The new rows are converted by each in turn, and then to any columns that the Sink declares.
  // That gives the merge's columns.
  std::vector<Retype> retypes;
  // Whether the last of those may turn dates and times into milliseconds. The old rows are then
  // read as dates and times, since real Sqoop's milliseconds are on another clock.
  bool ends_in_millis = false;
  // What the target writes for each \n, \r and \001 of a key, if not the character itself.
  std::optional<std::string> key_break_replacement;
  // For a Sink that appends: gives just the new rows, and refuses one whose key an old row has.
  bool only_adds = false;
  // Is told how many new rows there were. May be null.
  std::optional<int64_t>* new_rows = nullptr;
  Schema* new_schema = nullptr;  // Likewise, their columns before any conversion.
  size_t memory_bytes = size_t{64} << 20;
};

// Gives, for each key, the new row if there is one and else the old. They come in one split, in the
// order of the keys' bytes. Refuses a NULL key, and one that either side has twice.
// Only new rows are ever set aside as bad, and before they are merged, so the old ones then stay.
//
// `older` is pinned with the merge's columns as `sink_schema`. The increment is that of `newer`.
// Whoever replaces the old rows must see to it that they have not changed meanwhile.
std::unique_ptr<Source> MakeMergeSource(std::unique_ptr<Source> older,
                                        std::unique_ptr<Source> newer, MergeSpec spec, Rules rules);

}  // namespace ladle
