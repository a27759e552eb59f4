"""The command line of `./dev`."""

import argparse
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from bench.run import run_benchmarks
from devtools import differential, hive_answers, lint, sanitizers, servers
from devtools.build import build
from devtools.environment import ROOT
from devtools.fuzz import fuzz
from devtools.package import package
from devtools.real_sqoop import sqoop_programs

PROOFS = ROOT / "tests" / "e2e" / "proofs"
OF_DATABASES = ["postgres", "mysql", "databases", "incremental", "copying"]


def _server_names(arguments: argparse.Namespace) -> list[str]:
    return servers.PLAIN + (servers.NEEDS_SYSTEM_PACKAGES if arguments.all else [])


def _build(arguments: argparse.Namespace) -> bool:
    build(arguments.preset, *arguments.targets)
    return True


def _test(arguments: argparse.Namespace, oldest: bool = False) -> bool:
    both = arguments.unit is None and arguments.e2e is None
    suites: list[list[str]] = []
    folder = ROOT / "build" / arguments.preset
    if both or arguments.unit is not None:
        build(arguments.preset, "ladle_tests")
        chosen = f"--gtest_filter={arguments.unit or '*'}"
        suites.append([str(folder / "ladle_tests"), "--gtest_brief=1", chosen])
    if both or arguments.e2e is not None:
        build(arguments.preset, "ladle")
        suites.append(["pytest", *(arguments.e2e or ["--numprocesses=auto"])])

    left_out = [] if arguments.all else servers.NEEDS_SYSTEM_PACKAGES + servers.ON_DEMAND
    with servers.oldest() if oldest else servers.running(_server_names(arguments)) as variables:
        environment = {
            **os.environ,
            **variables,
            "LADLE_TEST_PROGRAM": str(folder / "ladle"),
            "LADLE_TEST_LEFT_OUT": ",".join(left_out),
            **sanitizers.variables(arguments.preset, folder / "reports"),
        }
        codes = [subprocess.call(suite, cwd=ROOT, env=environment) for suite in suites]
    if left_out and not oldest:
        print(
            f"Left out: {', '.join(left_out)}. `./dev test --all` needs Debian packages for them."
        )
    return sanitizers.found_nothing(folder / "reports") and not any(codes)


def _test_oldest(arguments: argparse.Namespace) -> bool:
    folders = [f"tests/e2e/{name}" for name in OF_DATABASES]
    words = arguments.e2e or [*folders, "-k", "not sqlite and not odbc and not mariadb"]
    chosen = argparse.Namespace(preset=arguments.preset, all=False, unit=None, e2e=words)
    return _test(chosen, oldest=True)


def _races(_: argparse.Namespace) -> bool:
    files = [*sanitizers.THREADED_FILES, "--numprocesses=auto"]
    units = sanitizers.THREADED_UNITS
    return _test(argparse.Namespace(preset="tsan", all=False, unit=units, e2e=files))


def _prove(arguments: argparse.Namespace) -> bool:
    os.environ["LADLE_TEST_THOROUGH"] = "1"
    folders = [str(PROOFS / name) for name in arguments.names] or [str(PROOFS)]
    words = [*folders, "-k", arguments.k, "--numprocesses=auto"]
    return _test(argparse.Namespace(preset=arguments.preset, all=True, unit=None, e2e=words))


def _bench(arguments: argparse.Namespace) -> bool:
    sqoop = sqoop_programs() / "sqoop" if arguments.sqoop else None
    with servers.running(servers.PLAIN) as variables:
        os.environ.update(variables)
        ladle = build("release", "ladle") / "ladle"
        return run_benchmarks(ladle, arguments.words, sqoop, arguments.hive)


def _differential(arguments: argparse.Namespace) -> bool:
    if arguments.record:
        return differential.record()
    return differential.compare(arguments.seeds, arguments.k)


def _hive_answers(arguments: argparse.Namespace) -> bool:
    if arguments.seed is None:
        return hive_answers.record_missing()
    return hive_answers.compare(arguments.seed, arguments.count, arguments.queries)


def _demo(_: argparse.Namespace) -> bool:
    program = build("release", "ladle") / "ladle"
    folder = ROOT / "build" / "demo"
    shutil.rmtree(folder, ignore_errors=True)
    return subprocess.call([ROOT / "examples" / "demo.sh", program, folder]) == 0


