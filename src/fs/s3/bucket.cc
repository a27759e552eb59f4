#include "fs/s3/bucket.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include <aws/core/auth/AWSCredentialsProvider.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/core/utils/HashingUtils.h>
#include <aws/s3/S3Client.h>
#include <aws/s3/model/AbortMultipartUploadRequest.h>
#include <aws/s3/model/CompleteMultipartUploadRequest.h>
#include <aws/s3/model/CopyObjectRequest.h>
#include <aws/s3/model/CreateMultipartUploadRequest.h>
#include <aws/s3/model/DeleteObjectRequest.h>
#include <aws/s3/model/DeleteObjectsRequest.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/ListMultipartUploadsRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>
#include <aws/s3/model/PutObjectRequest.h>
#include <aws/s3/model/UploadPartCopyRequest.h>
#include <aws/s3/model/UploadPartRequest.h>

#include "base/strings.h"
#include "fs/s3/errors.h"
#include "fs/s3/sdk.h"

namespace ladle::s3 {
namespace {

namespace model = Aws::S3::Model;
using Aws::S3::S3Client;
using Aws::Utils::HashingUtils;

constexpr size_t kKeysInBatch = 1000;
constexpr int kNotFound = 404;
constexpr int kPreconditionFailed = 412;

void AddHeaders(const Headers& headers, Aws::AmazonWebServiceRequest& request) {
  for (const auto& [name, value] : headers) request.SetAdditionalCustomHeaderValue(name, value);
}

std::string Md5(const std::string& bytes) {
  return HashingUtils::Base64Encode(HashingUtils::CalculateMD5(bytes));
}

std::string RangeOf(int64_t offset, int64_t length) {
  return fmt::format("bytes={}-{}", offset, offset + length - 1);
}

// XML would change or trim these, and another object be deleted.
bool SurvivesXml(const std::string& key) {
  return Trim(key) == key && std::ranges::none_of(key, [](unsigned char c) { return c < ' '; });
}

std::string HeaderOf(const Aws::S3::S3Error& error, const char* name) {
  const auto found = error.GetResponseHeaders().find(name);
  return found == error.GetResponseHeaders().end() ? "" : found->second;
}

// Amazon sends the status 200 before it copies or joins parts, and the SDK takes an answer that
// ends there for a success.
bool IsCutShort(const auto& /*result*/) { return false; }
bool IsCutShort(const model::CopyObjectResult& result) {
  return result.GetCopyObjectResultDetails().GetETag().empty();
}
bool IsCutShort(const model::UploadPartCopyResult& result) {
  return result.GetCopyPartResult().GetETag().empty();
}
bool IsCutShort(const model::CompleteMultipartUploadResult& result) {
  return result.GetETag().empty();
}

// What the ETag of an object that is made of these parts has between its quotes.
std::string JoinedTag(std::span<const Part> parts) {
  std::string digests;
  for (const Part& part : parts) {
    std::string hex = part.etag;
    std::erase(hex, '"');
    if (hex.size() != 32 || hex.find_first_not_of("0123456789abcdef") != hex.npos) return "";
    const auto digest = HashingUtils::HexDecode(hex);
    digests.append(digest.GetUnderlyingData(), digest.GetUnderlyingData() + digest.GetLength());
  }
  return fmt::format("{}-{}", HashingUtils::HexEncode(HashingUtils::CalculateMD5(digests)),
                     parts.size());
}

class SdkBucket final : public Bucket {
 public:
  explicit SdkBucket(Options options)
      : options_(std::move(options)),
        retrier_(options_.patience, "check fs.s3a.endpoint and the network, or try later") {}

  const Options& options() const override { return options_; }
  Retrier& retrier() override { return retrier_; }

  Result<std::optional<Object>> Find(const std::string& key) override {
    auto request = About<model::HeadObjectRequest>(key);
    AddCustomerKey(request);
    ARROW_ASSIGN_OR_RAISE(const auto outcome, Call(&S3Client::HeadObject, request, kNotFound));
    if (!outcome.IsSuccess()) return std::nullopt;
    const auto& head = outcome.GetResult();
    return Object{key, head.GetContentLength(), head.GetLastModified().Seconds(), head.GetETag()};
  }

