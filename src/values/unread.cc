#include "values/unread.h"

#include <algorithm>

namespace ladle {

void Unread::NoteOthers(const Schema& stored, const Schema& wanted, bool by_position) {
  for (size_t i = 0; IsWatched() && i < stored.size(); ++i) {
    if (by_position ? i >= wanted.size() : !FindColumn(wanted, stored[i].name))
      Note(Loss::kFieldCount, "the field {}, which the table lacks", stored[i].name);
  }
}

void Unread::NoteCut(const Column& column) {
  if (IsTemporal(column.type.kind)) {
    Note(Loss::kFractions, "nanoseconds in the column {}", column.name);
  } else {
    Note({}, "text in the column {} that is longer than {}", column.name, ToString(column.type));
  }
}

void Unread::Add(Finding finding) {
  if (std::ranges::count(findings_, finding.loss, &Finding::loss) == 0)
    findings_.push_back(std::move(finding));
}

}  // namespace ladle
