"""The HTML report in headless Chromium, used as a person would."""

import json
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from harness import Reply
from harness.library import build_library


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, path):
        self.driver.get(path.as_uri())
        self.wait(lambda: self.all("body[data-ready]"))

    def wait(self, condition):
        return WebDriverWait(self.driver, 60, poll_frequency=0.02).until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.wait(lambda: self.all(selector))[0]

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)",
            selector)

    def wait_for_text(self, selector, part):
        self.wait(lambda: part in "".join(self.texts(selector)))

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def copy(self, button):
        """Presses a Copy button, and returns what pasting then gives."""
        button.send_keys(Keys.ENTER)
        self.wait(lambda: self.texts("#announcer") == ["Copied"])
        area = self.driver.execute_script(
            "document.getElementById('announcer').textContent = '';"
            "return document.body.appendChild(document.createElement('textarea'))")
        area.send_keys(Keys.CONTROL, "v")
        return self.wait(lambda: area.get_property("value"))


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    # No name resolves, so a page that needs the network fails, and so do the browser's own calls.
    for argument in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--disable-gpu",
                     "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
                     "--window-size=1300,900"):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "localhost,127.0.0.1")
        options.ignore_local_proxy_environment_variables()
        with webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                              options=options) as driver:
            yield driver


@pytest.fixture
def page(browser):
    yield Page(browser)
    assert browser.get_log("browser") == []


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
