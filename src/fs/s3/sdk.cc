#include "fs/s3/sdk.h"

#include <mutex>

#include <aws/core/Aws.h>
#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/auth/GeneralHTTPCredentialsProvider.h>
#include <aws/core/auth/ProfileCredentialsProvider.h>
#include <aws/core/auth/STSCredentialsProvider.h>
#include <aws/core/client/ClientConfiguration.h>
#include <aws/core/http/HttpClient.h>
#include <aws/core/http/standard/StandardHttpRequest.h>
#include <aws/core/http/standard/StandardHttpResponse.h>

#include "base/strings.h"
#include "fs/s3/s3.h"

namespace ladle::s3 {
namespace {

namespace auth = Aws::Auth;
namespace http = Aws::Http;

constexpr size_t kPieceBytes = size_t{120} << 10;

class Transport final : public http::HttpClient {
 public:
  // Bucket puts the proxy's whole URL where the SDK would have its host.
  explicit Transport(const Aws::Client::ClientConfiguration& settings)
      : client_({.connect_timeout = std::chrono::milliseconds(settings.connectTimeoutMs),
                 .stall_timeout = std::chrono::milliseconds(settings.requestTimeoutMs),
                 .ca_file = EnvironmentVariable("AWS_CA_BUNDLE").value_or(""),
                 .proxy_url = Secret(settings.proxyHost)}) {}

  std::shared_ptr<http::HttpResponse> MakeRequest(
      const std::shared_ptr<http::HttpRequest>& request,
      Aws::Utils::RateLimits::RateLimiterInterface* /*reads*/,
      Aws::Utils::RateLimits::RateLimiterInterface* /*writes*/) const override {
    auto response = std::make_shared<http::Standard::StandardHttpResponse>(request);
    if (const Status outcome = Exchange(*request, *response); !outcome.ok()) {
      using Aws::Client::CoreErrors;
      response->SetClientErrorType(IsTransient(outcome) ? CoreErrors::NETWORK_CONNECTION
                                                        : CoreErrors::VALIDATION);
      response->SetClientErrorMessage(outcome.message());
    }
    return response;
  }

 private:
  Result<std::unique_ptr<HttpExchange>> Start(const http::HttpRequest& request) const {
    const auto headers = request.GetHeaders();
    const HttpRequest ours = {
        .method = http::HttpMethodMapper::GetNameForHttpMethod(request.GetMethod()),
        .url = request.GetURIString(),
        .headers = {headers.begin(), headers.end()},
        // Copying and completing may be slow, and belong to a commit that should end.
        .yields_to_interrupt = !request.HasHeader("x-amz-copy-source") &&
                               request.GetMethod() != http::HttpMethod::HTTP_POST};
    const auto& body = request.GetContentBody();
    if (body == nullptr) return client_.Download(ours);
    std::optional<int64_t> size;
    if (request.HasContentLength()) size = std::stoll(request.GetContentLength());
    ARROW_ASSIGN_OR_RAISE(auto upload, client_.Upload(ours, size));
    const auto piece = std::make_unique_for_overwrite<char[]>(kPieceBytes);
    while (const size_t count = body->rdbuf()->sgetn(piece.get(), kPieceBytes)) {
      // The answer, or the lack of one, tells why.
      if (!upload->Write({piece.get(), count}).ok()) break;
    }
    return upload;
  }

  Status Exchange(const http::HttpRequest& request, http::HttpResponse& response) const {
    ARROW_ASSIGN_OR_RAISE(auto exchange, Start(request));
    ARROW_ASSIGN_OR_RAISE(const int status, exchange->AwaitStatus());
    ARROW_ASSIGN_OR_RAISE(const std::string server, HttpServerOf(request.GetURIString()));
    auto* unread = dynamic_cast<UnreadAnswer*>(&response.GetResponseBody());
    if (unread != nullptr && status / 100 == 2) {
      unread->download = std::move(exchange);
    } else {
      ARROW_ASSIGN_OR_RAISE(const HttpResponse whole, exchange->Finish());
      for (const auto& [name, value] : whole.headers) response.AddHeader(name, value);
      response.GetResponseBody() << whole.body;
    }
    response.AddHeader(kServerHeader, server);
    response.SetResponseCode(static_cast<http::HttpResponseCode>(status));
    return Status::OK();
  }

  mutable ladle::HttpClient client_;
};

class Transports final : public http::HttpClientFactory {
 public:
  std::shared_ptr<http::HttpClient> CreateHttpClient(
      const Aws::Client::ClientConfiguration& settings) const override {
    return std::make_shared<Transport>(settings);
  }

