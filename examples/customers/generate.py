#!/usr/bin/env python3
"""Prints made-up customers as CSV, with a header."""

import argparse
import csv
import random
import sys

CHOICES = {
    "first_name": ["Zoë", "伟", "Amir", "Søren", "Mary Ann", "Ольга"],
    "last_name": ["张", "O'Neill", "Núñez", "Okafor", "Lindqvist"],
    "email": ["{}@example.com", "customer.{}@example.org"],
    "gender": ["Female", "Male", "Other"],
    "address": ["{} Mill Lane", "Flat 2, {} Harbour Road", '"The Elms", no. {}', "中山路{}号"],
    "country": ["China", "Côte d'Ivoire", "Sweden", "Korea, Republic of"],
    "language": ["中文", "Français", "Svenska", "English"],
    "job": ["Nurse", "Engineer, civil", "Teacher", "Ferryman"],
    "credit_type": ["visa", "mastercard", "unionpay"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1000)
    chance = random.Random(1)
    writer = csv.writer(sys.stdout)
    writer.writerow(["customer_id", *CHOICES, "credit_no"])
    for number in range(1, parser.parse_args().rows + 1):
        texts = [chance.choice(choices).format(number) for choices in CHOICES.values()]
        card = "".join(chance.choices("0123456789", k=chance.randint(14, 19)))
        writer.writerow([number, *texts, card])


if __name__ == "__main__":
    main()
