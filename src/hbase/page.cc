#include "hbase/page.h"

#include "base/unaligned.h"

namespace ladle::hbase {
namespace {

using thrift::Input;
using thrift::Type;

[[noreturn]] void Malformed() {
  Input::Fail(Error("the rows of its reply are not in the form of HBase's Thrift 1"));
}

// The gateway writes a struct's fields in the order of their numbers.
void Expect(Input& input, Type type, int16_t number) {
  if (static_cast<Type>(input.Take<int8_t>()) != type || input.Take<int16_t>() != number)
    Malformed();
}

void ExpectEnd(Input& input) {
  if (input.Take<int8_t>() != 0) Malformed();
}

uint32_t CountOfStructs(Input& input) {
  if (static_cast<Type>(input.Take<int8_t>()) != Type::kStruct) Malformed();
  return input.Take<uint32_t>();
}

std::string_view TakeString(const char*& at) {
  const auto size = Take<uint32_t>(at);
  at += size;
  return {at - size, size};
}

}  // namespace

void Page::Clear() {
  packed_.Truncate(0);
  rows_.clear();
}

void Page::Receive(Input& input, size_t most_bytes) {
  Clear();
  most_bytes_ = most_bytes;
  for (uint32_t left = CountOfStructs(input); left > 0; --left) ReceiveRow(input);
  Index();
}

void Page::ReceiveRow(Input& input) {
  Expect(input, Type::kString, 1);
  ReceiveString(input);
  Expect(input, Type::kList, 3);  // sortedColumns
  const uint32_t count = CountOfStructs(input);
  StoreBytes(packed_.Extend(sizeof(count)), count);
  for (uint32_t i = 0; i < count; ++i) {
    Expect(input, Type::kString, 1);
    ReceiveString(input);
    Expect(input, Type::kStruct, 2);
    Expect(input, Type::kString, 1);
    ReceiveString(input);
    Expect(input, Type::kI64, 2);
    StoreBytes(packed_.Extend(sizeof(int64_t)), input.Take<int64_t>());
    ExpectEnd(input);
    ExpectEnd(input);
  }
  ExpectEnd(input);
}

void Page::ReceiveString(Input& input) {
  const auto size = input.Take<uint32_t>();
  if (packed_.size() + size > most_bytes_) [[unlikely]] {
    Input::Fail(Status::CapacityError("a row is larger than the limit of ", most_bytes_ >> 20,
                                      " MB; read fewer of its cells"));
  }
  input.Read(StoreBytes(packed_.Extend(sizeof(size) + size), size), size);
}

Status Page::Load(const ScratchFile& file, ScratchFile::Block block) {
  Clear();
  ARROW_RETURN_NOT_OK(file.Read(block.offset, {packed_.Extend(block.size), block.size}));
  Index();
  return Status::OK();
}

void Page::Index() {
  cells_.clear();
  row_ends_.clear();
  for (const char* at = packed_.data(); at < packed_.data() + packed_.size();) {
    rows_.push_back({.key = TakeString(at)});
    for (auto left = Take<uint32_t>(at); left > 0; --left)
      cells_.push_back({TakeString(at), TakeString(at), Take<int64_t>(at)});
    row_ends_.push_back(cells_.size());
  }
  for (size_t i = 0, begin = 0; i < rows_.size(); begin = row_ends_[i++])
    rows_[i].cells = std::span(cells_).subspan(begin, row_ends_[i] - begin);
}

}  // namespace ladle::hbase
