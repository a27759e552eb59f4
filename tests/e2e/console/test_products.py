"""examples/products, clicked through."""

from decimal import Decimal
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[3] / "examples" / "products"


def start_and_see_succeed(console, job):
    console.click("Save job")
    console.click(f"Start {job}")
    console.sees("Succeeded")


def test_products_go_both_ways_with_their_prices(ladle, postgres, request):
    postgres.execute(
        "CREATE TABLE products (product_no integer PRIMARY KEY, name text, price numeric)",
        "INSERT INTO products VALUES (1, 'Cheese', 9.99)",
    )
    ladle("fs", "-mkdir", "/hdfs2jdbc")
    ladle("fs", "-put", EXAMPLE / "products.csv", "/hdfs2jdbc")
    (ladle.home / "settings.toml").write_text(
        '[file-systems]\n"hdfs://localhost:9000" = "ladle:/"\n'
    )
    console = request.getfixturevalue("console")
    console.sees("Nothing has run yet")

    console.add_link("hdfs-link", "HDFS Connector", {"URI": "hdfs://localhost:9000"})
    console.click("Save link")
    console.sees("Saved hdfs-link")
    console.add_database_link("jdbc-link", postgres)
    console.click("Test connection")
    console.sees("The connection works")
    console.click("Save link")
    console.sees("Saved jdbc-link")

    console.click("Jobs")
    console.click("New job")
    console.fill("Name", "hdfs2jdbc")
    console.choose("Link", "hdfs-link", "From")
    console.fill("Input directory", "/hdfs2jdbc")
    console.click("Preview")
    assert console.rows() == [["2,'laoganma',13.5"]]
    console.click("Close")
    console.choose("Link", "jdbc-link", "To")
    console.click("Browse schemas")
    console.click("public")
    console.click("Browse tables")
    console.click("products")
    start_and_see_succeed(console, "hdfs2jdbc")
    assert postgres.rows("SELECT * FROM products ORDER BY 1") == [
        (1, "Cheese", Decimal("9.99")),
        (2, "laoganma", Decimal("13.5")),
    ]

    console.click("Jobs")
    console.click("New job")
    console.fill("Name", "jdbc2hdfs")
    console.choose("Link", "jdbc-link", "From")
    console.fill("Table name", "products", "From")
    console.click("Preview")
    assert console.rows() == [["1", "Cheese", "9.99"], ["2", "laoganma", "13.5"]]
    console.click("Close")
    console.choose("Link", "hdfs-link", "To")
    console.choose("File format", "Text file")
    console.fill("Output directory", "/jdbc2hdfs")
    console.fill("Extractors", "1")
    start_and_see_succeed(console, "jdbc2hdfs")

    console.click("Runs")
    runs = console.rows(".runs", count=2)
    assert [(run[0].split()[0], run[1], run[2]) for run in runs] == [
        ("jdbc2hdfs", "Succeeded", "2"),
        ("hdfs2jdbc", "Succeeded", "1"),
    ]

    console.click("Files")
    console.choose("File system", "Link: hdfs-link")
    console.click("jdbc2hdfs")
    (file,) = ladle.data_files("/jdbc2hdfs")
    console.click(file.name)
    assert console.lines() == ["1,'Cheese',9.99", "2,'laoganma',13.5"]
