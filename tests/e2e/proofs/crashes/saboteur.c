// Preloaded into the program, this lists the steps that it takes, and spoils one of them. A step is
// a call that changes a file under SABOTAGE_ROOT, or that sends to a server.
//
//   SABOTAGE_TRACE  the file that gets a line for each step: its kind, a tab, and its place
//   SABOTAGE        "FAULT N KIND": what happens at the Nth step of that kind, or of any for "*"
//   SABOTAGE_NFS    if set, directories cannot be exchanged
#define _GNU_SOURCE
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <dlfcn.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(name)                                \
  ({                                              \
    static void* _Atomic found;                   \
    if (!found) found = dlsym(RTLD_NEXT, #name);  \
    (__typeof__(&name))found;                     \
  })

enum { kRenameat2 = 316, kMostDescriptors = 4096, kShownBytes = 160 };

static const char* root;
static int trace = -1;
static char fault[16], wanted_kind[64];
static atomic_int steps_to_go;
static atomic_bool is_full;
static atomic_bool loses_answer[kMostDescriptors], is_in_request[kMostDescriptors];

__attribute__((constructor)) static void Start(void) {
  trace = REAL(open)(getenv("SABOTAGE_TRACE"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  int nth = 0;
  if (getenv("SABOTAGE")) sscanf(getenv("SABOTAGE"), "%15s %d %63[^\n]", fault, &nth, wanted_kind);
  steps_to_go = nth;
  root = getenv("SABOTAGE_ROOT");
}

static bool Is(const char* name) { return strcmp(fault, name) == 0; }

// Whether the fault is due.
static bool Step(const char* call, const char* area, const char* place) {
  char kind[64], line[PATH_MAX + 80];
  snprintf(kind, sizeof kind, "%s %s", call, area);
  const bool counts = strcmp(wanted_kind, kind) == 0 || strcmp(wanted_kind, "*") == 0;
  const bool is_due = counts && --steps_to_go == 0;
  const int size = snprintf(line, sizeof line, "%s%s\t%s\n", is_due ? "!" : "", kind, place);
  REAL(write)(trace, line, size);
  if (is_due && Is("kill")) {
    kill(getpid(), SIGKILL);
    pause();
  }
  return is_due;
}

// Sets errno if the call is to fail.
static bool Fails(const char* call, const char* path, int error) {
  if (!root || (path[0] == '/' && strncmp(path, root, strlen(root)) != 0)) return false;
  const char* area = strstr(path, "/ladle.db") ? "store" : strstr(path, "/locks") ? "lock" : "file";
  const bool is_due = Step(call, area, path);
  if (is_due && Is("full")) is_full = true;
  if (!is_due && !(is_full && error == ENOSPC)) return false;
  errno = error;
  return true;
}

static bool FailsOn(const char* call, int descriptor, int error) {
  char link[32], path[PATH_MAX] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  return readlink(link, path, sizeof path - 1) > 0 && path[0] == '/' && Fails(call, path, error);
}

static bool FailsToOpen(const char* path, int flags) {
  const bool creates = (flags & O_CREAT) != 0 && access(path, F_OK) != 0;
  return (creates || (flags & O_TRUNC) != 0) && Fails("create", path, ENOSPC);
}

// Requests of S3, HDFS and the metastore that change nothing.
static bool OnlyLooks(const char* text) {
  static const char* const kWords[] = {"GET /",      "HEAD /",           "getFileInfo", "get_",
                                       "getListing", "getServerDefaults", "getAclStatus",
                                       "getBlockLocations", "getLocatedFileInfo"};
  for (size_t i = 0; i < sizeof kWords / sizeof *kWords; ++i) {
    if (strstr(text, kWords[i])) return true;
  }
  return false;
}

static void Sends(int socket, const void* data, size_t size) {
  struct sockaddr_storage peer;
  socklen_t peer_size = sizeof peer;
  if (!root || socket >= kMostDescriptors || getpeername(socket, (void*)&peer, &peer_size) != 0 ||
      (peer.ss_family != AF_INET && peer.ss_family != AF_INET6)) {
    return;
  }
  char text[kShownBytes + 1] = "";
  for (size_t i = 0; i < size && i < kShownBytes; ++i) {
    const unsigned char byte = ((const unsigned char*)data)[i];
    text[i] = byte < 128 && isprint(byte) ? byte : '.';
  }
  // Calls to a NameNode go side by side on one connection.
  const bool goes_on = atomic_exchange(&is_in_request[socket], true) && !strstr(text, "Protocol");
  if (!Step(goes_on ? "more" : OnlyLooks(text) ? "ask" : "send", "server", text)) return;
  if (Is("lose")) {
    loses_answer[socket] = true;
  } else {
    shutdown(socket, SHUT_RDWR);
  }
}

static ssize_t Received(int socket, ssize_t size) {
  if (size <= 0 || socket >= kMostDescriptors) return size;
  is_in_request[socket] = false;
  if (!loses_answer[socket]) return size;
  shutdown(socket, SHUT_RDWR);
  errno = ECONNRESET;
  return -1;
}

#define OPEN(name)                                                       \
  int name(const char* path, int flags, ...) {                           \
    va_list rest;                                                        \
    va_start(rest, flags);                                               \
    const int mode = va_arg(rest, int);                                  \
    va_end(rest);                                                        \
    return FailsToOpen(path, flags) ? -1 : REAL(name)(path, flags, mode); \
  }
OPEN(open)
OPEN(open64)

#define WRAP(type, name, fails, parameters, arguments) \
  type name parameters { return (fails) ? -1 : REAL(name) arguments; }

// clang-format off
WRAP(int, mkostemp, Fails("create", path, ENOSPC), (char* path, int flags), (path, flags))
WRAP(int, mkdir, Fails("mkdir", path, ENOSPC), (const char* path, mode_t mode), (path, mode))
WRAP(int, rename, Fails("rename", to, ENOSPC), (const char* from, const char* to), (from, to))
WRAP(int, link, Fails("link", to, ENOSPC), (const char* from, const char* to), (from, to))
WRAP(int, remove, Fails("remove", path, EIO), (const char* path), (path))
WRAP(int, rmdir, Fails("remove", path, EIO), (const char* path), (path))
WRAP(int, unlink, access(path, F_OK) == 0 && Fails("remove", path, EIO), (const char* path), (path))
WRAP(int, unlinkat, Fails("remove", path, EIO), (int in, const char* path, int flags), (in, path, flags))
WRAP(int, fsync, FailsOn("sync", file, EIO), (int file), (file))
WRAP(int, fdatasync, FailsOn("sync", file, EIO), (int file), (file))
WRAP(int, ftruncate, FailsOn("truncate", file, EIO), (int file, off_t size), (file, size))
WRAP(int, ftruncate64, FailsOn("truncate", file, EIO), (int file, off64_t size), (file, size))
WRAP(ssize_t, pwrite, FailsOn("write", file, ENOSPC), (int file, const void* data, size_t size, off_t at), (file, data, size, at))
WRAP(ssize_t, pwrite64, FailsOn("write", file, ENOSPC), (int file, const void* data, size_t size, off64_t at), (file, data, size, at))
WRAP(ssize_t, write, (Sends(file, data, size), FailsOn("write", file, ENOSPC)), (int file, const void* data, size_t size), (file, data, size))
WRAP(ssize_t, writev, (Sends(file, parts->iov_base, parts->iov_len), FailsOn("write", file, ENOSPC)), (int file, const struct iovec* parts, int count), (file, parts, count))
WRAP(ssize_t, send, (Sends(socket, data, size), false), (int socket, const void* data, size_t size, int flags), (socket, data, size, flags))
WRAP(ssize_t, sendmsg, (Sends(socket, message->msg_iov->iov_base, message->msg_iov->iov_len), false), (int socket, const struct msghdr* message, int flags), (socket, message, flags))
// clang-format on

ssize_t recv(int socket, void* room, size_t size, int flags) {
  return Received(socket, REAL(recv)(socket, room, size, flags));
}

ssize_t read(int file, void* room, size_t size) {
  return Received(file, REAL(read)(file, room, size));
}

// Linux closes the file even if the call fails.
int close(int file) {
  if (file >= 0 && file < kMostDescriptors) loses_answer[file] = is_in_request[file] = false;
  const bool fails = (fcntl(file, F_GETFL) & O_ACCMODE) == O_WRONLY && FailsOn("close", file, EIO);
  const int closed = REAL(close)(file);
  if (fails) errno = EIO;
  return fails ? -1 : closed;
}

long syscall(long number, ...) {
  va_list rest;
  va_start(rest, number);
  long words[6];
  for (int i = 0; i < 6; ++i) words[i] = va_arg(rest, long);
  va_end(rest);
  if (number == kRenameat2 && getenv("SABOTAGE_NFS")) {
    errno = EINVAL;
    return -1;
  }
  if (number == kRenameat2 && Fails("exchange", (const char*)words[3], ENOSPC)) return -1;
  return REAL(syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
