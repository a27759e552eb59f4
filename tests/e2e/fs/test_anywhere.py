"""`ladle fs` on each kind of file system, and between them."""

import itertools
import random
import re
import signal
import subprocess

import cluster
import pytest
from program import PROGRAM

FILES = {"a": b"hi\n", "d/f1": b"1\n", "d/f2": b"22\n", "d/sub/g é+%41": b"3\n", "d/zero": b""}


def contents(folder, directory=""):
    return {
        name: folder.read(f"{directory}/{name}".lstrip("/")) for name in folder.files(directory)
    }


def as_shown(url):
    return re.sub(r":/(?!/)", ":///", url, count=1)


def write_all(folder, files):
    for name, content in files.items():
        folder.write(name, content)


@pytest.fixture
def fs(ladle, anywhere):
    """In its line and in its answer, @ is the scratch folder."""

    def run(line, **options):
        result = ladle.run("fs", *line.replace("@", url).split(" "), **options)
        return result.returncode, (result.stdout + result.stderr).replace(url, "@")

    url = as_shown(anywhere.url)
    write_all(anywhere, FILES)
    return run


def test_files_are_listed_counted_and_read(fs):
    assert fs("-ls -C -R @/d") == (0, "@/d/f1\n@/d/f2\n@/d/sub\n@/d/sub/g é+%41\n@/d/zero\n")
    listing = r"Found 2 items\n-rw\S{7}   1 \S+ +\S+ +3 \S+ \S+ @/a\ndrwx\S{6}   - .* @/d\n"
    assert re.fullmatch(listing, fs("-ls @")[1])
    assert fs("-cat @/{a,d/f?} @/*/*/g* @/d/zero") == (0, "hi\n1\n22\n3\n")
    assert fs("-du @") == (0, "3  3  @/a\n7  7  @/d\n")
    assert fs("-count @/d")[1].split() == ["2", "4", "7", "@/d"]
    assert fs("-find @ -name f[2-9]") == (0, "@/d/f2\n")
    assert fs("-head @/a") == fs("-tail @/a") == fs("-text @/a") == (0, "hi\n")
    assert [fs(f"-test {words}")[0] for words in ("-d @/d", "-z @/d/zero", "-e @/no")] == [0, 0, 1]
    assert fs("-ls @/no") == (1, "ls: `@/no': No such file or directory\n")


def test_files_are_made_copied_moved_and_removed(anywhere, fs):
    for line in ("-mkdir -p @/x/y @/gone", "-touchz @/x/y/z", "-cp @/d @/a @/x", "-mv @/x/d @/e"):
        assert fs(line) == (0, ""), line
    assert fs("-put - @/a") == (1, "put: `@/a': File exists\n")
    assert fs("-put -f - @/a", stdin="new") == (0, "")
    assert fs("-rmdir @/gone @/x") == (1, "rmdir: `@/x': Directory is not empty\n")
    assert fs("-rm -r @/d @/e/[sz]*") == (0, "Deleted @/d\nDeleted @/e/sub\nDeleted @/e/zero\n")
    expected = {"a": b"new", "e/f1": b"1\n", "e/f2": b"22\n", "x/a": b"hi\n", "x/y/z": b""}
    assert contents(anywhere) == expected
    assert fs("-ls -C @") == (0, "@/a\n@/e\n@/x\n")


def test_standard_input_is_put_in_directories_that_are_missing(anywhere, fs):
    assert fs("-put - @/new/day=1/rows", stdin="piped") == (0, "")
    assert anywhere.read("new/day=1/rows") == b"piped"


def test_many_files_and_a_large_one_go_there_and_back(ladle, anywhere, folder_on):
    draw = random.Random(5)
    files = {f"f{n}": draw.randbytes(draw.randrange(3000)) for n in range(35)}
    files |= {"sub/large": draw.randbytes(41 * 2**20 + 1), "sub/one-piece": bytes(2**20)}
    here = folder_on("file")
    write_all(here, {f"out/{name}": content for name, content in files.items()})
    ladle("fs", "-put", *(here.path / "out").iterdir(), anywhere.url)
    assert anywhere.files() == sorted(files)
    ladle("fs", "-get", anywhere.url, here.path / "back")
    assert contents(here, "back") == files


