#include <algorithm>
#include <utility>

#include "files/serde/kinds.h"
#include "values/rejection.h"
#include "values/unread.h"

namespace ladle::serde {

FieldsDecoder::FieldsDecoder(const HiveText& format, size_t column_count,
                             std::vector<Wanted> wanted, Rules rules)
    : column_count_(column_count),
      is_strict_(format.strict && !rules.allowed.Has(Loss::kFieldCount)),
      is_plain_(!format.escape),
      wanted_(std::move(wanted)),
      rules_(std::move(rules)) {
  size_t needed = format.strict ? column_count : 0;
  for (const Wanted& column : wanted_) needed = std::max<size_t>(needed, column.position + 1);
  // The second field shows that the delimiter is right.
  fields_.resize(needed == 1 ? std::min<size_t>(column_count, 2) : needed);
}

Result<arrow::ArrayDataVector> FieldsDecoder::Decode(Cells rows, Scratch& scratch) {
  if (fields_.empty()) return arrow::ArrayDataVector();
  for (Wanted& column : wanted_) column.cells.resize(rows.size());
  int64_t long_rows = 0;
  int64_t blank_rows = 0;
  int64_t unsplit_rows = 0;
  for (int64_t row = 0; row < std::ssize(rows); ++row) {
    std::ranges::fill(fields_, std::string_view());
    ARROW_ASSIGN_OR_RAISE(const size_t count, Split(row, rows[row], fields_, scratch));
    if (count != column_count_ && is_strict_) [[unlikely]] {
      ARROW_RETURN_NOT_OK(Reject(row, /*column=*/"", "fields", [&] {
        return AboutRow(row, Error("the row has {} fields for {} columns; name the columns that it "
                                   "has with --columns (--allow {} loads it as Hive shows it)",
                                   count, column_count_, NameOf(Loss::kFieldCount)));
      }));
    }
    if (count > column_count_) ++long_rows;
    if (count < std::min<size_t>(column_count_, 2))
      ++(rows[row].empty() ? blank_rows : unsplit_rows);
    for (Wanted& column : wanted_) column.cells[row] = fields_[column.position];
  }
  if (long_rows > 0) Unread::Note(Loss::kFieldCount, "lines with more fields than the table");
  rules_.summary->Count("Lines whose surplus fields were dropped", long_rows);
  rules_.summary->Count("Blank lines that were read as rows", blank_rows);
  rules_.summary->Count("Lines that lack the table's field delimiter", unsplit_rows);
  rules_.summary->Count(objection_, std::exchange(objections_, 0));

  arrow::ArrayDataVector columns;
  for (Wanted& column : wanted_) {
    ARROW_ASSIGN_OR_RAISE(columns.emplace_back(),
                          column.decoder->Decode(column.cells, is_plain_, scratch));
  }
  return columns;
}

Status FieldsDecoder::Object(int64_t row, std::string_view problem, std::string_view outcome) {
  if (!is_strict_) {
    Unread::Note(Loss::kFieldCount, "a line where {}", problem);
    if (objections_++ == 0)
      objection_ = fmt::format("Lines where {}, so that {}", problem, outcome);
    return Status::OK();
  }
  return Reject(row, /*column=*/"", problem, [&] {
    return AboutRow(row, Error("{}; correct the line (with --allow {}, {}, as in Hive)", problem,
                               NameOf(Loss::kFieldCount), outcome));
  });
}

}  // namespace ladle::serde
