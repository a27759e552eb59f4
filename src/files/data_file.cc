#include "files/data_file.h"

#include <algorithm>
#include <utility>

#include "files/avro/reader.h"
#include "files/avro/writer.h"
#include "files/codec.h"
#include "files/large_objects/side_files.h"
#include "files/orc/reader.h"
#include "files/orc/writer.h"
#include "files/parquet/reader.h"
#include "files/parquet/writer.h"
#include "files/rcfile/rows.h"
#include "files/sequence/rows.h"
#include "files/text/reader.h"
#include "files/text/syntax.h"
#include "files/text/writer.h"
#include "fs/batches.h"
#include "values/fixed_reading.h"

namespace ladle {
namespace {

// The reader of each range parses a whole footer or walks through the headers of blocks, which
// grow with the file.
constexpr int64_t kMostCostlyRanges = 16;

template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

Status AddDataFiles(const Location& directory, bool recursive, std::vector<DataFile>& files) {
  ARROW_ASSIGN_OR_RAISE(const auto entries, directory.List());
  const bool has_lobs = std::ranges::any_of(entries, HoldsLobs);
  for (const Entry& entry : entries) {
    // A partition's value may end as the name of an index does.
    if (HoldsNoRows(entry.is_directory() ? entry.name + "/" : entry.name)) continue;
    const Location child = directory.Child(entry.name);
    if (entry.is_file()) {
      files.push_back({child, entry.size, has_lobs, {child, entry}});
    } else if (!entry.is_directory()) {
      return Error("{} is not a regular file; move it out of the directory", child.url);
    } else if (recursive) {
      ARROW_RETURN_NOT_OK(AddDataFiles(child, recursive, files));
    } else if (FixedReading::IsOn()) {
      return Error("{} is a directory, not a file of rows; move it, or its files", child.url);
    } else {
      return Error(
          "{} is a directory, not a file of rows; move it, name the files with a glob, or "
          "set mapreduce.input.fileinputformat.input.dir.recursive=true",
          child.url);
    }
  }
  return Status::OK();
}

bool IsLzop(const DataFile& file) {
  return CodecOfFile(file.location.path).ValueOr(Codec::kNone) == Codec::kLzop;
}

// Parquet and ORC have the codec LZO, but their libraries cannot write it. Sqoop too writes Snappy.
Codec WithoutLzo(Codec codec, const Format& format, const Rules& rules) {
  if (codec != Codec::kLzo && codec != Codec::kLzop) return codec;
  rules.summary->Note(
      fmt::format("{} is written with Snappy, as LZO is not available", NameOf(format)));
  return Codec::kSnappy;
}

bool CanCut(const DataFile& file, const Format& format) {
  // The reader of a range of lzop visits each block before it, which is too far for a server.
  const bool can_seek =
      !IsCompressed(file.location.path) || (IsLzop(file) && file.location.IsLocal());
  const auto by_syntax = [](const Result<text::Syntax>& syntax) {
    return syntax.ok() && syntax->CanCutAnywhere();
  };
  return std::visit(
      Overloaded{
          [&](const SqoopText& sqoop) { return can_seek && by_syntax(text::Syntax::Of(sqoop)); },
          [&](const HiveText& hive) {
            return hive.in_sequence_file || (can_seek && hive.footer_lines == 0);
          },
          // A range has the row groups or blocks that start in it.
          [](const auto&) { return true; }},
      format);
}

bool IsOfHiveTable(const Format& format) {
  return std::visit(
      Overloaded{[](const Parquet& parquet) { return parquet.hive_timestamps; },
                 [](const Orc& orc) { return orc.hive_table; },
                 [](const Avro& avro) { return avro.hive; }, [](const auto&) { return false; }},
      format);
}

Result<std::unique_ptr<Reader>> OpenRows(const FileRange& range, const Format& format,
                                         const Schema& schema, const std::vector<int>& wanted,
                                         const Rules& rules) {
  return std::visit(
      Overloaded{
          [&](const SqoopText& sqoop) {
            return text::OpenReader(range, sqoop, schema, wanted, rules);
          },
          [&](const HiveText& hive) {
            return hive.in_sequence_file ? sequence::OpenReader(range, hive, schema, wanted, rules)
                                         : text::OpenReader(range, hive, schema, wanted, rules);
          },
          [&](const RcFile& own) { return rcfile::OpenReader(range, own, schema, wanted, rules); },
          [&](const Orc& own) { return OpenOrcReader(range, own, schema, wanted, rules); },
          [&](const Parquet& own) { return OpenParquetReader(range, schema, wanted, rules, own); },
          [&](const Avro& own) { return avro::OpenReader(range, own, schema, wanted, rules); },
          [&](const SequenceFile& own) {
            return sequence::OpenReader(range, own, schema, wanted, rules);
          }},
      format);
}

}  // namespace

Status CheckUnchanged(std::span<const DataFile> files) {
  std::vector<Location> places;
  std::ranges::transform(files, std::back_inserter(places), &DataFile::location);
  ARROW_ASSIGN_OR_RAISE(const std::vector<Entry> entries, StatEach(places));
  for (size_t i = 0; i < files.size(); ++i)
    ARROW_RETURN_NOT_OK(files[i].version.CheckUnchanged(places[i], entries[i]));
  return Status::OK();
}

std::string_view NameOf(const Format& format) {
  return std::visit(
      Overloaded{[](const SqoopText&) { return "text"; },
                 [](const HiveText& hive) {
                   return hive.in_sequence_file ? "Hive's SequenceFile" : "text";
                 },
                 [](const RcFile&) { return "RCFile"; }, [](const Parquet&) { return "Parquet"; },
                 [](const Orc&) { return "ORC"; }, [](const Avro&) { return "Avro"; },
                 [](const SequenceFile&) { return "Sqoop's SequenceFile"; }},
      format);
}

bool HasSideFiles(const Format& format) {
  return std::visit(
      Overloaded{[](const SqoopText&) { return true; }, [](const SequenceFile&) { return true; },
                 [](const Parquet& parquet) { return !parquet.hive_timestamps; },
                 [](const Avro& avro) { return !avro.hive; }, [](const auto&) { return false; }},
      format);
}

bool HoldsNoRows(std::string_view name) {
  return name.starts_with('_') || name.starts_with('.') || name.ends_with(".lzo.index") ||
         name.ends_with(".lzo.index.tmp");
}

Result<std::vector<DataFile>> ListDataFiles(const Location& path, bool recursive) {
  ARROW_ASSIGN_OR_RAISE(const auto info, path.Stat());
  return ListDataFiles(path, info, recursive);
}

Result<std::vector<DataFile>> ListDataFiles(const Location& path, const Entry& info,
                                            bool recursive) {
  if (info.is_file())
    return std::vector<DataFile>{{.location = path, .size = info.size, .version = {path, info}}};
  if (!info.exists()) {
    return Error("Input path does not exist: {}", path.url);
  }
  if (!info.is_directory()) return Error("{} is neither a regular file nor a directory", path.url);
  std::vector<DataFile> files;
  ARROW_RETURN_NOT_OK(AddDataFiles(path, recursive, files));
  return files;
}

std::vector<FileRange> DivideFiles(const std::vector<DataFile>& files, const Format& format,
                                   int64_t range_bytes) {
  std::vector<FileRange> ranges;
  for (const DataFile& file : files) {
    int64_t pieces = CanCut(file, format) ? std::max<int64_t>(file.size / range_bytes, 1) : 1;
    if (std::holds_alternative<Parquet>(format) || std::holds_alternative<Orc>(format) ||
        IsLzop(file))
      pieces = std::min(pieces, kMostCostlyRanges);
    const int64_t step = (file.size + pieces - 1) / pieces;
    for (int64_t begin = 0; begin < file.size; begin += step) {
      ranges.push_back({file, begin, std::min(begin + step, file.size)});
    }
  }
  return ranges;
}

Result<std::unique_ptr<Reader>> OpenFileReader(const FileRange& range, const Format& format,
                                               const Schema& schema, std::vector<int> wanted,
                                               const Rules& rules) {
  // A table's timestamps are declared to be what the clock shows, whatever its files hold.
  Rules reading = rules;
  if (IsOfHiveTable(format)) reading.allowed.Add(Allowances{Loss::kRepeatedHour});
  const auto open = [&](const Schema& read) {
    return OpenRows(range, format, read, wanted, reading);
  };
  return HasSideFiles(format) ? ReadWithLobs(range.file, schema, wanted, rules, open)
                              : open(schema);
}

std::string FileExtension(const Format& format, Codec codec) {
  std::string of_text(ExtensionOf(codec));
  return std::visit(Overloaded{[&](const SqoopText&) -> std::string { return of_text; },
                               [&](const HiveText& hive) -> std::string {
                                 return hive.in_sequence_file ? "" : of_text;
                               },
                               [](const RcFile&) -> std::string { return ""; },
                               [](const Parquet&) -> std::string { return ".parquet"; },
                               [](const Orc&) -> std::string { return ".orc"; },
                               [](const Avro&) -> std::string { return ".avro"; },
                               [](const SequenceFile&) -> std::string { return ""; }},
                    format);
}

std::optional<int> MostFileWriters(const Format& format, Codec codec, const Schema& schema) {
  if (!std::holds_alternative<Orc>(format)) return std::nullopt;
  return MostOrcWriters(schema.size(), codec);
}

Result<std::unique_ptr<Writer>> OpenFileWriter(const Location& file, const Format& format,
                                               Codec codec, const Schema& schema,
                                               const Rules& rules) {
  return std::visit(
      Overloaded{
          [&](const SqoopText& sqoop) {
            return text::OpenWriter(file, sqoop, codec, schema, rules);
          },
          [&](const HiveText& hive) {
            return hive.in_sequence_file ? sequence::OpenWriter(file, hive, codec, schema, rules)
                                         : text::OpenWriter(file, hive, codec, schema, rules);
          },
          [&](const RcFile& own) { return rcfile::OpenWriter(file, own, codec, schema, rules); },
          [&](const Parquet& own) {
            return OpenParquetWriter(file, own, WithoutLzo(codec, format, rules), schema, rules);
          },
          [&](const Orc& own) {
            return OpenOrcWriter(file, own, WithoutLzo(codec, format, rules), schema, rules);
          },
          [&](const Avro& own) { return avro::OpenWriter(file, own, codec, schema, rules); },
          [&](const SequenceFile& own) {
            return sequence::OpenWriter(file, own, codec, schema, rules);
          }},
      format);
}

}  // namespace ladle
