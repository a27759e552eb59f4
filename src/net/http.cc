#include "net/http.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <mutex>
#include <system_error>

#include <curl/curl.h>
#include <simdutf.h>

#include "base/confinement.h"
#include "base/interrupt.h"
#include "base/strings.h"
#include "base/version.h"
#include "net/authorities.h"

namespace ladle {
namespace {

using Clock = std::chrono::steady_clock;

// Each way: few system calls, and still within the processor's cache.
constexpr long kBufferBytes = long{128} << 10;
constexpr std::chrono::seconds kGraceAfterInterrupt(2);
constexpr int kPollMilliseconds = 250;

template <auto Free>
struct Freed {
  void operator()(auto* handle) const { Free(handle); }
};

// The multi handle keeps the sockets, and lets the caller's own thread drive a transfer in steps.
struct Handles {
  std::unique_ptr<CURLM, Freed<curl_multi_cleanup>> multi{curl_multi_init()};
  std::unique_ptr<CURL, Freed<curl_easy_cleanup>> easy{curl_easy_init()};
};

std::string Base64(std::string_view bytes) {
  std::string text(simdutf::base64_length_from_binary(bytes.size()), '\0');
  simdutf::binary_to_base64(bytes.data(), bytes.size(), text.data());
  return text;
}

}  // namespace

class HttpClient::Pool {
 public:
  explicit Pool(HttpOptions options) : options_(std::move(options)) {
    if (options_.ca_file.empty()) options_.ca_file = TrustedAuthoritiesFile();
    static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
    std::ignore = initialised;
    shared_.reset(curl_share_init());
    curl_share_setopt(shared_.get(), CURLSHOPT_USERDATA, this);
    curl_share_setopt(shared_.get(), CURLSHOPT_LOCKFUNC, &Lock);
    curl_share_setopt(shared_.get(), CURLSHOPT_UNLOCKFUNC, &Unlock);
    curl_share_setopt(shared_.get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE);
  }

  const HttpOptions& options() const { return options_; }

  Handles Take() {
    Handles handles = TakeIdle();
    CURL* easy = handles.easy.get();
    curl_easy_setopt(easy, CURLOPT_SHARE, shared_.get());
    curl_easy_setopt(easy, CURLOPT_COOKIEFILE, "");
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L);
    if (options_.is_for_the_web) {
      curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
    } else {
      curl_easy_setopt(easy, CURLOPT_PROXY, options_.proxy_url.Reveal().c_str());
      curl_easy_setopt(easy, CURLOPT_NOPROXY, "");
    }
    curl_easy_setopt(easy, CURLOPT_PROXY_CAINFO, options_.ca_file.c_str());
    curl_easy_setopt(easy, CURLOPT_PROXY_CAPATH, nullptr);
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, options_.connect_timeout.count());
    curl_easy_setopt(easy, CURLOPT_CAINFO, options_.ca_file.c_str());
    if (std::string& pem = options_.ca_certificates; !pem.empty()) {
      const curl_blob blob = {pem.data(), pem.size(), CURL_BLOB_NOCOPY};
      curl_easy_setopt(easy, CURLOPT_CAINFO_BLOB, &blob);
    }
    curl_easy_setopt(easy, CURLOPT_CAPATH, nullptr);
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, kBufferBytes);
    curl_easy_setopt(easy, CURLOPT_UPLOAD_BUFFERSIZE, kBufferBytes);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, fmt::format("ladle/{}", Version()).c_str());
    return handles;
  }

  void GiveBack(Handles handles) {
    curl_multi_remove_handle(handles.multi.get(), handles.easy.get());
    curl_easy_reset(handles.easy.get());
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(handles));
  }

 private:
  Handles TakeIdle() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return {};
    Handles handles = std::move(idle_.back());
    idle_.pop_back();
    return handles;
  }

  static void Lock(CURL* /*easy*/, curl_lock_data kind, curl_lock_access /*access*/, void* pool) {
    static_cast<Pool*>(pool)->shared_locks_[kind].lock();
  }
  static void Unlock(CURL* /*easy*/, curl_lock_data kind, void* pool) {
    static_cast<Pool*>(pool)->shared_locks_[kind].unlock();
  }

  HttpOptions options_;
  std::array<std::mutex, CURL_LOCK_DATA_LAST> shared_locks_;
  std::unique_ptr<CURLSH, Freed<curl_share_cleanup>> shared_;
  std::mutex mutex_;
  std::vector<Handles> idle_;
};

class HttpClient::Exchange final : public HttpExchange {
 public:
  explicit Exchange(Pool& pool) : pool_(pool), handles_(pool.Take()) {}
  ~Exchange() override { pool_.GiveBack(std::move(handles_)); }

