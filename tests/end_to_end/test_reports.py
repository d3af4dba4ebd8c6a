"""--report and `aat report`: JUnit, HAR and Markdown, merging, and hostile bytes in all formats."""

import base64
import json
import re
from collections import Counter
from xml.etree import ElementTree

import pytest

from harness import DROP, Reply
from harness.library import build_library

KINDS = {"html": "r.html", "junit": "r.xml", "har": "r.har", "markdown": "r.md"}
FAILING = "run plan lend --fuzz loan --fuzz-case days.at-min,days.at-max,days.below-min"
HOSTILE = b'</script><b id="x">\x07\x1b[31m ]]> ``` | @all \xc2\x9b \xe2\x80\xae'
RAW_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.fixture(autouse=True)
def library(project, server):
    build_library(project, server)


def all_reports(folder):
    return " ".join(f"--report {kind}={folder}/{name}" for kind, name in KINDS.items())


def page_data(path):
    return json.loads(re.search(r'id="report">(.*?)</script>', path.read_text())[1])


def read_junit(path):
    """Checks what Jenkins and GitLab rely on, and returns the test cases by class and name."""
    root = ElementTree.parse(path).getroot()
    assert root.tag == "testsuites" and {suite.tag for suite in root} == {"testsuite"}
    for element in (root, *root):
        assert float(element.get("time")) >= 0 and element.get("name")
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            assert int(element.get(attribute)) == len(element.findall(f".//{tag}"))
    cases = {(case.get("classname"), case.get("name")): case for case in root.iter("testcase")}
    assert len(cases) == int(root.get("tests"))  # GitLab keeps one test of each name.
    return cases


def test_a_stored_run_gives_the_files_that_the_run_wrote(aat, project):
    aat(f"{FAILING} {all_reports('live')}", exit=1)
    aat(f"report latest {all_reports('stored')}", exit=0)

    for name in KINDS.values():
        assert (project.path / "live" / name).read_bytes() == (
            project.path / "stored" / name).read_bytes()


def test_a_mistyped_report_flag_is_refused_before_any_request(aat, server):
    for flag, message in [("htlm=a", 'did you mean "html"'), ("html", "KIND=PATH"),
                          ("html=a --report har=a", "two reports")]:
        assert message in aat(f"run plan lend --report {flag}", exit=2).stderr
    assert "--report" in aat("report latest", exit=2).stderr
    assert not server.requests


def test_a_report_that_cannot_be_written_does_not_pass_for_success(aat, project):
    project.write("taken", b"")
    run = aat("run plan lend --report junit=taken/r.xml --report har=r.har", exit=2)

    assert "report not written" in run.stderr and (project.path / "r.har").exists()


def test_a_report_on_stdout_is_all_of_it(aat):
    run = aat("run plan lend --report har=-", exit=0)
    assert run.json["log"]["version"] == "1.2" and "PASSED" in run.stderr
    assert "stdout" in aat("run plan lend --json --report har=-", exit=2).stderr


def test_junit_has_a_test_for_each_step_and_case(aat, project):
    aat(f"{FAILING} --report junit=r.xml", exit=1)
    cases = read_junit(project.path / "r.xml")

    assert {name: [child.tag for child in case] for name, case in cases.items()} == {
        ("lend", "findBooks"): [], ("lend", "loan"): [], ("lend", "verify_getLoan"): [],
        ("lend.loan", "days.at-min"): [], ("lend.loan", "days.at-max"): ["failure"],
        ("lend.loan", "days.below-min"): ["system-out"]}
    failure = cases["lend.loan", "days.at-max"][0]
    assert failure.attrib == {"type": "server-error", "message": "server-error: days=28 -> 500"}
    assert "calendar overflow" in failure.text and "curl " in failure.text


def test_junit_gives_details_for_only_the_first_cases_of_a_cause(aat, project, server):
    server.route("POST /loans", Reply(201, {"loanId": "L1", "due": ""}), Reply(500, "broken"))
    pinned = [{"id": f"days.{days}", "mode": "edge", "input": "days", "value": days}
              for days in range(12)]
    project.plan("many", ["findBooks", {"node": "openLoan", "fuzz": {"pinned": pinned}}])
    aat("run plan many --report junit=r.xml", exit=1)

    failures = ElementTree.parse(project.path / "r.xml").iter("failure")
    assert ["broken" in failure.text for failure in failures] == [True] * 10 + [False] * 2


