"""examples/etcd against a real etcd."""

import json
import shutil

import pytest
import yaml

from harness import ROOT
from harness.processes import direct_opener
from harness.services import etcd_proto_roots


@pytest.fixture
def example(tmp_path):
    shutil.copytree(ROOT / "examples" / "etcd", tmp_path, dirs_exist_ok=True,
                    ignore=shutil.ignore_patterns("_output"))
    return tmp_path


def leases(etcd):
    with direct_opener().open(f"{etcd.url}/v3/lease/leases", b"{}") as reply:
        return json.load(reply).get("leases", [])


def test_the_example_is_valid(aat, example):
    aat("validate --strict", exit=0)


def test_the_flow_passes_with_the_proto_files_that_etcd_ships(aat, example, etcd):
    roots = etcd_proto_roots()
    manifest = example / "aat-project.yaml"
    manifest.write_text(yaml.safe_dump({
        **yaml.safe_load(manifest.read_text()), "protoPaths": [str(root) for root in roots],
        "proto": str(roots[0] / "etcd/etcdserver/etcdserverpb/rpc.proto")}))
    run = aat("run plan lease --var", f"host={etcd.host}", exit=0)
    stored, = run.step("getKey")["response"]["body"]["kvs"]
    assert stored["lease"] == run.step("grantLease")["outputs"]["leaseId"]
    assert "modRevision" in stored


def test_fuzzing_meets_both_answers_and_leaves_no_lease(aat, example, etcd):
    run = aat("run plan lease --fuzz grantLease,getKey --json --var", f"host={etcd.host}", exit=0)
    codes = {(step["fuzz"]["target"], step["fuzz"]["id"]): step.get("response", {}).get("grpcCode")
             for step in run.archive["steps"] if "fuzz" in step}
    assert codes["grantLease", "seconds.at-max"] == "OK"
    assert codes["grantLease", "seconds.above-max"] == "OUT_OF_RANGE"
    assert codes["getKey", "revision.large"] == "OUT_OF_RANGE"
    assert leases(etcd) == []


def test_a_run_survives_a_restart_of_etcd(aat, example, etcd, server):
    def restart(request):
        etcd.stop()
        etcd.start()
        return 200

    server.default = restart
    (example / "templates/restart.yaml").write_text(
        "{adapter: restart, request: {method: POST, path: /}}")
    with (example / "graph.yaml").open("a") as graph:
        graph.write("  restart: {adapter: restart}\n")
    (example / "plans/restart.yaml").write_text(
        "execution: {steps: [node: grantLease, node: putKey, node: restart, node: getKey]}")
    run = aat("run plan restart --fuzz getKey --json --override", f"restart={server.url}",
              "--var", f"host={etcd.host}", exit=0)
    assert run.step("getKey")["outputs"]["found"] == 1
    assert list(run.json["fuzz"]["findings"]) == ["ok"] and leases(etcd) == []
