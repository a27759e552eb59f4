"""Every way of loading a table, stopped at each of its steps."""

import pytest
from proofs.crashes.places import Tables
from proofs.crashes.trial import Way, only
from sqoop2_jobs import Jobs, table
from thorough import scale

KINDS = ["sqlite", "postgres", "mysql", "mariadb"]
# It has no key, so that rows that come twice show.
PLAIN = [
    "CREATE TABLE u (id INTEGER, v VARCHAR(9), k INTEGER)",
    "INSERT INTO u VALUES (2, 'old', 0)",
]
KEYED = [PLAIN[0].replace("id INTEGER", "id INTEGER PRIMARY KEY"), PLAIN[1]]
EXPORT = "export {flags} --table u --export-dir in"
COPY = "copy {source} {side} --to-table u --query QUERY"
# The command, and the tables before it.
WAYS = {
    "insert": (EXPORT, PLAIN),
    "update": (EXPORT + " --update-key id", PLAIN),
    "upsert": (EXPORT + " --update-key id --update-mode allowinsert", KEYED),
    "staged": (EXPORT + " --staging-table s", [*PLAIN, PLAIN[0].replace(" u ", " s ")]),
    "new": (COPY + " --mode append --parallel 2", []),
    "new_serial": (COPY + " --mode append --parallel 1", []),
    "replace": (COPY + " --mode replace --parallel 2", KEYED),
}
QUICK = [("sqlite", "upsert"), ("postgres", "replace"), ("mysql", "new"), ("mariadb", "staged")]


@pytest.mark.parametrize(
    ("target", "name"),
    scale(QUICK, [(kind, name) for kind in KINDS for name in WAYS]),
    indirect=["target"],
)
def test_a_load(prove, ladle, source, target, name):
    ladle.write("in/part-m-00000", "1,new,1\n2,new,0\n")
    ladle.write("in/part-m-00001", "3,new,1\n")
    line, setup = WAYS[name]
    words = line.format(flags=" ".join(target.flags()), source=source.side, side=target.side)
    command = ["SELECT * FROM t" if word == "QUERY" else word for word in words.split()]
    places = [Tables(target, setup)]
    prove(Way(command, None, places, wants=only("file", "server"), clears_itself=True))


@pytest.mark.parametrize("target", scale(["mysql"], KINDS), indirect=True)
def test_a_sqoop2_job_and_its_watermark(prove, server, source, target):
    places = [Tables(target, PLAIN)]
    jobs = Jobs(server)
    increment = table(jobs.database(source), "t", checkColumn="id", lastValue=2)
    job = jobs(increment, table(jobs.database(target), "u"))
    server.stop()
    prove(Way(["server", "exec", job.name], None, places, repeats=True, clears_itself=True))
