#pragma once

#include <functional>
#include <stop_token>

#include "jobs/tasks/cluster.h"
#include "jobs/tasks/messages.h"

namespace ladle {

// The coordinator's end of the link to one attempt at a task. For one thread at a time.
class Worker {
 public:
  using Answering = std::function<Status(Question&)>;

  // What errands have to say goes to `summary`.
  Worker(TaskLink& link, Summary& summary) : link_(link), summary_(summary) {}

  // Comes first, and hands over what the task needs of this process's environment.
  Status Greet(const std::stop_token& cut);

  // Has the task do `work`, as ErrandOf says. It is given up for lost once `cut` is requested.
  template <typename Work>
  Result<typename Work::Answer> Do(Work work, const Answering& answering,
                                   const std::stop_token& cut) {
    ARROW_ASSIGN_OR_RAISE(Parcel errand, Wrap<Errand>(ErrandOf<Work>{std::move(work)}));
    ARROW_ASSIGN_OR_RAISE(const std::string packed, Await(std::move(errand), answering, cut));
    typename Work::Answer answer;
    ARROW_RETURN_NOT_OK(Unpack(packed, answer));
    return answer;
  }

  // The task's process then ends with `verdict`.
  void Dismiss(const Status& verdict);

  // If so, every call has since failed, as transient.
  bool is_lost() const { return !lost_.ok(); }

 private:
  Result<std::string> Await(Parcel errand, const Answering& answering, const std::stop_token& cut);
  template <typename Message>
  Status Send(const Message& message, const std::stop_token& cut);
  template <typename Message>
  Status Receive(Message& message, const std::stop_token& cut);
  Status Note(const Status& outcome);

  TaskLink& link_;
  Summary& summary_;
  Status lost_;
};

}  // namespace ladle
