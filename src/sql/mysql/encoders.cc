#include "sql/mysql/encoders.h"

#include <algorithm>
#include <vector>

#include "sql/mysql/types.h"
#include "sql/mysql/wire.h"
#include "values/numbers.h"
#include "values/printer.h"
#include "values/rejection.h"
#include "values/storage.h"

namespace ladle::mysql {
namespace {

// Both forms write one value at a time, as a PrintFunction does.
struct CellWriter {
  PrintFunction write;
  int scale;
};

std::vector<ColumnView> ViewsOf(const arrow::RecordBatch& batch) {
  std::vector<ColumnView> views;
  for (const ColumnData& data : batch.column_data()) views.emplace_back(*data);
  return views;
}

// Hands out room for one row after another in a scratch buffer that stays in cache.
class RowRoom {
 public:
  RowRoom(std::span<const SqlColumn> columns, size_t growth)
      : fixed_bytes_((columns.size() + 1) * (kPrintRoom + 2)), growth_(growth) {
    for (size_t i = 0; i < columns.size(); ++i) {
      if (HasBytes(columns[i].type.kind)) with_bytes_.push_back(i);
    }
  }

  // Calls `write(row, room)`, which returns the end, for each row, and appends what it wrote.
  template <typename Write>
  void Fill(std::span<const ColumnView> views, std::string& out, Write write) {
    size_t used = 0;
    for (int64_t row = 0; row < views[0].rows(); ++row) {
      size_t needed = fixed_bytes_;
      for (const size_t i : with_bytes_) needed += growth_ * views[i].Bytes(row).size();
      if (used + needed > capacity_) Grow(used, used + needed);
      used = write(row, scratch_.get() + used) - scratch_.get();
    }
    out.append(scratch_.get(), used);
    if (capacity_ > 8 * kBatchBytes) {
      scratch_.reset();
      capacity_ = 0;
    }
  }

 private:
  void Grow(size_t used, size_t needed) {
    capacity_ = std::max({needed, 2 * capacity_, kBatchBytes});
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
    std::copy_n(scratch_.get(), used, larger.get());
    scratch_ = std::move(larger);
  }

  size_t fixed_bytes_;
  size_t growth_;
  std::vector<size_t> with_bytes_;
  std::unique_ptr<char[]> scratch_;
  size_t capacity_ = 0;
};

bool NeedsEscape(char c) { return c == '\t' || c == '\n' || c == '\\'; }

bool AnyNeedsEscape(std::string_view bytes) {
  // Without a branch, so that the compiler can use vectors.
  uint8_t any = 0;
  for (const char c : bytes) any |= static_cast<uint8_t>(NeedsEscape(c));
  return any != 0;
}

char* Escape(char* out, std::string_view bytes) {
  for (const char c : bytes) {
    if (NeedsEscape(c)) *out++ = '\\';
    *out++ = c == '\t' ? 't' : c == '\n' ? 'n' : c;
  }
  return out;
}

char* WriteBytes(char* out, const ColumnView& view, int64_t row, int /*scale*/) {
  const std::string_view bytes = view.Bytes(row);
  if (constexpr size_t kShort = ColumnBuilder::kPadding; view.padded() && bytes.size() <= kShort) {
    std::memcpy(out, bytes.data(), kShort);
    return out + bytes.size();
  }
  return std::ranges::copy(bytes, out).out;
}

char* WriteEscaped(char* out, const ColumnView& view, int64_t row, int /*scale*/) {
  return Escape(out, view.Bytes(row));
}

// The server reads a double and narrows it, and the shortest digits of the largest float are more
// than a float can hold.
char* WriteWidenedFloat(char* out, const ColumnView& view, int64_t row, int /*scale*/) {
  return PrintFloating(out, double{view.Get<float>(row)});
}

// As text, 0 would be the year 2000.
char* WriteYear(char* out, const ColumnView& view, int64_t row, int /*scale*/) {
  return PrintPadded(out, view.Get<int16_t>(row), 4);
}

template <typename T>
char* WriteBits(char* out, const ColumnView& view, int64_t row, int size) {
  char bytes[sizeof(uint64_t)];
  StoreBytes(bytes, __builtin_bswap64(view.Get<T>(row)));
  return Escape(out, {std::end(bytes) - size, std::end(bytes)});
}

CellWriter LineWriterFor(const SqlColumn& column, const ColumnView& view) {
  const Kind kind = column.type.kind;
  if (HasBytes(kind)) return {AnyNeedsEscape(view.AllBytes()) ? WriteEscaped : WriteBytes, 0};
  if (kind == Kind::kFloat) return {WriteWidenedFloat, 0};
  const NativeType* native = NativeOf(column);
  if (native != nullptr && native->family == Family::kYear) return {WriteYear, 0};
  if (native != nullptr && native->family == Family::kBit) {
    return {VisitInteger(kind, []<Kind kKind>() { return &WriteBits<Storage<kKind>>; }),
            (native->bits + 7) / 8};
  }
  return {PrinterFor(kind), column.type.scale};
}

class LineEncoder final : public Encoder {
 public:
  explicit LineEncoder(std::span<const SqlColumn> columns) : columns_(columns), room_(columns, 2) {}

