// Sets up Amazon's SDK. It signs, and speaks S3's XML; its requests go through Ladle's HTTP client,
// which can hand over a download that is under way, and has the machine's authorities.
#pragma once

#include <memory>
#include <sstream>

#include "fs/s3/options.h"
#include "net/http.h"

namespace Aws::Auth {
class AWSCredentialsProvider;
}

namespace ladle::s3 {

// Call it before anything else of the SDK's. Thread-safe.
void StartSdk();

// Null if the options allow anonymous access, and no source before that has credentials.
Result<std::shared_ptr<Aws::Auth::AWSCredentialsProvider>> FindCredentials(const Options& options);

// As a request's response stream, it gets a successful answer unread, and any other as text.
struct UnreadAnswer final : std::stringstream {
  std::unique_ptr<HttpExchange> download;
};

// Added to every answer: the host and port that gave it.
inline constexpr const char* kServerHeader = "ladle-server";

}  // namespace ladle::s3
