"""What all commands have in common: flags, help, errors, the man page and completions."""

import re
import shlex
import subprocess

import pytest

from harness import BUILD


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


@pytest.mark.parametrize("program", ["aat", "aat-sandbox"])
def test_every_command_has_help_with_an_example_that_uses_its_own_flags(aat, program):
    commands = aat.commands(program)
    assert len(commands) >= 4
    for command in commands:
        text = aat(f"{command} --help", program=program, exit=0).stdout
        reference, examples = re.split(r"\nExamples?:\n", text)
        assert f"Usage: {program} {command}" in reference
        assert max(map(len, reference.splitlines())) <= 80, command
        own = [line for line in examples.splitlines() if f"{program} {command}" in line]
        assert own, command
        if "\nCommands:\n" not in reference:
            assert flags_in(" ".join(line.partition("|")[0] for line in own)) <= flags_in(reference)


@pytest.mark.parametrize("line, shown", [
    ("", "run plan"), ("run", "run batch"), ("help run plan", "--fuzz"), ("run plan -h", "--fuzz"),
    ("validate --help", "validate graph"), ("--version", "aat version ")])
def test_help_a_group_and_the_version_print_and_succeed(aat, line, shown):
    run = aat(line, exit=0)
    assert shown in run.stdout and run.stderr == ""


@pytest.mark.parametrize("line, message, hint", [
    ("valdate", 'unknown command "valdate"', '"aat validate"'),
    ("run pln smoke", 'unknown command "run pln"', '"aat run plan"'),
    ("validate grph", 'unknown command "validate grph"', '"aat validate graph"'),
    ("batch", 'unknown command "batch"', '"aat run batch"'),
    ("--nonsense", "unknown flag --nonsense", "aat --help"),
    ("run plan p --qiet", "unknown flag --qiet", "--quiet"),
    ("run plan p -json", "unknown flag -json", "--json"),
    ("validate --manifst x", "unknown flag --manifst", "--manifest"),
    ("run plan", "missing argument <", "aat run plan --help"),
    ("run plan a b", 'unexpected argument "b"', "aat run plan --help"),
    ("run plan p --seed", "--seed needs a value", "--help"),
    ("run plan p --seed 18446744073709551616", "--seed takes a whole number", "--help"),
    ("run plan p --retries -1", "--retries takes a whole number", "--help"),
    ("run plan p --timeout 30", "--timeout takes a duration", "--help"),
    ("run plan p --quiet=maybe", "--quiet takes true, false", "--help"),
    ("run plan p --oas-validate strikt", "--oas-validate takes one of", '"strict"'),
    ("'\x1b[2J'", 'unknown command "\\x1b[2J"', "--help"),
])
def test_a_usage_error_says_what_and_what_next(aat, line, message, hint):
    run = aat(line, exit=2)
    first, second = run.stderr.splitlines()
    assert first.lower().startswith(f"aat: {message}".lower()) and hint in second
    assert run.stdout == ""


@pytest.mark.parametrize("line", ["prompt 'book a flight' --yes", "docs primer", "web viewtrace"])
def test_a_command_that_is_left_out_says_so(aat, line):
    assert "is not part of this implementation" in aat(line, exit=2).stderr


@pytest.mark.parametrize("line", [
    "run plan p --output=out --json", "run plan --output out --json=true p",
    "--output out run --json plan p", "run plan --output no --output out --json -- p"])
def test_flags_go_anywhere_in_either_form(aat, project, server, line):
    server.default = 200
    project.node("get", "GET /")
    project.plan("p", ["get"])
    assert aat(line, exit=0).archive_path.parents[1] == project.path / "out"


def test_the_man_page_has_every_flag_and_no_roff_mistake(aat, tmp_path):
    (tmp_path / "aat.1").write_text(aat("manual", exit=0).stdout)
    page = subprocess.run(["man", "--warnings", "-l", "aat.1"], cwd=tmp_path, capture_output=True,
                          text=True, env={**aat.env, "MANWIDTH": "400"}, check=True)
    assert page.stderr == ""
    assert all(f"aat {command}" in page.stdout for command in aat.commands())
    assert flags_in(aat("run batch --help").stdout) <= flags_in(page.stdout)


def complete_in_bash(script, line):
    words = shlex.join(line.split(" "))
    return ["bash", "-c", f"source {script}; COMP_WORDS=({words}); "
            'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _aat; printf "%s\\n" "${COMPREPLY[@]}"']


def complete_in_fish(script, line):
    return ["fish", "--no-config", "-c", f"source {script}; complete -C '{line}'"]


def complete_in_zsh(script, line):
    """zsh completes only at a terminal, so this types the line and a Tab into a second zsh."""
    setup = (f"autoload compinit; compinit -u -D; source {script}; unsetopt auto_list; "
             'finish() { print -r -- "<<$BUFFER>>"; exit }; zle -N finish; bindkey ^X finish')
    return ["zsh", "-f", "-c", "zmodload zsh/zpty; zpty inner zsh -f -i; "
            f"zpty -w inner {shlex.quote(setup)}; zpty -w -n inner '{line}'$'\\t\\x18'; "
            "zpty -r inner screen '*<<aat*>>*'; print -r -- ${${screen##*<<}%%>>*}"]


@pytest.mark.parametrize("shell, complete", [
    ("bash", complete_in_bash), ("zsh", complete_in_zsh), ("fish", complete_in_fish)])
def test_completions_offer_commands_flags_and_choices(aat, tmp_path, shell, complete):
    script = tmp_path / "completion"
    script.write_text(aat("completion", shell, exit=0).stdout)
    env = {**aat.env, "PATH": f"{BUILD}:{aat.env['PATH']}"}
    for line, wanted in [("aat vali", "validate"), ("aat run bat", "batch"),
                         ("aat run batch --para", "--parallel"),
                         ("aat run plan p --oas-validate st", "strict")]:
        offered = subprocess.run(complete(script, line), env=env, cwd=tmp_path, text=True,
                                 capture_output=True, timeout=30)
        assert wanted in offered.stdout and offered.stderr == "", line
