#include "fs/hdfs/connection.h"

#include <algorithm>
#include <future>
#include <optional>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include <fmt/ranges.h>
#include <malloc.h>

#include "base/interrupt.h"
#include "base/strings.h"
#include "fs/attributes.h"
#include "fs/denied.h"
#include "fs/hadoop_errors.h"
#include "net/kerberos.h"

namespace ladle::hdfs {
namespace {

using namespace std::chrono_literals;
using Kind = Connection::Kind;

// After Ctrl-C a call still has this long, since the work has staged files to remove.
constexpr auto kGrace = 2s;

constexpr std::string_view kCheckDataNodes =
    "see that the DataNodes run and can be reached from here (hdfs dfsadmin -report, hdfs fsck)";

// The crate dumps all that it knows of the nodes that failed.
std::string DataNodesIn(std::string_view dump) {
  std::set<std::string_view> hosts;
  for (constexpr std::string_view kField = "host_name: \""; dump.find(kField) != dump.npos;) {
    dump.remove_prefix(dump.find(kField) + kField.size());
    hosts.insert(dump.substr(0, dump.find('"')));
  }
  return hosts.empty() ? "" : fmt::format(" (tried {})", fmt::join(hosts, ", "));
}

std::string_view WithoutErrorNumber(std::string_view message) {
  return message.substr(0, message.find(" (os error"));
}

// A task of a cluster's scheduler has tokens in place of a ticket, which the crate finds.
Status CheckLogin(const Options& options) {
  if (!options.needs_kerberos || EnvironmentVariable("HADOOP_TOKEN_FILE_LOCATION")) {
    return Status::OK();
  }
  return At(options.host, net::LogInToKerberos().status());
}

}  // namespace

struct Connection::Outcome {
  std::optional<crate::Cause> cause;  // Nothing if all went well.
  HadoopException exception;          // Only a message, for the other causes.

  void operator()(const crate::Failure& failure) {
    cause = failure.cause;
    exception = {std::string(failure.class_name.get()), std::string(failure.message.get())};
  }
};

Connection::Connection(Options options)
    : options_(std::move(options)), retrier_(options_.call_patience, /*remedy=*/"") {}

Connection::~Connection() { crate::ladle_hdfs_drop_client(client_); }

Status Connection::Connect() {
  const std::scoped_lock lock(mutex_);
  if (Clock::now() < fails_until_) return given_up_;
  if (client_ != nullptr) return Status::OK();
  ARROW_RETURN_NOT_OK(CheckLogin(options_));
  // The crate allocates each packet that it reads. Giving those pages back to the kernel whenever
  // its queue runs dry, as malloc would, costs a quarter of a download's CPU.
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);  // As far as it would have risen by itself.
  std::vector<crate::Setting> settings;
  for (const auto& [key, value] : options_.settings)
    settings.push_back({key.c_str(), value.c_str()});
  Outcome outcome;
  crate::ladle_hdfs_connect(options_.url.c_str(), options_.user.c_str(),
                            {settings.data(), settings.size()}, &client_,
                            crate::ReceiveWith<crate::Failure>(outcome));
  return outcome.cause ? Error("{}: {}", options_.host, outcome.exception.message) : Status::OK();
}

Status Connection::Try(Kind kind, Call<void> call, const std::function<bool()>& has_worked) {
  ARROW_RETURN_NOT_OK(Connect());
  // The crate leaves a NameNode that hangs only for a question, which it can safely ask twice.
  if (std::unique_lock lock(mutex_); kind == Kind::kChange && std::exchange(seeks_active_, false)) {
    lock.unlock();
    ARROW_RETURN_NOT_OK(TryStat("/"));
  }
  return Await(kind, std::move(call), has_worked);
}

Status Connection::Await(Kind kind, Call<void> call, const std::function<bool()>& has_worked) {
  std::promise<Outcome> promise;
  std::future<Outcome> future = promise.get_future();
  std::thread worker(
      [self = shared_from_this(), call = std::move(call), promise = std::move(promise)]() mutable {
        Outcome outcome;
        call(self->client_, crate::ReceiveWith<crate::Failure>(outcome));
        call = nullptr;
        promise.set_value(std::move(outcome));
      });
  const Clock::time_point start = Clock::now();
  for (auto pause = has_worked ? 3ms : 100ms; future.wait_for(pause) != std::future_status::ready;
       pause = std::min(2 * pause, 100ms)) {
    if (has_worked && has_worked()) {
      worker.detach();
      const std::scoped_lock lock(mutex_);
      std::erase_if(left_calls_, [](const auto& left) {
        return left.wait_for(0s) == std::future_status::ready;
      });
      left_calls_.push_back(future.share());
      return Status::OK();
    }
    const auto waited = Clock::now() - start;
    // The crate has time-outs of its own for all but sending data.
    const bool is_stuck = kind == Kind::kWrite && waited > options_.write_timeout;
    if (!is_stuck && !(IsInterrupted() && waited > kGrace)) continue;
    worker.detach();
    if (!is_stuck) return GiveUp(Status::Cancelled("interrupted"));
    return Error("{}: no data was taken for {} ms; {}, or raise dfs.datanode.socket.write.timeout",
                 options_.host, options_.write_timeout.count(), kCheckDataNodes);
  }
  worker.join();
  const Outcome outcome = future.get();
  return outcome.cause ? Explain(kind, outcome) : Status::OK();
}

