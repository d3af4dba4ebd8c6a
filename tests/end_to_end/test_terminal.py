"""What a run and a batch print, to a pipe and to a terminal."""

import fcntl
import os
import pty
import re
import struct
import termios

import pytest

from harness import DROP, Reply
from harness.library import build_library

COLOUR = re.compile(r"\x1b\[\d+m")


@pytest.fixture(autouse=True)
def library(project, server):
    build_library(project, server)


def steady(text):
    """From the plan's start on, with times and IDs masked."""
    text = re.sub(r"(run|batch)-\d{8}-\d{6}-\w{8}", "ID", text[text.find("aat: executing"):]
                  if "aat: executing" in text else re.sub(r"(?m)^aat: .*\n", "", text))
    return re.sub(r"\d+ms|\d+\.\ds", "T", text)


def on_terminal(aat, command, width=80, **variables):
    """Everything that the command writes to a terminal of that width."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 40, width, 0, 0))
    running = aat.start(command, stdout=theirs, env={"TERM": "xterm", **variables})
    os.close(theirs)
    written = b""
    with open(ours, "rb", buffering=0) as stream:
        try:
            while piece := stream.read(65536):
                written += piece
        except OSError:
            pass  # How Linux says that the other end has closed.
    running.finish()
    return written.decode().replace("\r\n", "\n")


def screen_of(written):
    """What is left once the status lines have been erased."""
    lines = []
    for piece in re.split(r"(\r\x1b\[\d+A\x1b\[J)", COLOUR.sub("", written)):
        if erased := re.fullmatch(r"\r\x1b\[(\d+)A\x1b\[J", piece):
            del lines[-int(erased[1]):]
        else:
            lines += piece.splitlines()
    return lines


def test_a_passing_run(aat):
    assert steady(aat("run plan lend", exit=0).stdout) == """\
aat: executing plan (3 steps)...

  [1/3] findBooks            200  T
  [2/3] loan (openLoan)      201  T
        Due: 2027-03-18
  [3/3] verify_getLoan       200  T

  cleanup:
    closeLoan              204  T

PASSED (3/3 steps, T)
Archive: _output/runs/ID/archive.json
"""
    assert steady(aat("run plan lend --quiet", exit=0).stdout) == (
        "PASSED (3/3 steps)\nArchive: _output/runs/ID/archive.json\n")


def test_marks_come_in_order_with_details_below_the_label(aat, project, server):
    server.route("GET /loans/*", Reply(503, headers={"Retry-After": "0"}), {"state": "new"})
    project.plan("marks", [
        {"id": "a-step-with-a-very-long-id", "node": "getLoan", "values": {"loanId": "L1"},
         "retry": {"max": 1}, "repeat": {"until": 'state == "open"', "interval": "1ms", "max": 2},
         "knownIssue": {"until": "2999-01-01", "reason": "slow to open"}},
        {"node": "findBooks", "knownIssue": {"until": "2999-01-01", "reason": "was down"}}])
    lines = steady(aat("run plan marks", exit=0).stdout).splitlines()

    assert lines[2] == ("  [1/2] a-step-with-a-very-~ 200  T  2 requests, stopped: max  "
                        "retried 1x: transient  ASSERTIONS FAILED  known issue until 2999-01-01")
    assert lines[3].startswith("        repeat: ")
    assert lines[4] == "  [2/2] findBooks            200  T  known issue passing again"
    assert lines[6] == "PASSED (2/2 steps, T)  1 known issue"


def test_each_outcome_has_its_line(aat, server):
    stopped = steady(aat("run plan lend --stop-after loan", exit=0).stdout)
    assert '\nSTOPPED at "loan" (2/3 steps, T)\n' in stopped
    server.route("POST /loans", 409, 409, DROP)
    failure = 'FAILED: step "loan" (openLoan) returned status 409\n'
    assert f"\n\n{failure}" in aat("run plan lend", exit=1).stdout
    assert aat("run plan lend --quiet", exit=1).stdout.startswith(failure)
    erred = aat("run plan lend", exit=2).stdout
    assert "  [2/3] loan (openLoan)      ERROR: " in erred
    assert '\nERROR: step "loan" (openLoan)' in erred


def test_cases_have_marks_and_findings_follow_the_outcome(aat):
    command = "run plan lend --fuzz loan --fuzz-case days.at-max,days.below-min,days.null"
    shown = steady(aat(command, exit=1).stdout)

    assert """\
  [4/6] loan__fuzz_days_at_~ 500  T  fuzz days.at-max (positive) SERVER-ERROR
  [5/6] loan__fuzz_days_bel~ 201  T  fuzz days.below-min (negative) accepted-invalid
  [6/6] loan__fuzz_days_null 400  T  fuzz days.null (negative)
""" in shown
    assert """
FAILED: fuzzing found 1 server-error
Fuzz: 3 cases: 1 as expected, 1 server-error, 1 accepted-invalid
  server-error     days.at-max  days=28 -> 500
  accepted-invalid days.below-min  days=0 -> 201
