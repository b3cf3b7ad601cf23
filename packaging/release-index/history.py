"""Joins the releases of one library into the records of the index. docs/releases.md describes them."""

import json
import re
import struct
from collections import defaultdict
from collections.abc import Iterator

from cache import Outlines
from catalogue import NEVER_READ, Library
from exports import Module, Release
from outline import UNREAD, Kind, Outline
from replacements import replacements_in
from snapshots import Snapshot, version_key

# A set of releases is an integer with a bit for each.
Releases = int
Fact = tuple[str, Kind, str]

# A method that more classes of a library define does not tell which of them an error is about.
MOST_DEFINERS = 12


def runs_of(releases: Releases) -> str:
    """`0-3,7`"""
    runs = re.finditer("1+", bin(releases)[:1:-1])
    return ",".join(str(run.start()) + (f"-{run.end() - 1}" if len(run[0]) > 1 else "") for run in runs)


def follows_directly(earlier: Snapshot, later: Snapshot, library: Library) -> bool:
    """Whether no release lies between the two, other than patches before a change of minor version."""
    before, after = version_key(earlier.version), version_key(later.version)
    if before[0] != after[0]:
        are_tags = earlier.is_tag and later.is_tag
        was_the_last = are_tags or f"{before[0]}.{before[1]}" in library.last_minors
        return was_the_last and after[:2] == (before[0] + 1, 0)
    return after[1] == before[1] + 1 if before[1] != after[1] else after[2] <= before[2] + 1


