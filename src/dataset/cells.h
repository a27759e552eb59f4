// The values of a text file, before any has a type.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "dataset/layout.h"
#include "dataset/records.h"
#include "files/text/bytes.h"
#include "values/rules.h"

namespace ladle::dataset {

// What a file says of a value's type.
enum class Form : uint8_t { kUntold, kString, kNumber, kBoolean, kNested };

struct CellColumn {
  std::string name;
  std::vector<std::string_view> cells;  // Padded. A null data() is NULL.
  std::vector<Form> forms;              // Empty if they are all untold.
};

struct CellBatch {
  std::vector<CellColumn> columns;
  std::vector<int64_t> lines;  // One for each row.
  // Where records pass faults: why each row that has only NULLs for its cells is refused.
  std::vector<Status> faults;
};

class CellReader {
 public:
  virtual ~CellReader() = default;

  // Null at the end. The caller may change the cells.
  virtual Result<CellBatch*> Next() = 0;
};

// The columns with these `names`. The layout must outlive it.
std::unique_ptr<CellReader> ReadCsvCells(RecordReader records, const Layout& layout,
                                         std::span<const std::string> names,
                                         std::shared_ptr<Summary> summary);

// The keys with these `names`; and if it `adds_names`, each other one from where it turns up.
std::unique_ptr<CellReader> ReadJsonCells(RecordReader lines, std::string url,
                                          std::span<const std::string> names, bool adds_names);

// Whether the text is one JSON object or array, with nothing around it.
bool IsNestedJson(std::string_view text);

// The declared type of a column whose objects and arrays are kept as their text.
inline constexpr std::string_view kJsonType = "json";

}  // namespace ladle::dataset