  Status Encode(const arrow::RecordBatch& batch, std::string& out) override {
    const std::vector<ColumnView> views = ViewsOf(batch);
    std::vector<CellWriter> writers;
    writers.reserve(views.size());
    for (size_t i = 0; i < views.size(); ++i) {
      writers.push_back(LineWriterFor(columns_[i], views[i]));
    }
    room_.Fill(views, out, [&](int64_t row, char* end) {
      for (size_t i = 0; i < views.size(); ++i) {
        end = views[i].IsNull(row) ? std::copy_n("\\N", 2, end)
                                   : writers[i].write(end, views[i], row, writers[i].scale);
        *end++ = '\t';
      }
      end[-1] = '\n';
      return end;
    });
    return Status::OK();
  }

 private:
  std::span<const SqlColumn> columns_;
  RowRoom room_;
};

template <typename T, typename Sent>
char* SendNumber(char* out, const ColumnView& view, int64_t row, int /*scale*/) {
  return StoreBytes(out, Sent{view.Get<T>(row)});
}

char* SendDecimal(char* out, const ColumnView& view, int64_t row, int scale) {
  char* end = PrintDecimal(out + 1, view.Get<Int128>(row), scale);
  *out = static_cast<char>(end - out - 1);
  return end;
}

char* SendBytes(char* out, const ColumnView& view, int64_t row, int scale) {
  return WriteBytes(StoreSize(out, view.Bytes(row).size()), view, row, scale);
}

char* StoreDate(char* out, int64_t days) {
  const CivilDate date = ToCivil(static_cast<int32_t>(days));
  return StoreBytes(out, static_cast<uint32_t>(date.year | date.month << 16 | date.day << 24));
}

char* StoreTimeOfDay(char* out, int64_t micros) {
  const int64_t seconds = micros / kMicrosPerSecond;
  for (const int64_t part : {seconds / 3600, seconds / 60 % 60, seconds % 60}) {
    *out++ = static_cast<char>(part);
  }
  return StoreBytes(out, static_cast<uint32_t>(micros % kMicrosPerSecond));
}

char* SendDate(char* out, const ColumnView& view, int64_t row, int /*scale*/) {
  return StoreDate(StoreSize(out, 4), view.Get<int32_t>(row));
}

char* SendTimestamp(char* out, const ColumnView& view, int64_t row, int /*scale*/) {
  const auto micros = view.Get<int64_t>(row);
  const int64_t days = FloorDivide(micros, kMicrosPerDay);
  return StoreTimeOfDay(StoreDate(StoreSize(out, 11), days), micros - days * kMicrosPerDay);
}

char* SendTime(char* out, const ColumnView& view, int64_t row, int /*scale*/) {
  const auto micros = view.Get<int64_t>(row);
  out = StoreBytes(StoreSize(out, 12), micros < 0);
  out = StoreBytes(out, static_cast<uint32_t>(std::abs(micros) / kMicrosPerDay));
  return StoreTimeOfDay(out, std::abs(micros) % kMicrosPerDay);
}

struct Parameter {
  uint16_t type;
  PrintFunction write;
};

Parameter ParameterFor(const SqlColumn& column) {
  constexpr uint16_t kUnsigned = 0x8000;
  switch (column.type.kind) {
    case Kind::kInt8:
      return {MYSQL_TYPE_TINY, SendNumber<int8_t, int8_t>};
    case Kind::kInt16:
      return {MYSQL_TYPE_SHORT, SendNumber<int16_t, int16_t>};
    case Kind::kInt32:
      return {MYSQL_TYPE_LONG, SendNumber<int32_t, int32_t>};
    case Kind::kInt64:
      return {MYSQL_TYPE_LONGLONG, SendNumber<int64_t, int64_t>};
    case Kind::kUInt64:
      return {MYSQL_TYPE_LONGLONG | kUnsigned, SendNumber<uint64_t, uint64_t>};
    case Kind::kFloat:
      return {MYSQL_TYPE_DOUBLE, SendNumber<float, double>};
    case Kind::kDouble:
      return {MYSQL_TYPE_DOUBLE, SendNumber<double, double>};
    case Kind::kDecimal:
      return {MYSQL_TYPE_NEWDECIMAL, SendDecimal};
    case Kind::kNumeric:
      return {MYSQL_TYPE_NEWDECIMAL, SendBytes};
    case Kind::kDate:
      return {MYSQL_TYPE_DATE, SendDate};
    case Kind::kTime:
      return {MYSQL_TYPE_TIME, SendTime};
    case Kind::kTimestamp:
    case Kind::kInstant:
      return {MYSQL_TYPE_DATETIME, SendTimestamp};
    case Kind::kBinary:
      return {MYSQL_TYPE_BLOB, SendBytes};
    default:
      return {MYSQL_TYPE_VAR_STRING, SendBytes};
  }
}

class ParameterEncoder final : public Encoder {
 public:
  ParameterEncoder(std::span<const SqlColumn> columns, size_t most_row_bytes)
      : room_(columns, 1), most_row_bytes_(most_row_bytes) {
    for (const SqlColumn& column : columns) {
      writers_.push_back({ParameterFor(column).write, column.type.scale});
    }
  }

