#include "files/parquet/clocks.h"

#include <algorithm>
#include <array>
#include <string>

#include <arrow/util/key_value_metadata.h>
#include <parquet/metadata.h>

#include "files/byte_input.h"
#include "files/java_clock.h"
#include "files/parquet/int96.h"

namespace ladle {
namespace {

bool HasSqoopsMillis(std::string_view avro_schema) {
  // JDBC's DATE, TIME and TIMESTAMP.
  return std::ranges::any_of(std::array{91, 92, 93}, [&](int type) {
    return avro_schema.find(fmt::format(R"("sqlType":"{}")", type)) != avro_schema.npos;
  });
}

}  // namespace

Result<ParquetClocks> ParquetClocks::Of(const parquet::FileMetaData& footer,
                                        const TimeZone& session_zone) {
  const auto note = [&notes = footer.key_value_metadata()](const std::string& key) {
    const int index = notes ? notes->FindKey(key) : -1;
    return index < 0 ? std::nullopt : std::optional(notes->value(index));
  };
  ParquetClocks clocks;
  clocks.julian_timestamps = HasSparksJulianDates(note);
  clocks.julian_dates = clocks.julian_timestamps || note("writer.date.proleptic") == "false";
  clocks.julian_int96 = HasSparksJulianDates(note, /*of_int96=*/true);
  if (const auto name = note(kZoneKey)) {
    ARROW_ASSIGN_OR_RAISE(clocks.millis_zone, TimeZone::Named(*name));
  } else if (HasSqoopsMillis(note("parquet.avro.schema").value_or(""))) {
    clocks.millis_zone = session_zone;
  }

  const parquet::SchemaDescriptor& stored = *footer.schema();
  bool has_int96 = false;
  for (int i = 0; i < stored.num_columns(); ++i)
    has_int96 |= stored.Column(i)->physical_type() == parquet::Type::INT96;
  if (!has_int96 || !footer.created_by().starts_with("parquet-mr")) return clocks;
  const auto name = note(kWriterZoneKey);
  ARROW_ASSIGN_OR_RAISE(clocks.int96_zone, name ? TimeZone::Named(*name) : session_zone);
  return clocks;
}

std::function<int64_t(int64_t)> ParquetClocks::Int96ToWallClock() const {
  if (julian_int96) {
    return [clock = JavaClock({.type = Type::Of(Kind::kTimestamp)}, int96_zone,
                              JavaClock::Unit::kMicros, {})](int64_t micros) mutable {
      return clock.FromJava(micros);
    };
  }
  if (!int96_zone) return nullptr;
  return [zone = *int96_zone](int64_t micros) mutable { return zone.ToWallClock(micros); };
}

}  // namespace ladle