  Result<Page> List(const ListRequest& wanted) override {
    auto request = Begin<model::ListObjectsV2Request>();
    request.WithPrefix(wanted.prefix).WithMaxKeys(wanted.most);
    request.SetEncodingType(model::EncodingType::url);
    if (!wanted.is_deep) request.SetDelimiter("/");
    if (!wanted.token.empty()) request.SetContinuationToken(wanted.token);
    ARROW_ASSIGN_OR_RAISE(const auto outcome, Call(&S3Client::ListObjectsV2, request));
    const auto& listing = outcome.GetResult();
    // Whatever else answers with 200 must not pass for an empty bucket.
    if (listing.GetName().empty() ||
        (listing.GetIsTruncated() && listing.GetNextContinuationToken().empty())) {
      return Error(
          "{} does not list objects as S3 does; check fs.s3a.endpoint and "
          "fs.s3a.path.style.access",
          options_.endpoint);
    }
    const auto decoded = [&](std::string key) {
      if (listing.GetEncodingType() != model::EncodingType::url) return key;
      std::ranges::replace(key, '+', ' ');
      return PercentDecodeIfEncoded(key);
    };
    Page page = {.next_token = listing.GetIsTruncated() ? listing.GetNextContinuationToken() : ""};
    for (const auto& object : listing.GetContents()) {
      page.objects.push_back({decoded(object.GetKey()), object.GetSize(),
                              object.GetLastModified().Seconds(), object.GetETag()});
    }
    for (const auto& common : listing.GetCommonPrefixes()) {
      page.prefixes.push_back(decoded(common.GetPrefix()));
    }
    return page;
  }

  Result<Download> Get(const Object& object, int64_t offset, int64_t length) override {
    auto request = About<model::GetObjectRequest>(object.key);
    AddCustomerKey(request);
    request.WithRange(RangeOf(offset, length)).WithIfMatch(object.etag);
    request.SetResponseStreamFactory([] { return Aws::New<UnreadAnswer>("ladle"); });
    ARROW_ASSIGN_OR_RAISE(auto outcome, CallOnce(&S3Client::GetObject, request));
    const std::shared_ptr<HttpExchange> download =
        std::move(dynamic_cast<UnreadAnswer&>(outcome.GetResult().GetBody()).download);
    ARROW_ASSIGN_OR_RAISE(const int status, download->AwaitStatus());
    if (status == 206 || offset == 0) return std::bind_front(&HttpExchange::Read, download);
    return Error("{} ignores ranges; check for a proxy before it", options_.endpoint);
  }

  Status Put(const std::string& key, const Spool& bytes) override {
    return PutObject(key, bytes, /*only_if_absent=*/false).status();
  }

  Result<bool> PutIfAbsent(const std::string& key, const Spool& bytes) override {
    return PutObject(key, bytes, options_.creates_conditionally);
  }

  Status Copy(const Object& from, const std::string& to) override {
    auto request = About<model::CopyObjectRequest>(to);
    AddHeaders(options_.on_new_objects, request);
    SetSource(from, request);
    return Call(&S3Client::CopyObject, request).status();
  }

  Status Delete(std::span<const std::string> keys) override {
    std::vector<model::ObjectIdentifier> batch;
    for (const std::string& key : keys) {
      if (keys.size() > 1 && options_.deletes_in_batches && SurvivesXml(key)) {
        batch.emplace_back().SetKey(key);
      } else {
        auto request = About<model::DeleteObjectRequest>(key);
        ARROW_RETURN_NOT_OK(Call(&S3Client::DeleteObject, request, kNotFound));
      }
      if (batch.size() == kKeysInBatch || (&key == &keys.back() && !batch.empty())) {
        ARROW_RETURN_NOT_OK(DeleteBatch(std::exchange(batch, {})));
      }
    }
    return Status::OK();
  }

  Result<Multipart> StartUpload(const std::string& key) override {
    ARROW_RETURN_NOT_OK(Client());
    return Start(key, sends_checksums_);
  }

  Result<Part> PutPart(const Multipart& upload, int number, const Spool& bytes) override {
    auto request = About<model::UploadPartRequest>(upload.key);
    request.WithUploadId(upload.id).WithPartNumber(number);
    ARROW_ASSIGN_OR_RAISE(const auto outcome, Send(&S3Client::UploadPart, request, bytes));
    const auto& stored = outcome.GetResult();
    return Part{number, bytes.size(), stored.GetETag(), stored.GetChecksumCRC32C()};
  }

