"""The archive, unpacked somewhere odd, with an empty environment and the build out of reach."""

import os
import subprocess
import tarfile
from pathlib import Path

import cluster
import databases
import pytest
from program import PROGRAM

from devtools.cluster import hive
from devtools.environment import ROOT
from devtools.package import package

TOOLCHAIN = Path(os.environ["LADLE_TOOLCHAIN"])
OLD_C_LIBRARY = TOOLCHAIN / "x86_64-conda-linux-gnu" / "sysroot" / "lib64"
HIDE_AND_RUN = """
while [ "$1" != -- ]; do mount -t tmpfs hidden "$1" || exit 99; shift; done
shift
exec env -i "$@"
"""

pytestmark = pytest.mark.skipif(
    Path(PROGRAM).parent.name != "release", reason="only the release build is packaged"
)


@pytest.fixture(scope="session")
def top(tmp_path_factory):
    # Hiding the build takes a namespace, which not every system lets a user make.
    databases.require("cluster")
    folder = tmp_path_factory.mktemp("archive")
    with tarfile.open(package(Path(PROGRAM), folder, compression=1)) as archive:
        archive.extractall(folder / "some where", filter="data")
    [only] = (folder / "some where").iterdir()
    return only


@pytest.fixture(params=["this C library", "glibc 2.17"])
def installed(request, top, tmp_path):
    program = [top / "bin" / "ladle"]
    hidden = [ROOT, TOOLCHAIN]
    if request.param == "glibc 2.17":
        program = [OLD_C_LIBRARY / "ld-2.17.so", "--library-path", OLD_C_LIBRARY, *program]
        hidden = [ROOT, TOOLCHAIN / "lib"]

    def run(*arguments, **variables):
        settings = [f"{name}={value}" for name, value in {"HOME": tmp_path, **variables}.items()]
        apart = ["unshare", "--map-root-user", "--mount", "sh", "-c", HIDE_AND_RUN, "sh", *hidden]
        command = [*apart, "--", *settings, *program, *arguments]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


def run_the_night(installed, mysql, postgres, name, **variables):
    mysql.execute("CREATE TABLE sales (id int PRIMARY KEY, city varchar(20), at datetime)")
    mysql.insert("sales", [(n, ["北京", "Zürich"][n % 2], "2024-03-01 10:00") for n in range(7)])
    postgres.execute("CREATE TABLE totals (city text, sales bigint)")
    into = ["--hive-import", "--hive-table", name, "--as-parquetfile"]
    installed("import", *mysql.flags(), "--table", "sales", *into, **variables)
    script = f"""create table {name}_totals stored as orc as
                 select city, count(*) as sales from {name} group by city"""
    installed("hive", "-e", script, **variables)
    source = ["--hcatalog-table", f"{name}_totals"]
    installed("export", *postgres.flags(), "--table", "totals", *source, **variables)
    installed("hive", "-e", f"drop table {name}; drop table {name}_totals", **variables)
    assert sorted(postgres.rows("SELECT * FROM totals")) == [("Zürich", 3), ("北京", 4)]


def test_it_imports_queries_and_exports(installed, database_on, postgres):
    run_the_night(installed, database_on("mysql"), postgres, "sales")


def test_it_finds_a_kerberos_cluster(installed, database_on, postgres, tmp_path):
    servers = cluster.service(hive.secure_hive)
    variables = servers.storage.kdc.kinit(tmp_path / "ticket")
    variables |= {"HADOOP_CONF_DIR": servers.storage.conf, "HIVE_CONF_DIR": servers.conf}
    name = f"archive_{os.getpid()}"
    run_the_night(installed, database_on("mysql"), postgres, name, **variables)


def test_nothing_in_it_leads_back_to_the_toolchain(top):
    files = [file for file in top.rglob("*") if file.is_file()]
    assert top / "lib" / "libpq.so.5" in files
    assert [file for file in files if bytes(TOOLCHAIN) in file.read_bytes()] == []


def test_it_has_its_libraries_licences_and_none_is_the_plain_gpl(top):
    index = dict(line.split(": ") for line in (top / "licences" / "INDEX").read_text().splitlines())
    for name in ("libarrow", "mariadb-connector-c", "libstdcxx", "nlohmann_json", "crate-tokio"):
        assert [*(top / "licences").glob(f"{name}-[0-9]*/*")], name
    gpl = {licence for licence in index.values() if licence.startswith(("GPL", "AGPL"))}
    assert gpl == {"GPL-3.0-only WITH GCC-exception-3.1"}
