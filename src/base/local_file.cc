#include "base/local_file.h"

#include <array>
#include <cstdio>
#include <memory>

namespace ladle {

Status CheckSmallText(std::string_view name, std::string_view start, size_t size) {
  constexpr size_t kMostMegabytes = 64;
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    return Error("{} is UTF-16; save it as UTF-8", name);
  }
  if (size <= kMostMegabytes << 20) return Status::OK();
  return Error("{} is larger than {} MB; is it the right file?", name, kMostMegabytes);
}

Result<std::string> ReadSmallFile(const std::filesystem::path& file) {
  const std::unique_ptr<FILE, int (*)(FILE*)> stream(std::fopen(file.c_str(), "rbe"), std::fclose);
  std::string text;
  std::array<char, 4096> block;
  while (stream != nullptr && std::ferror(stream.get()) == 0) {
    if (std::feof(stream.get()) != 0) return text;
    text.append(block.data(), std::fread(block.data(), 1, block.size(), stream.get()));
    ARROW_RETURN_NOT_OK(CheckSmallText(file.native(), text, text.size()));
  }
  return SystemError(fmt::format("cannot read {}", file.native()));
}

std::string_view WithoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

}  // namespace ladle
