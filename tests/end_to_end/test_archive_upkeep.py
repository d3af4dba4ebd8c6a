"""Cleaning, rebuilding, exporting and importing archives, and reading damaged ones."""

import json
import stat
import time
import zipfile

import pytest

from harness.library import build_library


@pytest.fixture(autouse=True)
def library(project, server):
    build_library(project, server)


@pytest.fixture
def runs(project):
    return project.path / "_output/runs"


def names_in(directory):
    return sorted(path.name for path in directory.iterdir())


def test_clean_deletes_by_the_time_in_the_name_and_leaves_saved_runs(aat, runs):
    def named(prefix, days):
        return time.strftime(f"{prefix}-%Y%m%d-%H%M%S-0123abcd",
                             time.gmtime(time.time() - days * 86400))

    old, recent = [named("batch", 30), named("run", 7.1)], named("run", 6.9)
    kept = ["!" + old[1], "release", "run-undated", f"release/{old[1]}"]
    for name in [*old, recent, *kept]:
        (runs / name).mkdir(parents=True)
        (runs / name / "archive.json").touch()
    before = names_in(runs)

    preview = aat("run clean --dry-run", exit=0)
    assert all(name in preview.stdout for name in old) and names_in(runs) == before
    assert "warning" in preview.stderr and "run-undated" in preview.stderr
    assert "Deleted 2 archives" in aat("run clean", exit=0).stdout
    assert set(before) - set(names_in(runs)) == set(old) and (runs / kept[3]).exists()
    aat("run clean --days 6", exit=0)
    assert names_in(runs) == kept[:3]
    aat("run clean --output nowhere", exit=0)


def test_every_summary_is_rebuilt_from_its_archive_alone(aat, runs):
    aat("run plan lend --fuzz loan --fuzz-with syntax", exit=1)
    aat("run batch", exit=0)
    summaries = {path: path.read_bytes() for path in runs.rglob("summary.json")}
    first, second = summaries
    first.unlink()
    second.write_text("{")

    assert "Rebuilt 2 summaries" in aat("run rebuild-summaries", exit=0).stdout
    assert {path: path.read_bytes() for path in summaries} == summaries
    first.with_name("archive.json").write_text("{")
    run = aat("run rebuild-summaries", exit=2)
    assert "Rebuilt 1 summary" in run.stdout and first.parent.name in run.stderr


def test_a_bundle_is_a_zip_of_the_directory_and_imports_as_a_saved_name(aat, project, runs):
    run = aat("run plan lend").archive_path.parent
    batch = aat("run batch").archive_path
    aat("export", run.name, exit=0)
    aat("export", batch.name, "out/ my  batch (2)!.aab", exit=0)
    assert "must end in .aab" in aat("export", batch.name, "wrong.aar", exit=2).stderr

    with zipfile.ZipFile(project.path / f"{run.name}.aar") as bundle:
        assert bundle.namelist() == ["archive.json", "summary.json"]
        assert bundle.read("archive.json") == (run / "archive.json").read_bytes()
    aat("import", f"{run.name}.aar", exit=0)
    aat("import", "out/ my  batch (2)!.aab", exit=0)
    aat("import", f"{run.name}.aar", "--name", "batch-like", exit=0)
    aat("run clean --days 0", exit=0)
    assert names_in(runs) == ["!batch-like", f"!{run.name}", "my-batch-2"]
    assert aat("run show my-batch-2 --json", exit=0).json["total_runs"] == 1
    assert aat("run show my-batch-2/lend --step loan --path loanId", exit=0).json == "L2"
    assert aat("run show batch-like --json", exit=0).json["outcome"] == "passed"

    assert "already exists" in aat("import", f"{run.name}.aar", exit=2).stderr
    for name in ("a/b", "..", "a\\b"):
        assert "cannot name" in aat("import", f"{run.name}.aar", "--name", name, exit=2).stderr


def add_link(bundle):
    entry = zipfile.ZipInfo("link")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    bundle.writestr(entry, "archive.json")