  Status Encode(const arrow::RecordBatch& batch, std::string& out) override {
    const std::vector<ColumnView> views = ViewsOf(batch);
    Status status;
    room_.Fill(views, out, [&](int64_t row, char* start) {
      char* nulls = start + sizeof(uint32_t);
      char* end = nulls + views.size();
      for (size_t i = 0; i < views.size(); ++i) {
        nulls[i] = static_cast<char>(views[i].IsNull(row));
        if (nulls[i] == 0) end = writers_[i].write(end, views[i], row, writers_[i].scale);
      }
      const auto size = static_cast<size_t>(end - start);
      if (size > most_row_bytes_ && status.ok()) {
        status = Reject(row, /*column=*/"", "too large", [&] { return TooLarge(row, size); });
      }
      StoreBytes(start, static_cast<uint32_t>(size));
      return end;
    });
    return status;
  }

 private:
  static Status TooLarge(int64_t row, size_t size) {
    return AboutRow(row, Error("a row of {} bytes is more than the server takes in one statement; "
                               "raise its max_allowed_packet, or insert with local_infile on",
                               size));
  }

  std::vector<CellWriter> writers_;
  RowRoom room_;
  size_t most_row_bytes_;
};

}  // namespace

std::unique_ptr<Encoder> MakeLineEncoder(std::span<const SqlColumn> columns) {
  return std::make_unique<LineEncoder>(columns);
}

std::unique_ptr<Encoder> MakeParameterEncoder(std::span<const SqlColumn> columns,
                                              size_t most_row_bytes) {
  return std::make_unique<ParameterEncoder>(columns, most_row_bytes);
}

size_t ParameterRowSize(std::string_view rows) { return Load<uint32_t>(rows); }

void MakeExecuteRequest(uint32_t statement, std::span<const SqlColumn> columns,
                        std::string_view rows, size_t count, std::string& request) {
  const size_t width = columns.size();
  const size_t null_bytes = (count * width + 7) / 8;
  const size_t type_bytes = width * sizeof(uint16_t);
  request.assign(10 + null_bytes + count * type_bytes + rows.size(), '\0');
  // The statement, no cursor, and one run.
  char* nulls =
      StoreBytes(StoreBytes(StoreBytes(request.data(), statement), uint8_t{0}), uint32_t{1});
  char* const types = StoreBytes(nulls + null_bytes, /*types follow*/ uint8_t{1});
  char* out = types;
  for (const SqlColumn& column : columns) out = StoreBytes(out, ParameterFor(column).type);
  for (size_t row = 1; row < count; ++row) out = std::copy_n(types, type_bytes, out);

  for (size_t parameter = 0; !rows.empty(); parameter += width) {
    const std::string_view row = rows.substr(0, ParameterRowSize(rows)).substr(sizeof(uint32_t));
    for (size_t i = 0; i < width; ++i) {
      if (row[i] != 0) nulls[(parameter + i) / 8] |= static_cast<char>(1 << (parameter + i) % 8);
    }
    out = std::ranges::copy(row.substr(width), out).out;
    rows.remove_prefix(sizeof(uint32_t) + row.size());
  }
  request.resize(out - request.data());
}

}  // namespace ladle::mysql
