// A task's end of its link.
#include <cstdlib>
#include <future>
#include <mutex>

#include "base/version.h"
#include "jobs/tasks/cluster.h"
#include "jobs/tasks/desk.h"

namespace ladle {
namespace {

constexpr std::chrono::milliseconds kPulseInterval(200);

class Task {
 public:
  explicit Task(TaskLink& link) : link_(link) {
    desk_.ask = [this](const Question& question) -> Result<Question> {
      std::pair<Status, Question> answer;
      ARROW_RETURN_NOT_OK(Exchange(Report(question), answer));
      ARROW_RETURN_NOT_OK(answer.first);
      return answer.second;
    };
    std::error_code unknown;
    desk_.site = {.desk = &desk_,
                  .summary = std::make_shared<Summary>(),
                  .scratch = std::filesystem::current_path(unknown),
                  .pace =
                      [this](int64_t amount, const std::stop_token& /*stop*/) {
                        return desk_.ask(Charge{amount}).status();
                      },
                  .on_merged = [this](int64_t rows) { return desk_.ask(Merged{rows}).status(); }};
    setenv("TMPDIR", desk_.site.scratch.c_str(), /*replace=*/1);
  }

  Status Serve() {
    Order order;
    ARROW_RETURN_NOT_OK(Exchange(std::string(Version()), order));
    while (order.errand) ARROW_RETURN_NOT_OK(Exchange(Report(Do(*order.errand)), order));
    return order.verdict;
  }

 private:
  template <typename Said, typename Heard>
  Status Exchange(const Said& said, Heard& heard) {
    ARROW_ASSIGN_OR_RAISE(const std::string message, Pack(said));
    const std::scoped_lock lock(mutex_);
    if (lost_.ok()) lost_ = link_.Send(message, {});
    std::string reply;
    if (lost_.ok()) lost_ = link_.Receive({}).Value(&reply);
    if (!lost_.ok()) return Status::Cancelled("the coordinator has gone: ", lost_.message());
    return Unpack(reply, heard);
  }

  Result<std::string> Call(const Parcel& errand, const std::stop_token& stop) try {
    Site site = desk_.site;
    return Unwrap<Errand>(errand, site, stop);
  } catch (const std::exception& error) {
    return Status::UnknownError(error.what());
  }

  Outcome Do(const Parcel& errand) {
    desk_.rows = 0;
    // Otherwise it is kept, since a connection goes on watching the token of an earlier errand.
    if (stop_.stop_requested()) stop_ = std::stop_source();
    auto work = std::async(std::launch::async, [&] { return Call(errand, stop_.get_token()); });
    while (work.wait_for(kPulseInterval) == std::future_status::timeout) {
      if (!desk_.ask(Pulse{desk_.rows}).ok()) stop_.request_stop();
    }
    Outcome outcome;
    outcome.status = work.get().Value(&outcome.answer);
    desk_.site.summary->MoveTo(outcome.notes, outcome.counts);
    return outcome;
  }

  TaskLink& link_;
  std::mutex mutex_;
  Status lost_;
  std::stop_source stop_;
  Desk desk_;
};

}  // namespace

Status RunTask(TaskLink& link) { return Task(link).Serve(); }

}  // namespace ladle
