// Field numbers are those of TCLIService.thrift.
#include "hive/remote/server.h"

#include <algorithm>
#include <mutex>
#include <thread>

#include "base/interrupt.h"
#include "base/strings.h"
#include "hive/syntax/error.h"

namespace ladle::hive {
namespace {

using namespace std::chrono_literals;
using thrift::Client;
using thrift::Value;

// V7, Hive 0.14's. Later ones add nothing that is needed, and a server refuses one newer than its
// own.
constexpr int kProtocol = 6;
constexpr int kStillExecuting = 2;
constexpr int kFirstBadStatus = 3;
enum State : uint8_t { kFinished = 2, kCancelled, kClosed, kFailed, kUnknown, kTimedOut = 8 };
enum Fetched : uint8_t { kRows, kLog };

// For cancelling and closing, which are not worth a long wait.
constexpr auto kGrace = 5s;
constexpr int64_t kFirstFetchRows = 32;
constexpr int64_t kMostFetchRows = 20'000;
constexpr int64_t kFetchBytes = int64_t{4} << 20;
constexpr size_t kLongestMessage = 4000;

// Without Java's stack trace.
std::string OneLine(std::string_view message) {
  message = message.substr(0, std::min(message.find("\n\tat "), kLongestMessage));
  std::vector<std::string_view> lines = SplitOn(message, '\n');
  std::ranges::transform(lines, lines.begin(), Trim);
  std::erase(lines, "");
  return fmt::to_string(fmt::join(lines, " "));
}

// A TStatus and the reply to GetOperationStatus have these fields alike.
Status FailureIn(const Value& report) {
  const std::string& message = report[5].text();
  return Numbered(
      static_cast<ErrorCode>(std::max<int64_t>(report[4].integer(), 1)),
      Error("{} (state={},code={})",
            message.empty() ? "the server gave no reason; see its log" : OneLine(message),
            report[3].text(), report[4].integer()));
}

// Each call takes one struct, and returns one that starts with a TStatus.
Result<Value> Ask(Client& client, std::string_view method, std::vector<thrift::Field> request,
                  const std::stop_token& stop,
                  std::optional<std::chrono::milliseconds> timeout = std::nullopt) {
  ARROW_ASSIGN_OR_RAISE(
      Value reply, client.Call(method, {{1, thrift::Struct(std::move(request))}}, stop, timeout));
  const Value& status = reply[0][1];
  if (!status.present()) return Error("{}: the reply has no status", client.endpoint().Describe());
  if (status[1].integer() >= kFirstBadStatus) return FailureIn(status);
  return std::move(reply.Edit(0));
}

std::vector<thrift::Field> SessionRequest(const ServerUrl& url) {
  thrift::StringPairs settings;
  for (const auto& [name, value] : url.settings)
    settings[(name.starts_with("hivevar:") ? "set:" : "set:hiveconf:") + name] = value;
  if (!url.database.empty()) settings["use:database"] = url.database;
  for (const auto& [option, name] :
       {std::pair("hive.server2.proxy.user", "hive.server2.proxy.user"),
        std::pair("wmpool", "set:hivevar:wmpool"),
        std::pair("applicationname", "set:hivevar:wmapp")}) {
    if (!url.Option(option).empty()) settings[name] = url.Option(option);
  }
  // Without SASL, the server has no other way to learn the name.
  const bool says_user = EqualsIgnoringCase(url.Option("auth"), "noSasl");
  return {{1, thrift::I32(kProtocol)},
          {2, says_user ? thrift::String(url.Option("user")) : Value()},
          {4, thrift::StringMap(settings)}};
}

}  // namespace

// Cutting a call short would cost the connection, and with it the session. So a stop is first sent
// to the server on a second connection, which makes the call return.
class ServerSession::Operation final : public ServerResult {
 public:
  Operation(ServerSession& session, const std::stop_token& stop)
      : session_(session),
        client_(*session.client_),
        stop_(stop),
        on_stop_(std::in_place, stop, [this] {
          canceller_ = std::jthread(std::bind_front(&Operation::CancelFromAside, this));
        }) {}
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;

  ~Operation() override {
    on_stop_.reset();
    canceller_ = {};
    if (!handle_.present()) return;
    if (!has_ended_) std::ignore = Ask(client_, "CancelOperation", {{1, handle_}}, {}, kGrace);
    std::ignore = Ask(client_, "CloseOperation", {{1, handle_}}, {}, kGrace);
  }

