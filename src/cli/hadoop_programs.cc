// The programs `hadoop` and `hdfs`: the way to `ladle fs`, and the few questions that scripts ask
// of them besides.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "base/settings.h"
#include "base/strings.h"
#include "base/version.h"
#include "cli/commands.h"
#include "cli/generic_options.h"
#include "fs/attributes.h"
#include "fs/file_systems.h"

namespace ladle {
namespace {

// The release whose shell Ladle is tested against.
constexpr std::string_view kHadoopVersion = "3.3.6";

// Takes the generic options from the front of `words`.
Result<FileSystems> OpenFileSystems(Arguments& words) {
  ARROW_ASSIGN_OR_RAISE(const Properties properties, TakeGenericOptions(words));
  ARROW_ASSIGN_OR_RAISE(const Settings settings, Settings::Load());
  ARROW_ASSIGN_OR_RAISE(FileSystems file_systems, FileSystems::Open(settings));
  file_systems.Configure(properties);
  return file_systems;
}

Status GetConfiguration(Arguments words) {
  ARROW_ASSIGN_OR_RAISE(const FileSystems file_systems, OpenFileSystems(words));
  if (words.size() != 2 || !EqualsIgnoringCase(words[0], "-confKey")) {
    return Error("This is Ladle, which has only 'getconf -confKey KEY'.");
  }
  const Properties& properties = file_systems.configuration();
  if (const auto found = properties.find(words[1]); found != properties.end()) {
    fmt::println("{}", found->second);
  } else if (words[1] == "fs.defaultFS" || words[1] == "fs.default.name") {
    ARROW_ASSIGN_OR_RAISE(const Location root, file_systems.Resolve("/"));
    // Scripts put a path after it.
    fmt::println("{}{}", root.url.substr(0, root.url.size() - (root.IsRoot() ? 1 : 0)),
                 root.IsLocal() && root.IsRoot() ? "//" : "");
  } else {
    return Error(
        "Configuration {} is missing. Ladle knows the site's files, not Hadoop's defaults.",
        words[1]);
  }
  return Status::OK();
}

Status AskSafeMode(Arguments words) {
  ARROW_ASSIGN_OR_RAISE(const FileSystems file_systems, OpenFileSystems(words));
  if (words.size() != 2 || words[0] != "-safemode" ||
      (words[1] != "get" && words[1] != "wait" && words[1] != "leave")) {
    return Error("This is Ladle, which has only 'dfsadmin -safemode get' and 'wait'.");
  }
  ARROW_ASSIGN_OR_RAISE(const Location root, file_systems.Resolve("/"));
  Attributes* attributes = root.file_system->attributes();
  if (attributes == nullptr) return Error("{} is not HDFS, and has no safe mode", root.url);
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const bool is_on, attributes->IsInSafeMode(root));
    if (!is_on || words[1] == "get") {
      fmt::println("Safe mode is {}", is_on ? "ON" : "OFF");
      return Status::OK();
    }
    if (words[1] == "leave") {
      return Error("{} is in safe mode, which Ladle cannot end; use Hadoop's own dfsadmin",
                   root.url);
    }
    std::this_thread::sleep_for(std::chrono::seconds(5));
  }
}

int Finish(std::string_view command, const Status& outcome) {
  if (!outcome.ok()) fmt::println(stderr, "{}: {}", command, outcome.message());
  return outcome.ok() ? 0 : 1;
}

// `others` names the commands that only this program has.
int RunEither(std::string_view program, std::string_view others, Arguments words) {
  if (words.size() >= 2 && words[0] == "--config") {
    if (!std::filesystem::is_directory(words[1])) {
      return Finish(program, Error("--config {}: there is no such directory", Shown(words[1])));
    }
    setenv("HADOOP_CONF_DIR", words[1].c_str(), 1);
    words = words.subspan(2);
  }
  const std::string command = words.empty() ? "" : words[0];
  const Arguments rest = words.empty() ? words : words.subspan(1);
  const bool is_hdfs = program == "hdfs";
  if (command == "dfs" || (command == "fs" && !is_hdfs)) return FsCommand(rest);
  if (command == "jar" && !is_hdfs) return HadoopJarCommand(rest);
  if (command == "getconf" && is_hdfs) return Finish(command, GetConfiguration(rest));
  if (command == "dfsadmin") return Finish(command, AskSafeMode(rest));
  if (command == "version") {
    fmt::println("Ladle {}, which stands in for\nHadoop {}", Version(), kHadoopVersion);
    return 0;
  }
  return Finish(program,
                Error("{}. This is Ladle, which has only {}, dfsadmin -safemode and version.",
                      words.empty() ? "no command given" : "cannot run " + Shown(command), others));
}

}  // namespace

int HadoopCommand(Arguments arguments) {
  return RunEither("hadoop", "fs, jar for the LZO indexers", arguments);
}

int HdfsCommand(Arguments arguments) {
  return RunEither("hdfs", "dfs, getconf -confKey", arguments);
}

}  // namespace ladle