def _package(_: argparse.Namespace) -> bool:
    print(package(build("release", "ladle") / "ladle", ROOT / "dist"))
    return True


def _servers(arguments: argparse.Namespace) -> bool:
    servers.keep_running(_server_names(arguments))
    return True


def _parser() -> argparse.ArgumentParser:
    preset = argparse.ArgumentParser(add_help=False)
    preset.add_argument("--preset", choices=["release", "asan", "tsan"], default="release")
    every = argparse.ArgumentParser(add_help=False)
    every.add_argument("--all", action="store_true", help="include what needs a system package")

    parser = argparse.ArgumentParser(prog="./dev")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("demo", help="build, and run a nightly pipeline with no server")
    command.set_defaults(run=_demo)

    command = commands.add_parser("build", parents=[preset], help="build build/release/ladle")
    command.add_argument("targets", nargs="*", default=["ladle"])
    command.set_defaults(run=_build)

    command = commands.add_parser("test", parents=[preset, every], help="run the tests")
    command.add_argument("--unit", nargs="?", const="*", metavar="FILTER", help="C++ tests only")
    command.add_argument("--e2e", nargs=argparse.REMAINDER, help="pytest only, with its arguments")
    command.add_argument(
        "--oldest",
        dest="run",
        action="store_const",
        const=_test_oldest,
        help="the tests of databases, on the oldest PostgreSQL and MySQL",
    )
    command.set_defaults(run=_test)

    command = commands.add_parser("prove", parents=[preset], help="test the guarantees at length")
    command.add_argument("names", nargs="*", help="folders of tests/e2e/proofs, such as crashes")
    command.add_argument("-k", default="", metavar="WORDS", help="as pytest's, such as hdfs")
    command.set_defaults(run=_prove)

    command = commands.add_parser("fuzz", help="feed Ladle's parsers damaged input")
    command.add_argument("targets", nargs="*", metavar="TARGET", help="by default, all")
    command.add_argument("--seconds", type=int, default=20, help="of CPU time for each target")
    command.set_defaults(run=lambda arguments: fuzz(arguments.targets, arguments.seconds))

    command = commands.add_parser("races", help="run the tests of threads under ThreadSanitizer")
    command.set_defaults(run=_races)

    command = commands.add_parser("bench", help="time Ladle beside its peers")
    command.add_argument("words", nargs="*", help="run only the cases that have all these words")
    command.add_argument("--sqoop", action="store_true", help="install and time real Sqoop too")
    command.add_argument("--hive", type=Path, metavar="PROGRAM", help="time real Hive too")
    command.set_defaults(run=_bench)

    command = commands.add_parser("differential", help="check files with real Sqoop and Spark")
    command.add_argument("--seeds", type=int, default=400, help="how many combinations to try")
    command.add_argument("-k", default="", metavar="WORDS", help="as pytest's, such as avro")
    command.add_argument("--record", action="store_true", help="renew what `./dev test` checks")
    command.set_defaults(run=_differential)

    command = commands.add_parser("hive-answers", help="ask real Hive what the cases should give")
    command.add_argument("--seed", type=int, help="draw cases, and compare Ladle's answers")
    command.add_argument("--count", type=int, default=2000, help="how many expressions")
    command.add_argument("--queries", type=int, default=100, help="how many whole queries")
    command.set_defaults(run=_hive_answers)

    command = commands.add_parser("package", help="make the archive in dist/")
    command.set_defaults(run=_package)

    command = commands.add_parser("servers", parents=[every], help="keep the test servers running")
    command.set_defaults(run=_servers)

    command = commands.add_parser("lint", help="check layout, lints and types")
    command.add_argument("paths", nargs="*", help="run clang-tidy only under these paths")
    command.set_defaults(run=lambda arguments: lint.lint(arguments.paths))

    command = commands.add_parser("format", help="lay out C++, Rust and Python")
    command.set_defaults(run=lambda _: lint.format_code())
    return parser


def main() -> int:
    # So that a plain `kill` also stops the servers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    arguments = _parser().parse_args()
    try:
        return 0 if arguments.run(arguments) else 1
    except subprocess.CalledProcessError as error:
        print(f"./dev: {error.cmd[0]} failed", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


sys.exit(main())
