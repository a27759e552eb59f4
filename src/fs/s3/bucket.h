// The calls of S3 that Ladle makes, in plain types, so that few files need the SDK's headers.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/retry.h"
#include "fs/ranged_input.h"
#include "fs/s3/options.h"
#include "fs/s3/spool.h"

namespace ladle::s3 {

struct Object {
  std::string key;
  int64_t size = 0;
  int64_t modified_seconds = 0;
  std::string etag;
};

struct ListRequest {
  std::string prefix;
  bool is_deep = true;  // Otherwise the keys below a further slash come as one prefix.
  int most = 1000;
  std::string token = {};  // From the page before.
};

struct Page {
  std::vector<Object> objects;
  std::vector<std::string> prefixes;
  std::string next_token;  // Empty on the last page.
};

struct Multipart {
  std::string key;
  std::string id;
  bool has_checksums = false;
};

struct Part {
  int number = 0;  // From 1.
  int64_t size = 0;
  std::string etag;
  std::string checksum = {};
};

// Thread-safe. Each call retries what is transient, and a failure names the server, the cause and
// the remedy.
class Bucket {
 public:
  virtual ~Bucket() = default;

  // The SDK is started by the first call.
  static std::shared_ptr<Bucket> Make(Options options);

  virtual const Options& options() const = 0;
  virtual Retrier& retrier() = 0;

  virtual Result<std::optional<Object>> Find(const std::string& key) = 0;
  virtual Result<Page> List(const ListRequest& request) = 0;
  // Of that very version. This one is tried only once.
  virtual Result<Download> Get(const Object& object, int64_t offset, int64_t length) = 0;

  virtual Status Put(const std::string& key, const Spool& bytes) = 0;
  // False if there is such an object. A request whose answer was lost may have made it.
  virtual Result<bool> PutIfAbsent(const std::string& key, const Spool& bytes) = 0;
  // At most kLargestPartBytes.
  virtual Status Copy(const Object& from, const std::string& to) = 0;
  virtual Status Delete(std::span<const std::string> keys) = 0;

  virtual Result<Multipart> StartUpload(const std::string& key) = 0;
  virtual Result<Part> PutPart(const Multipart& upload, int number, const Spool& bytes) = 0;
  virtual Result<Multipart> StartCopy(const std::string& key) = 0;
  virtual Result<Part> CopyPart(const Multipart& upload, int number, const Object& from,
                                int64_t offset, int64_t length) = 0;
  virtual Status Complete(const Multipart& upload, std::span<const Part> parts) = 0;
  virtual Status Abort(const Multipart& upload) = 0;
  // Up to a thousand of those that are not complete.
  virtual Result<std::vector<Multipart>> ListUploads(const std::string& prefix) = 0;
};

}  // namespace ladle::s3
