#include <algorithm>
#include <string_view>

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include "base/parallel.h"
#include "files/avro/container.h"
#include "files/codec.h"
#include "files/directory.h"
#include "files/orc/signature.h"
#include "files/parquet/reader.h"
#include "files/rcfile/container.h"
#include "files/sequence/container.h"

namespace ladle {
namespace {

constexpr int64_t kHeadBytes = 1024;
constexpr int64_t kTailBytes = 8;

constexpr std::string_view kMagic = "PAR1";
constexpr std::string_view kEncryptedMagic = "PARE";

bool IsNamed(const DataFile& file, std::string_view extension) {
  return file.location.path.ends_with(extension);
}

Result<Format> FormatOfSequenceFile(const DataFile& file) {
  ARROW_ASSIGN_OR_RAISE(const auto values, sequence::ValueReader::Open({file, 0, file.size}));
  if (values.header().HoldsText()) return HiveText{.in_sequence_file = true};
  return SequenceFile{values.header().value_class};
}

// Text may well start with the same letters, so each test also looks for a second sign.
Result<Format> FormatOfFile(const DataFile& file, const Format& text) {
  ARROW_ASSIGN_OR_RAISE(const auto input, file.location.Open());
  ARROW_ASSIGN_OR_RAISE(const auto first, At(file.location.url, input->ReadAt(0, kHeadBytes)));
  const std::string_view head(*first);
  std::string tail;
  if (head.starts_with(kMagic) || head.starts_with(kEncryptedMagic) || head.starts_with("ORC")) {
    const int64_t start = std::max<int64_t>(file.size - kTailBytes, 0);
    ARROW_ASSIGN_OR_RAISE(const auto last, At(file.location.url, input->ReadAt(start, kTailBytes)));
    tail = last->ToString();
  }
  const auto has = [](std::string_view bytes, std::string_view part) {
    return bytes.find(part) != bytes.npos;
  };
  if (head.starts_with(kEncryptedMagic) && has(tail, {"\0PARE", 5})) return EncryptedParquet(file);
  // 0x15 starts the header of a page, so that a file that was cut short is not taken for text.
  if (head.starts_with("PAR1\x15") ||
      (IsNamed(file, ".parquet") && kMagic.starts_with(head.substr(0, 4))) ||
      (head.starts_with(kMagic) && has(tail, {"\0PAR1", 5}))) {
    return Parquet();
  }
  if (IsNamed(file, ".avro") ? avro::kMagic.starts_with(head.substr(0, 4))
                             : head.starts_with(avro::kMagic) && has(head, "avro.")) {
    return Avro();
  }
  if (head.starts_with(sequence::kMagic)) return FormatOfSequenceFile(file);
  if (StartsLikeOrc(head) || (head.starts_with("ORC") && has(tail, "\003ORC")) ||
      (IsNamed(file, ".orc") && std::string_view("ORC").starts_with(head.substr(0, 3)))) {
    return Orc();
  }
  if (head.starts_with(rcfile::kMagic) && has(head, "hive.io.rcfile")) return RcFile();
  ARROW_RETURN_NOT_OK(At(file.location.url, CodecOfFile(file.location.path)));
  return text;
}

// Even with no rows, a container or a compressed file has a header. Hive leaves empty files in
// tables of any format, so only an extension or the name that an import gives tells a cut one.
bool WasEmptied(const DataFile& file, const Format& format) {
  if (file.size != 0) return false;
  const std::string name = file.location.Name();
  const bool is_imported = name.find("-m-") != name.npos || name.find("-r-") != name.npos;
  return IsCompressed(file.location.path) || IsNamed(file, ".parquet") || IsNamed(file, ".avro") ||
         IsNamed(file, ".orc") || (is_imported && NameOf(format) != NameOf(SqoopText()));
}

}  // namespace

Result<Format> DetectFormat(const std::vector<DataFile>& files, Format text) {
  std::vector<Format> formats(files.size());
  const bool is_remote = !files.empty() && !files[0].location.IsLocal();
  ARROW_RETURN_NOT_OK(ForEachIndex(files.size(), is_remote, [&](size_t i) {
    return files[i].size == 0 ? Status::OK() : FormatOfFile(files[i], text).Value(&formats[i]);
  }));
  const DataFile* first = nullptr;
  Format agreed;
  for (size_t i = 0; i < files.size(); ++i) {
    const DataFile& file = files[i];
    Format& format = formats[i];
    if (file.size == 0) continue;
    if (first == nullptr) {
      first = &file;
      agreed = std::move(format);
    } else if (NameOf(format) != NameOf(agreed)) {
      return Error("{} is {} but {} is {}; read each format on its own", first->location.url,
                   NameOf(agreed), file.location.url, NameOf(format));
    }
  }
  if (first == nullptr) agreed = std::move(text);
  for (const DataFile& file : files) {
    if (WasEmptied(file, agreed)) {
      return Error("{} has no bytes, so it was cut short; copy it again, or remove it",
                   file.location.url);
    }
  }
  return agreed;
}

}  // namespace ladle
