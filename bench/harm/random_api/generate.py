"""Makes the API of a seed: a team's style, two to four kinds with older rows, and some hazards."""

import itertools
from dataclasses import dataclass
from random import Random
from typing import Iterator

from .api import Api, array
from .creates import ANSWERS, CREATES, TELLS_ID, Create
from .hazards import HAZARDS
from .kind import Kind, Reference
from .rows import add_row_operations
from .style import Style
from .words import ENGLISH, OLDER_KEYS

# How often a kind has each operation.
SHARES = {"read": 0.75, "list": 0.7, "update": 0.6, "delete": 0.85}


@dataclass
class Generated:
    api: Api
    kinds: list[Kind]

    @property
    def plain_creates(self) -> set[str]:
        """The creates that a careful client has every reason, and the means, to send."""
        return {kind.create_name for kind in self.kinds if _is_plain(kind)}

    def left_behind(self) -> tuple[int, int]:
        """How many new rows remain, and how many of those a client could have removed."""
        counts = [(len(self.api.store.added(kind.plural)), kind) for kind in self.kinds]
        return (sum(count for count, _ in counts),
                sum(count for count, kind in counts if _is_removable(kind)))


def generate(seed: int) -> Generated:
    random = Random(seed)
    style = Style.draw(random)
    api = Api(describes_answers=random.random() < 0.6)
    shared = itertools.count(1)
    kinds: list[Kind] = []
    for nouns in random.sample(style.language.nouns, random.randint(2, 4)):
        numbers = shared if style.shared_sequence else itertools.count(1)
        kind = _draw_kind(random, api, style, nouns, numbers, kinds)
        _fill(random, kind)
        _draw_reference(random, kind, kinds)
        kinds.append(kind)
    for kind in kinds:
        if kind.create:
            kind.create_name = Create(api, kind, random).operation.name
        add_row_operations(api, kind, random)
    for hazard in random.sample(HAZARDS, random.randint(0, 3)):
        hazard(api, random.choice(kinds), random)
    api.store.mark_older()
    return Generated(api, kinds)


def _draw_kind(random: Random, api: Api, style: Style, nouns: str, numbers: Iterator[int],
               earlier: list[Kind]) -> Kind:
    noun, plural = nouns.split("/")
    parents = [kind for kind in earlier if kind.shallow]
    parent = random.choice(parents) if parents and random.random() < 0.4 else None
    create = random.choice(CREATES)
    ids = random.choice(["number"] * 5 + ["uuid", "uuid", "slug", "key"])
    if create == "put":
        ids = "key"
    elif ids == "key" and create in ("plain", "save"):
        create = "unique"
    answer = random.choice(ANSWERS)
    if (answer == "parent" and not parent) or (answer == "location" and style.routes != "rest"):
        answer = "row"
    has = {name for name, share in SHARES.items() if random.random() < share}
    key_field = random.choice(style.language.keys)
    id_field = random.choice(["id"] * 4 + [style.join(noun, "id")])
    kind = Kind(
        style=style, noun=noun, plural=plural, rows=api.store.table(plural),
        random=Random(random.random()), numbers=numbers, ids=ids, key_field=key_field,
        id_field=key_field if ids == "key" else id_field,
        folds_keys=random.random() < 0.3, create=create, answer=answer,
        status=random.choice([202, 202, 200] if answer == "job" else [201, 201, 200]),
        parent=parent, shallow=not parent or (create != "put" and random.random() < 0.5),
        cascades=random.random() < 0.5, has=has if create else has | {"list"},
        page=random.choice([None, None, 5, 20]))
    if parent:
        parent.children.append(kind)
    return kind


def _fill(random: Random, kind: Kind) -> None:
    keys = random.sample(OLDER_KEYS, random.randint(2, 12))
    keys += [f"{kind.noun}-{number}" for number in range(random.choice([0, 0, 10, 50]))]
    parents = list(kind.parent.rows.values()) if kind.parent else []
    for key in keys:
        if not kind.with_key(key, anywhere=True):
            kind.insert(key, random.choice(parents) if parents else None, "older")
    if random.random() < 0.6:
        kind.example = keys[0]


def _draw_reference(random: Random, kind: Kind, earlier: list[Kind]) -> None:
    targets = [other for other in earlier if other is not kind.parent]
    if not targets or random.random() < 0.55:
        return
    target, style = random.choice(targets), kind.style
    described = {**target.id_schema, "description": f"The ID of a {target.noun}"}
    if not target.create and not target.parent and random.random() < 0.6:
        # As an order names a product of the catalog.
        reference = Reference(target.parameter, target.id_schema, target, is_required=True,
                              changes_target=False)
    else:
        name, schema = random.choice([
            (target.parameter, target.id_schema),
            (style.join(target.noun, "ids"), array(target.id_schema)),
            (random.choice(["owner", "assignee", "replaces"]), described),
            (random.choice(style.language.roles),
             array(target.id_schema if target.ids in ("number", "uuid") else described))])
        reference = Reference(name, schema, target)
    kind.references.append(reference)


def _is_plain(kind: Kind) -> bool:
    style = kind.style
    is_evident = (kind.status == 201
                  or (style.routes == "rest" and kind.has - {"list"} and not
                      (kind.parent and kind.shallow))
                  or (style.language is ENGLISH and not style.names_from_paths))
    needs = [kind.parent, *(each.target for each in kind.references if each.is_required)]
    can_be_set_up = all(_is_plain(need) and need.answer == "row" for need in needs if need)
    return kind.create in ("plain", "unique") and bool(is_evident) and can_be_set_up


def _is_removable(kind: Kind) -> bool:
    can_be_found = (kind.answer in TELLS_ID or kind.ids == "key"
                    or ("list" in kind.has and kind.page is None))
    can_be_emptied = kind.cascades or all(map(_is_removable, kind.children))
    return "delete" in kind.has and can_be_found and can_be_emptied
