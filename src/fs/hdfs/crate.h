// What crates/src/hdfs.rs exports. Texts end in NUL, and an object that comes out starts as null.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace ladle::hdfs::crate {

struct Client;  // Thread-safe, as is a Reader.
struct Reader;
struct Stream;
struct Writer;

// Valid during the call that is given it.
struct View {
  const char* data;
  size_t size;

  std::string_view get() const { return {data, size}; }
};

template <typename T>
struct List {
  const T* items;
  size_t size;
};

template <typename T>
struct Receiver {
  void* context;
  void (*take)(void* context, const T& item);
};

template <typename T, typename Function>
Receiver<T> ReceiveWith(Function& function) {
  return {&function, [](void* self, const T& item) { (*static_cast<Function*>(self))(item); }};
}

enum class Cause { kOther, kException, kNetwork, kTimeout, kDataNode, kLogin };

struct Failure {
  Cause cause;
  View class_name;
  View message;
};
using OnFailure = const Receiver<Failure>&;

struct FileStatus {
  View path;
  View owner;
  View group;
  int64_t size;
  int64_t modified_millis;
  int64_t accessed_millis;
  int64_t block_size;
  int32_t replication;
  uint16_t permissions;
  bool is_directory;
};

using Text = const char*;
using Setting = std::array<Text, 2>;
// A scope (access or default), a type, a name and permissions.
using AclEntry = std::array<Text, 4>;
using AclEntryView = std::array<View, 4>;

// Given back, on any thread, once the DataNodes have acknowledged it or the write has failed.
struct Loan {
  List<char> bytes;
  void* context;
  void (*give_back)(void* context);
};

// Only a client's first call contacts a server. An empty user stands for the Kerberos login.
extern "C" {
void ladle_hdfs_connect(Text url, Text user, List<Setting>, Client** out, OnFailure);
void ladle_hdfs_stat(const Client*, Text path, const Receiver<FileStatus>&, OnFailure);
void ladle_hdfs_list(const Client*, Text path, const Receiver<FileStatus>&, OnFailure);
void ladle_hdfs_make_directory(const Client*, Text path, OnFailure);
void ladle_hdfs_rename(const Client*, Text from, Text to, OnFailure);
void ladle_hdfs_remove(const Client*, Text path, OnFailure);
void ladle_hdfs_set_permissions(const Client*, Text path, int32_t permissions, OnFailure);
void ladle_hdfs_set_owner(const Client*, Text path, Text owner, Text group, OnFailure);
// In milliseconds, or -1 to leave one as it is.
void ladle_hdfs_set_times(const Client*, Text path, int64_t modified, int64_t accessed, OnFailure);
void ladle_hdfs_set_replication(const Client*, Text path, int32_t replication, OnFailure);
// In the order of Usage's fields.
void ladle_hdfs_usage(const Client*, Text path, std::array<int64_t, 6>* out, OnFailure);
void ladle_hdfs_keeps_trash(const Client*, bool* out, OnFailure);
void ladle_hdfs_acl(const Client*, Text path, const Receiver<AclEntryView>&, OnFailure);
void ladle_hdfs_modify_acl(const Client*, Text path, List<AclEntry>, OnFailure);
void ladle_hdfs_remove_acl_entries(const Client*, Text path, List<AclEntry>, OnFailure);
void ladle_hdfs_set_acl(const Client*, Text path, List<AclEntry>, OnFailure);
void ladle_hdfs_remove_default_acl(const Client*, Text path, OnFailure);
void ladle_hdfs_remove_acl(const Client*, Text path, OnFailure);

void ladle_hdfs_open(const Client*, Text path, Reader** out, int64_t* size, OnFailure);
// Of as much of the range as is in the file. It contacts no server.
void ladle_hdfs_stream(const Reader*, int64_t from, int64_t size, Stream** out, OnFailure);
// Waits for `wanted` more bytes, or for the end of the range.
void ladle_hdfs_fetch(Stream*, int64_t wanted, OnFailure);
// Of what has been fetched. It never waits.
int64_t ladle_hdfs_take(Stream*, char* out, int64_t room);

void ladle_hdfs_create(const Client*, Text path, bool replace, Writer** out, OnFailure);
void ladle_hdfs_append(const Client*, Text path, Writer** out, OnFailure);
void ladle_hdfs_recover_lease(const Client*, Text path, bool* is_closed, OnFailure);
void ladle_hdfs_write(Writer*, Loan, OnFailure);
void ladle_hdfs_close(Writer*, OnFailure);

// Each takes null too.
void ladle_hdfs_drop_client(Client*);
void ladle_hdfs_drop_reader(Reader*);
void ladle_hdfs_drop_stream(Stream*);
void ladle_hdfs_drop_writer(Writer*);
}

}  // namespace ladle::hdfs::crate
