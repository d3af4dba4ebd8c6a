"""The pages of `aat web` keep up with the runs."""

import threading

import pytest

from harness import HANG


@pytest.fixture
def site(aat, project):
    project.node("wait", "GET /wait")
    project.node("after", "GET /after")
    project.plan("slow", ["wait", "after"])
    running = aat.start("web --port 0")
    running.process.stdout.readline()
    return running.process.stdout.readline().decode().strip().rstrip("/")


def wait_for_outcomes(page, *outcomes):
    page.wait(lambda: page.texts("#runs .badge, .verdict .badge") == list(outcomes))


@pytest.mark.parametrize("command", ["run plan slow", "run batch"])
def test_a_run_appears_as_running_and_its_page_shows_the_end(aat, server, site, page, command):
    release = threading.Event()
    server.route("/*", lambda _: release.wait(60) and 200)
    page.open(site)
    assert "No runs yet" in page.texts("#runs")[0]
    run = aat.start(command)
    server.wait_for("/wait")
    wait_for_outcomes(page, "running")

    page.click("#runs th a")
    page.wait(lambda: page.texts(".flow-step.skipped") == ["waitnot yet run", "afternot yet run"])
    wait_for_outcomes(page, "running")
    release.set()
    run.finish(exit=0)
    wait_for_outcomes(page, "passed")


def test_a_run_that_is_killed_turns_from_running_to_aborted(aat, server, site, page):
    server.default = HANG
    run = aat.start("run plan slow")
    server.wait_for("/wait")
    page.resize(390)
    page.open(site)
    wait_for_outcomes(page, "running")
    assert "still going" in aat("run show latest").stdout
    run.process.kill()
    wait_for_outcomes(page, "aborted")
    assert "was killed" in aat("run show latest").stdout
    assert page.evaluate("arguments[0].getBoundingClientRect().right", page.one("table")) < 390


@pytest.mark.parametrize("path, text", [
    ("/runs/<img>", "<img>"), ("/nowhere", "no such page"), ("/runs/cut", "is cut off")])
def test_an_error_page_says_why_and_leads_back(project, site, page, path, text):
    project.write("_output/runs/cut/archive.json", b"{")
    page.open(site + path)
    assert text in page.texts("main")[0] and not page.all("img")
    page.click("#back")
    wait_for_outcomes(page, "damaged")
