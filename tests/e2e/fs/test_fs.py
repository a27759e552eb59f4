"""`ladle fs` on this machine. The messages and exit codes are those of Hadoop 3.3.6."""

import os
import re
import signal
import subprocess
import time

import pytest
from program import PROGRAM


@pytest.fixture
def fs(ladle):
    for name, content in {"a": "hi\n", "d/f1": "1\n", "d/f2": "22\n", "d/sub/g": "3\n"}.items():
        ladle.write(name, content)
    (ladle.folder / "local").write_text("local\n")

    def run(line, **options):
        result = ladle.run("fs", *line.split(" "), **options)
        return result.returncode, result.stdout + result.stderr

    return run


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text() for path in files}


def test_ls_prints_hadoops_columns(ladle, fs):
    ladle.path("d/f1").chmod(0o640)
    os.utime(ladle.path("d/f1"), (0, 1_700_000_000))
    code, output = fs("-ls d", env={"TZ": "Asia/Shanghai"})
    lines = output.splitlines()
    assert (code, lines[0], len(lines)) == (0, "Found 3 items", 4)
    assert re.fullmatch(r"-rw-r-----   1 \S+ \S+          2 2023-11-15 06:13 d/f1", lines[1])
    assert re.fullmatch(r"drwx\S{6}   - \S+ \S+          0 \S+ \S+ d/sub", lines[3])


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        ("-ls -C", "a d"),
        ("-ls -C -R d", "d/f1 d/f2 d/sub d/sub/g"),
        ("-ls -C -d d/ /", "d /"),
        ("-ls -C ./d/../d/*", "d/f1 d/f2 d/sub/g"),
        ("-ls -C /user/*/{a,d/f[2-9]}", "/user/etl/a /user/etl/d/f2"),
        ("-ls -C ladle:///user", "ladle:///user/etl"),
        ("-ls -C -S -r d", "d/sub d/f1 d/f2"),
        ("-D dfs.replication=1 -fs file:/// -ls -C loc*", "local"),
    ],
)
def test_ls_shows_paths_in_the_form_typed(fs, line, paths):
    assert fs(line) == (0, paths.replace(" ", "\n") + "\n")


def test_ls_sorts_by_time(ladle, fs):
    for seconds, name in enumerate(["sub", "f1", "f2"]):
        os.utime(ladle.path(f"d/{name}"), (0, seconds))
    assert fs("-ls -C -t d") == (0, "d/f2\nd/f1\nd/sub\n")


