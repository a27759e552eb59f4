// What the files of a source hold, apart from the columns that their directories give.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "dataset/evidence.h"
#include "dataset/spec.h"
#include "engine/connector.h"
#include "files/data_file.h"
#include "values/rules.h"

namespace ladle::dataset {

struct Wanted {
  std::string name;             // As the files have it.
  std::optional<Column> given;  // By a flag, or by the target.
  bool is_flat = false;         // Whether the target has it, and not as a nested column.
};

// Its calls are made in this order. The last two are thread-safe.
class Contents {
 public:
  virtual ~Contents() = default;

  virtual Result<std::vector<std::string>> FindNames(const PinRequest& request) = 0;
  // The columns that the readers give.
  virtual Result<Schema> Choose(std::vector<Wanted> wanted) = 0;
  virtual std::span<const FileRange> ranges() const = 0;
  virtual Result<std::optional<int>> MostReaders() const { return std::nullopt; }
  // For an element of ranges().
  virtual Result<std::unique_ptr<Reader>> Read(const FileRange& range) = 0;
  // Likewise: a parcel of RangeReading.
  virtual Result<Parcel> Share(const FileRange& range) = 0;
};

// Of CSV or JSON Lines. The spec has its kind.
std::unique_ptr<Contents> TextContents(std::vector<DataFile> files, SourceSpec spec, Guess guess,
                                       Rules rules, bool guess_early);

// Of Parquet, ORC or Avro. If it `flattens`, nested columns are JSON text.
std::unique_ptr<Contents> ContainerContents(std::vector<DataFile> files, Format format,
                                            bool flattens, Rules rules);

}  // namespace ladle::dataset
