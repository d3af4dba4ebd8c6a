"""Reads the problems and sections out of what a validation or a failed load prints."""

import re

from .program import Result

PROBLEM = re.compile(r"^ *(?:\S+: )?(?:error|warning): .*(?:\n(?! *(?:\S+: )?(?:error|warning): )"
                     r" .*)*", re.MULTILINE)


def problems(run: Result) -> list[str]:
    """Each as its first line and its hint: `graph.yaml:3:5: error: what (hint)`."""
    found = []
    for block in PROBLEM.findall(run.output):
        hint = re.search(r"^ +hint: (.*)", block, re.MULTILINE)
        found.append(block.splitlines()[0].strip() + (f" ({hint[1]})" if hint else ""))
    return found


def assert_problems(run: Result, *patterns: str) -> None:
    """The run shows one problem for each regular expression, in any order, and no other."""
    __tracebackhide__ = True
    left = problems(run)
    for pattern in patterns:
        match = next((problem for problem in left if re.search(pattern, problem)), None)
        assert match, f"no problem like {pattern!r}\n{run}"
        left.remove(match)
    assert not left, f"unexpected problems: {left}\n{run}"


def sections(run: Result) -> dict[str, str]:
    """The title and standing of each section of a validation, in order."""
    return dict(re.findall(r"^(\S[^:\n]*): +(OK|WARN|FAILED)\b(?! \(\d+ section)", run.stdout,
                           re.MULTILINE))