def test_ls_prints_readable_sizes(ladle):
    for size in (1023, 1024, 1025, 1048575, 1234567):
        ladle.write(f"s/{size:07}", bytes(size))
    lines = ladle("fs", "-ls", "-h", "s").stdout.splitlines()[1:]
    sizes = [" ".join(line.split()[4:-3]) for line in lines]
    assert sizes == ["1023", "1 K", "1.0 K", "1.0 M", "1.2 M"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-ls nope", "ls: `nope': No such file or directory"),
        ("-ls d/z*", "ls: `d/z*': No such file or directory"),
        ("-mkdir d", "mkdir: `d': File exists"),
        ("-mkdir -p a", "mkdir: `a': Is not a directory"),
        ("-mkdir x/y/z", "mkdir: `ladle:/user/etl/x/y': No such file or directory"),
        ("-mkdir -p a/b/c", "mkdir: /user/etl/a (is not a directory)"),
        ("-put nope d", "put: `nope': No such file or directory"),
        ("-put local a", "put: `a': File exists"),
        ("-put local local a", "put: `a': Is not a directory"),
        ("-put local local new", "put: `new': No such file or directory"),
        ("-put local new/", "put: `new/': No such file or directory: `ladle:/user/etl/new'"),
        ("-put local x/y", "put: `x/y': No such file or directory: `ladle:/user/etl/x/y'"),
        ("-put local d/f*", "put: `d/f*': Too many matches"),
        ("-put . d", "put: `.' to `d/HERE': is a subdirectory of itself"),
        (
            "-fs file:/ -moveFromLocal -f local .",
            "moveFromLocal: `local' to `local': are identical",
        ),
        ("-fs file:/ -appendToFile local local", "appendToFile: `local': Is the file to append to"),
        (
            "-D fs.trash.interval=1h -rm a",
            'rm: fs.trash.interval is "1h"; give a number of minutes',
        ),
        ("-copyToLocal a local", "copyToLocal: `local': File exists"),
        ("-get -f d local", "get: `local': Is not a directory"),
        ("-cat d", "cat: `d': Is a directory"),
        ("-rm d", "rm: `d': Is a directory"),
        ("-rm no*", "rm: `no*': No such file or directory"),
        ("-rm -r /user/..", "rm: refusing to remove the root, ladle:/"),
        ("-test -e no*", "test: `no*': No such file or directory"),
    ],
)
def test_a_failure_changes_nothing(ladle, fs, line, message):
    before = tree(ladle.path("/"))
    assert fs(line) == (1, message.replace("HERE", ladle.folder.name) + "\n")
    assert tree(ladle.path("/")) == before
    assert (ladle.folder / "local").read_text() == "local\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-checksum a", "-checksum: Unknown command"),
        ("ls", "ls: Unknown command\nDid you mean -ls?"),
        ("-rm -rf d", "-rm: Illegal option -rf\nUsage: hadoop fs [generic options] -rm [-f]"),
        ("-rm -r ", "-rm: Can not create a Path from an empty string"),
        ("-mkdir -p", "-mkdir: Not enough arguments: expected 1 but got 0"),
        ("-test a", "-test: No test flag given"),
        ("-test -e -d a", "-test: Only one test flag is allowed"),
        ("-test -e a d", "-test: Too many arguments: expected 1 but got 2"),
        ("-du -x d", "-du: Illegal option -x"),
        ("-conf site.xml -ls", "cannot read site.xml"),
    ],
)
def test_a_wrong_command_line_exits_with_255(fs, line, message):
    code, output = fs(line)
    assert code == 255
    assert output.startswith(message)


def test_help_describes_all_commands_or_those_named(fs):
    assert "-copyFromLocal" in fs("-help")[1]
    assert fs("-help cat") == (0, "-cat [-ignoreCrc] <src> ... :\n  Print files.\n")


def test_a_failure_does_not_stop_the_other_paths(ladle, fs):
    assert fs("-cat a nope d/f*") == (1, "hi\n1\n22\ncat: `nope': No such file or directory\n")
    assert fs("-mkdir x d y")[0] == 1
    assert ladle.path("y").is_dir()


def test_a_bare_path_is_never_the_machines_own(ladle, fs):
    assert fs(f"-mkdir -p {ladle.folder}/made") == (0, "")
    assert ladle.path(f"{ladle.folder}/made").is_dir()
    assert fs(f"-rm -r {ladle.folder}") == (0, f"Deleted {ladle.folder}\n")
    assert fs(f"-cat file://{ladle.folder}/local") == (0, "local\n")


def test_put_copies_files_and_standard_input(ladle, fs):
    assert fs("-put local") == fs("-copyFromLocal local d") == fs("-put -f local a") == (0, "")
    assert fs("-put - piped", stdin="x" * 700_000) == (0, "")
    assert fs("-cat local d/local a") == (0, "local\n" * 3)
    assert ladle.path("piped").read_text() == "x" * 700_000
    assert sorted(os.listdir(ladle.path("."))) == ["a", "d", "local", "piped"]


def test_odd_names_are_copied_as_they_are(ladle, fs):
    names = ["a b", "张伟", "[x]*", "%41", "-r", "caf\udce9"]
    for name in names:
        (ladle.folder / name).write_text("x")
    ladle("fs", "-put", "--", *names, "d/sub")
    assert sorted(os.listdir(ladle.path("d/sub"))) == sorted([*names, "g"])
    assert fs(r"-rm d/sub/\[x\]\*") == (0, "Deleted d/sub/[x]*\n")


