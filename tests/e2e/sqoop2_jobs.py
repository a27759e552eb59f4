"""Defines Sqoop 2's jobs on a server, and runs them with `ladle server exec`."""

import itertools

from sqoop2_rest import HDFS, Rest, inputs_of, path_of

THINGS = """(id int PRIMARY KEY, small smallint, big bigint, "odd name" text, price numeric(12,2),
  tiny numeric(20,10), f real, d double precision, ok boolean, day date, at time(3),
  stamp timestamp(3), bytes bytea)"""
THINGS_ROWS = r"""
  (1, -7, 9007199254740993, E'O''Neil, "Jr"\\ \n\r\t\x1a张é', 12.5, 0.000000123, 1.5, 1e10, true,
   '2016-07-01', '08:30:00.25', '2016-07-01 08:30:00', '\x006127ff800a'),
  (2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (3, 0, 0, 'NULL', -0.05, 0, 'NaN', -0.0001, false, '1969-12-31', '00:00',
   '1969-12-31 23:59:59.999', '')"""


def create_things(postgres):
    """The table "the things", and an empty one like it named back."""
    postgres.execute(
        f'CREATE TABLE "the things" {THINGS}',
        f'INSERT INTO "the things" VALUES {THINGS_ROWS}',
        f"CREATE TABLE back {THINGS}",
    )


def as_text(postgres, table):
    return postgres.rows(f'SELECT t::text FROM "{table}" t ORDER BY id')


class Job:
    def __init__(self, jobs, name):
        self.rest, self.ladle, self.name = jobs.rest, jobs.ladle, name

    def run(self, **options):
        """Returns its summary."""
        return self.ladle("server", "exec", self.name, **options).stderr

    def fails(self):
        return self.ladle.fails("server", "exec", self.name)

    def start(self):
        return self.ladle.start("server", "exec", self.name)

    def value(self, name):
        """Of a FROM input."""
        [job] = self.rest("GET", path_of("job", self.name))["jobs"]
        return inputs_of(job["from-config-values"])[name].get("value")

    def update(self, **values):
        """Sets FROM inputs."""
        body = self.rest("GET", path_of("job", self.name))
        for name, value in values.items():
            inputs_of(body["jobs"][0]["from-config-values"])[name]["value"] = str(value)
        assert self.rest("PUT", path_of("job", self.name), body)["validation-result"] == [{}] * 3


class Jobs:
    """The link "files" is the default file system."""

    def __init__(self, server):
        self.rest, self.ladle = Rest(server), server.ladle
        self.names = (f"n{number}" for number in itertools.count())
        self.rest.create(self.rest.link_body("files", HDFS))

    def database(self, database, **values):
        """Creates a link, and returns its name. So does files()."""
        name = next(self.names)
        login = {"username": "ladle", "password": "ladle"} if database.kind != "sqlite" else {}
        assert not self.rest.create(self.rest.jdbc_body(name, database.url, **login | values))
        return name

    def files(self, **values):
        name = next(self.names)
        assert not self.rest.create(self.rest.link_body(name, HDFS, **values))
        return name

    def __call__(self, source, target, **driver):
        """Each end is from table(), reading() or writing()."""
        name = next(self.names)
        self.rest.create(self.rest.job_body(name, source, target, **driver))
        return Job(self, name)


def table(link, name, **values):
    return link, {"tableName": name, **values}


def reading(directory, link="files", **values):
    return link, {"inputDirectory": directory, **values}


def writing(directory, link="files", **values):
    return link, {"outputDirectory": directory, **values}
