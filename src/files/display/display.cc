#include "files/display/display.h"

#include <arrow/buffer.h>

#include "files/codec.h"
#include "files/directory.h"
#include "files/display/formats.h"

namespace ladle {
namespace {

Status ShowText(const DataFile& file, const TakePiece& take) {
  constexpr std::string_view kGzipMagic = "\x1f\x8b";
  const std::string& url = file.location.url;
  ARROW_ASSIGN_OR_RAISE(const InputFile input, file.location.Open());
  if (file.size == 0) return ReadPieces(*input, url, take);
  ARROW_ASSIGN_OR_RAISE(Codec codec, At(url, CodecOfFile(file.location.path)));
  ARROW_ASSIGN_OR_RAISE(const auto first, input->ReadAt(0, kGzipMagic.size()));
  // Hadoop knows gzip by any name.
  if (std::string_view(*first) == kGzipMagic) codec = Codec::kGzip;
  ARROW_RETURN_NOT_OK(input->Seek(0));
  ARROW_ASSIGN_OR_RAISE(const auto plain, At(url, Decompress(codec, input)));
  return ReadPieces(*plain, url, take);
}

}  // namespace

Status Display(const DataFile& file, const TakePiece& take) {
  // An empty file shows nothing, whatever its name promises.
  if (file.size == 0) return ShowText(file, take);
  ARROW_ASSIGN_OR_RAISE(const Format format, DetectFormat({file}, SqoopText()));
  if (std::holds_alternative<SqoopText>(format)) return ShowText(file, take);
  if (std::holds_alternative<Avro>(format)) return display::ShowAvro(file, take);
  if (std::holds_alternative<Parquet>(format)) return display::ShowParquet(file, take);
  if (std::holds_alternative<Orc>(format)) return display::ShowOrc(file, take);
  if (std::holds_alternative<RcFile>(format)) {
    return Error("{} is an RCFile, which does not say its types; read it through its Hive table",
                 file.location.url);
  }
  return display::ShowSequenceFile(file, take);
}

}  // namespace ladle
