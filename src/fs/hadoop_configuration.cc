#include "fs/hadoop_configuration.h"

#include <charconv>
#include <optional>
#include <set>

#include <pugixml.hpp>
#include <unistd.h>

#include "base/confinement.h"
#include "base/pinned_path.h"
#include "base/secret_names.h"
#include "base/strings.h"
#include "fs/url.h"

namespace ladle {
namespace {

constexpr int kMostIncludes = 100;
constexpr int kMostSubstitutions = 20;  // Hadoop's limit for one value.

bool Exists(const std::filesystem::path& file) { return access(file.c_str(), F_OK) == 0; }

// The prefix that a file gives XInclude's namespace is its own choice.
std::string_view LocalName(const pugi::xml_node& node) { return SplitOn(node.name(), ':').back(); }

std::string_view Field(const pugi::xml_node& property, const char* name) {
  return Trim(property.attribute(name).as_string(property.child_value(name)));
}

class SiteReader {
 public:
  explicit SiteReader(Properties& properties) : properties_(properties) {}

  Status Read(const std::filesystem::path& file, bool is_included = false) {
    ARROW_ASSIGN_OR_RAISE(const auto path, PinnedPath::ToFile(file));
    pugi::xml_document document;
    if (const pugi::xml_parse_result parsed = document.load_file(path.c_str()); !parsed) {
      return Error("cannot read {}: {} (at byte {})", file.native(), parsed.description(),
                   parsed.offset);
    }
    if (!is_included && document.child("configuration").empty()) {
      return Error("{} has no <configuration>; is it the right file?", file.native());
    }
    return ReadChildren(document, file);
  }

 private:
  Status ReadChildren(const pugi::xml_node& parent, const std::filesystem::path& file) {
    for (const pugi::xml_node node : parent.children()) {
      if (LocalName(node) == "configuration") {
        for (const pugi::xml_node inner : node.children()) ARROW_RETURN_NOT_OK(Take(inner, file));
      } else {
        ARROW_RETURN_NOT_OK(Take(node, file));
      }
    }
    return Status::OK();
  }

  Status Take(const pugi::xml_node& node, const std::filesystem::path& file) {
    if (LocalName(node) == "include") return Include(node, file);
    const std::string name(Field(node, "name"));
    if (LocalName(node) != "property" || final_.contains(name)) return Status::OK();
    if (const auto value = Field(node, "value"); !value.empty()) properties_[name] = value;
    if (Field(node, "final") == "true") final_.insert(name);
    return Status::OK();
  }

  Status Include(const pugi::xml_node& node, const std::filesystem::path& file) {
    if (++includes_ > kMostIncludes) {
      return Error("{} leads to more than {} includes; does it include itself?", file.native(),
                   kMostIncludes);
    }
    const std::string_view reference = node.attribute("href").value();
    const Url url = Url::Parse(reference);
    const std::filesystem::path included = file.parent_path() / url.path;
    if ((url.scheme.empty() || url.scheme == "file") && Exists(included)) {
      return Read(included, /*is_included=*/true);
    }
    for (const pugi::xml_node child : node.children()) {
      if (LocalName(child) == "fallback") return ReadChildren(child, file);
    }
    return Error("{} includes {}, which is no file on this machine", file.native(),
                 Shown(reference));
  }

  Properties& properties_;
  std::set<std::string> final_;
  int includes_ = 0;
};

std::optional<std::filesystem::path> SiteFolder() {
  if (const auto folder = EnvironmentVariable("HADOOP_CONF_DIR")) return *folder;
  const auto home = EnvironmentVariable("HADOOP_HOME");
  if (!home) return std::nullopt;
  const std::string usual = *home + "/etc/hadoop";
  return Exists(usual) ? usual : *home + "/conf";
}

std::optional<std::string> ValueOfVariable(std::string_view name, const Properties& properties,
                                           std::string_view user) {
  constexpr std::string_view kPrefix = "env.";
  if (CurrentReach() != Reach::kAll && (name.starts_with(kPrefix) || IsSecretName(name)))
    return std::nullopt;
  if (name.starts_with(kPrefix)) {
    name.remove_prefix(kPrefix.size());
    const auto value = EnvironmentVariable(std::string(name, 0, name.find_first_of(":-")).c_str());
    const size_t dash = name.find('-');
    return value || dash == name.npos ? value : std::string(name.substr(dash + 1));
  }
  if (name == "user.name") return std::string(user);
  if (name == "user.home") return EnvironmentVariable("HOME");
  const auto found = properties.find(name);
  return found == properties.end() ? std::nullopt : std::optional(found->second);
}

std::string Expand(std::string text, const Properties& properties, std::string_view user) {
  size_t from = 0;
  for (int count = 0; count < kMostSubstitutions; ++count) {
    const size_t close = text.find('}', text.find("${", from));
    if (close == text.npos) break;
    const size_t open = text.rfind("${", close);  // The innermost comes first.
    const std::string name = text.substr(open + 2, close - open - 2);
    if (const auto value = ValueOfVariable(name, properties, user)) {
      text.replace(open, close + 1 - open, *value);
    } else {
      from = close;
    }
  }
  return text;
}

}  // namespace

Status ReadHadoopConfiguration(const std::filesystem::path& file, Properties& properties) {
  return SiteReader(properties).Read(file);
}

Result<Properties> ReadSiteFiles(const std::vector<std::string_view>& names) {
  Properties properties;
  const ReachScope own(Reach::kAll);
  const auto folder = SiteFolder();
  SiteReader reader(properties);
  for (const std::string_view name : names) {
    if (folder && Exists(*folder / name)) ARROW_RETURN_NOT_OK(reader.Read(*folder / name));
  }
  return properties;
}

Properties ExpandVariables(const Properties& properties, std::string_view user) {
  Properties expanded;
  for (const auto& [name, value] : properties) expanded[name] = Expand(value, properties, user);
  return expanded;
}

std::string TextOf(const Properties& properties, std::string_view key, std::string_view otherwise) {
  const auto found = properties.find(key);
  return std::string(found == properties.end() ? otherwise : found->second);
}

std::vector<std::string> ListOf(const Properties& properties, std::string_view key) {
  const std::string text = TextOf(properties, key);
  std::vector<std::string> pieces;
  for (const std::string_view piece : SplitOn(text, ',')) {
    if (!Trim(piece).empty()) pieces.emplace_back(Trim(piece));
  }
  return pieces;
}

Result<int64_t> NumberOf(const Properties& properties, std::string_view key, int64_t otherwise) {
  const std::string text = ToLower(Trim(TextOf(properties, key)));
  if (text.empty()) return otherwise;
  const size_t unit = std::string_view("kmgt").find(text.back());
  const bool has_unit = unit != text.npos;
  const size_t shift = has_unit ? 10 * (unit + 1) : 0;
  const char* end = text.data() + text.size() - (has_unit ? 1 : 0);
  int64_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || stop != end || number < 0 || number > (INT64_MAX >> shift)) {
    return Error("{} is {}; set it to a whole number", key, Shown(text));
  }
  return number << shift;
}

}  // namespace ladle
