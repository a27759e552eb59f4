"""Which pages are asked for, and what is done about the answers."""

import base64
import gzip
import random
import signal
import threading
import time
from email.utils import formatdate

import pytest

LINKS = ("--next", "//a")


def page(text, *links):
    return f"<p>{text}</p>" + "".join(f'<a href="{link}">link</a>' for link in links)


def redirect(location, **headers):
    return (302, {"Location": location, **headers}, "")


@pytest.mark.parametrize("seed", range(3))
def test_each_page_is_read_once_in_the_order_in_which_it_was_found(site, crawl, seed):
    chance = random.Random(seed)
    graph = {n: chance.choices(range(60), k=3) for n in range(60)}
    spellings = ["{}", "/d/{}", "./{}#top", "../d/{}", site.url + "/d/{}", " {}\n"]
    for n, links in graph.items():
        site.pages[f"/d/{n}"] = page(n, *(chance.choice(spellings).format(to) for to in links))
    order = [0]
    for n in order:
        order += [to for to in dict.fromkeys(graph[n]) if to not in order]

    assert crawl(*LINKS, url=f"{site.url}/d/0") == [str(n) for n in order]
    assert site.asked() == ["/robots.txt", *(f"/d/{n}" for n in order)]


def test_links_are_read_as_a_browser_reads_them(site, crawl):
    site.pages["/list?page=1"] = page(1, "?page=2&amp;q=a b", "", "#")
    site.pages["/list?page=2&q=a%20b"] = '<base href="/in/">' + page(2, "café")
    site.pages["/in/caf%C3%A9"] = page(3)
    assert crawl(*LINKS, url=f"{site.url}/list?page=1") == ["1", "2", "3"]


def test_redirects_keep_cookies_and_repeat_no_page(site, crawl):
    site.pages["/"] = [redirect("/set"), page(1, "/old", "/new/", "/home")]
    site.pages["/set"] = redirect("/", **{"Set-Cookie": "seen=1"})
    site.pages |= {"/old": redirect("/new/"), "/new/": page(2, "x"), "/new/x": page(3)}
    site.pages["/home"] = redirect("/")
    assert crawl(*LINKS) == ["1", "2", "3"]
    assert site.requests[-1][1]["Cookie"] == "seen=1"


def test_a_loop_of_redirects_ends(site, crawl):
    site.pages["/"] = redirect("/")
    assert "redirects more than 10 times" in crawl.fails()


def test_links_and_redirects_stay_on_the_site_and_so_does_the_login(ladle, site, new_site, crawl):
    other = new_site()
    other.pages["/"] = page("far")
    site.pages["/"] = page("near", other.url, "mailto:a@b", f"file://{ladle.folder}/x")
    site.pages |= {"/away": redirect(other.url), "/file": redirect(f"file://{ladle.folder}/x")}

    assert crawl(*LINKS) == ["near"]
    assert "other sites (see --site): 1" in crawl.log
    assert "not http or https: 2" in crawl.log
    assert f"add --site {other.host}" in crawl.fails(url=f"{site.url}/away")
    assert "no http or https URL" in crawl.fails(url=f"{site.url}/file")
    assert "http:// or https://" in crawl.fails(url=f"file://{ladle.folder}/x")
    assert other.asked() == []

    url = f"http://ann:s3cret%21@{site.host}/"
    assert crawl(*LINKS, "--site", other.host, url=url) == ["near", "far"]
    assert (
        site.requests[-1][1]["Authorization"]
        == "Basic " + base64.b64encode(b"ann:s3cret!").decode()
    )
    assert [headers["Authorization"] for _, headers in other.requests] == [None, None]
    assert "s3cret" not in crawl.log + crawl.fails(url=url + "gone") + ladle("history").stdout


def test_robots_txt_is_obeyed_also_after_a_redirect(site, crawl):
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /private"
    site.pages |= {"/": page(1, "/private", "/2"), "/2": page(2), "/private": page("private")}
    site.pages["/sly"] = redirect("/private")

    assert crawl(*LINKS) == ["1", "2"]
    assert "robots.txt forbids them: 1" in crawl.log
    assert "robots.txt forbids" in crawl.fails(url=f"{site.url}/private")
    assert "robots.txt forbids" in crawl.fails(url=f"{site.url}/sly")
    assert "/private" not in site.asked()
    assert crawl(*LINKS, "--ignore-robots") == ["1", "private", "2"]


