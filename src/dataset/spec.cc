#include "dataset/spec.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "files/codec.h"

namespace ladle::dataset {
namespace {

struct Suffix {
  std::string_view suffix;
  FileKind kind;
  std::string_view name = {};
};

// Each kind's own comes first.
constexpr auto kSuffixes = std::to_array<Suffix>({
    {"csv", FileKind::kCsv, "CSV"},
    {"jsonl", FileKind::kJsonLines, "JSON Lines"},
    {"parquet", FileKind::kParquet, "Parquet"},
    {"orc", FileKind::kOrc, "ORC"},
    {"avro", FileKind::kAvro, "Avro"},
    {"tsv", FileKind::kCsv},
    {"tab", FileKind::kCsv},
    {"txt", FileKind::kCsv},
    {"ndjson", FileKind::kJsonLines},
    {"json", FileKind::kJsonLines},
});

}  // namespace

std::string_view NameOf(FileKind kind) {
  return std::ranges::find(kSuffixes, kind, &Suffix::kind)->name;
}

std::string_view SuffixOf(FileKind kind) {
  return std::ranges::find(kSuffixes, kind, &Suffix::kind)->suffix;
}

Result<FileKind> KindNamed(std::string_view name) {
  for (const Suffix& known : kSuffixes) {
    if (EqualsIgnoringCase(name, known.suffix)) return known.kind;
  }
  return Error("the format {} is none of csv, tsv, jsonl, parquet, orc and avro", Shown(name));
}

std::string SuffixOfFile(std::string_view path) {
  std::string_view name = path.substr(path.rfind('/') + 1);
  if (IsCompressed(name)) name = name.substr(0, name.rfind('.'));
  const size_t dot = name.rfind('.');
  return dot == name.npos ? "" : ToLower(name.substr(dot + 1));
}

std::optional<FileKind> KindOfFile(std::string_view path) {
  const Result<FileKind> kind = KindNamed(SuffixOfFile(path));
  return kind.ok() ? std::optional(*kind) : std::nullopt;
}

}  // namespace ladle::dataset
