#include "fs/hdfs/attributes.h"

#include <array>
#include <utility>
#include <vector>

#include "base/strings.h"
#include "fs/hdfs/output.h"

namespace ladle::hdfs {
namespace {

using AclFields = std::array<std::string, 4>;

// One that is to be removed has no permissions, and the crate wants some.
AclFields FieldsOf(std::string_view entry) {
  constexpr std::string_view kDefault = "default:";
  const bool is_default = entry.starts_with(kDefault);
  std::vector<std::string_view> parts =
      SplitOn(entry.substr(is_default ? kDefault.size() : 0), ':');
  parts.resize(3);
  return {is_default ? "default" : "access", std::string(parts[0]), std::string(parts[1]),
          std::string(parts[2].empty() ? "---" : parts[2])};
}

void ApplyAclChange(const crate::Client* client, crate::Text path, AclChange change,
                    crate::List<crate::AclEntry> entries, crate::OnFailure failed) {
  switch (change) {
    case AclChange::kModify:
      return ladle_hdfs_modify_acl(client, path, entries, failed);
    case AclChange::kRemoveEntries:
      return ladle_hdfs_remove_acl_entries(client, path, entries, failed);
    case AclChange::kSet:
      return ladle_hdfs_set_acl(client, path, entries, failed);
    case AclChange::kRemoveDefault:
      return ladle_hdfs_remove_default_acl(client, path, failed);
    case AclChange::kRemoveAll:
      return ladle_hdfs_remove_acl(client, path, failed);
  }
}

int64_t MillisOf(int64_t nanos) { return nanos < 0 ? -1 : nanos / 1'000'000; }

class HdfsAttributes final : public Attributes {
 public:
  explicit HdfsAttributes(std::shared_ptr<Connection> connection)
      : connection_(std::move(connection)) {}

  Status SetPermissions(const Location& place, int permissions) override {
    return Change(place, crate::ladle_hdfs_set_permissions, permissions & 01777);
  }

  Status SetOwner(const Location& place, const std::string& owner,
                  const std::string& group) override {
    return Change(place, [owner, group](const auto* client, auto path, crate::OnFailure failed) {
      ladle_hdfs_set_owner(client, path, owner.c_str(), group.c_str(), failed);
    });
  }

  Status SetTimes(const Location& place, int64_t modified_nanos, int64_t accessed_nanos) override {
    return Change(place, crate::ladle_hdfs_set_times, MillisOf(modified_nanos),
                  MillisOf(accessed_nanos));
  }

  Status SetReplication(const Location& file, int replication) override {
    return Change(file, crate::ladle_hdfs_set_replication, replication);
  }

  Result<Usage> UsageOf(const Location& place) override {
    return Ask<Usage>(place, [path = place.path](const auto* client, crate::OnFailure failed) {
      std::array<int64_t, 6> sums = {};
      ladle_hdfs_usage(client, path.c_str(), &sums, failed);
      return Usage{sums[0], sums[1], sums[2], sums[3], sums[4], sums[5]};
    });
  }

  Result<std::vector<std::string>> AclOf(const Location& place) override {
    const auto call = [path = place.path](const auto* client, crate::OnFailure failed) {
      std::vector<std::string> entries;
      auto keep = [&](const crate::AclEntryView& entry) {
        entries.push_back(fmt::format("{}{}:{}:{}", entry[0].get() == "default" ? "default:" : "",
                                      entry[1].get(), entry[2].get(), entry[3].get()));
      };
      ladle_hdfs_acl(client, path.c_str(), crate::ReceiveWith<crate::AclEntryView>(keep), failed);
      return entries;
    };
    return Ask<std::vector<std::string>>(place, call);
  }

  Status ChangeAcl(const Location& place, AclChange change,
                   const std::vector<std::string>& entries) override {
    std::vector<AclFields> fields(entries.size());
    std::ranges::transform(entries, fields.begin(), FieldsOf);
    return Change(place, [change, fields](const auto* client, auto path, crate::OnFailure failed) {
      std::vector<crate::AclEntry> texts;
      texts.reserve(fields.size());
      for (const auto& [scope, type, name, permissions] : fields) {
        texts.push_back({scope.c_str(), type.c_str(), name.c_str(), permissions.c_str()});
      }
      ApplyAclChange(client, path, change, {texts.data(), texts.size()}, failed);
    });
  }

  Result<OutputFile> Append(const Location& file) override {
    return OpenOutput(connection_, file, WriteMode::kAppend);
  }

  Result<bool> ServerKeepsTrash(const Location& place) override {
    return Ask<bool>(place, [](const auto* client, crate::OnFailure failed) {
      bool keeps = false;
      ladle_hdfs_keeps_trash(client, &keeps, failed);
      return keeps;
    });
  }

  // The crate cannot ask. But safe mode is the first reason for which a change is refused, and
  // this one would change nothing.
  Result<bool> IsInSafeMode(const Location& place) override {
    return Ask<bool>(place, [](const auto* client, crate::OnFailure failed) {
      bool is_safe = false;
      auto look = [&](const crate::Failure& failure) {
        const std::string_view name = failure.class_name.get();
        is_safe = failure.message.get().find("safe mode") != name.npos;
        if (!is_safe && name != "FileNotFoundException") failed.take(failed.context, failure);
      };
      ladle_hdfs_set_times(client, "/.ladle-asks-for-safe-mode", -1, -1,
                           crate::ReceiveWith<crate::Failure>(look));
      return is_safe;
    });
  }

 private:
  template <typename T>
  Result<T> Ask(const Location& place, const Connection::Call<T>& call) {
    return At("cannot look at " + place.url, connection_->Ask(call));
  }

  template <typename Function, typename... Arguments>
  Status Change(const Location& place, Function function, Arguments... arguments) {
    const auto call = [=, function = std::move(function), path = place.path](
                          const auto* client, crate::OnFailure failed) {
      function(client, path.c_str(), arguments..., failed);
    };
    return At("cannot change " + place.url, connection_->Change(call));
  }

  const std::shared_ptr<Connection> connection_;
};

}  // namespace

std::unique_ptr<Attributes> MakeAttributes(std::shared_ptr<Connection> connection) {
  return std::make_unique<HdfsAttributes>(std::move(connection));
}

}  // namespace ladle::hdfs
