// Roles and privileges. Only a real Sqoop 2 server has them; Ladle's refuses these calls.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "base/strings.h"
#include "shell/display.h"
#include "shell/session.h"

namespace ladle::shell {
namespace {

using Json = nlohmann::json;

Option Choice(char letter, const char* name, Takes takes, std::vector<std::string> choices) {
  return {letter, name, takes, Names::kOther, std::move(choices)};
}

Option PrincipalType(Takes takes) {
  return Choice(0, "principal-type", takes, {"user", "group", "role"});
}

Option ResourceType(Takes takes) {
  return Choice(0, "resource-type", takes, {"server", "connector", "link", "job"});
}

Option Action(Takes takes) { return Choice('a', "action", takes, {"all", "read", "write"}); }

// As the wire has it.
Result<std::string> Chosen(const Given& given, const Option& option) {
  const std::string value = given.Get(option.name).value_or("");
  if (std::ranges::count(option.choices, ToLower(value)) > 0) return ToUpper(value);
  return InvalidInvocation(
      fmt::format("--{} must be one of {}", option.name, fmt::join(option.choices, ", ")));
}

// --principal or --resource, and its type.
Result<Query> Typed(const Given& given, const std::string& what, const Option& type) {
  if (given.Has(what) != given.Has(type.name)) {
    return InvalidInvocation(fmt::format("--{} and --{} go together", what, type.name));
  }
  if (!given.Has(what)) return Query();
  ARROW_ASSIGN_OR_RAISE(const std::string chosen, Chosen(given, type));
  return Query{{what + "_name", given[what]}, {what + "_type", chosen}};
}

Json ListOf(Json::object_t one) { return Json::array_t(1, Json(std::move(one))); }

Status Send(const Session& session, const char* method, std::string_view path, const Json& body) {
  const std::string text = body.dump(-1, ' ', false, Json::error_handler_t::replace);
  return session.client.Call(method, fmt::format("v1/authorization/{}", path), {}, text).status();
}

// `columns` pairs each header with its key.
Status ShowTable(const Session& session, const std::string& list, const Query& query,
                 const Query& columns) try {
  ARROW_ASSIGN_OR_RAISE(const std::string body,
                        session.client.Call("GET", "v1/authorization/" + list, query));
  const Json answer = Json::parse(body);
  Row headers;
  std::vector<Row> rows(answer.at(list).size());
  for (const auto& [header, key] : columns) {
    headers.push_back(header);
    for (size_t i = 0; i < rows.size(); ++i) {
      const Json& cell = answer.at(list).at(i).at(key);
      rows[i].push_back(cell.is_boolean() ? cell.dump() : cell.get<std::string>());
    }
  }
  Say(Table(headers, rows));
  return Status::OK();
} catch (const Json::exception& error) {
  return Error("The server's answer is not Sqoop 2's: {}", error.what());
}

Status ShowRole(Session& session, const Given& given) {
  ARROW_ASSIGN_OR_RAISE(const Query query, Typed(given, "principal", PrincipalType({})));
  return ShowTable(session, "roles", query, {{"Role Name", "name"}});
}

Status ShowPrincipal(Session& session, const Given& given) {
  return ShowTable(session, "principals", {{"role_name", given["role"]}},
                   {{"Principal Name", "name"}, {"Principal Type", "type"}});
}

Status ShowPrivilege(Session& session, const Given& given) {
  ARROW_ASSIGN_OR_RAISE(Query query, Typed(given, "principal", PrincipalType({})));
  ARROW_ASSIGN_OR_RAISE(const Query resource, Typed(given, "resource", ResourceType({})));
  query.insert(query.end(), resource.begin(), resource.end());
  return ShowTable(session, "privileges", query,
                   {{"Action", "action"},
                    {"Resource Name", "resource-name"},
                    {"Resource Type", "resource-type"},
                    {"With Grant", "with-grant-option"}});
}

Status CreateRole(Session& session, const Given& given) {
  const Json body = Json::object_t{{"roles", ListOf({{"name", given["role"]}})}};
  ARROW_RETURN_NOT_OK(Send(session, "POST", "roles/create", body));
  Say(fmt::format("New role was successfully created with name {}\n", given["role"]));
  return Status::OK();
}

Status DeleteRole(Session& session, const Given& given) {
  ARROW_RETURN_NOT_OK(session.client.Call("DELETE", PathOf("authorization/roles", given["role"])));
  Say(fmt::format("Deleted role {} successfully\n", given["role"]));
  return Status::OK();
}

Result<Json> BodyWithPrincipal(const Given& given) {
  ARROW_ASSIGN_OR_RAISE(const std::string type, Chosen(given, PrincipalType({})));
  return Json(
      Json::object_t{{"principals", ListOf({{"name", given["principal"]}, {"type", type}})}});
}

void SayDone(std::string_view what, const Given& given) {
  Say(fmt::format("{} principal {} {} successfully\n", what, given["principal-type"],
                  given["principal"]));
}

template <bool kGrants>
Status ChangeRole(Session& session, const Given& given) {
  ARROW_ASSIGN_OR_RAISE(Json body, BodyWithPrincipal(given));
  body["roles"] = ListOf({{"name", given["role"]}});
  ARROW_RETURN_NOT_OK(Send(session, "PUT", kGrants ? "roles/grant" : "roles/revoke", body));
  SayDone(kGrants ? fmt::format("Granted role {} to", given["role"])
                  : fmt::format("Revoked role {} from", given["role"]),
          given);
  return Status::OK();
}

template <bool kGrants>
Status ChangePrivilege(Session& session, const Given& given) {
  ARROW_ASSIGN_OR_RAISE(Json body, BodyWithPrincipal(given));
  std::string what = "Revoked all privileges from";
  if (given.values.size() > 2) {
    if (!given.Has("resource")) return InvalidInvocation("Missing required option: resource");
    ARROW_ASSIGN_OR_RAISE(const std::string type, Chosen(given, ResourceType({})));
    ARROW_ASSIGN_OR_RAISE(const std::string action, Chosen(given, Action({})));
    body["privileges"] = ListOf({{"resource-name", given["resource"]},
                                 {"resource-type", type},
                                 {"action", action},
                                 {"with-grant-option", given.Has("with-grant")}});
    what = fmt::format("{} action {} on resource {} {}{} to", kGrants ? "Granted" : "Revoked",
                       given["action"], given["resource-type"], given["resource"],
                       given.Has("with-grant") ? " with grant" : "");
  }
  ARROW_RETURN_NOT_OK(
      Send(session, "PUT", kGrants ? "privileges/grant" : "privileges/revoke", body));
  SayDone(what, given);
  return Status::OK();
}

}  // namespace

std::vector<Function> RoleFunctions() {
  constexpr Takes kRequired = Takes::kRequiredValue;
  constexpr Takes kValue = Takes::kValue;
  const Option role = {'r', "role", kRequired};
  const Option principal = {0, "principal", kRequired};
  const Option type = PrincipalType(kRequired);
  const auto privilege = [&](Takes takes) {
    return std::vector<Option>{principal,           type,          {0, "resource", takes},
                               ResourceType(takes), Action(takes), {'g', "with-grant"}};
  };
  // clang-format off
  return {
      {"show", "role", "The roles of a real Sqoop 2 server",
       {{0, "principal", kValue}, PrincipalType(kValue)}, ShowRole},
      {"show", "principal", "Who has a role", {role}, ShowPrincipal},
      {"show", "privilege", "What a principal may do",
       {principal, type, {0, "resource", kValue}, ResourceType(kValue)}, ShowPrivilege},
      {"create", "role", "Only on a real Sqoop 2 server", {role}, CreateRole},
      {"delete", "role", "Only on a real Sqoop 2 server", {role}, DeleteRole},
      {"grant", "role", "To a user, a group or a role", {role, principal, type}, ChangeRole<true>},
      {"grant", "privilege", "With -g, the principal may pass it on",
       privilege(kRequired), ChangePrivilege<true>},
      {"revoke", "role", "From a user, a group or a role", {role, principal, type},
       ChangeRole<false>},
      {"revoke", "privilege", "All of them, unless a resource and an action are given",
       privilege(kValue), ChangePrivilege<false>},
  };
  // clang-format on
}

}  // namespace ladle::shell
