// The names that an expression can see, and what they stand for.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "hive/functions/expression.h"
#include "hive/syntax/query.h"

namespace ladle::hive::analysis {

// Says that a filter on a column may be applied to a partition key of a scan instead.
struct KeyOrigin {
  size_t scan = 0;
  size_t key = 0;
  // An outer join lies between them, which makes NULLs of the rows that the scan leaves out.
  bool padded = false;
};

// What can name a column.
enum class Naming {
  kAny,
  kNoStar,  // A virtual column.
  // USING makes one column of two, which stars give in their place.
  kMerged,         // All but alias.name.
  kQualified,      // Only alias.name.
  kQualifiedStar,  // Also alias.*.
};

struct ScopeColumn {
  std::string qualifier;  // Its table's alias.
  std::string name;
  // In a relation its SQL is a generated name, such as c12, that stands for nothing else in the
  // whole statement. So the SQL needs no qualifiers, and never holds a user's name.
  Expression value;
  std::vector<KeyOrigin> origins;
  // Whether it is a constant that has been through nothing for which Hive needs a job.
  bool is_constant = false;
  Naming naming = Naming::kAny;
  // For INPUT__FILE__NAME: the scan, which yields it only if it is used.
  std::optional<size_t> file_of = std::nullopt;
};

using Columns = std::vector<ScopeColumn>;

struct Scope {
  std::span<const ScopeColumn> columns;
  std::span<const CommonTable> with;
  const Scope* outer = nullptr;
  std::span<const SelectItem> items;  // Only to explain that their aliases are unknown.
};

// The column that `node` names, in the nearest scope that has it. Null if it is another kind of
// expression, or if no scope has it. Fails if it is ambiguous, or its table has no such column.
Result<const ScopeColumn*> FindColumn(const Node& node, const Scope& scope);

// The same, but only among the scope's own columns, and null instead of any failure.
const ScopeColumn* LocalColumn(const Node& node, const Scope& scope);

Status UnknownColumn(const Node& name, const Scope& scope);

// For the a of a.b.
Status UnknownQualifier(const Node& name, const Scope& scope);

int CountUses(const Node& node, const std::string& name);

Result<Columns> ExpandStar(const Node& star, const Scope& scope);

// Whether it is a column whose name is a regular expression, such as `(day|hour)?+.+`.
bool IsPattern(const Node& node);

// The columns whose whole names it matches.
Result<Columns> ExpandPattern(const Node& pattern, const Scope& scope);

// Whether they are written alike, apart from how they name their columns.
bool SameExpression(const Node& a, const Node& b, const Scope& scope);

inline bool IsCallOf(const Node& node, std::string_view function) {
  return node.form == Node::Form::kCall && node.text == function;
}

}  // namespace ladle::hive::analysis
