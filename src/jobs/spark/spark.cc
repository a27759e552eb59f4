// The coordinator's end.
#include "jobs/spark/spark.h"

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <utility>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/confinement.h"
#include "base/interrupt.h"
#include "jobs/spark/application.h"
#include "jobs/spark/failures.h"
#include "jobs/spark/link.h"
#include "jobs/spark/master.h"
#include "net/keyed_calls.h"
#include "net/tls.h"

namespace ladle::spark {
namespace {

using Clock = std::chrono::steady_clock;
using nlohmann::json;

Status CheckReady(const SparkSettings& settings, const std::stop_token& stop) {
  ARROW_RETURN_NOT_OK(FindSubmit(settings));
  return CheckMaster(settings.master, stop);
}

// Each task that runs takes two.
void AllowAllDescriptors() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

class Spark final : public Cluster {
 public:
  Spark(SparkSettings settings, std::filesystem::path home, std::optional<int> tasks_at_once)
      : settings_(std::move(settings)), home_(std::move(home)), tasks_at_once_(tasks_at_once) {}

  Status RunTasks(int count, const Serve& serve, const std::stop_token& stop) override {
    ARROW_RETURN_NOT_OK(Start(count, stop));
    Run run = {.serve = serve, .tasks = count};
    std::unique_lock lock(mutex_);
    const int id = next_run_++;
    runs_[id] = &run;
    if (calls_ == 0) idle_since_ = Clock::now();
    lock.unlock();
    json ticket = ticket_;
    ticket["run"] = id;
    application_->Tell({{"run", id}, {"tasks", count}, {"ticket", ticket}});

    lock.lock();
    const Status waited = Await(lock, stop, [&] { return run.outcome.has_value(); });
    runs_.erase(id);
    lock.unlock();
    application_->Tell({{"cancel", id}});
    // Those that were asked to stop get the time to tell their tasks.
    if (!stop.stop_requested()) run.ended.request_stop();
    lock.lock();
    changed_.wait(lock, [&] { return run.calls == 0; });
    return Explained(waited.ok() ? run.outcome.value_or(waited) : waited);
  }

 private:
  // One call of RunTasks(), which is one job of Spark's.
  struct Run {
    const Serve& serve;
    int tasks;
    int calls = 0;
    std::optional<Status> outcome;
    std::stop_source ended;
  };

  Status Start(int count, const std::stop_token& stop) {
    const std::scoped_lock starting(starting_);
    if (listener_ != nullptr) return Status::OK();
    if (application_ == nullptr) {
      ARROW_RETURN_NOT_OK(CheckReady(settings_, stop));
      ARROW_ASSIGN_OR_RAISE(const Shipment shipment,
                            At("cannot pack Ladle for Spark's workers", PackProgram(home_)));
      idle_since_ = Clock::now();
      ARROW_ASSIGN_OR_RAISE(application_,
                            Application::Start(settings_, shipment, tasks_at_once_.value_or(count),
                                               [this](const json& said) { Hear(said); }));
    }
    std::unique_lock lock(mutex_);
    ARROW_RETURN_NOT_OK(Explained(Await(lock, stop, [this] { return !host_.empty(); })));
    ARROW_ASSIGN_OR_RAISE(const Secret key, net::NewTlsKey());
    AllowAllDescriptors();
    const auto answer = [this](net::Channel& channel, const std::stop_token& closing) {
      Answer(channel, closing);
    };
    auto listener = net::KeyedListener::Open(bind_, settings_.port, key, answer);
    if (!listener.ok()) {
      return Error(
          "Spark's tasks cannot call {}:{}: {}; change port under [spark] in settings.toml", bind_,
          settings_.port, listener.status().message());
    }
    listener_ = *std::move(listener);
    coordinator_ = fmt::format("{}:{}", host_, listener_->port());
    ticket_ = {{"host", host_},
               {"port", listener_->port()},
               {"key", key.Reveal()},
               {"confined", is_confined_}};
    return Status::OK();
  }

