"""Credentials that are patched away, or never work."""

from tracker import STEPS, bearer, cases


def test_a_patch_that_removes_the_authorization_header_is_applied_last(tracker):
    case = {"id": "bare", "mode": "negative",
            "patch": [{"where": "header", "path": "authorization", "op": "remove"}]}
    tracker.project.plan("flow", [*STEPS[:2], {"node": "label", "fuzz": {"pinned": [case]}}])

    tracker.aat("run plan flow", exit=0)

    assert [request.header("authorization") for request in tracker.server.received("*/label")] == [
        "Bearer token-of-ann", None]


def test_a_credential_that_never_works_fails_the_run_with_its_status(tracker):
    tracker.project.environment(auth=bearer("token-of-nobody"))

    run = tracker.fuzz("edit", "all", exit=1)

    assert run.json["error"] == 'step "board" returned status 401'
    assert not cases(run)
