#include "fs/s3/upload.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>
#include <utility>

#include "base/interrupt.h"
#include "fs/s3/upload_note.h"

namespace ladle::s3 {
namespace {

constexpr size_t kThreads = 8;
constexpr int kPartsOfOneSize = 1000;
// Of one object. Past two parts, this also bounds the room that it takes in TMPDIR.
constexpr int64_t kBytesUnderWay = kSmallestPartBytes * kThreads;

class Output final : public arrow::io::OutputStream {
 public:
  Output(std::shared_ptr<Bucket> bucket, std::string key, std::string url,
         std::function<Status()> on_stored, const std::string& staged_key)
      : bucket_(std::move(bucket)),
        key_(std::move(key)),
        url_(std::move(url)),
        on_stored_(std::move(on_stored)),
        note_(*bucket_, staged_key) {}
  ~Output() override { std::ignore = Abort(); }

  using OutputStream::Write;
  Status Write(const void* data, int64_t size) override {
    if (closed()) return Error("cannot write {}, which is closed", url_);
    return Settle(Append({static_cast<const char*>(data), static_cast<size_t>(size)}));
  }

  Status Close() override { return closed() ? failure_ : Settle(Finish()); }

  Status Abort() override {
    filling_.reset();
    // A part that arrived after the abort would stay, and be billed.
    under_way_.clear();
    const auto upload = std::exchange(upload_, std::nullopt);
    if (upload) ARROW_RETURN_NOT_OK(bucket_->Abort(*upload));
    return upload ? note_.Drop() : Status::OK();
  }

  bool closed() const override { return filling_ == nullptr; }
  Result<int64_t> Tell() const override { return size_; }

 private:
  // After a failure, no later Close() may store what is left.
  Status Settle(const Status& outcome) {
    if (outcome.ok()) return outcome;
    std::ignore = Abort();
    return failure_ = At("cannot write " + url_, outcome);
  }

  int NextNumber() const { return static_cast<int>(parts_.size() + under_way_.size()) + 1; }

  Status Append(std::string_view bytes) {
    while (!bytes.empty()) {
      if (filling_->size() == PartBytes(NextNumber())) ARROW_RETURN_NOT_OK(SendPart());
      const std::string_view piece = bytes.substr(0, PartBytes(NextNumber()) - filling_->size());
      ARROW_RETURN_NOT_OK(filling_->Append(piece));
      bytes.remove_prefix(piece.size());
      size_ += std::ssize(piece);
    }
    return Status::OK();
  }

  Status SendPart() {
    const int number = NextNumber();
    if (number > kMostParts) return Error("S3 holds no object this large; write more files");
    if (!upload_) {
      ARROW_ASSIGN_OR_RAISE(upload_, note_.Start(key_, &Bucket::StartUpload));
    }
    ARROW_RETURN_NOT_OK(Collect(std::max<int64_t>(kBytesUnderWay / PartBytes(number), 2) - 1));
    filling_->Seal();
    // As an argument, the spool is freed when the part has been sent, and not with the future.
    auto send = [this, number](std::unique_ptr<Spool> bytes) {
      return bucket_->PutPart(*upload_, number, *bytes);
    };
    under_way_.push_back(
        std::async(std::launch::async, send, std::exchange(filling_, std::make_unique<Spool>())));
    return Status::OK();
  }

  // Takes in the parts that have arrived, and waits until at most `left` are under way.
  Status Collect(size_t left) {
    while (!under_way_.empty() &&
           (under_way_.size() > left ||
            under_way_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
      ARROW_ASSIGN_OR_RAISE(Part part, under_way_.front().get());
      under_way_.pop_front();
      parts_.push_back(std::move(part));
    }
    return Status::OK();
  }

  Status Finish() {
    if (upload_) {
      ARROW_RETURN_NOT_OK(SendPart());
      ARROW_RETURN_NOT_OK(Collect(0));
      ARROW_RETURN_NOT_OK(bucket_->Complete(*upload_, parts_));
      upload_.reset();
      ARROW_RETURN_NOT_OK(note_.Drop());
    } else {
      ARROW_RETURN_NOT_OK(bucket_->Put(key_, *filling_));
    }
    filling_.reset();
    return on_stored_();
  }

  const std::shared_ptr<Bucket> bucket_;
  const std::string key_;
  const std::string url_;
  const std::function<Status()> on_stored_;
  UploadNote note_;
  int64_t size_ = 0;
  Status failure_;
  std::unique_ptr<Spool> filling_ = std::make_unique<Spool>();
  std::optional<Multipart> upload_;  // From the second part on.
  std::vector<Part> parts_;
  std::deque<std::future<Result<Part>>> under_way_;
};

}  // namespace

int64_t PartBytes(int number) { return kSmallestPartBytes << ((number - 1) / kPartsOfOneSize); }

OutputFile Upload(std::shared_ptr<Bucket> bucket, std::string key, std::string url,
                  std::function<Status()> on_stored, const std::string& staged_key) {
  return std::make_shared<Output>(std::move(bucket), std::move(key), std::move(url),
                                  std::move(on_stored), staged_key);
}

Status CopyObject(Bucket& bucket, const Object& from, const std::string& to,
                  const std::stop_token& stop, const std::string& staged_key) {
  const int64_t part_bytes = std::max(bucket.options().copy_part_bytes, from.size / kMostParts + 1);
  if (from.size <= part_bytes) return bucket.Copy(from, to);
  UploadNote note(bucket, staged_key);
  ARROW_ASSIGN_OR_RAISE(const Multipart upload, note.Start(to, &Bucket::StartCopy));
  std::vector<Part> parts((from.size + part_bytes - 1) / part_bytes);
  Status outcome = InParallel(parts.size(), [&](size_t index) {
    ARROW_RETURN_NOT_OK(CheckStop(stop));
    const int64_t offset = static_cast<int64_t>(index) * part_bytes;
    return bucket
        .CopyPart(upload, static_cast<int>(index) + 1, from, offset,
                  std::min(part_bytes, from.size - offset))
        .Value(&parts[index]);
  });
  if (outcome.ok()) outcome = bucket.Complete(upload, parts);
  if (outcome.ok() || bucket.Abort(upload).ok()) std::ignore = note.Drop();
  return outcome;
}

Status InParallel(size_t count, const std::function<Status(size_t)>& task) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    Status outcome;
    for (size_t index = 0; outcome.ok() && (index = next++) < count;) outcome = task(index);
    if (!outcome.ok()) next = count;
    return outcome;
  };
  std::vector<std::future<Status>> helpers;
  while (helpers.size() + 1 < std::min(count, kThreads)) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  Status outcome = work();
  for (auto& helper : helpers) outcome &= helper.get();
  return outcome;
}

}  // namespace ladle::s3