def test_a_replay_command_reaches_the_same_plan_layers_and_api(aat, project, server):
    project.write("plans/mine/lend.yaml", (project.path / "plans/lend.yaml").read_bytes())
    (project.path / "plans/lend.yaml").unlink()
    project.layer("other", {"openLoan.bookId": 8})
    project.write("elsewhere.yaml", {"environment": "e", "apiBaseUrl": server.url,
                                     "headers": {"X-Where": "elsewhere"}})
    text = aat("run plan mine/lend --env-config elsewhere.yaml --layer other --fuzz loan "
               "--report markdown=-", exit=1).stdout

    replayed = aat(re.search(r"^aat (run plan .*)", text, re.MULTILINE)[1], exit=1)
    assert "Fuzz: 1 case: 1 server-error" in replayed.stdout
    sent = server.received("POST /loans")[-1]
    assert (sent.json, sent.header("X-Where")) == ({"book": 8, "days": 28}, "elsewhere")


def test_junit_is_never_green_for_a_run_that_went_wrong(aat, project, server):
    project.plan("broken", ["noSuchNode"])
    aat("run plan broken --report junit=broken.xml", exit=2)
    [case] = read_junit(project.path / "broken.xml").values()
    assert "noSuchNode" in case.find("error").get("message")

    project.layer("short", {"openLoan.days": 3})
    project.plan("known", [{"node": "findBooks", "assertions": [{"type": "status", "expect": 201}],
                            "knownIssue": {"until": "2999-01-01", "reason": "says 200"}}])
    server.route("GET /loans/*", DROP)
    aat("run batch --layer-group short --report junit=batch.xml", exit=2)
    verdicts = {name: [child.tag for child in case]
                for name, case in read_junit(project.path / "batch.xml").items()}
    assert verdicts["broken [(base)]", "run"] == verdicts["lend [short]", "verify_getLoan"] == [
        "error"]
    assert verdicts["known [(base)]", "findBooks"] == verdicts["known [short]", "run"] == [
        "skipped"]


@pytest.mark.parametrize("status, warns", [(409, True), (404, False)])
def test_a_failed_cleanup_is_a_warning_unless_the_resource_was_gone(aat, server, status, warns):
    server.route("DELETE /loans/*", status)
    text = aat("run plan lend --report markdown=- --report junit=r.xml", exit=0).stdout

    assert ("| `cleanup-failed` | no | `closeLoan` |" in text) == warns
    assert (("lend", "cleanup closeLoan") in read_junit(aat.cwd / "r.xml")) == warns


def test_har_has_every_request_with_the_keys_that_the_format_requires(aat, project, server):
    server.route("GET /loans/*", {"state": "new"}, {"state": "open"})
    project.node("getLoan", "GET /loans/{{loanId}}?with=a%20b&bare", inputs={"loanId": "string"},
                 outputs={"state": "string"})
    project.plan("poll", ["findBooks", "openLoan"], verification=[
        {"node": "getLoan", "repeat": {"until": 'state == "open"', "interval": "1ms"}}])
    log = aat("run plan poll --report har=-", exit=0).json["log"]

    assert log["creator"]["name"] == "aat" and log["creator"]["version"]
    shared = {"httpVersion", "cookies", "headers", "headersSize", "bodySize"}
    assert len(log["entries"]) == len(server.requests) == 5
    for entry, sent in zip(log["entries"], server.requests):
        request, response = entry["request"], entry["response"]
        assert {"startedDateTime", "time", "cache"} < set(entry)
        assert entry["pageref"] == log["pages"][0]["id"]
        assert entry["time"] == sum(entry["timings"][key] for key in ("send", "wait", "receive"))
        assert shared | {"queryString"} < set(request)
        assert shared | {"status", "statusText", "content", "redirectURL"} == set(response)
        assert {"size", "mimeType"} < set(response["content"])
        assert (request["method"], request["url"]) == (sent.method, server.url + sent.target)
        assert request.get("postData", {"text": ""})["text"] == sent.text
    assert log["entries"][2]["request"]["queryString"] == [
        {"name": "with", "value": "a b"}, {"name": "bare", "value": ""}]
    assert json.loads(log["entries"][2]["response"]["content"]["text"]) == {"state": "new"}


def test_markdown_leads_with_the_outcome_and_the_causes(aat):
    text = aat(f"{FAILING} --report markdown=-", exit=1).stdout

    assert text.startswith("## aat: `lend` FAILED\n")
    assert "| `server-error` | **yes** | `openLoan` | `days=28` | `500` | 1 |" in text
    assert "| `accepted-invalid` | no | `openLoan` | `days=0` | `201` | 1 |" in text
    assert "calendar overflow" in text and "\ncurl " in text
    assert "\naat run plan plans/lend.yaml " in text


@pytest.mark.parametrize("body", [HOSTILE + b"\xff\x00\xfe", b'{"a":1}oops' + HOSTILE,
                                  json.dumps({"state": HOSTILE.decode()}).encode()],
                         ids=["bytes", "trailing", "json"])
