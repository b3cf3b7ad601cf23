"""Reads libraries.toml: which libraries to mine, and where each keeps its code."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

NEVER_READ = r"(?:^|/)(?:tests?|benchmarks?|examples)/|(?:^|/)(?:setup|conftest)\.py$|_test\.py$"


@dataclass(frozen=True)
class Library:
    name: str
    modules: list[str]
    url: str
    clones: list[str] = field(default_factory=list)
    tag: str = r"v?(\d+(?:\.\d+)+(?:\.post\d+)?)"
    folders: dict[str, list[str]] = field(default_factory=dict)
    respell: dict[str, str] = field(default_factory=dict)
    project: str = ""
    requirements: list[str] = field(default_factory=list)
    since: str = "0"
    unread: str = "$^"
    undated: str = "$^"
    last_minors: list[str] = field(default_factory=list)
    dates: dict[str, str] = field(default_factory=dict)


def read_catalogue(path: Path) -> list[Library]:
    with path.open("rb") as file:
        return [Library(name=name, **fields) for name, fields in tomllib.load(file).items()]
