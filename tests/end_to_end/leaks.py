"""Looks for secrets in all that aat printed and wrote."""

import base64

HIDDEN = "[REDACTED]"
REPORTS = ("--report html=out/r.html --report junit=out/r.xml --report har=out/r.har "
           "--report markdown=out/r.md").split()


def basic(pair):
    return "Basic " + base64.b64encode(pair.encode()).decode()


def everything_written(root, *runs):
    files = [path for folder in ("_output", "out") for path in (root / folder).rglob("*")]
    texts = {str(path): path.read_text(errors="replace") for path in files if path.is_file()}
    return {**texts, **{f"output {place}": run.output for place, run in enumerate(runs)}}


def assert_no_leak(secrets, root, *runs):
    """Not even the first ten characters, which a cut would leave."""
    __tracebackhide__ = True
    texts = everything_written(root, *runs)
    for place, text in texts.items():
        for secret in secrets:
            at = text.find(secret[:10])
            assert at < 0, f"{place}: {text[max(at - 150, 0):at + 80]}"
    assert any(HIDDEN in text for text in texts.values())
