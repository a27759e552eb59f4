#include "sql/stall_watch.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "base/interrupt.h"

namespace ladle {
namespace {

using namespace std::chrono_literals;
using Clock = StallWatch::Clock;

constexpr Clock::duration kShortestPause = 10s;
constexpr Clock::duration kLongestPause = 60s;

// What has stalled one connection may have stalled the idle ones too.
std::atomic<bool> has_any_stalled = false;

// The client libraries do not tell when bytes last moved.
Clock::duration SilenceOf(int socket) {
  tcp_info info = {};
  socklen_t size = sizeof(info);
  getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size);
  return std::chrono::milliseconds(std::min(info.tcpi_last_data_recv, info.tcpi_last_data_sent));
}

}  // namespace

Status StallWatch::Check(int socket, Clock::time_point waiting_since, const std::stop_token& stop) {
  const Clock::time_point now = Clock::now();
  if (!look_ || now - waiting_since < kShortestPause) return Status::OK();
  const Clock::duration silence = std::min(now - waiting_since, SilenceOf(socket));
  if (last_look_ < now - silence) {
    last_look_ = last_answer_ = now - silence;
    last_finding_ = Finding::kAtWork;
  }
  const bool is_suspect = last_finding_ != Finding::kAtWork;
  const Clock::duration pause =
      is_suspect ? kShortestPause : std::clamp(silence / 2, kShortestPause, kLongestPause);
  // A commit takes no token, and is worth waiting for only while there is a server.
  const bool is_hopeless = last_finding_ == Finding::kNoAnswer && IsInterrupted();
  if (now - last_look_ < pause && !is_hopeless) return Status::OK();

  const Finding before = last_finding_;
  if (!is_hopeless) last_finding_ = look_(/*ends_waiting=*/false, stop);
  last_look_ = now;
  if (last_finding_ != Finding::kNoAnswer) last_answer_ = now;
  if (SilenceOf(socket) < kShortestPause) return Status::OK();
  const int64_t seconds = silence / 1s;
  // The first time, its answer may have been on the way.
  if (last_finding_ == Finding::kWaiting && before == Finding::kWaiting) {
    has_any_stalled = true;
    return Transient(
        Error("the connection has stalled: nothing has come for {} s, and the server is not at "
              "work for it; check the network, and any proxy or firewall on the way",
              seconds));
  }
  if (!is_hopeless && now - last_answer_ < kLongestAbsence) return Status::OK();
  look_ = nullptr;
  return Transient(
      Error("the server has been silent for {} s, and answers no new connection either; check it "
            "and the network, or set socketTimeout in the URL to wait for longer",
            seconds));
}

void StallWatch::Finish(bool was_lost) {
  const Look look = std::exchange(look_, nullptr);
  if (look && (was_lost || has_any_stalled)) look(/*ends_waiting=*/true, {});
}

void KeepAlive(int socket) {
  const auto set = [socket](int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof(value));
  };
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, 60);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 10);
  set(IPPROTO_TCP, TCP_KEEPCNT, 6);
}

}  // namespace ladle
