"""examples/products, typed into both shells, on Ladle's server."""

import re
from decimal import Decimal
from pathlib import Path

import pytest
from ladle_server import wait_for
from shells import (
    FROM_HDFS,
    FROM_JDBC,
    HDFS_LINK,
    JDBC_LINK,
    TO_HDFS,
    TO_JDBC,
    Shell,
    jdbc_answers,
    job_form,
)

from devtools.processes import free_ports

FILE = Path(__file__).resolve().parents[3] / "examples" / "products" / "products.csv"
PRODUCTS = {"Schema name": "public", "Table name": "products"}


def outcome(shell, job):
    def ended():
        status = shell(f'status job -name "{job}"')
        return None if re.search("BOOTING|RUNNING", status) else status

    return wait_for(ended)


def type_the_example(shell, port, postgres, uri, conf, root):
    assert "successfully" in shell(f"set server --host localhost --port {port} --webapp sqoop")
    assert re.search(r"\| hdfs-connector .* FROM/TO", shell("show connector"))
    answers = {"Name": "hdfs-link", "URI": uri, "Conf directory": conf}
    shown = shell.form("create link --connector hdfs-connector", HDFS_LINK, answers)
    assert "validation status OK and name hdfs-link" in shown
    answers = {"Name": "jdbc-link", **jdbc_answers(postgres)}
    shown = shell.form("create link --connector generic-jdbc-connector", JDBC_LINK, answers)
    assert "validation status OK and name jdbc-link" in shown
    assert "Password: *****\n" in shown
    assert "| jdbc-link | generic-jdbc-connector | true    |" in shell("show link")

    answers = {"Name": "hdfs2jdbc", "Input directory": f"{root}/hdfs2jdbc", **PRODUCTS}
    shown = shell.form(
        "create job -f hdfs-link -t jdbc-link", job_form(FROM_HDFS, TO_JDBC), answers
    )
    assert "validation status OK  and name hdfs2jdbc" in shown
    assert "Job Name: hdfs2jdbc" in shell('start job -name "hdfs2jdbc"')
    assert "ROWS_WRITTEN: 1\nJob executed successfully" in outcome(shell, "hdfs2jdbc")

    answers = {
        "Name": "jdbc2hdfs",
        **PRODUCTS,
        "Choose": 0,
        "Output directory": f"{root}/jdbc2hdfs",
    }
    shell.form("create job -f jdbc-link -t hdfs-link", job_form(FROM_JDBC, TO_HDFS), answers)
    shell("set option --name poll-timeout --value 100")
    assert "Job executed successfully" in shell('start job -name "jdbc2hdfs" -s')
    assert shell("show submission").count("SUCCEEDED") == 2


def stumble(shell, postgres):
    assert "Given job is not running" in shell("stop job -name hdfs2jdbc")

    [closed] = free_ports(1)
    answers = {"Name": "typo", **jdbc_answers(postgres)}
    answers["Connection String"] = postgres.url.replace(f":{postgres.port}/", f":{closed}/")
    shown = shell.form("create link -c generic-jdbc-connector", JDBC_LINK, answers)
    assert "validation status WARNING" in shown
    shell.type("update link -n typo\n")
    shell.fill(JDBC_LINK, {"Connection String": postgres.url.replace("jdbc:", "jbdc:")})
    shown = shell.fill(JDBC_LINK, jdbc_answers(postgres))
    assert "Error message: String must start with: jdbc:" in shown
    assert "successfully updated with status OK" in shell.expect("sqoop:000> ")

    postgres.execute("CREATE TABLE numbers (product_no numeric(8, 2))")
    shell.type("create job -f jdbc-link -t typo\n")
    shell.fill(["Name", *FROM_JDBC], {"Name": "widen", **PRODUCTS})
    shell.fill(job_form([], TO_JDBC)[1:], {"Table name": "numbers"})
    shell.expect("sqoop:000> ")
    assert "Job executed successfully" in shell("start job -n widen -s")
    assert sorted(postgres.rows("SELECT * FROM numbers")) == [(Decimal(1),), (Decimal(2),)]


@pytest.mark.parametrize("kind", ["ladle", "real"])
@pytest.mark.parametrize("file_system", ["ladle", "hdfs"])
def test_products_go_both_ways_with_their_prices(
    ladle, postgres, folder_on, server_with, kind, file_system
):
    folder = folder_on(file_system)
    if file_system == "hdfs":
        uri, root, conf = folder.server.url, folder.path, folder.server.conf
        del ladle.environment["HADOOP_CONF_DIR"]
    else:
        uri, root, conf = "hdfs://localhost:9000", folder.url.removeprefix("ladle:"), ladle.folder
        (ladle.home / "settings.toml").write_text(f'[file-systems]\n"{uri}" = "ladle:/"\n')
    postgres.execute(
        "CREATE TABLE products (product_no integer PRIMARY KEY, name text, price numeric)",
        "INSERT INTO products VALUES (1, 'Cheese', 9.99)",
    )
    folder.write("hdfs2jdbc/products.csv", FILE.read_text())
    server = server_with()

    with Shell(ladle, server.port, kind) as shell:
        type_the_example(shell, server.port, postgres, uri, conf, root)
        runs = server("GET", "/api/runs")["runs"]
        assert [run["outcome"] for run in runs] == ["succeeded"] * 2
        if file_system == "ladle":
            stumble(shell, postgres)
        assert shell.leave() == 0

    prices = postgres.rows("SELECT price::text FROM products ORDER BY product_no")
    assert prices == [("9.99",), ("13.5",)]
    lines = sorted(folder.text("jdbc2hdfs").splitlines())
    assert lines == ["1,'Cheese',9.99", "2,'laoganma',13.5"]
    assert ".txt\n" in ladle("fs", "-ls", f"{uri}{root}/jdbc2hdfs").stdout
