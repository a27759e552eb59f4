// The calls of WebHDFS: to whichever NameNode is active, as the right user, and with retries.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "base/retry.h"
#include "fs/file_system.h"
#include "fs/remote.h"
#include "net/http.h"

namespace ladle::webhdfs {

struct Options {
  std::string scheme;                   // http or https.
  std::vector<std::string> name_nodes;  // Each a host and its port.
  std::string user;
  std::string proxied_user;
  HttpOptions http;
  std::chrono::milliseconds call_patience{};
  std::chrono::milliseconds transfer_patience{};

  static Result<Options> Of(const Remote& remote);
};

using Parameters = std::vector<std::pair<std::string, std::string>>;

struct Call {
  std::string method;
  std::string operation;
  std::string path;
  Parameters parameters = {};
};

// Thread-safe. A failure names the host and no path. It is a KeyError if the path is missing, an
// AlreadyExists if it is taken, and NotImplemented if the server is too old for the call.
class Connection {
 public:
  explicit Connection(Options options);

  // Null if the answer is empty.
  Result<nlohmann::json> Ask(const Call& call);

  // What `read` makes of the answer. It may throw where that is not as expected.
  template <typename T>
  Result<T> Ask(const Call& call, const std::function<T(const nlohmann::json&)>& read) {
    ARROW_ASSIGN_OR_RAISE(const nlohmann::json answer, Ask(call));
    try {
      return read(answer);
    } catch (const std::exception&) {
      return NotWebHdfs(options_.name_nodes[active_], 200);
    }
  }

  // Unlike Location::Stat(), it fails for a missing path.
  Result<Entry> Stat(const std::string& path);

  // Asks where the bytes of `call` are to be had or sent, and has `start` begin that request. If
  // that fails as Transient(), a few other DataNodes get their turn.
  using Starter = std::function<Status(HttpClient&, const HttpRequest&)>;
  // HttpFS answers an OPEN with the bytes themselves, and then `download` gets those.
  Status Transfer(Call call, const Starter& start,
                  std::shared_ptr<HttpExchange>* download = nullptr);
  // For transfers, whose DataNodes may fail while the NameNode is well.
  Retrier& transfer_retrier() { return transfer_retrier_; }

  // The failure that an answer stands for, if any.
  static Status Check(const std::string& server, const HttpResponse& answer);

 private:
  struct Reply : HttpResponse {
    std::unique_ptr<HttpExchange> download;  // In place of the body, for a file's bytes.
  };

  static Status NotWebHdfs(const std::string& server, int status);

  Result<Reply> Send(const Call& call);
  Result<Reply> SendTo(const std::string& name_node, const Call& call);
  HttpRequest RequestFor(const std::string& name_node, const Call& call) const;

  const Options options_;
  HttpClient client_;
  Retrier call_retrier_;
  Retrier transfer_retrier_;
  std::atomic<size_t> active_ = 0;
  std::atomic<bool> uses_kerberos_ = false;
};

// Of a FileStatus.
Entry EntryOf(const nlohmann::json& status);

// Adds what to do about a DataNode that could not be reached, or broke off.
Status AtDataNode(const Status& outcome);

}  // namespace ladle::webhdfs
