"""Plays commands.txt on the real HDFS, through Hadoop's own shell or through Ladle."""

import base64
import os
import shlex
import subprocess
import uuid
from pathlib import Path
from string import Template

import cluster

from devtools.cluster.hadoop import resident_shell_command
from devtools.jvm import write_site
from fs import format_samples

PIPED = "from a pipe"
LOCAL_FILES = {
    "a.txt": b"one\ntwo\n",
    "b.txt": b"no line end",
    "old.txt": b"old\n",
    "long.txt": b"".join(b"line %d\n" % n for n in range(400)),
    "leaving.txt": b"bye\n",
    "leaving-too.txt": b"bye now\n",
    "leaving-tree/f": b"bye\n",
    "tree/a.txt": b"12\n",
    "tree/b.txt": b"12345",
    "tree/c.none": b"",
    "tree/inner/deep.txt": b"deep\n",
    **{f"formats/{name}": content for name, content in format_samples.all_formats().items()},
}


class Playground:
    """A user with a home on HDFS, and a local working directory."""

    def __init__(self, server, folder):
        self.server, self.user = server, f"u{uuid.uuid4().hex[:8]}"
        self.local = local = folder / self.user
        self.home = cluster.HdfsFolder(server, server.url, "/tmp")
        self.home.path = f"/user/{self.user}"
        names = {"HOME": self.home.path, "USER": self.user, "URL": server.url, "LOCAL": local}
        script = Template(Path(__file__).with_name("commands.txt").read_text()).substitute(names)
        self.lines = [line for line in script.splitlines() if line and line[0] != "#"]
        self.home.call("PUT", "", "MKDIRS", user="hdfs")
        self.home.call("PUT", "", "SETOWNER", user="hdfs", owner=self.user)
        for name, content in LOCAL_FILES.items():
            (self.local / name).parent.mkdir(parents=True, exist_ok=True)
            (self.local / name).write_bytes(content)
        os.utime(self.local / "old.txt", (1_600_000_000, 1_500_000_000))
        (self.local / "old.txt").chmod(0o604)
        write_site(self.local / "trash.xml", {"fs.trash.interval": 5})

    def commands(self):
        for line in self.lines:
            words = shlex.split(line.removeprefix("~"))
            yield (words[0], words[1:]) if words[0] == "hdfs" else (self.user, words)

    def local_files(self):
        """But for the checksums that Hadoop keeps beside some."""
        files = (path for path in self.local.rglob("*") if path.is_file() and path.suffix != ".crc")
        return {str(path.relative_to(self.local)): path.read_bytes() for path in files}

    def through_hadoop(self):
        """The exit code, output and errors of each command."""
        answers = subprocess.run(
            resident_shell_command(self.server.conf),
            input="".join(
                "\0".join([user, PIPED, *words]) + "\n" for user, words in self.commands()
            ),
            cwd=self.local,
            env={"TZ": "UTC", "LC_ALL": "C.UTF-8", "PATH": os.environ["PATH"]},
            stdout=subprocess.PIPE,
            encoding="utf-8",
            timeout=300,
            check=True,
        )
        return [
            (int(code), *(base64.b64decode(stream).decode() for stream in streams))
            for code, *streams in (line.split(",") for line in answers.stdout.splitlines())
        ]

    def through_ladle(self, ladle):
        ladle.folder = self.local
        results = []
        for user, words in self.commands():
            settings = {"HADOOP_USER_NAME": user, "HADOOP_CONF_DIR": str(self.server.conf)}
            result = ladle.run("fs", *words, stdin=PIPED, env=settings)
            results.append((result.returncode, result.stdout, result.stderr))
        return results
