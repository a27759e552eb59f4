// `ladle server` and `sqoop2-server`. The lines that tell of starting and stopping are Sqoop 2's.
#include <csignal>
#include <cstdio>
#include <thread>

#include <fcntl.h>
#include <unistd.h>

#include "base/child_process.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/hive/query_box.h"
#include "server/instance.h"
#include "server/log.h"
#include "server/server.h"
#include "server/tokens.h"
#include "sqoop2/execution.h"

namespace ladle {
namespace {

constexpr std::string_view kUsage = R"(usage: ladle server start|run [OPTIONS]
       ladle server stop|status
       ladle server exec JOB
       ladle server token create NAME | list | revoke NAME

Serves Sqoop 2's REST API and the web console, and starts jobs on their schedules.
start does so in the background, with server.log in Ladle's home; run stays in front.
exec runs one of Sqoop 2's jobs here and now, and needs no server.

  --port N                 Listen on this port (12000); 0 takes any that is free
  --bind ADDRESS           Listen on this address (127.0.0.1)
  --tls-certificate FILE   Speak HTTPS, with this certificate chain in PEM form
  --tls-key FILE           ... and this key
  --allow-plain-http       Listen beyond loopback without TLS, behind a proxy that has it
  --root FOLDER            Let tokens reach the local files under it; may be repeated
  --parallel-runs N        Run so many jobs at once (4), and queue the others

On loopback, the user who started the server needs no login. Anyone else needs a token.)";

constexpr std::chrono::seconds kLongestWaitToStop{90};
constexpr int kNotRunningExitCode = 3;  // As init scripts have it.

// The command line's roots replace those of the settings.
Result<ServerSettings> ReadOptions(const Settings& settings, Arguments arguments) {
  ARROW_ASSIGN_OR_RAISE(ServerSettings own, ReadServerSettings(settings));
  const auto configured_roots = std::exchange(own.roots, {});
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view word = arguments[i];
    if (!word.starts_with("--")) return Error("unknown argument {}\n\n{}", Shown(word), kUsage);
    const size_t equals = word.find('=');
    const std::string_view name = word.substr(0, equals).substr(2);
    std::string_view value;
    if (equals != word.npos) {
      value = word.substr(equals + 1);
    } else if (name == "allow-plain-http") {
      value = "true";
    } else if (i + 1 < arguments.size()) {
      value = arguments[++i];
    }
    ARROW_RETURN_NOT_OK(own.Set(name, value));
  }
  if (own.roots.empty()) own.roots = configured_roots;
  return server::Checked(std::move(own));
}

void SayStarted(std::string_view url) {
  fmt::println("Sqoop2 server started.\nThe console is at {}", url);
  std::fflush(stdout);
}

// Tells `parent` a + and the URL, or else why it cannot start.
[[noreturn]] void BeDaemon(const Settings& settings, const ServerSettings& own, Descriptor parent) {
  setsid();
  // A script's pipes would otherwise stay open for as long as the server runs.
  std::vector<int> inherited;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
    inherited.push_back(std::stoi(entry.path().filename()));
  for (const int descriptor : inherited) {
    if (descriptor > STDERR_FILENO && descriptor != parent.number()) close(descriptor);
  }
  dup2(Descriptor(open("/dev/null", O_RDONLY)).number(), STDIN_FILENO);
  const auto tell = [&](const std::string& text) {
    if (parent.number() >= 0) std::ignore = write(parent.number(), text.data(), text.size());
    parent = Descriptor();
  };
  Status status = server::LogTo(settings.home / "server.log");
  if (status.ok()) status = server::Serve(settings, own, [&](const auto& url) { tell("+" + url); });
  if (!status.ok()) server::Log(status.message());
  tell(status.message());
  std::_Exit(status.ok() ? 0 : 1);
}

Status Start(const Settings& settings, const ServerSettings& own) {
  ARROW_ASSIGN_OR_RAISE(const auto running, server::FindServer(settings.home));
  if (running) {
    fmt::println("The Sqoop server is already started.\nThe console is at {}", running->url);
    return Status::OK();
  }
  fmt::println("Starting the Sqoop2 server...");
  std::fflush(stdout);
  ARROW_ASSIGN_OR_RAISE(Pipe pipe, Pipe::Open());
  const pid_t child = fork();
  if (child < 0) return SystemError("cannot start a process");
  if (child == 0) BeDaemon(settings, own, std::move(pipe.writing));
  pipe.writing = Descriptor();
  std::string told;
  ARROW_RETURN_NOT_OK(ReadToEnd(pipe.reading, [&](std::string_view piece) {
    told += piece;
    return Status::OK();
  }));
  if (told.empty()) return Error("the server has died; see {}/server.log", settings.home.native());
  if (told[0] != '+') return Error("{}", told);
  SayStarted(told.substr(1));
  return Status::OK();
}