  template <typename Condition>
  Status Await(std::unique_lock<std::mutex>& lock, const std::stop_token& stop, Condition is_met) {
    const auto is_over = [&] { return is_met() || !failure_.ok(); };
    while (!changed_.wait_for(lock, stop, std::chrono::seconds(1), is_over)) {
      ARROW_RETURN_NOT_OK(CheckStop(stop));
      if (calls_ > 0 || Clock::now() - idle_since_ < settings_.wait) continue;
      failure_ = Error(
          "{} for {} s; check that {}, or raise wait-seconds under [spark] in settings.toml",
          host_.empty() ? "the application has not started" : "no task has run",
          settings_.wait.count(),
          host_.empty() ? "the cluster is up and its queue has room"
                        : "workers are up, have free cores and memory, and can reach " + host_);
    }
    // Ctrl-C at a terminal ends spark-submit too.
    ARROW_RETURN_NOT_OK(CheckStop(stop));
    return is_met() ? Status::OK() : failure_;
  }

  void Hear(const json& said) {
    const std::scoped_lock lock(mutex_);
    const std::string failure = said.value("failure", "");
    if (said.contains("host")) {
      host_ = said.at("host");
      bind_ = said.at("bind");
    } else if (!said.contains("run")) {
      failure_ &= Error("{}", failure);
    } else if (const auto run = runs_.find(said.at("run")); run != runs_.end()) {
      run->second->outcome = failure.empty() ? Status::OK() : TaskFailure(failure, coordinator_);
    }
    changed_.notify_all();
  }

  void Answer(net::Channel& channel, const std::stop_token& closing) {
    const json greeting =
        json::parse(Link(channel, closing).Receive({}).ValueOr(""), nullptr, false);
    if (!greeting.is_object()) return;
    const int task = greeting.value("task", -1);
    std::unique_lock lock(mutex_);
    const auto found = runs_.find(greeting.value("run", -1));
    if (found == runs_.end() || task < 0 || task >= found->second->tasks) return;
    Run& run = *found->second;
    ++run.calls;
    ++calls_;
    lock.unlock();
    Link link(channel, run.ended.get_token());
    run.serve(task, link);
    lock.lock();
    --run.calls;
    --calls_;
    idle_since_ = Clock::now();
    changed_.notify_all();
  }

  // Keeps Spark's own output, for a failure that is Spark's.
  Status Explained(const Status& status) {
    if (status.ok() || status.IsCancelled()) return status;
    const std::filesystem::path file = home_ / "spark" / "failed.log";
    const std::string log = application_->Log();
    const Descriptor output(open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    const bool is_kept = write(output.number(), log.data(), log.size()) == std::ssize(log);
    return status.WithMessage(
        fmt::format("Spark at {}: {}{}", settings_.master, status.message(),
                    is_kept ? fmt::format(" (its log is in {})", file.string()) : ""));
  }

  const SparkSettings settings_;
  const std::filesystem::path home_;
  const std::optional<int> tasks_at_once_;
  const bool is_confined_ = CurrentReach() == Reach::kRoots;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::string host_;  // The driver's address for others, and the one that it listens on.
  std::string bind_;
  std::string coordinator_;
  Status failure_;  // Of the whole application.
  std::map<int, Run*> runs_;
  int next_run_ = 0;
  int calls_ = 0;
  Clock::time_point idle_since_;

  // Start() sets the rest, whose threads use all of the above.
  std::mutex starting_;
  json ticket_;
  std::unique_ptr<net::KeyedListener> listener_;
  std::unique_ptr<Application> application_;
};

}  // namespace

Result<std::unique_ptr<Cluster>> ChooseCluster(const std::optional<std::string>& typed_master,
                                               const Settings& settings,
                                               const std::stop_token& stop,
                                               std::optional<int> tasks_at_once) {
  ARROW_ASSIGN_OR_RAISE(SparkSettings spark, ReadSparkSettings(settings));
  if (typed_master == kNoMaster) return nullptr;
  if (typed_master) {
    // The master gets the job's passwords, and decides what runs where.
    if (*typed_master != spark.master) {
      ARROW_RETURN_NOT_OK(
          CheckUnconfined("a --spark-master that is not the master of its settings"));
    }
    spark.master = *typed_master;
    ARROW_RETURN_NOT_OK(At("--spark-master", CheckReady(spark, stop)));
  }
  if (spark.master.empty() || spark.master == kNoMaster) return nullptr;
  return std::make_unique<Spark>(std::move(spark), settings.home, tasks_at_once);
}

}  // namespace ladle::spark
