"""The prompt, on a pseudo-terminal."""

import os
from pathlib import Path

import pytest
from terminal import Terminal


class Prompt(Terminal):
    def say(self, keys, prompt="\nhive> "):
        """Returns the screen's new text, once the program is waiting for a key again."""
        self.screen = b""
        self.type(keys)
        self.wait_for(prompt)
        stat = Path(f"/proc/{self.process.pid}/stat")
        while stat.read_text().rpartition(") ")[2][0] not in "SZ":
            os.sched_yield()
        return self.screen.decode().replace("\r", "")


@pytest.fixture
def open_terminal(ladle):
    opened = []

    def create():
        opened.append(Prompt(ladle, "hive", env={"TERM": "dumb"}))
        opened[-1].say("", prompt="hive> ")
        return opened[-1]

    yield create
    for terminal in opened:
        terminal.process.kill()
        terminal.finish()


def test_a_session_goes_on_after_a_failure(open_terminal):
    terminal = open_terminal()
    assert "FAILED: ParseException line 1:1" in terminal.say("selec 1;\r")
    terminal.say("select\t'张伟',\r", prompt="\n    > ")
    assert "\n| 张伟 |   2 |\n" in terminal.say("1 + 1;\r")
    terminal.say("set hive.cli.print.current.db=true;\r", prompt="\nhive (default)> ")
    terminal.type("quit;\r")
    assert terminal.process.wait(timeout=120) == 0


def test_history_outlives_the_session(open_terminal, ladle):
    first = open_terminal()
    first.say("select 6 * 7;\r")
    first.say("set fs.s3a.secret.key=hush;\r")
    first.type("\x04")
    assert first.process.wait(timeout=120) == 0
    assert (ladle.home / "hive_history").stat().st_mode & 0o077 == 0
    assert "|  42 |" in open_terminal().say("\x10\r")


def test_ctrl_c_abandons_a_statement_and_stops_a_query(open_terminal, hive):
    hive.write("t/a", "".join(f"{n}\n" for n in range(100_000)))
    hive("create table t (n int)")
    terminal = open_terminal()
    terminal.say("drop table t\r", prompt="\n    > ")
    terminal.say("\x03")
    terminal.type("; create table u as select sum(hash(a.n, b.n, c.n)) from t a, t b, t c;\r")
    hive.wait_until(hive.staged, terminal.process)
    assert "interrupted" in terminal.say("\x03")
    assert "| 100000 |" in terminal.say("select count(*) from t;\r")


def test_rows_are_aligned_and_harmless(open_terminal, hive):
    hive.write("t/a", "张伟,7\ne\u0301,1234\n\x1b[2J\t\u202e,\\N\n".encode() + b"\xff,-1\n")
    hive("create table t (s string, n int) row format delimited fields terminated by ','")
    terminal = open_terminal()
    rule = "+-------------------+------+"
    table = [
        rule,
        "| s                 |    n |",
        rule,
        "| 张伟              |    7 |",
        "| e\u0301                 | 1234 |",
        r"| \x1b[2J\t\u{202e} | NULL |",
        r"| \xff              |   -1 |",
        rule,
    ]
    assert "\n".join(table) in terminal.say("select s, n from t;\r")
    assert "+---+\n| n |\n+---+\n+---+\n" in terminal.say("select n from t where n = 0;\r")
    terminal.say("set ladle.cli.print.table=false;\r")
    assert "\n张伟\t7\nOK\n" in terminal.say("select * from t where n = 7;\r")


def test_later_rows_that_are_wider_get_their_own_header(open_terminal, hive):
    hive.write("t/a", "1\n" * 5000 + "12345\n")
    hive("create table t (n int)")
    shown = open_terminal().say("select n from t;\r")
    assert "| 1 |\n+-------+\n|     n |\n+-------+\n" in shown
    assert shown.count(" 1 |\n") == 5000
    assert "| 12345 |\n+-------+\nOK" in shown


def test_commands_with_e_print_hives_rows_on_a_terminal_too(ladle):
    terminal = Terminal(ladle, "hive", "-e", "select 1, 2")
    terminal.wait_for("Time taken")
    assert terminal.finish()[1].startswith("1\t2\r\nOK")


def test_tab_completes_what_fits_the_place(open_terminal, hive):
    hive("create database shop; create table shop.orders (quantity int, quota int)")
    hive("create table visits (referrer string)")
    terminal = open_terminal()
    for keys, wanted in [
        ("SEL", "ECT "),
        ("use sh", "op "),
        ("select * from vi", "sits "),
        ("select * from sh", "op.orders "),
        ("select regexp_ext", "ract"),
        ("select * from visits where refe", "rrer "),
        ("select * from shop.orders o where o.qu", "o.quantity  o.quota"),
        ("select * from shop.orders\rwhere quan", "tity "),
        ("select quo from shop.orders" + "\x02" * len(" from shop.orders"), "quota "),
        ("set hive.cli.print.h", "eader "),
    ]:
        terminal.screen = b""
        terminal.type(keys + "\t")
        terminal.wait_for(wanted)
        terminal.say("", prompt="")
        terminal.say("\x03")
