"""Follows docs/tutorial.md: writes its files, runs its commands and compares what they print."""

import re

from harness import ROOT

BLOCK = re.compile(r"^(?:(Write|Add to) `([^`]+)`:\n\n)?```(\w+)\n(.*?)^```$", re.M | re.S)
ADDRESS = "127.0.0.1:8765"


def masked(text):
    text = re.sub(r"\b(\d+ms|\d+\.\ds)\b", "T", text)
    return re.sub(r"\d{8}-\d{6}-[0-9a-f]{8}", "ID", text).strip()


def test_the_tutorial_works_as_written(aat, make_sandbox, tmp_path):
    files, exits, host = {}, [], None
    for verb, name, language, text in BLOCK.findall((ROOT / "docs/tutorial.md").read_text()):
        if language == "yaml":
            files[name] = files[name] + text if verb == "Add to" else text
            continue
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
            if command.startswith("aat-sandbox serve"):
                host = make_sandbox(*command.split()[2:]).api_host
                continue
            for path, content in files.items():
                (tmp_path / path).parent.mkdir(exist_ok=True)
                (tmp_path / path).write_text(content.replace(ADDRESS, host))
            run = aat(command.removeprefix("aat "))
            assert masked(run.output.replace(host, ADDRESS)) == masked(shown), command
            exits.append(run.exit)
    assert exits == [0, 0, 0, 0, 1, 0]
