#include "fs/s3/s3.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <utility>

#include "base/strings.h"
#include "fs/ranged_input.h"
#include "fs/s3/bucket.h"
#include "fs/s3/upload.h"
#include "fs/s3/upload_note.h"

namespace ladle::s3 {
namespace {

// What s3a reports.
constexpr int64_t kBlockBytes = int64_t{32} << 20;
// How s3n and EMR mark a directory.
constexpr std::string_view kOldMarker = "_$folder$";

std::string KeyOf(const Location& place) { return place.path.substr(1); }
std::string PrefixOf(const Location& directory) {
  return directory.path == "/" ? "" : KeyOf(directory) + "/";
}

bool IsMarker(std::string_view key) { return key.ends_with('/') || key.ends_with(kOldMarker); }

// A key such as a/../../b would lead a copy out of its target.
Status CheckSpellable(std::string_view relative) {
  for (const std::string_view name : SplitOn(relative, '/')) {
    if (name.empty() || name == "." || name == ".." || name.find('\0') != name.npos) {
      return Error("no path can spell the key {} there; rename or remove it with another tool",
                   Shown(relative));
    }
  }
  return Status::OK();
}

std::vector<std::string> KeysOf(std::span<const Object> objects) {
  std::vector<std::string> keys;
  for (const Object& object : objects) keys.push_back(object.key);
  return keys;
}

// For the old releases of Hadoop that take a marked directory for an empty one.
Status DropMarkersAbove(Bucket& bucket, const std::string& key) {
  if (bucket.options().keeps_markers) return Status::OK();
  std::vector<std::string> markers;
  for (size_t slash = key.find('/'); slash < key.size() - 1; slash = key.find('/', slash + 1)) {
    markers.push_back(key.substr(0, slash + 1));
  }
  return bucket.Delete(markers);
}

class S3 final : public FileSystem {
 public:
  S3(Options options, std::string user)
      : bucket_(Bucket::Make(std::move(options))), user_(std::move(user)) {}

  bool has_renames() const override { return false; }

  Result<Entry> Stat(const Location& place) override {
    return At("cannot look at " + place.url, Look(place));
  }

  Result<std::vector<Entry>> List(const Location& directory) override {
    return At("cannot list " + directory.url, Entries(directory, /*is_deep=*/false));
  }

  Result<std::vector<Entry>> ListTree(const Location& directory) override {
    return At("cannot list " + directory.url, Entries(directory, /*is_deep=*/true));
  }

  Status MakeDirectory(const Location& directory) override {
    return At("cannot create " + directory.url, Mark(directory));
  }

  Status MoveTo(const Location& from, const Location& to) override {
    return At(fmt::format("cannot move {} to {}", from.url, to.url), Move(from, to));
  }

  Status Remove(const Location& place) override {
    return At("cannot remove " + place.url, Erase(place));
  }

  Result<InputFile> Open(const Location& file) override {
    ARROW_ASSIGN_OR_RAISE(const Object object, At("cannot read " + file.url, FindFile(file)));
    return RangedInput(file.url, object.size, bucket_->retrier(),
                       [bucket = bucket_, object](int64_t offset, int64_t length) {
                         return bucket->Get(object, offset, length);
                       });
  }

  Result<OutputFile> Create(const Location& file) override {
    ARROW_RETURN_NOT_OK(At("cannot create " + file.url, CheckNoDirectory(file)));
    return Upload(
        bucket_, KeyOf(file), file.url,
        [bucket = bucket_, key = KeyOf(file)] { return DropMarkersAbove(*bucket, key); },
        NoteFor(file, KeyOf(file)));
  }

  Result<bool> CreateNew(const Location& file, std::string_view bytes) override {
    return At("cannot create " + file.url, Claim(file, bytes));
  }

  Status CopyTo(const Location& from, const Location& to, const std::stop_token& stop) override {
    const std::string what = fmt::format("cannot copy {} to {}", from.url, to.url);
    ARROW_ASSIGN_OR_RAISE(const Object object, At(what, FindFile(from)));
    return At(what, CopyFile(object, to, stop));
  }

  void NoteUploadOf(const Location& file, const Location& staging) {
    const std::scoped_lock lock(mutex_);
    notes_[file.path] = PrefixOf(staging);
  }

 private:
  std::string NoteFor(const Location& file, const std::string& otherwise) {
    const std::scoped_lock lock(mutex_);
    const auto chosen = notes_.extract(file.path);
    return chosen ? chosen.mapped() : otherwise;
  }

