#include "fs/webhdfs/webhdfs.h"

#include <atomic>
#include <utility>

#include "fs/hadoop_values.h"
#include "fs/webhdfs/attributes.h"
#include "fs/webhdfs/connection.h"
#include "fs/webhdfs/transfers.h"

namespace ladle::webhdfs {
namespace {

using nlohmann::json;

// The server applies no umask of its own. Under a default ACL it takes the second of these.
Parameters PermissionsUnder(int umask, int all) {
  return {{"permission", fmt::format("{:o}", all & ~umask)},
          {"unmaskedpermission", fmt::format("{:o}", all)}};
}

Result<Parameters> NewFileParameters(const Properties& settings, int umask) {
  Parameters parameters = PermissionsUnder(umask, 0666);
  parameters.emplace_back("createparent", "false");
  for (const auto& [name, key] :
       {std::pair("replication", "dfs.replication"), std::pair("blocksize", "dfs.blocksize")}) {
    ARROW_ASSIGN_OR_RAISE(const int64_t number, NumberOf(settings, key, 0));
    if (number > 0) parameters.emplace_back(name, std::to_string(number));
  }
  return parameters;
}

class WebHdfs final : public FileSystem {
 public:
  WebHdfs(Options options, Parameters of_files, Parameters of_directories)
      : connection_(std::make_shared<Connection>(std::move(options))),
        attributes_(MakeAttributes(connection_)),
        of_files_(std::move(of_files)),
        of_directories_(std::move(of_directories)) {}

  Result<Entry> Stat(const Location& place) override {
    Result<Entry> entry = connection_->Stat(place.path);
    if (entry.status().IsKeyError()) entry = Entry();
    if (entry.ok()) entry->name = place.Name();
    return At("cannot look at " + place.url, std::move(entry));
  }

  Result<std::vector<Entry>> List(const Location& directory) override {
    std::vector<Entry> entries;
    for (Result<bool> has_more = true; *has_more;) {
      has_more = ListMore(directory.path, entries);
      if (has_more.status().IsKeyError()) return std::vector<Entry>();
      ARROW_RETURN_NOT_OK(At("cannot list " + directory.url, has_more.status()));
    }
    // The listing of a file is that file.
    if (entries.size() == 1 && entries.front().name.empty()) {
      return Error("cannot list {}: Not a directory", directory.url);
    }
    return entries;
  }

  Status MakeDirectory(const Location& directory) override {
    return At("cannot create " + directory.url,
              Succeeds({"PUT", "MKDIRS", directory.path, of_directories_}).status());
  }

  Status MoveTo(const Location& from, const Location& to) override {
    return At(fmt::format("cannot move {} to {}", from.url, to.url), Move(from.path, to.path));
  }

  Status Remove(const Location& place) override {
    const Status removed =
        Succeeds({"DELETE", "DELETE", place.path, {{"recursive", "true"}}}).status();
    return removed.IsKeyError() ? Status::OK() : At("cannot remove " + place.url, removed);
  }

  Result<InputFile> Open(const Location& file) override { return OpenInput(connection_, file); }

  // An empty file comes first: a refusal in the middle of an upload can get lost.
  Result<OutputFile> Create(const Location& file) override {
    Call call = Creation(file, /*overwrites=*/true);
    ARROW_RETURN_NOT_OK(At("cannot create " + file.url, SendWhole(*connection_, call, "")));
    return OpenOutput(connection_, std::move(call), file.url, 0);
  }

  Result<bool> CreateNew(const Location& file, std::string_view bytes) override {
    const Status outcome = SendWhole(*connection_, Creation(file, /*overwrites=*/false), bytes);
    if (outcome.ok() || outcome.IsAlreadyExists()) return outcome.ok();
    return At("cannot create " + file.url, outcome);
  }

  Attributes* attributes() override { return attributes_.get(); }