def test_get_copies_a_directory_or_merges_it_into_one_that_exists(ladle, fs):
    assert fs("-get d") == (0, "")
    assert tree(ladle.folder / "d") == tree(ladle.path("d"))
    ladle.write("d/f1", "new")
    ladle.write("d/sub/h", "added")
    code, output = fs("-get d .")
    assert (code, output.splitlines()[0]) == (1, "get: `d/f1': File exists")
    assert tree(ladle.folder / "d") == tree(ladle.path("d")) | {"f1": "1\n"}
    assert fs("-get -f d .") == (0, "")
    assert tree(ladle.folder / "d") == tree(ladle.path("d"))


def test_two_sources_of_one_name_do_not_replace_each_other(ladle, fs):
    ladle.write("e/f1", "other")
    assert fs("-get */f1 .") == (1, "get: `f1': File exists\n")
    assert (ladle.folder / "f1").read_text() == "1\n"


def test_a_killed_put_leaves_the_old_file_and_nothing_else(ladle, fs):
    command = [PROGRAM, "fs", "-put", "-f", "-", "a"]
    with subprocess.Popen(command, env=ladle.environment, stdin=subprocess.PIPE) as put:
        put.stdin.write(bytes(1_000_000))
        put.stdin.flush()
        while not list(ladle.path(".").glob(".*/*/a")):
            time.sleep(0.01)
        assert fs("-ls -C") == (0, "a\nd\n")
        put.send_signal(signal.SIGKILL)
    assert fs("-cat a") == (0, "hi\n")
    assert sorted(os.listdir(ladle.path("."))) == ["a", "d"]


def test_a_directory_that_cannot_be_copied_whole_is_not_copied(ladle, fs):
    ladle.path("d/sub/loop").symlink_to("..")
    assert fs("-get d") == (1, "get: `d/sub/loop': Is a link to a directory that holds it\n")
    assert sorted(os.listdir(ladle.folder)) == ["home", "local"]
    assert fs("-ls -R -C d/sub") == (0, "d/sub/g\nd/sub/loop\n")


def test_cat_fails_when_its_output_cannot_be_written(ladle, fs):
    with open("/dev/full", "w") as full:
        command = [PROGRAM, "fs", "-cat", "a"]
        assert subprocess.call(command, env=ladle.environment, stdout=full) == 1


def test_rm_removes_what_matches(ladle, fs):
    assert fs("-rm -f nope no*") == (0, "")
    assert fs("-rm -skipTrash d/f?") == (0, "Deleted d/f1\nDeleted d/f2\n")
    assert fs("-rm -R d/sub") == (0, "Deleted d/sub\n")
    assert fs("-rmr d") == (0, "Deleted d\nrmr: DEPRECATED: Please use '-rm -r' instead.\n")
    assert os.listdir(ladle.path(".")) == ["a"]


def test_rm_removes_a_link_and_not_what_it_leads_to(ladle, fs):
    ladle.path("holder").mkdir()
    for link in ("link", "holder/link"):
        ladle.path(link).symlink_to(ladle.path("d"))
    ladle.path("dangling").symlink_to("nope")
    assert fs("-rm -r link/ holder dangling")[0] == 0
    assert sorted(os.listdir(ladle.path("."))) == ["a", "d"]
    assert len(tree(ladle.path("d"))) == 3


def test_changes_at_every_depth_do_not_reach_through_links(ladle, fs):
    ladle.path("a").chmod(0o644)
    ladle.path("d/link").symlink_to(ladle.path("a"))
    assert fs("-chmod -R 700 d") == (0, "")
    assert fs("-stat %a d/sub/g a") == (0, "700\n644\n")