  // A `size` of -1 is unknown.
  Status Start(const HttpRequest& request, bool is_streamed, curl_off_t size) {
    ARROW_ASSIGN_OR_RAISE(server_, HttpServerOf(request.url));
    if (const std::string& proxy = pool_.options().proxy_url.Reveal(); !proxy.empty()) {
      ARROW_ASSIGN_OR_RAISE(const std::string through, HttpServerOf(proxy));
      server_ += " through the proxy " + through;
    }
    stall_timeout_ = request.stall_timeout;
    ARROW_RETURN_NOT_OK(SetHeaders(request));
    stop_ = request.stop;
    yields_to_interrupt_ = request.yields_to_interrupt;
    has_more_ = is_streamed;
    if (!is_streamed) unsent_ = request.body;
    if (!is_streamed && request.method != "POST") resendable_ = request.body;

    curl_easy_setopt(easy(), CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(easy(), CURLOPT_CUSTOMREQUEST, request.method.c_str());
    curl_easy_setopt(easy(), CURLOPT_NOBODY, request.method == "HEAD" ? 1L : 0L);
    curl_easy_setopt(easy(), CURLOPT_ERRORBUFFER, reason_.data());
    SetCallback(CURLOPT_HEADERFUNCTION, CURLOPT_HEADERDATA, &Forward<&Exchange::OnHeader>);
    SetCallback(CURLOPT_WRITEFUNCTION, CURLOPT_WRITEDATA, &Forward<&Exchange::OnBody>);
    if (is_streamed || !request.body.empty() || request.method.starts_with('P')) {
      curl_easy_setopt(easy(), CURLOPT_UPLOAD, 1L);
      curl_easy_setopt(easy(), CURLOPT_INFILESIZE_LARGE, size);
      SetCallback(CURLOPT_READFUNCTION, CURLOPT_READDATA, &Forward<&Exchange::OnRoomToSend>);
      SetCallback(CURLOPT_SEEKFUNCTION, CURLOPT_SEEKDATA, &Rewind);
    }
    curl_multi_add_handle(handles_.multi.get(), easy());
    return Status::OK();
  }

  Status Write(std::string_view bytes) override {
    unsent_ = bytes;
    const Status driven = Drive([this] { return unsent_.empty() || has_headers_; });
    unsent_ = {};
    ARROW_RETURN_NOT_OK(driven);
    if (!has_headers_) return Status::OK();
    return Error("{} answered with status {} before the upload's end", server_, response_.status);
  }

  Result<int> AwaitStatus() override {
    has_more_ = false;
    ARROW_RETURN_NOT_OK(Drive([this] { return has_headers_; }));
    return response_.status;
  }

  Result<size_t> Read(std::span<char> out) override {
    const size_t early = response_.body.copy(out.data(), out.size(), body_read_);
    body_read_ += early;
    if (body_read_ == response_.body.size()) response_.body.resize(body_read_ = 0);
    room_ = out.subspan(early);
    const Status driven = Drive([this] { return room_.empty(); });
    const size_t count = out.size() - std::exchange(room_, {}).size();
    ARROW_RETURN_NOT_OK(driven);
    return count;
  }

  Result<HttpResponse> Finish() override {
    has_more_ = false;
    ARROW_RETURN_NOT_OK(Drive([] { return false; }));
    response_.body.erase(0, body_read_);
    return std::move(response_);
  }

 private:
  CURL* easy() const { return handles_.easy.get(); }

  void SetCallback(CURLoption function, CURLoption argument, auto callback) {
    curl_easy_setopt(easy(), function, callback);
    curl_easy_setopt(easy(), argument, this);
  }

  template <size_t (Exchange::*Method)(std::span<char>)>
  static size_t Forward(char* bytes, size_t /*one*/, size_t size, void* self) {
    static_cast<Exchange*>(self)->has_moved_ = true;
    return (static_cast<Exchange*>(self)->*Method)({bytes, size});
  }

  static int Rewind(void* self, curl_off_t offset, int /*origin*/) {
    auto& exchange = *static_cast<Exchange*>(self);
    if (!exchange.resendable_) return CURL_SEEKFUNC_FAIL;
    exchange.unsent_ = exchange.resendable_->substr(offset);
    return CURL_SEEKFUNC_OK;
  }

  Status SetHeaders(const HttpRequest& request) {
    auto headers = request.headers;
    if (request.authorization) {
      ARROW_ASSIGN_OR_RAISE(const Secret value, request.authorization());
      headers.emplace_back("Authorization", value.Reveal());
    }
    if (CurrentReach() != Reach::kAll) headers.emplace_back(kConfinedHeader, "1");
    // With no value, this keeps libcurl from waiting for leave to send the body.
    headers_.reset(curl_slist_append(nullptr, "Expect:"));
    for (const auto& [name, value] : headers) {
      const std::string line = value.empty() ? name + ";" : fmt::format("{}: {}", name, value);
      if (line.find_first_of("\r\n") != line.npos) {
        return Error("the HTTP header {} has a line break in it; take that out", Shown(name));
      }
      curl_slist_append(headers_.get(), line.c_str());
    }
    curl_easy_setopt(easy(), CURLOPT_HTTPHEADER, headers_.get());
    return Status::OK();
  }

  size_t OnHeader(std::span<char> bytes) {
    const std::string_view line = Trim({bytes.data(), bytes.size()});
    if (const size_t colon = line.find(':'); colon != line.npos) {
      response_.headers[ToLower(line.substr(0, colon))] = Trim(line.substr(colon + 1));
    } else if (line.empty()) {
      long status = 0;
      curl_easy_getinfo(easy(), CURLINFO_RESPONSE_CODE, &status);
      response_.status = static_cast<int>(status);
      has_headers_ = status >= 200;
    }
    return bytes.size();
  }

  // What the reader has no room for waits in the response. One step brings a few buffers at most,
  // but those may unpack to any size.
  size_t OnBody(std::span<char> bytes) {
    const size_t direct = std::min(bytes.size(), room_.size());
    std::copy_n(bytes.data(), direct, room_.data());
    room_ = room_.subspan(direct);
    response_.body.append(bytes.data() + direct, bytes.size() - direct);
    return std::ssize(response_.body) > pool_.options().max_body_bytes ? 0 : bytes.size();
  }

  size_t OnRoomToSend(std::span<char> room) {
    is_paused_ = unsent_.empty() && has_more_;
    if (is_paused_) return CURL_READFUNC_PAUSE;
    const size_t count = unsent_.copy(room.data(), room.size());
    unsent_.remove_prefix(count);
    return count;
  }

  // Runs the transfer until `is_enough`, or to its end.
  Status Drive(const std::function<bool()>& is_enough) {
    CURLM* multi = handles_.multi.get();
    const std::stop_callback wake(stop_, [multi] { curl_multi_wakeup(multi); });
    if (!outcome_ && std::exchange(is_paused_, false)) curl_easy_pause(easy(), CURLPAUSE_CONT);
    const auto patience = stall_timeout_.value_or(pool_.options().stall_timeout);
    for (auto last_move = Clock::now(); !is_enough();) {
      if (outcome_) return *outcome_;
      ARROW_RETURN_NOT_OK(CheckStop(stop_));
      int count = 0;
      curl_multi_perform(multi, &count);
      if (const CURLMsg* end = curl_multi_info_read(multi, &count)) {
        outcome_ = OutcomeOf(end->data.result);
      } else if (std::exchange(has_moved_, false)) {
        last_move = Clock::now();
      } else if (patience.count() > 0 && Clock::now() - last_move > patience) {
        outcome_ = Transient(Error("{} did not answer for {:g} s", server_,
                                   std::chrono::duration<double>(patience).count()));
      } else if (yields_to_interrupt_ && IsInterrupted() &&
                 Clock::now() - last_move > kGraceAfterInterrupt) {
        outcome_ = Transient(Error("interrupted while waiting for {}", server_));
      } else {
        curl_multi_poll(multi, nullptr, 0, kPollMilliseconds, nullptr);
      }
    }
    return Status::OK();
  }

  Status OutcomeOf(CURLcode code) const {
    if (code == CURLE_OK) return Status::OK();
    long number = 0;
    curl_easy_getinfo(easy(), CURLINFO_OS_ERRNO, &number);
    const std::string reason = reason_[0] != '\0' ? reason_.data() : curl_easy_strerror(code);
    const HttpOptions& options = pool_.options();
    switch (code) {
      case CURLE_WRITE_ERROR:
        return Error("the answer of {} is longer than {} bytes; {}", server_,
                     options.max_body_bytes, options.size_remedy);
      case CURLE_COULDNT_RESOLVE_HOST:
      case CURLE_COULDNT_RESOLVE_PROXY:
        return Error("cannot find the host of {}; check its name", server_);
      case CURLE_COULDNT_CONNECT:
      case CURLE_OPERATION_TIMEDOUT:
        return Transient(Error("cannot connect to {} ({})", server_,
                               std::generic_category().message(number > 0 ? number : ETIMEDOUT)));
      case CURLE_GOT_NOTHING:
      case CURLE_SEND_FAIL_REWIND:
        return Transient(Error("{} closed the connection without an answer", server_));
      case CURLE_SEND_ERROR:
      case CURLE_RECV_ERROR:
      case CURLE_PARTIAL_FILE:
        return Transient(Error("the connection to {} broke ({})", server_, reason));
      case CURLE_PEER_FAILED_VERIFICATION:
        return Error(
            "the TLS certificate of {} is not trusted ({}); connect by a name that it "
            "holds, and {}",
            server_, reason, options.trust_remedy);
      case CURLE_SSL_CACERT_BADFILE:
        return Error("{} holds no authority to check the TLS certificate of {} with; {}",
                     options.ca_file, server_, options.trust_remedy);
      case CURLE_SSL_CONNECT_ERROR:
        return Error("cannot set up TLS with {} ({}); check that this port has TLS", server_,
                     reason);
      case CURLE_UNSUPPORTED_PROTOCOL:
      case CURLE_WEIRD_SERVER_REPLY:
        return Error("{} does not answer in HTTP; check the port, and whether it has TLS", server_);
      default:
        return Error("the request to {} failed ({})", server_, curl_easy_strerror(code));
    }
  }

  Pool& pool_;
  Handles handles_;
  std::optional<std::chrono::milliseconds> stall_timeout_;
  std::string server_;
  std::stop_token stop_;
  bool yields_to_interrupt_ = false;
  std::unique_ptr<curl_slist, Freed<curl_slist_free_all>> headers_;
  std::array<char, CURL_ERROR_SIZE> reason_{};
  std::optional<Status> outcome_;  // Once the transfer has ended.
  bool has_moved_ = false;

  std::string_view unsent_;
  std::optional<std::string_view> resendable_;
  bool has_more_ = false;
  bool is_paused_ = false;

  HttpResponse response_;
  bool has_headers_ = false;
  size_t body_read_ = 0;
  std::span<char> room_;
};

HttpClient::HttpClient(HttpOptions options) : pool_(std::make_unique<Pool>(std::move(options))) {}

HttpClient::~HttpClient() = default;

Result<HttpResponse> HttpClient::Send(const HttpRequest& request) {
  ARROW_ASSIGN_OR_RAISE(const auto exchange, Download(request));
  return exchange->Finish();
}

Result<std::unique_ptr<HttpExchange>> HttpClient::Download(const HttpRequest& request) {
  auto exchange = std::make_unique<Exchange>(*pool_);
  ARROW_RETURN_NOT_OK(exchange->Start(request, /*is_streamed=*/false, std::ssize(request.body)));
  return exchange;
}

Result<std::unique_ptr<HttpExchange>> HttpClient::Upload(const HttpRequest& request,
                                                         std::optional<int64_t> size) {
  auto exchange = std::make_unique<Exchange>(*pool_);
  ARROW_RETURN_NOT_OK(exchange->Start(request, /*is_streamed=*/true, size.value_or(-1)));
  return exchange;
}

HttpAuthorization BasicAuthorization(std::string_view user, const Secret& password) {
  Secret value("Basic " + Base64(fmt::format("{}:{}", user, password.Reveal())));
  return [value = std::move(value)]() -> Result<Secret> { return value; };
}

HttpAuthorization NegotiateAuthorization(std::function<Result<std::string>()> first_token) {
  return [first_token = std::move(first_token)]() -> Result<Secret> {
    ARROW_ASSIGN_OR_RAISE(const std::string token, first_token());
    return Secret("Negotiate " + Base64(token));
  };
}

std::string PercentEncode(std::string_view text, std::string_view kept) {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = byte < 0x80 && std::isalnum(byte) != 0;
    if (is_plain || std::string_view("-._~").find(c) != text.npos || kept.find(c) != kept.npos) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", byte);
    }
  }
  return encoded;
}

Result<std::string> HttpServerOf(const std::string& url) {
  const std::unique_ptr<CURLU, Freed<curl_url_cleanup>> parsed(curl_url());
  const CURLUcode code = curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0);
  if (code != CURLUE_OK) return Error("the server's URL is wrong ({})", curl_url_strerror(code));
  const auto part = [&](CURLUPart which) {
    char* text = nullptr;
    curl_url_get(parsed.get(), which, &text, CURLU_DEFAULT_PORT);
    const std::unique_ptr<char, Freed<curl_free>> owned(text);
    return std::string(text != nullptr ? text : "");
  };
  const std::string scheme = part(CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") {
    return Error("the server's URL starts with {}:, and must start with http: or https:", scheme);
  }
  return fmt::format("{}:{}", part(CURLUPART_HOST), part(CURLUPART_PORT));
}

}  // namespace ladle