def test_nothing_is_read_while_robots_txt_cannot_be(site, crawl):
    site.pages |= {"/robots.txt": (500, {}, ""), "/": page(1)}
    assert "/robots.txt: it answered with status 500" in crawl.fails("--retries", "0")
    assert site.asked() == ["/robots.txt"]


@pytest.mark.parametrize("limit", ["default", "--rate", "Crawl-delay", "seconds", "date"])
def test_a_site_that_refuses_a_hasty_client_is_read_whole(ladle, site, crawl, limit):
    ready = []

    def first():
        wait = {"default": 0.25, "seconds": 1, "date": 1}.get(limit, 0.1)
        ready.append(time.time() + wait)
        after = {"seconds": 1, "date": formatdate(ready[0] + 1, usegmt=True)}.get(limit)
        return (429, {"Retry-After": after}, "") if after else page(1, "/2")

    def later():
        return page(2) if time.time() >= ready[0] else (403, {}, "")

    site.pages |= {"/": [first, later], "/2": later}
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.4" * (limit == "Crawl-delay")
    arguments = crawl.arguments(*(["--rate", "2.5"] if limit == "--rate" else []))
    if limit == "default":
        arguments = [word for word in arguments if word not in ("--rate", "unlimited")]
    ladle(*arguments, *([] if limit in ("seconds", "date") else LINKS))
    assert crawl.rows()[-1] == ("2",)


def test_what_may_pass_is_tried_again(site, crawl):
    cut = (200, {"Content-Length": 99, "Connection": "close"}, page("half"))
    site.pages["/"] = [(503, {}, ""), cut, page("whole")]
    assert crawl() == ["whole"]


@pytest.mark.parametrize(
    ("answer", "words", "tries"),
    [
        ((502, {}, page("oops")), "status 502, and was tried 2 times", 2),
        ((404, {}, page("gone")), "status 404", 1),
        ((429, {"Retry-After": 86400}, ""), "asks to wait 86400 s", 1),
        ("<h1>Please log in</h1>", "neither a record nor a link", 1),
    ],
)
def test_a_page_that_keeps_failing_leaves_the_target_as_it_was(site, crawl, answer, words, tries):
    site.pages["/"] = page("old")
    crawl()
    site.pages |= {"/": page("new", "/2"), "/2": answer}
    error = crawl.fails(*LINKS, "--retries", "1")
    assert f"{site.url}/2" in error
    assert words in error
    assert site.asked().count("/2") == tries


def test_empty_pages_pass_if_that_is_asked_for(site, crawl):
    site.pages |= {"/": page(1, "/2", "/3"), "/2": "", "/3": page(3)}
    assert crawl(*LINKS, "--empty-pages") == ["1", "3"]


def test_compressed_pages_are_asked_for_and_read(site, crawl):
    site.pages["/"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(page("张伟").encode()))
    assert crawl() == ["张伟"]
    assert "gzip" in site.requests[-1][1]["Accept-Encoding"]


def test_a_page_is_limited_by_its_size_once_unpacked(site, crawl):
    site.pages["/"] = (
        200,
        {"Content-Encoding": "gzip"},
        gzip.compress(b"<p>1</p>" + b" " * 11_000_000),
    )
    assert "raise --max-page-size" in crawl.fails()
    assert crawl("--max-page-size", "11") == ["1"]


def test_a_crawl_without_end_is_refused(site, crawl):
    site.pages |= {f"/{n or ''}": page(n, f"/{n + 1}") for n in range(20)}
    assert "past 10 pages" in crawl.fails(*LINKS, "--max-pages", "10")


def test_the_usual_variable_names_a_proxy(site, new_site, crawl):
    proxy = new_site()
    proxy.pages[f"{site.url}/"] = page("by proxy")
    assert crawl(env={"http_proxy": proxy.url}) == ["by proxy"]


def test_ctrl_c_ends_a_wait_and_leaves_no_table(ladle, site, crawl):
    asked = threading.Event()
    site.pages |= {"/": page(1, "/2"), "/2": lambda: asked.set() or (503, {"Retry-After": 500}, "")}
    process = ladle.start(*crawl.arguments(*LINKS))
    assert asked.wait(100)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=100)
    assert process.returncode == 130
    assert crawl.rows() is None
