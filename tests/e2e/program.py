"""Runs the built program as a user would, with a home of its own."""

import contextlib
import os
import subprocess
from pathlib import Path

PROGRAM = os.environ["LADLE_TEST_PROGRAM"]


def open_files(process):
    files = []
    for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            files.append(descriptor.readlink())
    return files


class Ladle:
    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "home"
        kept = ["PATH", "ARROW_DEFAULT_MEMORY_POOL"]
        kept += [f"{name}SAN_OPTIONS" for name in ("A", "L", "UB", "T")]
        self.environment = {name: os.environ[name] for name in kept if name in os.environ} | {
            "HOME": str(folder),
            "LADLE_HOME": str(self.home),
            "HADOOP_USER_NAME": "etl",
            "TZ": "UTC",
            # With no other credentials, the AWS SDK would ask a cloud machine's own service.
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def _options(self, arguments, env):
        return {
            "args": [PROGRAM, *map(str, arguments)],
            "cwd": self.folder,
            "env": self.environment | (env or {}),
            "encoding": "utf-8",
            "errors": "surrogateescape",
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        }

    def run(self, *arguments, stdin="", env=None):
        return subprocess.run(
            **self._options(arguments, env), input=stdin, timeout=300, check=False
        )

    def start(self, *arguments, env=None, **options):
        defaults = self._options(arguments, env) | {"stdin": subprocess.DEVNULL}
        return subprocess.Popen(**defaults | options)

    def __call__(self, *arguments, **options):
        """Runs a command that must succeed."""
        result = self.run(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result

    def fails(self, *arguments, code=1, **options):
        """Runs a command that must fail, and returns its standard error."""
        result = self.run(*arguments, **options)
        assert result.returncode == code, result.stderr
        return result.stderr

    def path(self, embedded):
        """Where a path of the embedded file system is on this machine."""
        return self.home / "fs" / os.path.join("/user/etl", embedded).lstrip("/")

    def write(self, embedded, content):
        path = self.path(embedded)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def data_files(self, directory):
        return sorted(file for file in self.path(directory).iterdir() if file.name[0] not in "._")

    def text(self, directory):
        """What the data files of a directory hold, in name order."""
        return b"".join(file.read_bytes() for file in self.data_files(directory)).decode()
