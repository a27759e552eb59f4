"""Jobs, links and tokens. tests/e2e/console/test_pages.py has markup in the console's pages."""

from urllib.parse import urlencode

from proofs.names.odd_names import accepts, create_table, draw_names, for_each
from sqoop2_rest import HDFS, Rest, path_of


def is_storable(name):
    return len(name.encode()) <= 250 and min(name) >= " "


def test_a_saved_job_is_run_listed_and_deleted_by_its_name(ladle, sqlite, server):
    create_table(sqlite, "t", "id")
    tool = ["import", *sqlite.flags(), "--table", "t", "--delete-target-dir"]
    ladle("job", "--create", "bystander", "--", *tool)

    def check(name):
        typed = f'"{name}"'
        assert accepts(ladle, "job", f"--create={typed}", "--", *tool) == is_storable(name)
        if not is_storable(name):
            return
        ladle("job", f"--exec={typed}")
        query = urlencode({"kind": "saved", "job": name})
        assert [run["job"] for run in server("GET", f"/api/runs?{query}")["runs"]] == [name]
        ladle("job", f"--delete={typed}")
        assert ladle("job", "--list").stdout.split()[2:] == ["bystander"]

    for_each(draw_names(15), check)


def test_links_and_jobs_are_found_and_run_by_their_names(ladle, server):
    rest = Rest(server)
    ladle.write("/in/rows", "1\n")

    def check(name):
        reply = server.call("POST", "/sqoop/v1/link/", rest.link_body(name, HDFS))
        if "name" not in reply.json() or reply.status != 200:
            assert not is_storable(name) or name != name.strip() or name in (".", ".."), reply.text
            return
        target = {"outputDirectory": "/out", "appendMode": True}
        rest.create(rest.job_body(name, (name, {"inputDirectory": "/in"}), (name, target)))
        assert rest.run(name)["job-name"] == name
        label = name.replace("\\", "\\\\").replace('"', '\\"')
        assert f'name="{label}"' in server.call("GET", "/metrics").text
        for kind in ("job", "link"):
            rest("DELETE", path_of(kind, name))
            assert rest("GET", path_of(kind, "all"))[f"{kind}s"] == []

    for_each(draw_names(16), check)


def test_a_token_is_made_and_revoked_by_its_name(ladle, server):
    def check(name):
        made = ladle.run("server", "token", "create", "--", name)
        if made.returncode == 0:
            token = made.stdout.strip()
            assert server.call("GET", "/api/jobs", token=token).status == 200
            ladle("server", "token", "revoke", "--", name)
            assert server.call("GET", "/api/jobs", token=token).status == 401

    for_each([*draw_names(17), "plain"], check)
    assert all(line[0].isdigit() for line in server.log.read_text().splitlines())
