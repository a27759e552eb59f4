"""Counts the steps of a command, spoils each in turn, and judges what is left."""

import collections
import random
import re
import signal
from dataclasses import dataclass, field

from proofs.crashes.sabotage import Step
from thorough import IS_THOROUGH

# How a failure says that its data is, or may be, published all the same.
OWNS_UP = re.compile(
    "the next command will finish it|is unknown|was published|were committed|may have been"
)


def only(*areas):
    return lambda step: step.area in areas


@dataclass
class Way:
    command: list
    # It comes next, and what it prints belongs to the data. It may fail, as of a missing table.
    next_command: list | None
    places: list = field(default_factory=list)
    # Whether running it again after it has succeeded must change nothing, as with a watermark.
    repeats: bool = False
    wants: object = None  # Chooses the steps to spoil, if not all.
    fails: bool = True  # Whether steps also fail, besides the kills.
    # Whether only the next run of the command itself clears up, as it alone has the login.
    clears_itself: bool = False
    # A function of the old content and the new, if other programs must never see a third one.
    may_show: object = None


class Trial:
    def __init__(self, way, saboteur, home, seed):
        self.way, self.saboteur, self.ladle, self.home = way, saboteur, saboteur.ladle, home
        self.places = [home, *way.places]
        self.chance = random.Random(seed)
        self.counts = collections.Counter()

    def run(self):
        """Returns a line for each broken promise."""
        for place in self.places:
            place.mark()
        self.old = self.look()
        self.go_back()
        clean = self.saboteur.run(self.way.command)
        assert clean.code == 0, clean.log
        self.new = self.look()
        assert self.new != self.old
        steps = list(filter(self.way.wants, clean.steps(self.chance)))
        broken = []
        for fault, step in self.plan(steps):
            self.go_back()
            try:
                self.judge(fault, step)
            except AssertionError as error:
                broken.append(f"{fault} at {step}: {error}"[:1500])
        return broken

    def plan(self, steps):
        """A kill within a request, or before one that only asks, is like one before another."""
        changes = [step for step in steps if step.call not in ("ask", "more")]
        rest = [step for step in steps if step.call in ("ask", "more")]
        self.counts["steps"] = len(changes)
        failing = changes + self.chance.sample(rest, min(len(rest), 4))
        kills = [("kill", step) for step in changes]
        failures = [(step.failures[0], step) for step in failing] * self.way.fails
        others = [(fault, step) for _, step in failures for fault in step.failures[1:]]
        if IS_THOROUGH:
            return kills + failures + self.chance.sample(others, len(others) // 4)
        return [self.chance.choice(faults) for faults in (kills, failures + others) if faults]

    def go_back(self):
        for place in self.places:
            place.go_back()

    def content(self):
        return [place.content() for place in self.way.places]

    def look(self):
        printed = self.ladle.run(*self.way.next_command).stdout if self.way.next_command else ""
        return sorted(printed.splitlines()), self.content()

    def check_tidy(self, when):
        litter = [entry for place in self.places for entry in place.litter()]
        assert not litter, f"{when}, there is still {litter}"

    def judge(self, fault, step):
        way = self.way
        last_run, _ = self.home.last_run()
        outcome = self.saboteur.run(way.command, fault, step)
        self.counts[fault if outcome.was_struck else "unreached"] += 1
        said = f"it ended with {outcome.code} and {outcome.log[-400:]!r}"
        was_killed = outcome.code == -signal.SIGKILL
        assert was_killed or (outcome.code >= 0 and "fault in Ladle" not in outcome.log), said
        if way.may_show:
            shown = self.content()
            assert shown in way.may_show(self.old[1], self.new[1]), f"others see {shown}"
        if was_killed and way.next_command and self.chance.random() < 0.25:
            again = self.saboteur.run(
                way.next_command, "kill", Step("*", self.chance.randint(1, 20))
            )
            self.counts["kills in recovery"] += again.was_struck

        found = self.look()
        assert found in (self.old, self.new), f"{said}, and left {found}"
        is_new = found == self.new
        self.counts["new" if is_new else "old"] += 1
        if is_new:
            assert outcome.code <= 0 or OWNS_UP.search(outcome.log), f"it published, yet {said}"
            run, changed_nothing = self.home.last_run()
            assert run == last_run or not changed_nothing, "the history says that nothing changed"
        else:
            assert outcome.code != 0, f"it published nothing, yet {said}"
            assert "will finish it" not in outcome.log, f"it was not finished, yet {said}"
        if not way.clears_itself:
            self.check_tidy("after the next command")
        if way.repeats or not is_new:
            self.ladle(*way.command)
            assert self.content() == self.new[1], f"the rerun left {self.content()}"
            self.check_tidy("after the rerun")
