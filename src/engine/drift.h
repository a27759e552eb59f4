// How the columns of a source differ from those of a table that is to take its rows.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/summary.h"
#include "values/type.h"

namespace ladle {

class Drift {
 public:
  // Columns go together by name, in any letter case.
  Drift(const Schema& source, const Schema& table);

  // The source's columns that the table lacks.
  const std::vector<size_t>& added() const { return added_; }
  bool has_missing() const { return !missing_.empty(); }

  // Adds the difference to a refusal of the columns, and tells of --evolve if that would help.
  Status Explain(const Status& refusal) const;

  // Refuses what adding columns would not settle. The table `needs_all` if no column has a default.
  Status CheckEvolvable(std::string_view table, bool needs_all) const;

 private:
  std::string Text() const;

  std::vector<size_t> added_;
  // In words.
  std::vector<std::string> gained_;
  std::vector<std::string> missing_;
  std::vector<std::string> retyped_;
};

// For columns that are added in the commit of the rows.
void NoteGained(std::span<const std::string> columns, std::string_view table, Summary& summary);

// For those that a server has added for good, although the job may yet fail.
void NoteGainedAhead(std::span<const std::string> columns, std::string_view table,
                     Summary& summary);

// Adds any such note to the failure of a job, whose summary nobody will read. Empties the summary.
Status WithGainedAhead(const Status& failure, Summary& summary);

}  // namespace ladle
