// Which NameNodes an address stands for, and how long to wait for them.
#pragma once

#include <chrono>
#include <string>

#include "fs/remote.h"

namespace ladle::hdfs {

struct Options {
  // For the crate.
  std::string url;
  std::string user;
  Properties settings;

  std::string host;  // For messages: the NameNode, or the nameservice with its NameNodes.
  bool has_standby = false;
  bool needs_kerberos = false;
  // How long a NameNode's call, and a read or a write, is tried again.
  std::chrono::milliseconds call_patience{};
  std::chrono::milliseconds transfer_patience{};
  std::chrono::milliseconds write_timeout{};

  static Result<Options> Of(const Remote& remote);
};

}  // namespace ladle::hdfs
