"""The HTML report, used as a person would."""

import json
import subprocess

from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select

from harness import Reply
from harness.library import build_library


def test_from_a_finding_to_the_same_request_and_the_same_finding(aat, buggy_sandbox, server, page):
    """`server` stands between aat and the shop, to see the bytes of addItem."""
    def relay(request):
        return Reply(*buggy_sandbox.call(request.method, request.target, request.json))

    server.default = relay
    shop = buggy_sandbox.project
    buggy_sandbox.aat(f"run plan smoke --fuzz addItem --fuzz-with follow --report html=report.html "
                      f"--override addItem={server.url}/us/v1", exit=1)
    page.open(shop / "report.html")
    assert page.driver.title.startswith("failed: smoke")

    Select(page.one("#filter-verdict")).select_by_value("server-error")
    page.wait_for_text("#exchange h3", "quantity.below-min")
    assert all("server-error" in line for line in page.texts(".line"))
    line = page.copy(page.one("#exchange [data-command=curl] button"))
    original = next(request for request in server.requests if request.json.get("quantity") == 0)
    token = original.header("Authorization")
    assert token.split()[1] not in (shop / "report.html").read_text()
    before = len(server.requests)
    subprocess.run(["sh", "-c", line], env={**aat.env, "AAT_AUTHORIZATION": token}, check=True,
                   capture_output=True, timeout=30)
    [again] = server.requests[before:]
    assert sorted(again.raw.split(b"\r\n")) == sorted(original.raw.split(b"\r\n"))

    [cause] = [card for card in page.all(".cause") if "quantity=0" in card.text]
    if not cause.get_property("open"):
        cause.find_element(By.TAG_NAME, "summary").send_keys(Keys.ENTER)
    page.wait(lambda: "createCart 201" in cause.text)
    replay = page.copy(cause.find_element(By.CSS_SELECTOR, "[data-command=replay] button"))
    assert replay.startswith("aat ")
    replayed = buggy_sandbox.aat(replay.removeprefix("aat "), "--json", exit=1).json
    assert [(step["fuzz"]["id"], step["fuzz"]["finding"]) for step in replayed["steps"]
            if "fuzz" in step] == [("quantity.below-min", "server-error")]


def test_the_keyboard_reaches_search_the_list_the_grid_and_the_theme(aat, project, server, page):
    build_library(project, server)
    aat("run plan lend --fuzz loan --fuzz-with follow --report html=report.html", exit=1)
    page.open(project.path / "report.html")

    page.press("/", "calendar overflow")
    page.wait(lambda: page.texts("#match-count")[0].startswith("1 of "))
    page.wait_for_text("#exchange h3", "days.at-max")
    assert "findBooksnot fuzzed" in page.texts(".coverage tr")
    assert [row for row in page.texts(".coverage tr") if "not tried" in row] == ["bookIdnot tried"]
    page.one(".coverage [aria-label*='days:'][aria-label$=refused]").send_keys(Keys.ENTER)
    page.wait_for_text("#exchange h3", "days.above-max")
    page.press(Keys.END)
    page.wait_for_text("#exchange h3", "days.null")

    before = page.one("body").value_of_css_property("background-color")
    page.one("#theme").send_keys(Keys.ENTER)
    assert page.one("body").value_of_css_property("background-color") != before


def test_a_batch_has_a_matrix_and_hostile_text_stays_text(aat, project, server, page):
    build_library(project, server)
    markup = '</script><img src=x onerror="document.title=1"><!--'
    server.route("GET /loans/L1", Reply(500, markup.encode() + b"\x07\xff", {"X-Odd": markup}))
    server.route("GET /books", {"books": [{"id": 7}], "note": markup + "\x1b\u202e"})
    project.layer("short", {"openLoan.days": 3})
    project.plan("books", ["findBooks"])
    aat("run batch --layer-group short --report html=report.html", exit=1)
    page.open(project.path / "report.html")

    assert page.texts("#matrix thead th") == ["Plan", "(base)", "short"]
    assert page.texts("#matrix .badge, #matrix .skipped") == [
        "passed", "duplicate", "failed", "passed"]
    assert page.texts(".cause .body") == [markup + "\\x07\\xff"]
    page.wait_for_text("#exchange", json.dumps(markup)[1:-1] + "\\u001b\\u202e")
    assert not page.all("img") and page.driver.title.startswith("failed")


def test_a_large_report_is_compressed_and_draws_only_what_is_in_view(aat, project, server, page):
    build_library(project, server)
    run = aat("run plan lend --fuzz loan --fuzz-case days.null", exit=0)
    case = json.dumps(run.step("loan__fuzz_days_null"))
    run.archive["steps"] += [json.loads(case.replace("bad days", f"answer {number}."))
                             for number in range(6000)]
    run.archive_path.write_text(json.dumps(run.archive))
    aat("report latest --report html=report.html", exit=0)
    page.open(project.path / "report.html")

    assert page.all("script[type='application/gzip']") and len(page.all(".line")) < 100
    page.press("/", "answer 5990.")
    page.wait_for_text("#exchange", "answer 5990.")
    page.wait(lambda: page.texts("#match-count") == ["1 of 6,005"])
