#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

#include "jobs/tasks/cluster.h"
#include "net/channel.h"

namespace ladle::spark {

// Either end of a task's call. It also fails once `ended` is requested.
class Link final : public TaskLink {
 public:
  Link(net::Channel& channel, std::stop_token ended)
      : channel_(channel), ended_(std::move(ended)) {}

  Status Send(std::string_view message, const std::stop_token& stop) override {
    return Until(stop, [&](const auto& patience) { return channel_.Send(message, patience); });
  }

  Result<std::string> Receive(const std::stop_token& stop) override {
    ARROW_ASSIGN_OR_RAISE(const std::string_view message, Until(stop, [&](const auto& patience) {
                            return channel_.Receive(patience);
                          }));
    return std::string(message);
  }

 private:
  template <typename Call>
  std::invoke_result_t<Call, net::Patience> Until(const std::stop_token& stop, const Call& call) {
    std::stop_source either;
    const auto give_up = [&] { either.request_stop(); };
    const std::stop_callback on_stop(stop, give_up);
    const std::stop_callback on_end(ended_, give_up);
    return call(net::Patience{std::chrono::milliseconds::max(), either.get_token()});
  }

  net::Channel& channel_;
  std::stop_token ended_;
};

}  // namespace ladle::spark
