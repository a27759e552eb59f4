#include "fs/s3/options.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/strings.h"
#include "fs/hadoop_values.h"
#include "net/http.h"

namespace ladle::s3 {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kPrefix = "fs.s3a.";

// Of two keys that mean the same, the old and the new.
constexpr auto kRenamed = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"fs.s3a.server-side-encryption-algorithm", "fs.s3a.encryption.algorithm"},
    {"fs.s3a.server-side-encryption.key", "fs.s3a.encryption.key"},
    {"fs.s3a.server-side-encryption-key", "fs.s3a.encryption.key"},
});

struct Unhonoured {
  std::string_view key;            // Or how such keys start.
  std::string_view harmless = {};  // How a value ends that asks for nothing.
};

constexpr auto kUnhonoured = std::to_array<Unhonoured>({
    {"fs.s3a.access.grants.enabled", "false"},
    {"fs.s3a.accesspoint.arn"},
    {"fs.s3a.accesspoint.required", "false"},
    {"fs.s3a.create.header."},
    {"fs.s3a.custom.signers"},
    {"fs.s3a.delegation.token.binding"},
    {"fs.s3a.encryption.context"},
    {"fs.s3a.http.signer.enabled", "false"},
    {"fs.s3a.object.content.encoding"},
    {"fs.s3a.s3.client.factory.impl", "DefaultS3ClientFactory"},
    {"fs.s3a.signing-algorithm", "V4SignerType"},
});

// The names of both of Amazon's Java SDKs, and Hadoop's own.
constexpr auto kProviders = std::to_array<std::pair<std::string_view, CredentialSource>>({
    {"SimpleAWSCredentialsProvider", CredentialSource::kSettings},
    {"TemporaryAWSCredentialsProvider", CredentialSource::kSettings},
    {"BasicAWSCredentialsProvider", CredentialSource::kSettings},
    {"AnonymousAWSCredentialsProvider", CredentialSource::kAnonymous},
    {"AnonymousCredentialsProvider", CredentialSource::kAnonymous},
    {"EnvironmentVariableCredentialsProvider", CredentialSource::kEnvironment},
    {"ProfileCredentialsProvider", CredentialSource::kProfile},
    {"ProfileAWSCredentialsProvider", CredentialSource::kProfile},
    {"WebIdentityTokenCredentialsProvider", CredentialSource::kWebIdentity},
    {"WebIdentityTokenFileCredentialsProvider", CredentialSource::kWebIdentity},
    {"IAMInstanceCredentialsProvider", CredentialSource::kMachine},
    {"InstanceProfileCredentialsProvider", CredentialSource::kMachine},
    {"SharedInstanceProfileCredentialsProvider", CredentialSource::kMachine},
    {"ContainerCredentialsProvider", CredentialSource::kMachine},
    {"EC2ContainerCredentialsProviderWrapper", CredentialSource::kMachine},
    {"DefaultAWSCredentialsProviderChain", CredentialSource::kUsual},
    {"DefaultCredentialsProvider", CredentialSource::kUsual},
});

// The keys that start with `prefix` replace those in `keys`, as if they started with fs.s3a.
void LayOver(const Properties& configuration, std::string_view prefix, Properties& keys) {
  Properties layer;
  for (const auto& [key, value] : configuration) {
    if (key.starts_with(prefix))
      layer[std::string(kPrefix) + key.substr(prefix.size())] = Trim(value);
  }
  for (const auto& [old_key, new_key] : kRenamed) {
    if (const auto old = layer.find(old_key); old != layer.end())
      layer.emplace(new_key, old->second);
  }
  for (const auto& [key, value] : layer) keys[key] = value;
}

Properties KeysOf(const Remote& remote) {
  Properties keys;
  LayOver(remote.configuration, kPrefix, keys);
  for (const auto& [old_name, key] : {std::pair("awsAccessKeyId", "fs.s3a.access.key"),
                                      std::pair("awsSecretAccessKey", "fs.s3a.secret.key")}) {
    const std::string value =
        TextOf(remote.configuration, fmt::format("fs.{}.{}", remote.scheme, old_name));
    if (!value.empty()) keys[key] = value;
  }
  LayOver(remote.configuration, fmt::format("{}bucket.{}.", kPrefix, remote.authority), keys);
  std::erase_if(keys, [](const auto& entry) { return entry.second.empty(); });
  return keys;
}

Status Refuse(std::string_view key) {
  return Error("Ladle cannot honour {0}; if the job may do without it, clear it with -D {0}=", key);
}

