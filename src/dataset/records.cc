#include "dataset/records.h"

#include <bit>
#include <cstring>

#include "files/text/bytes.h"
#include "values/limits.h"

namespace ladle::dataset {
namespace {

using Outcome = Record::Outcome;

// Finds the first line end or quote from `at`, and counts the separators before it.
size_t PassUnquoted(std::string_view text, size_t at, const Dialect& dialect, size_t& fields) {
  using Piece [[clang::ext_vector_type(32)]] = char;
  using Bits [[clang::ext_vector_type(32)]] = bool;
  const char separator = dialect.separator;
  const char other = dialect.is_spaced ? separator : dialect.quote;
  for (;; at += sizeof(Piece)) {
    Piece piece;
    std::memcpy(&piece, text.data() + at, sizeof(piece));
    const Piece stops =
        (piece == '\n') | (piece == '\r') | (piece == dialect.quote) | (piece == other);
    const uint64_t found = __builtin_bit_cast(uint32_t, __builtin_convertvector(stops, Bits)) |
                           uint64_t{1} << std::min(text.size() - at, sizeof(Piece));
    const size_t count = std::countr_zero(found);
    const auto separators =
        __builtin_bit_cast(uint32_t, __builtin_convertvector(piece == separator, Bits));
    fields += std::popcount(separators & ((uint64_t{1} << count) - 1));
    if (count < sizeof(Piece)) return at + count;
  }
}

class Scanner {
 public:
  Scanner(std::string_view text, bool is_last, const Dialect& dialect, ByteBuffer* plain)
      : text_(text), is_last_(is_last), dialect_(dialect), plain_(plain) {}

  Record Scan() {
    while (record_.outcome == Outcome::kWhole) {
      at_ = PassUnquoted(text_, at_, dialect_, record_.fields);
      if (at_ == text_.size() || Is(at_, '\n') || Is(at_, '\r')) {
        End();
        break;
      }
      if (Is(at_, dialect_.separator)) {
        ++record_.fields;
        if (Is(++at_, ' ')) Replace(at_, 1, "");
      } else if (StartsField(at_)) {
        PassQuoted();
      } else if (Is(at_ - 1, ' ') && StartsField(at_ - 1)) {
        if (copied_ < at_) Replace(at_ - 1, 1, "");
        PassQuoted();
      } else {
        ++at_;
      }
    }
    if (plain_ != nullptr && record_.outcome != Outcome::kWhole)
      plain_->Keep(plain_->bytes().data() + plain_start_);
    return record_;
  }

 private:
  bool Is(size_t at, char c) const { return at < text_.size() && text_[at] == c; }
  bool StartsField(size_t at) const {
    return at == 0 || Is(at - 1, dialect_.separator) ||
           (dialect_.is_spaced && Is(at - 1, ' ') && Is(at - 2, dialect_.separator));
  }

  void Replace(size_t at, size_t count, std::string_view other) {
    if (plain_ != nullptr) {
      plain_->Append(text_.substr(copied_, at - copied_));
      if (!other.empty()) plain_->Append(other);
    }
    copied_ = at + count;
  }

  void End() {
    // A CR at the very end may be half of a CRLF.
    if (!is_last_ && at_ + (Is(at_, '\r') ? 1 : 0) >= text_.size()) {
      record_.outcome = Outcome::kNeedsMore;
      return;
    }
    Replace(at_, 0, "");
    record_.bytes = std::min(at_ + (Is(at_, '\r') && Is(at_ + 1, '\n') ? 2 : 1), text_.size());
  }

  void PassQuoted() {
    const char quote = dialect_.quote;
    const size_t begin = ++at_;
    while (true) {
      at_ += text::FindEither(text_.substr(at_), quote, dialect_.has_backslashes ? '\\' : quote);
      if (at_ >= text_.size()) {
        record_.outcome = is_last_ ? Outcome::kUnclosed : Outcome::kNeedsMore;
        return;
      }
      const bool is_pair = Is(at_ + 1, quote) || (!Is(at_, quote) && Is(at_ + 1, '\\'));
      if (Is(at_, quote) && !is_pair) break;
      if (is_pair && !Is(at_, quote))
        Replace(at_, 1, {&dialect_.quote, size_t{Is(at_ + 1, quote)}});
      at_ += is_pair ? 2 : 1;
    }
    const std::string_view inside = text_.substr(begin, at_ - begin);
    if (text::FindEither(inside, '\n', '\r') < inside.size())
      record_.lines += CountLineEnds(inside);
    const size_t after = ++at_;
    while (Is(at_, ' ') && dialect_.separator != ' ') ++at_;
    if (at_ > after) Replace(after, at_ - after, "");
    if (at_ < text_.size() && !Is(at_, dialect_.separator) && !Is(at_, '\n') && !Is(at_, '\r'))
      record_.outcome = Outcome::kTextAfterQuote;
  }

