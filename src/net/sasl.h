// Thrift's SASL transport, which its C++ library lacks: a login, and then frames.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/keytab.h"
#include "base/secret.h"
#include "net/channel.h"

namespace ladle::net {

struct PasswordLogin {
  std::string user;
  Secret password;
};

// Numbered as the bits of RFC 4752. Hadoop calls them auth, auth-int and auth-conf.
enum class Protection : uint8_t { kNone = 1, kSigned = 2, kEncrypted = 4 };

struct KerberosLogin {
  std::string service;           // Such as hive/_HOST@EXAMPLE.COM.
  std::optional<Keytab> keytab;  // In place of the identity of the process.
  // The strongest that the server offers is used.
  Protection least_protection = Protection::kNone;
};

// Thrift's framed transport, which is the same frames with no login.
std::unique_ptr<Channel> InFrames(std::unique_ptr<Channel> channel);

Result<std::unique_ptr<Channel>> LogInPlainly(std::unique_ptr<Channel> channel,
                                              const PasswordLogin& login, const Patience& patience);

Result<std::unique_ptr<Channel>> LogInWithKerberos(std::unique_ptr<Channel> channel,
                                                   const KerberosLogin& login,
                                                   const std::string& host,
                                                   const Patience& patience);

}  // namespace ladle::net