class History:
    def __init__(self, library: Library, outlines: Outlines) -> None:
        self.library = library
        self.outlines = outlines
        self.unread = re.compile(f"{library.unread}|{NEVER_READ}")
        self.snapshots: list[Snapshot] = []
        self.facts: dict[str, dict[Fact, Releases]] = defaultdict(lambda: defaultdict(int))
        # Most modules do not change from one release to the next, so each form of one is looked at once.
        self.forms: dict[tuple[str, tuple[str, ...]], Module] = {}
        self.releases_of_form: dict[tuple[str, tuple[str, ...]], Releases] = defaultdict(int)
        self.lines: dict[str, dict[bytes, Releases]] = defaultdict(lambda: defaultdict(int))

    def add(self, snapshot: Snapshot) -> None:
        bit = 1 << len(self.snapshots)
        self.snapshots.append(snapshot)
        release = Release(self.modules_of(snapshot, bit))
        for module in release.modules.values():
            self.releases_of_form[module.name, module.hashes] |= bit
            space = release.namespace(module)
            facts = self.facts[module.name]
            facts["", Kind.MODULE, "open" if space.is_open else ""] |= bit
            for name, origin in space.starred.items():
                if name not in module.bindings:
                    facts[name, Kind.ALIAS, f"{origin}."] |= bit
            for name in space.unsure:
                if name not in module.bindings and name not in space.starred:
                    facts[name, Kind.UNSURE, ""] |= bit
            for table in release.tables_beside(module) if module.makes_names else []:
                for name, new in replacements_in(table.code.notices if table.code else [], {}):
                    facts[name, Kind.REPLACEMENT, new] |= bit
            for invented in module.code.invented_modules if module.code else []:
                if invented not in release.modules and invented.startswith(tuple(self.library.modules)):
                    self.facts[invented]["", Kind.MODULE, "open"] |= bit

    def modules_of(self, snapshot: Snapshot, bit: Releases) -> dict[str, Module]:
        modules: dict[str, Module] = {}
        for path, file in sorted(snapshot.files.items()):
            stem = path.partition(".")[0]
            name = stem.removesuffix("/__init__").replace("/", ".")
            if re.search(r"(?:^|/)tests?/", path):
                continue
            outline = Outline(traits={UNREAD}) if self.unread.search(path) else self.outlines.of(path, file)
            module = modules.setdefault(name, Module(name, is_package=False))
            module.is_package |= stem.endswith("/__init__")
            module.hashes += (file.hash,)
            if path.endswith(".pyi"):
                module.stub = outline
            elif module.code is None:
                module.code = outline
            if path.endswith(".py"):
                self.lines[path][b"" if path in snapshot.patched else outline.line_hashes] |= bit
        for name in list(modules):
            while (
                (name := name.rpartition(".")[0])
                and name not in modules
                and name.startswith(tuple(self.library.modules))
            ):
                modules[name] = Module(name, is_package=True)
        return {name: self.forms.setdefault((name, module.hashes), module) for name, module in modules.items()}

    def keywords_popped_by_decorators(self) -> dict[str, dict[str, Releases]]:
        """A decorator can keep a keyword alive after it has left the signature."""
        popped: dict[str, dict[str, Releases]] = defaultdict(lambda: defaultdict(int))
        for form, module in self.forms.items():
            if module.code is None or not module.code.popped:
                continue
            for decorator, helper in module.code.helpers:
                for function, keyword in module.code.popped:
                    if function in (decorator, helper):
                        popped[decorator][keyword] |= self.releases_of_form[form]
        return popped

    def add_own_facts(self) -> None:
        popped = self.keywords_popped_by_decorators()
        for form, module in self.forms.items():
            releases, facts = self.releases_of_form[form], self.facts[module.name]
            for name, (kind, detail) in module.bindings.items():
                facts[
                    name,
                    kind,
                    detail.removesuffix(name) if detail.endswith(f".{name}") and kind == Kind.ALIAS else detail,
                ] |= releases
            for name in module.listed:
                if name not in module.bindings and name not in module.gone and not module.stars:
                    facts[name, Kind.VARIABLE, ""] |= releases
            for name, kind, detail, _ in module.entries:
                if kind in (Kind.REPLACEMENT, Kind.UNSURE, Kind.KEPT_KEYWORD) and name not in module.bindings:
                    facts[name, kind, detail] |= releases
            if module.code is None:
                continue
            for name, new in replacements_in(module.code.notices, module.bindings):
                facts[name, Kind.REPLACEMENT, new] |= releases
            for function, decorator in module.code.decorators:
                for keyword, popping in popped.get(decorator, {}).items():
                    if releases & popping:
                        facts[f"{function}({keyword})", Kind.KEPT_KEYWORD, ""] |= releases & popping

    def releases(self) -> list[dict[str, object]]:
        return [
            {
                "version": each.version,
                "date": each.date,
                "follows": index > 0 and follows_directly(self.snapshots[index - 1], each, self.library),
                "python": each.requirements.python,
                "requires": each.requirements.packages,
            }
            for index, each in enumerate(self.snapshots)
        ]

    def definitions(self) -> Iterator[tuple[str, str]]:
        """The name of a class, a function or a public method, and its `module` or `module:Class`."""
        methods: dict[str, set[str]] = defaultdict(set)
        for module, facts in self.facts.items():
            for name in {name for name, kind, _ in facts if kind in (Kind.CLASS, Kind.FUNCTION)}:
                owner, _, last = name.rpartition(".")
                if not owner:
                    yield last, module
                elif not last.startswith("_"):
                    methods[last].add(f"{module}:{owner}")
        for name, owners in methods.items():
            if len(owners) <= MOST_DEFINERS:
                yield from ((name, owner) for owner in owners)

    def records(self) -> Iterator[tuple[str, bytes]]:
        self.add_own_facts()
        yield f"releases/{self.library.name}", json.dumps(self.releases(), separators=(",", ":")).encode()
        for module, facts in self.facts.items():
            rows = sorted(
                f"{name}\t{kind}{detail}\t{runs_of(releases)}\n" for (name, kind, detail), releases in facts.items()
            )
            yield f"module/{module}", "".join(rows).encode()
        for path, forms in self.lines.items():
            if any(forms) and not re.search(self.library.undated, path):
                parts = (
                    f"{runs_of(releases)}\n".encode() + struct.pack("<I", len(hashes)) + hashes
                    for hashes, releases in forms.items()
                )
                yield f"lines/{path}", b"".join(parts)
