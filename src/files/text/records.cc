#include "files/text/records.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "base/strings.h"
#include "files/codec.h"
#include "files/large_objects/reference.h"
#include "files/orc/signature.h"
#include "values/limits.h"
#include "values/rules.h"

namespace ladle::text {
namespace {

using Outcome = Splitter::Outcome;

Status CheckSignature(std::string_view text) {
  using namespace std::string_view_literals;
  for (const auto& [signature, codec] :
       {std::pair("\x1f\x8b\x08"sv, Codec::kGzip), std::pair("BZh91AY&SY"sv, Codec::kBzip2),
        std::pair("\x28\xb5\x2f\xfd"sv, Codec::kZstd), std::pair("\x89LZO\0"sv, Codec::kLzop)}) {
    if (!text.starts_with(signature)) continue;
    return Error("the file is compressed with {}; give it a name that ends in {}", NameOf(codec),
                 ExtensionOf(codec));
  }
  if (StartsLikeOrc(text)) return Error("the file is ORC; declare its table STORED AS ORC");
  if (text.starts_with("RCF\001") && text.substr(0, 128).find("hive.io.rcfile") != text.npos)
    return Error("the file is an RCFile; declare its table STORED AS RCFILE");
  if (text.starts_with("PK\003\004\024\000"sv)) {
    return Error("the file is a zip archive or a workbook; unpack it, or save it as text");
  }
  // Without a byte-order mark, UTF-16 shows in the zero half of each ASCII character.
  const auto is_ascii_in_utf16 = [&](size_t zeros_at) {
    const std::string_view head = text.substr(0, 8);
    for (size_t i = 0; i < head.size(); ++i) {
      if ((head[i] == '\0') != (i % 2 == zeros_at)) return false;
    }
    return head.size() == 8;
  };
  const bool ends_line_in_utf16 = text.find("\n\0"sv) != text.npos || text.ends_with("\0\n"sv);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
      ((is_ascii_in_utf16(0) || is_ascii_in_utf16(1)) && ends_line_in_utf16)) {
    return Error("the file is UTF-16; save it as UTF-8, or convert it with iconv -t UTF-8");
  }
  return Status::OK();
}

}  // namespace

RecordReader::RecordReader(const FileRange& range, const Options& options, Window window)
    : file_(range.file),
      window_(std::move(window)),
      splitter_(options.syntax),
      hides_lob_commas_(options.hides_lob_commas),
      unpack_(options.unpack),
      sets_rows_aside_(options.sets_rows_aside),
      records_(options.max_rows) {
  splitter_.Load(window_.text(), window_.is_last());
  if (options.wanted.empty()) return;
  // With columns a power of two apart, the fields of a row would compete for one set of the cache.
  const size_t stride = (options.max_rows + 7) / 8 * 8 + 4;
  // Unwanted fields share the first column.
  cells_.resize((options.wanted.size() + 1) * stride);
  columns_.assign(std::ranges::max(options.wanted) + 1, cells_.data());
  for (size_t i = 0; i < options.wanted.size(); ++i) {
    columns_[options.wanted[i]] = &cells_[(i + 1) * stride];
  }
}

Result<std::unique_ptr<RecordReader>> RecordReader::Open(const FileRange& range, Options options) {
  ARROW_ASSIGN_OR_RAISE(const int64_t begin, Window::TextOffset(range.file, range.begin));
  const bool needs_start =
      std::cmp_less_equal(begin, kByteOrderMark.size()) || options.header_lines > 0;
  ARROW_ASSIGN_OR_RAISE(Window window,
                        Window::Open(range.file, needs_start ? 0 : begin - 1, options.unpack));
  auto reader = std::make_unique<RecordReader>(range, options, std::move(window));
  const Status moved = reader->MoveToFirstRecord(begin, options);
  ARROW_RETURN_NOT_OK(RowOf(moved) ? At(reader->Locate(0), moved.WithDetail(nullptr)) : moved);
  if (range.end < range.file.size) {
    ARROW_ASSIGN_OR_RAISE(reader->end_, Window::TextOffset(range.file, range.end));
  }
  if (options.footer_lines > 0) {
    ARROW_RETURN_NOT_OK(reader->StopBeforeFooter(range, std::move(options)));
  }
  return reader;
}

