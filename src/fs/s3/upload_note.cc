#include "fs/s3/upload_note.h"

#include "engine/run.h"
#include "fs/file_systems.h"

namespace ladle::s3 {
namespace {

// A note has the upload's id, a line break, and its key.
constexpr int64_t kLargestNote = 4096;

std::string NoteStem() { return fmt::format("/{}upload-", kStagingPrefix); }

std::vector<Multipart> UploadsUnder(Bucket& bucket, const std::string& prefix) {
  return bucket.ListUploads(prefix).ValueOr(std::vector<Multipart>());
}

Result<Multipart> Read(Bucket& bucket, const Object& note) {
  ARROW_ASSIGN_OR_RAISE(const Download download, bucket.Get(note, 0, note.size));
  std::string text(note.size, '\0');
  for (size_t size = 0; size < text.size();) {
    ARROW_ASSIGN_OR_RAISE(const size_t more, download(std::span(text).subspan(size)));
    if (more == 0) return Transient(Error("{} was cut short", note.key));
    size += more;
  }
  const size_t end = text.find('\n');
  if (end == text.npos) return Error("{} is not a note", note.key);
  return Multipart{.key = text.substr(end + 1), .id = text.substr(0, end)};
}

}  // namespace

UploadNote::UploadNote(Bucket& bucket, const std::string& staged_key) : bucket_(bucket) {
  const size_t staging = ("/" + staged_key).find(fmt::format("/{}", kStagingPrefix));
  const size_t end = staged_key.find('/', staging);
  if (end != staged_key.npos) directory_ = staged_key.substr(0, end);
}

Result<Multipart> UploadNote::Start(const std::string& key,
                                    Result<Multipart> (Bucket::*start)(const std::string&)) {
  if (directory_.empty()) return (bucket_.*start)(key);
  key_ = directory_ + NoteStem() + NewRunId();
  ARROW_RETURN_NOT_OK(Write({.key = key}));
  ARROW_ASSIGN_OR_RAISE(Multipart upload, (bucket_.*start)(key));
  ARROW_RETURN_NOT_OK(Write(upload));
  return upload;
}

Status UploadNote::Drop() { return key_.empty() ? Status::OK() : bucket_.Delete({&key_, 1}); }

Status UploadNote::Write(const Multipart& upload) {
  Spool text;
  ARROW_RETURN_NOT_OK(text.Append(fmt::format("{}\n{}", upload.id, upload.key)));
  return bucket_.Put(key_, text);
}

void AbortIfNote(Bucket& bucket, const Object& object) {
  if (object.key.find(NoteStem()) == object.key.npos || object.size > kLargestNote) return;
  const Result<Multipart> noted = bucket.retrier().Run([&] { return Read(bucket, object); });
  // A note is outside input, and speaks only for what is beside its directory or further down.
  const std::string_view beside(object.key.data(),
                                ("/" + object.key).find(fmt::format("/{}", kStagingPrefix)));
  if (!noted.ok() || !noted->key.starts_with(beside)) return;
  // It lacks the id if the kill came just as the upload began.
  for (const Multipart& upload :
       noted->id.empty() ? UploadsUnder(bucket, noted->key) : std::vector{*noted}) {
    if (upload.key == noted->key) std::ignore = bucket.Abort(upload);
  }
}

void AbortUploadsUnder(Bucket& bucket, const std::string& prefix) {
  for (const Multipart& upload : UploadsUnder(bucket, prefix)) {
    if (upload.key.starts_with(prefix) && !bucket.Abort(upload).ok()) return;
  }
}

}  // namespace ladle::s3