  Entry FileEntry(std::string name, const Object& object) const {
    return {.kind = Entry::Kind::kFile,
            .name = std::move(name),
            .size = object.size,
            .modified_nanos = object.modified_seconds * 1'000'000'000,
            .owner = user_,
            .group = user_,
            .permissions = 0666,
            .block_size = kBlockBytes,
            .identity = object.etag};
  }

  // It has no time of its own, and s3a gives the present one.
  Entry DirectoryEntry(std::string name) const {
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    return {.kind = Entry::Kind::kDirectory,
            .name = std::move(name),
            .modified_nanos = now.count(),
            .owner = user_,
            .group = user_,
            .permissions = 0777};
  }

  Status ForEachPage(ListRequest request, const std::function<Status(Page&)>& take) {
    do {
      ARROW_ASSIGN_OR_RAISE(Page page, bucket_->List(request));
      request.token = page.next_token;
      ARROW_RETURN_NOT_OK(take(page));
    } while (!request.token.empty());
    return Status::OK();
  }

  Result<bool> IsDirectory(const Location& place) {
    // In a bucket with versions, a page can be empty and still not be the last.
    ListRequest request = {.prefix = PrefixOf(place), .is_deep = false, .most = 2};
    do {
      ARROW_ASSIGN_OR_RAISE(const Page page, bucket_->List(request));
      if (request.prefix.empty() || !page.objects.empty() || !page.prefixes.empty()) return true;
      request.token = page.next_token;
    } while (!request.token.empty());
    return false;
  }

  Status CheckNoDirectory(const Location& place) {
    ARROW_ASSIGN_OR_RAISE(const bool is_directory, IsDirectory(place));
    return is_directory ? Error("a directory is in the way; remove it") : Status::OK();
  }

  Result<std::optional<Object>> Find(const Location& place) {
    if (place.path == "/") return std::nullopt;
    auto found = bucket_->Find(KeyOf(place));
    if (found.ok()) return found;
    // Unlike that answer, a listing's says what is wrong. It may also tell the bucket's region.
    ARROW_RETURN_NOT_OK(IsDirectory(place));
    return bucket_->Find(KeyOf(place));
  }

  Result<Entry> Look(const Location& place) {
    ARROW_ASSIGN_OR_RAISE(const auto object, Find(place));
    if (object) return FileEntry(place.Name(), *object);
    ARROW_ASSIGN_OR_RAISE(const bool is_directory, IsDirectory(place));
    return is_directory ? DirectoryEntry(place.Name()) : Entry{.name = place.Name()};
  }

  Result<Object> FindFile(const Location& file) {
    ARROW_ASSIGN_OR_RAISE(const auto object, Find(file));
    if (object) return *object;
    ARROW_ASSIGN_OR_RAISE(const bool is_directory, IsDirectory(file));
    return Error("{}", is_directory ? "it is a directory" : "there is no such file");
  }

  Result<std::vector<Entry>> Entries(const Location& directory, bool is_deep) {
    const std::string prefix = PrefixOf(directory);
    std::vector<Entry> entries;
    ARROW_RETURN_NOT_OK(ForEachPage({.prefix = prefix, .is_deep = is_deep}, [&](const Page& page) {
      for (const Object& object : page.objects) {
        if (IsMarker(object.key)) continue;
        entries.push_back(FileEntry(object.key.substr(prefix.size()), object));
      }
      for (const std::string& below : page.prefixes) {
        entries.push_back(
            DirectoryEntry(below.substr(prefix.size(), below.size() - prefix.size() - 1)));
      }
      return Status::OK();
    }));
    for (const Entry& entry : entries) ARROW_RETURN_NOT_OK(CheckSpellable(entry.name));
    return entries;
  }

  Status Mark(const Location& directory) {
    ARROW_ASSIGN_OR_RAISE(Entry nearest, Look(directory));
    if (nearest.is_directory()) return Status::OK();
    Location place = directory;
    while (!nearest.exists()) {
      place = place.Parent();
      // A policy may allow nothing above some prefix.
      nearest = Look(place).ValueOr(DirectoryEntry(""));
    }
    if (nearest.is_file()) return Error("{} is a file; remove it", place.url);
    ARROW_RETURN_NOT_OK(bucket_->Put(PrefixOf(directory), Spool()));
    return DropMarkersAbove(*bucket_, PrefixOf(directory));
  }