void Connection::Settle() {
  std::unique_lock lock(mutex_);
  const auto calls = left_calls_;
  lock.unlock();
  for (const auto& call : calls) call.wait();
}

Status Connection::Explain(Kind kind, const Outcome& outcome) {
  const std::string& host = options_.host;
  const std::string& message = outcome.exception.message;
  if (outcome.cause == crate::Cause::kException) {
    const std::string words = outcome.exception.Explain(host);
    const HadoopException::Kind meaning = outcome.exception.kind();
    if (meaning == HadoopException::Kind::kMissing) return Status::KeyError(words);
    if (outcome.exception.class_name == "FileAlreadyExistsException") {
      return Status::AlreadyExists(words);
    }
    const Status failure = Status::Invalid(words);
    if (outcome.exception.is_denial()) return Denied(failure);
    return meaning == HadoopException::Kind::kOther ? failure : Transient(failure);
  }
  if (message.find("encryption zone") != message.npos) {
    return Error("{}: it is in an encryption zone, which Ladle reaches only over webhdfs:", host);
  }
  if (outcome.cause == crate::Cause::kOther) return Error("{}: {}", host, message);
  if (outcome.cause == crate::Cause::kLogin) {
    ARROW_RETURN_NOT_OK(CheckLogin(options_));
    return Error("{}: the login failed ({}); run kinit, and use the cluster's own core-site.xml",
                 host, Trim(message));
  }
  if (kind == Kind::kRead) {
    return Transient(Error("{}: no DataNode gives a sound copy of a block{}; {}", host,
                           DataNodesIn(message), kCheckDataNodes));
  }
  if (kind == Kind::kWrite) {
    return Transient(Error("{}: the write broke off ({}); {}", host, WithoutErrorNumber(message),
                           kCheckDataNodes));
  }
  if (outcome.cause != crate::Cause::kTimeout) {
    return Transient(Error(
        "{}: no NameNode can be reached ({}); see that HDFS runs, and that the address is that of "
        "its RPC port or of a nameservice in HADOOP_CONF_DIR",
        host, WithoutErrorNumber(message)));
  }
  const Status silence = Error(
      "{}: no NameNode answers ({}); see that HDFS runs and that no firewall is in the way, or "
      "raise ipc.client.rpc-timeout.ms",
      host, message);
  if (kind != Kind::kChange || !options_.has_standby) return GiveUp(silence);
  const std::scoped_lock lock(mutex_);
  seeks_active_ = true;
  return Transient(silence);
}

// The calls that follow, to clean up, would each wait as long again.
Status Connection::GiveUp(Status failure) {
  const std::scoped_lock lock(mutex_);
  fails_until_ = Clock::now() + kGrace;
  return given_up_ = std::move(failure);
}

Result<Entry> Connection::TryStat(const std::string& path) {
  return Try<Entry>(Kind::kQuestion, [path](const auto* client, crate::OnFailure failed) {
    Entry entry;
    auto keep = [&](const crate::FileStatus& status) { entry = EntryOf(status); };
    ladle_hdfs_stat(client, path.c_str(), crate::ReceiveWith<crate::FileStatus>(keep), failed);
    return entry;
  });
}

Result<Blocks> Connection::TryLocate(const std::string& path) {
  return Try<Blocks>(Kind::kQuestion, [path](const auto* client, crate::OnFailure failed) {
    crate::Reader* reader = nullptr;
    int64_t size = 0;
    ladle_hdfs_open(client, path.c_str(), &reader, &size, failed);
    return Blocks{{reader, crate::ladle_hdfs_drop_reader}, size};
  });
}

Entry EntryOf(const crate::FileStatus& status) {
  return {.kind = status.is_directory ? Entry::Kind::kDirectory : Entry::Kind::kFile,
          .name = std::string(status.path.get()),
          .size = status.size,
          .modified_nanos = status.modified_millis * 1'000'000,
          .accessed_nanos = status.accessed_millis * 1'000'000,
          .owner = std::string(status.owner.get()),
          .group = std::string(status.group.get()),
          .permissions = status.permissions & (01777 | kHasAclBit),
          .replication = status.replication,
          .block_size = status.block_size};
}

}  // namespace ladle::hdfs
