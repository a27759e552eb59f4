#include "base/archive.h"

#include <algorithm>
#include <cstring>
#include <mutex>

#include <unistd.h>

#include "base/local_file.h"
#include "base/nameless_file.h"

namespace ladle {
namespace {

constexpr const char* kUnshareable = "ladle::Unshareable";

struct CarriedDetail final : arrow::StatusDetail {
  explicit CarriedDetail(std::string type) : id(std::move(type)) {}
  const char* type_id() const override { return id.c_str(); }
  std::string ToString() const override { return id; }

  std::string id;
};

// The copy lasts as long as the process.
Result<std::string> NamelessCopy(const std::string& content) {
  static std::mutex mutex;
  static std::map<std::string, std::string> paths;
  const std::scoped_lock lock(mutex);
  if (const auto found = paths.find(content); found != paths.end()) return found->second;
  const int file = OpenNamelessFile(".");
  if (file < 0 || write(file, content.data(), content.size()) != std::ssize(content)) {
    return SystemError("cannot keep a key or a certificate in the working directory");
  }
  return paths[content] = fmt::format("/proc/self/fd/{}", file);
}

}  // namespace

Status Unshareable(const Status& refusal) {
  return refusal.WithDetail(std::make_shared<CarriedDetail>(kUnshareable));
}

bool IsUnshareable(const Status& status) {
  return status.detail() != nullptr && std::strcmp(status.detail()->type_id(), kUnshareable) == 0;
}

Status Archive::Garbled() {
  return Error("a message of a task is garbled; this is a fault in Ladle");
}

void Archive::Bytes(void* data, size_t size) {
  if (!is_unpacking_) {
    packed_.append(static_cast<const char*>(data), size);
  } else if (size > rest_.size()) {
    Fail(Garbled());
  } else {
    rest_.remove_prefix(rest_.copy(static_cast<char*>(data), size));
  }
}

size_t Archive::Count(size_t count) {
  Bytes(&count, sizeof(count));
  if (is_unpacking_ && count > rest_.size()) Fail(Garbled());
  return is_unpacking_ && !status_.ok() ? 0 : count;
}

void Archive::Repeated(std::string& text) {
  size_t index = std::ranges::find(repeated_, text) - repeated_.begin();
  Carry(*this, index);
  if (index >= repeated_.size()) {
    Carry(*this, text);
    repeated_.push_back(text);
  } else if (is_unpacking_) {
    text = repeated_[index];
  }
}

void Carry(Archive& archive, bool& flag) {
  uint8_t byte = flag ? 1 : 0;
  Carry(archive, byte);
  if (archive.is_unpacking()) flag = byte != 0;
}

void Carry(Archive& archive, std::string& text) {
  const size_t size = archive.Count(text.size());
  if (archive.is_unpacking()) text.resize(size);
  archive.Bytes(text.data(), size);
}

void Carry(Archive& archive, Secret& secret) {
  std::string text = secret.Reveal();
  Carry(archive, text);
  if (archive.is_unpacking()) secret = Secret(std::move(text));
}

void Carry(Archive& archive, Allowances& allowances) {
  static_assert(std::is_trivially_copyable_v<Allowances>);
  archive.Bytes(&allowances, sizeof(allowances));
}

void Carry(Archive& archive, CarriedFile& file) {
  std::optional<std::string> content;
  if (!archive.is_unpacking() && !file.path.empty())
    archive.Fail(ReadSmallFile(file.path).Value(&content));
  Carry(archive, content);
  if (archive.is_unpacking() && content) archive.Fail(NamelessCopy(*content).Value(&file.path));
}

void Carry(Archive& archive, std::shared_ptr<Summary>& summary) {
  if (archive.summary() != nullptr) summary = archive.summary();
}

void Carry(Archive& archive, Status& status) {
  arrow::StatusCode code = status.code();
  std::string message = status.message();
  std::string detail = status.detail() != nullptr ? status.detail()->type_id() : "";
  bool is_transient = IsTransient(status);
  CarryAll(archive, code, message, detail, is_transient);
  if (!archive.is_unpacking()) return;
  status = code == arrow::StatusCode::OK ? Status::OK() : Status(code, message);
  if (status.ok()) return;  // Arrow aborts if that is given a detail.
  if (is_transient) {
    status = Transient(status);
  } else if (!detail.empty()) {
    status = status.WithDetail(std::make_shared<CarriedDetail>(std::move(detail)));
  }
}

}  // namespace ladle
