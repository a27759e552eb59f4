#include "files/sequence/key_lines.h"

#include <utility>

#include <arrow/buffer.h>

#include "base/strings.h"
#include "files/sequence/container.h"
#include "files/writables.h"

namespace ladle::sequence {
namespace {

constexpr size_t kKeysAtOnce = 1024;

class KeysInput final : public arrow::io::InputStream {
 public:
  explicit KeysInput(ValueReader records) : records_(std::move(records)) { records_.KeepKeys(); }

  Result<int64_t> Read(int64_t size, void* out) override {
    int64_t given = 0;
    while (given < size) {
      if (unread_.empty()) ARROW_RETURN_NOT_OK(Refill());
      if (unread_.empty()) break;
      const size_t count = unread_.copy(static_cast<char*>(out) + given, size - given);
      unread_.remove_prefix(count);
      given += static_cast<int64_t>(count);
    }
    position_ += given;
    return given;
  }

  Result<std::shared_ptr<arrow::Buffer>> Read(int64_t /*size*/) override {
    return Status::NotImplemented("reading keys into a new buffer");
  }
  Result<int64_t> Tell() const override { return position_; }
  Status Close() override { return Status::OK(); }
  bool closed() const override { return false; }

 private:
  Status Refill() {
    ARROW_ASSIGN_OR_RAISE(const auto values, records_.Next(kKeysAtOnce));
    lines_.clear();
    for (int64_t row = 0; row < std::ssize(values); ++row) {
      std::string_view key = records_.KeyOf(row);
      const std::optional<std::string_view> line = writables::TakeText(key);
      if (!line || !key.empty())
        return Error("a key has not its stated size; the file may be damaged");
      if (line->find('\n') != line->npos || line->find('\r') != line->npos)
        return Error(R"(the key {} has a line break; write those as \n and \r)", Shown(*line));
      lines_.append(*line).push_back('\n');
    }
    unread_ = lines_;
    return Status::OK();
  }

  ValueReader records_;
  std::string lines_;
  std::string_view unread_;
  int64_t position_ = 0;
};

class KeysOutput final : public arrow::io::OutputStream {
 public:
  explicit KeysOutput(ValueWriter records) : records_(std::move(records)) {}

  Status Write(const void* data, int64_t size) override {
    std::string_view text(static_cast<const char*>(data), size);
    for (size_t end = 0; (end = text.find('\n')) != text.npos; text.remove_prefix(end + 1)) {
      const std::string_view line =
          begun_.empty() ? text.substr(0, end) : begun_.append(text, 0, end);
      char* const out = records_.Reserve(writables::kLongestVint + line.size());
      ARROW_RETURN_NOT_OK(
          records_.Add(std::ranges::copy(line, writables::PutVint(out, std::ssize(line))).out));
      begun_.clear();
    }
    begun_ += text;
    return Status::OK();
  }

  Status Close() override {
    ARROW_ASSIGN_OR_RAISE(const Receipt receipt, records_.Finish());
    size_ = receipt.bytes;
    return Status::OK();
  }
  Result<int64_t> Tell() const override { return size_.value_or(0); }
  bool closed() const override { return size_.has_value(); }

 private:
  ValueWriter records_;
  std::string begun_;  // A line whose end has not come yet.
  std::optional<int64_t> size_;
};

}  // namespace

Result<std::shared_ptr<arrow::io::InputStream>> ReadKeyLines(const DataFile& file) {
  ARROW_ASSIGN_OR_RAISE(ValueReader records, ValueReader::Open({file, 0, file.size}));
  const Header& header = records.header();
  if (header.key_class == kTextClass && header.value_class == kNullClass)
    return std::make_shared<KeysInput>(std::move(records));
  return Error("{} holds pairs of {} and {}, and not Sqoop 2's lines; read it with ladle export",
               file.location.url, Shown(header.key_class), Shown(header.value_class));
}

Result<OutputFile> WriteKeyLines(const Location& file, Codec codec) {
  const Header header = {
      .key_class = std::string(kTextClass), .value_class = std::string(kNullClass), .codec = codec};
  ARROW_ASSIGN_OR_RAISE(ValueWriter records, ValueWriter::Open(file, header));
  return std::make_shared<KeysOutput>(std::move(records));
}

}  // namespace ladle::sequence
