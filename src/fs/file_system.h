// A place, and the few calls that every file system answers.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/io/interfaces.h>

#include "base/status.h"

namespace ladle {

class Attributes;
class FileSystem;
struct Remote;

// What is at a path. For a symbolic link it is what that leads to, and kOther if that is missing.
struct Entry {
  enum class Kind { kMissing, kFile, kDirectory, kOther };

  Kind kind = Kind::kMissing;
  std::string name;
  bool is_link = false;
  int64_t size = 0;
  int64_t modified_nanos = 0;
  int64_t accessed_nanos = 0;
  std::string owner;
  std::string group;
  int permissions = 0;
  int replication = 1;
  int64_t block_size = 0;
  // Differs for a file that takes this one's place. Empty where the file system does not tell.
  std::string identity;

  bool exists() const { return kind != Kind::kMissing; }
  bool is_file() const { return kind == Kind::kFile; }
  bool is_directory() const { return kind == Kind::kDirectory; }
};

// Reads are positional and thread-safe, and come short only at the end of the file.
using InputFile = std::shared_ptr<arrow::io::RandomAccessFile>;
// The data is durable once Close() returns. Without that, a part of it may be left. Write large
// pieces, as nothing need be buffered. Tell() counts what was written, also after Close().
using OutputFile = std::shared_ptr<arrow::io::OutputStream>;

// A file or directory, which need not exist. Every failure of its calls names it.
struct Location {
  std::shared_ptr<FileSystem> file_system;
  // As `file_system` takes it: absolute and normalised, with no slash at the end. For the embedded
  // file system too, it is a path on this machine.
  std::string path;
  // With its scheme: what messages show, and what steps and the catalog store.
  // FileSystems::Resolve() gives this location back for it.
  std::string url;

  Location Child(std::string_view name) const;
  Location Parent() const;  // The root is its own parent.
  std::string Name() const;
  // The URL without its scheme and authority: /user/etl/orders.
  std::string_view UrlPath() const;
  bool IsRoot() const { return UrlPath() == "/"; }
  // Whether `path` is one that this machine's own calls take.
  bool IsLocal() const;

  Result<Entry> Stat() const;
  // In name order. Empty if there is no such directory.
  Result<std::vector<Entry>> List() const;
  // All but the directories, at any depth, in order. Their names are relative paths.
  Result<std::vector<Entry>> ListTree() const;
  // With its parents. It may exist.
  Status MakeDirectory() const;
  // On one file system, into a directory that exists. A file replaces a file, and anything else
  // in the way is an error.
  Status MoveTo(const Location& target) const;
  // A file or a whole directory, if it exists.
  Status Remove() const;
  Result<InputFile> Open() const;
  // Creates or empties a file, whose directory must exist.
  Result<OutputFile> Create() const;
  // Writes a small file unless the name is taken, and tells whether it did. Of callers on any
  // number of hosts, only one does. Others may see it empty at first.
  Result<bool> CreateNew(std::string_view bytes) const;
  // A file, to any file system. It replaces a file, and the directory must exist.
  Status CopyTo(const Location& target, const std::stop_token& stop = {}) const;
};

// Thread-safe. Each call is that of Location with the same name, which says what it promises.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  virtual bool is_local() const { return false; }
  // Whether MoveTo() is one step. Where it is not, it copies and removes, file by file.
  virtual bool has_renames() const { return true; }

  virtual Result<Entry> Stat(const Location& place) = 0;
  // In any order.
  virtual Result<std::vector<Entry>> List(const Location& directory) = 0;
  // In any order. Override it where that takes fewer calls than walking does.
  virtual Result<std::vector<Entry>> ListTree(const Location& directory);
  virtual Status MakeDirectory(const Location& directory) = 0;
  virtual Status MoveTo(const Location& from, const Location& to) = 0;
  virtual Status Remove(const Location& place) = 0;
  virtual Result<InputFile> Open(const Location& file) = 0;
  virtual Result<OutputFile> Create(const Location& file) = 0;
  // This one looks and then writes. A file system that hosts share must make that one step, as
  // commits take turns by it.
  virtual Result<bool> CreateNew(const Location& file, std::string_view bytes);
  // Within this file system. Override it where the server can copy.
  virtual Status CopyTo(const Location& from, const Location& to, const std::stop_token& stop);

  // Null where files have no owners or permissions. It lives as long as the file system.
  virtual Attributes* attributes() { return nullptr; }

  // What it was made from. Null unless it is on other machines.
  std::shared_ptr<const Remote> remote;
};

}  // namespace ladle
