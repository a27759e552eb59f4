// Each flat part of a nested column is a column of its own in the file, with two levels for each
// entry. One says how many of its ancestors are there, and the other which list it goes on with.
#include "files/parquet/nested_decoder.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include <arrow/array.h>
#include <arrow/array/concatenate.h>
#include <parquet/exception.h>

#include "files/nested_columns.h"
#include "files/text/offsets.h"
#include "values/conversion.h"
#include "values/unread.h"

namespace ladle {
namespace {

using Context = ColumnDecoder::Context;
using parquet::arrow::SchemaField;

constexpr int64_t kLeastEntries = 64;
// A few bytes of a file can stand for billions.
constexpr int64_t kMostItems = 10'000'000;

struct Leaf {
  int index = 0;
  std::unique_ptr<ColumnDecoder> decoder;
  std::shared_ptr<parquet::ColumnReader> chunk;
  int64_t unread = 0;
  // The entries that have been read, of which the first `used` are of the latest rows.
  ColumnDecoder::Levels levels;
  ColumnData values;
  int64_t used = 0;

  Status Advance(int64_t rows) {
    arrow::ArrayVector pieces;
    if (values != nullptr) pieces.push_back(arrow::MakeArray(values)->Slice(used));
    for (auto* own : {&levels.definition, &levels.repetition})
      own->erase(own->begin(), own->begin() + used);
    int64_t row_start = 0;
    for (used = 0;; ++used) {
      if (used == std::ssize(levels.repetition)) {
        if (unread <= 0) break;
        const int64_t count = std::min(unread, std::max({rows, used / 2, kLeastEntries}));
        unread -= count;
        ARROW_ASSIGN_OR_RAISE(const ColumnData piece,
                              decoder->Read(*chunk, count, std::numeric_limits<size_t>::max()));
        pieces.push_back(arrow::MakeArray(piece));
      }
      if (used - row_start > kMostItems)
        return Error("a row has more than {} items in one column; divide it", kMostItems);
      if (levels.repetition[used] != 0) continue;
      if (rows-- == 0) break;
      row_start = used;
    }
    if (rows > 0) throw parquet::ParquetException("a column has too few values");
    ARROW_ASSIGN_OR_RAISE(const auto all, arrow::Concatenate(pieces));
    values = all->data();
    return Status::OK();
  }
};

struct Node {
  Type type;
  parquet::internal::LevelInfo level;
  Leaf* leaf = nullptr;  // Its own, or any below it. Null for a field that the file lacks.
  std::optional<Conversion> conversion;
  std::vector<Node> children;
};

class Decoder final : public NestedDecoder {
 public:
  Status Plan(const SchemaField& stored, const parquet::SchemaDescriptor& leaves,
              const Context& context) {
    return MakeNode(stored, context.target.type, leaves, context).Value(&root_);
  }

  void Enter(const parquet::RowGroupMetaData& group, const OpenChunk& open) override {
    for (const auto& leaf : leaves_) {
      leaf->chunk = open(leaf->index);
      leaf->unread = group.ColumnChunk(leaf->index)->num_values();
    }
  }

  Result<ColumnData> Read(int64_t rows) override {
    for (const auto& leaf : leaves_) ARROW_RETURN_NOT_OK(leaf->Advance(rows));
    return Build(root_, rows);
  }

 private:
  Result<Leaf*> AddLeaf(const SchemaField& stored, const Column& target,
                        const parquet::SchemaDescriptor& leaves, const Context& context) {
    if (!stored.is_leaf()) {
      if (stored.children.empty()) throw parquet::ParquetException("a group has no fields");
      return AddLeaf(stored.children[0], target, leaves, context);
    }
    Leaf& leaf = *leaves_.emplace_back(std::make_unique<Leaf>());
    leaf.index = stored.column_index;
    ARROW_ASSIGN_OR_RAISE(
        leaf.decoder,
        ColumnDecoder::Make(*leaves.Column(leaf.index), {target, context.rules, context.clocks}));
    leaf.decoder->KeepLevels(&leaf.levels);
    return &leaf;
  }

