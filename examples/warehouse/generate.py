#!/usr/bin/env python3
"""Makes up a shop: for each day, its database's tables as they stand that night, and its logs."""

import argparse
import json
import random
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

FIRST_DAY = datetime(2024, 2, 28, tzinfo=UTC)
REGIONS = {"华东": ["上海", "浙江", "江苏"], "华北": ["北京", "河北"], "西南": ["四川", "云南"]}
CATEGORIES = ["tea", "kettles", "cups & saucers", "点心"]
BRANDS = ["Anvil", "Birch's", "Céleste", "大山", "Ember"]
ATTRIBUTES = {"colour": ["red", "青", "white"], "size": ["S", "L"], "origin": ["Yunnan", "Assam"]}
CHANNELS = ["web", "appstore", "xiaomi", "wechat"]
PAGES = ["home", "search", "good_detail", "cart", "trade", "payment"]
NEXT_STATUS = {"created": ["paid", "paid", "cancelled"], "paid": ["shipped"], "shipped": ["done"]}

Row = list[Any]


def text(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    return "\\N" if value is None else str(value)


class Shop:
    def __init__(self, seed: int, orders_a_day: int) -> None:
        self.random = random.Random(seed)
        self.orders_a_day = orders_a_day
        self.tables: dict[str, list[Row]] = defaultdict(list)
        for region, provinces in REGIONS.items():
            region_id = self.add("region", region)[0]
            for province in provinces:
                self.add("province", province, region_id)
        for table, names in [("category", CATEGORIES), ("brand", BRANDS)]:
            for name in names:
                self.add(table, name)
        for number in range(30):
            price = Decimal(self.random.randint(99, 49999)).scaleb(-2)
            sku = self.add("sku", f"item {number}", price, self.any("category"), self.any("brand"))
            for name in self.random.sample(sorted(ATTRIBUTES), number % 4):
                self.add("sku_attr", sku[0], name, self.random.choice(ATTRIBUTES[name]))

    def add(self, table: str, *values: object) -> Row:
        row = [len(self.tables[table]) + 1, *values]
        self.tables[table].append(row)
        return row

    def any(self, table: str) -> int:
        return self.random.randint(1, len(self.tables[table]))

    def moment(self, day: datetime) -> datetime:
        return day + timedelta(seconds=self.random.randrange(80_000))

    def trade(self, day: datetime) -> None:
        for user in self.tables["user_info"]:
            if self.random.random() < 0.15:
                user[4], user[6] = user[4] + 1, self.moment(day)
        for _ in range(self.orders_a_day // 4):
            name = "".join(self.random.choices("张王李赵伟芳娜敏", k=3))
            phone = self.random.choice([f"13{self.random.randrange(10**9):09}", "unknown", None])
            gender = self.random.choice(["F", "M", None])
            self.add("user_info", name, phone, gender, 1, self.moment(day), None)
        for _ in range(self.orders_a_day):
            self.order(self.moment(day))
            self.add("cart", self.any("user_info"), self.any("sku"), self.random.randint(1, 3))
        for order in self.tables["order_info"]:
            while order[4] in NEXT_STATUS and self.random.random() < 0.6:
                self.advance(order, max(order[6] or order[5], day))
        self.random.choice(self.tables["sku"])[2] += 1

    def order(self, time: datetime) -> None:
        buyer = [self.any("user_info"), self.any("province")]
        order = self.add("order_info", *buyer, 0, "created", time, None)
        self.add("status_log", order[0], "created", time)
        for sku in self.random.sample(self.tables["sku"], self.random.randint(1, 3)):
            count = self.random.randint(1, 4)
            discount = self.random.choice([None, None, Decimal("0.50")])
            self.add("order_detail", order[0], sku[0], sku[2], count, discount, time)
            order[3] += sku[2] * count - (discount or 0)

    def advance(self, order: Row, after: datetime) -> None:
        order[4] = self.random.choice(NEXT_STATUS[order[4]])
        order[6] = after + timedelta(seconds=self.random.randint(1, 2000))
        self.add("status_log", order[0], order[4], order[6])
        if order[4] == "paid":
            self.add("payment", order[0], self.random.choice(["card", "wallet"]), *order[3::3])
        if order[4] == "done" and self.random.random() < 0.3:
            reason = self.random.choice(["broken", "不喜欢", "", None])
            self.add("refund", order[0], order[3], reason, order[6])

    def visit(self, day: datetime) -> list[dict[str, Any]]:
        device = self.random.randrange(self.orders_a_day)
        common = {"mid": f"mid_{device}", "ch": CHANNELS[device % 4]}
        if self.random.random() < 0.8:
            common["uid"] = str(self.any("user_info"))
        millis = int(self.moment(day).timestamp() * 1000) + self.random.randrange(1000)
        entry = self.random.choice(["icon", "notice"])
        events: list[dict[str, Any]] = [{"common": common, "start": {"entry": entry}, "ts": millis}]
        last = None
        for page in PAGES[: self.random.randint(1, len(PAGES))]:
            during = self.random.randint(500, 20_000)
            millis += during
            event = {"page": {"page_id": page, "last_page_id": last, "during_time": during}}
            shown = [{"item": self.any("sku"), "kind": "promotion"} for _ in range(during % 4)]
            done = [{"action_id": "cart_add", "item": self.any("sku"), "ts": millis + 9}]
            more = {"home": {"displays": shown}, "good_detail": {"actions": done}}.get(page, {})
            events.append({"common": common, **event, **more, "ts": millis})
            last = page
        return events

    def crash(self, day: datetime) -> str:
        frames = [{"at": name} for name in self.random.sample(PAGES, 2)]
        error = {"code": self.random.randint(1, 3), "msg": 'no "item" 商品', "frames": frames}
        line = json.dumps({"err": error, "ts": int(self.moment(day).timestamp() * 1000)})
        return line[:-20] if self.random.random() < 0.1 else line

    def request(self, day: datetime) -> str:
        url = f"/{self.random.choice(PAGES)}?sku={self.any('sku')}&from=ad"
        status = self.random.choice([200, 200, 200, 404, 500])
        time = f"{self.moment(day):%d/%b/%Y:%H:%M:%S}"
        return f'192.0.2.{self.any("sku")} [{time}] "GET {url}" {status} {self.any("cart")}'

    def files(self, day: datetime) -> dict[str, list[str]]:
        self.trade(day)
        files = {
            f"db/{table}": ["\t".join(map(text, row)) for row in rows]
            for table, rows in self.tables.items()
        }
        many = range(self.orders_a_day)
        events = [event for _ in many for event in self.visit(day)]
        return files | {
            "logs/events": [json.dumps(event, ensure_ascii=False) for event in events],
            "logs/errors": [self.crash(day) for _ in many],
            "logs/access": [self.request(day) for _ in many] + ["connection reset"],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--days", type=int, default=3)
    parser.add_argument("--orders", type=int, default=200, help="a day")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    shop = Shop(arguments.seed, arguments.orders)
    for number in range(arguments.days):
        day = FIRST_DAY + timedelta(days=number)
        for name, lines in shop.files(day).items():
            file = arguments.folder / f"{day:%Y-%m-%d}" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    main()
