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

// A file for the table or partition that has `storage`. It is called `name`, with its extension.
Result<std::unique_ptr<Writer>> OpenTableFile(const CatalogContext& context,
                                              const TableTarget& target, const Storage& storage,
                                              const Location& directory, const std::string& name,
                                              Closer* closer = nullptr);

// For a trial: refuses what such a file would, and keeps nothing.
Result<std::unique_ptr<Writer>> OpenTrialFile(const CatalogContext& context, TableTarget target,
                                              const Storage& storage);

// All the files that one change writes for one target.
class TableFiles {
 public:
  static Result<std::unique_ptr<TableFiles>> Begin(const CatalogContext& context, Change& change,
                                                   TableTarget target);

  // Hands the files of finished writers to the change, and says where the rows go.
  Result<std::string> Deliver(std::span<const Receipt> receipts);

  // As OpenTrialFile(), for each format that the rows may get. Thread-safe.
  Result<std::unique_ptr<Writer>> OpenTrial();

  // Refuses more partitions than the settings allow. Thread-safe.
  Status CheckCount(size_t partitions) const;

  const TableTarget& target() const { return target_; }
  bool is_dynamic() const { return LacksValues(target_.keys); }
  int bucket_count() const { return target_.table.storage.buckets.count; }

  TableFiles(const CatalogContext& context, Change& change, TableTarget target);

 private:
  friend class TableWriter;

  // Each takes a partition's name, which is empty for a table without keys. The first two are
  // thread-safe.
  Result<Place> PlaceOf(const std::string& partition);
  Result<std::unique_ptr<Writer>> Open(const std::string& partition, const std::string& name,
                                       Closer& closer);
  Result<Delivery*> DeliveryFor(const std::string& partition);

  const CatalogContext& context_;
  Change& change_;
  TableTarget target_;
  Schema schema_;
  Location staging_;
  std::map<std::string, Delivery> deliveries_;
  std::map<std::string, Storage> joined_;  // Of the partitions that are added to, as first seen.
  std::mutex catalog_mutex_;
};

// Takes the table's columns, and then the text of each key that rows supply. It has one file open
// at a time, however many partitions there are, so each one's rows should come together.
// For a bucketed table the text of the bucket's number comes last, and must not fall within a
// partition.
class TableWriter final : public Writer {
 public:
  // Each file is to be called `name`, with its extension. `attempt` is unique among the writers.
  static Result<std::unique_ptr<TableWriter>> Open(TableFiles& files, std::string name,
                                                   std::string attempt);

  Status Write(const arrow::RecordBatch& batch) override;
  Result<Receipt> Finish() override;

  // Whether it comes back to a partition whose file has been closed, or would have been by then.
  bool GoesBack(const arrow::RecordBatch& batch) const;

  TableWriter(TableFiles& files, std::string name, std::string attempt);

 private:
  using KeyTexts = std::vector<std::string>;

  Status OpenFile(const KeyTexts& supplied);
  Status OpenNamed(const std::string& name);
  Status FillBucketsUpTo(int end);
  Status CloseFile();

  TableFiles& files_;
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