  Result<Node> MakeNode(const SchemaField& stored, const Type& type,
                        const parquet::SchemaDescriptor& leaves, const Context& context) {
    Node node = {.type = type, .level = stored.level_info};
    const std::string& name = context.target.name;
    const arrow::DataType& own = *stored.field->type();
    if (stored.is_leaf() ? IsNested(type.kind) : own.id() != ToArrow(type)->id()) {
      return Error("{} cannot be read as {}; correct the type, or leave it out with --columns",
                   own.ToString(), ToString(type));
    }
    if (stored.is_leaf()) {
      const Column target = {.name = name, .type = type};
      ARROW_ASSIGN_OR_RAISE(node.leaf, AddLeaf(stored, target, leaves, context));
      ARROW_ASSIGN_OR_RAISE(node.conversion,
                            Conversion::Make({{.name = name, .type = node.leaf->decoder->type()}},
                                             {target}, context.rules));
      return node;
    }
    const auto& parts = type.kind == Kind::kMap ? stored.children[0].children : stored.children;
    Schema names;
    for (const SchemaField& part : parts) names.push_back({.name = part.field->name()});
    if (type.kind == Kind::kStruct) Unread::NoteOthers(names, type.children);
    for (const Column& child : type.children) {
      const std::optional<size_t> index =
          type.kind == Kind::kStruct ? FindColumn(names, child.name) : node.children.size();
      Node& part = node.children.emplace_back(Node{.type = child.type});
      if (!index) continue;
      ARROW_ASSIGN_OR_RAISE(part, MakeNode(parts[*index], child.type, leaves, context));
      node.leaf = part.leaf;
    }
    if (node.leaf == nullptr) {
      const Column any = {.name = name, .type = Type::Of(Kind::kBinary)};
      ARROW_ASSIGN_OR_RAISE(node.leaf, AddLeaf(stored, any, leaves, context));
    }
    return node;
  }

  static void CheckCount(size_t found, int64_t expected) {
    if (std::cmp_not_equal(found, expected))
      throw parquet::ParquetException("the parts of a nested column disagree");
  }

  static Result<ColumnData> BuildFlat(Node& node, int64_t count) {
    std::vector<int32_t> entries;
    for (int32_t entry = 0; entry < node.leaf->used; ++entry) {
      if (node.leaf->levels.definition[entry] >= node.level.repeated_ancestor_def_level)
        entries.push_back(entry);
    }
    CheckCount(entries.size(), count);
    ARROW_ASSIGN_OR_RAISE(const ColumnData values, TakeRows(node.leaf->values, std::move(entries)));
    ARROW_ASSIGN_OR_RAISE(const Batch converted,
                          node.conversion->Apply(*arrow::RecordBatch::Make(
                              arrow::schema({arrow::field("", values->type)}), count,
                              arrow::ArrayDataVector{values})));
    return converted->column_data(0);
  }

  static Result<ColumnData> Build(Node& node, int64_t count) {
    if (node.leaf == nullptr || count == 0) {
      ARROW_ASSIGN_OR_RAISE(const auto nulls, arrow::MakeArrayOfNull(ToArrow(node.type), count));
      return nulls->data();
    }
    if (node.conversion) return BuildFlat(node, count);
    const auto& level = node.level;
    const bool is_struct = node.type.kind == Kind::kStruct;
    std::vector<uint8_t> is_valid;
    Elements elements;
    for (int64_t entry = 0; entry < node.leaf->used; ++entry) {
      const int definition = node.leaf->levels.definition[entry];
      const int repetition = node.leaf->levels.repetition[entry];
      if (repetition > level.rep_level || definition < level.repeated_ancestor_def_level) continue;
      // The level of a list is that of its elements.
      if (is_struct || repetition < level.rep_level || is_valid.empty()) {
        is_valid.push_back(definition >= level.def_level - (is_struct ? 0 : 1) ? 1 : 0);
        elements.offsets.push_back(elements.offsets.back());
      }
      if (is_struct || definition >= level.def_level) ++elements.offsets.back();
    }
    CheckCount(is_valid.size(), count);
    for (Node& child : node.children) {
      ARROW_ASSIGN_OR_RAISE(elements.children.emplace_back(),
                            Within(text::ElementsAt(elements.offsets),
                                   [&] { return Build(child, elements.offsets.back()); }));
    }
    ARROW_RETURN_NOT_OK(DropUnusableEntries(node.type, elements));
    return MakeNested(node.type, is_valid, std::move(elements));
  }

  std::vector<std::unique_ptr<Leaf>> leaves_;
  Node root_;
};

}  // namespace

Result<std::unique_ptr<NestedDecoder>> NestedDecoder::Make(const SchemaField& stored,
                                                           const parquet::SchemaDescriptor& leaves,
                                                           const Context& context) {
  auto decoder = std::make_unique<Decoder>();
  ARROW_RETURN_NOT_OK(decoder->Plan(stored, leaves, context));
  return decoder;
}

}  // namespace ladle
