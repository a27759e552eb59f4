"""HBase has no commit. What it promises is that a rerun completes the rows."""

import collections
import random

from proofs.crashes.places import Home
from thorough import IS_THOROUGH


def test_a_rerun_completes_the_rows_and_the_watermark_waits_for_them(
    ladle, saboteur, hbase, source, record_property
):
    hbase.create("f")
    ladle.home.mkdir()
    (ladle.home / "settings.toml").write_text(f'[hbase]\ngateway = "{hbase.url}"\n')
    flags = ["--table", "t", "--incremental", "append", "--check-column", "id", "-m", 2]
    flags += ["--hbase-table", hbase.name, "--column-family", "f"]
    ladle("job", "--create", "j", "--", "import", *source.flags(), *flags)
    home = Home(ladle.home)
    home.mark()
    command, chance = ["job", "--exec", "j"], random.Random(1)
    steps = [step for step in saboteur.run(command).steps(chance) if step.area != "lock"]
    whole = hbase.rows()
    assert len(whole) == 4
    plan = [(fault, step) for step in steps for fault in ("kill", step.failures[0])]
    counts = collections.Counter(steps=len(steps))
    for fault, step in plan if IS_THOROUGH else chance.sample(plan, 2):
        home.go_back()
        for key in whole:
            hbase.client.table(hbase.name).delete(key)
        outcome = saboteur.run(command, fault, step)
        counts[fault if outcome.was_struck else "unreached"] += 1
        assert outcome.code != 0 or hbase.rows() == whole, f"{fault} at {step}"
        ladle(*command)
        assert (hbase.rows(), home.litter()) == (whole, []), f"{fault} at {step}"
    record_property("crashes", dict(counts))
