// A table that Ladle reaches only through HiveServer2's statements.
#pragma once

#include <span>
#include <stop_token>
#include <string>

#include "base/status.h"
#include "hive/catalog/table.h"
#include "hive/remote/server.h"

namespace ladle::hive {

class ServerTable {
 public:
  // `session` must outlive it.
  ServerTable(ServerSession& session, TableName name) : session_(session), name_(std::move(name)) {}

  Result<bool> Exists(const std::stop_token& stop);
  // The statement that would create it again.
  Result<CreateTable> Describe(const std::stop_token& stop);

  // `partition` has a value for each key.
  Result<std::string> LoadStatement(
      const std::string& directory_url, bool overwrite,
      std::span<const std::pair<std::string, std::string>> partition) const;
  Result<std::string> CreateStatement(const CreateTable& definition) const;

  // Runs `load`, after `create` unless that is empty. If the load fails, the new table is dropped.
  // Neither can be stopped, as a load that was cancelled would keep some of its files.
  Status Load(const std::string& create, const std::string& load);

 private:
  std::string FullName() const;

  ServerSession& session_;
  TableName name_;
};

}  // namespace ladle::hive
