#include "net/zookeeper.h"

#include "base/big_endian.h"

namespace ladle::net {
namespace {

enum Operation : int32_t { kGetData = 4, kGetChildren = 8, kClose = -11 };

constexpr int32_t kNoSuchNode = -101;
constexpr uint32_t kSessionMilliseconds = 30'000;
constexpr size_t kMostReplyBytes = size_t{4} << 20;

// Each message follows its length.
Result<std::string> Exchange(Channel& channel, std::string_view request, const Patience& patience) {
  ARROW_RETURN_NOT_OK(channel.Send(WithLength(request), patience));
  for (std::string reply;;) {
    ARROW_ASSIGN_OR_RAISE(const std::string_view more, channel.Receive(patience));
    std::string_view rest = reply += more;
    const size_t size = TakeBigEndian(rest, 4);
    if (size > kMostReplyBytes) return OtherProtocol("ZooKeeper", reply);
    if (reply.size() >= 4 + size) return std::string(rest);
  }
}

// Empty if there is no such node.
Result<std::string> Ask(Channel& channel, Operation operation, const std::string& path,
                        const Patience& patience) {
  constexpr size_t kSerialBytes = 12;  // Of the request, and of the last change.
  constexpr char kNoWatch = 0;
  const std::string request = BigEndian(1) + BigEndian(operation) + WithLength(path) + kNoWatch;
  ARROW_ASSIGN_OR_RAISE(const std::string reply, Exchange(channel, request, patience));
  std::string_view rest = reply;
  TakeBytes(rest, kSerialBytes);
  const auto code = static_cast<int32_t>(TakeBigEndian(rest, 4));
  if (code != 0 && code != kNoSuchNode)
    return Status::IOError("it refuses to read ", path, " (error ", code, ")");
  return std::string(rest);
}

}  // namespace

Result<std::vector<std::string>> ReadZooKeeperChildren(const std::string& host, int port,
                                                       const std::string& path,
                                                       const Patience& patience) {
  ARROW_ASSIGN_OR_RAISE(const auto channel, Dial(host, port, patience));
  // The version and the last change seen; the time-out; no earlier session, nor its password.
  const std::string greeting = std::string(12, '\0') + BigEndian(kSessionMilliseconds) +
                               std::string(8, '\0') + WithLength(std::string(16, '\0'));
  ARROW_RETURN_NOT_OK(Exchange(*channel, greeting, patience));
  ARROW_ASSIGN_OR_RAISE(const std::string listing, Ask(*channel, kGetChildren, path, patience));
  std::vector<std::string> contents;
  std::string_view names = listing;
  for (uint32_t left = TakeBigEndian(names, 4); left > 0 && !names.empty(); --left) {
    const std::string child = fmt::format("{}/{}", path, TakeArray(names, 4));
    ARROW_ASSIGN_OR_RAISE(const std::string node, Ask(*channel, kGetData, child, patience));
    std::string_view rest = node;
    // A node with no data has the length -1.
    if (!rest.empty() && rest[0] == 0) contents.emplace_back(TakeArray(rest, 4));
  }
  std::ignore = channel->Send(WithLength(BigEndian(1) + BigEndian(kClose)), patience);
  return contents;
}

}  // namespace ladle::net
