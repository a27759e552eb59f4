#include "dataset/text_input.h"

#include <algorithm>
#include <utility>

#include <simdutf.h>

#include "base/charsets.h"
#include "files/codec.h"
#include "files/text/bytes.h"

namespace ladle::dataset {

Result<TextInput> TextInput::Open(const DataFile& file, const std::string& encoding, int64_t offset,
                                  bool passes_faults) {
  TextInput input;
  input.passes_faults_ = passes_faults;
  input.url_ = file.location.url;
  input.is_compressed_ = IsCompressed(file.location.path);
  input.encoding_ = encoding.empty() || offset != 0 ? "UTF-8" : encoding;
  ARROW_ASSIGN_OR_RAISE(input.window_, text::Window::Open(file, offset));
  ARROW_RETURN_NOT_OK(input.window_.Advance(0));

  const ByteOrderMark mark = FindByteOrderMark(offset == 0 ? input.window_.text() : "");
  input.mark_bytes_ = mark.size;
  if (mark.charset != nullptr) input.encoding_ = mark.charset;
  if (NamesUtf8(input.encoding_.c_str())) {
    input.Validate(0);
    return input;
  }
  input.converter_ = OpenStrictDecoder(input.encoding_.c_str());
  if (input.converter_ == nullptr)
    return Error("--encoding {} is unknown; use a name such as GBK or windows-1252", encoding);
  input.Decode();
  return input;
}

Status TextInput::Advance(size_t count, int64_t line) {
  const std::string_view kept = text_.substr(count);
  if (is_stuck_) {
    return Error(
        "{} line {}: it is not text in {}; correct it, or name the file's character set with "
        "--encoding, such as GBK or windows-1252",
        url_, line + CountLineEnds(kept), encoding_);
  }
  if (is_utf8()) {
    ARROW_RETURN_NOT_OK(window_.Advance(count + std::exchange(mark_bytes_, 0)));
    Validate(kept.size());
    return Status::OK();
  }
  text_ = {decoded_.erase(0, count).data(), kept.size()};
  // A long record doubles the text, so that it is looked through only a few times.
  do {
    mark_bytes_ = 0;
    ARROW_RETURN_NOT_OK(window_.Advance(window_.text().size()));
    Decode();
  } while (text_.size() < 2 * kept.size() && !is_last_ && !is_stuck_);
  return Status::OK();
}

void TextInput::Validate(size_t known_bytes) {
  constexpr size_t kLongestCharacter = 4;
  const std::string_view all = window_.text().substr(mark_bytes_);
  const std::string_view fresh = all.substr(known_bytes);
  const size_t valid = passes_faults_
                           ? fresh.size()
                           : simdutf::validate_utf8_with_errors(fresh.data(), fresh.size()).count;
  text_ = all.substr(0, known_bytes + valid);
  is_stuck_ = fresh.size() - valid >= (window_.is_last() ? 1 : kLongestCharacter);
  is_last_ = window_.is_last() && !is_stuck_;
}

void TextInput::Decode() {
  const std::string_view bytes = window_.text().substr(mark_bytes_);
  units_.resize(4 * bytes.size() + text::kPadding);
  const char* from = bytes.begin();
  char16_t* to = units_.data();
  UErrorCode error = U_ZERO_ERROR;
  ucnv_toUnicode(converter_.getAlias(), &to, to + units_.size(), &from, bytes.end(), nullptr,
                 static_cast<UBool>(window_.is_last()), &error);
  const size_t count = to - units_.data();
  decoded_.resize(text_.size() + 3 * count + text::kPadding);
  const size_t size = simdutf::convert_utf16_to_utf8(units_.data(), count, &decoded_[text_.size()]);
  text_ = {decoded_.data(), text_.size() + size};
  is_stuck_ = error > U_ZERO_ERROR || size < count;
  is_last_ = window_.is_last() && !is_stuck_;
}

int64_t CountLineEnds(std::string_view text) {
  int64_t count = 0;
  for (char before = 0; const char c : text)
    count += std::exchange(before, c) == '\r' && c == '\n' ? 0 : int{c == '\n' || c == '\r'};
  return count;
}

}  // namespace ladle::dataset
