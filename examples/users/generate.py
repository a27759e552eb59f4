#!/usr/bin/env python3
"""Prints made-up users: an id, a name and when each signed up, with tabs between them."""

import random
from datetime import datetime, timedelta

NAMES = ["ann", "björn", "chen", "dmitri", "o'neil", "李雷"]


def main() -> None:
    chance = random.Random(5)
    for number in range(1, 501):
        created = datetime(2018, 1, 1) + timedelta(seconds=chance.randrange(60_000_000))
        print(number, f"{chance.choice(NAMES)}{number}", created, sep="\t")


if __name__ == "__main__":
    main()
