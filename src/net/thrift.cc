#include "net/thrift.h"

#include "base/interrupt.h"
#include "net/thrift_http.h"
#include "net/thrift_wire.h"

namespace ladle::thrift {
namespace {

// The fields of TApplicationException, and one of its kinds.
constexpr int kMessage = 1;
constexpr int kKind = 2;
constexpr int kUnknownMethod = 1;

Result<std::unique_ptr<net::Channel>> Open(const Endpoint& endpoint, const std::stop_token& stop) {
  if (endpoint.http) return HttpChannelTo(endpoint);
  const net::Patience patience = {endpoint.connect_timeout, stop};
  ARROW_ASSIGN_OR_RAISE(auto channel, net::Dial(endpoint.host, endpoint.port, patience));
  if (endpoint.tls) {
    ARROW_ASSIGN_OR_RAISE(
        channel, net::StartTls(std::move(channel), endpoint.host, *endpoint.tls, patience));
  }
  if (const auto* login = std::get_if<net::PasswordLogin>(&endpoint.login))
    return net::LogInPlainly(std::move(channel), *login, patience);
  if (const auto* login = std::get_if<net::KerberosLogin>(&endpoint.login))
    return net::LogInWithKerberos(std::move(channel), *login, endpoint.host, patience);
  return endpoint.framed ? net::InFrames(std::move(channel)) : std::move(channel);
}

Result<Message> Exchange(net::Channel& channel, const Message& call,
                         const ResultReader& read_result, const net::Patience& patience) {
  ARROW_RETURN_NOT_OK(channel.Send(Encode(call), patience));
  ARROW_ASSIGN_OR_RAISE(Message reply,
                        Decode([&] { return channel.Receive(patience); }, read_result));
  if (reply.kind != Message::kException &&
      (reply.kind != Message::kReply || reply.sequence != call.sequence)) {
    return Status::IOError("the server's reply is not to the call that was made");
  }
  return reply;
}

}  // namespace

std::string Endpoint::Address() const {
  const bool is_ipv6 = host.find(':') != host.npos;
  return fmt::format("{}:{}", is_ipv6 ? "[" + host + "]" : host, port);
}

Result<std::unique_ptr<Client>> Client::Connect(Endpoint endpoint, const std::stop_token& stop) {
  std::unique_ptr<Client> client(new Client(std::move(endpoint)));
  auto channel = Open(client->endpoint_, stop);
  if (!channel.ok()) return client->Explain(channel.status());
  client->channel_ = std::move(*channel);
  return client;
}

Result<Value> Client::Call(std::string_view method, std::vector<Field> arguments,
                           const std::stop_token& stop,
                           std::optional<std::chrono::milliseconds> timeout, const Bulk& bulk) {
  ARROW_RETURN_NOT_OK(CheckStop(stop));
  if (!usable()) return Explain(Status::IOError("the connection was lost earlier"));
  const Message call = {Message::kCall, std::string(method), calls_answered_ + 1,
                        Struct(std::move(arguments)), bulk.encoded_arguments};
  Result<Message> reply =
      Exchange(*channel_, call, bulk.read_result, {timeout.value_or(endpoint_.call_timeout), stop});
  if (!reply.ok()) {
    channel_.reset();
    return Explain(reply.status());
  }
  ++calls_answered_;
  if (reply->kind == Message::kReply) return std::move(reply->body);
  if (reply->body[kKind].integer() == kUnknownMethod) {
    return Explain(Status::NotImplemented("the server has no call ", method,
                                          "; check that the port is that of ", endpoint_.name));
  }
  const std::string& message = reply->body[kMessage].text();
  return Explain(
      Error("{} failed: {}; see the server's log", method, message.substr(0, message.find('\n'))));
}

Status Client::Explain(const Status& failure) const {
  if (failure.IsCancelled()) return failure;
  Status placed = At(endpoint_.Describe(), failure);
  if (!failure.IsIOError()) return placed;
  const bool may_be_misaddressed = calls_answered_ == 0 && !endpoint_.remedy.empty();
  return placed.WithMessage(placed.message(), "; ",
                            may_be_misaddressed ? endpoint_.remedy : "check that it is running");
}

}  // namespace ladle::thrift
