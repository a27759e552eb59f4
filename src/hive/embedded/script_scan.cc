#include "hive/embedded/script_scan.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <functional>
#include <future>
#include <memory>
#include <stop_token>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/child_process.h"
#include "base/confinement.h"
#include "base/interrupt.h"
#include "base/secret_names.h"
#include "base/strings.h"
#include "fs/local.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/additions.h"
#include "hive/embedded/definitions.h"
#include "hive/embedded/script_lines.h"
#include "hive/syntax/query.h"

namespace ladle::hive::embedded {
namespace {

constexpr int64_t kGuessedRows = 1'000'000;
constexpr size_t kPipeBytes = size_t{256} << 10;
constexpr int kStopCheckMillis = 50;

// All that the readers of one TRANSFORM share.
struct Script {
  Script() = default;
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;
  ~Script() {
    std::error_code emptied_with_the_session;
    if (!folder.empty()) std::filesystem::remove_all(folder, emptied_with_the_session);
  }

  std::string command;
  Launch launch;
  std::filesystem::path folder;  // Has copies of the added files, if there are any.
  std::string input_sql;
  Schema input;
  std::vector<bool> constants;
  std::optional<HiveText> input_format;
};

Status Await(const Descriptor& pipe, int16_t event, const std::stop_token& stop) {
  pollfd watched = {.fd = pipe.number(), .events = event};
  do {
    ARROW_RETURN_NOT_OK(CheckStop(stop));
  } while (poll(&watched, 1, kStopCheckMillis) <= 0);
  return Status::OK();
}

// False if the program has stopped reading, as head does. Its exit code says whether that is well.
Result<bool> Send(const Descriptor& pipe, std::string_view text, const std::stop_token& stop) {
  while (!text.empty()) {
    ARROW_RETURN_NOT_OK(Await(pipe, POLLOUT, stop));
    const ssize_t sent = write(pipe.number(), text.data(), text.size());
    if (sent < 0 && errno == EPIPE) return false;
    if (sent < 0 && errno != EAGAIN && errno != EINTR) return SystemError("cannot send it rows");
    text.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

// Runs the input query and the program, to the end of both. As in Hive, no rows start no program.
Status Feed(const Context& context, const Script& script, Descriptor output,
            const std::stop_token& stop) {
  ARROW_ASSIGN_OR_RAISE(LineEncoder encoder, LineEncoder::For(script.input, script.constants,
                                                              script.input_format, context.rules));
  ARROW_ASSIGN_OR_RAISE(auto rows,
                        context.functions.session().Query(script.input_sql, script.input, stop));
  ARROW_ASSIGN_OR_RAISE(Batch batch, rows->Next());
  if (batch == nullptr) return Status::OK();

  ARROW_ASSIGN_OR_RAISE(Pipe input, Pipe::Open());
  fcntl(input.writing.number(), F_SETFL, O_NONBLOCK);
  fcntl(input.writing.number(), F_SETPIPE_SZ, kPipeBytes);
  Launch launch = script.launch;
  launch.input = input.reading.number();
  launch.output = output.number();
  ARROW_ASSIGN_OR_RAISE(const auto program,
                        At("TRANSFORM", ChildProcess::Start(std::move(launch))));
  input.reading = Descriptor();
  output = Descriptor();
  const std::stop_callback on_stop(stop, [&] { program->Signal(SIGKILL); });
  while (batch != nullptr) {
    const Result<std::string_view> lines = encoder.Encode(*batch);
    if (!lines.ok()) return At("the input of TRANSFORM", lines.status());
    ARROW_ASSIGN_OR_RAISE(const bool is_reading, Send(input.writing, *lines, stop));
    ARROW_ASSIGN_OR_RAISE(batch, is_reading ? rows->Next() : Batch());
  }
  rows.reset();
  input.writing = Descriptor();
  const int code = program->Wait();
  ARROW_RETURN_NOT_OK(CheckStop(stop));
  if (code == 0) return Status::OK();
  return Error("the program {} of TRANSFORM failed with exit code {}", Shown(script.command), code);
}

class ScriptReader final : public Reader {
 public:
  ScriptReader(const Context& context, std::shared_ptr<const Script> script, LineDecoder decoder,
               Pipe output)
      : script_(std::move(script)),
        decoder_(std::move(decoder)),
        output_(std::move(output.reading)),
        forward_stop_(context.stop, [this] { stop_.request_stop(); }) {
    fcntl(output_.number(), F_SETPIPE_SZ, kPipeBytes);
    // Not on the caller's thread, which is DuckDB's and in the middle of a query.
    feeding_ = std::async(std::launch::async, Feed, std::cref(context), std::cref(*script_),
                          std::move(output.writing), stop_.get_token());
  }
  ScriptReader(const ScriptReader&) = delete;
  ScriptReader& operator=(const ScriptReader&) = delete;
  ~ScriptReader() override { stop_.request_stop(); }

  Result<Batch> Next() override {
    const std::string place = fmt::format("the program {} of TRANSFORM", Shown(script_->command));
    while (true) {
      ARROW_ASSIGN_OR_RAISE(Batch batch, At(place, decoder_.Next()));
      if (batch != nullptr || !feeding_.valid()) return batch;
      ARROW_RETURN_NOT_OK(Await(output_, POLLIN, stop_.get_token()));
      const ssize_t size = read(output_.number(), piece_.data(), piece_.size());
      if (size < 0 && errno == EINTR) continue;
      if (size < 0) return SystemError("cannot read from " + place);
      if (size == 0) ARROW_RETURN_NOT_OK(feeding_.get());
      ARROW_RETURN_NOT_OK(At(place, decoder_.Add(std::string_view(piece_).substr(0, size))));
    }
  }

  std::string Locate(int64_t /*row*/) override { return "the output of TRANSFORM"; }

 private:
  std::shared_ptr<const Script> script_;
  LineDecoder decoder_;
  Descriptor output_;
  std::string piece_ = std::string(kPipeBytes, '\0');
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> forward_stop_;
  std::future<Status> feeding_;  // Last, since destroying it waits for the thread.
};

// Nothing if there is no ROW FORMAT.
Result<std::optional<HiveText>> FormatOf(const Context& context, const StorageClauses& clauses) {
  if (!clauses.serde && !clauses.fields_terminated_by) return std::nullopt;
  Table table;
  ARROW_ASSIGN_OR_RAISE(table.storage, StoredAs("textfile"));
  if (clauses.serde.value_or(table.storage.serde) != table.storage.serde) {
    return Error("TRANSFORM takes ROW FORMAT DELIMITED or LazySimpleSerDe, and not {}",
                 Shown(*clauses.serde));
  }
  ARROW_RETURN_NOT_OK(Declare(context, clauses, table.storage));
  ARROW_ASSIGN_OR_RAISE(const Format format, hive::FormatOf(table, table.storage));
  const auto* text = std::get_if<HiveText>(&format);
  if (text == nullptr) return Error("TRANSFORM cannot use this ROW FORMAT; use a plainer one");
  return *text;
}

// Hive gives a program its settings so, with _ for each character that a shell would refuse.
std::vector<std::string> EnvironmentOf(const Configuration& configuration) {
  std::vector<std::string> environment;
  for (const auto& [name, value] : configuration.Overrides()) {
    if (IsSecretName(name)) continue;
    std::string& entry = environment.emplace_back(name);
    std::ranges::replace_if(entry, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    entry += "=" + value;
  }
  return environment;
}

Status CopyRunnable(const Context& context, const Location& file, const Location& copy) {
  ARROW_RETURN_NOT_OK(copy.Parent().MakeDirectory());
  ARROW_RETURN_NOT_OK(file.CopyTo(copy, context.stop));
  return chmod(copy.path.c_str(), S_IRWXU) == 0 ? Status::OK() : SystemError(copy.path);
}

// As a task of Hive's does, the program then runs among copies of the added files.
Status GatherFiles(const Context& context, Script& script) {
  std::error_code reported_below;
  std::filesystem::create_directories(context.additions.scratch, reported_below);
  std::string path = context.additions.scratch / "transform-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) return SystemError("cannot make a folder for added files");
  script.folder = path;
  const Location folder = {LocalFileSystem(), path, "file:" + path};
  for (const auto& [name, file] : context.additions.files) {
    ARROW_ASSIGN_OR_RAISE(const Entry entry, file.Stat());
    if (entry.kind != Entry::Kind::kDirectory) {
      ARROW_RETURN_NOT_OK(CopyRunnable(context, file, folder.Child(name)));
      continue;
    }
    ARROW_ASSIGN_OR_RAISE(const std::vector<Entry> tree, file.ListTree());
    for (const Entry& inner : tree) {
      ARROW_RETURN_NOT_OK(
          CopyRunnable(context, file.Child(inner.name), folder.Child(name).Child(inner.name)));
    }
  }
  std::vector<std::string>& words = script.launch.words;
  if (context.additions.files.contains(words[0])) words[0].insert(0, "./");
  // posix_spawn() can change the directory only from glibc 2.29 on. The words stay mere arguments.
  words.insert(words.begin(), {"/bin/sh", "-c", R"(cd "$1" && shift && exec "$@")", "ladle", path});
  return Status::OK();
}

}  // namespace

Result<std::string> ScanScript(const Context& context, ScriptRun run) {
  ARROW_RETURN_NOT_OK(CheckUnconfined("TRANSFORM"));
  const auto script = std::make_shared<Script>();
  script->command = run.transform.command;
  script->launch = {.words = SplitWords(script->command),
                    .environment = EnvironmentOf(context.configuration)};
  if (script->launch.words.empty()) return Error("USING needs a command");
  if (!context.additions.files.empty() && context.rehearsal == nullptr)
    ARROW_RETURN_NOT_OK(GatherFiles(context, *script));
  script->launch.program = script->launch.words[0];
  script->input_sql = std::move(run.input_sql);
  script->input = std::move(run.input);
  script->constants = std::move(run.constants);
  ARROW_ASSIGN_OR_RAISE(script->input_format, FormatOf(context, run.transform.input));
  ARROW_ASSIGN_OR_RAISE(const auto declared, FormatOf(context, run.transform.output));

  const auto open = [&context, script, schema = run.output,
                     format = declared.value_or(HiveText{.field_delimiter = '\t'}),
                     last_takes_rest = !declared && run.transform.columns.empty()](
                        std::vector<int> wanted) -> Result<std::unique_ptr<Reader>> {
    ARROW_ASSIGN_OR_RAISE(LineDecoder decoder, LineDecoder::For(schema, std::move(wanted), format,
                                                                last_takes_rest, context.rules));
    ARROW_ASSIGN_OR_RAISE(Pipe output, Pipe::Open());
    return std::make_unique<ScriptReader>(context, script, std::move(decoder), std::move(output));
  };
  query::Scan scan = {std::move(run.output), {{.open = open}}, kGuessedRows};
  if (context.rehearsal != nullptr) scan.parts.clear();
  ARROW_ASSIGN_OR_RAISE(const std::string from, context.scans.Add(std::move(scan)));
  return "SELECT * EXCLUDE (tag) FROM " + from;
}

}  // namespace ladle::hive::embedded