  Result<Multipart> StartCopy(const std::string& key) override {
    return Start(key, /*has_checksums=*/false);
  }

  Result<Part> CopyPart(const Multipart& upload, int number, const Object& from, int64_t offset,
                        int64_t length) override {
    auto request = About<model::UploadPartCopyRequest>(upload.key);
    request.WithUploadId(upload.id).WithPartNumber(number);
    request.SetCopySourceRange(RangeOf(offset, length));
    SetSource(from, request);
    ARROW_ASSIGN_OR_RAISE(const auto outcome, Call(&S3Client::UploadPartCopy, request));
    return Part{number, length, outcome.GetResult().GetCopyPartResult().GetETag()};
  }

  Status Complete(const Multipart& upload, std::span<const Part> parts) override {
    model::CompletedMultipartUpload whole;
    int64_t size = 0;
    for (const Part& part : parts) {
      auto done = model::CompletedPart().WithPartNumber(part.number).WithETag(part.etag);
      if (upload.has_checksums && !part.checksum.empty()) done.SetChecksumCRC32C(part.checksum);
      whole.AddParts(std::move(done));
      size += part.size;
    }
    auto request = About<model::CompleteMultipartUploadRequest>(upload.key);
    AddCustomerKey(request);
    request.WithUploadId(upload.id).WithMultipartUpload(std::move(whole));
    const auto outcome = Call(&S3Client::CompleteMultipartUpload, request);
    if (!outcome.ok()) {
      // A request that is sent again finds the upload gone, if the first lost only its answer.
      const auto stored = Find(upload.key).ValueOr(std::nullopt);
      const bool is_whole =
          stored && stored->size == size && stored->etag == fmt::format("\"{}\"", JoinedTag(parts));
      return is_whole ? Status::OK() : outcome.status();
    }
    const bool is_unconfirmed = upload.has_checksums && parts.front().checksum.empty();
    return is_unconfirmed ? CheckSize(upload.key, outcome->GetResult().GetETag(), size)
                          : Status::OK();
  }

  Status Abort(const Multipart& upload) override {
    auto request = About<model::AbortMultipartUploadRequest>(upload.key);
    request.SetUploadId(upload.id);
    return Call(&S3Client::AbortMultipartUpload, request, kNotFound).status();
  }

  Result<std::vector<Multipart>> ListUploads(const std::string& prefix) override {
    auto request = Begin<model::ListMultipartUploadsRequest>();
    request.SetPrefix(prefix);
    for (std::vector<Multipart> uploads;;) {
      ARROW_ASSIGN_OR_RAISE(const auto outcome, Call(&S3Client::ListMultipartUploads, request));
      const auto& page = outcome.GetResult();
      for (const auto& upload : page.GetUploads()) {
        uploads.push_back({upload.GetKey(), upload.GetUploadId()});
      }
      const bool has_moved = page.GetNextKeyMarker() != request.GetKeyMarker() ||
                             page.GetNextUploadIdMarker() != request.GetUploadIdMarker();
      if (!page.GetIsTruncated() || !has_moved) return uploads;
      request.WithKeyMarker(page.GetNextKeyMarker())
          .WithUploadIdMarker(page.GetNextUploadIdMarker());
    }
  }

 private:
  template <typename Outcome, typename Request>
  using Operation = Outcome (S3Client::*)(const Request&) const;

  template <typename Request>
  Request Begin() const {
    StartSdk();
    Request request;
    request.SetBucket(options_.bucket);
    AddHeaders(options_.on_every_request, request);
    return request;
  }

  template <typename Request>
  Request About(const std::string& key) const {
    auto request = Begin<Request>();
    request.SetKey(key);
    return request;
  }

