// What `ladle hbase` can do.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "cli/hbase/printer.h"
#include "hbase/gateway.h"

namespace ladle::hbase {

struct Request {
  Gateway& gateway;
  Printer& printer;
  std::string table;
  std::vector<std::string> operands;  // Those after the table, unescaped.
  std::map<std::string, std::string, std::less<>> options;
};

struct Verb {
  std::string_view name;
  // A word in brackets may be left out, and one that ends in ... repeated.
  std::string_view operands;
  std::string_view options;  // Its own, each of which takes a value.
  std::string_view help;
  Status (*run)(const Request&);
};

std::span<const Verb> Verbs();

}  // namespace ladle::hbase
