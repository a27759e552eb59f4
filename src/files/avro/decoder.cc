#include "files/avro/decoder.h"

#include <algorithm>
#include <string>
#include <utility>

#include <arrow/array.h>
#include <arrow/array/util.h>
#include <arrow/type.h>
#include <arrow/util/bit_util.h>

#include "base/strings.h"
#include "files/avro/columns.h"
#include "files/text/offsets.h"
#include "values/unread.h"

namespace ladle::avro {
namespace {

// `expected` is the same value in the reader's schema, if there is one.
Result<std::unique_ptr<Decoder>> MakeDecoder(const Node& written, const Node* expected,
                                             const Column& target, const Reading& reading);

std::shared_ptr<arrow::Buffer> ValidityOf(std::span<const Cell> cells) {
  std::vector<uint8_t> bits(arrow::bit_util::BytesForBits(std::ssize(cells)));
  for (int64_t row = 0; row < std::ssize(cells); ++row) {
    arrow::bit_util::SetBitTo(bits.data(), row, cells[row] != nullptr);
  }
  return arrow::Buffer::FromVector(std::move(bits));
}

class NullDecoder final : public Decoder {
 public:
  explicit NullDecoder(const Type& type) : type_(ToArrow(type)) {}

  Result<ColumnData> Decode(std::span<const Cell> cells, const char* /*end*/) override {
    ARROW_ASSIGN_OR_RAISE(const auto nulls, arrow::MakeArrayOfNull(type_, std::ssize(cells)));
    return nulls->data();
  }

 private:
  std::shared_ptr<arrow::DataType> type_;
};

// Takes the cells of records, and gives the same value for each.
class DefaultDecoder final : public Decoder {
 public:
  DefaultDecoder(const Node& node, std::string encoded, std::unique_ptr<Decoder> inner)
      : encoded_(std::move(encoded.append(ColumnBuilder::kPadding, '\0'))),
        end_(encoded_.data() + encoded_.size() - ColumnBuilder::kPadding),
        inner_(std::move(inner)) {
    PassValue(node, encoded_.data(), end_, value_);
  }

  Result<ColumnData> Decode(std::span<const Cell> records, const char* /*end*/) override {
    cells_.clear();
    for (const Cell record : records) cells_.push_back(record == nullptr ? nullptr : value_);
    return inner_->Decode(cells_, end_);
  }

 private:
  std::string encoded_;
  const char* end_;
  Cell value_ = nullptr;
  std::unique_ptr<Decoder> inner_;
  std::vector<Cell> cells_;
};

class StructDecoder final : public Decoder {
 public:
  StructDecoder(RecordDecoder record, const Type& type)
      : record_(std::move(record)), type_(ToArrow(type)) {}

  Result<ColumnData> Decode(std::span<const Cell> cells, const char* end) override {
    record_.Start(cells.size());
    for (size_t row = 0; row < cells.size(); ++row) {
      if (cells[row] == nullptr) {
        record_.SetNull(row);
      } else {
        record_.Split(cells[row], end, row);
      }
    }
    ARROW_ASSIGN_OR_RAISE(auto fields, record_.Finish(cells.size(), end));
    return arrow::ArrayData::Make(type_, std::ssize(cells), {ValidityOf(cells)}, std::move(fields));
  }

 private:
  RecordDecoder record_;
  std::shared_ptr<arrow::DataType> type_;
};

// Of an array, or with `keys` of a map.
class ItemsDecoder final : public Decoder {
 public:
  ItemsDecoder(const Node& item, const Type& type, std::unique_ptr<Decoder> keys,
               std::unique_ptr<Decoder> values)
      : item_(item), type_(ToArrow(type)), keys_(std::move(keys)), values_(std::move(values)) {}

  Result<ColumnData> Decode(std::span<const Cell> cells, const char* end) override {
    key_cells_.clear();
    value_cells_.clear();
    std::vector<int32_t> offsets = {0};
    const auto split = [&](const char* at) {
      if (keys_) at = PassBytes(key_cells_.emplace_back(at), end);
      return PassValue(item_, at, end, value_cells_.emplace_back());
    };
    for (const Cell cell : cells) {
      if (cell != nullptr) PassItems(cell, end, split);
      offsets.push_back(static_cast<int32_t>(value_cells_.size()));
    }
    ARROW_ASSIGN_OR_RAISE(const ColumnData items,
                          Within(text::ElementsAt(offsets), [&] { return DecodeItems(end); }));
    return arrow::ArrayData::Make(
        type_, std::ssize(cells),
        {ValidityOf(cells), arrow::Buffer::FromVector(std::move(offsets))}, {items});
  }

 private:
  Result<ColumnData> DecodeItems(const char* end) {
    ARROW_ASSIGN_OR_RAISE(ColumnData values, values_->Decode(value_cells_, end));
    if (!keys_) return values;
    ARROW_ASSIGN_OR_RAISE(const ColumnData keys, keys_->Decode(key_cells_, end));
    return arrow::ArrayData::Make(type_->field(0)->type(), keys->length, {nullptr}, {keys, values},
                                  0);
  }

