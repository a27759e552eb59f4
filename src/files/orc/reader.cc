#include "files/orc/reader.h"

#include <algorithm>
#include <list>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "files/orc/decoder.h"
#include "files/orc/footer.h"
#include "files/orc/library.h"
#include "files/parquet/field_matching.h"
#include "values/unread.h"

namespace ladle {
namespace {

// For each wanted column, its field in the file, if it has one.
using Matches = std::vector<std::optional<size_t>>;

// Hive before 2.0 called every column _col0, _col1 and so on.
bool LacksNames(const Schema& fields) {
  return std::ranges::all_of(fields, [](const Column& field) {
    constexpr std::string_view kPrefix = "_col";
    return field.name.starts_with(kPrefix) && field.name != kPrefix &&
           field.name.find_first_not_of("0123456789", kPrefix.size()) == std::string::npos;
  });
}

bool IsTransactional(const Schema& fields) {
  return fields.size() == 6 && fields[0].name == "operation" &&
         fields[1].name == "originalTransaction" && fields[5].name == "row";
}

Result<Matches> MatchForExport(const Schema& fields, const Schema& columns) {
  std::vector<std::string> names(fields.size());
  std::ranges::transform(fields, names.begin(), &Column::name);
  ARROW_ASSIGN_OR_RAISE(const std::vector<size_t> found, MatchFields(columns, names));
  return Matches(found.begin(), found.end());
}

Result<Matches> Match(const Schema& fields, const Orc& format, const Schema& schema,
                      std::span<const int> wanted, const Schema& columns) {
  if (IsTransactional(fields)) {
    return Error("the file is of a transactional table; have Hive copy its rows into a plain one");
  }
  const bool by_position =
      format.by_position || (LacksNames(fields) && (format.hive_table || !LacksNames(schema)));
  if (!format.hive_table && !by_position) return MatchForExport(fields, columns);
  if (!format.hive_table && fields.size() != schema.size()) {
    return Error(
        "the file has {} columns with no names, for {}; list theirs in order with --columns",
        fields.size(), schema.size());
  }
  Unread::NoteOthers(fields, schema, by_position);
  Matches matches;
  for (const size_t index : wanted) {
    const auto same_place = index < fields.size() ? std::optional(index) : std::nullopt;
    matches.push_back(by_position ? same_place : FindColumn(fields, schema[index].name));
  }
  return matches;
}

Status NotRows(const Location& file, const orc::Type& type) {
  return Error("{} holds values of {}, and not rows", file.url, type.toString());
}

class NoRows final : public Reader {
 public:
  Result<Batch> Next() override { return nullptr; }
  std::string Locate(int64_t /*row*/) override { return ""; }
};

class OrcReader final : public Reader {
 public:
  OrcReader(const FileRange& range, std::unique_ptr<orc::Reader> file, const Schema& columns)
      : location_(range.file.location), file_(std::move(file)), arrow_schema_(ToArrow(columns)) {}

  Status Start(const FileRange& range, const Schema& columns, const Matches& matches,
               const orc_file::Reading& reading) {
    std::set<uint64_t> selected;
    for (const auto& match : matches) {
      if (match) selected.insert(*match);
    }
    for (size_t i = 0; i < columns.size(); ++i) {
      Field& field = fields_.emplace_back(std::nullopt, orc_file::AllNull(columns[i].type));
      if (!matches[i]) {
        reading.rules.summary->Note(
            fmt::format("Column {}: some files lack it, and give NULL", columns[i].name));
        continue;
      }
      field.vector = std::distance(selected.begin(), selected.find(*matches[i]));
      ARROW_ASSIGN_OR_RAISE(
          field.decode,
          orc_file::MakeDecoder(*file_->getType().getSubtype(*matches[i]), columns[i], reading));
    }
    rows_ = file_->createRowReader(orc::RowReaderOptions()
                                       .include(std::list(selected.begin(), selected.end()))
                                       .range(range.begin, range.end - range.begin)
                                       .forcedScaleOnHive11Decimal(orc_file::kUndeclaredScale));
    const int64_t row_bytes = orc_file::RowBytes(*file_, rows_->getSelectedColumns());
    vectors_ = rows_->createRowBatch(
        std::min<int64_t>(BatchRows(columns), 2 * kBatchBytes / (row_bytes + 1) + 1));
    for (uint64_t i = 0; i < file_->getNumberOfStripes(); ++i) {
      const auto stripe = file_->getStripe(i);
      const auto start = static_cast<int64_t>(stripe->getOffset());
      if (start >= range.begin && start < range.end) rows_left_ += stripe->getNumberOfRows();
    }
    return Status::OK();
  }

