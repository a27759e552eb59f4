#include "hbase/row_encoder.h"

#include "base/strings.h"
#include "values/rejection.h"

namespace ladle::hbase {
namespace {

using Manner = PutSpec::Manner;

bool IsNull(std::string_view cell) { return cell.data() == nullptr; }

}  // namespace

Result<RowEncoder> RowEncoder::Make(const Encoding& encoding, Takers takers) {
  RowEncoder encoder(encoding, std::move(takers));
  for (const Column& column : encoding.schema) {
    const Column& flat = column.type.kind == Kind::kMap ? column.type.children[1] : column;
    ARROW_ASSIGN_OR_RAISE(CellPrinter printer,
                          CellPrinter::Make(flat, encoding.manner, encoding.rules));
    encoder.columns_.push_back({.printer = std::move(printer)});
  }
  return encoder;
}

Status RowEncoder::Encode(const arrow::RecordBatch& batch) {
  for (size_t i = 0; i < columns_.size(); ++i) {
    ColumnData data = batch.column_data(static_cast<int>(i));
    if (encoding_.schema[i].type.kind == Kind::kMap) {
      columns_[i].map = data.get();
      data = data->child_data[0]->child_data[1];
    }
    ARROW_ASSIGN_OR_RAISE(columns_[i].cells, columns_[i].printer.Print(data));
  }
  for (int64_t row = 0; row < batch.num_rows(); ++row) ARROW_RETURN_NOT_OK(EncodeRow(row));
  if (spared_ > 0) {
    encoding_.rules.summary->Count(
        fmt::format("Rows with no value but their key, which went to the cell {}",
                    *encoding_.placement.spare_cell),
        std::exchange(spared_, 0));
  }
  return Status::OK();
}

Status RowEncoder::Flush() {
  if (call_.rows() > 0) ARROW_RETURN_NOT_OK(takers_.call(call_.Encoded()));
  call_.Clear();
  return Status::OK();
}

Status RowEncoder::RefuseRow(int64_t row, std::string_view kind, const std::string& message) {
  is_refused_ = true;
  return Reject(row, "", kind, [&] { return AboutRow(row, Status::Invalid(message)); });
}

Status RowEncoder::MakeKey(int64_t row) {
  key_.clear();
  for (std::string_view separator; const size_t column : encoding_.placement.key) {
    const std::string_view part = columns_[column].cells[row];
    if (IsNull(part)) {
      return RefuseRow(row, "null key",
                       fmt::format("Could not insert row with null value for row-key column: {}; "
                                   "leave the row out, or choose another key",
                                   encoding_.schema[column].name));
    }
    key_.append(std::exchange(separator, "_")).append(part);
  }
  if (!key_.empty() && key_.size() <= kMostKeyBytes) return Status::OK();
  return RefuseRow(row, "key size",
                   fmt::format("the row key is {}, and must have from 1 to {} bytes; leave the row "
                               "out, or choose another key",
                               key_.empty() ? "empty" : Shown(key_), kMostKeyBytes));
}

Status RowEncoder::Put(int64_t row, size_t column, std::string_view cell, std::string_view value) {
  if (IsNull(value)) {
    if (encoding_.nulls_delete) call_.Delete(cell);
    return Status::OK();
  }
  ++puts_;
  if (kCellOverheadBytes + key_.size() + cell.size() + value.size() <= encoding_.most_cell_bytes) {
    call_.Put(cell, value);
    return Status::OK();
  }
  is_refused_ = true;
  return Reject({row, encoding_.schema[column].name, value,
                 fmt::format("does not fit a cell of {} MB", encoding_.most_cell_bytes >> 20),
                 "if HBase is set to take more, add ?cell-mb=N to the gateway's URL",
                 std::nullopt});
}

Status RowEncoder::PutEntries(int64_t row, const Placement::Place& place) {
  const Texts& texts = columns_[place.column];
  if (texts.map->IsNull(row)) return Status::OK();
  const arrow::ArrayData& entries = *texts.map->child_data[0];
  const ColumnView qualifiers(*entries.child_data[0]);
  const int32_t* offsets = texts.map->GetValues<int32_t>(1) + row;
  for (int64_t entry = entries.offset + offsets[0]; entry < entries.offset + offsets[1]; ++entry) {
    const std::string cell = fmt::format("{}:{}", FamilyOf(place.cell), qualifiers.Bytes(entry));
    if (!cell.starts_with(place.cell)) {
      return RefuseRow(row, "prefix",
                       fmt::format("the column {} holds only keys that start with {}, and not {}",
                                   encoding_.schema[place.column].name,
                                   Shown(QualifierOf(place.cell)), Shown(QualifierOf(cell))));
    }
    ARROW_RETURN_NOT_OK(Put(row, place.column, cell, texts.cells[entry]));
  }
  return Status::OK();
}

Status RowEncoder::PutSpare(int64_t row) {
  if (const std::optional<std::string>& cell = encoding_.placement.spare_cell) {
    ++spared_;
    return Put(row, encoding_.placement.key[0], *cell, key_);
  }
  return RefuseRow(
      row, "no cell",
      fmt::format("the row {} has only NULLs besides its key, and HBase keeps no row without a "
                  "cell; {}",
                  Shown(key_),
                  encoding_.manner == Manner::kSqoop
                      ? "add -D sqoop.hbase.add.row.key=true to store the key in a cell too"
                      : "leave it out, or give it a value"));
}

Status RowEncoder::EncodeRow(int64_t row) {
  is_refused_ = false;
  puts_ = 0;
  ARROW_RETURN_NOT_OK(MakeKey(row));
  if (is_refused_) return Status::OK();
  call_.StartRow(key_);
  for (const Placement::Place& place : encoding_.placement.places) {
    ARROW_RETURN_NOT_OK(
        place.is_map ? PutEntries(row, place)
                     : Put(row, place.column, place.cell, columns_[place.column].cells[row]));
  }
  if (puts_ == 0 && !is_refused_) ARROW_RETURN_NOT_OK(PutSpare(row));
  const std::string_view encoded = call_.EndRow();
  if (encoded.size() > encoding_.most_row_bytes) {
    ARROW_RETURN_NOT_OK(RefuseRow(
        row, "row size",
        fmt::format("the row {} takes {} bytes, and the gateway only {}; if it is framed and set "
                    "to take more, add ?frame-mb=N to its URL",
                    Shown(key_), encoded.size(), encoding_.most_row_bytes)));
  }
  if (is_refused_) {
    call_.DropRow();
    return Status::OK();
  }
  takers_.row(key_, encoded);
  if (call_.size() <= std::min(kCallBytes, encoding_.most_row_bytes)) return Status::OK();

  // The row that fills a call starts the next, so that none passes the limit of a frame.
  const std::string last(encoded);
  call_.DropRow();
  ARROW_RETURN_NOT_OK(Flush());
  call_.AddRow(last);
  return Status::OK();
}

}  // namespace ladle::hbase
