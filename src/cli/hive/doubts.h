// Names that a refused statement was to define or change. What later statements say of them may be
// right, so a check does not report it.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/status.h"

namespace ladle::hive_cli {

struct Subject {
  std::string verb;  // create, alter, drop or use
  std::string name;  // Without its database. Empty if no later statement could depend on it.
  std::string new_name;
  bool is_database = false;
};

// Goes by the first words, so the statement need not parse.
Subject SubjectOf(std::string_view statement);

class Doubts {
 public:
  void Add(const Subject& of_refused);
  void Clear(const Subject& of_accepted);

  // Whether the statement's failure may be only a consequence of an earlier one.
  bool Explain(std::string_view statement, bool is_parsed, const Status& failure) const;

 private:
  std::map<std::string, bool> names_;  // With whether each is a database's.
};

}  // namespace ladle::hive_cli
