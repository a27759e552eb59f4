#include "net/thrift_wire.h"

#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TBufferTransports.h>
#include <thrift/transport/TVirtualTransport.h>

#include "base/big_endian.h"
#include "net/channel.h"

namespace ladle::thrift {
namespace {

namespace protocol = apache::thrift::protocol;
namespace transport = apache::thrift::transport;

protocol::TType Wire(Type type) { return static_cast<protocol::TType>(type); }

// The library's transports fail by throwing.
struct Failure {
  Status status;
};

[[noreturn]] void Malformed(std::string_view problem) {
  throw Failure{Status::IOError("the server's reply is malformed: ", problem)};
}

class Encoder {
 public:
  std::string Encode(const Message& message) {
    out_.writeMessageBegin(message.method, static_cast<protocol::TMessageType>(message.kind),
                           message.sequence);
    const std::string_view encoded = message.encoded_fields;
    if (!encoded.empty())
      buffer_->write(reinterpret_cast<const uint8_t*>(encoded.data()), encoded.size());
    WriteStruct(message.body);
    return buffer_->getBufferAsString();
  }

 private:
  void Write(const Value& value) {
    switch (value.type) {
      case Type::kDouble:
        out_.writeDouble(value.real());
        break;
      case Type::kString:
        out_.writeString(value.text());
        break;
      case Type::kStruct:
        WriteStruct(value);
        break;
      case Type::kMap:
        out_.writeMapBegin(Wire(value.key_type), Wire(value.element_type),
                           value.items().size() / 2);
        for (const Value& item : value.items()) Write(item);
        break;
      case Type::kSet:
      case Type::kList:
        WriteList(value);
        break;
      default:
        WriteInteger(value.type, value.integer());
    }
  }

  void WriteInteger(Type type, int64_t number) {
    switch (type) {
      case Type::kI16:
        out_.writeI16(static_cast<int16_t>(number));
        break;
      case Type::kI32:
        out_.writeI32(static_cast<int32_t>(number));
        break;
      case Type::kI64:
        out_.writeI64(number);
        break;
      default:
        out_.writeByte(static_cast<int8_t>(number));
    }
  }

  void WriteStruct(const Value& value) {
    for (const Field& field : value.fields()) {
      if (!field.value.present()) continue;
      out_.writeFieldBegin("", Wire(field.value.type), field.number);
      Write(field.value);
    }
    out_.writeFieldStop();
  }

  // All but one of its forms are empty.
  void WriteList(const Value& list) {
    const Texts& texts = list.texts();
    out_.writeListBegin(Wire(list.element_type), list.items().size() + list.integers().size() +
                                                     list.reals().size() + texts.size());
    for (const Value& item : list.items()) Write(item);
    for (const int64_t number : list.integers()) WriteInteger(list.element_type, number);
    for (const double number : list.reals()) out_.writeDouble(number);
    for (size_t i = 0; i < texts.size(); ++i) out_.writeString(texts[i]);
  }

  std::shared_ptr<transport::TMemoryBuffer> buffer_ = std::make_shared<transport::TMemoryBuffer>();
  protocol::TBinaryProtocolT<transport::TMemoryBuffer> out_{buffer_};
};

class Transport final : public transport::TVirtualTransport<Transport> {
 public:
  explicit Transport(Input& input)
      : TVirtualTransport(std::make_shared<apache::thrift::TConfiguration>(INT32_MAX)),
        input_(input) {}

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): so the library calls it inline.
  uint32_t readAll(uint8_t* out, uint32_t size) {
    input_.Read(reinterpret_cast<char*>(out), size);
    return size;
  }

 private:
  Input& input_;
};

class Decoder {
 public:
  Decoder(const Input::Receive& receive, const ResultReader& read_result)
      : input_(receive), read_result_(read_result) {}

  Message Decode() {
    if (!input_.Peek().starts_with('\x80'))
      throw Failure{net::OtherProtocol("Thrift", input_.Peek())};
    // The library would put any byte in its enum of kinds.
    const int64_t kind = ReadInteger(Type::kI32) - decltype(in_)::VERSION_1;
    if (kind < Message::kCall || kind > Message::kException)
      Malformed("it is of no known version or kind");
    Message message = {.kind = static_cast<Message::Kind>(kind)};
    in_.setStringSizeLimit(kLongestMethod);
    in_.readString(message.method);
    in_.readI32(message.sequence);
    message.body = Read(Type::kStruct, 0);
    return message;
  }

 private:
  static constexpr int kLongestMethod = 1024;

  // Before memory is taken, so that a wrong length takes none.
  void Spend(size_t bytes) {
    if (bytes > budget_) throw Failure{net::MessageTooLarge()};
    budget_ -= bytes;
  }

