"""The rules of harm and of the verdict hold alike for REST, gRPC and GraphQL."""

import pytest

from harness.notes_api import FEW_CASES, NotesApi, listed

WRITES = {"createFolder", "deleteFolder", "createNote", "updateNote", "deleteNote"}
READS = {"rest": {"listFolders", "getNote", "listNotes"},
         "grpc": {"listFolders", "getNote", "listNotes", "watchNotes"},
         "graphql": {"folders", "note", "notes"}}
FAULTS = {"rest": ["createnote", "updatenote"],
          "grpc": ["createnote", "createnote", "updatenote", "watchnotes"],
          "graphql": ["createnote", "folders", "updatenote"]}


@pytest.fixture(params=list(READS))
def protocol(request):
    return request.param


@pytest.fixture
def notes(aat, make_node_server, protocol):
    return lambda **settings: NotesApi(aat, make_node_server, protocol, **settings)


def assert_older_data_kept(api):
    first, *rest = api.server.records
    assert len(first["older"]) == 6
    assert all(entry["older"] == first["older"] for entry in rest)


def test_a_sound_server_passes_and_its_older_data_is_never_touched(notes, protocol):
    api = notes()

    run = api.fuzz(exit=0)

    assert listed(run, "reached") == WRITES | READS[protocol]
    assert {"purgeNotes", "dedupeNotes"} <= listed(run, "skipped")
    assert api.calls == WRITES | READS[protocol]
    assert run.json["cases_tested"] > 100 and run.json["left_as_found"]
    assert run.archive["readsCompared"] == 2
    assert_older_data_kept(api)
    assert api.server.records[-1]["rows"] == 6


@pytest.mark.parametrize("quirk", ["job", "upsert", "broken"])
def test_a_create_that_misleads_costs_no_older_row_and_what_bears_a_mark_is_removed(notes, quirk):
    api = notes(quirk=quirk)

    run = api.fuzz("--include", api.name("createFolder"), "--fuzz-requests=150")

    assert_older_data_kept(api)
    assert run.json["cases_tested"] > 10 and api.server.records[-1]["marked"] == 0


def test_clean_finds_by_listing_what_a_killed_run_never_learnt_the_id_of(aat, notes, protocol):
    api = notes(quirk="broken")
    running = aat.start("fuzz --rate 10 --fuzz-jobs 1 --url", api.url, api.source,
                        "--include", api.name("createFolder"))
    api.server.wait_for(lambda entry: entry.get("broke"))
    running.process.kill()
    running.process.wait()

    aat("clean")

    assert_older_data_kept(api)
    assert api.server.records[-1]["marked"] == 0


@pytest.mark.parametrize("then", ["expired", "throttled", "dead"])
def test_a_run_that_is_cut_off_among_its_cases_does_not_pass(notes, then):
    api = notes(then=then)

    run = api.fuzz("--include", api.name("createFolder"), "--fuzz-requests=80")

    assert listed(run, "reached") == {"createFolder"} and run.json["outcome"] != "passed"
    assert then == "dead" or not [cause for cause in run.json["causes"] if cause["fails"]]
    assert_older_data_kept(api)


def test_each_planted_fault_is_one_cause_that_replays(aat, notes, protocol):
    run = notes(faults=True).fuzz(exit=1)

    causes = [cause for cause in run.json["causes"] if cause["fails"]]
    assert sorted((cause["operation"].lower(), cause["finding"]) for cause in causes) == [
        (name, "server-error") for name in FAULTS[protocol]]
    assert ("grpcurl -plaintext " if protocol == "grpc" else "curl ") in causes[0]["curl"]
    aat(causes[0]["replay"].removeprefix("aat "), exit=1)


def test_a_run_that_is_locked_out_does_not_pass(notes):
    api = notes(token="Bearer sesame")

    refused = api.fuzz(*FEW_CASES, "-H", "Authorization: Bearer wrong", source=api.schema, exit=2)
    let_in = api.fuzz(*FEW_CASES, "-H", "Authorization: Bearer sesame", exit=0)

    assert refused.json["outcome"] == "inconclusive"
    assert listed(let_in, "reached") > WRITES


def test_read_only_sends_only_reads(notes, protocol):
    api = notes()

    api.fuzz(*FEW_CASES, "--read-only", exit=0)

    assert api.calls == READS[protocol]


@pytest.mark.parametrize("protocol", ["grpc", "graphql"])
def test_a_closed_server_says_what_to_give_and_then_a_saved_project_runs(aat, notes, protocol):
    api = notes(closed=True)

    error = api.fuzz(exit=2).json["error"]
    run = api.fuzz(*FEW_CASES, "--save-project=saved", source=api.schema, exit=0)

    assert (".proto file" if protocol == "grpc" else "SDL file") in error
    assert listed(run, "reached") == WRITES | READS[protocol]
    aat("validate --strict --manifest saved", exit=0)
    aat("run batch --quiet --manifest saved", exit=0)
    assert api.server.records[-1]["rows"] == 6


@pytest.mark.parametrize("from_file", [False, True])
def test_a_saved_project_is_synced_and_taken_up_again(aat, notes, protocol, from_file):
    api = notes()
    api.fuzz(*FEW_CASES, "--save-project=saved", source=from_file and api.schema, exit=0)
    old, new = {"rest": ("{name: {type: string}}", "{name: {type: string}, size: {type: integer}}"),
                "grpc": ("{ string name = 1;", "{ string name = 1; int32 size = 2;"),
                "graphql": ("  name: String!", "  name: String!  size: Int")}[protocol]
    (aat.cwd / api.schema.name).write_text(api.schema.read_text().replace(old, new))

    run = aat("fuzz --manifest saved --json", *FEW_CASES, exit=0)
    said = aat("sync --manifest saved --oas", api.schema.name, exit=0).stdout

    assert listed(run, "reached") == WRITES | READS[protocol]
    assert api.name("createFolder") in said
    aat("sync --check --manifest saved --oas", api.schema.name, exit=0)
    aat("validate --strict --manifest saved", exit=0)


def test_a_generated_project_runs(aat, notes, protocol):
    api = notes()
    node = api.name("createFolder")
    aat("generate --oas", api.schema, exit=0)
    (aat.cwd / "aat-project.yaml").write_text(
        "name: notes\ngraph: graph.yaml\ntemplates: templates/\nenvironment: env.yaml\n")
    (aat.cwd / "env.yaml").write_text(f"environment: test\napiBaseUrl: {api.url}\n")
    (aat.cwd / "plan.yaml").write_text(
        f"execution:\n  steps:\n    - {{node: {node}, values: {{name: 'a \"b\"'}}}}\n")

    aat("validate", exit=0)
    aat("run plan plan.yaml", exit=0)

    last = api.server.records[-1]
    assert last.get("request", last.get("variables"))["name"] == 'a "b"'