Archive: """ in shown
    assert steady(aat(command, "--quiet", exit=1).stdout) == """\
FAILED: fuzzing found 1 server-error
  server-error     days.at-max  days=28 -> 500
Archive: _output/runs/ID/archive.json
"""


def test_colour_and_width_apply_only_on_a_terminal(aat):
    wide = on_terminal(aat, "run plan lend", width=200)
    assert "\x1b[32mPASSED\x1b[0m" in wide and f"] {'findBooks':40} 200" in COLOUR.sub("", wide)
    plain = on_terminal(aat, "run plan lend", width=40, NO_COLOR="1")
    assert "\x1b" not in plain and f"] {'findBooks':15} 200" in plain


def test_deep_fuzzing_shows_a_progress_line_that_leaves_no_trace(aat, server):
    server.route("POST /loans", lambda request: Reply(
        500 if b"28" in request.body else 201 if b" 14}" in request.body else 400,
        {"loanId": "L1", "due": ""}, delay=0.01))
    written = on_terminal(aat, "run plan lend --fuzz loan --fuzz-with syntax", width=50)

    progress = re.findall(r"fuzzing.*", COLOUR.sub("", written))
    screen = "\n".join(screen_of(written))
    assert "cases" in progress[0] and len(progress[0]) < 50 and progress[0] not in screen
    assert "__fuzz_" not in screen and "server-error" in screen


def test_causes_stand_apart_and_warnings_that_read_alike_share_a_line(aat, project, server):
    def read(request):
        days = server.received("POST /loans")[-1].json["days"]
        return Reply(500, "cannot count one day") if days == 1 else {"state": "open"}

    server.route("GET /loans/*", read)
    server.route("POST /rate/*", {})
    for node in ("rateBook", "rateLibrary"):
        project.node(node, f"POST /rate/{node}", body='{"stars": {{stars}}}', inputs={
            "stars": {"type": "integer", "default": 3, "constraints": {"min": 1}}})
    project.plan("deep", ["findBooks", "openLoan", "rateBook", "rateLibrary", {
        "node": "getLoan", "values": {"loanId": {"from": "openLoan.loanId"}}}])
    run = aat("run plan deep --fuzz openLoan,rate* --fuzz-with follow "
              "--fuzz-case days.at-min,days.at-max,stars.below-min", exit=1)

    assert "\n\n2 causes fail the run:\n\n  server-error     openLoan  days=28 -> 500" in run.stdout
    assert re.search(r"\n\n  later-error      openLoan  days=1 -> 201, then 500.*\n.*\n"
                     r"    answer: cannot count one day\n", run.stdout)
    assert "  accepted-invalid rateBook and 1 more  stars=0 -> 200  (2 cases)\n" in run.stdout
    assert run.stdout.count("closeLoan") == 1 < len(run.archive["cleanup"])
    cause = run.archive["causes"][0]
    assert aat("run show latest --curl --step", cause["id"], exit=0).stdout == cause["curl"] + "\n"


def test_a_batch_in_each_mode(aat, project, server):
    server.route("GET /loans/gone", 404)
    project.plan("lend", ["findBooks"])
    project.plan("lost", [{"node": "getLoan", "values": {"loanId": "gone"}}])
    error = 'step "getLoan" returned status 404'

    assert steady(aat("run batch", exit=1).stdout).lstrip("\n") == f"""\
  ── lend (1 steps) [plan 1/2] ──
    [1/1] findBooks            200  T
  ── lend: PASSED (1 steps, T) [plan 1/2] ──

  ── lost (1 steps) [plan 2/2] ──
    [1/1] getLoan              404  T
  ── lost: FAILED (T) [plan 2/2] ──
     {error}

Batch: 1/2 PASSED, 1 FAILED (T)
Archive: _output/runs/ID
"""
    project.layer("unused", {"openLoan.days": 3})
    assert steady(aat("run batch --quiet --layer-group unused", exit=1).stdout) == f"""\
lend [(base)]: PASSED
lost [(base)]: FAILED: {error}
lend [unused]: SKIPPED (duplicate of lend [(base)])
lost [unused]: SKIPPED (duplicate of lost [(base)])
Batch: 1/4 PASSED, 1 FAILED, 2 SKIPPED
Archive: _output/runs/ID
"""
    written = on_terminal(aat, "run batch --parallel 2")
    screen = steady("\n".join(screen_of(written)))
    assert "░" in written and "░" not in screen
    assert re.search(r"^\[[12]/2\]  lend  PASSED \(1 steps, T\)$", screen, re.MULTILINE)


@pytest.mark.parametrize("mode", ["", "--quiet", "--parallel 2"])
def test_no_batch_mode_hides_a_failing_finding(aat, mode):
    shown = aat(f"run batch --fuzz loan --fuzz-case days.at-max {mode}", exit=1).stdout
    assert "server-error     days.at-max  days=28 -> 500" in shown
