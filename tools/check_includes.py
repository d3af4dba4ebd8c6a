"""Checks that each folder of src/ includes only from itself and the folders before it, that
the files of the engine include each other in no circle, and that those of fuzz/ keep to the rows
of their table in docs/architecture.md.

Usage: check_includes.py SOURCE_FOLDER
"""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Iterator

ORDER = ["base", "data", "names", "model", "serverlog", "lang", "wire", "openapi", "rpc",
         "operation", "ledger", "project", "flow", "fuzz", "infer", "report", "run", "mcp", "cli"]
WITHOUT_CIRCLES = ["flow", "fuzz", "infer"]
ARCHITECTURE = Path(__file__).resolve().parent.parent / "docs" / "architecture.md"
INCLUDE = re.compile(r'\s*#\s*include\s*(?:"([^"]+)"|<([^>]+)>)')


def problems_in(file: Path, folder: str) -> Iterator[str]:
    if folder not in ORDER:
        yield f"{file}: error: {folder} has no place in the folder order of {Path(__file__).name}"
        return
    for number, line in enumerate(file.read_text().splitlines(), 1):
        include = INCLUDE.match(line)
        if not include:
            continue
        quoted, bracketed = include.groups()
        parts = (quoted or bracketed).split("/")
        if quoted and (parts[0] not in ORDER or ".." in parts):
            yield f'{file}:{number}: error: write "{quoted}" as a path from src/'
        elif parts[0] in ORDER[ORDER.index(folder) + 1:]:
            yield f"{file}:{number}: error: {folder} may not include from {parts[0]}"


def circles_in(root: Path, files: list[Path]) -> Iterator[str]:
    """A source and its header count as one file."""
    for folder in WITHOUT_CIRCLES:
        sorter: TopologicalSorter[str] = TopologicalSorter()
        for file in files:
            name = file.relative_to(root).with_suffix("").as_posix()
            if name.startswith(f"{folder}/"):
                included = re.findall(r'^\s*#\s*include\s*"([^"]+)\.h"', file.read_text(), re.M)
                sorter.add(name, *sorted(set(included) - {name}))
        try:
            sorter.prepare()
        except CycleError as circle:
            yield (f"{root / folder}: error: these include each other in a circle: "
                   + " -> ".join(reversed(circle.args[1])))


def fuzz_rows() -> dict[str, int]:
    """The number of the row for each module, such as `trial`, and each folder, such as `probes`."""
    section = ARCHITECTURE.read_text().split("## Inside `fuzz`")[1].split("\n## ")[0]
    cells = [line.split("|")[2] for line in section.splitlines() if line.startswith("|")]
    return {name: row for row, cell in enumerate(cells) for name in re.findall(r"`(\w+)/?`", cell)}


def problems_in_fuzz(root: Path, files: list[Path]) -> Iterator[str]:
    rows = fuzz_rows()
    for file in files:
        folder, *rest = file.relative_to(root).with_suffix("").parts
        if folder != "fuzz":
            continue
        name = rest[0]
        if name not in rows:
            yield f'{file}: error: {name} has no row under "Inside `fuzz`" in {ARCHITECTURE.name}'
            continue
        for included in re.findall(r'^\s*#\s*include\s*["<]fuzz/(\w+)', file.read_text(), re.M):
            if rows.get(included, 0) > rows[name]:
                yield f"{file}: error: {name} may not include {included}, which is in a later row"


def main(root: Path) -> int:
    files = sorted(file for file in root.rglob("*") if file.suffix in (".c", ".h", ".cc"))
    problems = [problem for file in files
                for problem in problems_in(file, file.relative_to(root).parts[0])]
    problems += circles_in(root, files)
    problems += problems_in_fuzz(root, files)
    for problem in problems if files else [f"{root}: error: no sources here"]:
        print(problem, file=sys.stderr)
    return 1 if problems or not files else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
