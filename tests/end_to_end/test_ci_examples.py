"""The `aat` commands of the pipelines in docs/ci.md, run by a shell against the buggy sandbox."""

import json
import re
import subprocess
from xml.etree import ElementTree

import pytest
import yaml

from harness import BUILD, ROOT, to_yaml
from harness.described_api import DescribedApi, record

PAGE = (ROOT / "docs/ci.md").read_text()
CONFIG, GITHUB, GITLAB = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL))
PIPELINES = {
    "github": {name: [step.get("run", "") for step in job["steps"]]
               for name, job in GITHUB["jobs"].items()},
    "gitlab": {name: GITLAB[name]["script"] for name in ("fuzz", "report")},
}


@pytest.mark.parametrize("system", PIPELINES)
def test_a_pipeline_fails_on_a_new_cause_and_passes_on_a_known_one(aat, buggy_sandbox, system):
    shop = buggy_sandbox.project

    def shell(command, shard=""):
        # Every case of every step would take too long here.
        command = command.replace("--fuzz '*'", "--fuzz addItem").replace(
            "--fuzz-with all", "--fuzz-with auth")
        variables = {"SHARD": shard, "GITHUB_RUN_ID": "20123456789", "CI_PIPELINE_ID": "12",
                     "CI_NODE_INDEX": shard, "CI_NODE_TOTAL": "3", "GITHUB_STEP_SUMMARY": "job.md",
                     "PATH": f"{BUILD}:{aat.env['PATH']}"}
        return subprocess.run(["sh", "-c", f"exec {command}"], cwd=shop, timeout=60,
                              env={**aat.env, **variables}).returncode

    def pipeline():
        fuzz, report = (next(line for line in PIPELINES[system][job] if line.startswith("aat "))
                        for job in ("fuzz", "report"))
        shell("rm -rf runs")
        codes = [shell(fuzz, shard) for shard in "123"]
        assert shell(report) == 0 and (shop / "report.html").exists()
        if system == "github":
            return max(codes), "**yes**" in (shop / "job.md").read_text()
        return max(codes), ElementTree.parse(shop / "junit.xml").getroot().get("failures") != "0"

    (shop / "baseline.yaml").touch()
    assert pipeline() == (1, True)
    shell(re.search(r"^aat .*--fuzz-baseline-update$", PAGE, re.MULTILINE)[0])
    assert pipeline() == (0, False)


def test_the_config_file_fails_on_a_new_cause_and_passes_on_a_known_one(aat, server):
    api, token = DescribedApi(aat, server), {"API_TOKEN": "the-jobs-token"}
    api.collection("/notes", "note")

    def job(*flags, exit=None):
        (aat.cwd / "openapi.yaml").write_text(json.dumps(api.document))
        aat("fuzz --fuzz-requests 60", *flags, env=token, exit=exit)

    (aat.cwd / "aat-fuzz.yaml").write_text(to_yaml({**CONFIG, "apiBaseUrl": server.url}))
    api.on("POST /exports", record("name"), name="createExport")(lambda _: 500)
    job("--fuzz-baseline-update")
    job(exit=0)
    api.on("GET /totals", name="getTotals")(lambda _: 500)
    job(exit=1)
    assert ElementTree.parse(aat.cwd / "junit.xml").getroot().get("failures") != "0"
