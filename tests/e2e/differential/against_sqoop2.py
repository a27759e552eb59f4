"""Ladle's shell on the real Sqoop 2 server, beside the real shell."""

import re
import subprocess
import uuid

import pytest
from shells import (
    FROM_JDBC,
    JDBC_LINK,
    TO_HDFS,
    Shell,
    jdbc_answers,
    jdbc_options,
    job_form,
    plain,
    real_shell_command,
    run_script,
)

from devtools.cluster import sqoop2
from devtools.cluster.daemons import alone_with

NOISE = re.compile(r"^.*NativeCodeLoader.*\n", re.MULTILINE)


@pytest.fixture
def port():
    """Its tables of links and jobs stay as they are for the length of a test."""
    with alone_with("using-sqoop2"):
        yield sqoop2.sqoop2().port


@pytest.fixture
def name():
    return f"a+b {uuid.uuid4().hex[:8]}"


@pytest.fixture
def script(ladle, port):
    def run(text):
        result = run_script(ladle, port, text)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run


@pytest.fixture
def real_script(ladle, port):
    def run(text):
        (ladle.folder / "real.sqoop").write_text(text)
        result = subprocess.run(
            [*real_shell_command(ladle), ladle.folder / "real.sqoop"],
            env=ladle.environment | {"SQOOP2_PORT": str(port), "LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return NOISE.sub("", plain(result.stdout))

    return run


def without_slips(real, own):
    """Takes out the lines that the real shell fills in wrongly."""
    slips = (
        r"^  (Class:|Version:|Supported Directions) .*\n| with name \{1\}|(?<=persistent id )\S+"
    )
    return [re.sub(slips, "", text, flags=re.MULTILINE).splitlines() for text in (real, own)]


def by_command(lines):
    """The real shell lists connectors, maps and counters in the order of their hashes."""
    return [sorted(part.splitlines()) for part in "\n".join(lines).split("sqoop:000> ")]


def test_both_shells_print_the_same(ladle, port, script, real_script, postgres, name):
    postgres.execute(
        "CREATE TABLE t (n integer PRIMARY KEY, s text)", "INSERT INTO t VALUES (1, 'é')"
    )
    defining = f"""
create link -c generic-jdbc-connector -- --name "{name} db" {jdbc_options(postgres)}
create link -c hdfs-connector -- --name "{name} fs" --link-linkConfig-uri file:///
update link -n "{name} fs" -- --name "{name} fs" --link-linkConfig-uri file:/// \
    --link-linkConfig-configOverrides a=\\\\\\\\N
create job -f "{name} db" -t "{name} fs" -- --name "{name}" --from-fromJobConfig-tableName t \
    --from-fromJobConfig-columnList n&s --to-toJobConfig-outputFormat TEXT_FILE \
    --to-toJobConfig-outputDirectory {ladle.folder}/out --driver-throttlingConfig-numExtractors 1
clone link -n "{name} fs" -- --name "{name} copy"
disable link -n "{name} copy"
"""
    showing = f"""
set server --host localhost --webapp sqoop
set option --name poll-timeout --value 20000
show option
show server --all
show version --server --api
show driver
show link
show link -n "{name} db"
show link -n "{name} fs"
show job
show job -n "{name}"
show submission
create role -r r
grant role -r r --principal p --principal-type user
revoke role -r r --principal p --principal-type user
grant privilege --principal p --principal-type user \
    --resource "{name}" --resource-type job -a read -g
revoke privilege --principal p --principal-type user --resource "{name}" --resource-type job -a read
revoke privilege --principal p --principal-type user
show role
show principal -r r
show privilege --principal p --principal-type user
delete role -r r
"""
    connectors = re.findall(r"\| (\S+-connector)", script("show connector"))
    assert len(connectors) == 7
    showing += "".join(f"show connector -n {connector}\n" for connector in connectors)
    unordered = f'show connector\nshow connector -d from\nstatus job -n "{name}"\n'
    deleting = f'delete job -n "{name}"\n'
    deleting += "".join(f'delete link -n "{name} {end}"\n' for end in ("db", "fs", "copy"))

    real_defined = real_script(defining + deleting).replace("-password ladle", "-password ********")
    own_defined = script(defining)
    # On a busy machine, a race in the real server's local runner fails a run now and then.
    runs = (run_script(ladle, port, f'start job -n "{name}" -s') for _ in range(5))
    assert any("Job executed successfully" in run.stdout for run in runs)
    assert "SUCCEEDED" in script(f'show submission -j "{name}"')
    real, own = without_slips(real_script(showing), script(showing))
    real_unordered, own_unordered = without_slips(real_script(unordered), script(unordered))
    real_defined, own_defined = without_slips(real_defined, own_defined + script(deleting))

    assert own_defined == real_defined
    assert own == real
    assert by_command(own_unordered) == by_command(real_unordered)
    assert [file.read_text() for file in (ladle.folder / "out").glob("*.txt")] == ["1,'é'\n"]


def test_both_shells_ask_the_same(ladle, port, script, postgres, name):
    script(f'create link -c hdfs-connector -- --name "{name} fs"')
    screens = []
    for kind in ("real", "ladle"):
        with Shell(ladle, port, kind) as shell:
            answers = {"Name": f"{name} db", **jdbc_answers(postgres)}
            shown = shell.form("create link -c generic-jdbc-connector", JDBC_LINK, answers)
            form = job_form(FROM_JDBC, TO_HDFS)
            shell.type(f'create job -f "{name} db" -t "{name} fs"\n')
            shown += shell.fill(form, {"Name": name, "Table name": "t", "Choose": 2})
            shown += shell.fill(form, {"Output directory": "/out"}) + shell.expect("sqoop:000> ")
            shown += shell.form(f'update job -n "{name}"', form, {"Loaders": 2})
            shown += shell(f'delete link -n "{name} db"').partition("Caused by")[0]
            shown += shell(f'delete job -n "{name}"') + shell(f'delete link -n "{name} db"')
            shown += shell("show link -z") + shell("delete link") + shell("set")
            screens.append(NOISE.sub("", shown).splitlines())
    script(f'delete link -n "{name} fs"')

    assert screens[1] == screens[0]


def test_an_update_does_not_lose_the_password(ladle, port, script, postgres, name):
    options = jdbc_options(postgres)
    script(f'create link -c generic-jdbc-connector -- --name "{name}" {options}')
    update = f'update link -n "{name}" -- '

    refused = run_script(ladle, port, update + options.partition("--link-linkConfig-password")[0])

    assert "would forget the secret of --link-linkConfig-password" in refused.stderr
    assert "status OK" in script(f'{update}{options}\ndelete link -n "{name}"')