  Status Run(std::string_view statement, ServerLog log) {
    ARROW_RETURN_NOT_OK(CheckStop(stop_));
    ARROW_ASSIGN_OR_RAISE(
        const Value started,
        Call("ExecuteStatement",
             {{1, session_.handle_}, {2, thrift::String(statement)}, {4, thrift::Bool(true)}}));
    {
      const std::lock_guard lock(mutex_);
      handle_ = started[2];
    }
    ARROW_ASSIGN_OR_RAISE(const Value last, Await(std::move(log)));
    // A server that compiles in the background knows only now whether there are rows.
    if ((last[9].present() ? last[9] : handle_[3]).integer() == 0) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const Value described, Call("GetResultSetMetadata", {{1, handle_}}));
    columns_ = ColumnsOf(described[2]);
    return Status::OK();
  }

  const Schema& columns() const override { return columns_; }

  Result<TextRows> Next() override {
    if (columns_.empty()) return TextRows();
    ARROW_RETURN_NOT_OK(CheckStop(stop_));
    const int64_t wanted = std::min(fetch_rows_, session_.most_rows_);
    ARROW_ASSIGN_OR_RAISE(TextRows rows, Fetch(kRows, wanted, columns_.size()));
    ARROW_RETURN_NOT_OK(CheckStop(stop_));  // A cancelled fetch may end early.
    size_t bytes = 1;
    for (const TextColumn& column : rows) bytes += column.texts.bytes();
    const auto fitting = static_cast<int64_t>(kFetchBytes * CountRows(rows) / bytes);
    fetch_rows_ = std::clamp<int64_t>(fitting, 1, wanted * kFirstFetchRows);
    return rows;
  }

 private:
  Result<Value> Call(std::string_view method, std::vector<thrift::Field> request) {
    Result<Value> reply = Ask(client_, method, std::move(request), abandon_.get_token());
    if (!reply.ok()) ARROW_RETURN_NOT_OK(CheckStop(stop_));
    if (!reply.status().IsCapacityError()) return reply;
    return Error("{}, with ;fetchSize=1 in the URL", reply.status().message());
  }

  // Hive and Spark never set hasMoreRows, so only an empty page is the end. Impala also sends one,
  // with that set, when its next rows are slow to come.
  Result<TextRows> Fetch(Fetched kind, int64_t count, size_t columns) {
    while (true) {
      ARROW_ASSIGN_OR_RAISE(Value reply, Call("FetchResults", {{1, handle_},
                                                               {2, thrift::I32(0)},
                                                               {3, thrift::I64(count)},
                                                               {4, thrift::I16(kind)}}));
      const bool has_more = reply[2].integer() != 0 || reply[1][1].integer() == kStillExecuting;
      ARROW_ASSIGN_OR_RAISE(TextRows rows,
                            At(session_.Describe(), RowsOf(std::move(reply.Edit(3)), columns)));
      if (kind == kLog || CountRows(rows) > 0 || !has_more) return rows;
      ARROW_RETURN_NOT_OK(Pause(20ms, stop_));
    }
  }

  // Returns the last report. Hive and Spark answer once the statement ends, or after some seconds.
  Result<Value> Await(ServerLog log) {
    for (auto least_interval = 1ms;; least_interval = std::min(least_interval * 2, 200ms)) {
      ARROW_RETURN_NOT_OK(CheckStop(stop_));
      const auto asked = std::chrono::steady_clock::now();
      ARROW_ASSIGN_OR_RAISE(Value report, Call("GetOperationStatus", {{1, handle_}}));
      const int64_t state = report[2].integer();
      has_ended_ = (state >= kFinished && state <= kUnknown) || state == kTimedOut;
      if (log && !stop_.stop_requested()) ARROW_RETURN_NOT_OK(PassOnLog(log));
      if (state == kFinished) return report;
      if (has_ended_) {
        ARROW_RETURN_NOT_OK(CheckStop(stop_));
        if (state == kFailed) return FailureIn(report);
        return Error("the statement {} on the server; see its log",
                     state == kTimedOut ? "timed out" : "was cancelled");
      }
      // Only a server that answers at once is given a rest.
      const auto taken = std::chrono::steady_clock::now() - asked;
      std::ignore = Pause(
          std::chrono::duration_cast<std::chrono::milliseconds>(least_interval - taken), stop_);
    }
  }

