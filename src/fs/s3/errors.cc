#include "fs/s3/errors.h"

#include <algorithm>
#include <array>

#include "base/characters.h"
#include "base/strings.h"
#include "fs/denied.h"

namespace ladle::s3 {
namespace {

constexpr size_t kLongestDetail = 300;

struct Wording {
  std::string_view code;
  int status = 0;          // For any code.
  std::string_view cause;  // Empty for the server's own words.
  std::string_view remedy;
};

constexpr std::string_view kRenewToken = "renew fs.s3a.session.token or AWS_SESSION_TOKEN";
constexpr std::string_view kCheckRegion = "check fs.s3a.endpoint and fs.s3a.endpoint.region";
constexpr std::string_view kNoChecksums =
    "if the store takes no trailing checksums, set fs.s3a.create.checksum.algorithm=NONE";
constexpr std::string_view kChanged = "the object was replaced or removed meanwhile";

// The first that fits is taken.
constexpr auto kWordings = std::to_array<Wording>({
    {"InvalidAccessKeyId", 0, "the access key is not known there",
     "check fs.s3a.access.key or AWS_ACCESS_KEY_ID, and fs.s3a.endpoint"},
    {"SignatureDoesNotMatch", 0, "the secret key is wrong",
     "check fs.s3a.secret.key or AWS_SECRET_ACCESS_KEY"},
    {"ExpiredToken", 0, "the session token has expired", kRenewToken},
    {"InvalidToken", 0, "the session token is not valid", kRenewToken},
    {"InvalidTokenId", 0, "the session token is not valid", kRenewToken},
    {"RequestTimeTooSkewed", 0, "this machine's clock is far from the server's", "set it right"},
    {"NoSuchBucket", 0, "there is no such bucket", "check its name, or create it"},
    {"InvalidBucketName", 0, "no bucket can have that name", "check it"},
    {"NoSuchKey", 0, kChanged, "try again"},
    {"InvalidRange", 0, kChanged, "try again"},
    {"PreconditionFailed", 0, kChanged, "try again"},
    {"NoSuchUpload", 0, "the upload was aborted meanwhile", "see that no other job writes there"},
    {"InvalidObjectState", 0, "the object is archived", "restore it first"},
    {"AuthorizationHeaderMalformed", 0, "the bucket is in another region", kCheckRegion},
    {"PermanentRedirect", 301, "the bucket is in another region", kCheckRegion},
    {"XAmzContentSHA256Mismatch", 0, "", kNoChecksums},
    {"MissingContentLength", 0, "", kNoChecksums},
    {"NotImplemented", 0, "", "turn off the fs.s3a feature that this store lacks"},
    {"XMinioStorageFull", 0, "the store is full", "free some space there"},
    {"XMinioAdminBucketQuotaExceeded", 0, "the bucket's quota is used up", "free some space there"},
    {"AccessDenied", 403, "access is denied",
     "use credentials that the bucket's policy allows to do this"},
    {"ProxyAuthenticationRequired", 407, "the proxy wants a login",
     "set fs.s3a.proxy.username and fs.s3a.proxy.password"},
});

bool MayPass(const Refusal& refusal) {
  const bool is_lasting = refusal.status == 501 || refusal.status == 507;
  // A copy or an upload's end can fail after the status 200 has been sent.
  return (refusal.status >= 500 && !is_lasting) || refusal.status == 429 ||
         refusal.code == "InternalError" || refusal.code == "SlowDown" ||
         refusal.code == "RequestTimeout" || refusal.code == "ConditionalRequestConflict" ||
         refusal.code == "OperationAborted" || refusal.code == "BadDigest";
}

}  // namespace

Status Refusal::Explain() const {
  const auto* found = std::ranges::find_if(kWordings, [&](const Wording& wording) {
    return wording.code == code || wording.status == status;
  });
  const Wording wording = found != kWordings.end() ? *found : Wording{};
  std::string cause(wording.cause);
  if (code.empty() && cause.empty()) {
    cause = fmt::format("it answered with status {}", status);
  } else if (cause.empty()) {
    std::string_view line = SplitOn(Trim(message), '\n').front();
    // What the SDK puts in front for a code that it does not know.
    const std::string preface = fmt::format("Unable to parse ExceptionName: {} Message:", code);
    if (line.starts_with(preface)) line.remove_prefix(preface.size());
    cause = fmt::format("{} ({})", code, FirstCharacters(Trim(line), kLongestDetail));
  }
  if (MayPass(*this)) return Transient(Error("{}: {}", server, cause));
  const Status failure =
      Error("{}: {}; {}", server, cause,
            wording.remedy.empty() ? "check the fs.s3a settings" : wording.remedy);
  return status == 403 ? Denied(failure) : failure;
}

}  // namespace ladle::s3
