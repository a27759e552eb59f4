#include "sqoop2/link_secrets.h"

#include <algorithm>
#include <array>
#include <utility>

#include "jobs/secrets.h"
#include "sqoop2/answers.h"

namespace ladle::sqoop2 {
namespace {

constexpr std::array kUrls = {jdbc::kUrl, hdfs::kUri};
constexpr std::array kMaps = {jdbc::kProperties, hdfs::kOverrides};
// With the maps, any entry of which might name a host, a proxy or a weaker kind of login.
constexpr std::array kAddress = {jdbc::kUrl, jdbc::kUser, hdfs::kUri, hdfs::kConfDir};

// Null unless the input is there, and has such a value.
template <typename T>
T* ValueIn(Forms& forms, std::string_view name) {
  Input* input = forms.Find(name);
  return input != nullptr ? std::get_if<T>(&input->value) : nullptr;
}

bool HasSameAddress(const Forms& a, const Forms& b) {
  return std::ranges::all_of(kAddress,
                             [&](auto name) { return TextIn(a, name) == TextIn(b, name); }) &&
         std::ranges::all_of(kMaps, [&](auto name) { return MapIn(a, name) == MapIn(b, name); });
}

Forms Unmasked(Forms posted, const Forms& stored) {
  const Forms masked = Masked(stored);
  for (const std::string_view name : kUrls) {
    auto* url = ValueIn<std::string>(posted, name);
    if (url != nullptr && *url == TextIn(masked, name)) *url = TextIn(stored, name);
  }
  for (const std::string_view name : kMaps) {
    auto* entries = ValueIn<MapValue>(posted, name);
    if (entries == nullptr) continue;
    for (const auto& [key, shown] : MapIn(masked, name)) {
      const auto entry = entries->find(key);
      if (entry != entries->end() && entry->second == shown)
        entry->second = MapIn(stored, name).at(key);
    }
  }
  const Input* password = stored.Find(jdbc::kPassword);
  if (password != nullptr && TextIn(posted, jdbc::kPassword).empty())
    posted.Find(jdbc::kPassword)->value = password->value;
  return posted;
}

}  // namespace

Forms Masked(Forms whole) {
  Forms forms = WithoutSecrets(std::move(whole));
  for (const std::string_view name : kUrls) {
    if (auto* url = ValueIn<std::string>(forms, name)) *url = WithoutPasswords(*url);
  }
  for (const std::string_view name : kMaps) {
    auto* entries = ValueIn<MapValue>(forms, name);
    if (entries == nullptr) continue;
    for (auto& [key, value] : *entries) {
      if (name == jdbc::kProperties && MayBeSecretParameter(key, value) && !value.empty())
        value = kMask;
      // A Kerberos principal, such as nn/_HOST@REALM, would pass for a login.
      if (value.find_first_of(":=") != value.npos) value = WithoutPasswords(value);
    }
  }
  return forms;
}

Forms WithKeptSecrets(Forms posted, const Forms& stored) {
  if (Forms whole = Unmasked(posted, stored); HasSameAddress(whole, stored)) return whole;
  for (const std::string_view name : kMaps) {
    auto* entries = ValueIn<MapValue>(posted, name);
    if (entries == nullptr) continue;
    std::erase_if(*entries, [&](const auto& entry) {
      return entry.second.empty() && IsSecretEntry(*posted.Find(name), entry.first);
    });
  }
  return posted;
}

}  // namespace ladle::sqoop2
