// What big and long jobs read: their flags, their bad rows, and what tasks and Spark say.
#include "cli/running_flags.h"
#include "dataset/mended_rows.h"
#include "jobs/bad_rows_file.h"
#include "jobs/spark/failures.h"
#include "jobs/spark/master.h"
#include "jobs/tasks/messages.h"
#include "tests/fuzz/rows.h"
#include "tests/fuzz/target.h"

namespace ladle::fuzz {
namespace {

// A line for --max-rate, and the rest for --max-bad-rows.
Status Flags(std::string_view input, const ScratchHome&) {
  RunningFlags flags;
  flags.max_rate = TakeLine(input);
  flags.max_bad_rows = input;
  ARROW_ASSIGN_OR_RAISE(const Running running, RunningOf(flags));
  Require(running.max_rate->per_second >= 1 && std::isfinite(running.max_rate->per_second));
  return Status::OK();
}

Inputs BadRowSeeds(const ScratchHome&) {
  const BadRowsHeading heading = {
      SchemaNamed("a:decimal(5,1),b:map<string,array<int>>,c:struct<x:timestamp>,d:varchar(3)"),
      {"a"}};
  return {heading.ToLine() +
              R"({"place": "p", "row": {"a": "1.5", "b": {"k": [1, null]}, "d": "\udcc3\udca9",)"
              R"( "c": {"x": "2024-01-05 01:02:03"}}})",
          heading.ToLine() + R"({"reason": "r", "fields": ["2", null, null, "x"]})" + "\n"};
}

Status BadRows(std::string_view input, const ScratchHome&) {
  const auto heading = BadRowsHeading::Parse(input.substr(0, input.find('\n')));
  if (!heading) return Error("it has no heading");
  const auto source = dataset::MakeSource(
      {"rows", std::string(input), [&](const auto&) { return heading->columns; }}, RulesOf(0));
  return ReadAll(*source);
}

// The first byte chooses the kind of message.
Inputs MessageSeeds(const ScratchHome&) {
  const Outcome outcome = {Transient(Error("lost")), "answer", {"note"}, {{"rows", 1}}};
  return {Choosing(0, Must(Pack(Report(outcome)))),
          Choosing(0, Must(Pack(Report(Question(MayCommit{"name", {"select 1"}}))))),
          Choosing(1, Must(Pack(Order{Parcel{"kind", "bytes"}}))),
          // An order whose verdict is a success, and yet transient.
          Choosing(1, std::string(18, '\0') + '\1'),
          Choosing(2, Must(Pack(std::vector<Receipt>(2, {.rows = 1, .staged = "part"}))))};
}

// What is taken can be passed on.
template <typename Message>
Status Unpacked(std::string_view input) {
  Message message;
  ARROW_RETURN_NOT_OK(Unpack(input, message));
  const std::string packed = Must(Pack(message));
  Must(Unpack(packed, message));
  Require(Must(Pack(message)) == packed);
  return Status::OK();
}

Status TaskMessage(std::string_view input, const ScratchHome&) {
  constexpr std::array kKinds = {Unpacked<Report>, Unpacked<Order>, Unpacked<std::vector<Receipt>>};
  const auto unpack = TakeChoice(input, kKinds);
  return unpack(input);
}

Status SparksWords(std::string_view input, const ScratchHome&) {
  spark::StandaloneMasters(input);
  spark::CauseIn(input);
  Require(!spark::TaskFailure(input, "127.0.0.1:1").ok());
  return Status::OK();
}

}  // namespace

Targets JobTargets() {
  return {{"running_flags", Written({"1.5MiB/s\n100", "5000 rows\n1"}), Flags},
          {"bad_rows", BadRowSeeds, BadRows},
          {"task_messages", MessageSeeds, TaskMessage},
          {"spark_failures",
           Written({"spark://127.0.0.1:1,[::1]:2",
                    "Job aborted due to stage failure: Task 0 failed 4 times, most recent failure: "
                    "Lost task 0.3 (127.0.0.1 executor 0): exited with status 92\n\tat a.b(C.scala)"
                    "\nCaused by: java.io.IOException: no\n"}),
           SparksWords}};
}

}  // namespace ladle::fuzz
