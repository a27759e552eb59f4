"""A client of Sqoop 2's REST API, which fills in the server's own forms as the Java client does."""

from urllib.parse import quote_plus

from ladle_server import wait_for

JDBC = "generic-jdbc-connector"
HDFS = "hdfs-connector"
DRIVERS = {
    "postgresql": "org.postgresql.Driver",
    "mysql": "com.mysql.jdbc.Driver",
    "mariadb": "org.mariadb.jdbc.Driver",
    "sqlite": "org.sqlite.JDBC",
    "sqlserver": "com.microsoft.sqlserver.jdbc.SQLServerDriver",
    "oracle": "oracle.jdbc.OracleDriver",
}
AUDIT = {
    "id": -1,
    "enabled": True,
    "creation-user": None,
    "creation-date": 0,
    "update-user": None,
    "update-date": 0,
}


def _encoded(value):
    if isinstance(value, dict):
        return value
    if isinstance(value, list):
        return "&".join(map(quote_plus, value))
    return str(value).lower() if isinstance(value, bool) else quote_plus(str(value))


def inputs_of(forms):
    """By their names within their forms."""
    return {i["name"].split(".")[1]: i for form in forms["configs"] for i in form["inputs"]}


def _filled(forms, values):
    inputs = inputs_of(forms)
    for name, value in values.items():
        if value is not None:
            inputs[name]["value"] = _encoded(value)
    return forms


def path_of(kind, name, action=""):
    return f"/sqoop/v1/{kind}/{quote_plus(quote_plus(name))}/{action}"


class Rest:
    def __init__(self, server, token=None):
        self.server = server
        self.token = token

    def __call__(self, method, path, body=None):
        return self.server(method, path, body, token=self.token)

    def fails(self, method, path, body=None):
        """A call that must fail in Sqoop's shape. Returns "CODE: message"."""
        reply = self.server.call(method, path, body, token=self.token)
        assert reply.status == 500, reply.text
        error = reply.json()
        assert reply.headers["sqoop-internal-error-code"] == error["error-code"]
        assert error["class"] == "org.apache.sqoop.common.SqoopException"
        return f"{error['error-code']}: {error['message']}"

    def _connector(self, name):
        return self("GET", f"/sqoop/v1/connector/{name}")["connectors"][0]

    def link_body(self, name, connector, **values):
        forms = _filled(self._connector(connector)["link-config"], values)
        link = {"name": name, "connector-name": connector, "link-config-values": forms}
        return {"links": [AUDIT | link]}

    def jdbc_body(self, name, url, **values):
        driver = DRIVERS[url.split(":")[1]]
        return self.link_body(name, JDBC, jdbcDriver=driver, connectionString=url, **values)

    def job_body(self, name, source, target, **driver):
        """Each end is a link's name and the values of its forms."""
        job = {"name": name}
        for side, (link, values) in {"from": source, "to": target}.items():
            connector = self("GET", path_of("link", link))["links"][0]["connector-name"]
            forms = self._connector(connector)["job-config"][side.upper()]
            job[f"{side}-link-name"] = link
            job[f"{side}-connector-name"] = connector
            job[f"{side}-config-values"] = _filled(forms, values)
        job["driver-config-values"] = _filled(
            self("GET", "/sqoop/v1/driver/")["job-config"], driver
        )
        return {"jobs": [AUDIT | job]}

    def create(self, body):
        """Saves a link or a job. Returns the warnings, as text."""
        answer = self("POST", "/sqoop/v1/link/" if "links" in body else "/sqoop/v1/job/", body)
        assert "name" in answer, answer
        said = [said for part in answer["validation-result"] for said in part.values()]
        return "\n".join(warnings[0]["message"] for warnings in said)

    def status(self, job):
        return self("GET", path_of("job", job, "status"))["submissions"][0]

    def start(self, job):
        return self("PUT", path_of("job", job, "start"))["submissions"][0]

    def wait(self, job):
        wait_for(lambda: self.status(job)["status"] not in ("BOOTING", "RUNNING"))
        return self.status(job)

    def run(self, job):
        """A run that must succeed."""
        self.start(job)
        ended = self.wait(job)
        assert ended["status"] == "SUCCEEDED", ended
        return ended

    def run_fails(self, job):
        """Why a run failed, whether at its start or later."""
        self.server.call("PUT", path_of("job", job, "start"), token=self.token)
        ended = self.wait(job)
        assert ended["status"] in ("FAILED", "FAILURE_ON_SUBMIT"), ended
        return ended["error-summary"]
