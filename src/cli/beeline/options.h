#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/loss.h"
#include "base/secret.h"
#include "base/status.h"
#include "cli/commands.h"

namespace ladle::beeline {

enum class Layout : uint8_t {
  kTable,
  kVertical,
  kCsv2,
  kTsv2,
  kDsv,
  kCsv,
  kTsv,
  kXmlAttr,
  kXmlElements,
  kJson,
  kJsonFile
};

// What --NAME=VALUE gives at the start, and !set later.
struct Preferences {
  Layout layout = Layout::kTable;
  char dsv_delimiter = '|';
  bool shows_header = true;
  bool null_is_empty = false;
  bool escapes_line_breaks = false;
  bool binary_is_text = true;
  bool quotes_values = false;
  bool is_incremental = true;
  bool truncates_table = false;
  int64_t header_interval = 100;
  int64_t buffered_rows = 1000;
  int64_t max_width = 80;
  int64_t max_column_width = 50;
  bool is_silent = false;
  bool goes_on_after_failure = false;
  bool shows_time = true;
  bool shows_database = false;
  bool line_is_statement = false;

  // A name is in any letter case.
  Status Set(std::string_view name, std::string_view value);
};

struct Options {
  std::optional<std::string> url;
  std::optional<std::string> url_name;  // In beeline-site.xml.
  std::string user;
  Secret password;
  bool asks_for_password = false;
  std::optional<std::string> password_file;
  std::string authentication;
  std::vector<std::string> commands;
  std::optional<std::string> file;
  std::vector<std::string> init_files;
  std::map<std::string, std::string, std::less<>> settings;  // Variables too, with their prefix.
  Allowances allowed;
  Preferences preferences;
  bool version = false;
  bool help = false;
};

Result<Options> ParseOptions(Arguments words);

std::string Usage();

}  // namespace ladle::beeline
