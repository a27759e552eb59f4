#include "server/console_assets.h"

#include <span>

namespace ladle::server {
namespace {

constexpr unsigned char kPage[] = {
#embed "index.html"
};
constexpr unsigned char kScript[] = {
#embed "console.js"
};
constexpr unsigned char kStyles[] = {
#embed "console.css"
};

Route Asset(std::string path, std::string_view type, std::span<const unsigned char> bytes) {
  const auto serve = [=](Call&) -> Result<Response> {
    return Response{.content_type = fmt::format("text/{}; charset=utf-8", type),
                    .body = {bytes.begin(), bytes.end()}};
  };
  return {.method = "GET", .pattern = std::move(path), .handler = serve, .is_public = true};
}

}  // namespace

Routes ConsoleAssetRoutes() {
  return {Asset("/", "html", kPage), Asset("/console.js", "javascript", kScript),
          Asset("/console.css", "css", kStyles)};
}

}  // namespace ladle::server
