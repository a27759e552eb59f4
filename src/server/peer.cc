#include "server/peer.h"

#include <array>
#include <cstring>

#include <arpa/inet.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

namespace ladle::server {
namespace {

struct IpAddress {
  uint8_t family = AF_INET;
  std::array<uint32_t, 4> words = {};
};

// An IPv4 address in IPv6's form is IPv4.
std::optional<IpAddress> ParseLoopback(const std::string& host) {
  IpAddress address;
  if (inet_pton(AF_INET, host.c_str(), address.words.data()) != 1) {
    in6_addr six = {};
    if (inet_pton(AF_INET6, host.c_str(), &six) != 1) return std::nullopt;
    if (IN6_IS_ADDR_LOOPBACK(&six)) return IpAddress{AF_INET6, {0, 0, 0, htonl(1)}};
    if (!IN6_IS_ADDR_V4MAPPED(&six)) return std::nullopt;
    address.words[0] = six.s6_addr32[3];
  }
  if (ntohl(address.words[0]) >> IN_CLASSA_NSHIFT != IN_LOOPBACKNET) return std::nullopt;
  return address;
}

}  // namespace

bool IsIpAddress(const std::string& host) {
  in6_addr room = {};
  return inet_pton(AF_INET, host.c_str(), &room) == 1 ||
         inet_pton(AF_INET6, host.c_str(), &room) == 1;
}

bool IsLoopbackAddress(const std::string& host) { return ParseLoopback(host).has_value(); }

std::optional<uid_t> UserOfClient(const SocketAddress& client, const SocketAddress& server) {
  const auto from = ParseLoopback(client.host);
  const auto to = ParseLoopback(server.host);
  if (!from || !to) return std::nullopt;

  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } question = {{.nlmsg_len = sizeof(question),
                 .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                 .nlmsg_flags = NLM_F_REQUEST},
                {.sdiag_family = from->family,
                 .sdiag_protocol = IPPROTO_TCP,
                 .id = {.idiag_sport = htons(client.port),
                        .idiag_dport = htons(server.port),
                        .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
  std::memcpy(question.body.id.idiag_src, from->words.data(), sizeof(from->words));
  std::memcpy(question.body.id.idiag_dst, to->words.data(), sizeof(to->words));
  struct {
    nlmsghdr header;
    inet_diag_msg body;
  } answer = {};

  const int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
  if (kernel < 0) return std::nullopt;
  const bool is_answered = send(kernel, &question, sizeof(question), 0) == sizeof(question) &&
                           recv(kernel, &answer, sizeof(answer), MSG_DONTWAIT) == sizeof(answer) &&
                           answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
  close(kernel);
  // A socket that its process has closed has no inode, and is said to be root's. Where the client's
  // is gone, the kernel answers with any that listens on its port.
  if (!is_answered || answer.body.idiag_inode == 0 || answer.body.idiag_state == TCP_LISTEN)
    return std::nullopt;
  return answer.body.idiag_uid;
}

}  // namespace ladle::server
