#include "files/text/reader.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/strings.h"
#include "files/jdbc_types.h"
#include "files/large_objects/side_files.h"
#include "files/serde/rows.h"
#include "files/text/decoder.h"
#include "files/text/diagnosis.h"
#include "files/text/records.h"
#include "values/fixed_reading.h"
#include "values/original.h"
#include "values/rejection.h"
#include "values/unread.h"

namespace ladle::text {
namespace {

// What to do about a line that has not one field for each column.
enum class OddLines { kRefuse, kRefuseHeaderToo, kCount };

// Spreadsheets save an empty row as delimiters alone. That is no row of this table if a column
// would have had a value or its marker.
bool ExcludesEmptyRows(const SqoopText& format, const Schema& schema) {
  return std::ranges::any_of(schema, [&](const Column& column) {
    return column.type.kind != Kind::kString && column.type.kind != Kind::kBinary &&
           DeclaredMarker(format, column) != "";
  });
}
bool ExcludesEmptyRows(const auto& /*format*/, const Schema& /*schema*/) { return false; }

// Room for rows is set up for each range, and a small file needs little.
size_t MostRows(const Schema& columns, const DataFile& file) {
  return std::min(BatchRows(columns), std::clamp<int64_t>(file.size, 64, 3072));
}

class TextReader final : public Reader {
 public:
  template <typename Dialect>
  static Result<std::unique_ptr<Reader>> Open(const FileRange& range, const Dialect& format,
                                              const Schema& schema, RecordReader::Options options,
                                              OddLines odd_lines, const Rules& rules) {
    auto reader = std::make_unique<TextReader>();
    Schema columns;
    for (const int position : options.wanted) {
      columns.push_back(schema[position]);
      ARROW_ASSIGN_OR_RAISE(reader->decoders_.emplace_back(),
                            MakeDecoder(columns.back(), format, rules));
    }
    ARROW_ASSIGN_OR_RAISE(options.syntax, Syntax::Of(format));
    options.max_rows = MostRows(columns, range.file);
    options.sets_rows_aside = rules.sets_rows_aside;
    if (rules.sets_rows_aside) {
      reader->make_text_decoder_ = [format] {
        return MakeDecoder({.type = Type::Of(Kind::kString)}, format, Rules());
      };
    }
    reader->schema_ = schema;
    reader->wanted_ = options.wanted;
    reader->arrow_schema_ = ToArrow(columns);
    reader->syntax_ = options.syntax;
    reader->odd_lines_ = rules.allowed.Has(Loss::kFieldCount) ? OddLines::kCount : odd_lines;
    reader->counts_short_lines_ = odd_lines != OddLines::kCount;
    if (reader->odd_lines_ != OddLines::kCount && ExcludesEmptyRows(format, schema)) {
      reader->empty_row_bytes_ = (schema.size() - 1) * options.syntax.field_delimiter.size();
    }
    reader->summary_ = rules.summary;
    ARROW_ASSIGN_OR_RAISE(reader->records_, RecordReader::Open(range, std::move(options)));
    return reader;
  }

  Result<Batch> Next() override {
    ARROW_ASSIGN_OR_RAISE(const size_t rows, records_->Next());
    if (rows == 0) return nullptr;
    const Status& fault = records_->fault();
    ARROW_RETURN_NOT_OK(fault.ok() ? CheckLines()
                                   : Reject(0, "", "quotes", [&] { return WithLine(0, fault); }));

    scratch_.Clear();
    const RowContext lines = {
        .advice = [this](int64_t row) { return AdviseOnField(LineAt(row), syntax_); },
        .amend = std::bind_front(&TextReader::WithLine, this)};
    arrow::ArrayDataVector columns;
    for (size_t i = 0; i < wanted_.size(); ++i) {
      // Decoding changes the cells, so a column that is wanted twice is decoded once.
      const size_t first = std::ranges::find(wanted_, wanted_[i]) - wanted_.begin();
      const auto decode = [&] {
        return decoders_[i]->Decode(records_->Column(wanted_[i]), records_->is_plain(), scratch_);
      };
      ARROW_ASSIGN_OR_RAISE(ColumnData column, first < i ? columns[first] : Within(lines, decode));
      columns.push_back(std::move(column));
    }
    return arrow::RecordBatch::Make(arrow_schema_, static_cast<int64_t>(rows), std::move(columns));
  }

