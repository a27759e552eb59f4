#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ladle::crawl {

// What a robots.txt (RFC 9309) asks of the agent `ladle`.
class Robots {
 public:
  explicit Robots(std::string_view text = "");

  // `path` has the query too.
  bool Allows(std::string_view path) const;
  double delay_seconds() const { return delay_seconds_; }

 private:
  struct Rule {
    std::string pattern;
    bool allows = false;
  };

  std::vector<Rule> rules_;
  double delay_seconds_ = 0;
};

}  // namespace ladle::crawl
