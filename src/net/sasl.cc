#include "net/sasl.h"

#include <bit>

#include "base/big_endian.h"
#include "base/strings.h"
#include "net/kerberos.h"

namespace ladle::net {
namespace {

enum Step : char { kStart = 1, kOk, kBad, kError, kComplete };

constexpr size_t kLengthBytes = 4;
constexpr size_t kMostTokenBytes = size_t{1} << 20;

class SaslChannel final : public Channel {
 public:
  explicit SaslChannel(std::unique_ptr<Channel> below) : below_(std::move(below)) {}

  Status LogIn(const PasswordLogin& login, const Patience& patience) {
    Say(kStart, "PLAIN");
    Say(kComplete, '\0' + login.user + '\0' + login.password.Reveal());
    return Hear(kComplete, patience).status();
  }

  Status LogIn(const KerberosLogin& login, const std::string& host, const Patience& patience) {
    ARROW_ASSIGN_OR_RAISE(
        kerberos_, KerberosContext::Start(ServicePrincipal(login.service, host), login.keytab));
    Say(kStart, "GSSAPI");
    std::string token;
    while (!kerberos_->established()) {
      ARROW_ASSIGN_OR_RAISE(token, kerberos_->Step(token));
      Say(kOk, token);
      ARROW_ASSIGN_OR_RAISE(token, Hear(kOk, patience));
    }
    // The offer and the answer are each a byte of protections, and three of the largest message.
    ARROW_ASSIGN_OR_RAISE(const std::string offer, kerberos_->Unwrap(token, /*secretly=*/false));
    protection_ = static_cast<Protection>(std::bit_floor(offer[0] & 7U));
    if (protection_ < login.least_protection)
      return Error("the server offers less protection (SASL's QOP) than was asked for");
    std::string answer(4, protection_ == Protection::kNone ? '\0' : '\xFF');
    answer[0] = static_cast<char>(protection_);
    ARROW_ASSIGN_OR_RAISE(token, kerberos_->Wrap(answer, /*secretly=*/false));
    Say(kComplete, token);
    return Hear(kComplete, patience).status();
  }

  Status Send(std::string_view message, const Patience& patience) override {
    if (protection_ == Protection::kNone) return below_->Send(WithLength(message), patience);
    ARROW_ASSIGN_OR_RAISE(const std::string wrapped,
                          kerberos_->Wrap(message, protection_ == Protection::kEncrypted));
    return below_->Send(WithLength(wrapped), patience);
  }

  Result<std::string_view> Receive(const Patience& patience) override {
    if (protection_ != Protection::kNone) return ReceiveWrapped(patience);
    while (left_in_frame_ == 0) {
      ARROW_ASSIGN_OR_RAISE(left_in_frame_, ReadLength(patience));
    }
    ARROW_ASSIGN_OR_RAISE(const std::string_view piece, ReadSome(left_in_frame_, patience));
    left_in_frame_ -= piece.size();
    return piece;
  }

 private:
  void Say(Step step, std::string_view payload) { unsent_ += char{step} + WithLength(payload); }

  // Sends what was said, and returns the payload of the answer.
  Result<std::string> Hear(Step expected, const Patience& patience) {
    ARROW_RETURN_NOT_OK(below_->Send(std::exchange(unsent_, ""), patience));
    ARROW_ASSIGN_OR_RAISE(const std::string head, Read(1 + kLengthBytes, patience));
    std::string_view rest = std::string_view(head).substr(1);
    const size_t size = TakeBigEndian(rest, kLengthBytes);
    const bool refused = head[0] == kBad || head[0] == kError;
    if ((head[0] != expected && !refused) || size > kMostTokenBytes)
      return OtherProtocol("SASL", head);
    ARROW_ASSIGN_OR_RAISE(std::string payload, Read(size, patience));
    if (refused) return Status::IOError("the server refused the login: ", Shown(payload));
    return payload;
  }

  Result<std::string_view> ReceiveWrapped(const Patience& patience) {
    do {
      ARROW_ASSIGN_OR_RAISE(const size_t size, ReadLength(patience));
      ARROW_ASSIGN_OR_RAISE(unwrapped_, Read(size, patience));
      ARROW_ASSIGN_OR_RAISE(unwrapped_,
                            kerberos_->Unwrap(unwrapped_, protection_ == Protection::kEncrypted));
    } while (unwrapped_.empty());
    return unwrapped_;
  }

  Result<std::string_view> ReadSome(size_t most, const Patience& patience) {
    if (unread_.empty()) {
      ARROW_ASSIGN_OR_RAISE(unread_, below_->Receive(patience));
    }
    return TakeBytes(unread_, most);
  }

  Result<std::string> Read(size_t size, const Patience& patience) {
    std::string bytes;
    while (bytes.size() < size) {
      ARROW_ASSIGN_OR_RAISE(const std::string_view piece, ReadSome(size - bytes.size(), patience));
      bytes += piece;
    }
    return bytes;
  }

  Result<size_t> ReadLength(const Patience& patience) {
    ARROW_ASSIGN_OR_RAISE(const std::string bytes, Read(kLengthBytes, patience));
    std::string_view rest = bytes;
    const size_t size = TakeBigEndian(rest, kLengthBytes);
    if (size > kMostMessageBytes) return MessageTooLarge();
    return size;
  }

  std::unique_ptr<Channel> below_;
  std::unique_ptr<KerberosContext> kerberos_;
  Protection protection_ = Protection::kNone;
  std::string unsent_;
  std::string_view unread_;
  std::string unwrapped_;
  size_t left_in_frame_ = 0;
};

}  // namespace

std::unique_ptr<Channel> InFrames(std::unique_ptr<Channel> channel) {
  return std::make_unique<SaslChannel>(std::move(channel));
}

Result<std::unique_ptr<Channel>> LogInPlainly(std::unique_ptr<Channel> channel,
                                              const PasswordLogin& login,
                                              const Patience& patience) {
  auto sasl = std::make_unique<SaslChannel>(std::move(channel));
  ARROW_RETURN_NOT_OK(sasl->LogIn(login, patience));
  return sasl;
}

Result<std::unique_ptr<Channel>> LogInWithKerberos(std::unique_ptr<Channel> channel,
                                                   const KerberosLogin& login,
                                                   const std::string& host,
                                                   const Patience& patience) {
  auto sasl = std::make_unique<SaslChannel>(std::move(channel));
  ARROW_RETURN_NOT_OK(sasl->LogIn(login, host, patience));
  return sasl;
}

}  // namespace ladle::net
