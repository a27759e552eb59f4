// Permissions, sizes and times, as Hadoop's shell writes and reads them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ladle::fs_shell {

// The nine bits and the sticky one, which are all that Hadoop knows.
inline constexpr int kPermissionBits = 01777;

// rwxr-xr-t
std::string PermissionLetters(int permissions);

// 1023, 1 K, 1.0 K for a byte more, 1.2 M; or plainly, unless `readable`.
std::string SizeText(int64_t bytes, bool readable);

int64_t NowNanos();
// On this machine's clock, by the formats of strftime().
std::string LocalTimeText(int64_t nanos, const char* format);
std::optional<int64_t> ParseLocalTime(const std::string& text, const char* format);

// What -chmod takes: 640, 1777 or u+x,go=r.
class Mode {
 public:
  static std::optional<Mode> Parse(std::string_view text);

  int Apply(int permissions, bool is_directory) const;

 private:
  struct Clause {
    int cleared = 0;
    int set = 0;
    // X counts only for a directory, or a file that someone may already execute.
    int cleared_if_executable = 0;
    int set_if_executable = 0;
  };

  static std::optional<Clause> ParseClause(std::string_view text);

  std::vector<Clause> clauses_;
};

}  // namespace ladle::fs_shell
