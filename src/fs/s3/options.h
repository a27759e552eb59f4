// What Hadoop's fs.s3a.* keys and the environment say about one bucket.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/secret.h"
#include "base/status.h"
#include "fs/remote.h"

namespace ladle::s3 {

enum class CredentialSource {
  kSettings,
  kAnonymous,
  kEnvironment,
  kProfile,
  kWebIdentity,
  kMachine,  // The role of the container or the instance.
  kUsual,    // The SDK's own chain.
};

using Headers = std::map<std::string, std::string>;

struct Options {
  std::string bucket;
  std::string endpoint;  // With its scheme. Empty for Amazon's.
  std::string region;    // Empty for the SDK's choice.
  bool is_path_style = false;
  bool uses_fips = false;
  Secret proxy_url;

  // In the order in which they are tried.
  std::vector<CredentialSource> credential_sources;
  std::string access_key;
  Secret secret_key;
  Secret session_token;

  Headers on_every_request;
  Headers on_new_objects;
  Secret customer_key;  // For SSE-C, in Base64.

  bool sends_checksums = true;
  bool creates_conditionally = true;
  bool deletes_in_batches = true;
  bool keeps_markers = true;
  int64_t copy_part_bytes = 0;

  std::chrono::milliseconds connect_timeout{};
  std::chrono::milliseconds stall_timeout{};
  std::chrono::milliseconds patience{};

  // Refuses a key that would change the result or the security, and that Ladle does not honour.
  static Result<Options> Of(const Remote& remote);
};

// S3's limits on a multipart upload.
inline constexpr int kMostParts = 10'000;
inline constexpr int64_t kSmallestPartBytes = int64_t{5} << 20;
inline constexpr int64_t kLargestPartBytes = int64_t{5} << 30;

}  // namespace ladle::s3
