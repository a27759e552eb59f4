#include "fs/webhdfs/transfers.h"

#include <utility>

#include "fs/ranged_input.h"

namespace ladle::webhdfs {
namespace {

Status CheckAnswer(const std::string& url, const Result<HttpResponse>& answer) {
  ARROW_RETURN_NOT_OK(answer.status());
  ARROW_ASSIGN_OR_RAISE(const std::string server, HttpServerOf(url));
  return Connection::Check(server, *answer);
}

Result<Download> Fetch(Connection& connection, const std::string& path, const Entry& then,
                       int64_t offset, int64_t length) {
  std::shared_ptr<HttpExchange> download;
  const Status opened = connection.Transfer(
      {"GET",
       "OPEN",
       path,
       {{"offset", std::to_string(offset)}, {"length", std::to_string(length)}}},
      [&](HttpClient& client, const HttpRequest& request) {
        ARROW_ASSIGN_OR_RAISE(download, client.Download(request));
        ARROW_ASSIGN_OR_RAISE(const int status, download->AwaitStatus());
        if (status == 200) return Status::OK();
        ARROW_RETURN_NOT_OK(CheckAnswer(request.url, download->Finish()));
        return Error("the DataNode answered with status {}; check for a proxy before it", status);
      },
      &download);
  if (IsTransient(opened)) return opened;
  // OPEN goes by the name. The DataNode has the file open by now, so this shows which it is.
  const Result<Entry> now = connection.Stat(path);
  if (now.status().IsKeyError() || (now.ok() && now->identity != then.identity)) {
    return Error("it was replaced or removed while it was being read; try again");
  }
  ARROW_RETURN_NOT_OK(opened & now.status());
  return std::bind_front(&HttpExchange::Read, download);
}

// The request starts with the first bytes, since gateways drop one that stays idle.
class Output final : public arrow::io::OutputStream {
 public:
  Output(std::shared_ptr<Connection> connection, Call call, std::string url, int64_t size)
      : connection_(std::move(connection)),
        call_(std::move(call)),
        url_(std::move(url)),
        size_(size) {}

  using OutputStream::Write;
  Status Write(const void* data, int64_t size) override {
    if (is_closed_) return Error("cannot write {}, which is closed", url_);
    if (size == 0) return Status::OK();
    const std::string_view bytes(static_cast<const char*>(data), size);
    size_ += size;
    return Settle(upload_ == nullptr ? Start(bytes) : Send(bytes));
  }

  Status Close() override {
    if (!std::exchange(is_closed_, true) && upload_ != nullptr) return Settle(Finish());
    return failure_;
  }

  Status Abort() override {
    is_closed_ = true;
    upload_.reset();
    return Status::OK();
  }

  bool closed() const override { return is_closed_; }
  Result<int64_t> Tell() const override { return size_; }

 private:
  // What has been sent is not kept, and so cannot be sent again.
  Status Settle(const Status& outcome) {
    if (outcome.ok()) return outcome;
    std::ignore = Abort();
    return failure_ = At("cannot write " + url_, AtDataNode(outcome).WithDetail(nullptr));
  }

  Status Start(std::string_view bytes) {
    const auto start = [&](HttpClient& client, const HttpRequest& request) {
      address_ = request.url;
      ARROW_ASSIGN_OR_RAISE(upload_, client.Upload(request));
      const Status sent = Send(bytes);
      // Some of it may have been appended.
      return sent.ok() || call_.method == "PUT" ? sent : AtDataNode(sent).WithDetail(nullptr);
    };
    return connection_->transfer_retrier().Run([&] { return connection_->Transfer(call_, start); });
  }

  Status Send(std::string_view bytes) {
    const Status sent = upload_->Write(bytes);
    return sent.ok() ? sent : CheckAnswer(address_, upload_->Finish()) & sent;
  }

  // A DataNode closes the file with what it has, whatever became of the rest.
  Status Finish() {
    ARROW_RETURN_NOT_OK(CheckAnswer(address_, std::exchange(upload_, nullptr)->Finish()));
    ARROW_ASSIGN_OR_RAISE(const Entry stored, connection_->Stat(call_.path));
    if (stored.size == size_) return Status::OK();
    return Error(
        "it has {} bytes in place of {}; see that no other job writes there, and try again",
        stored.size, size_);
  }

  const std::shared_ptr<Connection> connection_;
  const Call call_;
  const std::string url_;
  int64_t size_;
  bool is_closed_ = false;
  Status failure_;
  std::string address_;
  std::unique_ptr<HttpExchange> upload_;
};

}  // namespace

Result<InputFile> OpenInput(std::shared_ptr<Connection> connection, const Location& file) {
  ARROW_ASSIGN_OR_RAISE(const Entry entry,
                        At("cannot read " + file.url, connection->Stat(file.path)));
  if (!entry.is_file()) return Error("cannot read {}: it is a directory", file.url);
  Retrier& retrier = connection->transfer_retrier();
  return RangedInput(file.url, entry.size, retrier,
                     [connection = std::move(connection), path = file.path, entry](int64_t offset,
                                                                                   int64_t length) {
                       return Fetch(*connection, path, entry, offset, length);
                     });
}

Status SendWhole(Connection& connection, const Call& call, std::string_view bytes) {
  const auto send = [&](HttpClient& client, HttpRequest request) {
    request.body = bytes;
    return CheckAnswer(request.url, client.Send(request));
  };
  return connection.transfer_retrier().Run([&] { return connection.Transfer(call, send); });
}

OutputFile OpenOutput(std::shared_ptr<Connection> connection, Call call, std::string url,
                      int64_t size) {
  return std::make_shared<Output>(std::move(connection), std::move(call), std::move(url), size);
}

}  // namespace ladle::webhdfs
