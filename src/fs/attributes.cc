#include "fs/attributes.h"

#include "fs/file_systems.h"

namespace ladle {
namespace {

Status AddUsage(const Location& place, const Entry& entry, Usage& usage) {
  if (!entry.is_directory()) {
    ++usage.files;
    usage.bytes += entry.size;
    usage.bytes_with_replicas += entry.size * entry.replication;
    return Status::OK();
  }
  ++usage.directories;
  ARROW_ASSIGN_OR_RAISE(const std::vector<Entry> children, place.List());
  for (const Entry& child : children) {
    if (child.name.starts_with(kStagingPrefix) || (child.is_link && child.is_directory())) continue;
    ARROW_RETURN_NOT_OK(AddUsage(place.Child(child.name), child, usage));
  }
  return Status::OK();
}

}  // namespace

Result<Usage> CountUsage(const Location& place) {
  ARROW_ASSIGN_OR_RAISE(const Entry entry, place.Stat());
  Usage usage;
  if (entry.exists()) ARROW_RETURN_NOT_OK(AddUsage(place, entry, usage));
  return usage;
}

}  // namespace ladle
