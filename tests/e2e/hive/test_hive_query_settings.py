"""The constructs that need real files, or a setting."""

import pytest


@pytest.fixture
def sales(hive, stored):
    hive(f"""
        create table sales (id int, item string) partitioned by (day string) {stored};
        insert into sales partition (day='a') values (1, 'pen'), (2, 'ink');
        insert into sales partition (day='a') values (3, 'pen');
        insert into sales partition (day='b') values (4, 'cap')""")


def test_each_row_knows_its_file(hive, sales):
    rows = hive("select s.input__file__name, count(*) from sales s group by input__file__name")
    files = sorted(f"ladle:/user/hive/warehouse/sales/{name}" for name in hive.files("sales"))
    assert sorted(rows) == [
        f"{file}\t{count}" for file, count in zip(files, (2, 1, 1), strict=True)
    ]
    assert hive("select * from sales where input__file__name like '%day=b%'") == ["4\tcap\tb"]
    hidden = "select input__file__name from (select * from sales) q"
    assert "no column" in hive.fails(hidden, code=10004 % 256)


@pytest.mark.parametrize("stored", ["stored as textfile"])
class TestOneFormat:
    def test_a_sample_is_the_start_of_the_partitions_that_are_read(self, hive, sales):
        assert hive("""
            select id from sales tablesample (1 rows) where day = 'b';
            select count(*) from sales tablesample (30 percent);
            select count(*) from sales tablesample (12b);
            select count(*) from sales tablesample (1g)""") == ["4", "2", "2", "4"]

    def test_back_quotes_hold_a_pattern_on_request(self, hive, sales):
        query = "select `(day|id)?+.+`, s.`i.` from sales s where id = 4"
        assert "hive.support.quoted.identifiers=none" in hive.fails(query, code=10004 % 256)
        assert hive(f"set hive.support.quoted.identifiers=none; {query}") == ["cap\t4"]

    def test_group_by_takes_positions_on_request(self, hive, sales):
        query = "select upper(item), count(*) from sales group by {} order by 2 desc limit 1"
        assert "not in GROUP BY" in hive.fails(query.format(1), code=10025 % 256)
        positions = "set hive.groupby.position.alias=true;"
        assert hive(positions + query.format(1)) == ["PEN\t2"]
        assert "the position 3" in hive.fails(positions + query.format(3), code=64)
