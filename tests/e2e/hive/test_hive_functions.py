def test_show_functions_lists_built_in_and_custom_ones(hive):
    assert hive("""
        create temporary macro xpath_same(x int) x;
        show functions like 'xpath_s*|nvl'""") == [
        "nvl",
        "xpath_same",
        "xpath_short",
        "xpath_string",
    ]
    names = hive("show functions")
    assert names == sorted(names)
    assert {"+", "explode_json_array", "percentile"} <= set(names)


def test_describe_function_gives_the_usage(hive):
    assert hive("describe function extended LCASE") == [
        "lower(s) - In small letters",
        "Synonyms: lower, lcase",
        "Argument 1: a string, a number or a date",
        "Function type:BUILTIN",
    ]
    assert hive("""
        create temporary macro twice(x int) x * 2;
        describe function twice; describe function <=;
        describe function nothing; describe function reflect2""") == [
        "twice(x int) - A macro",
        "a <= b - Less or equal",
        "Function 'nothing' does not exist.",
        "Function 'reflect2' does not exist in Ladle: it needs a JVM.",
    ]


def test_current_database_follows_use(hive):
    script = "create database shop; select current_database(); use shop; select current_database()"
    assert hive(script) == ["default", "shop"]


def test_no_table_stores_an_interval(hive):
    assert "is an interval" in hive.fails(
        "create table t as select interval 1 day as span", code=64
    )