  std::string Locate(int64_t row) override { return records_->Locate(row); }

 private:
  OddLine LineAt(size_t row) const {
    return {records_->TextOf(row), records_->records()[row].fields,
            row == 0 && records_->starts_file()};
  }

  Result<Original::Fields> FieldsOf(std::string_view line) const {
    Scratch scratch;
    std::vector<std::string_view> cells;
    if (SplitLine(line, syntax_, scratch, cells) != Splitter::Outcome::kRecord)
      return Status::Invalid("no fields");
    ARROW_ASSIGN_OR_RAISE(const auto decoder, make_text_decoder_());
    Rejections rejections(Rejections::Grouping::kNone);
    ARROW_ASSIGN_OR_RAISE(const ColumnData data, decoder->Decode(cells, false, scratch));
    const ColumnView texts(*data);
    Original::Fields fields(cells.size());
    for (int64_t i = 0; i < texts.rows(); ++i) {
      if (!texts.IsNull(i)) fields[i] = texts.Bytes(i);
    }
    for (const Rejections::Group& one : rejections.Take()) {
      const TextOrNull* value = RefusedValueOf(one.first);
      if (value == nullptr) return one.first;
      fields[RowOf(one.first).value_or(0)] = *value;
    }
    return fields;
  }

  // A line with a field for each column stays a line, lest a header be loaded as it is.
  Status WithLine(int64_t row, const Status& refusal) const {
    if (!make_text_decoder_) return refusal;
    const OddLine line = LineAt(row);
    Original original = {.text = std::string(line.text)};
    for (const Column& column : schema_) original.names.push_back(column.name);
    if (line.fields != schema_.size()) {
      if (auto fields = FieldsOf(line.text); fields.ok()) original.text = *std::move(fields);
    }
    return WithOriginal(refusal, std::move(original));
  }

  template <typename Explain>
  Status RejectLine(int64_t row, std::string_view kind, Explain explain) const {
    return Reject(row, /*column=*/"", kind, [&] {
      const Status refusal = FixedReading::IsOn() ? Error("{}", explain())
                                                  : Error("{} (--allow {} loads it as Sqoop would)",
                                                          explain(), NameOf(Loss::kFieldCount));
      return WithLine(row, AboutRow(row, refusal));
    });
  }

  Status CheckFirstLine() const {
    const OddLine line = LineAt(0);
    const Splitter::Record& record = records_->records()[0];
    if (line.fields == schema_.size() && IsHeader(line.text, schema_, syntax_)) {
      return RejectLine(0, "header", [] {
        return "the line is a header, with the names of the columns; remove it";
      });
    }
    // For a table of one column, nothing else shows that the lines end in another way.
    if (syntax_.lines == Syntax::Lines::kLfOrCrLf && record.next == record.end &&
        line.text.find('\r') != std::string_view::npos && schema_.size() == 1) {
      return AboutRow(0, Error("the file has carriage returns and no line feed; add "
                               R"(--input-lines-terminated-by '\r')"));
    }
    return Status::OK();
  }

  Status CheckLines() {
    if (odd_lines_ == OddLines::kRefuseHeaderToo && records_->starts_file()) {
      ARROW_RETURN_NOT_OK(CheckFirstLine());
    }
    int64_t long_lines = 0;
    int64_t short_lines = 0;
    int64_t blank_lines = 0;
    int64_t unsplit_lines = 0;
    for (const Splitter::Record& record : records_->records()) {
      const size_t row = &record - records_->records().data();
      if (record.fields == schema_.size()) {
        if (record.end - record.begin != empty_row_bytes_) continue;
        ARROW_RETURN_NOT_OK(RejectLine(row, "empty", [] {
          return "the line has no values; remove it, or if empty fields mean NULL, add "
                 "--input-null-non-string ''";
        }));
        continue;
      }
      if (odd_lines_ != OddLines::kCount) {
        const std::string_view kind = record.fields > schema_.size() ? "long"
                                      : record.begin == record.end   ? "blank"
                                                                     : "short";
        ARROW_RETURN_NOT_OK(RejectLine(
            row, kind, [&] { return ExplainFieldCount(LineAt(row), schema_, syntax_); }));
        continue;
      }
      ++(record.fields > schema_.size() ? long_lines : short_lines);
      if (record.fields == 1) ++(record.begin == record.end ? blank_lines : unsplit_lines);
    }
    if (long_lines > 0) Unread::Note(Loss::kFieldCount, "lines with more fields than the table");
    summary_->Count("Lines whose surplus fields were dropped", long_lines);
    if (counts_short_lines_) {
      summary_->Count("Lines whose missing fields are NULL", short_lines);
    } else {
      summary_->Count("Blank lines that were read as rows", blank_lines);
      summary_->Count("Lines that lack the table's field delimiter", unsplit_lines);
    }
    return Status::OK();
  }