Status Stop(const Settings& settings) {
  ARROW_ASSIGN_OR_RAISE(const auto running, server::FindServer(settings.home));
  if (!running) {
    fmt::println("No Sqoop server is running.");
    return Status::OK();
  }
  if (running->process <= 0) return Error("the server runs in another container; stop it there");
  fmt::println("Stopping the Sqoop2 server...");
  std::fflush(stdout);
  if (kill(running->process, SIGTERM) != 0 && errno != ESRCH)
    return SystemError("cannot stop the server");
  const auto patience = std::chrono::steady_clock::now() + kLongestWaitToStop;
  while (std::chrono::steady_clock::now() < patience) {
    ARROW_ASSIGN_OR_RAISE(const auto still, server::FindServer(settings.home));
    if (!still || still->process != running->process) {
      fmt::println("Sqoop2 server stopped.");
      return Status::OK();
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return Error("the server does not stop; end it with: kill -9 {}", running->process);
}

Result<int> PrintStatus(const Settings& settings) {
  ARROW_ASSIGN_OR_RAISE(const auto running, server::FindServer(settings.home));
  if (running) {
    fmt::println("The Sqoop server is running at {} as process {}.", running->url,
                 running->process);
  } else {
    fmt::println("No Sqoop server is running.");
  }
  return running ? 0 : kNotRunningExitCode;
}

Status Token(const Settings& settings, Arguments arguments) {
  ARROW_ASSIGN_OR_RAISE(const auto store, Store::Open(settings.home));
  if (arguments.size() == 2 && arguments[0] == "revoke")
    return server::RevokeToken(*store, arguments[1]);
  if (arguments.size() == 2 && arguments[0] == "create") {
    ARROW_ASSIGN_OR_RAISE(const Secret token, server::CreateToken(*store, arguments[1]));
    fmt::println("{}", token.Reveal());
    return Status::OK();
  }
  if (arguments.size() != 1 || arguments[0] != "list")
    return Error("token takes create NAME, list or revoke NAME");
  ARROW_ASSIGN_OR_RAISE(const auto tokens, server::ListTokens(*store));
  fmt::println("name\tcreated (UTC)");
  for (const auto& [name, created] : tokens) fmt::println("{}\t{}", name, created);
  return Status::OK();
}

Status Exec(std::string_view job) {
  ARROW_ASSIGN_OR_RAISE(const auto workspace, Workspace::Open());
  return sqoop2::Execute(*workspace, job,
                         [](std::string_view line) { fmt::println(stderr, "{}", line); });
}

Result<int> RunVerb(std::string_view verb, Arguments rest) {
  ARROW_ASSIGN_OR_RAISE(const Settings settings, Settings::Load());
  if (verb == "status" && rest.empty()) return PrintStatus(settings);
  if (verb == "start" || verb == "run") {
    ARROW_ASSIGN_OR_RAISE(const ServerSettings own, ReadOptions(settings, rest));
    if (verb == "run") fmt::println("Starting the Sqoop2 server...");
    ARROW_RETURN_NOT_OK(verb == "run" ? server::Serve(settings, own, SayStarted)
                                      : Start(settings, own));
  } else if (verb == "stop" && rest.empty()) {
    ARROW_RETURN_NOT_OK(Stop(settings));
  } else if (verb == "exec" && rest.size() == 1) {
    ARROW_RETURN_NOT_OK(Exec(rest[0]));
  } else if (verb == "answer" && rest.empty()) {
    ARROW_RETURN_NOT_OK(server::AnswerQuestion(hive_cli::RunQueryBox));
  } else if (verb == "token") {
    ARROW_RETURN_NOT_OK(Token(settings, rest));
  } else {
    return Error("unknown arguments\n\n{}", kUsage);
  }
  return 0;
}

}  // namespace

int ServerCommand(Arguments arguments) {
  const bool asks_for_help = !arguments.empty() &&
                             (arguments.back() == "--help" || arguments.back() == "-h") &&
                             arguments[0] != "exec";
  if (arguments.empty() || asks_for_help) {
    fmt::println(asks_for_help ? stdout : stderr, "{}", kUsage);
    return asks_for_help ? 0 : 1;
  }
  const Result<int> code = RunVerb(arguments[0], arguments.subspan(1));
  std::fflush(stdout);
  if (!code.ok()) fmt::println(stderr, "server: {}", code.status().message());
  return code.ValueOr(1);
}

}  // namespace ladle
