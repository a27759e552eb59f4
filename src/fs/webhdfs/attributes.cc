#include "fs/webhdfs/attributes.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "fs/webhdfs/transfers.h"

namespace ladle::webhdfs {
namespace {

using nlohmann::json;

std::string OperationOf(AclChange change) {
  switch (change) {
    case AclChange::kModify:
      return "MODIFYACLENTRIES";
    case AclChange::kRemoveEntries:
      return "REMOVEACLENTRIES";
    case AclChange::kSet:
      return "SETACL";
    case AclChange::kRemoveDefault:
      return "REMOVEDEFAULTACL";
    case AclChange::kRemoveAll:
      break;
  }
  return "REMOVEACL";
}

std::string Millis(int64_t nanos) { return std::to_string(nanos < 0 ? -1 : nanos / 1'000'000); }

class WebAttributes final : public Attributes {
 public:
  explicit WebAttributes(std::shared_ptr<Connection> connection)
      : connection_(std::move(connection)) {}

  Status SetPermissions(const Location& place, int permissions) override {
    return Change(place, "SETPERMISSION",
                  {{"permission", fmt::format("{:o}", permissions & 01777)}});
  }

  Status SetOwner(const Location& place, const std::string& owner,
                  const std::string& group) override {
    Parameters names = {{"owner", owner}, {"group", group}};
    std::erase_if(names, [](const auto& name) { return name.second.empty(); });
    return Change(place, "SETOWNER", std::move(names));
  }

  Status SetTimes(const Location& place, int64_t modified_nanos, int64_t accessed_nanos) override {
    return Change(
        place, "SETTIMES",
        {{"modificationtime", Millis(modified_nanos)}, {"accesstime", Millis(accessed_nanos)}});
  }

  Status SetReplication(const Location& file, int replication) override {
    return Change(file, "SETREPLICATION", {{"replication", std::to_string(replication)}});
  }

  Result<Usage> UsageOf(const Location& place) override {
    return Look<Usage>(place, "GETCONTENTSUMMARY", [](const json& answer) {
      const json& summary = answer.at("ContentSummary");
      return Usage{.directories = summary.at("directoryCount"),
                   .files = summary.at("fileCount"),
                   .bytes = summary.at("length"),
                   .bytes_with_replicas = summary.at("spaceConsumed"),
                   .name_quota = summary.at("quota"),
                   .space_quota = summary.at("spaceQuota")};
    });
  }

  Result<std::vector<std::string>> AclOf(const Location& place) override {
    return Look<std::vector<std::string>>(place, "GETACLSTATUS", [](const json& answer) {
      return answer.at("AclStatus").at("entries").get<std::vector<std::string>>();
    });
  }

  Status ChangeAcl(const Location& place, AclChange change,
                   const std::vector<std::string>& entries) override {
    std::vector<std::string> whole = entries;
    // One that is to be removed has no permissions, and still needs the colons.
    for (std::string& entry : whole) {
      const int colons = entry.starts_with("default:") ? 3 : 2;
      while (std::ranges::count(entry, ':') < colons) entry += ':';
    }
    Parameters parameters;
    if (!entries.empty()) parameters.emplace_back("aclspec", fmt::to_string(fmt::join(whole, ",")));
    return Change(place, OperationOf(change), std::move(parameters));
  }

  Result<OutputFile> Append(const Location& file) override {
    ARROW_ASSIGN_OR_RAISE(const Entry entry,
                          At("cannot append to " + file.url, connection_->Stat(file.path)));
    return OpenOutput(connection_, {"POST", "APPEND", file.path}, file.url, entry.size);
  }

  Result<Capacity> CapacityOf(const Location& place) override {
    auto capacity = Look<Capacity>(place, "GETSTATUS", [](const json& answer) {
      const json& status = answer.at("FsStatus");
      return Capacity{status.at("capacity"), status.at("used"), status.at("remaining")};
    });
    return capacity.status().IsNotImplemented() ? Attributes::CapacityOf(place) : capacity;
  }

  Result<bool> ServerKeepsTrash(const Location& place) override {
    const auto keeps =
        connection_->Ask<bool>({"GET", "GETSERVERDEFAULTS", "/"}, [](const json& answer) {
          return answer.at("FsServerDefaults").at("trashInterval").get<int64_t>() > 0;
        });
    return keeps.status().IsNotImplemented() ? false : At("cannot look at " + place.url, keeps);
  }

 private:
  Status Change(const Location& place, std::string operation, Parameters parameters) {
    const Call call = {"PUT", std::move(operation), place.path, std::move(parameters)};
    return At("cannot change " + place.url, connection_->Ask(call).status());
  }

  template <typename T>
  Result<T> Look(const Location& place, std::string operation,
                 const std::function<T(const json&)>& read) {
    return At("cannot look at " + place.url,
              connection_->Ask<T>({"GET", std::move(operation), place.path}, read));
  }

  const std::shared_ptr<Connection> connection_;
};

}  // namespace

std::unique_ptr<Attributes> MakeAttributes(std::shared_ptr<Connection> connection) {
  return std::make_unique<WebAttributes>(std::move(connection));
}

}  // namespace ladle::webhdfs
