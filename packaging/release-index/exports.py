"""The names that each module of one release offers, with `import *` worked out."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

import outline as traits
from outline import Entry, Kind, Outline


@dataclass
class Module:
    name: str
    is_package: bool
    code: Outline | None = None
    stub: Outline | None = None
    hashes: tuple[str, ...] = ()  # of its files

    def absolute(self, target: str) -> str:
        """Of an import's target, or with `=` in front, of another name in this module."""
        if target.startswith("="):
            return f"{self.name}.{target[1:]}"
        rest = target.lstrip(".")
        levels = len(target) - len(rest)
        if levels == 0:
            return target
        parts = self.name.split(".")
        return ".".join([*parts[: len(parts) - levels + self.is_package], rest])

    @cached_property
    def traits(self) -> set[str]:
        if self.code is None or (self.stub and traits.UNREAD in self.code.traits):
            return self.stub.traits if self.stub else set()
        return self.code.traits

    @cached_property
    def makes_names(self) -> bool:
        return bool(self.traits & {traits.ON_DEMAND, traits.WRITES_NAMES})

    @cached_property
    def entries(self) -> list[Entry]:
        """What is imported only for type checkers counts only where the module makes names by itself."""
        return [
            each for each in (self.code.entries if self.code else []) if self.makes_names or not each.only_for_typing
        ]

    @cached_property
    def stub_entries(self) -> list[Entry]:
        return self.stub.entries if self.stub else []

    @cached_property
    def stars(self) -> list[str]:
        starred = [each for each in self.entries + self.stub_entries if each.kind == Kind.STAR]
        return [self.absolute(each.detail).removesuffix(".*") for each in starred]

    @cached_property
    def gone(self) -> set[str]:
        return {each.name for each in self.entries if each.kind == Kind.GONE}

    @cached_property
    def deleted(self) -> set[str]:
        last = {each.name: each.kind for each in self.entries}
        return {name for name, kind in last.items() if kind == Kind.DELETED}

    @cached_property
    def listed(self) -> list[str]:
        return [name for each in (self.code, self.stub) if each for name in each.exported]

    @cached_property
    def bindings(self) -> dict[str, tuple[Kind, str]]:
        """Its own names, and the members of its classes."""
        bound: dict[str, tuple[Kind, str]] = {}
        for name, kind, detail, _ in self.entries:
            if kind in (Kind.FUNCTION, Kind.CLASS, Kind.FIELD):
                bound[name] = (kind, detail)
            elif kind == Kind.ALIAS and not (detail.startswith("=") and name in bound):
                bound[name] = (kind, self.absolute(detail))
            elif kind in (Kind.VARIABLE, Kind.KEPT_KEYWORD) and "(" not in name:
                bound.setdefault(name, (Kind.VARIABLE, ""))
        for name in self.deleted:
            bound.pop(name, None)
        # A stub's signatures are overloaded and approximate, so only its names count.
        reexported = {each.name for each in self.stub_entries if each.kind == Kind.REEXPORTED}.union(self.listed)
        for name, kind, detail, _ in self.stub_entries:
            if kind == Kind.CLASS or (kind == Kind.ALIAS and name in reexported):
                bound.setdefault(name, (kind, detail if kind == Kind.CLASS else self.absolute(detail)))
            elif kind in (Kind.FUNCTION, Kind.FIELD, Kind.VARIABLE) or detail.startswith("="):
                bound.setdefault(name, (Kind.VARIABLE, ""))
        for name in self.gone:
            bound.pop(name, None)
        return bound

    @cached_property
    def names(self) -> list[str]:
        return [name for name in self.bindings if "." not in name]


@dataclass
class Namespace:
    starred: dict[str, str] = field(default_factory=dict)  # where each name that came by `import *` is defined
    unsure: set[str] = field(default_factory=set)
    is_open: bool = False  # It may have names that cannot be seen.


class Release:
    def __init__(self, modules: dict[str, Module]) -> None:
        self.modules = modules
        self.namespaces: dict[str, Namespace] = {}
        self.children: dict[str, list[Module]] = defaultdict(list)
        for name, module in modules.items():
            self.children[name.rpartition(".")[0]].append(module)

    def namespace(self, module: Module) -> Namespace:
        if module.name in self.namespaces:
            return self.namespaces[module.name]
        space = self.namespaces[module.name] = Namespace()
        is_described = module.stub is not None or any(
            each.only_for_typing for each in module.entries if module.makes_names
        )
        space.is_open = bool(module.traits & {traits.UNREAD, traits.WRITES_NAMES, traits.FORWARDS})
        for name in module.stars:
            origin = self.modules.get(name)
            if origin is None:
                space.is_open = True
            elif "dummy_" not in name:
                self.import_all(origin, space)
        for child in self.exported_children(module):
            self.import_all(child, space)
        if traits.FORWARDS in module.traits and traits.HAS_ALL in module.traits and not module.stars:
            is_described = True
        space.is_open = space.is_open and not is_described
        space.unsure.update(module.code.mentioned if module.code else [])
        for name in module.deleted | module.gone:
            space.starred.pop(name, None)
        space.unsure -= self.gone_from(module)
        return space

    def exported_children(self, module: Module) -> list[Module]:
        """Transformers exports whatever its models' files list, though its imports for type checkers may omit one."""
        if "." not in module.name or "define_import_structure" not in module.bindings:
            return []
        children = self.children[module.name]
        return [child for child in children if child.is_package or traits.HAS_ALL in child.traits]

    def gone_from(self, module: Module) -> set[str]:
        """NumPy keeps its table of the names that are gone in a module beside it."""
        if not module.makes_names:
            return set()
        return module.gone | {name for beside in self.tables_beside(module) for name in beside.gone}

    def tables_beside(self, module: Module) -> list[Module]:
        origins = (detail.rpartition(".")[0] for kind, detail in module.bindings.values() if kind == Kind.ALIAS)
        return [self.modules[name] for name in set(origins) if name in self.modules and "expired" in name]

    def import_all(self, origin: Module, space: Namespace) -> None:
        theirs = self.namespace(origin)
        has_list = traits.HAS_ALL in origin.traits and traits.ALL_IS_DIR not in origin.traits
        is_computed = traits.ALL_IS_COMPUTED in origin.traits
        public = [name for name in origin.names if not name.startswith("_")]
        if not has_list or is_computed:
            space.starred |= theirs.starred
            space.unsure |= theirs.unsure
            space.is_open |= theirs.is_open
        else:
            # A list can be lengthened in ways that do not show, as NumPy's `extend_all` does.
            space.unsure.update(theirs.starred)
        if is_computed:
            space.unsure.update(public)
        for name in origin.listed if has_list else public:
            space.starred[name] = origin.name if name in origin.bindings else theirs.starred.get(name, origin.name)