def test_move_from_local_leaves_what_a_link_leads_to(ladle, fs):
    (ladle.folder / "out").mkdir()
    (ladle.folder / "out/link").symlink_to(ladle.path("d"))
    assert fs("-moveFromLocal out") == (0, "")
    assert not (ladle.folder / "out").exists()
    assert tree(ladle.path("out/link")) == tree(ladle.path("d")) != {}


def test_move_from_local_keeps_a_file_that_a_link_leads_back_to(ladle, fs):
    (ladle.folder / "d/back").mkdir(parents=True)
    (ladle.folder / "d/back/f").write_text("only copy")
    ladle.path("d/back").symlink_to(ladle.folder / "d/back")
    assert fs("-moveFromLocal -f d .") == (0, "")
    assert fs("-cat d/back/f") == (0, "only copy")


def test_put_reads_a_pipe_by_its_name(ladle, fs):
    assert fs("-put /dev/stdin piped", stdin="through") == (0, "")
    assert fs("-getmerge piped d /dev/stdout") == (0, "through1\n22\n")


def test_what_this_machine_does_not_keep_is_said(ladle, fs):
    note = "setrep: only HDFS keeps replicas, so nothing was changed\n"
    assert fs("-setrep -w 3 d") == (0, note)
    assert "ACLs only on HDFS" in ladle.fails("fs", "-setfacl", "-m", "user:ann:r--", "a")
    assert "this machine has no user named no-one" in ladle.fails("fs", "-chown", "no-one", "a")
    assert re.fullmatch(r"Filesystem .* Use%\nladle:/// .* \d+%\n", fs("-df")[1])


def test_tail_follows_a_file(ladle, fs):
    with ladle.start("fs", "-tail", "-f", "-s", "10", "a") as tail:
        try:
            assert tail.stdout.readline() == "hi\n"
            assert fs("-appendToFile local a") == (0, "")
            assert tail.stdout.readline() == "local\n"
        finally:
            tail.kill()


def test_test_answers_by_its_exit_code(ladle, fs):
    ladle.write("empty", "")
    passing = ["-e a", "-e d/*", "-d d", "-f a", "-s a", "-z empty", "-z d"]
    failing = ["-e nope", "-d a", "-d d/*", "-f d", "-s empty", "-z a", "-z nope"]
    assert [fs(f"-test {words}") for words in passing] == [(0, "")] * len(passing)
    assert [fs(f"-test {words}") for words in failing] == [(1, "")] * len(failing)


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("-mv a b", "b d/f1 d/f2 d/sub/g"),
        ("-mv d e", "a e/f1 e/f2 e/sub/g"),
        ("-mv a d/f* d/sub", "d/sub/a d/sub/f1 d/sub/f2 d/sub/g"),
    ],
)
def test_mv_renames_or_moves_into_a_directory(ladle, fs, line, files):
    assert fs(line) == (0, "")
    assert sorted(tree(ladle.path(""))) == files.split()


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("-mv a d/f1", 1, "mv: `d/f1': File exists"),
        ("-mv none b", 1, "mv: `none': No such file or directory"),
        ("-mv a none/b", 1, "No such file or directory"),
        ("-mv d/f* a", 1, "mv: `a': Is not a directory"),
        ("-mv d d/sub", 1, "is a subdirectory of itself"),
        ("-mv a", 255, "expected 2 but got 1"),
    ],
)
def test_a_refused_mv_changes_nothing(ladle, fs, line, code, message):
    before = tree(ladle.path(""))
    returned, output = fs(line)
    assert (returned, tree(ladle.path(""))) == (code, before)
    assert message in output


def test_getmerge_does_not_merge_its_earlier_result(ladle):
    (ladle.folder / "in").mkdir()
    (ladle.folder / "in/a").write_text("1\n")
    for _ in range(2):
        ladle("fs", "-getmerge", f"file:{ladle.folder}/in", "in/all")
    assert (ladle.folder / "in/all").read_text() == "1\n"