Status RecordReader::MoveToFirstRecord(int64_t begin, const Options& options) {
  ARROW_RETURN_NOT_OK(Advance());
  if (offset() == 0) {
    ARROW_RETURN_NOT_OK(At(file_.location.url, CheckSignature(window_.text())));
    if (window_.text().starts_with(kByteOrderMark)) {
      position_ = kByteOrderMark.size();
      ARROW_RETURN_NOT_OK(Advance());
    }
    for (int line = 0; line < options.header_lines; ++line) {
      ARROW_ASSIGN_OR_RAISE(const size_t rows, Read(1));
      if (rows == 0) break;
    }
    first_record_ = offset();
  }
  if (offset() < begin - 1) {
    ARROW_ASSIGN_OR_RAISE(window_, Window::Open(file_, begin - 1));
    position_ = 0;
    ARROW_RETURN_NOT_OK(Advance());
  }
  // The record that holds the byte before `begin` belongs to an earlier range.
  if (offset() < begin) ARROW_RETURN_NOT_OK(Read(1));
  return Status::OK();
}

Status RecordReader::StopBeforeFooter(const FileRange& range, Options options) {
  const size_t lines = std::exchange(options.footer_lines, 0);
  options.wanted.clear();
  ARROW_ASSIGN_OR_RAISE(const auto ahead,
                        Open({range.file, range.begin, range.file.size}, std::move(options)));
  std::deque<int64_t> last_starts;
  while (true) {
    const Result<size_t> rows = ahead->Next();
    if (!rows.ok()) return At(file_.location.url, rows.status().WithDetail(nullptr));
    if (*rows == 0) break;
    for (const Splitter::Record& record : ahead->records()) {
      last_starts.push_back(ahead->window_.offset() + static_cast<int64_t>(record.begin));
      if (last_starts.size() > lines) last_starts.pop_front();
    }
  }
  if (!last_starts.empty()) end_ = std::min(end_, last_starts.front());
  return Status::OK();
}

Status RecordReader::Advance() {
  ARROW_RETURN_NOT_OK(window_.Advance(std::exchange(position_, 0)));
  if (hides_lob_commas_) HideCommasOfLobReferences(window_.mutable_text());
  splitter_.Load(window_.text(), window_.is_last());
  return Status::OK();
}

Result<size_t> RecordReader::Next() {
  starts_file_ = offset() == first_record_;
  return Read(records_.size());
}

Result<size_t> RecordReader::Read(size_t max_rows) {
  rows_ = 0;
  fault_ = Status::OK();
  while (offset() < end_) {
    const auto [rows, position, outcome] = splitter_.Split(
        position_, end_ - window_.offset(), columns_, std::span(records_).first(max_rows));
    rows_ = rows;
    position_ = position;
    // The rows so far point into the window, and may hold an earlier mistake.
    if (rows_ > 0 || (outcome == Outcome::kNeedsMore && window_.is_last())) break;
    const bool is_long = window_.text().size() - position_ >= kLongestRecord;
    if (outcome == Outcome::kTextAfterEncloser && sets_rows_aside_ && !is_long) {
      ARROW_ASSIGN_OR_RAISE(const bool is_taken, TakeFaultyLine());
      if (is_taken) break;
    } else if (outcome != Outcome::kNeedsMore || is_long) {
      return AboutRow(0, Explain(outcome));
    }
    ARROW_RETURN_NOT_OK(Advance());
  }
  return rows_;
}

