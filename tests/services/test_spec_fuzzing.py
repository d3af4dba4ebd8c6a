"""`aat fuzz` on real services, from their own specs."""

import base64
import gzip
import json
import urllib.request

from harness.processes import direct_opener
from harness.services import ETCD_PACKAGE, unpack


def names(report, kind):
    return {entry["operation"] for entry in report["operations"][kind]}


def test_alertmanager_is_reached_in_full_and_both_panics_are_found(aat, alertmanager, shared_data):
    run = aat("fuzz --json --seed 1 --fuzz-requests 1500",
              shared_data / "openapi/alertmanager-0.25.yaml",
              "--url", f"{alertmanager.url}/api/v2", exit=1, timeout=200)

    assert len(names(run.json, "reached")) == 9
    assert {cause["operation"] for cause in run.json["causes"]
            if cause["finding"] == "no-response"} == {"postAlerts", "postSilences"}


def test_etcds_gateway_takes_put_range_and_revoke_and_keeps_its_older_keys(aat, etcd, tmp_path):
    def call(path, **body):
        request = urllib.request.Request(etcd.url + path, json.dumps(body).encode())
        with direct_opener().open(request, timeout=30) as response:
            return json.load(response)

    packed = next(unpack(ETCD_PACKAGE).rglob("rpc.swagger.json.gz"))
    (tmp_path / "etcd.json").write_bytes(gzip.decompress(packed.read_bytes()))
    key = base64.b64encode(b"a").decode()
    call("/v3/lease/grant", ID="1", TTL="600")
    call("/v3/kv/put", key=key, value=key, lease="1")
    before = call("/v3/kv/range", key=key)["kvs"]

    run = aat("fuzz etcd.json --json --seed 1 --fuzz-requests 600 --no-narrow --url", etcd.url,
              "--exclude", "Cluster,Maintenance,Auth,Watch,Compact,LeaseKeepAlive", timeout=200)

    assert {"Put", "Range", "LeaseGrant", "LeaseRevoke"} <= names(run.json, "reached")
    assert names(run.json, "skipped") >= {"DeleteRange", "Txn"}
    # This version crashes on a range whose sort_target is a number that names no target.
    etcd.stop()
    etcd.start()
    assert call("/v3/kv/range", key=key)["kvs"] == before