  void AddCustomerKey(Aws::AmazonWebServiceRequest& request, std::string_view of = "") const {
    const std::string& key = options_.customer_key.Reveal();
    if (key.empty()) return;
    const auto bytes = HashingUtils::Base64Decode(key);
    const std::string stem = fmt::format("x-amz-{}server-side-encryption-customer-", of);
    AddHeaders({{stem + "algorithm", "AES256"},
                {stem + "key", key},
                {stem + "key-md5",
                 Md5({bytes.GetUnderlyingData(), bytes.GetUnderlyingData() + bytes.GetLength()})}},
               request);
  }

  void SetSource(const Object& from, auto& request) const {
    request.WithCopySource(options_.bucket + "/" + from.key).WithCopySourceIfMatch(from.etag);
    AddCustomerKey(request);
    AddCustomerKey(request, "copy-source-");
  }

  // The outcome is a success, unless its status is the `expected` one.
  template <typename Outcome, typename Request>
  Result<Outcome> CallOnce(Operation<Outcome, Request> operation, const Request& request,
                           int expected = 0) {
    ARROW_ASSIGN_OR_RAISE(const S3Client* client, Client());
    Outcome outcome = (client->*operation)(request);
    if (outcome.IsSuccess() && IsCutShort(outcome.GetResult())) {
      return Transient(Error("the answer to {} was cut short", request.GetServiceRequestName()));
    }
    if (outcome.IsSuccess()) return outcome;
    if (static_cast<int>(outcome.GetError().GetResponseCode()) == expected) return outcome;
    return FailureOf(outcome.GetError(), client);
  }

  template <typename Outcome, typename Request>
  Result<Outcome> Call(Operation<Outcome, Request> operation, const Request& request,
                       int expected = 0) {
    return retrier_.Run([&] { return CallOnce(operation, request, expected); });
  }

  // With a checksum at its end, the SDK leaves out the far dearer SHA-256 of a body.
  // Its CRC32C uses the processor's instruction, and its plain CRC32 does not.
  template <typename Outcome, typename Request>
  Result<Outcome> Send(Operation<Outcome, Request> operation, Request& request, const Spool& bytes,
                       int expected = 0) {
    ARROW_RETURN_NOT_OK(Client());
    AddCustomerKey(request);
    request.SetContentLength(bytes.size());
    if (sends_checksums_) request.SetChecksumAlgorithm(model::ChecksumAlgorithm::CRC32C);
    return retrier_.Run([&] {
      Request attempt = request;
      attempt.SetBody(bytes.Open());
      return CallOnce(operation, attempt, expected);
    });
  }

  Result<bool> PutObject(const std::string& key, const Spool& bytes, bool only_if_absent) {
    auto request = About<model::PutObjectRequest>(key);
    Headers headers = options_.on_new_objects;
    if (key.ends_with('/')) headers.erase("x-amz-storage-class");
    AddHeaders(headers, request);
    request.SetContentType(key.ends_with('/') ? "application/x-directory" : kBinary);
    if (only_if_absent) request.SetIfNoneMatch("*");
    ARROW_ASSIGN_OR_RAISE(const auto outcome, Send(&S3Client::PutObject, request, bytes,
                                                   only_if_absent ? kPreconditionFailed : 0));
    if (!outcome.IsSuccess()) return false;
    if (sends_checksums_ && outcome.GetResult().GetChecksumCRC32C().empty()) {
      ARROW_RETURN_NOT_OK(CheckSize(key, outcome.GetResult().GetETag(), bytes.size()));
    }
    return true;
  }

  // A store that knows no trailing checksums may keep their framing as a part of the object.
  Status CheckSize(const std::string& key, const std::string& etag, int64_t size) {
    ARROW_ASSIGN_OR_RAISE(const auto stored, Find(key));
    if (!stored || stored->etag != etag || stored->size == size) return Status::OK();
    ARROW_RETURN_NOT_OK(Delete({&key, 1}));
    return Error("{} stored {} bytes in place of {}; set fs.s3a.create.checksum.algorithm=NONE",
                 options_.endpoint, stored->size, size);
  }

  Result<Multipart> Start(const std::string& key, bool has_checksums) {
    auto request = About<model::CreateMultipartUploadRequest>(key);
    AddHeaders(options_.on_new_objects, request);
    AddCustomerKey(request);
    request.SetContentType(kBinary);
    if (has_checksums) request.SetChecksumAlgorithm(model::ChecksumAlgorithm::CRC32C);
    ARROW_ASSIGN_OR_RAISE(const auto outcome, Call(&S3Client::CreateMultipartUpload, request));
    return Multipart{key, outcome.GetResult().GetUploadId(), has_checksums};
  }

