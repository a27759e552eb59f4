#include "server/runner.h"

#include <csignal>

#include <unistd.h>

#include "base/confinement.h"
#include "base/strings.h"
#include "engine/run.h"
#include "jobs/recording.h"

namespace ladle::server {
namespace {

using namespace std::chrono_literals;

constexpr auto kLongestWaitToBegin = 10s;
constexpr auto kLongestWaitToEnd = 30s;
constexpr size_t kLogBytes = 8 << 10;

Status ServerStopped() { return Status::Cancelled("the server stopped; start the job again"); }

// Keeps whole lines where it can.
void KeepEnd(std::string& log) {
  if (log.size() <= kLogBytes) return;
  const size_t line_end = log.find('\n', log.size() - kLogBytes);
  log.erase(0, line_end < log.size() - 1 ? line_end + 1 : log.size() - kLogBytes);
}

// The last line, without the command, or the time and the logger, that come first.
std::string_view LastWords(std::string_view log) {
  std::string_view line = SplitOn(Trim(log), '\n').back();
  if (constexpr std::string_view kCommand = "server: "; line.starts_with(kCommand)) {
    line.remove_prefix(kCommand.size());
  } else if (const size_t level = line.find(" ERROR "); level != line.npos) {
    if (const size_t colon = line.find(": ", level); colon != line.npos)
      line.remove_prefix(colon + 2);
  }
  return line.empty() ? "its process ended before the run began" : line;
}

std::vector<std::string> CommandOf(JobKey::Kind kind, const std::string& name) {
  if (kind == JobKey::Kind::kSaved) return {"ladle", "job", "--exec", name};
  return {"ladle", "server", "exec", name};
}

}  // namespace

Result<std::unique_ptr<Runner>> Runner::Open(Options options) {
  ARROW_ASSIGN_OR_RAISE(const auto store, Store::Open(options.home));
  std::unique_ptr<Runner> runner(new Runner(std::move(options)));
  runner->lock_name_ = "queue-" + NewRunId();
  runner->lock_file_ = store->LockFile(runner->lock_name_);
  ARROW_ASSIGN_OR_RAISE(runner->alive_, Lock::Take(runner->lock_file_, Lock::Mode::kExclusive));
  return runner;
}

Runner::~Runner() {
  Close();
  workers_.clear();
  unlink(lock_file_.c_str());
}

void Runner::Close() {
  std::unique_lock lock(mutex_);
  is_closing_ = true;
  changed_.notify_all();
  for (const int signal : {SIGTERM, SIGKILL}) {
    for (ChildProcess* child : children_) child->Signal(signal);
    changed_.wait_for(lock, kLongestWaitToEnd, [this] { return children_.empty(); });
  }
}

Result<int64_t> Runner::Submit(Store& store, const Order& order) {
  ARROW_ASSIGN_OR_RAISE(std::string name, order.job.Name(store));
  ARROW_ASSIGN_OR_RAISE(
      const int64_t id,
      RecordQueued(store, {.job = order.job,
                           .name = std::move(name),
                           .tool = order.job.kind == JobKey::Kind::kSaved ? "job" : "sqoop2",
                           .started_by = order.user,
                           .started_from = order.is_scheduled ? "schedule" : "server",
                           .lock_name = lock_name_}));
  const std::scoped_lock lock(mutex_);
  queue_.push_back({id, order});
  const auto wanted = std::min<int64_t>(options_.most_running, running_ + std::ssize(queue_));
  if (std::ssize(workers_) < wanted) workers_.emplace_back([this] { Work(); });
  changed_.notify_all();
  return id;
}

Result<PastRun> Runner::Start(Store& store, const Order& order) {
  ARROW_ASSIGN_OR_RAISE(const int64_t id, Submit(store, order));
  const auto must_queue = [&] {
    const std::scoped_lock lock(mutex_);
    const auto place = std::ranges::find(queue_, id, &Waiting::run_id);
    return place != queue_.end() && running_ + (place - queue_.begin()) >= options_.most_running;
  };
  const auto patience = std::chrono::steady_clock::now() + kLongestWaitToBegin;
  while (true) {
    ARROW_ASSIGN_OR_RAISE(std::optional<PastRun> run, FindRun(store, id));
    if (!run) return Error("the job has been deleted");
    if (run->is_over() || run->rows_read || must_queue() ||
        std::chrono::steady_clock::now() > patience) {
      return *std::move(run);
    }
    std::this_thread::sleep_for(5ms);
  }
}

// A child ends with the thread that started it, so that thread stays until it has.
void Runner::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return is_closing_ || !queue_.empty(); });
    if (queue_.empty()) return;
    const Waiting next = std::move(queue_.front());
    queue_.pop_front();
    ++running_;
    lock.unlock();
    const auto store = Store::Open(options_.home);
    const Status status = store.ok() ? Run(**store, next) : store.status();
    if (!status.ok() && (!store.ok() || !RecordNeverBegun(**store, next.run_id, status).ok()))
      fmt::println(stderr, "run {}: {}", next.run_id, status.message());
    lock.lock();
    --running_;
  }
}

// The failure counts only if no process took the run over.
Status Runner::Run(Store& store, const Waiting& waiting) {
  ARROW_ASSIGN_OR_RAISE(const auto run, FindRun(store, waiting.run_id));
  if (!run || run->is_over()) return Status::OK();
  const Order& order = waiting.order;
  ARROW_ASSIGN_OR_RAISE(const std::string name, order.job.Name(store));
  Launch launch = {.program = kThisProgram,
                   .words = CommandOf(order.job.kind, name),
                   .environment = ChildEnvironment(order.user)};
  launch.environment.push_back(fmt::format("{}={}", kQueuedRunVariable, waiting.run_id));
  ARROW_ASSIGN_OR_RAISE(const std::string log, RunChild(std::move(launch)));
  if (!log.empty()) ARROW_RETURN_NOT_OK(RecordLog(store, waiting.run_id, log));
  const std::scoped_lock lock(mutex_);
  return is_closing_ ? ServerStopped() : Error("{}", LastWords(log));
}

// Returns the end of its log.
Result<std::string> Runner::RunChild(Launch launch) {
  ARROW_ASSIGN_OR_RAISE(Pipe pipe, Pipe::Open());
  launch.output = launch.errors = pipe.writing.number();
  std::unique_ptr<ChildProcess> child;
  {
    const std::scoped_lock lock(mutex_);
    if (is_closing_) return ServerStopped();
    ARROW_ASSIGN_OR_RAISE(child, ChildProcess::Start(std::move(launch)));
    children_.insert(child.get());
  }
  pipe.writing = Descriptor();
  std::string log;
  std::ignore = ReadToEnd(pipe.reading, [&](std::string_view piece) {
    KeepEnd(log += piece);
    return Status::OK();
  });
  child->Wait();
  const std::scoped_lock lock(mutex_);
  children_.erase(child.get());
  changed_.notify_all();
  return log;
}

}  // namespace ladle::server