  template <typename Number>
  Number ReadWith(uint32_t (protocol::TBinaryProtocolT<Transport>::*read)(Number&)) {
    Number number = 0;
    (in_.*read)(number);
    return number;
  }

  int64_t ReadInteger(Type type) {
    using In = decltype(in_);
    switch (type) {
      case Type::kBool:
      case Type::kByte:
        return ReadWith(&In::readByte);
      case Type::kI16:
        return ReadWith(&In::readI16);
      case Type::kI32:
        return ReadWith(&In::readI32);
      case Type::kI64:
        return ReadWith(&In::readI64);
      default:
        Malformed("it has a value of no known type");
    }
  }

  double ReadDouble() { return ReadWith(&decltype(in_)::readDouble); }

  // Straight into the `room` that is made for so many bytes.
  template <typename Room>
  void ReadString(Room room) {
    const auto size = static_cast<uint32_t>(ReadInteger(Type::kI32));
    Spend(size);
    input_.Read(room(size), size);
  }

  Value Read(Type type, int depth) {
    if (depth > kDeepestNesting) Malformed("it is nested too deeply");
    Spend(sizeof(Field));
    Value value = {.type = type};
    switch (type) {
      case Type::kDouble:
        value.content = ReadDouble();
        break;
      case Type::kString:
        ReadString([&](size_t size) { return value.content.emplace<std::string>(size, 0).data(); });
        break;
      case Type::kStruct:
        value.content = ReadFields(depth);
        break;
      case Type::kMap:
        ReadMap(value, depth);
        break;
      case Type::kSet:
      case Type::kList:
        ReadList(value, depth);
        break;
      default:
        value.content = ReadInteger(type);
    }
    return value;
  }

  Type ReadType() { return static_cast<Type>(ReadInteger(Type::kByte)); }
  size_t ReadCount() { return static_cast<uint32_t>(ReadInteger(Type::kI32)); }

  std::vector<Field> ReadFields(int depth) {
    std::vector<Field> fields;
    for (Type type = ReadType(); type != Type::kAbsent; type = ReadType()) {
      const auto number = static_cast<int16_t>(ReadInteger(Type::kI16));
      if (depth == 0 && number == 0 && read_result_) {
        read_result_(input_);
      } else {
        fields.push_back({number, Read(type, depth + 1)});
      }
    }
    return fields;
  }

  void ReadMap(Value& map, int depth) {
    map.key_type = ReadType();
    map.element_type = ReadType();
    auto& items = map.content.emplace<std::vector<Value>>();
    for (size_t left = ReadCount(); left > 0; --left) {
      items.push_back(Read(map.key_type, depth + 1));
      items.push_back(Read(map.element_type, depth + 1));
    }
  }

  void ReadList(Value& list, int depth) {
    const Type type = list.element_type = ReadType();
    const size_t count = ReadCount();
    Spend(count * sizeof(int64_t));
    if (type >= Type::kStruct) {
      auto& items = list.content.emplace<std::vector<Value>>();
      for (size_t i = 0; i < count; ++i) items.push_back(Read(type, depth + 1));
    } else if (type == Type::kString) {
      auto& texts = list.content.emplace<Texts>();
      for (size_t i = 0; i < count; ++i) ReadString([&](size_t size) { return texts.Add(size); });
    } else if (type == Type::kDouble) {
      for (double& number : list.content.emplace<std::vector<double>>(count)) number = ReadDouble();
    } else {
      for (int64_t& number : list.content.emplace<std::vector<int64_t>>(count))
        number = ReadInteger(type);
    }
  }

  Input input_;
  const ResultReader& read_result_;
  protocol::TBinaryProtocolT<Transport> in_{std::make_shared<Transport>(input_)};
  size_t budget_ = net::kMostMessageBytes;
};

}  // namespace

std::string_view Input::Peek() {
  if (!unread_.empty()) return unread_;
  const Result<std::string_view> more = receive_();
  if (!more.ok()) Fail(more.status());
  return unread_ = *more;
}

void Input::ReadAcross(char* out, size_t size) {
  for (const char* end = out + size; out < end;) {
    Peek();
    out = std::ranges::copy(TakeBytes(unread_, end - out), out).out;
  }
}

void Input::Fail(Status failure) { throw Failure{std::move(failure)}; }

std::string Encode(const Message& message) { return Encoder().Encode(message); }

Result<Message> Decode(const Input::Receive& receive, const ResultReader& read_result) {
  try {
    return Decoder(receive, read_result).Decode();
  } catch (const Failure& failure) {
    return failure.status;
  } catch (const apache::thrift::TException& failure) {
    return Status::IOError("the server's reply is malformed: ", failure.what());
  }
}

}  // namespace ladle::thrift
