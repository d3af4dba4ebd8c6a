"""`aat web` and `aat web view`."""

import http.client
import io
import json
import re
import signal
import urllib.parse
import zipfile

import pytest

from harness.library import build_library


@pytest.fixture(autouse=True)
def library(project, server):
    build_library(project, server)


class Site:
    """A started server, at the address that it prints."""

    def __init__(self, running):
        self.running = running
        running.process.stdout.readline()
        self.url = urllib.parse.urlsplit(running.process.stdout.readline().decode().strip())
        assert self.url.port, running.finish()

    def get(self, path, method="GET", **headers):
        connection = http.client.HTTPConnection(self.url.hostname, self.url.port, timeout=30)
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def data(self, path):
        page = self.get(path)
        assert page.status == 200 and page.getheader("Content-Type").startswith("text/html")
        return json.loads(re.search(rb'id="report">(.*?)</script>', page.body)[1])

    def stop(self):
        self.running.process.send_signal(signal.SIGTERM)
        return self.running.finish(exit=0)


def test_the_index_lists_runs_that_have_pages_and_exports(aat, project):
    site = Site(aat.start("web --port 0 --dev", env={"TMPDIR": str(project.path / "templates")}))
    assert site.url.hostname == "127.0.0.1" and site.get("/health").status == 200
    assert site.data("/")["archives"] == []
    run = aat("run plan lend --fuzz loan", exit=1).archive_path.parent.name
    batch = aat("run batch", exit=0).archive_path.name
    project.write("_output/runs/cut/archive.json", b"{")

    assert {entry["name"]: entry["outcome"] for entry in site.data("/")["archives"]} == {
        run: "failed", batch: "passed", "cut": "damaged"}
    assert site.data(f"/runs/{run}")["causes"][0]["finding"] == "server-error"
    assert site.data(f"/batches/{batch}")["batch"]
    assert site.data(f"/runs/{batch}/lend")["outcome"] == "passed"
    assert b"is cut off" in site.get("/runs/cut").body
    for name, extension, root_file in ((run, "aar", "archive.json"), (batch, "aab", "batch.json")):
        export = site.get(f"/export/{name}")
        assert f'filename="{name}.{extension}"' in export.getheader("Content-Disposition")
        assert root_file in zipfile.ZipFile(io.BytesIO(export.body)).namelist()
    assert "GET /health 200" in site.stop().stderr
    assert not list(project.path.glob("templates/aat-*"))


def test_only_archives_are_served_and_only_under_the_servers_own_name(aat, project):
    outside = aat("run plan lend --output outside").archive_path
    runs = aat("run plan lend").archive_path.parents[1]
    (runs / "linked").symlink_to(outside.parent)
    (runs / "half").mkdir()
    (runs / "half/archive.json").symlink_to(outside)
    site = Site(aat.start("web --port 0", env={"AAT_HOST": "127.0.0.2"}))

    assert site.url.hostname == "127.0.0.2"
    escape = f"../../outside/{outside.parent.name}"
    for name in (escape, urllib.parse.quote(escape, safe=""), str(outside), "linked", "half", "..",
                 "latest%00", ""):
        assert site.get(f"/runs/{name}").status == site.get(f"/export/{name}").status == 404, name
    assert site.get("/env.yaml").status == site.get("/../env.yaml").status == 404
    assert site.get("/runs/latest", "DELETE").status == 405
    for host, status in [("localhost", 200), (f"LOCALHOST:{site.url.port}", 200), ("[::1]:1", 200),
                         ("rebound.example", 403), ("127.0.0.1.example", 403), ("", 403)]:
        assert site.get("/runs/latest", Host=host).status == status, host
    taken = aat(f"web --host 127.0.0.2 --port {site.url.port}", exit=2)
    assert "--port" in taken.stderr
    site.stop()


def test_view_uses_the_server_of_the_same_archives_or_starts_one(aat, project, tmp_path_factory):
    run = aat("run plan lend").archive_path.parent.name
    batch = aat("run batch").archive_path.name
    aat("export", run, "sent to me.aar", exit=0)
    browser = {"BROWSER": "echo"}  # Prints the address that it is given.
    site = Site(aat.start(f"web view {batch} --port 0", env=browser))
    assert site.url.path == f"/batches/{batch}" and site.data(site.url.path)["batch"]

    shared = aat(f"web view {run} --port {site.url.port}", env=browser, exit=0)
    assert shared.stdout == f"http://{site.url.netloc}/runs/{run}\n" * 2

    alone = Site(aat.start(f"web view --port {site.url.port}", project.path / "sent to me.aar",
                           cwd=tmp_path_factory.mktemp("no-project"), env={"BROWSER": "absent"}))
    assert alone.url.port != site.url.port and alone.data(alone.url.path)["title"] == "lend"
    assert alone.get(f"/runs/{run}").status == 404
    assert "cannot start absent" in alone.stop().stderr
    site.stop()
    assert "no run" in aat("web view nope --port 0", exit=2).stderr