  std::string_view text_;
  bool is_last_;
  const Dialect& dialect_;
  ByteBuffer* plain_;
  size_t plain_start_ = plain_ == nullptr ? 0 : plain_->size();
  size_t at_ = 0;
  size_t copied_ = 0;
  Record record_;
};

}  // namespace

Record ScanRecord(std::string_view text, bool is_last, const Dialect& dialect, ByteBuffer* plain) {
  return Scanner(text, is_last, dialect, plain).Scan();
}

Result<RecordReader> RecordReader::Open(const FileRange& range, TextStart start,
                                        const std::string& encoding, Dialect dialect,
                                        bool passes_faults) {
  RecordReader reader;
  reader.passes_faults_ = passes_faults;
  reader.url_ = range.file.location.url;
  reader.dialect_ = dialect;
  reader.next_line_ = start.line;
  if (range.end < range.file.size) reader.end_ = range.end;
  ARROW_ASSIGN_OR_RAISE(reader.input_,
                        TextInput::Open(range.file, encoding, start.offset, passes_faults));
  for (size_t fields = 1; fields > 0 && reader.next_line_ < start.first_line;) {
    ARROW_ASSIGN_OR_RAISE(fields, reader.Take({}, nullptr));
  }
  return reader;
}

Result<size_t> RecordReader::Next(ByteBuffer* plain) { return Take(dialect_, plain); }

Result<size_t> RecordReader::Take(const Dialect& dialect, ByteBuffer* plain) {
  line_ = next_line_;
  if (!fault_.ok()) fault_ = Status::OK();
  while (true) {
    const std::string_view rest = input_.text().substr(position_);
    if ((rest.empty() && input_.is_last()) || (end_ && offset() >= *end_)) return 0;
    const Record record = ScanRecord(rest, input_.is_last(), dialect, plain);
    if (record.outcome == Outcome::kWhole) {
      Pass(record);
      return record.fields;
    }
    if (record.outcome == Outcome::kTextAfterQuote) {
      const Status fault = Error(
          "a quoted value has text after its closing quote; double each quote inside a value, or "
          "say how the file is quoted with --backslashes or --quote none");
      // After a quote that stays open beyond its line, nothing tells where the next record starts.
      if (!passes_faults_ || record.lines > 1) return At(PlaceOf(url_, line_), fault);
      if (const Record line = ScanRecord(rest, input_.is_last(), {}, nullptr);
          line.outcome == Outcome::kWhole) {
        Pass(line);
        fault_ = fault;
        return 1;
      }
    }
    if (record.outcome == Outcome::kUnclosed) {
      return Error("{}: a quote is never closed; close it, or add --quote none if it is plain text",
                   PlaceOf(url_, line_));
    }
    if (rest.size() >= kLongestRecord) {
      return Error("{}: the record is longer than the limit of {} MB; is a quote never closed?",
                   PlaceOf(url_, line_), kLongestRecord >> 20);
    }
    ARROW_RETURN_NOT_OK(input_.Advance(std::exchange(position_, 0), line_));
  }
}

void RecordReader::Pass(const Record& record) {
  written_ = {input_.text().data() + position_, record.bytes};
  position_ += record.bytes;
  next_line_ += record.lines;
}

std::optional<TextStart> RecordReader::NextStart() const {
  if (!input_.can_seek()) return std::nullopt;
  return TextStart{.offset = offset(), .line = next_line_};
}

std::string PlaceOf(std::string_view url, int64_t line) {
  return fmt::format("{} line {}", url, line);
}

}  // namespace ladle::dataset
