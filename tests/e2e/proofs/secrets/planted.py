"""A password that can be told by either end, and the search for it."""

import base64
import contextlib
import os
import random
import subprocess
from pathlib import Path

from ladle_server import wait_for

HEAD, TAIL = "Qhunter7", "9zebraXy"
PLAIN = HEAD + TAIL
# A port of loopback where nothing listens.
CLOSED = "127.0.0.1:1"


def awkward(seed, signs="@/?&=:;#%+ '\"\\$é{},"):
    draw = random.Random(seed)
    return HEAD + "".join(draw.sample(signs, len(signs))) + TAIL


def spellings(piece):
    raw = piece.encode()
    yield from (raw.lower(), raw.hex().encode(), b"".join(b"%%%02x" % byte for byte in raw))
    yield piece.lower().encode("utf-16-le")
    # In Base64 it may start at any of three bytes, and its ends depend on its neighbours.
    yield from (base64.b64encode(raw[skip : skip + 6]).lower() for skip in range(3))


def leaks_in(places, pieces=(HEAD, TAIL)):
    """`places` has texts or bytes by their names."""
    found = []
    for name, content in places.items():
        text = (content if isinstance(content, bytes) else os.fsencode(content)).lower()
        starts = [text.find(form) for piece in pieces for form in spellings(piece)]
        if (at := max(starts)) >= 0:
            found.append(f"{name}: {text[max(at - 90, 0) : at + 30]!r}")
    return found


def arguments_of(pid):
    """Of a process and all its descendants."""
    seen = b""
    with contextlib.suppress(OSError):
        seen += Path(f"/proc/{pid}/cmdline").read_bytes()
        for task in Path(f"/proc/{pid}/task").iterdir():
            seen += b"".join(map(arguments_of, (task / "children").read_text().split()))
    return seen


class Watch:
    """Runs commands, and keeps all that they show. Only the folder `given` may hold a password."""

    def __init__(self, ladle):
        self.ladle, self.shown = ladle, {}
        self.given = ladle.folder / "given"
        for folder in (self.given, ladle.folder / "tmp"):
            folder.mkdir()
        ladle.environment["TMPDIR"] = str(ladle.folder / "tmp")

    def file(self, content):
        file = self.given / str(len(list(self.given.iterdir())))
        file.write_text(content)
        return file

    def note(self, name, content):
        self.shown[f"{len(self.shown)} {name}"] = content

    def __call__(self, *arguments, succeeds=None, **options):
        result = self.ladle.run(*arguments, **options)
        assert succeeds in (None, result.returncode == 0), (arguments, result.stderr)
        self.note(" ".join(map(str, arguments))[:150], result.stdout + result.stderr)
        return result

    def look_at_ps(self, *arguments):
        """Holds the command where it reads its settings, which is before it does anything."""
        home = self.ladle.folder / "held"
        home.mkdir(exist_ok=True)
        with contextlib.suppress(FileExistsError):
            os.mkfifo(home / "settings.toml")
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = self.ladle.start(*arguments, env={"LADLE_HOME": str(home)}, **quiet)

        def has_come():
            with contextlib.suppress(OSError):
                return os.open(home / "settings.toml", os.O_WRONLY | os.O_NONBLOCK)
            return process.poll() is not None and -1

        pipe = wait_for(has_come)
        self.note("ps", arguments_of(process.pid))
        process.kill()
        process.wait()
        if pipe >= 0:
            os.close(pipe)
        return pipe >= 0

    def leaks(self, pieces=(HEAD, TAIL)):
        for command in (["runs", "--limit", 1000], ["job", "--list"]):
            self(*command, succeeds=True)
        files = [file for file in self.ladle.folder.rglob("*") if file.is_file()]
        written = {str(file): file.read_bytes() for file in files if self.given not in file.parents}
        return leaks_in(self.shown | written | {"names": "\n".join(map(str, files))}, pieces)
