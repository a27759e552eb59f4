#include "query/errors.h"

#include <array>
#include <string>

namespace ladle::query {
namespace {

// The C API gives no class for an error in preparing a query, and none that tells an overflow from
// other failures, so the wording has to do. The tests provoke each one.
struct Wording {
  std::string_view theirs;
  std::string_view ours;
};

constexpr std::string_view kCorrelatedOuterJoin =
    "a subquery with an outer join cannot use these columns of the query around it; join the two "
    "queries instead";

constexpr auto kWordings = std::to_array<Wording>({
    {"Out of Memory Error",
     "the query ran out of memory or of temporary disk space; allow it more, or work on fewer rows "
     "at a time"},
    {"Invalid Input Error: More than one row returned by a subquery",
     "a subquery that is used as a value gave more than one row"},
    {"Not implemented Error: Non-inner join on correlated", kCorrelatedOuterJoin},
    {"Not implemented Error: Unsupported join type for flattening", kCorrelatedOuterJoin},
    {"Out of Range Error: Overflow on abs",
     "integer overflow in abs; cast its argument to a wider type"},
    {"Conversion Error: Type INT128 with value",
     "integer overflow in a sum; cast its argument to decimal(38,0)"},
    {"Out of Range Error: Overflow in HUGEINT",
     "a sum has more than 38 digits; cast its argument to double, or to a smaller scale"},
    {"Parser Error: Max expression depth", "the query is nested too deeply; split it into steps"},
    {"Binder Error: Max expression depth", "the query is nested too deeply; split it into steps"},
    {"Parser Error: memory exhausted", "the query is nested too deeply; split it into steps"},
});

// From "Overflow in addition of INT32 (2147483647 + 1)!".
Status Overflow(std::string_view message) {
  const size_t open = message.find('(');
  const size_t close = message.rfind(')');
  const std::string_view remedy =
      "cast an operand to a wider type, such as bigint or decimal(38,0)";
  if (open == std::string_view::npos || close == std::string_view::npos) {
    return Error("integer overflow; {}", remedy);
  }
  return Error("integer overflow in {}; {}", message.substr(open + 1, close - open - 1), remedy);
}

}  // namespace

Status Reword(std::string_view message) {
  // This comes first if another thread failed between two of our calls.
  constexpr std::string_view kRelayed = "pending query result\nError: ";
  if (const size_t found = message.find(kRelayed); found != message.npos)
    message.remove_prefix(found + kRelayed.size());
  if (message.starts_with("INTERRUPT Error")) return Status::Cancelled("interrupted");
  for (const Wording& wording : kWordings) {
    if (message.starts_with(wording.theirs)) return Error("{}", wording.ours);
  }
  // What follows an empty line quotes SQL that the user never wrote.
  message = message.substr(0, message.find("\n\nLINE "));
  if (message.starts_with("Out of Range Error: Overflow")) return Overflow(message);
  // Our own functions' errors are of the first class, and the system's of the second.
  for (const std::string_view prefix : {"Invalid Input Error: ", "IO Error: "}) {
    if (message.starts_with(prefix)) return Error("{}", message.substr(prefix.size()));
  }
  return Error("the query engine failed: {}", message);
}

}  // namespace ladle::query
