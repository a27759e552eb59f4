import json

from shop_warehouse import RECORDING, digests, read_tables, run_three_days


def test_every_table_has_hives_rows_also_after_a_night_is_run_again(ladle, database_on):
    database = database_on("mysql")
    run_example = run_three_days(ladle, database)
    tables = read_tables(ladle)
    assert all(tables.values())
    assert digests(tables) == json.loads(RECORDING.read_text())

    sold = "SELECT sum(amount) FROM order_info"
    assert database.rows(f"{sold.replace('order_info', 'ads_area_sales')} WHERE level = 3") == (
        database.rows(sold)
    )

    run_example("warehouse/trade.sh", ladle.folder / "data" / "2024-03-01")
    run_example("warehouse/nightly.sh", "2024-03-01")
    again = read_tables(ladle)
    assert [name for name in tables if again[name] != tables[name]] == []
