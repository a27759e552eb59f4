#include "jobs/tasks/worker.h"

#include <cstdlib>

#include "base/strings.h"
#include "base/version.h"

namespace ladle {
namespace {

// The variables that connectors read for themselves. An empty one is unset.
struct Environment {
  using Answer = std::monostate;

  std::map<std::string, std::string> texts;
  std::map<std::string, CarriedFile> files;

  static Environment OfThisProcess() {
    Environment own;
    for (const char* name : {"AWS_EC2_METADATA_DISABLED", "HADOOP_PROXY_USER", "NLS_LANG"})
      own.texts[name] = EnvironmentVariable(name).value_or("");
    // Their values are among the settings of each bucket.
    for (const char* name : {"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"}) own.texts[name] = "";
    for (const char* name : {"AWS_CA_BUNDLE", "SSL_CERT_FILE"}) {
      const std::string path = EnvironmentVariable(name).value_or("");
      std::error_code unreadable;
      own.files[name] = {std::filesystem::is_regular_file(path, unreadable) ? path : ""};
    }
    return own;
  }

  Result<Answer> operator()(Desk& /*desk*/, const std::stop_token& /*stop*/) {
    for (const auto& [name, file] : files) texts[name] = file.path;
    for (const auto& [name, text] : texts)
      text.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), text.c_str(), /*replace=*/1);
    return Answer();
  }
};

}  // namespace

Status Worker::Note(const Status& outcome) {
  if (!outcome.ok()) lost_ = Transient(Status::IOError("a task was lost: ", outcome.message()));
  return lost_;
}

template <typename Message>
Status Worker::Send(const Message& message, const std::stop_token& cut) {
  ARROW_RETURN_NOT_OK(lost_);
  ARROW_ASSIGN_OR_RAISE(const std::string packed, Pack(message));
  return Note(link_.Send(packed, cut));
}

template <typename Message>
Status Worker::Receive(Message& message, const std::stop_token& cut) {
  const Result<std::string> packed = link_.Receive(cut);
  return Note(packed.ok() ? Unpack(*packed, message) : packed.status());
}

Status Worker::Greet(const std::stop_token& cut) {
  std::string version;
  ARROW_RETURN_NOT_OK(Receive(version, cut));
  if (version != Version())
    return Error("a task runs Ladle {}, and this is {}; ship the same", Shown(version), Version());
  const auto go_on = [](const Question& /*pulse*/) { return Status::OK(); };
  return Do(Environment::OfThisProcess(), go_on, cut).status();
}

Result<std::string> Worker::Await(Parcel errand, const Answering& answering,
                                  const std::stop_token& cut) {
  ARROW_RETURN_NOT_OK(Send(Order{std::move(errand)}, cut));
  Report report;
  while (true) {
    ARROW_RETURN_NOT_OK(Receive(report, cut));
    auto* question = std::get_if<Question>(&report);
    if (question == nullptr) break;
    const Status answer = answering(*question);
    ARROW_RETURN_NOT_OK(Send(std::pair(answer, *question), cut));
  }
  auto& [status, answer, notes, counts] = std::get<Outcome>(report);
  for (std::string& note : notes) summary_.Note(std::move(note));
  for (const auto& [what, count] : counts) summary_.Count(what, count);
  ARROW_RETURN_NOT_OK(status);
  return std::move(answer);
}

void Worker::Dismiss(const Status& verdict) { std::ignore = Send(Order{.verdict = verdict}, {}); }

}  // namespace ladle
