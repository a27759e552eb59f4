"""From a page's bytes to rows."""

import codecs

import pytest

CARDS = """<ul>
  <li><b> Zoë &amp; Al </b><i>a</i><i>b</i><a href="/zoe">more</a>
  <li><b></b>
  <li><b>O'Neil; DROP TABLE t</b><i>c</i>
</ul>"""


def test_a_field_is_its_one_match_or_null_and_joined_matches_are_never_null(site, crawl):
    site.pages["/"] = CARDS
    fields = ["name=b", "tags=i", "link=a/@href", "count=count(i)", "page=$url"]
    flags = [word for field in fields for word in ("--field", field)]
    page = f"{site.url}/"
    assert crawl("--each", "//li", *flags, "--join", "tags=/") == [
        ("Zoë & Al", "a/b", "/zoe", "2", page),
        ("", "", None, "0", page),
        ("O'Neil; DROP TABLE t", "c", None, "1", page),
    ]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--field", "tags=i"], ["record 1", "2 matches", "--join tags="]),
        (["--field", "name=//b"], ["3 matches", "start it with a dot"]),
        (["--field", "name=b["], ["--field name='b['", "XPath 1.0"]),
        (["--field", "name=lower-case(b)"], ["lower-case(b)", "function"]),
        (["--field", "name=u"], ["--field name='u' matches nothing"]),
        (["--field", "b[@id='x']"], ["a column's name"]),
        (["--field", "a=b", "--field", "A=b"], ["two --field"]),
        (["--join", "tags=/"], ["no --field"]),
        (["--next", "//a[@rel]"], ["--next '//a[@rel]' matches nothing"]),
    ],
)
def test_a_mistake_in_an_xpath_is_named(site, crawl, flags, words):
    site.pages["/"] = CARDS
    error = crawl.fails("--each", "//li", *flags)
    assert [word for word in words if word not in error] == []


def test_records_that_are_not_found_are_an_error_that_knows_of_tbody(site, crawl):
    site.pages["/"] = "<table><tr><td>1</table>"
    error = crawl.fails("--each", "//table/tbody/tr")
    assert f"{site.url}/: --each '//table/tbody/tr' matches nothing; leave out the tbody" in error
    assert "must pick elements" in crawl.fails("--each", "count(//td)")


@pytest.mark.parametrize(
    "page",
    [
        "<P CLASS=x>one<p>two",
        "<p>one</p></div></body></html><p>two</p>",
        "<script>if (a<b) write('<p>no</p>')</script><!-- <p>no --><p>one<p>two",
        '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><p>one</p><p>two</p>',
        "<font>" * 1000 + "<p>one<p>two",
        "<p>&#111;&#x6e;e</p>\0<p>two",
    ],
)
def test_untidy_html_gives_what_a_browser_shows(site, crawl, page):
    site.pages["/"] = page
    assert crawl() == ["one", "two"]


def test_a_line_break_stays_one(site, crawl):
    site.pages["/"] = "<p>1 Main St<br>Springfield<br/></p>"
    assert crawl() == ["1 Main St\nSpringfield"]
    assert crawl("--field", "text=.//text()", "--join", "text=, ") == ["1 Main St, Springfield"]


def test_a_page_nested_too_deeply_is_refused_rather_than_cut(site, crawl):
    site.pages["/"] = "<p>one</p>" + "<div>" * 5000 + "<p>two"
    assert "nested more deeply" in crawl.fails()


@pytest.mark.parametrize(
    ("header", "head", "encoding", "text"),
    [
        ("", "", "utf-8", "“张伟” 😀"),
        ("; charset=GBK", '<meta charset="utf-8">', "gbk", "张伟"),
        ("", "<title>张</title><meta charset=gb2312>", "gbk", "朱镕基"),
        ("", '<meta http-equiv=Content-Type content="text/html; charset=Big5">', "big5", "臺灣"),
        ('; Charset="ISO-8859-1"', "", "cp1252", "“Zoë” €5"),
        ("", "<meta charset='latin1'>", "cp1252", "“Zoë”"),
        ("; charset=Shift_JIS", "", "cp932", "日本語①"),
        ("; charset=euc-kr", "", "cp949", "똠방각하"),
        ("; charset=latin1", "\ufeff", "utf-8", "Zoë"),
        ("", "+/v8", "utf-8", "1+1 Zoë"),
        ("", "\ufeff", "utf-16-le", "Zoë 张伟"),
    ],
)
def test_a_page_is_read_in_the_character_set_that_it_declares(
    site, crawl, header, head, encoding, text
):
    body = codecs.encode(f"{head}<p>{text}", encoding)
    site.pages["/"] = (200, {"Content-Type": f"text/html{header}"}, body)
    assert crawl() == [text]


def test_a_page_that_is_not_what_it_declares_names_the_flag(site, crawl):
    site.pages["/"] = "<p>张伟".encode("gbk")
    assert (
        f"{site.url}/: it is not text in UTF-8; name its character set with --encoding"
        in crawl.fails()
    )
    assert crawl("--encoding", "gbk") == ["张伟"]
    assert "is unknown" in crawl.fails("--encoding", "klingon")


def test_what_is_no_web_page_is_refused(site, crawl):
    site.pages["/"] = (200, {"Content-Type": "application/pdf"}, "%PDF <p>x")
    assert "not a web page" in crawl.fails()


def test_a_value_that_the_target_refuses_is_named_by_page_and_record(ladle, site, postgres):
    site.pages |= {"/": "<p>1<a href=/2></a>", "/2": "<p>2<p>three"}
    postgres.execute("CREATE TABLE t (id serial, n int)")
    flags = ["--table", "t", "--mode", "append", "--each", "//p", "--field", "n=.", "--next", "//a"]
    target = f"postgresql://ladle:ladle@127.0.0.1:{postgres.port}/{postgres.name}"
    error = ladle.fails("crawl", site.url, target, *flags, "--rate", "100")
    assert f'{site.url}/2: record 2: column n: "three"' in error
    assert postgres.rows("SELECT * FROM t") == []


def test_a_dry_run_shows_the_first_page_and_changes_nothing(ladle, site, crawl):
    site.pages["/"] = "<p>one<p>two</p><a href=2>next</a>"
    flags = ["--field", "text=.", "--field", "link=a", "--next", "//a", "--dry-run"]
    shown = ladle(*crawl.arguments(*flags)).stdout
    assert f'record 2\n  text: "two"\n  link: NULL\nnext: {site.url}/2\n' in shown
    assert "On this page, --field link='a' matches nothing" in shown
    assert site.asked() == ["/robots.txt", "/"]
    assert crawl.rows() is None
