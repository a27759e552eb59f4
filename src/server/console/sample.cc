#include "server/console/sample.h"

#include <numeric>

#include "files/directory.h"
#include "files/display/display.h"
#include "hive/functions/printing.h"
#include "values/printer.h"

namespace ladle::server {
namespace {

using nlohmann::json;

std::string Shortened(std::string_view text) {
  if (text.size() <= kValueBytes) return std::string(text);
  size_t end = kValueBytes;
  while (end > kValueBytes - 3 && (text[end] & 0xC0) == 0x80) --end;
  return fmt::format("{}…", text.substr(0, end));
}

json AsLines(std::string_view text, bool is_whole) {
  json lines = json::array();
  while (!text.empty() && lines.size() < kPreviewRows) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const bool is_cut = !is_whole && line.size() == text.size();
    if (is_cut && line.size() <= kValueBytes) break;
    lines.push_back(Shortened(line));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return {{"lines", std::move(lines)}, {"more", !text.empty() || !is_whole}};
}

json AsBytes(std::string_view bytes) {
  constexpr size_t kLineBytes = 16;
  json lines = json::array();
  for (size_t at = 0; at < bytes.size() && lines.size() < kPreviewRows; at += kLineBytes) {
    char pairs[3 * kLineBytes];
    const std::string_view hex(pairs, PrintHexPairs(pairs, bytes.substr(at, kLineBytes)));
    lines.push_back(fmt::format("{:06x}  {}", at, hex));
  }
  return {{"lines", std::move(lines)}, {"more", bytes.size() > kPreviewRows * kLineBytes}};
}

Result<json> SampleDisplayed(const DataFile& file, const Format& format) {
  std::string start;
  bool is_whole = true;
  const Status shown = Display(file, [&](std::string_view piece) {
    start += piece;
    is_whole = start.size() <= kPreviewRows * kValueBytes;
    return is_whole ? Status::OK() : Status::Cancelled("enough");
  });
  if (is_whole) ARROW_RETURN_NOT_OK(shown);
  const bool is_binary =
      std::holds_alternative<SqoopText>(format) && start.find('\0') < kValueBytes;
  json sample = is_binary ? AsBytes(start) : AsLines(start, is_whole);
  sample["format"] = is_binary ? "binary" : NameOf(format);
  return sample;
}

}  // namespace

RowSample::RowSample(Schema columns, size_t most_rows, size_t& room,
                     std::optional<std::vector<bool>> hive_constants)
    : columns_(std::move(columns)),
      most_rows_(most_rows),
      room_(room),
      hive_constants_(std::move(hive_constants)) {
  if (hive_constants_) hive_constants_->resize(columns_.size());
}

void RowSample::Add(const arrow::RecordBatch& batch) {
  for (int64_t row = 0; row < batch.num_rows(); ++row) {
    is_full_ = rows_.size() == most_rows_ || room_ == 0;
    if (is_full_) return;
    json& cells = rows_.emplace_back(json::array());
    for (int column = 0; column < batch.num_columns(); ++column) {
      const json& cell = cells.emplace_back(Cell(batch, column, row));
      const size_t bytes = cell.is_null() ? 0 : cell.get_ref<const std::string&>().size();
      room_ -= std::min(room_, bytes + sizeof(json));
    }
  }
}

Status RowSample::AddFrom(Reader& reader) {
  while (!is_full_) {
    ARROW_ASSIGN_OR_RAISE(const Batch batch, reader.Next());
    if (batch == nullptr) break;
    Add(*batch);
  }
  return Status::OK();
}

json RowSample::Cell(const arrow::RecordBatch& batch, int column, int64_t row) const {
  const Type& type = columns_[column].type;
  const arrow::ArrayData& data = *batch.column_data()[column];
  if (type.kind == Kind::kNull || data.IsNull(row)) return nullptr;
  std::string text;
  if (IsNested(type.kind) || (hive_constants_ && type.kind != Kind::kBinary)) {
    hive::PrintCells(type, *data.Slice(row, 1), hive_constants_ && (*hive_constants_)[column],
                     [&](std::optional<std::string_view> cell) { text = cell.value_or(""); });
  } else {
    text = ValueText(type, ColumnView(data), row);
    if (type.kind == Kind::kInstant && text.find(':') != text.npos) text += 'Z';
  }
  return IsNumber(type.kind) ? text : Shortened(text);
}

json RowSample::Json() const {
  json columns = json::array();
  for (const Column& column : columns_) {
    columns.push_back({{"name", column.name},
                       {"type", TypeName(column)},
                       {"numeric", IsNumber(column.type.kind)}});
  }
  return {{"columns", std::move(columns)}, {"rows", rows_}, {"more", is_full_}};
}

Result<json> SampleColumns(const DataFile& file, const Description& description) {
  std::vector<int> all(description.columns->size());
  std::iota(all.begin(), all.end(), 0);
  const Rules rules;
  ARROW_ASSIGN_OR_RAISE(const auto reader, OpenFileReader({file, 0, file.size}, description.format,
                                                          *description.columns, all, rules));
  size_t room = kSampleBytes;
  RowSample rows(*description.columns, kPreviewRows, room);
  ARROW_RETURN_NOT_OK(rows.AddFrom(*reader));
  json sample = rows.Json();
  sample["format"] = NameOf(description.format);
  return sample;
}

Result<json> SampleFile(const DataFile& file) {
  if (file.size == 0) return SampleDisplayed(file, SqoopText());
  // Display() takes more than the readers do, and has the last word on what is wrong with a file.
  if (const auto described = DescribeFile(file, SqoopText());
      described.ok() && described->columns) {
    if (Result<json> rows = SampleColumns(file, *described); rows.ok()) return rows;
  }
  ARROW_ASSIGN_OR_RAISE(const Format format, DetectFormat({file}, SqoopText()));
  return SampleDisplayed(file, format);
}

}  // namespace ladle::server
