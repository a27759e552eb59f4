#include "net/tls.h"

#include <array>

#include <fmt/ranges.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "net/authorities.h"

namespace ladle::net {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

void AddAuthorities(SSL_CTX* context, const Trust& trust) {
  if (trust.certificates.empty()) {
    SSL_CTX_load_verify_file(context, TrustedAuthoritiesFile().c_str());
    return;
  }
  const Owned<BIO> text(
      BIO_new_mem_buf(trust.certificates.data(), static_cast<int>(trust.certificates.size())),
      BIO_free_all);
  while (
      const Owned<X509> next{PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr), X509_free}) {
    X509_STORE_add_cert(SSL_CTX_get_cert_store(context), next.get());
  }
}

unsigned GiveServersKey(SSL* ssl, const char* /*identity*/, unsigned char* key, unsigned room) {
  const std::string& own = static_cast<const Secret*>(SSL_get_ex_data(ssl, 0))->Reveal();
  if (own.size() > room) return 0;
  std::ranges::copy(own, key);
  return own.size();
}

unsigned GiveClientsKey(SSL* ssl, const char* /*hint*/, char* identity, unsigned identity_room,
                        unsigned char* key, unsigned room) {
  OPENSSL_strlcpy(identity, "ladle", identity_room);
  return GiveServersKey(ssl, identity, key, room);
}

// OpenSSL works on memory, so that all waiting is done by the channel below.
class TlsChannel final : public Channel {
 public:
  explicit TlsChannel(std::unique_ptr<Channel> below) : below_(std::move(below)) {}

