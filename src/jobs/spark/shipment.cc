#include "jobs/spark/shipment.h"

#include <chrono>
#include <map>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <arrow/config.h>
#include <arrow/io/file.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/utsname.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/child_process.h"
#include "files/codec.h"
#include "store/lock.h"

namespace ladle::spark {
namespace {

namespace stdfs = std::filesystem;

constexpr char kDriver[] = {
#embed "driver.py"
    , 0};
constexpr char kScript[] = {
#embed "start.sh"
    , 0};
constexpr auto kKeptFor = std::chrono::days(30);

// From each name in the archive to the file that has its bytes.
using Contents = std::map<std::string, stdfs::path>;

// The libraries that came with the program are those beside Arrow's, whether in the installed
// archive or in the toolchain of a build.
Contents FindContents() {
  Dl_info arrow_library = {};
  dladdr(reinterpret_cast<void*>(&arrow::GetBuildInfo), &arrow_library);
  const stdfs::path folder = stdfs::canonical(stdfs::path(arrow_library.dli_fname).parent_path());
  std::vector<stdfs::path> loaded;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* all) {
        static_cast<std::vector<stdfs::path>*>(all)->emplace_back(library->dlpi_name);
        return 0;
      },
      &loaded);
  for (const auto& plugin : stdfs::directory_iterator(folder / "mariadb" / "plugin"))
    loaded.push_back(plugin.path());
  // Its file may have been replaced since it started.
  Contents contents = {{"bin/ladle", fmt::format("/proc/{}/exe", getpid())}};
  for (const stdfs::path& file : loaded) {
    if (!file.has_parent_path()) continue;
    const stdfs::path within = stdfs::canonical(file.parent_path()).lexically_relative(folder);
    if (*within.begin() != "..")
      contents[("lib" / within / file.filename()).lexically_normal()] = file;
  }
  return contents;
}

Result<std::string> HashOf(const Contents& contents) {
  XXH3_state_t state;
  XXH3_128bits_reset(&state);
  const auto add = [&](std::string_view bytes) {
    XXH3_128bits_update(&state, bytes.data(), bytes.size());
    return Status::OK();
  };
  for (const auto& [name, file] : contents) {
    const Descriptor input(open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (input.number() < 0) return SystemError("cannot read " + file.string());
    ARROW_RETURN_NOT_OK(add(name) & ReadToEnd(input, add));
  }
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

Status WriteText(const stdfs::path& file, std::string_view text) {
  ARROW_ASSIGN_OR_RAISE(const auto output, arrow::io::FileOutputStream::Open(file));
  ARROW_RETURN_NOT_OK(output->Write(text));
  return output->Close();
}

// Ladle's own gzip is many times as quick as the program of that name.
Status Archive(const stdfs::path& links, const stdfs::path& file) {
  ARROW_ASSIGN_OR_RAISE(const auto raw, arrow::io::FileOutputStream::Open(file));
  const Descriptor to_sync(dup(raw->file_descriptor()));
  ARROW_ASSIGN_OR_RAISE(const auto packed, Compress(Codec::kGzip, raw));
  ARROW_ASSIGN_OR_RAISE(Pipe pipe, Pipe::Open());
  ARROW_ASSIGN_OR_RAISE(const auto tar,
                        ChildProcess::Start({.program = "tar",
                                             .words = {"tar", "-chf", "-", "-C", links, "."},
                                             .output = pipe.writing.number()}));
  pipe.writing = Descriptor();
  ARROW_RETURN_NOT_OK(
      ReadToEnd(pipe.reading, [&](std::string_view bytes) { return packed->Write(bytes); }));
  if (const int code = tar->Wait(); code != 0) return Error("tar failed with exit code {}", code);
  ARROW_RETURN_NOT_OK(packed->Close());
  return fsync(to_sync.number()) == 0 ? Status::OK() : SystemError("cannot write the archive");
}

// The archive comes last, so a folder that has it is whole.
Status Pack(const Contents& contents, const Shipment& shipment) {
  const stdfs::path folder = shipment.archive.parent_path();
  const stdfs::path links = folder / "links";
  stdfs::remove_all(folder);
  std::string listing;
  for (const auto& [name, file] : contents) {
    stdfs::create_directories((links / name).parent_path());
    stdfs::create_symlink(stdfs::absolute(file), links / name);
    listing += name + "\n";
  }
  ARROW_RETURN_NOT_OK(WriteText(links / "contents", listing));
  ARROW_RETURN_NOT_OK(WriteText(shipment.driver, kDriver));
  ARROW_RETURN_NOT_OK(WriteText(shipment.script, kScript));
  ARROW_RETURN_NOT_OK(Archive(links, folder / "unfinished"));
  stdfs::remove_all(links);
  stdfs::rename(folder / "unfinished", shipment.archive);
  return Status::OK();
}

void RemoveUnused(const stdfs::path& top) {
  const auto oldest = stdfs::file_time_type::clock::now() - kKeptFor;
  for (const auto& entry : stdfs::directory_iterator(top)) {
    if (entry.is_directory() && entry.last_write_time() < oldest) stdfs::remove_all(entry);
  }
}

}  // namespace

Result<Shipment> PackProgram(const stdfs::path& home) try {
  const Contents contents = FindContents();
  ARROW_ASSIGN_OR_RAISE(const std::string hash, HashOf(contents));
  utsname system = {};
  uname(&system);
  const stdfs::path top = home / "spark";
  const stdfs::path folder = top / hash;
  // Spark itself would unpack a file with an archive's extension, for every application.
  Shipment shipment = {.driver = folder / "ladle_driver.py",
                       .script = folder / "start-ladle.sh",
                       .archive = folder / fmt::format("ladle-{}-{}", system.machine, hash)};
  stdfs::create_directories(top);
  ARROW_ASSIGN_OR_RAISE(const auto lock, Lock::Take(top / "lock", Lock::Mode::kExclusive));
  if (!stdfs::exists(shipment.archive)) ARROW_RETURN_NOT_OK(Pack(contents, shipment));
  stdfs::last_write_time(folder, stdfs::file_time_type::clock::now());
  RemoveUnused(top);
  return shipment;
} catch (const stdfs::filesystem_error& error) {
  return Error("{}: {}", error.path1().string(), error.code().message());
}

}  // namespace ladle::spark
