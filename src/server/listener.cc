#include "server/listener.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#define CPPHTTPLIB_OPENSSL_SUPPORT
#define CPPHTTPLIB_LISTEN_BACKLOG 1024
// How often an idle connection's thread looks whether the server is stopping.
#define CPPHTTPLIB_KEEPALIVE_TIMEOUT_CHECK_INTERVAL_USECOND 200000
#include <httplib.h>

#include "base/child_process.h"
#include "base/strings.h"
#include "server/peer.h"

namespace ladle::server {
namespace {

constexpr std::chrono::seconds kIdleTimeout{30};
constexpr size_t kRequestsPerConnection = 100'000;

constexpr auto kSecurityHeaders = std::to_array<std::pair<const char*, const char*>>({
    {"Cache-Control", "no-store"},
    {"Content-Security-Policy",
     "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
     "form-action 'self'; frame-ancestors 'none'"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"X-Frame-Options", "DENY"},
});

// What is known of the connection that this thread serves.
thread_local struct {
  std::optional<bool> is_from_owner;
  // The library reads on after what is not HTTP. Text inside another protocol, such as a user name
  // that a job sends to a supposed database, could then pass for a request.
  bool is_spoilt = false;
} connection;

// The library's own pool would let a few idle connections hold up all the others.
class ThreadPerConnection final : public httplib::TaskQueue {
 public:
  bool enqueue(std::function<void()> serve) override try {
    const std::scoped_lock lock(mutex_);
    if (count_ == kMaxConnections) return false;
    std::thread([this, serve = std::move(serve)] {
      serve();
      std::unique_lock ending(mutex_);
      --count_;
      std::notify_all_at_thread_exit(ended_, std::move(ending));
    }).detach();
    ++count_;
    return true;
  } catch (const std::system_error&) {
    return false;
  }