  // Drops `log` if the server keeps none.
  Status PassOnLog(ServerLog& log) {
    constexpr size_t kLines = 1000;
    for (size_t count = kLines; count == kLines;) {
      const Result<TextRows> lines = Fetch(kLog, kLines, 1);
      if (!lines.ok()) {
        log = nullptr;
        return client_.usable() ? Status::OK() : lines.status();
      }
      count = CountRows(*lines);
      for (size_t i = 0; i < count; ++i) {
        const std::string_view line = (*lines)[0].texts[i];
        const bool is_of_trace = line.starts_with("\tat ") || line.starts_with("\t... ");
        if (!is_of_trace) log(line);
      }
    }
    return Status::OK();
  }

  void CancelFromAside(const std::stop_token& is_over) {
    std::unique_lock lock(mutex_);
    const Value handle = handle_;
    lock.unlock();
    thrift::Endpoint endpoint = client_.endpoint();
    endpoint.connect_timeout = endpoint.call_timeout = kGrace;
    if (handle.present()) {
      const auto aside = Client::Connect(std::move(endpoint), is_over);
      if (aside.ok()) std::ignore = Ask(**aside, "CancelOperation", {{1, handle}}, is_over);
    }
    std::ignore = Pause(kGrace, is_over);
    abandon_.request_stop();
  }

  ServerSession& session_;
  Client& client_;
  std::stop_token stop_;
  std::stop_source abandon_;
  std::mutex mutex_;  // For setting the handle.
  Value handle_;
  bool has_ended_ = false;
  Schema columns_;
  int64_t fetch_rows_ = kFirstFetchRows;
  std::jthread canceller_;
  std::optional<std::stop_callback<std::function<void()>>> on_stop_;
};

Result<std::unique_ptr<ServerSession>> ServerSession::Open(const ServerUrl& url,
                                                           const std::stop_token& stop) {
  ARROW_ASSIGN_OR_RAISE(const int64_t most_rows, url.Number("fetchSize", 0));
  ARROW_ASSIGN_OR_RAISE(const auto endpoints, EndpointsOf(url, stop));
  Status failure = Error("the URL names no host of HiveServer2");
  for (const thrift::Endpoint& endpoint : endpoints) {
    auto client = Client::Connect(endpoint, stop);
    // A session may have to start an application on the cluster, which takes longer than a login.
    const Result<Value> opened = client.ok() ? Ask(**client, "OpenSession", SessionRequest(url),
                                                   stop, endpoint.connect_timeout * 6)
                                             : client.status();
    if (opened.ok()) {
      return std::unique_ptr<ServerSession>(new ServerSession(
          std::move(*client), (*opened)[3], most_rows > 0 ? most_rows : kMostFetchRows));
    }
    failure =
        ErrorNumber(opened.status()) ? At(endpoint.Describe(), opened.status()) : opened.status();
    if (!failure.IsIOError()) break;
  }
  return failure;
}

ServerSession::~ServerSession() {
  std::ignore = Ask(*client_, "CloseSession", {{1, handle_}}, {}, kGrace);
}

Result<std::unique_ptr<ServerResult>> ServerSession::Run(std::string_view statement,
                                                         const std::stop_token& stop,
                                                         const ServerLog& log) {
  auto operation = std::make_unique<Operation>(*this, stop);
  ARROW_RETURN_NOT_OK(operation->Run(statement, log));
  return operation;
}

Result<TextRows> ServerSession::Query(std::string_view statement, const std::stop_token& stop) {
  ARROW_ASSIGN_OR_RAISE(const auto result, Run(statement, stop));
  for (TextRows all(result->columns().size());;) {
    ARROW_ASSIGN_OR_RAISE(const TextRows some, result->Next());
    if (CountRows(some) == 0) return all;
    for (size_t i = 0; i < all.size(); ++i) {
      for (size_t row = 0; row < some[i].size(); ++row)
        all[i].Add(some[i].IsNull(row) ? std::nullopt : std::optional(some[i].texts[row]));
    }
  }
}

}  // namespace ladle::hive