  Result<Batch> Next() override {
    return orc_file::Catching(location_, orc_file::kUnreadable, [&]() -> Result<Batch> {
      if (!rows_->next(*vectors_)) {
        // liborc takes a stripe with no rows for the end.
        if (rows_left_ > 0) throw orc::ParseError("its rows end early");
        return nullptr;
      }
      rows_left_ -= vectors_->numElements;
      const auto& root = static_cast<const orc::StructVectorBatch&>(*vectors_);
      arrow::ArrayDataVector columns;
      for (const Field& field : fields_) {
        ARROW_ASSIGN_OR_RAISE(columns.emplace_back(),
                              field.decode(field.vector ? *root.fields[*field.vector] : *vectors_));
      }
      return arrow::RecordBatch::Make(arrow_schema_, root.numElements, std::move(columns));
    });
  }

  std::string Locate(int64_t row) override {
    return fmt::format("{} row {}", location_.url, rows_->getRowNumber() + row + 1);
  }

 private:
  struct Field {
    std::optional<size_t> vector;  // Among those that are read.
    orc_file::Decoder decode;
  };

  Location location_;
  std::unique_ptr<orc::Reader> file_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  std::vector<Field> fields_;
  std::unique_ptr<orc::RowReader> rows_;
  std::unique_ptr<orc::ColumnVectorBatch> vectors_;
  uint64_t rows_left_ = 0;
};

}  // namespace

Result<std::unique_ptr<Reader>> OpenOrcReader(const FileRange& range, const Orc& format,
                                              const Schema& schema, std::span<const int> wanted,
                                              const Rules& rules) {
  const Location& location = range.file.location;
  return orc_file::Catching(
      location, orc_file::kUnreadable, [&]() -> Result<std::unique_ptr<Reader>> {
        auto file = orc_file::OpenInput(range.file);
        orc_file::CheckStripes(*file);
        if (file->getType().getKind() != orc::STRUCT) return NotRows(location, file->getType());
        Schema columns;
        for (const int index : wanted) columns.push_back(schema[index]);
        // Old versions of Hive give a file with no rows no columns either.
        if (file->getNumberOfRows() == 0) return std::make_unique<NoRows>();
        ARROW_ASSIGN_OR_RAISE(const Matches matches,
                              At(location.url, Match(orc_file::FieldsOf(file->getType()), format,
                                                     schema, wanted, columns)));
        const orc_file::Reading reading = {.rules = rules,
                                           .as_hive = format.hive_table,
                                           .julian = orc_file::HasJulianDates(*file)};
        auto reader = std::make_unique<OrcReader>(range, std::move(file), columns);
        ARROW_RETURN_NOT_OK(At(location.url, reader->Start(range, columns, matches, reading)));
        return reader;
      });
}

Result<Description> DescribeOrc(const DataFile& file) {
  return orc_file::Catching(file.location, orc_file::kUnreadable, [&]() -> Result<Description> {
    const auto opened = orc_file::OpenInput(file);
    const orc::Type& row = opened->getType();
    if (row.getKind() != orc::STRUCT) return NotRows(file.location, row);
    Schema columns = orc_file::FieldsOf(row);
    for (size_t i = 0; i < columns.size(); ++i) {
      const std::optional<Type> type = orc_file::TypeOf(*row.getSubtype(i));
      if (type) {
        columns[i].type = *type;
      } else {
        columns[i] = UnreadableColumn(columns[i].name, row.getSubtype(i)->toString());
      }
    }
    return Description{Orc{.by_position = LacksNames(columns)}, columns};
  });
}

Result<int64_t> OrcReaderBytes(const DataFile& file) {
  constexpr int64_t kStreamsPerColumn = 3;
  return orc_file::Catching(file.location, orc_file::kUnreadable, [&]() -> Result<int64_t> {
    const auto opened = orc_file::OpenInput(file);
    const auto block_bytes =
        static_cast<int64_t>(std::min<uint64_t>(opened->getCompressionSize(), 1 << 23));
    return static_cast<int64_t>(opened->getType().getMaximumColumnId()) * kStreamsPerColumn *
           (block_bytes + orc_file::kInputBufferBytes);
  });
}

}  // namespace ladle
