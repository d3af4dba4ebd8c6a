"""The habits of one team, which hold for its whole API."""

import re
from dataclasses import dataclass
from random import Random
from typing import Any

from .api import Schema, record
from .words import LANGUAGES, Language


@dataclass(frozen=True)
class Style:
    language: Language
    routes: str  # "rest": DELETE /cards/7. "query": DELETE /cards?id=7. "rpc": POST /cards.delete.
    prefix: str
    snake_case: bool
    names_from_paths: bool  # Operation IDs are a generator's, such as post_cards.
    envelope: str
    post_status: int  # Of a POST that makes nothing. Some frameworks answer 201 unless told not to.
    shared_sequence: bool  # All kinds draw their numbers from one counter.

    @staticmethod
    def draw(random: Random) -> "Style":
        return Style(language=random.choice(LANGUAGES),
                     routes=random.choice(["rest"] * 8 + ["query", "rpc"]),
                     prefix=random.choice(["", "", "/v1", "/api"]),
                     snake_case=random.random() < 0.4,
                     names_from_paths=random.random() < 0.25,
                     envelope=random.choice(["", "", "", "data", "result"]),
                     post_status=201 if random.random() < 0.08 else 200,
                     shared_sequence=random.random() < 0.25)

    def join(self, *parts: str) -> str:
        words: list[str] = re.findall(r"[A-Za-z0-9]+", " ".join(parts))
        if self.snake_case:
            return "_".join(words)
        return words[0] + "".join(word[0].upper() + word[1:] for word in words[1:])

    def operation_name(self, method: str, path: str, *words: str) -> str:
        return self.join(method.lower(), path) if self.names_from_paths else self.join(*words)

    def wrap(self, body: Any) -> Any:
        return {self.envelope: body} if self.envelope else body

    def wrap_schema(self, schema: Schema) -> Schema:
        return record({}, {self.envelope: schema}) if self.envelope else schema
