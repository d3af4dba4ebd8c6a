"""A type that a header declares has no namesake, so a search for it finds one thing."""

import collections
import re

from harness import ROOT

TYPEDEF = re.compile(r"^\} (\w+);|^typedef .*[ }*](\w+);$", re.MULTILINE)


def test_no_type_of_a_header_shares_its_name():
    homes = collections.defaultdict(set)
    for file in (ROOT / "src").rglob("*.[ch]"):
        for match in TYPEDEF.finditer(file.read_text()):
            homes[match[1] or match[2]].add(str(file.relative_to(ROOT)))

    assert homes["Value"] == {"src/data/value.h"}
    assert {name: files for name, files in homes.items()
            if len(files) > 1 and any(file.endswith(".h") for file in files)} == {}