  Status DeleteBatch(std::vector<model::ObjectIdentifier> batch) {
    auto request = Begin<model::DeleteObjectsRequest>();
    request.SetDelete(model::Delete().WithObjects(std::move(batch)).WithQuiet(true));
    // Older stores insist on this checksum.
    AddHeaders({{"content-md5", Md5(request.SerializePayload())}}, request);
    return retrier_.Run([&]() -> Status {
      ARROW_ASSIGN_OR_RAISE(const auto outcome, CallOnce(&S3Client::DeleteObjects, request));
      for (const auto& error : outcome.GetResult().GetErrors()) {
        if (error.GetCode() == "NoSuchKey") continue;
        const std::string place = fmt::format("the object {}", Shown(error.GetKey()));
        return Refusal{place, 200, error.GetCode(), error.GetMessage()}.Explain();
      }
      return Status::OK();
    });
  }

  Status FailureOf(const Aws::S3::S3Error& error, const S3Client* client) {
    const std::string server = HeaderOf(error, kServerHeader);
    if (server.empty()) {
      const Status failure = Error("{}", error.GetMessage());
      return error.ShouldRetry() ? Transient(failure) : failure;
    }
    const Refusal refusal = {server, static_cast<int>(error.GetResponseCode()),
                             error.GetExceptionName(), error.GetMessage()};
    const std::string region = HeaderOf(error, "x-amz-bucket-region");
    const std::scoped_lock lock(mutex_);
    // As in Hadoop, a region that nobody chose follows the bucket.
    if (options_.region.empty() && clients_.size() == 1 && !region.empty() && region != region_) {
      Connect(region);
    }
    return client == &clients_.back() ? refusal.Explain() : Transient(refusal.Explain());
  }

  Result<const S3Client*> Client() {
    const std::scoped_lock lock(mutex_);
    if (clients_.empty()) {
      ARROW_ASSIGN_OR_RAISE(credentials_, FindCredentials(options_));
      Connect(options_.region);
    }
    return &clients_.back();
  }

  void Connect(const std::string& region) {
    Aws::S3::S3ClientConfiguration settings({.shouldDisableIMDS = true});
    if (!region.empty()) settings.region = region;
    region_ = settings.region;
    settings.endpointOverride = options_.endpoint;
    settings.useVirtualAddressing = !options_.is_path_style;
    settings.useFIPS = settings.useFIPS || options_.uses_fips;
    settings.proxyHost = options_.proxy_url.Reveal();
    settings.connectTimeoutMs = options_.connect_timeout.count();
    settings.requestTimeoutMs = options_.stall_timeout.count();
    settings.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(0);
    settings.followRedirects = Aws::Client::FollowRedirectsPolicy::NEVER;
    settings.httpClientChunkedMode = Aws::Client::HttpClientChunkedMode::DEFAULT;
    auto& [of_requests, of_answers] = settings.checksumConfig;
    of_answers = Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
    // Only a signed request can announce a checksum at its end.
    if (!options_.sends_checksums || credentials_ == nullptr) {
      of_requests = Aws::Client::RequestChecksumCalculation::WHEN_REQUIRED;
    }
    sends_checksums_ = of_requests == Aws::Client::RequestChecksumCalculation::WHEN_SUPPORTED;
    clients_.emplace_back(credentials_ != nullptr
                              ? credentials_
                              : std::make_shared<Aws::Auth::AnonymousAWSCredentialsProvider>(),
                          nullptr, settings);
  }

  static constexpr const char* kBinary = "application/octet-stream";

  const Options options_;
  Retrier retrier_;
  std::atomic<bool> sends_checksums_ = false;  // Known once there is a client.
  std::mutex mutex_;
  std::shared_ptr<Aws::Auth::AWSCredentialsProvider> credentials_;
  std::string region_;
  std::deque<S3Client> clients_;  // The last is that of `region_`.
};

}  // namespace

std::shared_ptr<Bucket> Bucket::Make(Options options) {
  return std::make_shared<SdkBucket>(std::move(options));
}

}  // namespace ladle::s3
