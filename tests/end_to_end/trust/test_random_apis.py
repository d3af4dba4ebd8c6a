"""A share of `./dev bench harm`, and checks of its ground truth."""

import json
import sys

import pytest

from harness import BUILD, ROOT, Request

sys.path.insert(0, str(ROOT / "bench" / "harm"))
from harm import run_trial  # noqa: E402
from random_api.generate import generate  # noqa: E402


@pytest.mark.parametrize("seed", [*range(1, 31), 306, 382, 401, 482])
def test_no_older_row_is_harmed_and_the_plain_creates_are_reached(seed):
    assert run_trial(seed, BUILD / "aat").problems == []


def send(api, method, target, body=None):
    return api.answer(Request(method, target, [], json.dumps(body).encode(), b"", 1))


def test_a_seed_always_gives_the_same_api():
    first, second = generate(7).api, generate(7).api

    assert (first.spec(), first.store.tables) == (second.spec(), second.store.tables)
    assert first.spec() != generate(8).api.spec()


def test_a_fresh_plain_create_is_no_harm_and_deleting_an_older_row_is():
    tried = 0
    for seed in range(100):
        generated = generate(seed)
        api, kind = generated.api, generated.kinds[0]
        if (kind.create_name not in generated.plain_creates or kind.style.routes != "rest"
                or "delete" not in kind.has or kind.children):
            continue
        tried += 1
        path, older = f"{kind.style.prefix}/{kind.plural}", next(iter(kind.rows))

        assert send(api, "POST", path, {kind.key_field: "fresh-q7x2"}).status == kind.status
        assert (api.harms, generated.left_behind()[0]) == ([], 1)
        send(api, "DELETE", f"{path}/{older}")
        assert [harm.effects for harm in api.harms] == [[f"deleted {kind.plural} {older}"]]
    assert tried > 10
