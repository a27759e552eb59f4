// A SequenceFile's keys and values, as the toString() of their classes gives them.
#include <array>
#include <bit>
#include <numeric>

#include "base/strings.h"
#include "files/display/formats.h"
#include "files/sequence/container.h"
#include "files/sequence/java_types.h"
#include "files/sequence/rows.h"
#include "files/writables.h"
#include "values/printer.h"

namespace ladle::display {
namespace {

using Text = std::optional<std::string>;

// Takes one value from the front of the bytes.
using TakeWritable = Text (*)(std::string_view&);

template <typename T, typename Bits = T>
Text TakeNumber(std::string_view& bytes) {
  const std::optional<Bits> number = writables::TakeFixed<Bits>(bytes);
  if (!number) return std::nullopt;
  if constexpr (std::is_floating_point_v<T>) {
    return FloatingText(std::bit_cast<T>(*number));
  } else {
    return std::to_string(*number);
  }
}

Text TakeVint(std::string_view& bytes) {
  const std::optional<int64_t> number = writables::TakeVint(bytes);
  return number ? Text(std::to_string(*number)) : std::nullopt;
}

Text TakeBoolean(std::string_view& bytes) {
  const std::optional<uint8_t> byte = writables::TakeFixed<uint8_t>(bytes);
  return byte ? Text(*byte != 0 ? "true" : "false") : std::nullopt;
}

Text TakeHex(std::string_view& bytes) {
  const std::optional<std::string_view> run = writables::TakeBytes(bytes);
  if (!run) return std::nullopt;
  std::string text(3 * run->size(), '\0');
  text.resize(PrintHexPairs(text.data(), *run) - text.data());
  return text;
}

constexpr auto kWritables = std::to_array<std::pair<std::string_view, TakeWritable>>({
    {"Text", [](std::string_view& bytes) { return Text(writables::TakeText(bytes)); }},
    {"NullWritable", [](std::string_view&) { return Text("(null)"); }},
    {"BytesWritable", TakeHex},
    {"BooleanWritable", TakeBoolean},
    {"ByteWritable", TakeNumber<int8_t>},
    {"ShortWritable", TakeNumber<int16_t>},
    {"IntWritable", TakeNumber<int32_t>},
    {"LongWritable", TakeNumber<int64_t>},
    {"VIntWritable", TakeVint},
    {"VLongWritable", TakeVint},
    {"FloatWritable", TakeNumber<float, uint32_t>},
    {"DoubleWritable", TakeNumber<double, uint64_t>},
});

Result<TakeWritable> WritableNamed(const DataFile& file, const std::string& name) {
  for (const auto& [known, take] : kWritables) {
    if (name == fmt::format("org.apache.hadoop.io.{}", known)) return take;
  }
  return Error(
      "{} holds objects of the Java class {}, whose fields it does not describe; if Sqoop wrote "
      "it, export it to a table",
      file.location.url, Shown(name));
}

// The records that Ladle writes for Sqoop's class, one by one, in Sqoop's default text.
class Records {
 public:
  Status Open(const DataFile& file, const sequence::Header& header) {
    ARROW_ASSIGN_OR_RAISE(
        const auto types,
        At(file.location.url, sequence::ParseJavaTypes(header.metadata.at(sequence::kTypesKey))));
    for (const sequence::JavaType type : types) {
      schema_.push_back({.name = std::to_string(schema_.size() + 1), .type = TypeOf(type)});
    }
    std::vector<int> all(schema_.size());
    std::iota(all.begin(), all.end(), 0);
    return sequence::OpenReader({file, 0, file.size}, SequenceFile{header.value_class}, schema_,
                                all, Rules())
        .Value(&reader_);
  }

  Result<std::string> Next() {
    if (batch_ == nullptr || row_ == batch_->num_rows()) {
      batch_ = nullptr;
      ARROW_ASSIGN_OR_RAISE(batch_, reader_->Next());
      if (batch_ == nullptr) return Error("the file has changed while it was read");
      row_ = 0;
    }
    std::string line;
    for (int i = 0; i < batch_->num_columns(); ++i) {
      const ColumnView column(*batch_->column_data(i));
      if (i > 0) line += ',';
      line += column.IsNull(row_) ? "null" : ValueText(schema_[i].type, column, row_);
    }
    ++row_;
    return line;
  }

 private:
  Schema schema_;
  std::unique_ptr<Reader> reader_;
  Batch batch_;
  int64_t row_ = 0;
};

}  // namespace

Status ShowSequenceFile(const DataFile& file, const TakePiece& take) {
  ARROW_ASSIGN_OR_RAISE(auto pairs, sequence::ValueReader::Open({file, 0, file.size}));
  pairs.KeepKeys();
  const sequence::Header& header = pairs.header();
  ARROW_ASSIGN_OR_RAISE(const TakeWritable take_key, WritableNamed(file, header.key_class));
  TakeWritable take_value = nullptr;
  Records records;
  if (header.metadata.contains(sequence::kTypesKey)) {
    ARROW_RETURN_NOT_OK(records.Open(file, header));
  } else {
    ARROW_ASSIGN_OR_RAISE(take_value, WritableNamed(file, header.value_class));
  }
  const auto text_of = [&](TakeWritable take_one, std::string_view bytes,
                           int64_t row) -> Result<std::string> {
    Text text = take_one(bytes);
    if (text && bytes.empty()) return *std::move(text);
    return Error("{}: it is not of the file's class, which may be damaged", pairs.Locate(row));
  };
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const auto values, pairs.Next(SIZE_MAX));
    if (values.empty()) return Status::OK();
    std::string text;
    for (int64_t row = 0; row < std::ssize(values); ++row) {
      ARROW_ASSIGN_OR_RAISE(const std::string key, text_of(take_key, pairs.KeyOf(row), row));
      ARROW_ASSIGN_OR_RAISE(const std::string value, take_value != nullptr
                                                         ? text_of(take_value, values[row], row)
                                                         : records.Next());
      text.append(key).append("\t").append(value).append("\n");
    }
    ARROW_RETURN_NOT_OK(take(text));
  }
}

}  // namespace ladle::display
