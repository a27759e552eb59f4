"""A file of bad rows, as a user would mend it."""

import json
import re
import shlex
from pathlib import Path


class BadRows:
    def __init__(self, log):
        """Finds the file by the flag that the run's summary says to add."""
        self.flags = shlex.split(re.search(r"with (--load-bad-rows .*)", log)[1])
        self.path = Path(self.flags[1])
        self.heading, *lines = self.path.read_text().split("\n")[:-1]
        self.entries = [json.loads(line) for line in lines]

    @property
    def rows(self):
        return [entry["row"] for entry in self.entries]

    @property
    def lines(self):
        return [int(entry["place"].rsplit(" ", 1)[1]) for entry in self.entries]

    def save(self):
        """Writes the entries back, and gives the flags that load them."""
        self.path.write_text("\n".join([self.heading, *map(json.dumps, self.entries), ""]))
        return self.flags

    def mend(self, **values):
        for row in self.rows:
            row.update(values)
        return self.save()
