// Avro's own JSON encoding, straight from its binary one. Logical types play no part in it.
#include "base/unaligned.h"
#include "files/avro/container.h"
#include "files/avro/encoding.h"
#include "files/avro/schema.h"
#include "files/display/formats.h"
#include "files/writables.h"

namespace ladle::display {
namespace {

using avro::Base;
using avro::Node;
using avro::TakeLong;

// Values of no bytes, such as nulls, could otherwise be claimed without end.
constexpr int64_t kMostEmptyValues = int64_t{1} << 24;

// Each call takes one value from the front of the bytes, and returns false if there is none.
class Printer {
 public:
  Printer(std::string_view bytes, std::string& out) : bytes_(bytes), out_(out) {}

  bool at_end() const { return bytes_.empty(); }

  bool Value(const Node& node) {
    const size_t before = bytes_.size();
    return Tagged(node) && (bytes_.size() < before || ++empty_values_ <= kMostEmptyValues);
  }

 private:
  bool Tagged(const Node& node) {
    if (node.value_tag == Node::kNoTag) return Untagged(node);
    const std::optional<int64_t> branch = TakeLong(bytes_);
    if (branch == node.value_tag / 2) return Branch(node);
    out_ += "null";
    return node.null_tag != Node::kNoTag && branch == node.null_tag / 2;
  }

  bool Branch(const Node& node) {
    if (node.base == Base::kNull) return Untagged(node);
    out_ += '{';
    AppendJsonString(avro::NameOf(node), out_);
    out_ += ':';
    const bool is_whole = Untagged(node);
    out_ += '}';
    return is_whole;
  }

  bool Untagged(const Node& node) {
    switch (node.base) {
      case Base::kNull:
        out_ += "null";
        return true;
      case Base::kBoolean: {
        const std::optional<uint8_t> byte = writables::TakeFixed<uint8_t>(bytes_);
        out_ += byte == 1 ? "true" : "false";
        return byte.value_or(2) <= 1;
      }
      case Base::kInt:
      case Base::kLong: {
        const std::optional<int64_t> number = TakeLong(bytes_);
        out_ += fmt::format_int(number.value_or(0)).c_str();
        return number.has_value();
      }
      case Base::kFloat:
        return Floating<float>();
      case Base::kDouble:
        return Floating<double>();
      case Base::kBytes:
        return Run(TakeLong(bytes_), AppendJsonBytes);
      case Base::kString:
        return Run(TakeLong(bytes_), AppendJsonString);
      case Base::kFixed:
        return Run(node.size, AppendJsonBytes);
      case Base::kEnum: {
        const std::optional<size_t> index = Index(node.symbols.size());
        if (index) AppendJsonString(node.symbols[*index], out_);
        return index.has_value();
      }
      case Base::kArray:
      case Base::kMap:
        return Collection(node);
      case Base::kRecord:
        return Record(node);
      case Base::kUnion: {
        const std::optional<size_t> index = Index(node.parts.size());
        return index && Branch(*node.parts[*index].node);
      }
    }
    return false;
  }

  template <typename T>
  bool Floating() {
    const std::optional<std::string_view> run = writables::TakeRun(bytes_, sizeof(T));
    if (!run) return false;
    AppendJsonNumber(FloatingText(LoadBytes<T>(&run->front())), out_);
    return true;
  }

  bool Run(std::optional<int64_t> size, void (*append)(std::string_view, std::string&)) {
    const std::optional<std::string_view> run = writables::TakeRun(bytes_, size);
    if (run) append(*run, out_);
    return run.has_value();
  }

  std::optional<size_t> Index(size_t count) {
    const auto index = static_cast<size_t>(TakeLong(bytes_).value_or(-1));
    return index < count ? std::optional(index) : std::nullopt;
  }

  bool Collection(const Node& node) {
    const bool is_map = node.base == Base::kMap;
    out_ += is_map ? '{' : '[';
    for (const size_t start = out_.size();;) {
      const std::optional<int64_t> count = TakeLong(bytes_);
      // A negative count comes with a size in bytes.
      if (!count || (*count < 0 && !TakeLong(bytes_))) return false;
      if (*count == 0) break;
      for (int64_t left = *count; left != 0; left += left < 0 ? 1 : -1) {
        if (out_.size() > start) out_ += ',';
        if (is_map && !Run(TakeLong(bytes_), AppendJsonString)) return false;
        if (is_map) out_ += ':';
        if (!Value(*node.parts[0].node)) return false;
      }
    }
    out_ += is_map ? '}' : ']';
    return true;
  }

  bool Record(const Node& node) {
    out_ += '{';
    for (const avro::Part& field : node.parts) {
      if (&field != node.parts.data()) out_ += ',';
      AppendJsonString(field.name, out_);
      out_ += ':';
      if (!Value(*field.node)) return false;
    }
    out_ += '}';
    return true;
  }

  std::string_view bytes_;
  std::string& out_;
  int64_t empty_values_ = 0;
};

}  // namespace

Status ShowAvro(const DataFile& file, const TakePiece& take) {
  ARROW_ASSIGN_OR_RAISE(auto blocks, avro::BlockReader::Open({file, 0, file.size}));
  ARROW_ASSIGN_OR_RAISE(const auto schema,
                        At(file.location.url, avro::ParseSchema(blocks.Note(avro::kSchemaKey))));
  std::string records;
  std::string text;
  while (!blocks.at_end()) {
    records.clear();
    text.clear();
    ARROW_ASSIGN_OR_RAISE(int64_t count, blocks.Next(records));
    Printer printer(records, text);
    for (; count > 0 && printer.Value(*schema); --count) {
      text += '\n';
      ARROW_RETURN_NOT_OK(PassOn(text, take));
    }
    if (count > 0 || !printer.at_end()) {
      return blocks.Damaged("a block does not hold the records that it claims");
    }
    ARROW_RETURN_NOT_OK(take(text));
  }
  return Status::OK();
}

}  // namespace ladle::display
