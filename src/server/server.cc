#include "server/server.h"

#include <cstdlib>
#include <future>

#include <pwd.h>
#include <unistd.h>

#include "base/confinement.h"
#include "base/interrupt.h"
#include "base/version.h"
#include "jobs/workspace.h"
#include "server/console/routes.h"
#include "server/dispatcher.h"
#include "server/instance.h"
#include "server/listener.h"
#include "server/log.h"
#include "server/monitoring.h"
#include "server/peer.h"
#include "server/runner.h"
#include "server/scheduler.h"
#include "server/sqoop_api.h"

namespace ladle::server {
namespace {

namespace stdfs = std::filesystem;

constexpr std::chrono::seconds kLongestWaitForCalls{5};

Status MakeWhole(std::string_view what, stdfs::path& path) {
  std::error_code error;
  stdfs::path whole = stdfs::canonical(path, error);
  if (error) return Error("cannot find the {} {}: {}", what, path.native(), error.message());
  path = std::move(whole);
  return Status::OK();
}

std::string LoginName() {
  const passwd* account = getpwuid(geteuid());
  return account != nullptr ? account->pw_name : std::to_string(geteuid());
}

Confinement ConfinementOf(const Settings& settings, const ServerSettings& own) {
  Confinement confinement = {.home = settings.home, .roots = own.roots};
  std::vector<stdfs::path> hidden = {own.tls_key, settings.keytab.file};
  // Other stores, and what the home only links to.
  for (const auto& [url, folder] : settings.metastores) {
    if (folder != settings.home) hidden.push_back(folder);
  }
  for (const char* name : {"ladle.db", "secret.key", "settings.toml"})
    hidden.push_back(settings.home / name);
  for (stdfs::path& path : hidden) {
    if (!path.empty() && MakeWhole("file", path).ok()) confinement.hidden.push_back(path);
  }
  return confinement;
}

Routes AllRoutes(const Traffic& traffic) {
  Routes routes;
  for (const Routes& part : {SqoopRoutes(), ConsoleRoutes(), MonitoringRoutes(traffic)})
    routes.insert(routes.end(), part.begin(), part.end());
  return routes;
}

}  // namespace

Result<ServerSettings> Checked(ServerSettings settings) {
  if (settings.bind == "localhost") settings.bind = "127.0.0.1";
  if (!IsIpAddress(settings.bind)) {
    return Error("cannot listen on {}; give --bind an address in digits, such as 127.0.0.1",
                 settings.bind);
  }
  if (settings.tls_certificate.empty() != settings.tls_key.empty())
    return Error("TLS needs both --tls-certificate and --tls-key; give the other too");
  if (!settings.tls_key.empty()) {
    ARROW_RETURN_NOT_OK(MakeWhole("certificate", settings.tls_certificate));
    ARROW_RETURN_NOT_OK(MakeWhole("key", settings.tls_key));
  } else if (!IsLoopbackAddress(settings.bind) && !settings.allow_plain_http) {
    return Error(
        "tokens and passwords would reach {} in clear; give --tls-certificate and --tls-key, or "
        "--allow-plain-http if a proxy in front has TLS",
        settings.bind);
  }
  for (stdfs::path& root : settings.roots) {
    ARROW_RETURN_NOT_OK(MakeWhole("root", root));
    if (!stdfs::is_directory(root)) return Error("the root {} is no folder", root.native());
  }
  return settings;
}

Status Serve(const Settings& settings, const ServerSettings& own,
             const std::function<void(const std::string&)>& on_ready) {
  ARROW_RETURN_NOT_OK(BecomeServer(settings.home));
  ARROW_ASSIGN_OR_RAISE(const auto listener, Listener::Bind(own));
  // This finishes what was left half done. Its store stays open, so that SQLite keeps its log.
  ARROW_ASSIGN_OR_RAISE(const auto workspace, Workspace::Open());
  ConfineProcess(ConfinementOf(settings, own));

  const InterruptScope interrupts;
  ARROW_ASSIGN_OR_RAISE(const auto runner,
                        Runner::Open({.home = settings.home, .most_running = own.parallel_runs}));
  ARROW_ASSIGN_OR_RAISE(std::jthread scheduler, StartScheduler(settings.home, *runner));
  Traffic traffic;
  Dispatcher dispatcher(settings, LoginName(), AllRoutes(traffic), *runner, traffic);
  ARROW_RETURN_NOT_OK(AnnounceServer(listener->url()));
  on_ready(listener->url());
  Log(fmt::format("Ladle {} listens on {}, bound to {}", Version(), listener->url(), own.bind));

  std::future<Status> served = std::async(std::launch::async, [&] {
    return listener->Serve(std::bind_front(&Dispatcher::Respond, &dispatcher), interrupts.token());
  });
  while (!interrupts.token().stop_requested() &&
         served.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
  }
  Log("stopping");
  scheduler = {};
  runner->Close();
  if (served.wait_for(kLongestWaitForCalls) != std::future_status::ready) {
    // Such as one that waits for a database. Their children end with this process.
    Log("stopped, with calls unanswered");
    std::_Exit(0);
  }
  Log("stopped");
  return served.get();
}

}  // namespace ladle::server