def test_hostile_bytes_stay_text_in_every_format(aat, project, server, body):
    server.route("GET /books", Reply(200, {"books": [{"id": 7}], "title": HOSTILE.decode()},
                                     {"X-Odd": "<b>\udcff\x1b"}))
    server.route("POST /loans", Reply(201, {"loanId": "L1", "due": HOSTILE.decode()}),
                 Reply(500, body))
    project.plan("odd", ["findBooks", "openLoan", {
        "id": "title", "node": "findBooks",
        "assertions": [{"type": "fieldEquals", "path": "title", "value": "Emma", "raw": True}]}])
    runs = [aat(f"run plan odd --fuzz openLoan --fuzz-case days.at-max {all_reports('.')}", exit=1)]
    runs += [aat(f"run show latest {view}", exit=0) for view in (
        "", "--response", "--step openLoan", "--step title", "--step title --shape",
        "--step days.at-max --response")]
    runs.append(aat("run plan odd --fuzz openLoan --fuzz-with follow --fuzz-case days.at-max"))

    texts = {name: (project.path / name).read_text() for name in KINDS.values()}
    for text in (*(run.stdout_bytes.decode() for run in runs), texts["r.xml"], texts["r.md"]):
        assert not RAW_CONTROL.search(text), text
    assert "Due: </script><b id=\"x\">\\x07\\x1b[31m" in runs[0].stdout

    failure = read_junit(project.path / "r.xml")["odd.openLoan", "days.at-max"][0]
    assert "</script><b id=" in failure.text and len(failure) == 0
    assert texts["r.html"].count("</script") == texts["r.html"].count("<script")
    assert "<b id" not in texts["r.html"]
    outside_fences = re.sub(r"^(`{3,}).*?^\1$", "", texts["r.md"], flags=re.MULTILINE | re.DOTALL)
    assert not re.search("[<@]", re.sub(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", "", outside_fences))
    responses = [entry["response"] for entry in json.loads(texts["r.har"])["log"]["entries"]]
    [content] = [response["content"] for response in responses if response["status"] == 500]
    if content.get("encoding") == "base64":
        assert base64.b64decode(content["text"]) == body
    else:
        assert content["text"].encode() == body or json.loads(content["text"]) == json.loads(body)


@pytest.mark.parametrize("deep", ["", "--fuzz-with all --no-narrow"])
def test_three_shards_send_each_case_once_and_merge_into_the_whole(aat, project, server, deep):
    def fuzz(flags):
        run = aat(f"run plan lend --fuzz loan --seed 1 {deep} {flags}")
        return Counter(step["fuzz"]["id"] for step in run.archive["steps"] if "fuzz" in step)

    def causes(name):
        return {cause["id"]: (cause["finding"], cause["count"], cause.get("fails"))
                for cause in page_data(project.path / name)["causes"]}

    whole = fuzz("--report html=whole.html --output whole")
    shards = [fuzz(f"--shard {index}/3 --output shards/{index}") for index in (1, 2, 3)]
    aat("export latest --output shards/3 shards/third.aar", exit=0)
    aat("run clean --days 0 --output shards/3", exit=0)
    aat("report shards --report html=merged.html --report junit=merged.xml", exit=0)

    assert all(shards) and sum(shards, Counter()) == whole and set(whole.values()) == {1}
    assert causes("merged.html") == causes("whole.html") and len(causes("whole.html")) >= 2
    assert page_data(project.path / "merged.html")["outcome"] == "failed"
    names = [name for group, name in read_junit(project.path / "merged.xml") if ".loan" in group]
    assert Counter(names) == whole


def test_a_shard_without_runs_still_has_its_archive_and_report(aat):
    for index in (1, 2):
        aat(f"run batch --shard {index}/2 --output runs --report junit={index}.xml", exit=0)

    merged = aat("report runs --report markdown=-", exit=0)
    assert "`lend` PASSED" in merged.stdout and not merged.stderr


def test_the_shards_of_a_batch_merge_and_a_missing_one_is_pointed_out(aat, project):
    for number in range(8):
        project.plan(f"books{number}", ["findBooks"])
    shards = [aat(f"run batch --shard {index}/3", exit=0).archive_path.name for index in (1, 2, 3)]

    aat("report --report html=merged.html", *shards, shards[0], exit=0)
    merged = page_data(project.path / "merged.html")
    assert sorted(run["plan"] for run in merged["runs"]) == [
        *(f"books{number}" for number in range(8)), "lend"]
    assert not merged["notes"]
    partial = aat("report --report markdown=-", shards[0], shards[2], exit=0)
    assert "shard 2/3 is missing" in partial.stderr and "shard 2/3 is missing" in partial.stdout
