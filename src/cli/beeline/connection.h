// Where statements run: on a server, or in this process.
#pragma once

#include <memory>
#include <stop_token>
#include <string_view>

#include "base/loss.h"
#include "base/status.h"
#include "hive/remote/server.h"
#include "hive/syntax/error.h"

namespace ladle::beeline {

class Results {
 public:
  virtual ~Results() = default;
  // Only for a statement that has rows.
  virtual void Start(const Schema& columns) = 0;
  virtual Status Write(const hive::TextRows& rows) = 0;
};

class Connection {
 public:
  virtual ~Connection() = default;
  // `at` is where the statement starts in its script. `log` may be empty.
  virtual Status Run(std::string_view statement, hive::Position at, Results& results,
                     const hive::ServerLog& log, const std::stop_token& stop) = 0;
  virtual bool usable() const = 0;
};

// `allowed` is for Ladle's own engine.
Result<std::unique_ptr<Connection>> Connect(const hive::ServerUrl& url, const Allowances& allowed,
                                            const std::stop_token& stop);

}  // namespace ladle::beeline
