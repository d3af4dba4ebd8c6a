"""Finding one's way in a report: the address, Back, searches, filters and the focus."""

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select

from harness import Reply


@pytest.fixture
def report(aat, project, server):
    """A report in which each of 30 fields of `edit`, and one of `add`, is a cause of its own."""
    def answer(request):
        broken = [name for name, value in request.json.items() if value is None]
        return Reply(500, {"error": f"cannot store {broken[0]} today"}) if broken else {"ok": True}

    server.default = answer
    fields = ", ".join(f'"f{number:02}": 1' for number in range(30))
    project.node("edit", "PATCH /api/x/7", body=f"{{{fields}}}")
    project.node("add", "POST /api/y", body='{"see": "PATCH /api/x"}')
    project.plan("p", ["edit", "add"])
    cases = "body.see.null,body.see.remove," + ",".join(f"body.f{n:02}.null" for n in range(30))
    aat(f"run plan p --fuzz edit,add --fuzz-case {cases} --report html=report.html", exit=1)
    return project.path / "report.html"


def opened(page):
    return page.texts(".cause[open] .sent")


def wait_for_matches(page, number):
    page.wait(lambda: page.texts("#match-count")[0].split(" of ")[0] == str(number)
              and "searching" not in page.texts("#match-count")[0])


def test_a_link_opens_its_cause_and_back_returns_to_the_one_before(page, report):
    page.open(report)
    page.click(".cause:nth-child(3) summary")
    third = page.texts(".cause:nth-child(3) .sent")
    page.click("#causes .more")
    assert page.evaluate("document.activeElement.matches('.cause:nth-child(26) summary')")
    page.click(".cause:nth-child(30) summary")
    thirtieth, link = page.texts(".cause:nth-child(30) .sent"), page.evaluate("location.hash")

    page.driver.back()
    page.wait(lambda: opened(page) == third)
    assert page.is_in_view(".cause[open]")
    page.open(report, link)
    assert opened(page) == thirtieth and page.is_in_view(".cause[open]")
    page.open(report, "#causes?cause=<b>gone")
    assert opened(page) == [] and "<b>gone is not in this list" in page.texts("#causes")[0]


def test_the_address_holds_the_tab_the_filters_and_the_row(page, report):
    page.open(report)
    Select(page.one("#filter-target")).select_by_value("edit")
    page.one("#search").send_keys('"store f1"')
    wait_for_matches(page, 10)
    page.one(".list").send_keys(Keys.END)
    page.wait(lambda: "row=" in page.evaluate("location.hash"))
    link = page.evaluate("location.hash")
    page.click("nav a[href='#coverage']")
    assert page.texts("nav [aria-current=true]") == ["Coverage"] and page.is_in_view("#coverage")

    for matches, words in ((10, '"store f1"'), (31, ""), (34, "")):
        page.driver.back()
        page.wait(lambda: page.texts("nav [aria-current=true]") != ["Coverage"])
        wait_for_matches(page, matches)
        assert page.one("#search").get_property("value") == words
    page.open(report, link)
    wait_for_matches(page, 10)
    page.wait_for_text("#exchange h3", "body.f19.null")
    assert page.is_in_view("#exchanges")


def test_causes_are_searched_and_filtered_by_operation(page, report):
    page.open(report)
    page.one("#cause-search").send_keys('"store F17" cannot')
    page.wait(lambda: page.texts("#cause-count") == ["1 of 31"])
    assert "f17" in opened(page)[0]
    page.open(report)
    Select(page.one("#filter-operation")).select_by_value("add")
    page.open(report, page.evaluate("location.hash"))
    assert page.texts(".cause summary b") == ["add"]


@pytest.mark.parametrize("query, matches", [
    ("verdict=failed&target=edit", 30), ("verdict=server-error", 31), ("q=today+see.null", 1),
    ("q=today+cannot", 31), ('q="today+cannot"', 0), ("q=PATCH+/api/x", 31), ("q=POST+/api/x", 0),
    ("q=PATCH+/api/x/{id}+f03.null+500", 1), ("q=PATCH+/api/(", 0)])
def test_exchanges_are_found_by_outcome_by_words_and_by_route(page, report, query, matches):
    page.open(report, f"#exchanges?{query}")
    wait_for_matches(page, matches)
    assert "failed" in page.texts("#filter-verdict option")


def test_a_failed_step_is_named_and_the_skipped_ones_are_shown(aat, project, server, page):
    server.route("/*", 200, 404)
    project.node("read", "GET /a")
    project.plan("p", [{"id": name, "node": "read"} for name in ("before", "again", "after")],
                 verification=[{"node": "read"}])
    aat("run plan p --report html=report.html", exit=1)
    page.open(project.path / "report.html")
    assert page.texts(".cause summary b") == ["again read"]
    assert page.texts(".flow-step .name") == ["before", "again", "after", "verify_read"]
    assert page.texts(".flow-step.skipped .name") == ["after", "verify_read"]