  void shutdown() override {
    std::unique_lock lock(mutex_);
    ended_.wait(lock, [this] { return count_ == 0; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable ended_;
  int count_ = 0;
};

Result<std::string> ReadBody(const httplib::Request& request,
                             const httplib::ContentReader* reader) {
  std::string body;
  bool is_too_long = request.get_header_value_u64("Content-Length") > kMaxBodyBytes;
  const auto receive = [&](const char* data, size_t size) {
    is_too_long = body.append(data, size).size() > kMaxBodyBytes;
    return !is_too_long;
  };
  if (!is_too_long && (reader == nullptr || (*reader)(receive))) return body;
  connection.is_spoilt = true;
  if (!is_too_long) return Error("the body is cut short or is compressed; send it whole, as it is");
  return Status::CapacityError("the body is larger than the limit of ", kMaxBodyBytes,
                               " bytes; send a smaller one");
}

void Send(Response response, httplib::Response& out) {
  out.status = response.status;
  for (const auto& [name, value] : response.headers) out.set_header(name, value);
  if (!response.body.empty()) out.set_content(std::move(response.body), response.content_type);
}

void Answer(const Listener::Responder& respond, const httplib::Request& request,
            const httplib::ContentReader* reader, httplib::Response& out) {
  if (!connection.is_from_owner) {
    connection.is_from_owner = UserOfClient({request.remote_addr, request.remote_port},
                                            {request.local_addr, request.local_port}) == geteuid();
  }
  Arrival arrival = {.method = request.method,
                     .target = request.target,
                     .client = request.remote_addr,
                     .is_from_owner = *connection.is_from_owner && !connection.is_spoilt,
                     .read_body = [&] { return ReadBody(request, reader); },
                     .is_abandoned = request.is_connection_closed};
  for (const auto& [name, value] : request.headers) {
    const auto [entry, is_new] = arrival.headers.try_emplace(ToLower(name), value);
    if (!is_new) entry->second += ", " + value;
  }
  Send(respond(std::move(arrival)), out);
}

Result<std::unique_ptr<httplib::Server>> MakeTlsServer(const ServerSettings& settings) {
  Status status = Error("TLS cannot start");
  const auto failure = [](std::string_view what, const std::filesystem::path& file) {
    const char* reason = ERR_reason_error_string(ERR_peek_error());
    if (access(file.c_str(), R_OK) != 0) return SystemError("cannot read " + file.native());
    return Error("{} is not {} ({})", file.native(), what, reason != nullptr ? reason : "unknown");
  };
  auto server = std::make_unique<httplib::SSLServer>([&](httplib::tls::ctx_t opaque) {
    auto* context = static_cast<SSL_CTX*>(opaque);
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    // OpenSSL would ask at the terminal.
    SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });
    if (SSL_CTX_use_certificate_chain_file(context, settings.tls_certificate.c_str()) != 1) {
      status = failure("a certificate in PEM form", settings.tls_certificate);
    } else if (SSL_CTX_use_PrivateKey_file(context, settings.tls_key.c_str(), SSL_FILETYPE_PEM) !=
                   1 ||
               SSL_CTX_check_private_key(context) != 1) {
      status = failure("the certificate's key, in PEM form with no passphrase", settings.tls_key);
    } else {
      status = Status::OK();
    }
    return status.ok();
  });
  ARROW_RETURN_NOT_OK(status);
  return server;
}

// Many clients look for localhost at ::1 first, where another user could otherwise listen for their
// passwords. A socket that is bound and does not listen sends them on to 127.0.0.1.
Descriptor ReserveOnIpv6(int port) {
  Descriptor reserved(socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in6 address = {
      .sin6_family = AF_INET6, .sin6_port = htons(port), .sin6_addr = in6addr_loopback};
  std::ignore =
      bind(reserved.number(), reinterpret_cast<const sockaddr*>(&address), sizeof(address));
  return reserved;
}

// What a client on this machine calls it. "Any address" is none that a client could use.
std::string HostOf(const std::string& bind) {
  if (bind == "0.0.0.0" || bind == "::") return "localhost";
  return bind.find(':') != std::string::npos ? "[" + bind + "]" : bind;
}

class HttplibListener final : public Listener {
 public:
  HttplibListener(std::unique_ptr<httplib::Server> server, std::string url, Descriptor reserved)
      : server_(std::move(server)), url_(std::move(url)), reserved_(std::move(reserved)) {}

  std::string url() const override { return url_; }

  Status Serve(const Responder& respond, std::stop_token stop) override {
    using Handled = httplib::Server::HandlerResponse;
    server_->set_pre_routing_handler([&](const httplib::Request& given, httplib::Response& out) {
      // This keeps the library from cutting replies into ranges, from reading bodies as forms, and
      // from matching a client's path with std::regex. Routes go by the target.
      auto& request = const_cast<httplib::Request&>(given);
      request.ranges.clear();
      request.headers.erase("Content-Type");
      request.path = "/";
      if (request.method == "POST" || request.method == "PUT") return Handled::Unhandled;
      Answer(respond, request, nullptr, out);
      return Handled::Handled;
    });
    const auto with_body = [&](const httplib::Request& request, httplib::Response& out,
                               const httplib::ContentReader& reader) {
      Answer(respond, request, &reader, out);
    };
    server_->Post("/", with_body).Put("/", with_body);
    server_->set_error_handler([](const httplib::Request& /*request*/, httplib::Response& out) {
      if (!out.body.empty()) return;
      connection.is_spoilt = true;
      Send(ErrorResponse(out.status, "the request is not HTTP/1.1, or has a line past 8192 bytes"),
           out);
    });
    server_->set_post_routing_handler([](const httplib::Request&, httplib::Response& out) {
      for (const auto& [name, value] : kSecurityHeaders) {
        if (!out.has_header(name)) out.set_header(name, value);
      }
    });

    // The library takes no notice of a stop until it has begun, which is when it asks for this.
    std::optional<std::stop_callback<std::function<void()>>> stopper;
    server_->new_task_queue = [&] {
      stopper.emplace(stop, [this] { server_->stop(); });
      return new ThreadPerConnection();
    };
    return server_->listen_after_bind() ? Status::OK() : SystemError("cannot accept connections");
  }

 private:
  std::unique_ptr<httplib::Server> server_;
  std::string url_;
  Descriptor reserved_;
};

}  // namespace

Result<std::unique_ptr<Listener>> Listener::Bind(const ServerSettings& settings) {
  const bool has_tls = !settings.tls_certificate.empty();
  std::unique_ptr<httplib::Server> server = std::make_unique<httplib::Server>();
  if (has_tls) ARROW_RETURN_NOT_OK(MakeTlsServer(settings).Value(&server));
  server->set_tcp_nodelay(true)
      .set_keep_alive_timeout(kIdleTimeout)
      .set_keep_alive_max_count(kRequestsPerConnection)
      // How much of a refused body it skips, so that the client gets to read the refusal.
      .set_payload_max_length(64 * kMaxBodyBytes)
      // The library's own choice is SO_REUSEPORT, by which two servers would share a port.
      .set_socket_options([](int socket) {
        const int on = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
      });

  int port = settings.port;
  if (port == 0) {
    port = server->bind_to_any_port(settings.bind, AI_NUMERICHOST);
  } else if (!server->bind_to_port(settings.bind, port, AI_NUMERICHOST)) {
    port = -1;
  }
  if (port < 0) {
    const char* flag = errno == EADDRINUSE || errno == EACCES ? "--port" : "--bind";
    const Status failure =
        SystemError(fmt::format("cannot listen on port {} of {}", settings.port, settings.bind));
    return Error("{}; choose another with {}", failure.message(), flag);
  }
  return std::make_unique<HttplibListener>(
      std::move(server),
      fmt::format("{}://{}:{}/", has_tls ? "https" : "http", HostOf(settings.bind), port),
      settings.bind == "127.0.0.1" || settings.bind == "0.0.0.0" ? ReserveOnIpv6(port)
                                                                 : Descriptor());
}

}  // namespace ladle::server
