#!/usr/bin/env python3
"""Writes a site of made-up quotations, ten to a page, and prints them: text, author, tags."""

import argparse
import random
from html import escape
from pathlib import Path

OPENINGS = ["A slow river", "Whoever waits", "The café at dawn", "Ink & <paper>", "Déjà vu"]
ENDINGS = ["finds the sea", "isn’t in a hurry", "owes nothing", "asks, and asks again"]
AUTHORS = ["Anonymous", "A ferryman", "Proverbe québécois", "A note, unsigned", "民间谚语"]
TAGS = [
    *("life", "love", "humour", "books", "friendship", "truth", "time", "travel"),
    *("patience", "naïveté", "work", "rivers", "silence", "hope", "courage"),
]

PAGE = """<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>Quotations</title></head>
<body>{quotes}
<ul class="pager">{pager}</ul>
"""
QUOTE = """
<div class="quote">
  <span class="text">{text}</span>
  <span>by <small class="author">{author}</small></span>
  <div class="tags">Tags: {tags}</div>
</div>"""


def _tags(chance: random.Random) -> list[str]:
    if chance.random() < 0.05:
        return chance.choice([[], ["none"]])
    popularity = [1 / rank for rank in range(1, len(TAGS) + 1)]
    return list(dict.fromkeys(chance.choices(TAGS, popularity, k=chance.randint(1, 5))))


def _quote(chance: random.Random) -> str:
    text = f"“{chance.choice(OPENINGS)}, they say, {chance.choice(ENDINGS)}.”"
    author, tags = chance.choice(AUTHORS), _tags(chance)
    print(text, author, "/".join(tags), sep="\t")
    links = " ".join(f'<a class="tag" href="/tag/{tag}">{tag}</a>' for tag in tags)
    return QUOTE.format(text=escape(text), author=author, tags=links)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=100)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    chance = random.Random(1)
    for number in range(1, arguments.pages + 1):
        link = f'<li class="next"><a href="{number + 1}.html">Next</a>'
        quotes = "".join(_quote(chance) for _ in range(10))
        page = PAGE.format(quotes=quotes, pager=link if number < arguments.pages else "")
        (arguments.folder / f"{number}.html").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