  const Node& item_;
  std::shared_ptr<arrow::DataType> type_;
  std::unique_ptr<Decoder> keys_;
  std::unique_ptr<Decoder> values_;
  std::vector<Cell> key_cells_;
  std::vector<Cell> value_cells_;
};

Result<std::unique_ptr<Decoder>> MakeDecoder(const Node& written, const Node* expected,
                                             const Column& target, const Reading& reading) {
  const Type& type = target.type;
  const auto expected_part = [&](size_t i) {
    const bool has = expected != nullptr && expected->base == written.base;
    return has && i < expected->parts.size() ? &expected->parts[i] : nullptr;
  };
  if (written.base == Base::kNull) return std::make_unique<NullDecoder>(type);
  if (written.base == Base::kRecord && type.kind == Kind::kStruct) {
    RecordDecoder record(written);
    for (size_t i = 0; i < type.children.size(); ++i) {
      ARROW_RETURN_NOT_OK(
          At("column " + target.name, record.Resolve(expected_part(i), type.children[i], reading)));
    }
    return std::make_unique<StructDecoder>(std::move(record), type);
  }
  const bool is_map = written.base == Base::kMap && type.kind == Kind::kMap;
  if (!is_map && (written.base != Base::kArray || type.kind != Kind::kList)) {
    return MakeFlatDecoder(written, target, reading);
  }
  static const Node key_node = {.base = Base::kString};
  std::unique_ptr<Decoder> keys;
  if (is_map) {
    ARROW_ASSIGN_OR_RAISE(
        keys,
        MakeFlatDecoder(key_node, {.name = target.name, .type = type.children[0].type}, reading));
  }
  const Node& item = *written.parts[0].node;
  const Part* expected_item = expected_part(0);
  ARROW_ASSIGN_OR_RAISE(
      auto values, MakeDecoder(item, expected_item != nullptr ? expected_item->node.get() : nullptr,
                               {.name = target.name, .type = type.children.back().type}, reading));
  return std::make_unique<ItemsDecoder>(item, type, std::move(keys), std::move(values));
}

// Hive's names are in lower case, while a file's need not be.
std::optional<size_t> FindField(const Node& record, const Part& wanted) {
  const std::vector<Part>& fields = record.parts;
  auto found = std::ranges::find(fields, wanted.name, &Part::name);
  if (found == fields.end()) {
    found = std::ranges::find_first_of(fields, wanted.aliases, {}, &Part::name);
  }
  if (found == fields.end()) {
    found = std::ranges::find_if(
        fields, [&](const Part& field) { return EqualsIgnoringCase(field.name, wanted.name); });
  }
  if (found == fields.end()) return std::nullopt;
  return found - fields.begin();
}

}  // namespace

RecordDecoder::RecordDecoder(const Node& written) : written_(written) {
  fields_.reserve(written.parts.size());
  for (const Part& field : written.parts) fields_.push_back({*field.node});
}

Status RecordDecoder::Add(size_t field, const Column& target, const Reading& reading) {
  ARROW_ASSIGN_OR_RAISE(auto decoder, MakeDecoder(fields_[field].node, nullptr, target, reading));
  wanted_.push_back({field, std::move(decoder)});
  return Status::OK();
}

Status RecordDecoder::Resolve(const Part* expected, const Column& target, const Reading& reading) {
  Wanted& wanted = wanted_.emplace_back();
  const Node* node = expected != nullptr ? expected->node.get() : nullptr;
  wanted.field = expected != nullptr ? FindField(written_, *expected)
                                     : FindField(written_, {.name = target.name});
  if (wanted.field) {
    return MakeDecoder(fields_[*wanted.field].node, node, target, reading).Value(&wanted.decoder);
  }
  if (expected == nullptr) {
    wanted.decoder = std::make_unique<NullDecoder>(target.type);
    return Status::OK();
  }
  ARROW_ASSIGN_OR_RAISE(std::string encoded, EncodeDefault(*expected));
  ARROW_ASSIGN_OR_RAISE(auto inner, MakeDecoder(*node, node, target, reading));
  wanted.decoder = std::make_unique<DefaultDecoder>(*node, std::move(encoded), std::move(inner));
  return Status::OK();
}

void RecordDecoder::Start(size_t max_rows) {
  if (max_rows < starts_.size()) return;
  for (size_t i = 0; Unread::IsWatched() && i < fields_.size(); ++i) {
    if (std::ranges::count(wanted_, std::optional(i), &Wanted::field) == 0)
      Unread::Note(Loss::kFieldCount, "the field {}, which the table lacks",
                   written_.parts[i].name);
  }
  // An odd length keeps the cells of a row out of each other's way in the cache.
  const size_t stride = max_rows / 8 * 8 + 24;
  starts_.resize(stride);
  cells_.resize(stride * (wanted_.size() + 1));
  // The fields that nobody wants share the first stretch.
  for (Field& field : fields_) field.cells = cells_.data();
  for (Cell* next = cells_.data(); const Wanted& wanted : wanted_) {
    next += stride;
    if (wanted.field) fields_[*wanted.field].cells = next;
  }
}

void RecordDecoder::SetNull(size_t row) {
  starts_[row] = nullptr;
  for (const Field& field : fields_) field.cells[row] = nullptr;
}

Result<arrow::ArrayDataVector> RecordDecoder::Finish(size_t rows, const char* end) {
  arrow::ArrayDataVector columns;
  for (const Wanted& wanted : wanted_) {
    const Cell* cells = wanted.field ? fields_[*wanted.field].cells : starts_.data();
    ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), wanted.decoder->Decode({cells, rows}, end));
  }
  return columns;
}

}  // namespace ladle::avro