def add_many(bundle):
    for number in range(10_000):
        bundle.writestr(str(number), "")


def claim_huge(bundle):
    bundle.writestr("huge", "x")
    bundle.getinfo("huge").file_size = 501 * 1024 * 1024


@pytest.mark.parametrize("spoil, reason", [
    (add_link, "is a link"),
    (lambda bundle: bundle.writestr("../escaped", ""), "has .. in its path"),
    (lambda bundle: bundle.writestr("a/../../escaped", ""), "has .. in its path"),
    (lambda bundle: bundle.writestr(f"{bundle.filename}.escaped", ""), "is an absolute path"),
    (add_many, "more than 10000 entries"),
    (claim_huge, "more than 500 MB"),
    (lambda bundle: None, "archive.json in bad.aar is damaged"),
])
def test_import_refuses_a_bad_bundle_and_leaves_nothing(aat, project, runs, spoil, reason):
    with zipfile.ZipFile(project.path / "bad.aar", "w") as bundle:
        bundle.writestr("archive.json", "{}")
        spoil(bundle)

    assert reason in aat("import bad.aar", exit=2).stderr
    assert names_in(runs) == [] and not list(project.path.rglob("*escaped"))


def test_a_damaged_archive_gets_a_message_and_no_report(aat, project):
    archive = aat("run plan lend").archive_path
    aat("export latest whole.aar", exit=0)
    whole = archive.read_bytes()
    middle = whole.index(b'"stepId": "loan"')
    damages = {
        whole[:middle]: f"it is cut off after {middle} bytes",
        whole[:-3]: "it is cut off",
        b"": "it is empty",
        b"<html>": "line 1",
        b"[]": "line 1",
        b'{"steps": []}': "not a run's archive",
        whole[:middle] + b"\0\0" + whole[middle:]: "the JSON from line",
    }
    for content, reason in damages.items():
        archive.write_bytes(content)
        for command in ("run show latest", "report latest --report html=report.html"):
            run = aat(command, exit=2)
            assert "archive.json is damaged" in run.stderr and reason in run.stderr, run
            assert not run.stdout and not (project.path / "report.html").exists()

    project.write("cut.aar", (project.path / "whole.aar").read_bytes()[:-40])
    for command in ("run show cut.aar", "import cut.aar", "report cut.aar --report har=-"):
        assert "cut.aar is damaged or cut off" in aat(command, exit=2).stderr


def test_a_batch_that_lost_a_run_is_not_reported_as_whole(aat):
    batch = aat("run batch", exit=0)
    run_id = batch.archive["runs"][0]["runId"]
    (batch.archive_path / run_id / "archive.json").unlink()

    run = aat("report --report junit=-", batch.archive_path, exit=2)
    assert f"the archive of its run {run_id} is missing" in run.stderr


def mistyped(value, replacement):
    """The same keys, with every value that is not a container replaced."""
    if isinstance(value, dict):
        return {key: mistyped(member, replacement) for key, member in value.items()}
    if isinstance(value, list):
        return [mistyped(item, replacement) for item in value]
    return replacement


@pytest.mark.parametrize("replacement", [None, -1e300, "", [[]], {"a": None}])
def test_values_of_the_wrong_type_are_read_without_a_crash(aat, replacement):
    run = aat("run plan lend --fuzz loan --fuzz-with syntax", exit=1)
    spoiled = mistyped(run.archive, replacement)
    spoiled["result"]["outcome"] = "failed"
    spoiled["steps"] += [replacement, dict.fromkeys(run.archive["steps"][-1], replacement)]
    spoiled["steps"][1]["stepId"] = "loan"
    run.archive_path.write_text(json.dumps(spoiled))

    for view in ("", "--json", "--step loan", "--step loan --json", "--request"):
        aat(f"run show latest {view}", exit=0)
    aat("report latest --report html=a --report junit=b --report har=c --report markdown=d", exit=0)