  // A directory with no marker would vanish with the last thing in it. As in s3a, it is no failure
  // if a policy forbids this.
  void KeepParentOf(const Location& gone) {
    const Location parent = gone.Parent();
    if (!IsDirectory(parent).ValueOr(true)) std::ignore = bucket_->Put(PrefixOf(parent), Spool());
  }

  Result<bool> Claim(const Location& file, std::string_view bytes) {
    ARROW_ASSIGN_OR_RAISE(const Entry present, Look(file));
    if (present.exists()) return false;
    Spool body;
    ARROW_RETURN_NOT_OK(body.Append(bytes));
    return bucket_->PutIfAbsent(KeyOf(file), body);
  }

  Status CopyFile(const Object& from, const Location& to, const std::stop_token& stop) {
    ARROW_RETURN_NOT_OK(CheckNoDirectory(to));
    ARROW_RETURN_NOT_OK(CopyObject(*bucket_, from, KeyOf(to), stop, NoteFor(to, from.key)));
    return DropMarkersAbove(*bucket_, KeyOf(to));
  }

  Status Move(const Location& from, const Location& to) {
    ARROW_ASSIGN_OR_RAISE(const auto file, Find(from));
    if (file && from.path == to.path) return Status::OK();
    if (file) {
      ARROW_RETURN_NOT_OK(CopyFile(*file, to, {}));
      ARROW_RETURN_NOT_OK(bucket_->Delete({&file->key, 1}));
    } else {
      ARROW_RETURN_NOT_OK(MoveDirectory(from, to));
    }
    KeepParentOf(from);
    return Status::OK();
  }

  // Nothing is deleted until everything has been copied.
  Status MoveDirectory(const Location& from, const Location& to) {
    const std::string prefix = PrefixOf(from);
    if (PrefixOf(to).starts_with(prefix)) return Error("a directory cannot move into itself");
    ARROW_ASSIGN_OR_RAISE(const Entry in_the_way, Look(to));
    if (in_the_way.exists()) return Error("the target exists; remove it");
    std::vector<Object> objects;
    ARROW_RETURN_NOT_OK(ForEachPage({prefix}, [&](Page& page) {
      std::ranges::move(page.objects, std::back_inserter(objects));
      return Status::OK();
    }));
    if (objects.empty()) return Error("there is no such file or directory");
    ARROW_RETURN_NOT_OK(InParallel(objects.size(), [&](size_t index) {
      const Object& object = objects[index];
      const std::string key = PrefixOf(to) + object.key.substr(prefix.size());
      const bool is_marker = key.ends_with('/') && object.size == 0;
      return is_marker ? bucket_->Put(key, Spool()) : CopyObject(*bucket_, object, key, {});
    }));
    ARROW_RETURN_NOT_OK(DropMarkersAbove(*bucket_, PrefixOf(to)));
    return bucket_->Delete(KeysOf(objects));
  }

  Status Erase(const Location& place) {
    ARROW_ASSIGN_OR_RAISE(const auto file, Find(place));
    bool has_existed = file.has_value();
    if (file) {
      AbortIfNote(*bucket_, *file);
      ARROW_RETURN_NOT_OK(bucket_->Delete({&file->key, 1}));
    } else {
      ARROW_RETURN_NOT_OK(ForEachPage({PrefixOf(place)}, [&](const Page& page) {
        has_existed = has_existed || !page.objects.empty();
        for (const Object& object : page.objects) AbortIfNote(*bucket_, object);
        return bucket_->Delete(KeysOf(page.objects));
      }));
      AbortUploadsUnder(*bucket_, PrefixOf(place));
    }
    if (has_existed) KeepParentOf(place);
    return Status::OK();
  }

  const std::shared_ptr<Bucket> bucket_;
  const std::string user_;
  std::mutex mutex_;
  std::map<std::string, std::string> notes_;
};

}  // namespace

void NoteUploadOf(const Location& file, const Location& staging) {
  if (auto* s3 = dynamic_cast<S3*>(file.file_system.get())) s3->NoteUploadOf(file, staging);
}

Result<std::shared_ptr<FileSystem>> OpenFileSystem(const Remote& remote) {
  ARROW_ASSIGN_OR_RAISE(Options options, Options::Of(remote));
  return std::make_shared<S3>(std::move(options), remote.user);
}

}  // namespace ladle::s3
