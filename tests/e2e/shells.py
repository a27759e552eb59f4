"""Ladle's Sqoop 2 shell and the real one, typed into as a person would."""

import os
import re
import select
import termios
import time

import databases
from terminal import Terminal

from devtools.cluster import sqoop2

PROMPT = "sqoop:000> "
ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\r")
ERASE_LINE = "\x15"

# The questions of each form, in order.
HDFS_LINK = ["Name", "URI", "Conf directory", "entry#"]
JDBC_LINK = ["Name", "Driver class", "Connection String", "Username", "Password", "Fetch Size"]
JDBC_LINK += ["entry#", "Identifier enclose"]
FROM_HDFS = ["Input directory", "Override null value", "Null value", "Choose", "Last imported date"]
TO_HDFS = ["Override null value", "Null value", "Choose", "Choose", "Custom codec"]
TO_HDFS += ["Output directory", "Append mode"]
FROM_JDBC = ["Schema name", "Table name", "SQL statement", "element#", "Partition column"]
FROM_JDBC += ["Partition column nullable", "Boundary query", "Check column", "Last value"]
TO_JDBC = ["Schema name", "Table name", "element#", "Staging table", "Clear stage table"]


def job_form(source, target):
    return ["Name", *source, *target, "Extractors", "Loaders", "element#"]


def plain(screen):
    return ESCAPE.sub("", screen)


def real_shell_command(ladle):
    databases.require("cluster")
    return sqoop2.shell_command(ladle.folder)


class Shell:
    """`kind` is ladle or real. Each method returns what was shown since the one before."""

    def __init__(self, ladle, port, kind="ladle"):
        env = {"SQOOP2_PORT": str(port), "TERM": "xterm", "LC_ALL": "C.UTF-8"}
        if kind == "real":
            program, *arguments = real_shell_command(ladle)
            self.terminal = Terminal(ladle, *arguments, env=env, program=program)
        else:
            self.terminal = Terminal(ladle, "shell", env=env)
        termios.tcsetwinsize(self.terminal.keyboard, (50, 500))
        self.seen = 0
        self.expect(PROMPT)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.terminal.process.kill()
        self.terminal.finish()

    @property
    def screen(self):
        return plain(self.terminal.screen.decode(errors="replace"))

    def expect(self, text):
        deadline = time.monotonic() + 180
        while (found := self.screen.find(text, self.seen)) < 0:
            assert self.terminal.process.poll() is None, self.screen
            assert time.monotonic() < deadline, f"no {text!r} after:\n{self.screen[self.seen :]}"
            if select.select([self.terminal.keyboard], [], [], 0.1)[0]:
                self.terminal.screen += os.read(self.terminal.keyboard, 65536)
        start, self.seen = self.seen, found + len(text)
        return self.screen[start:found]

    def type(self, keys):
        self.terminal.type(keys)

    def __call__(self, line):
        """The output of a command that asks nothing."""
        self.type(f"{line}\n")
        self.expect("\n")
        return self.expect(PROMPT)

    def fill(self, questions, answers):
        """Presses Enter where `answers` has none. An answer replaces what is offered."""
        start, left = self.seen, dict(answers)
        for question in questions:
            prompt = f"{question} " if question.endswith("#") else f"{question}: "
            self.expect(prompt)
            self.type(f"{ERASE_LINE}{left.pop(question)}\n" if question in left else "\n")
        assert not left
        return self.screen[start : self.seen]

    def form(self, line, questions, answers):
        self.type(f"{line}\n")
        return self.fill(questions, answers) + self.expect(PROMPT)

    def leave(self):
        self.type(":exit\n")
        return self.terminal.process.wait(timeout=180)


def run_script(ladle, port, text, *flags, env=None):
    (ladle.folder / "script.sqoop").write_text(text)
    return ladle.run("shell", *flags, "script.sqoop", env={"SQOOP2_PORT": str(port)} | (env or {}))


def jdbc_answers(database):
    return {
        "Driver class": "org.postgresql.Driver",
        "Connection String": database.url,
        "Username": "ladle",
        "Password": "ladle",
    }


def jdbc_options(database):
    names = ["jdbcDriver", "connectionString", "username", "password"]
    values = jdbc_answers(database).values()
    return " ".join(f"--link-linkConfig-{n} {v}" for n, v in zip(names, values, strict=True))