def test_a_failed_copy_leaves_nothing_and_stops_no_other(ladle, anywhere):
    for name in ("good", "tree/good"):
        (ladle.folder / name).parent.mkdir(exist_ok=True)
        (ladle.folder / name).write_text("x")
    for name in ("bad", "tree/bad"):
        (ladle.folder / name).symlink_to("/proc/self/mem")  # It opens, and cannot be read.
    assert len(ladle.fails("fs", "-put", "bad", "tree", "good", anywhere.url).splitlines()) == 2
    assert ladle("fs", "-ls", "-C", anywhere.url).stdout == as_shown(anywhere / "good\n")
    assert anywhere.files() == ["good"]


def test_a_killed_put_leaves_the_old_file(ladle, remote):
    remote.write("a", "old")
    command = [PROGRAM, "fs", "-put", "-f", "-", remote / "a"]
    with subprocess.Popen(command, env=ladle.environment, stdin=subprocess.PIPE) as put:
        put.stdin.write(bytes(2_000_000))  # More than a pipe holds, so the copy has begun.
        put.stdin.flush()
        put.send_signal(signal.SIGKILL)
    assert ladle("fs", "-cat", remote / "*").stdout == "old"
    assert remote.files() == ["a"]


def test_a_directory_is_copied_from_each_file_system_to_the_next(ladle, folder_on):
    folders = [folder_on(kind) for kind in ("ladle", "hdfs", "s3a", "webhdfs", "file")]
    write_all(folders[0], {f"top/{name}": content for name, content in FILES.items()})
    for source, target in itertools.pairwise(folders):
        ladle("fs", "-cp", source / "top", target.url)
    assert contents(folders[-1], "top") == FILES
    refusal = ladle.fails("fs", "-mv", folders[1] / "top", folders[2] / "moved")
    assert "Does not match target filesystem" in refusal


@pytest.mark.parametrize("kind", ["ladle", "hdfs", "webhdfs"])
def test_attributes_are_set_and_files_appended_to(ladle, folder_on, kind):
    folder = folder_on(kind)
    folder.write("d/f", "one\n")
    ladle("fs", "-appendToFile", "-", folder / "d/f", stdin="two\n")
    ladle("fs", "-chmod", "-R", "u=rwX,go-rwx", folder / "d")
    ladle("fs", "-touch", "-m", "-t", "20200102:030405", folder / "d/f")
    ladle("fs", "-cp", "-p", folder / "d", folder / "e")
    assert ladle("fs", "-stat", "%a %b %y", folder / "e/f").stdout == "600 8 2020-01-02 03:04:05\n"
    assert "user::rwx\ngroup::---\nother::---\n" in ladle("fs", "-getfacl", folder / "e").stdout


def test_what_objects_lack_is_said(ladle, folder_on):
    folder = folder_on("s3a")
    folder.write("f", "x")
    assert "nothing was changed" in ladle("fs", "-chmod", "600", folder / "f").stderr
    assert "cannot be appended to" in ladle.fails("fs", "-appendToFile", "-", folder / "f")


@pytest.mark.parametrize("kind", ["ladle", "hdfs", "webhdfs"])
def test_the_trash_keeps_each_file_of_one_name(ladle, folder_on, kind):
    folder = folder_on(kind)
    cluster.configure(ladle, {"fs.trash.interval": 60})
    kept = []
    for content in ("first", "second"):
        folder.write("f", content)
        kept.append(re.search(r"to trash at: (.*)", ladle("fs", "-rm", folder / "f").stderr)[1])
    assert "/user/etl/.Trash/Current/" in kept[0]
    assert (ladle("fs", "-cat", *kept).stdout, folder.files()) == ("firstsecond", [])
    holder = kept[0].removesuffix("/f")
    assert ladle("fs", "-rm", "-r", holder).stdout == f"Deleted {as_shown(holder)}\n"
