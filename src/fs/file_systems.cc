#include "fs/file_systems.h"

#include "base/strings.h"
#include "fs/local.h"
#include "fs/url.h"

namespace ladle {
namespace {

constexpr std::string_view kEmbeddedRoot = "ladle:/";
constexpr std::string_view kLocalRoot = "file:/";

// As Hadoop does, by the names alone: .. does not follow a symbolic link back.
Result<Location> Descend(const Location& root, std::string_view path) {
  Location place = root;
  for (const std::string_view name : SplitOn(path, '/')) {
    if (name == "..") {
      if (place.url == root.url) return Error("the path {} leads above the root", Shown(path));
      place = place.Parent();
    } else if (!name.empty() && name != ".") {
      place = place.Child(name);
    }
  }
  return place;
}

// The authority may hold a password, so this leaves it out.
Status NoSuchFileSystem(const Url& system, bool is_default) {
  if (system.scheme == "file" || system.scheme == "ladle") {
    return Error("a {0}: URL has no host; write {0}:///PATH, with three slashes", system.scheme);
  }
  return Error(
      "this release has no {}: file system{}, or map its address under [file-systems] in "
      "settings.toml",
      system.scheme,
      is_default ? ", which fs.defaultFS names; choose the embedded one with -fs ladle:/"
                 : "; use a bare path for the embedded one, or file:///PATH");
}

// Hadoop still takes the old forms "local" and HOST:PORT.
std::string DefaultAsUrl(std::string_view text) {
  if (text == "local") return std::string(kLocalRoot);
  return fmt::format("{}{}", Url::Parse(text).scheme.empty() ? "hdfs://" : "", text);
}

}  // namespace

Result<FileSystems> FileSystems::Open(const Settings& settings) {
  FileSystems file_systems;
  const auto local = LocalFileSystem();
  file_systems.roots_ = {{"file://", {local, "/", std::string(kLocalRoot)}},
                         {"ladle://", {local, settings.home / "fs", std::string(kEmbeddedRoot)}}};
  file_systems.home_ = settings.home;
  file_systems.working_directory_ = "/user/" + settings.user;
  file_systems.default_url_ = kEmbeddedRoot;
  ARROW_ASSIGN_OR_RAISE(const Properties site, ReadCoreSite());
  file_systems.Configure(site);
  for (const auto& [address, url] : settings.file_systems) {
    ARROW_RETURN_NOT_OK(At("settings.toml, [file-systems]", file_systems.AddMapping(address, url)));
  }
  ARROW_ASSIGN_OR_RAISE(const Location working, file_systems.ResolveOn(kEmbeddedRoot, "."));
  ARROW_RETURN_NOT_OK(working.MakeDirectory());
  return file_systems;
}

void FileSystems::Configure(const Properties& overrides) {
  for (const auto& [name, value] : overrides) configuration_[name] = value;
  for (const char* key : {"fs.default.name", "fs.defaultFS"}) {
    if (overrides.contains(key)) default_url_ = overrides.at(key);
  }
}

Status FileSystems::AddMapping(std::string_view address, std::string_view url) {
  const Url from = Url::Parse(address);
  const std::string to = Url::Parse(url).scheme;
  if (from.scheme.empty() || from.path != "/" || roots_.contains(from.Address()) ||
      (to != "file" && to != "ladle")) {
    return Error(
        R"(map each address once, with no path, to a ladle: or file: URL: "hdfs://master:8020" = "ladle:/")");
  }
  ARROW_ASSIGN_OR_RAISE(Location root, Resolve(url));
  roots_.emplace(from.Address(), std::move(root));
  return Status::OK();
}

Result<Location> FileSystems::Resolve(std::string_view typed) const {
  return ResolveOn(default_url_, typed);
}

Result<Location> FileSystems::ResolveLocal(std::string_view typed) const {
  return ResolveOn(kLocalRoot, typed);
}

Result<Location> FileSystems::ResolveOn(std::string_view default_url,
                                        std::string_view typed) const {
  if (typed.empty()) return Error("the path is empty; is a variable of the script unset?");
  if (typed.find('\0') != typed.npos) return Error("the path {} has a NUL in it", Shown(typed));
  const Url url = Url::Parse(typed);
  const std::string default_text = DefaultAsUrl(default_url);
  const Url by_default = Url::Parse(default_text);
  // As in Hadoop, hdfs:///PATH takes its host from the default.
  const bool is_default =
      url.scheme.empty() || (url.scheme == by_default.scheme && url.authority.empty());
  const Url& system = is_default ? by_default : url;
  const auto found = roots_.find(system.Address());
  if (found == roots_.end()) return NoSuchFileSystem(system, url.scheme.empty());

  const Location& root = found->second;
  const bool local = system.scheme == "file";
  if (url.path.starts_with('/')) return Descend(root, url.path);
  std::error_code error;
  const std::string start =
      local ? std::filesystem::current_path(error).native() : working_directory_;
  if (error) return Error("cannot find the working directory: {}", error.message());
  return Descend(root, fmt::format("{}/{}", start, url.path));
}

Status FileSystems::CheckRemovable(const Location& target) const {
  for (const auto& [address, root] : roots_) {
    if (target.url == root.url) return Error("refusing to remove the root, {}", target.url);
  }
  // A link may lead there under another name. The target itself, if a link, is only unlinked.
  std::error_code unreadable;
  const std::filesystem::path real =
      std::filesystem::weakly_canonical(target.Parent().path, unreadable) / target.Name();
  if ((home_ / "fs/").native().starts_with(real.native() + "/")) {
    return Error("refusing to remove {}, which holds Ladle's own files", target.url);
  }
  return Status::OK();
}

}  // namespace ladle
