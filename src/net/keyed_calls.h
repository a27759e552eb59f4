// Calls between processes that share a key. Each Receive() on such a Channel gives one whole
// message, as the other end sent it.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "base/child_process.h"
#include "base/secret.h"
#include "base/status.h"
#include "net/channel.h"

namespace ladle::net {

// Tries a few times, since a busy listener hangs up on callers that are slow to prove themselves.
Result<std::unique_ptr<Channel>> Call(const std::string& host, int port, const Secret& key,
                                      const std::stop_token& stop);

class KeyedListener {
 public:
  // Callers that have yet to show the key. One more makes it hang up on the oldest, so strangers
  // can neither keep others out nor take much memory.
  static constexpr size_t kMostStrangers = 128;

  // Runs on a thread of its own for each caller that has the key. The token ends the call.
  using Serve = std::function<void(Channel&, const std::stop_token&)>;

  // Port 0 is any that is free.
  static Result<std::unique_ptr<KeyedListener>> Open(const std::string& host, int port, Secret key,
                                                     Serve serve);
  // Ends all calls, and waits for their threads.
  ~KeyedListener();

  int port() const { return port_; }

 private:
  struct Caller {
    enum class State : uint8_t { kStranger, kKnown, kGone };
    State state = State::kStranger;
    std::jthread thread;
  };

  KeyedListener(Descriptor socket, int port, Secret key, Serve serve);
  void Accept(const std::stop_token& stop);
  void MakeRoom();
  void Answer(std::unique_ptr<Channel> plain, Caller& caller, const std::stop_token& stop);

  Descriptor socket_;
  int port_;
  Secret key_;
  Serve serve_;
  std::mutex mutex_;  // For the callers' states.
  std::list<Caller> callers_;
  std::jthread acceptor_;
};

}  // namespace ladle::net
