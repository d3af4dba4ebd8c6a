"""A fresh clone of the committed sources, far from this checkout, as a user would install it.

It is one test because everything in it needs the same optimised build.
"""

import re
import subprocess
import tarfile

import pytest

from harness import ROOT
from harness.sandbox import Sandbox

QUICK_START_SUMMARY = "Fuzz: 9 cases: 9 as expected · setup: 2 fresh, 7 reused"


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, timeout=900)
    assert done.returncode == 0, done.stdout
    return done.stdout


def check_installation(aat, prefix, scratch, zsh_folder, man_suffix):
    for program in "aat", "aat-sandbox":
        for file in (f"man/man1/{program}.1{man_suffix}", f"bash-completion/completions/{program}",
                     f"zsh/{zsh_folder}/_{program}", f"fish/vendor_completions.d/{program}.fish"):
            assert (prefix / "share" / file).stat().st_size > 200
    scratch.mkdir()
    aat("init first", program=prefix / "bin/aat-sandbox", cwd=scratch, exit=0)
    sandbox = Sandbox(scratch, aat, program=prefix / "bin/aat-sandbox")
    try:
        quick_start = aat("run plan smoke --fuzz addItem", *sandbox.vars,
                          program=prefix / "bin/aat", cwd=scratch / "first", exit=0)
    finally:
        sandbox.stop()
    assert QUICK_START_SUMMARY in quick_start.stdout


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout to clone")
def test_a_clone_runs_the_demo_and_gives_a_working_package_and_installation(aat, tmp_path):
    clone = tmp_path / "far" / "away"
    run("git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), clone)

    demo = run("./dev", "demo", cwd=clone)
    assert QUICK_START_SUMMARY in demo and "fails from 256 characters; 255 is accepted" in demo
    assert "warning:" not in demo.partition("==> A plan")[0]

    run("./dev", "package", "deb", "source", cwd=clone)
    package, = clone.glob("build/package/*.deb")
    depends = re.findall(r"(?:^|, )([\w.+-]+)", run("dpkg-deb", "--field", package, "Depends"))
    assert {"libc6", "libcurl4", "libyaml-0-2", "libmicrohttpd12"} <= set(depends)
    run("dpkg-deb", "--extract", package, tmp_path / "package")
    with tarfile.open(next(clone.glob("build/package/*.tar.gz"))) as sources:
        names = {name.partition("/")[2] for name in sources.getnames()}
    assert {"dev", "CMakeLists.txt", "LICENSE"} <= names and "build" not in names

    run("cmake", "--install", "build/release", "--prefix", tmp_path / "prefix", cwd=clone)
    clone.rename(tmp_path / "gone")  # What is installed must not lean on the sources.
    check_installation(aat, tmp_path / "package/usr", tmp_path / "a", "vendor-completions", ".gz")
    check_installation(aat, tmp_path / "prefix", tmp_path / "b", "site-functions", "")
