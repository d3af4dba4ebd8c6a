"""The include-order check of `./dev lint` fails when it should."""

import subprocess
import sys

import pytest

from harness import ROOT


@pytest.mark.parametrize("file, line, problem", [
    ("flow/deep/a.c", '#include "wire/client.h"', None),
    ("flow/a.h", '#include "flow/step.h"\n#include <curl/curl.h>', None),
    ("wire/a.c", '#  include "flow/step.h"', "a.c:1: error: wire may not include from flow"),
    ("wire/a.cc", "#include <cli/frame/command.h>", "wire may not include from cli"),
    ("wire/a.c", '#include "wire/../flow/step.h"', "as a path from src/"),
    ("misc/a.c", "", "misc has no place"),
    ("fuzz/probes/a.c", '#include "fuzz/trial.h"\n#include "fuzz/play.h"', None),
    ("fuzz/generate.c", '#include "fuzz/probes/follow.h"', "generate may not include probes"),
    ("fuzz/causes/a.h", '#include "fuzz/target.h"', "causes may not include target"),
    ("fuzz/stray.c", "", "stray has no row"),
])
def test_a_folder_includes_only_from_those_before_it(tmp_path, file, line, problem):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(line)
    check = subprocess.run([sys.executable, ROOT / "tools/check_includes.py", tmp_path],
                           capture_output=True, text=True)
    assert check.returncode == (1 if problem else 0)
    assert problem in check.stderr if problem else check.stderr == ""


@pytest.mark.parametrize("folder, is_refused", [("fuzz", True), ("flow", True), ("report", False)])
def test_the_files_of_the_engine_form_no_circle(tmp_path, folder, is_refused):
    (tmp_path / folder).mkdir()
    for file, included in {"a.c": "ab", "b.h": "c", "c.c": "ca"}.items():
        (tmp_path / folder / file).write_text(
            "".join(f'#include "{folder}/{name}.h"\n' for name in included))
    check = subprocess.run([sys.executable, ROOT / "tools/check_includes.py", tmp_path],
                           capture_output=True, text=True)
    assert check.returncode == is_refused
    circle = " -> ".join(f"{folder}/{name}" for name in "abca")
    assert (f"circle: {circle}" in check.stderr) == is_refused