Status CheckHonoured(const Properties& keys) {
  for (const auto& [key, value] : keys) {
    for (const Unhonoured& known : kUnhonoured) {
      const bool is_harmless = !known.harmless.empty() && value.ends_with(known.harmless);
      if (key.starts_with(known.key) && !is_harmless) return Refuse(key);
    }
  }
  return Status::OK();
}

Status ReadAddress(const Properties& keys, Options& options) {
  std::string endpoint = TextOf(keys, "fs.s3a.endpoint");
  // Amazon's own tools put the bucket in the path of an endpoint that they are given.
  bool is_path_style = false;
  for (const char* name : {"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}) {
    if (!endpoint.empty()) break;
    endpoint = EnvironmentVariable(name).value_or("");
    is_path_style = !endpoint.empty();
  }
  ARROW_ASSIGN_OR_RAISE(options.is_path_style,
                        BooleanOf(keys, "fs.s3a.path.style.access", is_path_style));
  ARROW_ASSIGN_OR_RAISE(options.uses_fips, BooleanOf(keys, "fs.s3a.endpoint.fips", false));
  ARROW_ASSIGN_OR_RAISE(const bool has_tls, BooleanOf(keys, "fs.s3a.connection.ssl.enabled", true));
  options.region = TextOf(keys, "fs.s3a.endpoint.region");
  // This is Hadoop's way to say "whichever region has the bucket".
  if (endpoint.empty() || endpoint == "s3.amazonaws.com") return Status::OK();
  if (endpoint.find("://") == endpoint.npos) endpoint.insert(0, has_tls ? "https://" : "http://");
  if (endpoint.find('@') != endpoint.npos) {
    return Error("the endpoint takes no user or password; set fs.s3a.access.key and secret.key");
  }
  ARROW_RETURN_NOT_OK(At("fs.s3a.endpoint", HttpServerOf(endpoint)));
  options.endpoint = endpoint.substr(0, endpoint.find_last_not_of('/') + 1);
  return Status::OK();
}

Status ReadProxy(const Properties& keys, Options& options) {
  const std::string host = TextOf(keys, "fs.s3a.proxy.host");
  if (host.empty()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const bool has_tls, BooleanOf(keys, "fs.s3a.proxy.ssl.enabled", false));
  ARROW_ASSIGN_OR_RAISE(const int64_t port,
                        NumberOf(keys, "fs.s3a.proxy.port", has_tls ? 443 : 80));
  std::string login = PercentEncode(TextOf(keys, "fs.s3a.proxy.username"));
  if (!login.empty()) {
    login += fmt::format(":{}@", PercentEncode(TextOf(keys, "fs.s3a.proxy.password")));
  }
  options.proxy_url =
      Secret(fmt::format("{}://{}{}:{}", has_tls ? "https" : "http", login, host, port));
  return At("fs.s3a.proxy.host", HttpServerOf(options.proxy_url.Reveal())).status();
}

Status ReadCredentials(const Properties& keys, Options& options) {
  options.access_key = TextOf(keys, "fs.s3a.access.key");
  options.secret_key = Secret(TextOf(keys, "fs.s3a.secret.key"));
  options.session_token = Secret(TextOf(keys, "fs.s3a.session.token"));
  if (options.access_key.empty() != options.secret_key.Reveal().empty()) {
    return Error("only one of fs.s3a.access.key and fs.s3a.secret.key is set; set both");
  }
  // Passing it over would act as someone else, such as the machine's role.
  if (constexpr auto kStore = "fs.s3a.security.credential.provider.path";
      keys.contains(kStore) && options.access_key.empty()) {
    return Refuse(kStore);
  }
  for (const std::string& provider : ListOf(keys, "fs.s3a.aws.credentials.provider")) {
    const std::string name = provider.substr(provider.rfind('.') + 1);
    const auto* found =
        std::ranges::find_if(kProviders, [&](const auto& known) { return known.first == name; });
    if (found == kProviders.end()) {
      return Error(
          "Ladle has no {}, which fs.s3a.aws.credentials.provider names; clear that key, and give "
          "the credentials or the role in the environment or an AWS profile",
          name);
    }
    options.credential_sources.push_back(found->second);
  }
  if (options.credential_sources.empty()) {
    // The profile comes before the chain, as this reader of it can assume a role.
    options.credential_sources = {CredentialSource::kSettings, CredentialSource::kEnvironment,
                                  CredentialSource::kProfile, CredentialSource::kUsual};
  }
  return Status::OK();
}

Status ReadEncryption(const Properties& keys, Options& options) {
  const std::string method = ToUpper(TextOf(keys, "fs.s3a.encryption.algorithm"));
  const std::string key = TextOf(keys, "fs.s3a.encryption.key");
  Headers& headers = options.on_new_objects;
  if (method == "AES256" || method == "SSE-S3") {
    headers["x-amz-server-side-encryption"] = "AES256";
  } else if (method == "SSE-KMS" || method == "DSSE-KMS") {
    headers["x-amz-server-side-encryption"] = method == "SSE-KMS" ? "aws:kms" : "aws:kms:dsse";
    if (!key.empty()) headers["x-amz-server-side-encryption-aws-kms-key-id"] = key;
  } else if (method == "SSE-C") {
    if (key.empty()) return Error("SSE-C needs a key; give it in Base64 as fs.s3a.encryption.key");
    options.customer_key = Secret(key);
  } else if (!method.empty()) {
    // The value stays out of the message, as it may be a key in the wrong place.
    return Error(
        "Ladle does not encrypt on the client; fs.s3a.encryption.algorithm can be AES256, SSE-KMS, "
        "DSSE-KMS or SSE-C");
  }
  return Status::OK();
}

// BucketOwnerFullControl is sent as bucket-owner-full-control.
std::string CannedAcl(std::string_view name) {
  std::string words;
  for (size_t i = 0; i < name.size(); ++i) {
    const auto at = [&](size_t index) { return static_cast<unsigned char>(name[index]); };
    if (i > 0 && std::isupper(at(i)) != 0 && std::islower(at(i - 1)) != 0) words += '-';
    words += name[i] == '_' ? '-' : name[i];
  }
  return ToLower(words);
}

Status ReadBehaviour(const Properties& keys, Options& options) {
  if (const std::string acl = TextOf(keys, "fs.s3a.acl.default"); !acl.empty()) {
    options.on_new_objects["x-amz-acl"] = CannedAcl(acl);
  }
  if (const std::string kind = TextOf(keys, "fs.s3a.create.storage.class"); !kind.empty()) {
    options.on_new_objects["x-amz-storage-class"] = ToUpper(kind);
  }
  ARROW_ASSIGN_OR_RAISE(const bool pays, BooleanOf(keys, "fs.s3a.requester.pays.enabled", false));
  if (pays) options.on_every_request["x-amz-request-payer"] = "requester";
  options.sends_checksums =
      !EqualsIgnoringCase(TextOf(keys, "fs.s3a.create.checksum.algorithm"), "none");
  options.keeps_markers =
      !EqualsIgnoringCase(TextOf(keys, "fs.s3a.directory.marker.retention"), "delete");
  ARROW_ASSIGN_OR_RAISE(options.creates_conditionally,
                        BooleanOf(keys, "fs.s3a.create.conditional.enabled", true));
  ARROW_ASSIGN_OR_RAISE(options.deletes_in_batches,
                        BooleanOf(keys, "fs.s3a.multiobjectdelete.enable", true));
  ARROW_ASSIGN_OR_RAISE(const int64_t threshold,
                        NumberOf(keys, "fs.s3a.multipart.threshold", int64_t{128} << 20));
  options.copy_part_bytes = std::clamp(threshold, kSmallestPartBytes, kLargestPartBytes);
  return Status::OK();
}

Status ReadTimes(const Properties& keys, Options& options) {
  ARROW_ASSIGN_OR_RAISE(options.connect_timeout,
                        TimeoutOf(keys, "fs.s3a.connection.establish.timeout", 20s));
  ARROW_ASSIGN_OR_RAISE(options.stall_timeout, TimeoutOf(keys, "fs.s3a.connection.timeout", 60s));
  ARROW_ASSIGN_OR_RAISE(const auto pause, DurationOf(keys, "fs.s3a.retry.interval", 500ms));
  ARROW_ASSIGN_OR_RAISE(const int64_t retries, NumberOf(keys, "fs.s3a.retry.limit", 6));
  // As long as Hadoop takes, which doubles the pause each time.
  constexpr std::chrono::milliseconds kLongest = 5min;
  options.patience = std::min(
      std::min(pause, kLongest) * ((int64_t{1} << std::min<int64_t>(retries, 20)) - 1), kLongest);
  return Status::OK();
}

}  // namespace

Result<Options> Options::Of(const Remote& remote) {
  if (PercentEncode(remote.authority) != remote.authority) {
    return Error("that is no bucket's name; a server's address belongs in fs.s3a.endpoint");
  }
  const Properties keys = KeysOf(remote);
  ARROW_RETURN_NOT_OK(CheckHonoured(keys));
  Options options = {.bucket = remote.authority};
  for (const auto read :
       {ReadAddress, ReadProxy, ReadCredentials, ReadEncryption, ReadBehaviour, ReadTimes}) {
    ARROW_RETURN_NOT_OK(read(keys, options));
  }
  return options;
}

}  // namespace ladle::s3