  std::shared_ptr<http::HttpRequest> CreateHttpRequest(
      const Aws::String& url, http::HttpMethod method,
      const Aws::IOStreamFactory& streams) const override {
    return CreateHttpRequest(http::URI(url), method, streams);
  }

  std::shared_ptr<http::HttpRequest> CreateHttpRequest(
      const http::URI& url, http::HttpMethod method,
      const Aws::IOStreamFactory& streams) const override {
    auto request = std::make_shared<http::Standard::StandardHttpRequest>(url, method);
    request->SetResponseStreamFactory(streams);
    return request;
  }
};

std::shared_ptr<auth::AWSCredentialsProvider> MachineRole() {
  using Container = auth::GeneralHTTPCredentialsProvider;
  const auto variable = [](const char* name) { return EnvironmentVariable(name).value_or(""); };
  const std::string path = variable(Container::AWS_CONTAINER_CREDENTIALS_RELATIVE_URI);
  const std::string url = variable(Container::AWS_CONTAINER_CREDENTIALS_FULL_URI);
  if (path.empty() && url.empty()) {
    if (EqualsIgnoringCase(variable("AWS_EC2_METADATA_DISABLED"), "true")) return nullptr;
    return std::make_shared<auth::InstanceProfileCredentialsProvider>();
  }
  return std::make_shared<Container>(path, url,
                                     variable(Container::AWS_CONTAINER_AUTHORIZATION_TOKEN),
                                     variable(Container::AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE));
}

std::shared_ptr<auth::AWSCredentialsProvider> ProviderOf(CredentialSource source,
                                                         const Options& options) {
  switch (source) {
    case CredentialSource::kSettings:
      return std::make_shared<auth::SimpleAWSCredentialsProvider>(
          options.access_key, options.secret_key.Reveal(), options.session_token.Reveal());
    case CredentialSource::kEnvironment:
      return std::make_shared<auth::EnvironmentAWSCredentialsProvider>();
    case CredentialSource::kProfile:
      return std::make_shared<auth::ProfileCredentialsProvider>();
    case CredentialSource::kWebIdentity:
      return std::make_shared<auth::STSAssumeRoleWebIdentityCredentialsProvider>();
    case CredentialSource::kMachine:
      return MachineRole();
    case CredentialSource::kUsual:
      return std::make_shared<auth::DefaultAWSCredentialsProviderChain>();
    case CredentialSource::kAnonymous:
      break;
  }
  return nullptr;
}

}  // namespace

// It is never shut down: that would only delay the exit.
void StartSdk() {
  static std::once_flag once;
  std::call_once(once, [] {
    Aws::SDKOptions options;
    options.httpOptions.httpClientFactory_create_fn = [] { return std::make_shared<Transports>(); };
    options.httpOptions.preservePathSeparators = true;
    options.cryptoOptions.initAndCleanupOpenSSL = false;
    Aws::InitAPI(options);
  });
}

Result<std::shared_ptr<auth::AWSCredentialsProvider>> FindCredentials(const Options& options) {
  for (const CredentialSource source : options.credential_sources) {
    if (source == CredentialSource::kAnonymous) return nullptr;
    auto provider = ProviderOf(source, options);
    if (provider != nullptr && !provider->GetAWSCredentials().IsEmpty()) return provider;
  }
  return Error(
      "there are no credentials for S3; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or "
      "fs.s3a.access.key and fs.s3a.secret.key, and see that fs.s3a.aws.credentials.provider "
      "allows them");
}

Result<Remote> SelfContained(Remote remote) {
  ARROW_ASSIGN_OR_RAISE(Options options, Options::Of(remote));
  const auto set = [&](std::string_view key, const std::string& value) {
    remote.configuration[fmt::format("fs.s3a.bucket.{}.{}", remote.authority, key)] = value;
  };
  StartSdk();
  set("endpoint", options.endpoint);
  set("path.style.access", options.is_path_style ? "true" : "false");
  if (options.region.empty())
    set("endpoint.region", Aws::Client::ClientConfiguration({.shouldDisableIMDS = true}).region);
  auto& sources = options.credential_sources;
  sources.erase(
      std::ranges::find_if(
          sources, [](CredentialSource source) { return source >= CredentialSource::kMachine; }),
      sources.end());
  if (const auto provider = FindCredentials(options).ValueOr(nullptr)) {
    const auth::AWSCredentials credentials = provider->GetAWSCredentials();
    set("aws.credentials.provider", "SimpleAWSCredentialsProvider");
    set("access.key", credentials.GetAWSAccessKeyId());
    set("secret.key", credentials.GetAWSSecretKey());
    set("session.token", credentials.GetSessionToken());
  }
  return remote;
}

}  // namespace ladle::s3
