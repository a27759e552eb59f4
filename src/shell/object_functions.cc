// Connectors, the driver, links and jobs.
#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/strings.h"
#include "shell/display.h"
#include "shell/forms.h"
#include "shell/session.h"

namespace ladle::shell {
namespace {

using namespace sqoop2;

Resources ResourcesOf(const std::vector<Connector>& connectors, const std::string& name) {
  const auto found = std::ranges::find(connectors, name, &Connector::name);
  return found != connectors.end() ? found->resources : Resources();
}

template <typename T>
Result<std::vector<T>> Alone(Result<T> one) {
  ARROW_RETURN_NOT_OK(one.status());
  return std::vector<T>{std::move(*one)};
}

Status ShowConnector(Session& session, const Given& given) {
  const Client& client = session.client;
  const auto name = given.Has("all") ? std::nullopt : given.Get("name");
  ARROW_ASSIGN_OR_RAISE(auto connectors,
                        name ? Alone(client.GetConnector(*name)) : client.GetConnectors());
  if (given.values.empty()) {
    std::vector<Row> rows;
    rows.reserve(connectors.size());
    for (const Connector& connector : connectors) {
      rows.push_back(
          {connector.name, connector.version, connector.class_name, Directions(connector)});
    }
    Say(Table({"Name", "Version", "Class", "Supported Directions"}, rows));
    return Status::OK();
  }
  if (given.Has("direction")) {
    const std::string direction = ToLower(given["direction"]);
    if (direction != "from" && direction != "to") {
      return InvalidInvocation("--direction is from or to");
    }
    std::erase_if(connectors, [&](const Connector& connector) {
      return !(direction == "from" ? connector.from_forms : connector.to_forms);
    });
  }
  Say(fmt::format("{} connector(s) to show: \n", connectors.size()));
  for (const Connector& connector : connectors) Say(Details(connector));
  return Status::OK();
}

Status ShowDriver(Session& session, const Given& /*given*/) {
  ARROW_ASSIGN_OR_RAISE(const Driver driver, session.client.GetDriver());
  Say(fmt::format("Driver specific options: \nPersistent id: {}\n{}", driver.id,
                  Declarations(driver.forms, "Job", driver.resources)));
  return Status::OK();
}

Status ShowLink(Session& session, const Given& given) {
  const Client& client = session.client;
  const auto name = given.Has("all") ? std::nullopt : given.Get("name");
  ARROW_ASSIGN_OR_RAISE(const auto links, name ? Alone(client.GetLink(*name)) : client.GetLinks());
  if (given.values.empty()) {
    std::vector<Row> rows;
    rows.reserve(links.size());
    for (const Link& link : links) {
      rows.push_back({link.name, link.connector, fmt::to_string(link.enabled)});
    }
    Say(Table({"Name", "Connector Name", "Enabled"}, rows));
    return Status::OK();
  }
  ARROW_ASSIGN_OR_RAISE(const auto connectors, client.GetConnectors());
  Say(fmt::format("{} link(s) to show: \n", links.size()));
  for (const Link& link : links) {
    Say(fmt::format("link with name {} {}\nUsing Connector {}\n{}", link.name,
                    Provenance(link.enabled, link.audit), link.connector,
                    Values(link.forms, ResourcesOf(connectors, link.connector))));
  }
  return Status::OK();
}

Status ShowJob(Session& session, const Given& given) {
  const Client& client = session.client;
  const auto name = given.Has("all") ? std::nullopt : given.Get("name");
  ARROW_ASSIGN_OR_RAISE(
      const auto jobs, name ? Alone(client.GetJob(*name)) : client.GetJobs(given.Get("connector")));
  if (given.values.empty()) {
    const auto text = [](const JobEnd& end) { return end.link + " (" + end.connector + ')'; };
    std::vector<Row> rows;
    rows.reserve(jobs.size());
    for (const Job& job : jobs) {
      rows.push_back({std::to_string(job.id), job.name, text(job.from), text(job.to),
                      fmt::to_string(job.enabled)});
    }
    Say(Table({"Id", "Name", "From Connector", "To Connector", "Enabled"}, rows));
    return Status::OK();
  }
  ARROW_ASSIGN_OR_RAISE(const auto connectors, client.GetConnectors());
  ARROW_ASSIGN_OR_RAISE(const Driver driver, client.GetDriver());
  const auto text = [&](const JobEnd& end) {
    return end.link + '\n' + Values(end.forms, ResourcesOf(connectors, end.connector));
  };
  Say(fmt::format("{} job(s) to show: \n", jobs.size()));
  for (const Job& job : jobs) {
    Say(fmt::format("Job with name {} {}\n{}From link: {}To link: {}", job.name,
                    Provenance(job.enabled, job.audit), Values(job.driver, driver.resources),
                    text(job.from), text(job.to)));
  }
  return Status::OK();
}

Result<std::vector<Part>> PartsOf(const Client& client, Link& link) {
  ARROW_ASSIGN_OR_RAISE(const Connector connector, client.GetConnector(link.connector));
  return std::vector<Part>{{"link", link.forms, connector.resources}};
}

Result<std::vector<Part>> PartsOf(const Client& client, Job& job) {
  ARROW_ASSIGN_OR_RAISE(const auto connectors, client.GetConnectors());
  ARROW_ASSIGN_OR_RAISE(const Driver driver, client.GetDriver());
  return std::vector<Part>{{"from", job.from.forms, ResourcesOf(connectors, job.from.connector)},
                           {"to", job.to.forms, ResourcesOf(connectors, job.to.connector)},
                           {"driver", job.driver, driver.resources}};
}

// Gives OK or WARNING.
template <typename T>
Result<std::string_view> Edit(Session& session, const Given& given, T& object, Purpose purpose) {
  const auto old_name = purpose == Purpose::kUpdate ? std::optional(object.name) : std::nullopt;
  if (!old_name) object.id = kNoId;
  ARROW_ASSIGN_OR_RAISE(std::vector<Part> parts, PartsOf(session.client, object));
  Draft draft = {.purpose = purpose,
                 .kind = std::is_same_v<T, Link> ? Names::kLink : Names::kJob,
                 .name = object.name,
                 .parts = std::move(parts),
                 .save = [&] { return session.client.Save(object, old_name); }};
  ARROW_ASSIGN_OR_RAISE(const Severity severity, FillAndSave(session, draft, given.rest));
  session.was_warned = severity == Severity::kWarning;
  return NameOf(severity);
}

Status CreateLink(Session& session, const Given& given) {
  ARROW_ASSIGN_OR_RAISE(const Connector connector, session.client.GetConnector(given["connector"]));
  Link link = {.connector = connector.name, .forms = connector.link_forms};
  Say(fmt::format("Creating link for connector with name {}\n", connector.name));
  ARROW_ASSIGN_OR_RAISE(const auto status, Edit(session, given, link, Purpose::kCreate));
  Say(fmt::format("New link was successfully created with validation status {} and name {}\n",
                  status, link.name));
  return Status::OK();
}

Result<JobEnd> EndOf(const Client& client, const Given& given, std::string_view direction) {
  ARROW_ASSIGN_OR_RAISE(const Link link, client.GetLink(given[direction]));
  ARROW_ASSIGN_OR_RAISE(const Connector connector, client.GetConnector(link.connector));
  const auto& forms = direction == "from" ? connector.from_forms : connector.to_forms;
  if (forms) return JobEnd{link.name, connector.name, *forms};
  return InvalidInvocation(fmt::format("{} cannot be --{}, since {} only supports {}", link.name,
                                       direction, connector.name, Directions(connector)));
}

Status CreateJob(Session& session, const Given& given) {
  Say(fmt::format("Creating job for links with from name {} and to name {}\n", given["from"],
                  given["to"]));
  Job job;
  ARROW_ASSIGN_OR_RAISE(job.from, EndOf(session.client, given, "from"));
  ARROW_ASSIGN_OR_RAISE(job.to, EndOf(session.client, given, "to"));
  ARROW_ASSIGN_OR_RAISE(const Driver driver, session.client.GetDriver());
  job.driver = driver.forms;
  ARROW_ASSIGN_OR_RAISE(const auto status, Edit(session, given, job, Purpose::kCreate));
  Say(fmt::format("New job was successfully created with validation status {}  and name {}\n",
                  status, job.name));
  return Status::OK();
}

// How the shell gets at each kind, and words its messages.
struct Links {
  static constexpr std::string_view kKind = "link";
  static constexpr std::string_view kSubject = "link";
  static constexpr std::string_view kClonedBy = "id";
  static constexpr auto kGet = &Client::GetLink;
};

struct Jobs {
  static constexpr std::string_view kKind = "job";
  static constexpr std::string_view kSubject = "Job";
  static constexpr std::string_view kClonedBy = "name";
  static constexpr auto kGet = &Client::GetJob;
};

template <typename Of>
Status Update(Session& session, const Given& given) {
  Say(fmt::format("Updating {} with name {}\n", Of::kKind, given["name"]));
  ARROW_ASSIGN_OR_RAISE(auto object, (session.client.*Of::kGet)(given["name"]));
  ARROW_ASSIGN_OR_RAISE(const auto status, Edit(session, given, object, Purpose::kUpdate));
  Say(fmt::format("{} was successfully updated with status {}\n", Of::kSubject, status));
  return Status::OK();
}

template <typename Of>
Status Clone(Session& session, const Given& given) {
  Say(fmt::format("Cloning {} with {} {}\n", Of::kKind, Of::kClonedBy, given["name"]));
  ARROW_ASSIGN_OR_RAISE(auto object, (session.client.*Of::kGet)(given["name"]));
  ARROW_ASSIGN_OR_RAISE(const auto status, Edit(session, given, object, Purpose::kClone));
  ARROW_ASSIGN_OR_RAISE(object, (session.client.*Of::kGet)(object.name));
  Say(fmt::format("{} was successfully created with validation status {} and persistent id {}\n",
                  Of::kSubject, status, object.id));
  return Status::OK();
}

template <typename Of>
Status Delete(Session& session, const Given& given) {
  return session.client.Call("DELETE", PathOf(Of::kKind, given["name"])).status();
}

template <typename Of, bool kEnables>
Status Switch(Session& session, const Given& given) {
  const std::string path = PathOf(Of::kKind, given["name"]) + (kEnables ? "/enable" : "/disable");
  return session.client.Call("PUT", path).status();
}

}  // namespace

std::vector<Function> ObjectFunctions() {
  const Option all = {'a', "all"};
  const Option link = {'n', "name", Takes::kRequiredValue, Names::kLink};
  const Option job = {'n', "name", Takes::kRequiredValue, Names::kJob};
  const Option connector = {'c', "connector", Takes::kRequiredValue, Names::kConnector};
  const Option from = {'f', "from", Takes::kRequiredValue, Names::kLink};
  const Option to = {'t', "to", Takes::kRequiredValue, Names::kLink};
  const Option direction = {'d', "direction", Takes::kValue, Names::kOther, {"from", "to"}};
  const auto name = [](Names names) { return Option{'n', "name", Takes::kValue, names}; };
  const Option of_connector = {'c', "connector", Takes::kValue, Names::kConnector};
  // clang-format off
  return {
      {"show", "connector", "A table of connectors, or with an option their inputs",
       {all, name(Names::kConnector), direction}, ShowConnector},
      {"show", "driver", "The inputs that every job has", {}, ShowDriver},
      {"show", "link", "A table of links, or with an option their values",
       {all, name(Names::kLink)}, ShowLink},
      {"show", "job", "A table of jobs, or with an option their values",
       {all, of_connector, name(Names::kJob)}, ShowJob},
      {"create", "link", "INPUTS: --name NAME --link-FORM-INPUT VALUE ...; without them, it asks",
       {connector}, CreateLink, true},
      {"create", "job", "INPUTS: the same, starting with --from-, --to- or --driver-",
       {from, to}, CreateJob, true},
      {"update", "link", "Inputs that INPUTS leave out become empty", {link}, Update<Links>, true},
      {"update", "job", "The same, for a job", {job}, Update<Jobs>, true},
      {"clone", "link", "Secrets are not copied", {link}, Clone<Links>, true},
      {"clone", "job", "The copy has the same links", {job}, Clone<Jobs>, true},
      {"delete", "link", "Only if no job uses it", {link}, Delete<Links>},
      {"delete", "job", "Only if it is not running", {job}, Delete<Jobs>},
      {"enable", "link", "Its jobs can start again", {link}, Switch<Links, true>},
      {"enable", "job", "It can start again", {job}, Switch<Jobs, true>},
      {"disable", "link", "Its jobs will not start", {link}, Switch<Links, false>},
      {"disable", "job", "It will not start", {job}, Switch<Jobs, false>},
  };
  // clang-format on
}

}  // namespace ladle::shell
