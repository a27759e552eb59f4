"""Runs Ladle with little memory and few open files, as on a small machine."""

import resource

MEMORY_BYTES = 3 << 30


def run_capped(ladle, *arguments):
    """Gives the exit code and the standard error. The output is left in capped.out."""

    def cap():
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
        # A sanitizer reserves terabytes.
        if not {"ASAN_OPTIONS", "TSAN_OPTIONS"} & set(ladle.environment):
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))

    log = ladle.folder / "capped.log"
    with log.open("wb") as errors, (ladle.folder / "capped.out").open("wb") as output:
        process = ladle.start(*arguments, preexec_fn=cap, stdout=output, stderr=errors)

    return process.wait(), log.read_text(errors="replace")
