#include "jobs/spark/application.h"

#include <cerrno>
#include <chrono>
#include <csignal>
#include <string_view>
#include <utility>
#include <vector>

#include <poll.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/secret_names.h"
#include "base/strings.h"
#include "jobs/spark/failures.h"
#include "jobs/spark/master.h"

namespace ladle::spark {
namespace {

constexpr std::string_view kDriverMark = "ladle-driver ";
constexpr size_t kLogBytes = size_t{256} << 10;
constexpr std::chrono::seconds kLongestEnding(20);

bool IsProgram(const std::filesystem::path& file) {
  std::error_code ignored;
  return is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

std::vector<std::string> EnvironmentOfSubmit() {
  std::vector<std::string> variables = {
      "LADLE_PASSWORD=", "LADLE_FROM_PASSWORD=", "LADLE_TO_PASSWORD="};
  // These JVMs do little but start, which takes half the CPU without the optimising compiler.
  for (const char* name : {"SPARK_LAUNCHER_OPTS", "SPARK_SUBMIT_OPTS"}) {
    variables.push_back(
        fmt::format("{}=-XX:TieredStopAtLevel=1 {}", name, EnvironmentVariable(name).value_or("")));
  }
  return variables;
}

}  // namespace

Result<std::filesystem::path> FindSubmit(const SparkSettings& settings) {
  if (!settings.submit.empty()) {
    if (IsProgram(settings.submit)) return settings.submit;
    return Error("{} is not a program; mend submit under [spark] in settings.toml",
                 settings.submit.string());
  }
  std::vector<std::filesystem::path> folders;
  if (const auto home = EnvironmentVariable("SPARK_HOME")) folders.emplace_back(*home + "/bin");
  const std::string path = EnvironmentVariable("PATH").value_or("");
  for (const std::string_view folder : SplitOn(path, ':')) folders.emplace_back(folder);
  for (const std::filesystem::path& folder : folders) {
    if (!folder.empty() && IsProgram(folder / "spark-submit")) return folder / "spark-submit";
  }
  return Error(
      "cannot find spark-submit; put it on the PATH, set SPARK_HOME, or name it as submit under "
      "[spark] in settings.toml");
}

Result<std::unique_ptr<Application>> Application::Start(const SparkSettings& settings,
                                                        const Shipment& shipment, int tasks,
                                                        Hear hear) {
  Launch launch = {.environment = EnvironmentOfSubmit()};
  ARROW_ASSIGN_OR_RAISE(launch.program, FindSubmit(settings));
  launch.words = {launch.program, "--master", settings.master, "--deploy-mode", "client"};
  if (!settings.conf.contains("spark.app.name")) launch.words.emplace_back("--name=Ladle");
  // Some settings count only as spark-submit starts, but any user can read its arguments.
  nlohmann::json secret_settings = nlohmann::json::object();
  for (const auto& [name, value] : settings.conf) {
    if (IsSecretName(name)) {
      secret_settings[name] = value;
    } else {
      launch.words.insert(launch.words.end(), {"--conf", fmt::format("{}={}", name, value)});
    }
  }
  launch.words.push_back(shipment.driver);

  ARROW_ASSIGN_OR_RAISE(Pipe input, Pipe::Open());
  ARROW_ASSIGN_OR_RAISE(Pipe output, Pipe::Open());
  launch.input = input.reading.number();
  launch.output = launch.errors = output.writing.number();
  ARROW_ASSIGN_OR_RAISE(auto process, ChildProcess::Start(std::move(launch)));
  input.reading = Descriptor();
  output.writing = Descriptor();
  std::unique_ptr<Application> started(
      new Application(std::move(hear), StandaloneMasters(settings.master).size()));
  started->process_ = std::move(process);
  started->input_ = std::move(input.writing);
  started->listener_ = std::jthread(
      [self = started.get(), from = std::move(output.reading)] { self->Listen(from); });
  started->Tell({{"files", nlohmann::json::array({shipment.script, shipment.archive})},
                 {"settings", secret_settings},
                 {"tasks", tasks}});
  return started;
}

Application::~Application() {
  input_ = Descriptor();
  if (Pause(kLongestEnding, ended_.get_token()).ok()) process_->Signal(SIGKILL);
}

void Application::Tell(const nlohmann::json& order) {
  const std::string line =
      order.dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace) + "\n";
  const std::scoped_lock lock(telling_);
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t size = write(input_.number(), rest.data(), rest.size());
    if (size < 0 && errno != EINTR) return;
    rest.remove_prefix(std::max<ssize_t>(size, 0));
  }
}

std::string Application::Log() {
  const std::scoped_lock lock(mutex_);
  return log_;
}

void Application::Listen(const Descriptor& output) {
  // What a killed spark-submit leaves running may hold the pipe open.
  int exit_code = 0;
  std::jthread waiter([&] {
    exit_code = process_->Wait();
    ended_.request_stop();
  });
  std::string line;
  std::string buffer(size_t{16} << 10, '\0');
  for (pollfd watched = {output.number(), POLLIN, 0};;) {
    if (poll(&watched, 1, /*timeout=*/200) <= 0) {
      if (ended_.stop_requested()) break;
      continue;
    }
    const ssize_t size = read(output.number(), buffer.data(), buffer.size());
    if (size <= 0) break;
    for (const char byte : std::string_view(buffer).substr(0, size)) {
      if (byte == '\n') {
        TakeLine(std::exchange(line, {}));
      } else if (line.size() < kLogBytes) {
        line += byte;
      }
    }
  }
  TakeLine(line);
  waiter.join();
  hear_({{"failure",
          fmt::format("spark-submit ended with exit code {}: {}", exit_code, CauseIn(Log()))}});
}

void Application::TakeLine(std::string_view line) {
  if (line.starts_with(kDriverMark)) {
    const auto said = nlohmann::json::parse(line.substr(kDriverMark.size()), nullptr, false);
    // From here on Spark waits for a master that has gone, as the tasks do not need it.
    masters_left_ = 0;
    if (said.is_object()) hear_(said);
    return;
  }
  {
    const std::scoped_lock lock(mutex_);
    if (log_.size() > 2 * kLogBytes) log_.erase(0, log_.size() - kLogBytes);
    if (!line.empty()) log_.append(line).append("\n");
  }
  // Spark itself would go on trying for a minute.
  if (masters_left_ == 0 || line.find("Failed to connect to master") == line.npos) return;
  if (--masters_left_ == 0) {
    hear_(
        {{"failure",
          "it does not answer as a master does; use the URL at the top of the master's web page"}});
  }
}

}  // namespace ladle::spark