// False if the line's end has yet to be read.
Result<bool> RecordReader::TakeFaultyLine() {
  const Status fault = AboutRow(0, Explain(Outcome::kTextAfterEncloser));
  const std::string_view text = window_.text();
  const std::string& delimiter = splitter_.syntax().record_delimiter;
  const size_t begin = records_[0].begin;
  const size_t end = std::min(text.find(delimiter, begin), text.size());
  if (end == text.size() && !window_.is_last()) return false;
  // After an encloser that stays open beyond its line, nothing tells where the next record starts.
  Scratch scratch;
  std::vector<std::string_view> fields;
  if (SplitLine(text.substr(begin, end - begin), splitter_.syntax(), scratch, fields) !=
      Outcome::kTextAfterEncloser)
    return fault;
  position_ = std::min(end + delimiter.size(), text.size());
  records_[0] = {.begin = begin, .end = end, .next = position_};
  for (std::string_view* column : columns_) column[0] = {};
  rows_ = 1;
  fault_ = fault;
  return true;
}

Status RecordReader::Explain(Outcome outcome) const {
  const Syntax& syntax = splitter_.syntax();
  const std::string encloser = Shown(syntax.encloser);
  const Splitter::Record& record = records_[0];
  switch (outcome) {
    case Outcome::kUnclosed:
      return Error(
          "field {} opens with {} and is never closed; close it, or check "
          "--input-optionally-enclosed-by and --input-escaped-by",
          record.fields + 1, encloser);
    case Outcome::kTextAfterEncloser:
      return Error(
          "field {} has no delimiter {} after its closing {}; double any encloser inside "
          "a field, or check --input-fields-terminated-by and --input-escaped-by",
          record.fields, Shown(syntax.field_delimiter), encloser);
    case Outcome::kDanglingEscape:
      return Error("the file ends just after the escape {}; it may be cut short",
                   Shown(syntax.escape));
    default:
      return Error("the record is longer than the limit of {} MiB; check the line delimiter{}",
                   kLongestRecord >> 20,
                   syntax.encloser.empty() ? "" : ", and look for a quote that is never closed");
  }
}

std::string_view RecordReader::TextOf(size_t row) const {
  return window_.text().substr(records_[row].begin, records_[row].end - records_[row].begin);
}

std::string RecordReader::Locate(size_t row) const {
  const Result<int64_t> lines =
      CountLinesBefore(window_.offset() + static_cast<int64_t>(records_[row].begin));
  const std::string& url = file_.location.url;
  return lines.ok() ? fmt::format("{} line {}", url, *lines + 1) : url;
}

// Counts line delimiters wherever they are, as an editor would.
Result<int64_t> RecordReader::CountLinesBefore(int64_t offset) const {
  struct Counter {
    std::unique_ptr<RecordReader> lines;
    int64_t count = 0;
    int64_t last_begin = -1;
  };
  // A thread takes the ranges of a file in order, so one pass serves all its bad rows.
  thread_local Counter kept;
  Counter own;
  auto& [lines, count, last_begin] = sets_rows_aside_ ? kept : own;
  if (lines == nullptr || lines->file_.location.url != file_.location.url || offset < lines->end_) {
    Syntax by_lines = splitter_.syntax();
    by_lines.encloser = by_lines.escape = "";
    ARROW_ASSIGN_OR_RAISE(lines, Open({file_, 0, file_.size},
                                      {.syntax = by_lines, .max_rows = 1024, .unpack = unpack_}));
    count = 0;
    last_begin = -1;
  }
  lines->end_ = offset;
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const size_t rows, lines->Next());
    if (rows == 0) return count - (last_begin >= offset ? 1 : 0);
    count += static_cast<int64_t>(rows);
    last_begin = lines->window_.offset() + static_cast<int64_t>(lines->records().back().begin);
  }
}

Splitter::Outcome SplitLine(std::string_view line, const Syntax& syntax, Scratch& scratch,
                            std::vector<std::string_view>& fields) {
  Splitter splitter(syntax);
  splitter.Load(scratch.Copy(std::string(line) + syntax.record_delimiter), /*is_last=*/true);
  Splitter::Record record;
  const Outcome outcome = splitter.Split(0, 1, {}, {&record, 1}).outcome;
  if (outcome != Outcome::kRecord) return outcome;
  fields.resize(record.fields);
  std::vector<std::string_view*> columns;
  columns.reserve(fields.size());
  for (std::string_view& field : fields) columns.push_back(&field);
  return splitter.Split(0, 1, columns, {&record, 1}).outcome;
}

}  // namespace ladle::text
