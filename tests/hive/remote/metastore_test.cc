#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "hive/catalog/storage.h"
#include "hive/remote/metastore_records.h"
#include "hive/remote/metastore_steps.h"
#include "hive/syntax/parser.h"
#include "tests/support/status.h"

namespace ladle::hive {
namespace {

using testing::ElementsAre;

Table Orders() {
  Table table = {.database = "shop",
                 .name = "orders",
                 .columns = {{"lines", Must(ParseType("map<string,array<decimal(5,2)>>")), "é"},
                             {.name = "odd", .foreign_type = "uniontype<int,string>"}},
                 .partition_keys = {{"day", Must(ParseType("date")), ""}},
                 .storage = Must(StoredAs("textfile"))};
  table.storage.location = "elsewhere://host/orders";
  return table;
}

std::vector<std::string> KindsOf(const std::vector<Step>& steps) {
  std::vector<std::string> kinds;
  kinds.reserve(steps.size());
  for (const Step& step : steps) kinds.push_back(step.kind);
  return kinds;
}

RC_GTEST_PROP(MetastoreRecords, GiveBackATable,
              (const Properties& properties, const std::vector<std::string>& buckets,
               const std::vector<std::pair<std::string, bool>>& order, bool external)) {
  Table table = Orders();
  table.external = external;
  table.is_in_metastore = true;
  table.properties = table.storage.serde_properties = properties;
  table.storage.buckets = {static_cast<int>(buckets.size()), buckets, order};
  RC_ASSERT(records::ToTable(records::RecordOf(table), FileSystems()) == table);
}

RC_GTEST_PROP(MetastoreClient, PutsEachNameInOneBatch, (const std::vector<std::string>& names)) {
  const auto size = *rc::gen::inRange<size_t>(1, 9);
  std::vector<std::string> joined;
  for (const auto batch : MetastoreClient({.batch_size = size}).Batches(names)) {
    RC_ASSERT(!batch.empty() && batch.size() <= size);
    joined.insert(joined.end(), batch.begin(), batch.end());
  }
  RC_ASSERT(joined == names);
}

TEST(MetastoreSteps, LetTheMetastoreRefuseBeforeAnyFileChanges) {
  const MetastoreAddress address;
  const MetastoreSteps make(address);
  const Table table = Orders();
  const std::vector<std::string> names = {"day=2020-01-01"};
  const std::vector<Rewrite> rewrites = {{"shop", "orders", names[0], /*is_new=*/true}};
  const Step files = {"files", {}};
  EXPECT_THAT(
      KindsOf(make.Arrange({files, make.Add(table, names, {})}, rewrites)),
      ElementsAre("metastore_prepare", "files", "metastore_add_partitions", "metastore_refresh"));
  EXPECT_THAT(KindsOf(make.Arrange({files, make.Create(table)}, {})),
              ElementsAre("metastore_create_table", "files", "metastore_refresh"));
  EXPECT_THAT(KindsOf(make.Arrange({files, make.Drop(table), make.Create(table)}, {})),
              ElementsAre("metastore_prepare", "files", "metastore_drop_table",
                          "metastore_create_table", "metastore_refresh"));
}

}  // namespace
}  // namespace ladle::hive
