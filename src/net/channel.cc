#include "net/channel.h"

#include <array>
#include <cerrno>
#include <system_error>

#include <arrow/util/io_util.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include "base/interrupt.h"

namespace ladle::net {
namespace {

using arrow::internal::FileDescriptor;

constexpr size_t kBufferBytes = size_t{64} << 10;
// So that a host which vanishes is noticed, however long its server may take to answer.
constexpr int kIdleSecondsBeforeProbes = 30;
constexpr int kSecondsBetweenProbes = 10;
constexpr int kProbes = 6;

class Socket final : public Channel {
 public:
  Status Take(int socket) {
    socket_ = FileDescriptor(socket);
    if (socket_.closed() || wake_up_.closed()) return SystemError("cannot connect");
    Set(IPPROTO_TCP, TCP_NODELAY, 1);
    Set(SOL_SOCKET, SO_KEEPALIVE, 1);
    Set(IPPROTO_TCP, TCP_KEEPIDLE, kIdleSecondsBeforeProbes);
    Set(IPPROTO_TCP, TCP_KEEPINTVL, kSecondsBetweenProbes);
    Set(IPPROTO_TCP, TCP_KEEPCNT, kProbes);
    return Status::OK();
  }

  Status Connect(const addrinfo& address, const Patience& patience) {
    ARROW_RETURN_NOT_OK(
        Take(socket(address.ai_family, address.ai_socktype | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)));
    if (connect(socket_.fd(), address.ai_addr, address.ai_addrlen) == 0) return Status::OK();
    if (errno != EINPROGRESS) return SystemError("cannot connect");
    ARROW_RETURN_NOT_OK(Await(POLLOUT, patience));
    int code = 0;
    socklen_t size = sizeof(code);
    getsockopt(socket_.fd(), SOL_SOCKET, SO_ERROR, &code, &size);
    errno = code;
    return code == 0 ? Status::OK() : SystemError("cannot connect");
  }

  Status Send(std::string_view message, const Patience& patience) override {
    while (!message.empty()) {
      const ssize_t sent = send(socket_.fd(), message.data(), message.size(), MSG_NOSIGNAL);
      if (sent >= 0) {
        message.remove_prefix(sent);
      } else {
        ARROW_RETURN_NOT_OK(Recover(POLLOUT, patience));
      }
    }
    return Status::OK();
  }

  Result<std::string_view> Receive(const Patience& patience) override {
    for (;;) {
      const ssize_t size = recv(socket_.fd(), buffer_.data(), buffer_.size(), 0);
      if (size > 0) return std::string_view(buffer_.data(), size);
      if (size == 0) return Status::IOError("the server closed the connection");
      ARROW_RETURN_NOT_OK(Recover(POLLIN, patience));
    }
  }

 private:
  void Set(int level, int option, int value) {
    setsockopt(socket_.fd(), level, option, &value, sizeof(value));
  }

  // After a call has failed.
  Status Recover(int16_t event, const Patience& patience) {
    if (errno != EAGAIN && errno != EINTR) return SystemError("the connection was lost");
    return Await(event, patience);
  }

  Status Await(int16_t event, const Patience& patience) {
    const std::stop_callback on_stop(patience.stop, [this] { eventfd_write(wake_up_.fd(), 1); });
    for (;;) {
      std::array<pollfd, 2> watched = {{{socket_.fd(), event, 0}, {wake_up_.fd(), POLLIN, 0}}};
      const int ready =
          poll(watched.data(), watched.size(),
               static_cast<int>(std::min<int64_t>(patience.silence.count(), INT_MAX)));
      if (ready < 0 && errno != EINTR) return SystemError("cannot wait for the server");
      ARROW_RETURN_NOT_OK(CheckStop(patience.stop));
      if (ready == 0) {
        return Status::IOError(fmt::format("no answer in {:g} s", patience.silence.count() / 1e3));
      }
      if (watched[0].revents != 0) return Status::OK();
      eventfd_t earlier_stops = 0;
      eventfd_read(wake_up_.fd(), &earlier_stops);
    }
  }

  FileDescriptor socket_;
  FileDescriptor wake_up_{eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)};
  std::array<char, kBufferBytes> buffer_;
};

}  // namespace

Result<std::unique_ptr<Channel>> Dial(const std::string& host, int port, const Patience& patience) {
  addrinfo wanted = {};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int code = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found)) {
    return Status::IOError("cannot find the host: ", gai_strerror(code));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(found, freeaddrinfo);
  Status failure;
  for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
    auto socket = std::make_unique<Socket>();
    const Status status = socket->Connect(*address, patience);
    if (status.ok()) return socket;
    if (status.IsCancelled()) return status;
    failure &= status;
  }
  return failure;
}

Result<std::unique_ptr<Channel>> Adopt(int socket) {
  auto channel = std::make_unique<Socket>();
  ARROW_RETURN_NOT_OK(channel->Take(socket));
  return channel;
}

Status MessageTooLarge() {
  return Status::CapacityError("a reply is larger than the limit of ", kMostMessageBytes >> 20,
                               " MB; ask for less at once");
}

Status OtherProtocol(std::string_view expected, std::string_view bytes) {
  using namespace std::string_view_literals;
  std::string_view spoken = "something else";
  if (bytes.starts_with("HTTP")) spoken = "HTTP";
  if (bytes.starts_with("\x15\x03")) spoken = "TLS";
  if (bytes.starts_with("\x80\x01")) spoken = "Thrift without SASL";
  if (bytes.starts_with("\x03\0"sv) || bytes.starts_with("\x04\0"sv)) spoken = "SASL";
  return Status::IOError("expected ", expected, ", but the server speaks ", spoken);
}

}  // namespace ladle::net
