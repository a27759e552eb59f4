#include "fs/webhdfs/connection.h"

#include <algorithm>

#include "base/strings.h"
#include "fs/attributes.h"
#include "fs/denied.h"
#include "fs/hadoop_errors.h"
#include "fs/hadoop_values.h"
#include "net/kerberos.h"

namespace ladle::webhdfs {
namespace {

using nlohmann::json;

constexpr int kRedirect = 307;
constexpr int kUnauthorized = 401;
constexpr size_t kDataNodesToTry = 3;

std::string HostOf(const std::string& server) { return server.substr(0, server.rfind(':')); }

Result<std::vector<std::string>> NameNodesOf(const Remote& remote, const std::string& scheme) {
  const Properties& settings = remote.configuration;
  const std::string& service = remote.authority;
  if (service.find(':') != service.npos) return std::vector{service};
  const std::vector<std::string> ids = ListOf(settings, "dfs.ha.namenodes." + service);
  std::vector<std::string> servers;
  for (size_t i = 0; i < std::max<size_t>(ids.size(), 1); ++i) {
    const std::string suffix = ids.empty() ? service : fmt::format("{}.{}", service, ids[i]);
    const std::string key = fmt::format("dfs.namenode.{}-address.{}", scheme, suffix);
    std::string server = TextOf(settings, key, scheme == "http" ? "0.0.0.0:9870" : "0.0.0.0:9871");
    if (const std::string host = HostOf(server); host == "0.0.0.0") {
      server.replace(0, host.size(),
                     HostOf(TextOf(settings, "dfs.namenode.rpc-address." + suffix)));
    }
    if (server.starts_with(':')) {
      return Error("its NameNode has no address; set {} in hdfs-site.xml", key);
    }
    servers.push_back(server);
  }
  return servers;
}

std::optional<HadoopException> ExceptionIn(const HttpResponse& answer) {
  const json body = json::parse(answer.body, nullptr, /*allow_exceptions=*/false);
  if (!body.is_object() || !body.contains("RemoteException")) return std::nullopt;
  const auto text = [&](const char* key) {
    const json& exception = body["RemoteException"];
    return exception.contains(key) && exception[key].is_string() ? exception[key].get<std::string>()
                                                                 : "";
  };
  return HadoopException{text("exception"), text("message")};
}

bool IsStandby(const HttpResponse& answer) {
  const auto exception = ExceptionIn(answer);
  return exception && exception->kind() == HadoopException::Kind::kStandby;
}

HttpAuthorization KerberosFor(const std::string& server) {
  return NegotiateAuthorization([server]() -> Result<std::string> {
    const std::string service = net::ServicePrincipal("HTTP/_HOST", HostOf(server));
    ARROW_ASSIGN_OR_RAISE(const auto context, At(server, net::KerberosContext::Start(service, {})));
    return At(server, context->Step(""));
  });
}

// The HTTP client knows no remedy for a server that is silent.
Status WithRemedy(const Status& outcome, std::string_view remedy) {
  if (!IsTransient(outcome) || outcome.message().find("; ") != std::string::npos) return outcome;
  return outcome.WithMessage(outcome.message(), "; ", remedy);
}

}  // namespace

Result<Options> Options::Of(const Remote& remote) {
  const Properties& settings = remote.configuration;
  Options options = {.scheme = remote.scheme == "swebhdfs" ? "https" : "http",
                     .user = remote.user,
                     .proxied_user = EnvironmentVariable("HADOOP_PROXY_USER").value_or("")};
  ARROW_ASSIGN_OR_RAISE(options.name_nodes, NameNodesOf(remote, options.scheme));
  HttpOptions& http = options.http;
  ARROW_ASSIGN_OR_RAISE(
      http.connect_timeout,
      TimeoutOf(settings, "dfs.webhdfs.socket.connect-timeout", http.connect_timeout));
  ARROW_ASSIGN_OR_RAISE(http.stall_timeout,
                        TimeoutOf(settings, "dfs.webhdfs.socket.read-timeout", http.stall_timeout));
  ARROW_ASSIGN_OR_RAISE(options.transfer_patience, FailoverPatience(settings));
  ARROW_ASSIGN_OR_RAISE(options.call_patience, options.name_nodes.size() > 1
                                                   ? FailoverPatience(settings)
                                                   : ConnectPatience(settings));
  return options;
}

Connection::Connection(Options options)
    : options_(std::move(options)),
      client_(options_.http),
      call_retrier_(options_.call_patience, /*remedy=*/""),
      transfer_retrier_(options_.transfer_patience, /*remedy=*/"") {}

Result<json> Connection::Ask(const Call& call) {
  ARROW_ASSIGN_OR_RAISE(const Reply answer, Send(call));
  json body = answer.body.empty() ? json() : json::parse(answer.body, nullptr, false);
  if (answer.status != 200 || body.is_discarded()) {
    return NotWebHdfs(options_.name_nodes[active_], answer.status);
  }
  return body;
}

Result<Entry> Connection::Stat(const std::string& path) {
  return Ask<Entry>({"GET", "GETFILESTATUS", path},
                    [](const json& answer) { return EntryOf(answer.at("FileStatus")); });
}

Status Connection::Transfer(Call call, const Starter& start,
                            std::shared_ptr<HttpExchange>* download) {
  std::vector<std::string> failed;
  Status outcome;
  while (failed.size() < kDataNodesToTry) {
    auto answer = Send(call);
    // With every DataNode left out, the NameNode has only a complaint.
    if (!answer.ok()) return outcome.ok() ? answer.status() : outcome;
    if (answer->download != nullptr) {
      *download = std::move(answer->download);
      return Status::OK();
    }
    const std::string& name_node = options_.name_nodes[active_];
    if (answer->status != kRedirect) return NotWebHdfs(name_node, answer->status);
    HttpRequest request = RequestFor(name_node, call);
    request.url = answer->headers["location"];
    ARROW_ASSIGN_OR_RAISE(const std::string server, At(name_node, HttpServerOf(request.url)));
    if (options_.scheme == "https" && !request.url.starts_with("https://")) {
      return Error("{} would have the data go to {} without TLS; turn that on there", name_node,
                   server);
    }
    if (std::ranges::count(failed, HostOf(server)) > 0) break;
    // HttpFS leads back to itself. A DataNode's address holds a token.
    if (server == name_node && uses_kerberos_) request.authorization = KerberosFor(server);
    request.headers.emplace_back("Content-Type", "application/octet-stream");
    outcome = AtDataNode(start(client_, request));
    if (!IsTransient(outcome)) break;
    if (failed.empty()) call.parameters.emplace_back("excludedatanodes", "");
    failed.push_back(HostOf(server));
    call.parameters.back().second = fmt::to_string(fmt::join(failed, ","));
  }
  return outcome;
}

Status Connection::Check(const std::string& server, const HttpResponse& answer) {
  if (answer.status / 100 == 2 || answer.status == kRedirect) return Status::OK();
  const auto exception = ExceptionIn(answer);
  if (!exception && (answer.status == kUnauthorized || answer.status == 403)) {
    return Error("{}: it refuses the login; run kinit, or name a keytab, and check the clock",
                 server);
  }
  if (!exception && answer.status >= 502 && answer.status <= 504) {
    return Transient(Error("{}: it answered with status {}; try later", server, answer.status));
  }
  if (!exception) return NotWebHdfs(server, answer.status);
  const std::string words = exception->Explain(server);
  if (exception->is_denial() && exception->kind() == HadoopException::Kind::kOther)
    return Denied(Status::Invalid(words));
  switch (exception->kind()) {
    case HadoopException::Kind::kMissing:
      return Status::KeyError(words);
    case HadoopException::Kind::kStandby:
    case HadoopException::Kind::kPassing:
      return Transient(Status::Invalid(words));
    case HadoopException::Kind::kOther:
      break;
  }
  const std::string& name = exception->class_name;
  // HttpFS hides the class of the second.
  if (name == "FileAlreadyExistsException" || name == "AlreadyBeingCreatedException" ||
      exception->message.starts_with("Failed to CREATE_FILE")) {
    return Status::AlreadyExists(words);
  }
  const bool is_unknown = answer.status == 400 && name != "InvalidPathException";
  return is_unknown ? Status::NotImplemented(words) : Status::Invalid(words);
}

Status Connection::NotWebHdfs(const std::string& server, int status) {
  return Error(
      "{}: its answer (status {}) is not one of WebHDFS; name the NameNode's HTTP port, usually "
      "9870 for webhdfs: and 9871 for swebhdfs:",
      server, status);
}

Result<Connection::Reply> Connection::Send(const Call& call) {
  // The server would put other characters in their place.
  if (!IsUtf8(call.path)) return Error("HDFS takes only names in UTF-8; rename it");
  const std::vector<std::string>& nodes = options_.name_nodes;
  return call_retrier_.Run([&]() -> Result<Reply> {
    std::vector<std::string> reasons;
    Status lasting;
    for (size_t index = active_; reasons.size() < nodes.size();
         index = (index + 1) % nodes.size()) {
      Result<Reply> answer = SendTo(nodes[index], call);
      // Whatever keeps one from answering, such as a name that is gone, another may.
      if (nodes.size() > 1 && (!answer.ok() || IsStandby(*answer))) {
        reasons.push_back(answer.ok() ? nodes[index] + " is a standby" : answer.status().message());
        if (!answer.ok() && !IsTransient(answer.status())) lasting = answer.status();
        continue;
      }
      ARROW_RETURN_NOT_OK(
          WithRemedy(answer.status(), "check the address, and that the NameNode runs"));
      active_ = index;
      const Status outcome = Check(nodes[index], *answer);
      if (outcome.ok()) return answer;
      return IsStandby(*answer) ? outcome.WithDetail(nullptr) : outcome;
    }
    ARROW_RETURN_NOT_OK(lasting);
    return Transient(Error("no NameNode is active ({}); start one, or see hdfs haadmin",
                           fmt::join(reasons, ", and ")));
  });
}

// The cookie that a login earns serves until the server asks again.
Result<Connection::Reply> Connection::SendTo(const std::string& name_node, const Call& call) {
  const auto send = [&](const HttpRequest& request) -> Result<Reply> {
    ARROW_ASSIGN_OR_RAISE(auto exchange, client_.Download(request));
    ARROW_ASSIGN_OR_RAISE(const int status, exchange->AwaitStatus());
    if (status == 200 && call.operation == "OPEN") {
      return Reply{{.status = status}, std::move(exchange)};
    }
    ARROW_ASSIGN_OR_RAISE(HttpResponse whole, exchange->Finish());
    return Reply{std::move(whole), nullptr};
  };
  ARROW_ASSIGN_OR_RAISE(Reply answer, send(RequestFor(name_node, call)));
  if (answer.status != kUnauthorized ||
      !ToLower(answer.headers["www-authenticate"]).starts_with("negotiate")) {
    return answer;
  }
  uses_kerberos_ = true;
  HttpRequest request = RequestFor(name_node, call);
  request.authorization = KerberosFor(name_node);
  return send(request);
}

HttpRequest Connection::RequestFor(const std::string& name_node, const Call& call) const {
  std::string url = fmt::format("{}://{}/webhdfs/v1{}?op={}", options_.scheme, name_node,
                                PercentEncode(call.path, "/"), call.operation);
  Parameters parameters = call.parameters;
  if (!uses_kerberos_) parameters.emplace_back("user.name", options_.user);
  if (!options_.proxied_user.empty()) parameters.emplace_back("doas", options_.proxied_user);
  for (const auto& [name, value] : parameters) {
    url += fmt::format("&{}={}", name, PercentEncode(value));
  }
  return {.method = call.method,
          .url = std::move(url),
          .headers = {{"X-XSRF-HEADER", "ladle"}},
          .yields_to_interrupt = true};
}

Entry EntryOf(const json& status) {
  constexpr int64_t kNanosInMilli = 1'000'000;
  const std::string type = status.at("type");
  const int permissions = std::stoi(status.at("permission").get<std::string>(), nullptr, 8);
  return {.kind = type == "FILE"        ? Entry::Kind::kFile
                  : type == "DIRECTORY" ? Entry::Kind::kDirectory
                                        : Entry::Kind::kOther,
          .name = status.at("pathSuffix"),
          .size = status.at("length"),
          .modified_nanos = status.at("modificationTime").get<int64_t>() * kNanosInMilli,
          .accessed_nanos = status.at("accessTime").get<int64_t>() * kNanosInMilli,
          .owner = status.at("owner"),
          .group = status.at("group"),
          .permissions = permissions | (status.value("aclBit", false) ? kHasAclBit : 0),
          .replication = status.at("replication"),
          .block_size = status.at("blockSize"),
          .identity = status.contains("fileId") ? status["fileId"].dump() : ""};
}

Status AtDataNode(const Status& outcome) {
  return WithRemedy(outcome, "see that this DataNode runs, and can be reached from here");
}

}  // namespace ladle::webhdfs