  Status Start(const std::string& host, const Trust& trust, const Patience& patience) {
    const Owned<SSL_CTX> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
    if (!context) return Failure();
    AddAuthorities(context.get(), trust);
    ARROW_RETURN_NOT_OK(Create(context.get()));
    SSL_set_verify(ssl_.get(), SSL_VERIFY_PEER, nullptr);
    X509_VERIFY_PARAM* checks = SSL_get0_param(ssl_.get());
    // As in Java, what a trust store holds is trusted, whoever signed it.
    X509_VERIFY_PARAM_set_flags(checks, X509_V_FLAG_PARTIAL_CHAIN);
    if (X509_VERIFY_PARAM_set1_ip_asc(checks, host.c_str()) != 1) {
      if (SSL_set1_host(ssl_.get(), host.c_str()) != 1) return Failure();
      SSL_ctrl(ssl_.get(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name,
               const_cast<char*>(host.c_str()));
    }
    return Drive([&] { return SSL_connect(ssl_.get()); }, patience).status();
  }

  Status StartKeyed(End end, const Secret& key, const Patience& patience) {
    const Owned<SSL_CTX> context(SSL_CTX_new(TLS_method()), SSL_CTX_free);
    if (!context) return Failure();
    ARROW_RETURN_NOT_OK(Create(context.get()));
    SSL* ssl = ssl_.get();
    key_ = key;
    SSL_set_ex_data(ssl, 0, &key_);
    SSL_ctrl(ssl, SSL_CTRL_SET_MIN_PROTO_VERSION, TLS1_3_VERSION, nullptr);
    // Such a key goes only with SHA-256.
    SSL_set_ciphersuites(ssl, "TLS_AES_128_GCM_SHA256");
    if (end == End::kServer) {
      // With no certificate, it has no other handshake to fall back on.
      SSL_set_psk_server_callback(ssl, GiveServersKey);
      SSL_set_num_tickets(ssl, 0);
      SSL_set_accept_state(ssl);
    } else {
      // A server that offers a certificate in place of the key finds no authority here.
      SSL_set_verify(ssl, SSL_VERIFY_PEER, nullptr);
      SSL_set_psk_client_callback(ssl, GiveClientsKey);
      SSL_set_connect_state(ssl);
    }
    return Drive([&] { return SSL_do_handshake(ssl); }, patience).status();
  }

  Status Send(std::string_view message, const Patience& patience) override {
    const int size = static_cast<int>(message.size());
    return Drive([&] { return SSL_write(ssl_.get(), message.data(), size); }, patience).status();
  }

  Result<std::string_view> Receive(const Patience& patience) override {
    ARROW_ASSIGN_OR_RAISE(
        const int size,
        Drive([&] { return SSL_read(ssl_.get(), buffer_.data(), kRecordBytes); }, patience));
    return std::string_view(buffer_.data(), size);
  }

 private:
  static constexpr int kRecordBytes = 16 << 10;

  Status Create(SSL_CTX* context) {
    ssl_.reset(SSL_new(context));
    if (!ssl_) return Failure();
    SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    return Status::OK();
  }

  // Carries bytes to and from OpenSSL until `attempt` succeeds.
  template <typename Attempt>
  Result<int> Drive(Attempt attempt, const Patience& patience) {
    for (;;) {
      ERR_clear_error();
      const int outcome = attempt();
      if (outcome <= 0 && SSL_get_error(ssl_.get(), outcome) != SSL_ERROR_WANT_READ)
        return Failure();
      BIO* outgoing = SSL_get_wbio(ssl_.get());
      char* unsent = nullptr;
      const size_t size = BIO_ctrl(outgoing, BIO_CTRL_INFO, 0, static_cast<void*>(&unsent));
      ARROW_RETURN_NOT_OK(below_->Send({unsent, size}, patience));
      BIO_ctrl(outgoing, BIO_CTRL_RESET, 0, nullptr);
      if (outcome > 0) return outcome;
      ARROW_ASSIGN_OR_RAISE(const std::string_view bytes, below_->Receive(patience));
      // Every server starts with a record of the handshake, or with an alert.
      if (!std::exchange(has_heard_, true) && bytes[0] != '\x16' && bytes[0] != '\x15')
        return OtherProtocol("TLS", bytes);
      BIO_write(SSL_get_rbio(ssl_.get()), bytes.data(), static_cast<int>(bytes.size()));
    }
  }

  Status Failure() const {
    const int64_t verdict = ssl_ ? SSL_get_verify_result(ssl_.get()) : X509_V_OK;
    if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH)
      return Error("its certificate is for another host; use the name that is in the certificate");
    if (verdict != X509_V_OK) {
      return Error(
          "its certificate is not trusted: {}; give its authority in a trust store or "
          "SSL_CERT_FILE",
          X509_verify_cert_error_string(verdict));
    }
    const char* reason = ERR_reason_error_string(ERR_get_error());
    if (reason == nullptr) return Status::IOError("the server closed the connection");
    return Status::IOError("TLS failed: ", reason);
  }

  std::unique_ptr<Channel> below_;
  Owned<SSL> ssl_{nullptr, SSL_free};
  Secret key_;
  bool has_heard_ = false;
  std::array<char, kRecordBytes> buffer_;
};

}  // namespace

Result<std::unique_ptr<Channel>> StartTls(std::unique_ptr<Channel> channel, const std::string& host,
                                          const Trust& trust, const Patience& patience) {
  auto tls = std::make_unique<TlsChannel>(std::move(channel));
  ARROW_RETURN_NOT_OK(tls->Start(host, trust, patience));
  return tls;
}

Result<Secret> NewTlsKey() {
  std::array<unsigned char, 32> bytes = {};
  if (RAND_priv_bytes(bytes.data(), bytes.size()) != 1) return Error("cannot make a random key");
  return Secret(fmt::format("{:02x}", fmt::join(bytes, "")));
}

Result<std::unique_ptr<Channel>> StartKeyedTls(std::unique_ptr<Channel> channel, End end,
                                               const Secret& key, const Patience& patience) {
  auto tls = std::make_unique<TlsChannel>(std::move(channel));
  ARROW_RETURN_NOT_OK(tls->StartKeyed(end, key, patience));
  return tls;
}

}  // namespace ladle::net
