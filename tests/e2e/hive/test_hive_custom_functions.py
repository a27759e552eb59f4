import pytest

NO_FUNCTION = 10011 % 256
OTHER = 40000 % 256
EVENTS = """'[{"en":"buy","n":1},{"en":"look"}]'"""


@pytest.fixture
def settings(hive):
    hive("show tables")
    return (hive.ladle.home / "settings.toml").write_text


def test_a_macro_converts_its_arguments_and_keeps_the_macros_it_was_made_of(hive):
    assert hive("""
        create temporary macro twice(x int) x * 2;
        create temporary macro quad(x int) twice(twice(x));
        create temporary macro twice(x int) x * 3;
        create temporary macro upper(s string) concat(upper(s), '!');
        create temporary macro answer() 42;
        select twice('3'), twice(2.7), twice(null), quad(1), upper('a'), answer();
        drop temporary macro upper; drop temporary macro twice;
        select upper('a'), quad(max(1))""") == ["9\t6\tNULL\t4\tA!\t42", "A\t4"]


def test_an_argument_is_worked_out_once(hive):
    assert hive("""
        create temporary macro same(x double, y double) x = x and y = y and x <> y;
        select same(rand(), rand())""") == ["true"]


@pytest.mark.parametrize(
    ("statements", "code", "message"),
    [
        ("create temporary macro m(total int) totl", 10004, 'did you mean "total"?'),
        ("create temporary macro m(x int) sum(x)", 10128, "cannot stand in a macro"),
        ("create temporary macro m(x int) m(x)", 10011, 'no function "m"'),
        ("create temporary macro m(x int, x int) x", 40000, "already has a parameter"),
        ("create temporary macro m(x int) (select x from t)", 40000, "a macro is one value"),
        ("create temporary macro m(x int) x; select m(1, 2)", 10015, "must be 1, not 2"),
        ("create temporary macro m(x int) x; select m(array(1))", 10014, "argument 1 of m"),
        ("create temporary macro tidy(x int) x; select tidyy(1)", 10011, 'did you mean "tidy"?'),
        ("create macro upper(x int) x", 40000, "would hide this macro"),
        ("create function nowhere.f as 'F'", 10072, "nowhere"),
    ],
)
def test_a_mistake_is_named(hive, statements, code, message):
    assert message in hive.fails(statements, code=code % 256)


def test_macros_that_grow_past_reason_are_refused(hive):
    def chain(body, count):
        macros = [f"create temporary macro m{i + 1}(x int) {body.format(i)};" for i in range(count)]
        return "create temporary macro m0(x int) x;" + "".join(macros)

    assert "calls of macros" in hive.fails(chain("m{0}(m{0}(x))", 40), code=OTHER)
    assert "levels deep" in hive.fails(chain("m{0}(x)", 600), code=OTHER)


def test_a_permanent_function_belongs_to_its_database_and_outlives_the_session(hive, settings):
    hive("""
        create database shop; use shop;
        create function shout as 'com.shop.Shout' using jar 'hdfs:///jars/shop.jar';
        create macro greet(name string) concat('hello ', name)""")
    message = hive.fails("select shop.shout('a')", code=NO_FUNCTION)
    assert "under [hive-classes] in" in message
    assert '"com.shop.Shout" = "' in message

    settings('[hive-classes]\n"com.shop.Shout" = "(s string) upper(greet(s))"')
    assert hive("select shop.shout('a'); use shop; reload function; select shout('b')") == [
        "HELLO A",
        "HELLO B",
    ]
    assert "no function" in hive.fails("select shout('a')", code=NO_FUNCTION)
    assert "already exists" in hive.fails("create function shop.shout as 'Other'")
    hive("drop function shop.shout; drop function if exists shop.shout")
    assert "no function" in hive.fails("select shop.shout('a')", code=NO_FUNCTION)


def test_a_class_can_be_a_built_in_function_of_any_kind(hive, settings):
    settings("""
        [hive-classes]
        "a.Rows" = "explode"
        "a.Total" = "sum"
        "a.Upper" = "UPPER"
    """)
    assert hive("""
        add jar /jars/a.jar;
        create temporary function explode as 'a.Rows';
        create temporary function total as 'a.Total';
        create temporary function loud as 'a.Upper';
        create temporary function unused as 'a.Unmapped';
        select loud('a'), total(n), total(total(n)) over ()
        from (select explode(array(1, 2)) n) q""") == ["A\t3\t3"]


def test_the_settings_name_functions_that_no_script_creates(hive, settings):
    settings("""
        [hive-functions]
        words = "(s string) explode(split(s, ' '))"
        flat_analizer = '''(events string)
            (select get_json_object(e, '$.en') name, e json
             lateral view explode_json_array(events) t as e)'''
    """)
    assert hive("select words('a b')") == ["a", "b"]
    assert hive("select w from (select 1) q lateral view outer words(null) t as w") == ["NULL"]
    assert hive(f"""
        select id, kind, get_json_object(event, '$.n') from (select 7 id, {EVENTS} ops) q
        lateral view flat_analizer(ops) t as kind, event""") == ["7\tbuy\t1", "7\tlook\tNULL"]


@pytest.mark.parametrize(
    ("definition", "code", "message"),
    [
        ('f = "uper"', NO_FUNCTION, 'did you mean "upper"?'),
        ('f = "(x int) x +"', OTHER, "line 1:12: expected a value"),
        ('f = "(x int) g(x)"\ng = "(x int) f(x)"', NO_FUNCTION, 'no function "f"'),
        ('com.shop.F = "upper"', 1, "line 2: expected a function's name"),
    ],
)
def test_a_mistake_in_the_settings_says_where_it_is(hive, settings, definition, code, message):
    settings(f"[hive-functions]\n{definition}")
    said = hive.fails("select f(1)", code=code)
    assert message in said
    assert "settings.toml" in said
