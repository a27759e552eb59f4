// The file that a job's bad rows are kept in: a heading, and then a line for each.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "jobs/ends.h"

namespace ladle {

// What loading the rows needs to know of their source.
struct BadRowsHeading {
  Schema columns;
  std::vector<std::string> primary_key;

  std::string ToLine() const;
  static std::optional<BadRowsHeading> Parse(std::string_view line);
};

// For one attempt at a job. It does nothing unless that sets rows aside.
class BadRowsFile {
 public:
  explicit BadRowsFile(Attempt& attempt) : attempt_(attempt) {}

  // Refuses a place that cannot work. This must outlive the transfer that `options` are for.
  Status Serve(TransferOptions& options);

  // Tells the user of the file, or removes it if its job has surely published nothing.
  Result<Transferred> Conclude(Result<Transferred> outcome);

 private:
  Result<std::string> Write(const Schema& columns, std::span<const Receipt> receipts);

  Attempt& attempt_;
  Location directory_;
  std::string name_;
  std::string path_;  // Once it is written.
};

// Refuses a --bad-rows-file that would be taken for rows of the directory at `url`.
Status KeepBadRowsOutOf(const std::string& url, const Attempt& attempt);

}  // namespace ladle
