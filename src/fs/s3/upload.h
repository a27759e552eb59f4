// Making objects of any size.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "fs/file_system.h"
#include "fs/s3/bucket.h"

namespace ladle::s3 {

// The size of the part with that number, from 1. The object's own size is not known beforehand, so
// parts grow, and kMostParts of them hold about 5 TB.
int64_t PartBytes(int number);

// Parts are sent while the caller writes on. The object appears on Close(), which then calls
// `on_stored`; without that, nothing is left.
// Here and below, `staged_key` is as UploadNote takes it.
OutputFile Upload(std::shared_ptr<Bucket> bucket, std::string key, std::string url,
                  std::function<Status()> on_stored, const std::string& staged_key = "");

// By the server. A large object's parts are copied side by side.
Status CopyObject(Bucket& bucket, const Object& from, const std::string& to,
                  const std::stop_token& stop, const std::string& staged_key = "");

// Calls `task` for each index, on several threads, until one fails.
Status InParallel(size_t count, const std::function<Status(size_t)>& task);

}  // namespace ladle::s3
