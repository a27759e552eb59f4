// Both ends of a question: the server's, which waits, and the child's.
#include "server/console/question.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <future>
#include <mutex>

#include <arrow/util/io_util.h>
#include <unistd.h>

#include "base/child_process.h"
#include "base/confinement.h"
#include "base/interrupt.h"
#include "server/console/routes.h"

namespace ladle::server {
namespace {

using nlohmann::json;
using std::chrono::steady_clock;

constexpr size_t kMostChildren = 16;
constexpr std::chrono::seconds kLongestLook{60};
// For a statement to undo itself, before it is killed.
constexpr std::chrono::seconds kGrace{10};

struct Topic {
  const char* method;
  const char* path;
  Answerer answer;  // Null for a script, which may take any time, and may change something.
};

constexpr auto kTopics = std::to_array<Topic>({
    {"GET", "/api/files", DescribePlace},
    {"GET", "/api/files/preview", PreviewFile},
    {"GET", "/api/hive/databases", ListHiveDatabases},
    {"GET", "/api/hive/tables", ListHiveTables},
    {"GET", "/api/hive/table", DescribeHiveTable},
    {"POST", "/api/hive/query", nullptr},
    {"POST", "/api/link/test", TryLink},
    {"GET", "/api/link/schemas", ListLinkSchemas},
    {"GET", "/api/link/tables", ListLinkTables},
    {"POST", "/api/link/preview", PreviewSource},
});

// The first byte that the child prints says what the rest is.
constexpr char kAnswerMark = '+';
constexpr char kFailureMark = '-';

Result<std::string> ReadAll(const Descriptor& from) {
  std::string all;
  ARROW_RETURN_NOT_OK(ReadToEnd(from, [&](std::string_view piece) {
    all += piece;
    return Status::OK();
  }));
  return all;
}

// The child reads all of the question before it prints anything.
Result<std::string> Converse(const json& question, Descriptor to, const Descriptor& from) {
  // CBOR, since a path need not be UTF-8.
  const std::vector<uint8_t> bytes = json::to_cbor(question);
  // If that fails the child has ended, and its exit code tells more.
  std::ignore = arrow::internal::FileWrite(to.number(), bytes.data(), std::ssize(bytes));
  to = Descriptor();
  return ReadAll(from);
}

// The questions that are being answered, by their callers and the ids that those gave them.
class Desk {
 public:
  Result<Response> Ask(size_t topic, Call& call) {
    const std::stop_source cancel;
    std::unique_lock lock(mutex_);
    if (open_.size() == kMostChildren) {
      return ErrorResponse(503, fmt::format("the console has {} queries and previews going on; "
                                            "wait for one to end",
                                            kMostChildren));
    }
    const auto seat = open_.emplace(KeyOf(call), cancel);
    lock.unlock();
    const std::shared_ptr<void> leave(nullptr, [&](void*) {
      const std::scoped_lock again(mutex_);
      open_.erase(seat);
    });
    return AskChild(topic, call, cancel.get_token());
  }

  Result<Response> Cancel(Call& call) {
    if (KeyOf(call).second.empty()) return Error("give the id of the query");
    const std::scoped_lock lock(mutex_);
    const auto [first, last] = open_.equal_range(KeyOf(call));
    for (auto seat = first; seat != last; ++seat) seat->second.request_stop();
    return JsonResponse({{"found", first != last}});
  }

 private:
  using Key = std::pair<std::string, std::string>;

  static Key KeyOf(const Call& call) {
    return {call.caller, call.request.Query("id").value_or("")};
  }

  static Result<Response> AskChild(size_t topic, Call& call, const std::stop_token& cancel);

  std::mutex mutex_;
  std::multimap<Key, std::stop_source> open_;
};

Result<Response> Desk::AskChild(size_t topic, Call& call, const std::stop_token& cancel) {
  const json question = {
      {"topic", topic}, {"query", call.request.query}, {"body", call.request.body}};
  ARROW_ASSIGN_OR_RAISE(Pipe input, Pipe::Open());
  ARROW_ASSIGN_OR_RAISE(Pipe output, Pipe::Open());
  ARROW_ASSIGN_OR_RAISE(const auto child,
                        ChildProcess::Start({.program = kThisProgram,
                                             .words = {"ladle", "server", "answer"},
                                             .environment = ChildEnvironment(call.caller),
                                             .input = input.reading.number(),
                                             .output = output.writing.number()}));
  input.reading = Descriptor();
  output.writing = Descriptor();
  auto reading = std::async(std::launch::async, [&] {
    return Converse(question, std::move(input.writing), output.reading);
  });

  const bool is_script = kTopics[topic].answer == nullptr;
  auto deadline = is_script ? steady_clock::time_point::max() : steady_clock::now() + kLongestLook;
  bool is_given_up = false;
  while (reading.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    if (!is_given_up && (cancel.stop_requested() || call.is_abandoned())) {
      is_given_up = true;
      child->Signal(SIGTERM);
      deadline = steady_clock::now() + (is_script ? kGrace : std::chrono::seconds());
    }
    if (steady_clock::now() >= deadline) child->Signal(SIGKILL);
  }
  const int code = child->Wait();
  ARROW_ASSIGN_OR_RAISE(const std::string printed, reading.get());
  if (code == 0 && printed.starts_with(kFailureMark)) return Error("{}", printed.substr(1));
  if (code == 0 && printed.starts_with(kAnswerMark))
    return Response{.content_type = "application/json", .body = printed.substr(1)};
  if (is_given_up) return Error("cancelled; each statement made all of its changes, or none");
  if (steady_clock::now() >= deadline) {
    return Error("no answer came in {} seconds; check the address, and that its server is up",
                 kLongestLook.count());
  }
  return Error("the process that was to answer ended with code {}; see the server's log", code);
}

Result<json> Answer(Answerer run_script, const std::stop_token& stop) try {
  ARROW_ASSIGN_OR_RAISE(const std::string bytes, ReadAll(Descriptor(dup(STDIN_FILENO))));
  const json asked = json::from_cbor(bytes);
  ARROW_ASSIGN_OR_RAISE(const auto workspace, Workspace::Open());
  const Answerer answer = kTopics.at(asked.at("topic")).answer;
  return (answer != nullptr ? answer : run_script)({.query = asked.at("query"),
                                                    .body = asked.at("body"),
                                                    .workspace = *workspace,
                                                    .stop = stop});
} catch (const json::exception&) {
  return Error("the body lacks a key, or has a value of the wrong type");
}

}  // namespace

Routes QuestionRoutes() {
  const auto desk = std::make_shared<Desk>();
  Routes routes = {{"POST", "/api/hive/cancel", std::bind_front(&Desk::Cancel, desk)}};
  for (size_t i = 0; i < kTopics.size(); ++i)
    routes.push_back({kTopics[i].method, kTopics[i].path, std::bind_front(&Desk::Ask, desk, i)});
  return routes;
}

Status AnswerQuestion(Answerer run_script) {
  const InterruptScope interrupts;
  const Result<json> answer = Answer(run_script, interrupts.token());
  const std::string text = answer.ok() ? kAnswerMark + JsonResponse(*answer).body
                                       : kFailureMark + answer.status().message();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    return SystemError("cannot write the answer");
  return Status::OK();
}

}  // namespace ladle::server
