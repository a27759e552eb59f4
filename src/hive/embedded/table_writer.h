// Stages rows as files of a table, for a statement or for a Sink.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/connector.h"
#include "files/format.h"
#include "fs/closer.h"
#include "hive/embedded/catalog_context.h"
#include "hive/embedded/change.h"
#include "hive/embedded/place.h"

namespace ladle::hive::embedded {

// What a table leaves open about its files.
struct FileStyle {
  std::optional<Codec> codec;  // If unset, the table's properties and the settings choose.
  // As in HiveText.
  std::optional<std::string> null_string;
  std::optional<std::string> null_non_string;
};

struct TableTarget {
  Table table;
  // The keys that have no value here take theirs from each row.
  KeyValues keys;
  bool overwrite = false;
  // Whether this change creates the table, so that the catalog's partitions are not its own.
  bool is_new = false;
  FileStyle style;
  // For each of the table's columns, the kind that its values first had. May be empty.
  std::vector<Kind> origins;
  // Partitions that are overwritten in any case, even if they get no rows.
  std::set<std::string> replaced = {};
  // The names that partitions have, such as hour=02, by those that their values would give them.
  std::map<std::string, std::string> spellings = {};

  // Whether this change gives the table and all its partitions more columns.
  bool has_evolved = false;

  bool Overwrites(const std::string& partition) const {
    return overwrite || replaced.contains(partition);
  }

  Result<Place> PlaceOf(const CatalogContext& context, const std::string& partition) const {
    return (is_new ? UsualPlace : PlaceNamed)(context, table, partition);
  }
};

// How the files of one table or partition are written.
struct TableFile {
  Format format;
  Codec codec = Codec::kNone;
  Schema schema;
  Rules rules;

  // For the one that has `storage`.
  static Result<TableFile> For(const CatalogContext& context, const TableTarget& target,
                               const Storage& storage);

  // It is called `name`, with its extension.
  Result<std::unique_ptr<Writer>> Open(const Location& directory, const std::string& name,
                                       Closer* closer = nullptr) const;
  // Refuses what such a file would, and keeps nothing.
  Result<std::unique_ptr<Writer>> OpenTrial() const;
};

// What the writers of one target need to know. Its calls are thread-safe.
class PartitionFiles {
 public:
  PartitionFiles(TableTarget target, int64_t most_partitions, Location staging = {});
  virtual ~PartitionFiles() = default;

  // Takes a partition's name, which is empty for a table without keys.
  virtual Result<TableFile> FileOf(const std::string& partition) = 0;

  // As TableFile::OpenTrial(), for each format that the rows may get.
  Result<std::unique_ptr<Writer>> OpenTrial();

  // As in Sink.
  std::vector<std::string> StagedFiles(const Receipt& receipt) const;

  // Refuses more partitions than the settings allow.
  Status CheckCount(size_t partitions) const;

  const TableTarget& target() const { return target_; }
  bool is_dynamic() const { return LacksValues(target_.keys); }
  int bucket_count() const { return target_.table.storage.buckets.count; }

 protected:
  friend class TableWriter;

  TableTarget target_;
  Schema schema_;
  int64_t most_partitions_;
  Location staging_;
};

// The same as a plain value, for a task, which has no catalog.
struct SharedFiles {
  TableTarget target;
  int64_t most_partitions = 0;
  Location staging;
  TableFile usual;
  std::map<std::string, TableFile> others = {};  // Of partitions that have formats of their own.
};

// All the files that one change writes for one target.
class TableFiles final : public PartitionFiles {
 public:
  static Result<std::unique_ptr<TableFiles>> Begin(const CatalogContext& context, Change& change,
                                                   TableTarget target);

  Result<TableFile> FileOf(const std::string& partition) override;
  Result<SharedFiles> Share();

  // Hands the files of finished writers to the change, and says where the rows go.
  Result<std::string> Deliver(std::span<const Receipt> receipts);

  TableFiles(const CatalogContext& context, Change& change, TableTarget target);

 private:
  // Each takes a partition's name. The first is thread-safe.
  Result<Place> PlaceOf(const std::string& partition);
  Result<Delivery*> DeliveryFor(const std::string& partition);

  const CatalogContext& context_;
  Change& change_;
  std::map<std::string, Delivery> deliveries_;
  std::map<std::string, Storage> joined_;  // Of the partitions that are added to, as first seen.
  bool is_shared_ = false;                 // If so, tasks take any other for the table's format.
  std::mutex catalog_mutex_;
};

// Takes the table's columns, and then the text of each key that rows supply. It has one file open
// at a time, however many partitions there are, so each one's rows should come together.
// For a bucketed table the text of the bucket's number comes last, and must not fall within a
// partition.
class TableWriter final : public Writer {
 public:
  // Each file is to be called `name`, with its extension. `attempt` is unique among the writers.
  static Result<std::unique_ptr<TableWriter>> Open(PartitionFiles& files, std::string name,
                                                   std::string attempt);

  Status Write(const arrow::RecordBatch& batch) override;
  Result<Receipt> Finish() override;

  // Whether it comes back to a partition whose file has been closed, or would have been by then.
  bool GoesBack(const arrow::RecordBatch& batch) const;

  TableWriter(PartitionFiles& files, std::string name, std::string attempt);

 private:
  using KeyTexts = std::vector<std::string>;

  Status OpenFile(const KeyTexts& supplied);
  Status OpenNamed(const std::string& name);
  Status FillBucketsUpTo(int end);
  Status CloseFile();

  PartitionFiles& files_;
  std::string name_;
  std::string attempt_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  std::set<KeyTexts> opened_;
  int64_t file_count_ = 0;
  KeyTexts open_keys_;
  std::string open_partition_;
  std::optional<int> next_bucket_;  // Of that partition.
  Closer closer_;
  std::unique_ptr<Writer> file_;
  Receipt receipt_;
};

}  // namespace ladle::hive::embedded
