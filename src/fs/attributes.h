// What `hadoop fs` can ask of a file system beyond reading and writing.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fs/file_system.h"

namespace ladle {

// Of a file, or of a directory with all that is under it.
struct Usage {
  int64_t directories = 0;
  int64_t files = 0;
  int64_t bytes = 0;
  int64_t bytes_with_replicas = 0;
  int64_t name_quota = -1;  // Negative for none.
  int64_t space_quota = -1;
};

// By listing each directory, where no server keeps count. It follows no link to a directory.
Result<Usage> CountUsage(const Location& place);

struct Capacity {
  int64_t bytes = 0;
  int64_t used_bytes = 0;
  int64_t free_bytes = 0;
};

// Set in Entry::permissions, as HDFS sets it, where a listing tells that the entry has an ACL.
inline constexpr int kHasAclBit = 1 << 12;

// As -setfacl's options: -m, -x, --set, -k and -b.
enum class AclChange { kModify, kRemoveEntries, kSet, kRemoveDefault, kRemoveAll };

// Thread-safe. Every failure names the place. An ACL's entry is spelt as Hadoop spells it:
// default:user:ann:r-x.
class Attributes {
 public:
  virtual ~Attributes() = default;

  virtual Status SetPermissions(const Location& place, int permissions) = 0;
  // An empty name leaves that one as it is.
  virtual Status SetOwner(const Location& place, const std::string& owner,
                          const std::string& group) = 0;
  // A negative time leaves that one as it is.
  virtual Status SetTimes(const Location& place, int64_t modified_nanos,
                          int64_t accessed_nanos) = 0;
  virtual Status SetReplication(const Location& file, int replication) = 0;
  virtual Result<Usage> UsageOf(const Location& place) = 0;
  // As HDFS gives them: the entries beyond the three that the permissions hold. With a mask, the
  // permissions hold that, and the group's own entry is among these.
  virtual Result<std::vector<std::string>> AclOf(const Location& place) = 0;
  virtual Status ChangeAcl(const Location& place, AclChange change,
                           const std::vector<std::string>& entries) = 0;

  // As Location::Create(), but goes on at the end of a file that exists.
  virtual Result<OutputFile> Append(const Location& file) {
    return Error("cannot append to {}; get the file, and put the whole of it", file.url);
  }
  // Of the file system that holds the place.
  virtual Result<Capacity> CapacityOf(const Location& place) {
    return Error("Ladle cannot ask {} for its capacity", place.url);
  }
  // Whether the server's own fs.trash.interval is above 0. Then -rm uses the trash, whatever the
  // client's settings say.
  virtual Result<bool> ServerKeepsTrash(const Location& /*place*/) { return false; }
  virtual Result<bool> IsInSafeMode(const Location& place) {
    return Error("Ladle cannot ask {} whether it is in safe mode", place.url);
  }
};

}  // namespace ladle
