// The forms that are written and read by hand, against the Thrift library's.
#include <map>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/big_endian.h"
#include "hbase/mutations.h"
#include "hbase/page.h"

namespace ladle::hbase {
namespace {

using thrift::List;
using thrift::Message;
using thrift::String;
using thrift::Struct;
using thrift::Type;
using thrift::Value;
using Table = std::map<std::string, std::map<std::string, std::string>>;

std::string ReplyOf(const Table& table) {
  std::vector<Value> rows;
  for (const auto& [key, cells] : table) {
    std::vector<Value> columns;
    for (const auto& [name, value] : cells)
      columns.push_back(
          Struct({{1, String(name)}, {2, Struct({{1, String(value)}, {2, thrift::I64(7)}})}}));
    rows.push_back(Struct({{1, String(key)}, {3, List(Type::kStruct, columns)}}));
  }
  return thrift::Encode(
      {Message::kReply, "scannerGetList", 1, Struct({{0, List(Type::kStruct, rows)}})});
}

Status Receive(std::string_view reply, size_t piece_bytes, size_t most_bytes, Page& page) {
  const auto receive = [&]() -> Result<std::string_view> {
    if (reply.empty()) return Status::IOError("the end");
    return TakeBytes(reply, piece_bytes);
  };
  return thrift::Decode(receive, [&](thrift::Input& input) { page.Receive(input, most_bytes); })
      .status();
}

RC_GTEST_PROP(HBasePage, HoldsTheRowsHoweverTheyArrive, (const Table& table)) {
  Page page;
  RC_ASSERT(Receive(ReplyOf(table), *rc::gen::inRange(1, 40), SIZE_MAX, page).ok());
  Table received;
  for (const Row& row : page.rows()) {
    auto& cells = received[std::string(row.key)];
    for (const Cell& cell : row.cells) cells.emplace(cell.name, cell.value);
  }
  RC_ASSERT(received == table);
}

TEST(HBasePage, RefusesAReplyThatIsCutShortOrTooLarge) {
  const std::string reply = ReplyOf({{"key", {{"f:a", std::string(100, 'x')}}}});
  Page page;
  for (size_t size = 0; size < reply.size(); ++size)
    EXPECT_FALSE(Receive(reply.substr(0, size), 16, SIZE_MAX, page).ok());
  EXPECT_TRUE(Receive(reply, 16, 100, page).IsCapacityError());
}

RC_GTEST_PROP(HBaseMutations, AreThriftsOwnBytes, (const Table& table)) {
  Mutations mutations;
  std::vector<Value> rows;
  for (const auto& [key, cells] : table) {
    std::vector<Value> changes;
    mutations.StartRow(key);
    for (const auto& [name, value] : cells) {
      mutations.Put(name, value);
      changes.push_back(Struct({{2, String(name)}, {3, String(value)}}));
      mutations.Delete(name);
      changes.push_back(Struct({{1, thrift::Bool(true)}, {2, String(name)}}));
    }
    mutations.EndRow();
    rows.push_back(Struct({{1, String(key)}, {2, List(Type::kStruct, changes)}}));
  }
  RC_ASSERT(thrift::Encode({Message::kCall, "", 1, Struct(), mutations.Encoded()}) ==
            thrift::Encode({Message::kCall, "", 1, Struct({{2, List(Type::kStruct, rows)}})}));
}

}  // namespace
}  // namespace ladle::hbase
