// -getfacl and -setfacl.
#include <algorithm>
#include <array>

#include "base/strings.h"
#include "cli/fs/commands.h"
#include "cli/fs/forms.h"

namespace ladle::fs_shell {
namespace {

constexpr std::string_view kDefault = "default:";
constexpr size_t kLetters = 3;

bool IsDefault(std::string_view entry) { return entry.starts_with(kDefault); }

Status CheckOnePath(Shell& shell) {
  if (shell.operands().empty()) return shell.Misuse(Error("<path> is missing"));
  return shell.operands().size() > 1 ? shell.Misuse(Error("Too many arguments")) : Status::OK();
}

// The entries of one scope. Those that its mask limits say what is left of them.
std::string Describe(const std::vector<std::string>& entries, std::string_view scope) {
  const auto has = [&](std::string_view entry, std::string_view start) {
    return entry.substr(scope.size()).starts_with(start);
  };
  const auto mask = std::ranges::find_if(entries, [&](auto& entry) { return has(entry, "mask:"); });
  std::string text;
  for (const std::string& entry : entries) {
    std::string effective = entry.substr(entry.size() - kLetters);
    if (mask != entries.end() && !has(entry, "user::") && !has(entry, "other:")) {
      for (size_t i = 0; i < kLetters; ++i) {
        if ((*mask)[mask->size() - kLetters + i] == '-') effective[i] = '-';
      }
    }
    text += entry + (entry.ends_with(effective) ? "" : "\t#effective:" + effective) + '\n';
  }
  return text;
}

Status PrintAcl(const Item& item) {
  std::vector<std::string> entries;
  if (item.attributes() != nullptr) {
    ARROW_ASSIGN_OR_RAISE(entries, item.attributes()->AclOf(item.location));
  }
  const std::string letters = PermissionLetters(item.entry.permissions & 0777);
  std::vector<std::string> access = {"user::" + letters.substr(0, kLetters)};
  std::vector<std::string> defaults;
  for (std::string& entry : entries)
    (IsDefault(entry) ? defaults : access).push_back(std::move(entry));
  access.push_back((access.size() > 1 ? "mask::" : "group::") + letters.substr(kLetters, kLetters));
  access.push_back("other::" + letters.substr(2 * kLetters));
  const char flag = PermissionLetters(item.entry.permissions).back();
  return Print(fmt::format("# file: {}\n# owner: {}\n# group: {}\n{}{}{}\n", item.shown,
                           item.entry.owner, item.entry.group,
                           flag == 't' || flag == 'T' ? fmt::format("# flags: --{}\n", flag) : "",
                           Describe(access, ""), Describe(defaults, kDefault)));
}

bool AreLetters(std::string_view text) {
  return text.size() == kLetters &&
         std::ranges::equal(text, std::string_view("rwx"), [](char typed, char letter) {
           return typed == letter || typed == '-';
         });
}

// As Attributes takes it: default:user:ann:r-x, or user:ann for one to remove.
Result<std::string> ParseEntry(std::string_view typed, bool has_letters) {
  const std::string_view scope = IsDefault(typed) ? kDefault : "";
  std::vector<std::string_view> fields = SplitOn(typed.substr(scope.size()), ':');
  while (fields.size() > 1 && fields.back().empty()) fields.pop_back();
  const std::string type = ToLower(fields[0]);
  if (type != "user" && type != "group" && type != "mask" && type != "other") {
    return Error("Invalid type of acl in <aclSpec> :{}", typed);
  }
  if (has_letters ? fields.size() != 3 : fields.size() > 2) {
    return Error("Invalid <aclSpec> : {}", typed);
  }
  if (has_letters && !AreLetters(fields[2])) {
    return Error("Invalid permission in <aclSpec> : {}", typed);
  }
  fields.resize(3);
  return fmt::format("{}{}:{}{}{}", scope, type, fields[1], has_letters ? ":" : "", fields[2]);
}

Result<AclChange> ChangeOf(const Shell& shell) {
  using enum AclChange;
  constexpr auto kOptions =
      std::to_array<std::pair<std::string_view, AclChange>>({{"b", kRemoveAll},
                                                             {"k", kRemoveDefault},
                                                             {"m", kModify},
                                                             {"x", kRemoveEntries},
                                                             {"-set", kSet}});
  std::optional<AclChange> chosen;
  for (const auto& [option, change] : kOptions) {
    if (!shell.Has(option)) continue;
    if (chosen) return Error("Specified flags contains both remove and modify flags");
    chosen = change;
  }
  if (!chosen) return Error("Expected one of -b, -k, -m, -x or --set options");
  return *chosen;
}

Result<std::vector<std::string>> TakeEntries(Shell& shell, AclChange change) {
  std::vector<std::string> entries;
  if (change == AclChange::kRemoveAll || change == AclChange::kRemoveDefault) return entries;
  if (shell.operands().size() < 2) return Error("Missing either <acl_spec> or <path>");
  const std::string list = shell.TakeOperand();
  for (const std::string_view typed : SplitOn(list, ',')) {
    ARROW_ASSIGN_OR_RAISE(entries.emplace_back(),
                          ParseEntry(Trim(typed), change != AclChange::kRemoveEntries));
  }
  return entries;
}

}  // namespace

Status GetAcl(Shell& shell) {
  ARROW_RETURN_NOT_OK(CheckOnePath(shell));
  return shell.ForEachOrUnder(PrintAcl);
}

Status SetAcl(Shell& shell) {
  const Result<AclChange> change = ChangeOf(shell);
  if (!change.ok()) return shell.Misuse(change.status());
  const Result<std::vector<std::string>> entries = TakeEntries(shell, *change);
  if (!entries.ok()) return shell.Misuse(entries.status());
  ARROW_RETURN_NOT_OK(CheckOnePath(shell));
  // Only a directory has default entries.
  std::vector<std::string> for_files = *entries;
  if (shell.Has("R")) std::erase_if(for_files, IsDefault);
  return shell.ForEachOrUnder([&](const Item& item) {
    if (item.attributes() == nullptr) return item.Problem("An object has no ACL");
    const std::vector<std::string>& own = item.is_directory() ? *entries : for_files;
    if (own.empty() && !entries->empty()) return Status::OK();
    return item.attributes()->ChangeAcl(item.location, *change, own);
  });
}

}  // namespace ladle::fs_shell
