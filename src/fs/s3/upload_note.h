// The parts of an upload that a kill has cut off cost money, and no listing of objects shows them.
// So an upload into or out of a staging directory leaves a note there while it lasts, and whoever
// removes the directory aborts it.
#pragma once

#include <string>

#include "fs/s3/bucket.h"

namespace ladle::s3 {

class UploadNote {
 public:
  // There is no note unless `staged_key` is in a staging directory.
  UploadNote(Bucket& bucket, const std::string& staged_key);

  Result<Multipart> Start(const std::string& key,
                          Result<Multipart> (Bucket::*start)(const std::string&));
  // Once the upload is complete or aborted.
  Status Drop();

 private:
  Status Write(const Multipart& upload);

  Bucket& bucket_;
  std::string directory_;
  std::string key_;
};

// These two do what they can, as many policies do not allow it.
void AbortIfNote(Bucket& bucket, const Object& object);
// Not every store finds uploads by a prefix.
void AbortUploadsUnder(Bucket& bucket, const std::string& prefix);

}  // namespace ladle::s3