  Schema schema_;
  std::vector<int> wanted_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  Syntax syntax_;
  OddLines odd_lines_ = OddLines::kRefuse;
  // Short lines are ordinary in a Hive table that has gained columns.
  bool counts_short_lines_ = true;
  std::optional<size_t> empty_row_bytes_;  // Set if such a line is refused.
  std::shared_ptr<Summary> summary_;
  std::unique_ptr<RecordReader> records_;
  std::vector<std::unique_ptr<ColumnDecoder>> decoders_;
  // Empty unless rows are set aside.
  std::function<Result<std::unique_ptr<ColumnDecoder>>()> make_text_decoder_;
  Scratch scratch_;
};

class Lines final : public serde::RowSource {
 public:
  explicit Lines(std::unique_ptr<RecordReader> records) : records_(std::move(records)) {}

  Result<Cells> Next() override {
    ARROW_RETURN_NOT_OK(records_->Next());
    return records_->Column(0);
  }
  std::string Locate(int64_t row) override { return records_->Locate(row); }

 private:
  std::unique_ptr<RecordReader> records_;
};

}  // namespace

Result<std::unique_ptr<Reader>> OpenReader(const FileRange& range, const SqoopText& format,
                                           const Schema& schema, std::vector<int> wanted,
                                           const Rules& rules) {
  ARROW_ASSIGN_OR_RAISE(const bool has_lobs, HasLobsBeside(range.file));
  const bool hides_commas =
      format.field_delimiter == "," && (has_lobs || std::ranges::any_of(schema, IsLargeObject));
  return TextReader::Open(range, format, schema,
                          {.wanted = std::move(wanted), .hides_lob_commas = hides_commas},
                          OddLines::kRefuseHeaderToo, rules);
}

Result<std::unique_ptr<Reader>> OpenReader(const FileRange& range, const HiveText& format,
                                           const Schema& schema, std::vector<int> wanted,
                                           const Rules& rules) {
  RecordReader::Options options = {.header_lines = format.header_lines,
                                   .footer_lines = format.footer_lines};
  if (serde::IsPlainlyDelimited(format)) {
    options.wanted = std::move(wanted);
    return TextReader::Open(range, format, schema, std::move(options),
                            format.strict ? OddLines::kRefuse : OddLines::kCount, rules);
  }
  ARROW_ASSIGN_OR_RAISE(options.syntax, Syntax::Of(HiveText{.field_delimiter = '\n'}));
  options.wanted = {0};
  options.sets_rows_aside = rules.sets_rows_aside;
  options.max_rows = MostRows(schema, range.file);
  ARROW_ASSIGN_OR_RAISE(auto records, RecordReader::Open(range, std::move(options)));
  return serde::MakeReader(std::make_unique<Lines>(std::move(records)), format, schema, wanted,
                           rules);
}

Result<std::unique_ptr<Reader>> OpenReader(const FileRange& range, const Sqoop2Text& format,
                                           const Schema& schema, const Rules& rules,
                                           Unpack unpack) {
  std::vector<int> all(schema.size());
  std::iota(all.begin(), all.end(), 0);
  return TextReader::Open(range, format, schema,
                          {.wanted = std::move(all), .unpack = std::move(unpack)},
                          format.is_lines ? OddLines::kRefuse : OddLines::kRefuseHeaderToo, rules);
}

}  // namespace ladle::text
