#include "fs/file_systems.h"

#include <algorithm>
#include <array>

#include "base/confinement.h"
#include "base/strings.h"
#include "fs/local.h"
#include "fs/remote.h"
#include "fs/url.h"

namespace ladle {
namespace {

constexpr std::string_view kEmbeddedRoot = "ladle:/";
constexpr std::string_view kLocalRoot = "file:/";
constexpr std::array<std::string_view, 2> kDefaultKeys = {"fs.default.name", "fs.defaultFS"};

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

// The root only names the file system, as in a link's URI.
Result<Location> IfReachable(Result<Location> place) {
  if (place.ok() && place->IsLocal() && !place->IsRoot())
    ARROW_RETURN_NOT_OK(CheckReachable(place->path));
  return place;
}

bool IsOwnScheme(std::string_view scheme) { return scheme == "file" || scheme == "ladle"; }

// The authority may hold a password, so this leaves it out.
Status NoSuchFileSystem(const Url& system, bool is_default) {
  return Error(
      "this release has no {}: file system{}, or map its address under [file-systems] in "
      "settings.toml",
      system.scheme,
      is_default ? ", which fs.defaultFS names; choose the embedded one with -fs ladle:/"
                 : "; use hdfs:, webhdfs:, s3a:, file:///PATH or a bare path");
}

// Hadoop still takes the old forms "local" and HOST:PORT.
std::string DefaultAsUrl(std::string_view text) {
  if (text == "local") return std::string(kLocalRoot);
  return fmt::format("{}{}", Url::Parse(text).scheme.empty() ? "hdfs://" : "", text);
}

}  // namespace

Result<FileSystems> FileSystems::Open(const Settings& settings) {
  FileSystems file_systems;
  file_systems.remote_roots_ = std::make_shared<RemoteRoots>();
  file_systems.home_ = settings.home;
  file_systems.user_ = settings.user;
  file_systems.default_url_ = kEmbeddedRoot;
  ARROW_ASSIGN_OR_RAISE(const Properties site, ReadSiteFiles({"core-site.xml", "hdfs-site.xml"}));
  // The site's own files may name the environment and secrets, which a server's caller may not.
  const bool is_confined = CurrentReach() != Reach::kAll;
  const ReachScope own(Reach::kAll);
  file_systems.Configure(is_confined ? ExpandVariables(site, settings.user) : site);
  ARROW_RETURN_NOT_OK(At("settings.toml, [file-systems]", file_systems.AddMappings(settings)));
  ARROW_ASSIGN_OR_RAISE(const Location working, file_systems.ResolveOn(kEmbeddedRoot, "."));
  ARROW_RETURN_NOT_OK(working.MakeDirectory());
  return file_systems;
}

void FileSystems::Configure(const Properties& overrides) {
  for (const auto& [name, value] : overrides) {
    // Those that are open have the earlier settings.
    if (std::exchange(unexpanded_[name], value) != value &&
        std::ranges::count(kDefaultKeys, name) == 0) {
      remote_roots_ = std::make_shared<RemoteRoots>();
    }
  }
  configuration_ = ExpandVariables(unexpanded_, user_);
  for (const std::string_view key : kDefaultKeys) {
    if (overrides.contains(key)) default_url_ = TextOf(configuration_, key);
  }
}

Status FileSystems::AddMappings(const Settings& settings) {
  for (const auto& [address, url] : settings.file_systems) {
    const Url from = Url::Parse(address);
    const std::string to = Url::Parse(url).scheme;
    if (from.scheme.empty() || IsOwnScheme(from.scheme) || from.path != "/" ||
        !(IsOwnScheme(to) || IsRemoteScheme(to)) ||
        !mappings_.emplace(from.Address(), url).second) {
      return Error(
          R"(map each address once, with no path, to the URL of a directory: "hdfs://master:8020" = "ladle:/")");
    }
  }
  for (const auto& [address, url] : mappings_) {
    // The URLs that are stored must lead back to the same place.
    if (FindMapping(Url::Parse(url)) != nullptr) {
      return Error("an address is mapped to one that is mapped itself; name the last one at once");
    }
    if (IsOwnScheme(Url::Parse(url).scheme)) ARROW_RETURN_NOT_OK(Resolve(url));
  }
  return Status::OK();
}

const std::string* FileSystems::FindMapping(const Url& system) const {
  if (const auto exact = mappings_.find(system.Address()); exact != mappings_.end()) {
    return &exact->second;
  }
  for (const auto& [address, url] : mappings_) {
    if (CanonicalAddress(Url::Parse(address), configuration_) ==
        CanonicalAddress(system, configuration_)) {
      return &url;
    }
  }
  return nullptr;
}

Result<Location> FileSystems::RootOf(const Url& system, bool is_default) const {
  const std::string* mapped = FindMapping(system);
  if (mapped == nullptr) return UnmappedRootOf(system, is_default);
  const Url directory = Url::Parse(*mapped);
  ARROW_ASSIGN_OR_RAISE(const Location root, UnmappedRootOf(directory, /*is_default=*/false));
  return Descend(root, directory.path);
}

Result<Location> FileSystems::UnmappedRootOf(const Url& system, bool is_default) const {
  if (IsRemoteScheme(system.scheme)) return remote_roots_->RootOf(system, configuration_, user_);
  if (!IsOwnScheme(system.scheme)) return NoSuchFileSystem(system, is_default);
  if (!system.authority.empty()) {
    return Error("a {0}: URL has no host; write {0}:///PATH, with three slashes", system.scheme);
  }
  if (system.scheme == "file") return Location{LocalFileSystem(), "/", std::string(kLocalRoot)};
  return Location{LocalFileSystem(), home_ / "fs", std::string(kEmbeddedRoot)};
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
  ARROW_ASSIGN_OR_RAISE(const Location root, RootOf(system, url.scheme.empty()));
  const bool local = system.scheme == "file";
  if (url.path.starts_with('/')) return IfReachable(Descend(root, url.path));
  std::error_code error;
  const std::string start = local ? std::filesystem::current_path(error).native()
                                  : HomePathOn(root, configuration_, user_);
  if (error) return Error("cannot find the working directory: {}", error.message());
  return IfReachable(Descend(root, fmt::format("{}/{}", start, url.path)));
}

Status FileSystems::CheckRemovable(const Location& target) const {
  const bool is_mapped = std::ranges::any_of(mappings_, [&](const auto& mapping) {
    const Result<Location> root = RootOf(Url::Parse(mapping.first), /*is_default=*/false);
    return root.ok() && root->url == target.url;
  });
  if (target.IsRoot() || is_mapped) return Error("refusing to remove the root, {}", target.url);
  if (!target.IsLocal()) return Status::OK();
  // A link may lead there under another name. The target itself, if a link, is only unlinked.
  std::error_code unreadable;
  const std::filesystem::path real =
      std::filesystem::weakly_canonical(target.Parent().path, unreadable) / target.Name();
  if ((home_ / "fs/").native().starts_with(real.native() + "/")) {
    return Error("refusing to remove {}, which holds Ladle's own files", target.url);
  }
  return CheckReachable(target.path, Touch::kRemove);
}

}  // namespace ladle
