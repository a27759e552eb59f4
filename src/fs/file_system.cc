#include "fs/file_system.h"

#include <algorithm>

#include "base/interrupt.h"
#include "base/parallel.h"
#include "fs/local.h"
#include "fs/pieces.h"
#include "fs/url.h"

namespace ladle {
namespace {

Result<std::vector<Entry>> InOrder(Result<std::vector<Entry>> entries) {
  if (entries.ok()) std::ranges::sort(*entries, {}, &Entry::name);
  return entries;
}

Status Stream(const Location& from, const Location& to, const std::stop_token& stop) {
  ARROW_ASSIGN_OR_RAISE(const InputFile in, from.Open());
  const bool is_download = !from.IsLocal() && to.file_system == LocalFileSystem();
  ARROW_ASSIGN_OR_RAISE(const OutputFile out, is_download ? CreateDownload(to) : to.Create());
  ARROW_RETURN_NOT_OK(ReadPieces(*in, from.url, [&](std::string_view piece) {
    ARROW_RETURN_NOT_OK(CheckStop(stop));
    return out->Write(piece);
  }));
  return out->Close();
}

}  // namespace

Location Location::Child(std::string_view name) const {
  const auto join = [name](const std::string& parent) {
    return fmt::format("{}{}{}", parent, parent.ends_with('/') ? "" : "/", name);
  };
  return {file_system, join(path), join(url)};
}

Location Location::Parent() const {
  if (IsRoot()) return *this;
  const size_t name_size = Name().size();
  const size_t slash_size = UrlPath().size() == name_size + 1 ? 0 : 1;
  return {file_system, path.substr(0, std::max<size_t>(path.size() - name_size - 1, 1)),
          url.substr(0, url.size() - name_size - slash_size)};
}

std::string Location::Name() const { return url.substr(url.rfind('/') + 1); }

std::string_view Location::UrlPath() const { return Url::Parse(url).path; }

bool Location::IsLocal() const { return file_system->is_local(); }

Result<Entry> Location::Stat() const { return file_system->Stat(*this); }

Result<std::vector<Entry>> Location::List() const { return InOrder(file_system->List(*this)); }

Result<std::vector<Entry>> Location::ListTree() const {
  return InOrder(file_system->ListTree(*this));
}

Status Location::MakeDirectory() const { return file_system->MakeDirectory(*this); }

Status Location::MoveTo(const Location& target) const { return file_system->MoveTo(*this, target); }

Status Location::Remove() const { return file_system->Remove(*this); }

Result<InputFile> Location::Open() const { return file_system->Open(*this); }

Result<OutputFile> Location::Create() const { return file_system->Create(*this); }

Result<bool> Location::CreateNew(std::string_view bytes) const {
  return file_system->CreateNew(*this, bytes);
}

Status Location::CopyTo(const Location& target, const std::stop_token& stop) const {
  return file_system == target.file_system ? file_system->CopyTo(*this, target, stop)
                                           : Stream(*this, target, stop);
}

Result<bool> FileSystem::CreateNew(const Location& file, std::string_view bytes) {
  ARROW_ASSIGN_OR_RAISE(const Entry present, Stat(file));
  if (present.exists()) return false;
  ARROW_ASSIGN_OR_RAISE(const OutputFile out, Create(file));
  ARROW_RETURN_NOT_OK(out->Write(bytes));
  ARROW_RETURN_NOT_OK(out->Close());
  return true;
}

Status FileSystem::CopyTo(const Location& from, const Location& to, const std::stop_token& stop) {
  return Stream(from, to, stop);
}

// A level at a time, so that on a server the listings of each go side by side.
Result<std::vector<Entry>> FileSystem::ListTree(const Location& directory) {
  std::vector<Entry> files;
  for (std::vector<std::string> level = {""}; !level.empty();) {
    std::vector<std::vector<Entry>> listings(level.size());
    ARROW_RETURN_NOT_OK(ForEachIndex(level.size(), !is_local(), [&](size_t i) {
      return List(level[i].empty() ? directory : directory.Child(level[i])).Value(&listings[i]);
    }));
    const std::vector<std::string> parents = std::exchange(level, {});
    for (size_t i = 0; i < parents.size(); ++i) {
      for (Entry& entry : listings[i]) {
        if (!parents[i].empty()) entry.name = fmt::format("{}/{}", parents[i], entry.name);
        if (entry.is_directory()) {
          level.push_back(std::move(entry.name));
        } else {
          files.push_back(std::move(entry));
        }
      }
    }
  }
  return files;
}

}  // namespace ladle
