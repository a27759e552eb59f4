#include "files/read_ahead.h"

#include <algorithm>
#include <list>
#include <mutex>
#include <utility>

#include <arrow/buffer.h>

#include "fs/positional_input.h"

namespace ladle {
namespace {

constexpr int64_t kLargestPieceBytes = int64_t{1} << 20;
constexpr int64_t kAllPiecesBytes = int64_t{16} << 20;

struct Piece {
  int64_t begin = 0;
  std::shared_ptr<arrow::Buffer> bytes;

  int64_t end() const { return begin + bytes->size(); }
};

class ReadAhead final : public PositionalInput {
 public:
  ReadAhead(const DataFile& file, InputFile input)
      : PositionalInput(file.location.url, file.size), input_(std::move(input)) {}

  Status Close() override { return input_->Close(); }
  bool closed() const override { return input_->closed(); }

 private:
  Status Fill(int64_t position, std::span<char> out) override {
    if (std::ssize(out) >= kLargestPieceBytes)
      return input_->ReadAt(position, std::ssize(out), /*allow_short_read=*/false, out.data())
          .status();
    const std::scoped_lock lock(mutex_);
    while (!out.empty()) {
      ARROW_RETURN_NOT_OK(BringToFront(position, std::ssize(out)));
      const Piece& piece = pieces_.front();
      const size_t count =
          std::string_view(*piece.bytes).copy(out.data(), out.size(), position - piece.begin);
      out = out.subspan(count);
      position += static_cast<int64_t>(count);
    }
    return Status::OK();
  }

  // The piece that holds the byte at `offset`, which is fetched if need be.
  Status BringToFront(int64_t offset, int64_t wanted) {
    const auto held = std::ranges::find_if(
        pieces_, [&](const Piece& piece) { return piece.begin <= offset && offset < piece.end(); });
    if (held == pieces_.end()) return Fetch(offset, wanted);
    pieces_.splice(pieces_.begin(), pieces_, held);
    return Status::OK();
  }

  Status Fetch(int64_t offset, int64_t wanted) {
    pieces_.remove_if([&](const Piece& spent) { return spent.end() == offset; });
    const int64_t share = kAllPiecesBytes / (std::ssize(pieces_) + 1);
    int64_t size = std::clamp(share, wanted, kLargestPieceBytes);
    int64_t held = 0;
    for (const Piece& piece : pieces_) {
      if (piece.begin > offset) size = std::min(size, piece.begin - offset);
      held += piece.bytes->size();
    }
    for (; held + size > kAllPiecesBytes; pieces_.pop_back()) held -= pieces_.back().bytes->size();
    ARROW_ASSIGN_OR_RAISE(
        auto bytes, input_->ReadAt(offset, Available(offset, size), /*allow_short_read=*/false));
    pieces_.push_front({offset, std::move(bytes)});
    return Status::OK();
  }

  InputFile input_;
  std::mutex mutex_;
  std::list<Piece> pieces_;  // The one that was used last comes first.
};

}  // namespace

Result<InputFile> OpenColumnar(const DataFile& file) {
  ARROW_ASSIGN_OR_RAISE(InputFile input, file.location.Open());
  if (file.location.IsLocal()) return input;
  return std::make_shared<ReadAhead>(file, std::move(input));
}

}  // namespace ladle
