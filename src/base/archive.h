// Packs plain values into bytes, for another process of this same program. It is no stored format.
//
// A struct is packed field by field, with no list of them to keep up, so a field that cannot travel
// fails to compile. Any other type needs an overload of Carry(), or a Fields() that ties its own.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "base/loss.h"
#include "base/secret.h"
#include "base/status.h"
#include "base/summary.h"

namespace ladle {

// Either packs or unpacks, so that one Carry() of a type does both.
class Archive {
 public:
  Archive() = default;
  // What is unpacked tells `summary` whatever it has to say.
  Archive(std::string_view packed, std::shared_ptr<Summary> summary)
      : is_unpacking_(true), rest_(packed), summary_(std::move(summary)) {}

  bool is_unpacking() const { return is_unpacking_; }
  const std::shared_ptr<Summary>& summary() const { return summary_; }

  void Bytes(void* data, size_t size);
  // The number of things that follow, each of which takes a byte at least.
  size_t Count(size_t count);
  // A long text that may come many times. It is packed once.
  void Repeated(std::string& text);

  static Status Garbled();
  // The first failure is the one that counts.
  void Fail(const Status& failure) { status_ &= failure; }
  const Status& status() const { return status_; }
  std::string TakePacked() { return std::move(packed_); }

 private:
  bool is_unpacking_ = false;
  std::string packed_;
  std::string_view rest_;
  std::vector<std::string> repeated_;
  std::shared_ptr<Summary> summary_;
  Status status_;
};

// Marks the refusal of what other hosts cannot reach. No row has been published then.
Status Unshareable(const Status& refusal);
bool IsUnshareable(const Status& status);

// A class that has this as its friend is packed as a struct is.
struct Members {
  template <typename T>
  static void CarryEach(Archive& archive, T& value);
};

// The path of a small file, such as a key. It is unpacked as that of a copy that has no name.
struct CarriedFile {
  std::string path;  // May be empty.
};

void Carry(Archive& archive, bool& flag);
void Carry(Archive& archive, std::string& text);
void Carry(Archive& archive, Secret& secret);
void Carry(Archive& archive, Allowances& allowances);
void Carry(Archive& archive, CarriedFile& file);
void Carry(Archive& archive, std::shared_ptr<Summary>& summary);
// Of its detail it keeps the type_id(), and whether that makes it transient.
void Carry(Archive& archive, Status& status);

template <typename T>
void Carry(Archive& archive, T& value);

template <typename... T>
void CarryAll(Archive& archive, T&... values) {
  (Carry(archive, values), ...);
}

template <typename Rep, typename Period>
void Carry(Archive& archive, std::chrono::duration<Rep, Period>& time) {
  archive.Bytes(&time, sizeof(time));
}

template <typename A, typename B>
void Carry(Archive& archive, std::pair<A, B>& pair) {
  CarryAll(archive, pair.first, pair.second);
}

template <typename T>
void Carry(Archive& archive, std::optional<T>& value) {
  bool is_set = value.has_value();
  Carry(archive, is_set);
  if (archive.is_unpacking()) value = is_set ? std::optional(T()) : std::nullopt;
  if (value) Carry(archive, *value);
}

template <typename T>
void Carry(Archive& archive, std::vector<T>& values) {
  const size_t count = archive.Count(values.size());
  if (archive.is_unpacking()) values = std::vector<T>(count);
  for (T& value : values) Carry(archive, value);
}

template <typename... T>
void Carry(Archive& archive, std::variant<T...>& value) {
  size_t index = value.index();
  Carry(archive, index);
  if (index >= sizeof...(T)) archive.Fail(Archive::Garbled());
  if (size_t next = 0; archive.is_unpacking())
    ((next++ == index ? void(value.template emplace<T>()) : void()), ...);
  std::visit([&](auto& chosen) { Carry(archive, chosen); }, value);
}

template <typename T>
void Carry(Archive& archive, T& value) {
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    archive.Bytes(&value, sizeof(value));
  } else if constexpr (requires { value.Fields(); }) {
    std::apply([&](auto&... fields) { CarryAll(archive, fields...); }, value.Fields());
  } else if constexpr (requires { typename T::mapped_type; }) {
    std::vector<std::pair<typename T::key_type, typename T::mapped_type>> all(value.begin(),
                                                                              value.end());
    Carry(archive, all);
    if (archive.is_unpacking()) value = T(all.begin(), all.end());
  } else if constexpr (requires { typename T::key_type; }) {
    std::vector<typename T::key_type> all(value.begin(), value.end());
    Carry(archive, all);
    if (archive.is_unpacking()) value = T(all.begin(), all.end());
  } else if constexpr (!std::is_empty_v<T>) {
    Members::CarryEach(archive, value);
  }
}

template <typename T>
void Members::CarryEach(Archive& archive, T& value) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"
  auto& [... fields] = value;
#pragma clang diagnostic pop
  CarryAll(archive, fields...);
}

template <typename T>
Result<std::string> Pack(const T& value) {
  Archive archive;
  Carry(archive, const_cast<T&>(value));  // Packing changes nothing.
  ARROW_RETURN_NOT_OK(archive.status());
  return archive.TakePacked();
}

template <typename T>
Status Unpack(std::string_view packed, T& value, std::shared_ptr<Summary> summary = nullptr) {
  Archive archive(packed, std::move(summary));
  Carry(archive, value);
  return archive.status();
}

}  // namespace ladle
