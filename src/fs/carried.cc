#include "fs/carried.h"

#include <map>
#include <mutex>

#include "fs/remote.h"
#include "fs/s3/s3.h"
#include "net/carried.h"

namespace ladle {
namespace {

// Of the whole process.
struct Known {
  std::mutex mutex;
  std::map<std::shared_ptr<const Remote>, std::string> packed;
  std::map<std::string, std::shared_ptr<FileSystem>> unpacked;
  std::vector<Location> made;
};

// Never destroyed, so that no exit waits for a server.
Known& TheKnown() {
  static auto* const kKnown = new Known();
  return *kKnown;
}

class Noting final : public FileSystem {
 public:
  explicit Noting(std::shared_ptr<FileSystem> inner) : inner_(std::move(inner)) {}

  bool has_renames() const override { return inner_->has_renames(); }
  Result<Entry> Stat(const Location& place) override { return Inner(place).Stat(); }
  Result<std::vector<Entry>> List(const Location& place) override { return Inner(place).List(); }
  Status MakeDirectory(const Location& place) override { return Noted(place).MakeDirectory(); }
  Status MoveTo(const Location& from, const Location& to) override {
    return Inner(from).MoveTo(Noted(to));
  }
  Status Remove(const Location& place) override { return Inner(place).Remove(); }
  Result<InputFile> Open(const Location& file) override { return Inner(file).Open(); }
  Result<OutputFile> Create(const Location& file) override { return Noted(file).Create(); }

 private:
  Location Inner(const Location& place) const { return {inner_, place.path, place.url}; }

  Location Noted(const Location& place) const {
    const std::scoped_lock lock(TheKnown().mutex);
    return TheKnown().made.emplace_back(Inner(place));
  }

  std::shared_ptr<FileSystem> inner_;
};

Result<std::string> PackFileSystem(const Location& place) {
  ARROW_RETURN_NOT_OK(CheckShared(place));
  const std::shared_ptr<const Remote>& remote = place.file_system->remote;
  const std::scoped_lock lock(TheKnown().mutex);
  std::string& packed = TheKnown().packed[remote];
  if (!packed.empty()) return packed;
  ARROW_ASSIGN_OR_RAISE(const Remote whole,
                        remote->scheme.starts_with("s3") ? s3::SelfContained(*remote) : *remote);
  ARROW_ASSIGN_OR_RAISE(packed, Pack(whole));
  return packed;
}

Result<std::shared_ptr<FileSystem>> UnpackFileSystem(const std::string& packed) {
  const std::scoped_lock lock(TheKnown().mutex);
  std::shared_ptr<FileSystem>& file_system = TheKnown().unpacked[packed];
  if (file_system != nullptr) return file_system;
  Remote remote;
  ARROW_RETURN_NOT_OK(Unpack(packed, remote));
  const std::string address = fmt::format("{}://{}", remote.scheme, remote.authority);
  ARROW_ASSIGN_OR_RAISE(
      const Location root,
      RemoteRoots().RootOf(Url::Parse(address), remote.configuration, remote.user));
  return file_system = std::make_shared<Noting>(root.file_system);
}

}  // namespace

Status CheckShared(const Location& place) {
  const Remote* remote = place.file_system->remote.get();
  if (remote == nullptr) {
    return Unshareable(Error(
        "{} is {}, which Spark's workers cannot share; name a place on HDFS or S3, or run the job "
        "without Spark",
        place.url,
        place.url.starts_with("ladle:") ? "in the embedded file system" : "on this machine"));
  }
  if (remote->scheme.starts_with("s3") || !NeedsKerberos(remote->configuration))
    return Status::OK();
  return net::NoTicketForTasks(place.url);
}

void Carry(Archive& archive, Location& place) {
  std::string file_system;
  if (!archive.is_unpacking()) archive.Fail(PackFileSystem(place).Value(&file_system));
  archive.Repeated(file_system);
  CarryAll(archive, place.path, place.url);
  if (archive.is_unpacking()) archive.Fail(UnpackFileSystem(file_system).Value(&place.file_system));
}

std::vector<Location> TakeMadePlaces() {
  const std::scoped_lock lock(TheKnown().mutex);
  return std::exchange(TheKnown().made, {});
}

}  // namespace ladle