 private:
  Call Creation(const Location& file, bool overwrites) const {
    Call call = {"PUT", "CREATE", file.path, of_files_};
    call.parameters.emplace_back("overwrite", fmt::to_string(overwrites));
    return call;
  }

  // Where the answer is a truth value, an empty one is true.
  Result<bool> Succeeds(const Call& call) {
    return connection_->Ask<bool>(call, [](const json& answer) {
      return answer.is_null() || answer.at("boolean").get<bool>();
    });
  }

  // Tells whether there are more.
  Result<bool> ListMore(const std::string& path, std::vector<Entry>& entries) {
    const auto keep = [&](const json& listing) {
      for (const json& status : listing.at("FileStatuses").at("FileStatus")) {
        entries.push_back(EntryOf(status));
      }
      return false;
    };
    if (lists_in_batches_) {
      Call call = {"GET", "LISTSTATUS_BATCH", path};
      const std::string last = entries.empty() ? "" : entries.back().name;
      // With a capital in any parameter's name, the NameNode would decode the values twice.
      if (!last.empty()) call.parameters.emplace_back("startafter", last);
      auto has_more = connection_->Ask<bool>(call, [&](const json& answer) {
        keep(answer.at("DirectoryListing").at("partialListing"));
        return answer["DirectoryListing"].at("remainingEntries") > 0;
      });
      const bool is_stuck =
          has_more.ValueOr(false) && (entries.empty() || entries.back().name == last);
      if (!has_more.status().IsNotImplemented() && !is_stuck) return has_more;
      lists_in_batches_ = false;
    }
    entries.clear();
    return connection_->Ask<bool>({"GET", "LISTSTATUS", path}, keep);
  }

  Status Move(const std::string& from, const std::string& to) {
    ARROW_ASSIGN_OR_RAISE(const Entry source, connection_->Stat(from));
    if (from == to && source.is_file()) return Status::OK();
    // HttpFS ignores the options, and would move it into a directory.
    const Result<Entry> target = connection_->Stat(to);
    if (!target.status().IsKeyError()) ARROW_RETURN_NOT_OK(target.status());
    if (target.ok() && !(source.is_file() && target->is_file())) {
      return Error("the target exists; remove it");
    }
    const Call call = {
        "PUT",
        "RENAME",
        from,
        {{"destination", to}, {"renameoptions", target.ok() ? "OVERWRITE" : "NONE"}}};
    Result<bool> has_moved = Succeeds(call);
    if (has_moved.ValueOr(false)) return Status::OK();
    // An earlier attempt may have lost only its answer.
    const std::string now_there = connection_->Stat(to).ValueOr(Entry()).identity;
    if (!source.identity.empty() && now_there == source.identity) return Status::OK();
    // HttpFS replaces nothing.
    if (has_moved.ok() && target.ok() && connection_->Stat(from).ok()) {
      ARROW_RETURN_NOT_OK(Succeeds({"DELETE", "DELETE", to}));
      has_moved = Succeeds(call);
    }
    ARROW_RETURN_NOT_OK(has_moved.status());
    if (*has_moved) return Status::OK();
    return Error("the server refused; see that the target's directory exists, outside the source");
  }

  const std::shared_ptr<Connection> connection_;
  const std::unique_ptr<Attributes> attributes_;
  const Parameters of_files_;
  const Parameters of_directories_;
  std::atomic<bool> lists_in_batches_ = true;  // Servers before Hadoop 2.8 do not.
};

}  // namespace

Result<std::shared_ptr<FileSystem>> OpenFileSystem(const Remote& remote) {
  ARROW_ASSIGN_OR_RAISE(Options options, Options::Of(remote));
  ARROW_ASSIGN_OR_RAISE(const int umask, UmaskOf(remote.configuration));
  ARROW_ASSIGN_OR_RAISE(Parameters of_files, NewFileParameters(remote.configuration, umask));
  return std::make_shared<WebHdfs>(std::move(options), std::move(of_files),
                                   PermissionsUnder(umask, 0777));
}

}  // namespace ladle::webhdfs
