#include "fs/pieces.h"

#include <array>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

namespace ladle {
namespace {

constexpr int64_t kPieceBytes = int64_t{1} << 20;
constexpr int64_t kPiecesInHand = 4;

bool IsLast(const Result<int64_t>& size) { return !size.ok() || *size < kPieceBytes; }

}  // namespace

Status ReadPieces(arrow::io::InputStream& input, std::string_view url, const TakePiece& take) {
  const auto room = std::make_unique_for_overwrite<char[]>(kPiecesInHand * kPieceBytes);
  const auto place_of = [&](int64_t piece) { return &room[piece % kPiecesInHand * kPieceBytes]; };
  std::array<Result<int64_t>, kPiecesInHand> sizes;
  sizes[0] = input.Read(kPieceBytes, place_of(0));
  std::mutex mutex;
  std::condition_variable_any changed;
  int64_t read = 1;
  int64_t taken = 0;
  const auto read_ahead = [&](const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    while (!IsLast(sizes[(read - 1) % kPiecesInHand])) {
      changed.wait(lock, stop, [&] { return read - taken < kPiecesInHand; });
      if (stop.stop_requested()) return;
      lock.unlock();
      sizes[read % kPiecesInHand] = input.Read(kPieceBytes, place_of(read));
      lock.lock();
      ++read;
      changed.notify_one();
    }
  };
  const std::jthread reader = IsLast(sizes[0]) ? std::jthread() : std::jthread(read_ahead);
  for (std::unique_lock lock(mutex);; ++taken, changed.notify_one()) {
    changed.wait(lock, [&] { return taken < read; });
    lock.unlock();
    const Result<int64_t>& size = sizes[taken % kPiecesInHand];
    if (!size.ok()) {
      return size.status().message().find(url) == url.npos ? At(url, size.status()) : size.status();
    }
    if (*size > 0) ARROW_RETURN_NOT_OK(take({place_of(taken), static_cast<size_t>(*size)}));
    if (IsLast(size)) return Status::OK();
    lock.lock();
  }
}

}  // namespace ladle
