#include "hbase/survey.h"

#include "base/strings.h"

namespace ladle::hbase {
namespace {

constexpr size_t kMostColumns = 2000;

}  // namespace

Status Survey::Take(const Gateway& model, const Scan& scan, const std::vector<KeyRange>& regions,
                    int readers) {
  pages_.resize(regions.size());
  return InParallel(model, regions.size(), readers, [&](Gateway& gateway, size_t region) {
    Scan own = scan;
    own.range = regions[region];
    return ForEachPage(gateway, std::move(own), [&](const Page& page) {
      ARROW_RETURN_NOT_OK(Note(page));
      return file_.Append(page.packed()).Value(&pages_[region].emplace_back());
    });
  });
}

Status Survey::Note(const Page& page) {
  const std::scoped_lock lock(mutex_);
  rows_ += std::ssize(page.rows());
  for (const Row& row : page.rows()) {
    keys_are_text_ = keys_are_text_ && IsUtf8(row.key);
    // A row's cells mostly come in the map's order, with none left out.
    auto next = cells_.begin();
    for (const Cell& cell : row.cells) {
      if (next == cells_.end() || next->first != cell.name)
        next = cells_.try_emplace(std::string(cell.name)).first;
      Traits& traits = next++->second;
      traits.is_text = traits.is_text && IsUtf8(cell.value);
      traits.repeats_key = traits.repeats_key && cell.value == row.key;
    }
    if (cells_.size() > kMostColumns) {
      return Error("the table has more than {} columns; name those to read, with --family NAME=A,B",
                   kMostColumns);
    }
  }
  return Status::OK();
}

Status Survey::Load(size_t region, size_t index, Page& page) const {
  page.Clear();
  return index < pages_[region].size() ? page.Load(file_, pages_[region][index]) : Status::OK();
}

}  // namespace ladle::hbase
