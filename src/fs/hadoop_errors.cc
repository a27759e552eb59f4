#include "fs/hadoop_errors.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/strings.h"

namespace ladle {
namespace {

using Kind = HadoopException::Kind;

constexpr size_t kLongestDetail = 400;

struct Wording {
  std::string_view class_name;
  // Part of the message, for where Hadoop has one class for several causes.
  std::string_view phrase;
  Kind kind = Kind::kOther;
  // Empty for the server's own words, where those name the figures or the path at fault.
  std::string_view cause = {};
  std::string_view remedy = {};
};

constexpr std::string_view kLogIn = "run kinit, or name a keytab";
constexpr std::string_view kLeaveSafeMode =
    "try later, or have its administrator run hdfs dfsadmin -safemode leave";
constexpr std::string_view kSafeMode = "the NameNode is in safe mode, and takes no changes";
constexpr std::string_view kRemovedMeanwhile =
    "the file was removed or taken over while it was being written";
constexpr std::string_view kOneWriter = "see that no other job writes there";

// The first that fits is taken.
constexpr auto kWordings = std::to_array<Wording>({
    {"FileNotFoundException", "does not have any open files", Kind::kOther, kRemovedMeanwhile,
     kOneWriter},
    {"FileNotFoundException", "", Kind::kMissing},
    {"ParentNotDirectoryException", "", Kind::kMissing, "a part of the path is not a directory"},
    {"AccessControlException", "is not a directory", Kind::kMissing},
    {"AccessControlException", "authentication is not enabled", Kind::kOther,
     "it takes only Kerberos logins",
     "set HADOOP_CONF_DIR to the folder of the cluster's core-site.xml, and run kinit"},
    {"AccessControlException", "", Kind::kOther, "",
     "ask its owner for access, or act as another user (HADOOP_USER_NAME, or kinit)"},
    {"AuthorizationException", "", Kind::kOther, "", "ask the cluster's administrator for access"},
    {"AuthenticationException", "", Kind::kOther, "", kLogIn},
    {"SaslException", "", Kind::kOther, "", kLogIn},
    {"InvalidToken", "", Kind::kOther, "the delegation token is not valid any more", kLogIn},
    {"StandbyException", "", Kind::kStandby, "the NameNode is a standby",
     "name the nameservice or the active NameNode, and see that one is active (hdfs haadmin)"},
    {"ObserverRetryOnActiveException", "", Kind::kStandby, "the NameNode is an observer",
     "name the nameservice or the active NameNode"},
    // Only the safe mode of a NameNode that is starting ends by itself.
    {"SafeModeException", "turned off automatically", Kind::kPassing, kSafeMode, kLeaveSafeMode},
    {"SafeModeException", "", Kind::kOther, kSafeMode, kLeaveSafeMode},
    {"RetriableException", "safe mode", Kind::kPassing, kSafeMode, kLeaveSafeMode},
    {"RetriableException", "", Kind::kPassing, "", "try later"},
    {"NotReplicatedYetException", "", Kind::kPassing, "the DataNodes lag behind", "try later"},
    {"RecoveryInProgressException", "", Kind::kPassing, "the file is being recovered", "try later"},
    {"NSQuotaExceededException", "", Kind::kOther, "",
     "remove some files there, or have the quota raised (hdfs dfsadmin -setQuota)"},
    {"DSQuotaExceededException", "", Kind::kOther, "",
     "free some space there, or have the quota raised (hdfs dfsadmin -setSpaceQuota)"},
    {"QuotaByStorageTypeExceededException", "", Kind::kOther, "",
     "free some space there, or have the quota raised (hdfs dfsadmin -setSpaceQuota)"},
    {"MaxDirectoryItemsExceededException", "", Kind::kOther, "", "use more directories"},
    {"PathComponentTooLongException", "", Kind::kOther, "", "use a shorter name"},
    {"InvalidPathException", "", Kind::kOther, "", "HDFS takes no colon in a name"},
    {"AlreadyBeingCreatedException", "", Kind::kOther, "another client is writing the file",
     kOneWriter},
    {"FileAlreadyExistsException", "file lease", Kind::kOther, "another client is writing the file",
     kOneWriter},
    {"LeaseExpiredException", "", Kind::kOther, kRemovedMeanwhile, kOneWriter},
    {"IOException", "datanode(s) running", Kind::kOther, "no DataNode can take the data",
     "see that they run, have room, and can be reached from here (hdfs dfsadmin -report)"},
});

Wording WordingOf(const HadoopException& exception) {
  const std::string_view whole = exception.class_name;
  const std::string_view name = whole.substr(whole.find_last_of(".$") + 1);
  const auto* found = std::ranges::find_if(kWordings, [&](const Wording& wording) {
    return wording.class_name == name && exception.message.find(wording.phrase) != whole.npos;
  });
  return found != kWordings.end() ? *found : Wording{.class_name = name};
}

}  // namespace

Kind HadoopException::kind() const { return WordingOf(*this).kind; }

std::string HadoopException::Explain(std::string_view host) const {
  const Wording wording = WordingOf(*this);
  std::string_view cause = wording.cause;
  if (cause.empty()) cause = Trim(SplitOn(Trim(message), '\n').front()).substr(0, kLongestDetail);
  if (cause.ends_with('.')) cause.remove_suffix(1);
  return fmt::format("{}: {}{}{}", host, cause.empty() ? wording.class_name : cause,
                     wording.remedy.empty() ? "" : "; ", wording.remedy);
}

}  // namespace ladle
