"""What one Python file defines, read with `ast`. Nothing is imported or run."""

import ast
import hashlib
import re
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import signatures
from signatures import Function, dotted, statements_in, strings_in

# Raise this with any change to what an outline holds, so that cached ones are not used.
VERSION = 1

# Most top-level definitions are the same in the next release, so each is parsed once. A cut that falls inside a
# string leaves a part that does not parse, which is then joined to the next.
TOP_LEVEL_DEFINITION = re.compile(r"(?<=\n\n)(?=class |def |async def |@|# Copied)")
SPEAKS_OF_REMOVAL = re.compile(r"eprecat|removed|renamed|no longer")
WRITES_OWN_NAMESPACE = re.compile(r"\b(?:globals|locals|vars)\(\)(?:\[[^\n]*\] *=[^=]|\.update)|setattr\(sys\.modules")
REPLACES_ITSELF = re.compile(r"sys\.modules\[__name__\](?:\.__class__)? *=")
INVENTS_MODULE = re.compile(r"""sys\.modules\[["']([\w.]+)["']\] *=""")
TABLE_OF_GONE = re.compile(r"former|expired|removed", re.IGNORECASE)
TABLE_OF_KEPT = re.compile(r"deprecat", re.IGNORECASE)
QUOTED_NAME = re.compile(r"""["']([A-Za-z_]\w*)["']""")
CYTHON_DEFINITION = re.compile(r"^(?:def|class|cdef class|cpdef(?: \w+)?) (\w+)", re.MULTILINE)
CYTHON_ALL = re.compile(r"^__all__ = [\[(]([^\])]*)", re.MULTILINE)


class Kind(StrEnum):
    """The letters are those of the index's format."""

    MODULE = "m"
    FUNCTION = "f"
    CLASS = "c"
    FIELD = "d"
    VARIABLE = "v"
    ALIAS = "a"
    UNSURE = "?"
    KEPT_KEYWORD = "k"
    REPLACEMENT = ">"
    # These are resolved before the index is written.
    STAR = "*"
    DELETED = "-"
    GONE = "x"
    REEXPORTED = "="  # `import a as a`, by which a stub says that the module has the name


class Entry(NamedTuple):
    name: str  # `Trainer.train` for a member
    kind: Kind
    detail: str = ""
    only_for_typing: bool = False


class Notice(NamedTuple):
    """A message that may name a replacement. Its text never goes into the index."""

    scope: str
    text: str


@dataclass
class Outline:
    entries: list[Entry] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    exported: list[str] = field(default_factory=list)
    decorators: list[tuple[str, str]] = field(default_factory=list)  # a function, and a decorator's last name
    popped: list[tuple[str, str]] = field(default_factory=list)  # a top-level function, and a keyword that it pops
    helpers: list[tuple[str, str]] = field(default_factory=list)  # a decorator, and a function that it calls
    mentioned: list[str] = field(default_factory=list)  # the quoted names of a module that makes names on demand
    invented_modules: list[str] = field(default_factory=list)
    traits: set[str] = field(default_factory=set)
    line_hashes: bytes = b""

    def extend(self, other: "Outline") -> None:
        self.entries += other.entries
        self.notices += other.notices
        self.exported += other.exported
        self.decorators += other.decorators
        self.popped += other.popped
        self.helpers += other.helpers
        self.traits |= other.traits
        self.line_hashes += other.line_hashes


# The traits of a module.
HAS_ALL = "has-all"
ALL_IS_COMPUTED = "all-is-computed"
ALL_IS_DIR = "all-is-dir"
ON_DEMAND = "on-demand"  # It has a `__getattr__`, or a lazy module takes its place.
FORWARDS = "forwards"  # Its `__getattr__` asks another object.
WRITES_NAMES = "writes-names"
UNREAD = "unread"


def line_hash(line: str) -> int:
    """Zero for a line that seldom shows in a traceback. core/knowledge/releases/library.cpp does the same."""
    line = line.strip()
    if not ("(" in line or "import " in line or line.startswith("raise ")) or line.startswith(("#", "def ", "class ")):
        return 0
    return zlib.crc32(line.encode()) & 0xFFFF or 1


def assigned_names(target: ast.expr) -> Iterator[ast.expr]:
    if isinstance(target, ast.Tuple | ast.List):
        for element in target.elts:
            yield from assigned_names(element)
    else:
        yield target


def targets_of(statement: ast.stmt) -> list[ast.expr]:
    if isinstance(statement, ast.Assign):
        return [name for target in statement.targets for name in assigned_names(target)]
    return [statement.target] if isinstance(statement, ast.AnnAssign) else []


def is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


class PartReader:
    """Outlines some whole top-level statements."""

    def __init__(self, text: str) -> None:
        self.tree = ast.parse(text)
        self.lines = text.split("\n")[:-1]
        self.outline = Outline()
        self.hashes = [line_hash(line) for line in self.lines]

    def read(self) -> Outline:
        self.read_block(self.tree.body, only_for_typing=False)
        self.outline.line_hashes = struct.pack(f"<{len(self.hashes)}H", *self.hashes)
        return self.outline

    def text_of(self, node: ast.stmt) -> str:
        return "\n".join(self.lines[node.lineno - 1 : node.end_lineno])

    def add(self, name: str, kind: Kind, detail: str = "", only_for_typing: bool = False) -> None:
        self.outline.entries.append(Entry(name, kind, detail, only_for_typing))

    def forget_lines(self, statement: ast.stmt) -> None:
        for index in range(statement.lineno - 1, statement.end_lineno or 0):
            self.hashes[index] = 0

    def note_messages(self, scope: str, node: ast.AST) -> None:
        text = " ".join(strings_in(node))
        self.outline.notices.append(Notice(scope, text))

    def read_block(self, block: list[ast.stmt], only_for_typing: bool) -> None:
        for statement in block:
            if isinstance(statement, ast.If):
                test = dotted(statement.test.values[0] if isinstance(statement.test, ast.BoolOp) else statement.test)
                self.read_block(statement.body, only_for_typing or test.endswith("TYPE_CHECKING"))
                self.read_block(statement.orelse, only_for_typing)
            elif inner := signatures.blocks_of(statement):
                self.read_block(inner, only_for_typing)
            else:
                self.read_statement(statement, only_for_typing)

    def read_statement(self, statement: ast.stmt, only_for_typing: bool) -> None:
        if isinstance(statement, Function):
            self.read_function(statement, "")
        elif isinstance(statement, ast.ClassDef):
            self.read_class(statement, "")
        elif isinstance(statement, ast.Import):
            for alias in statement.names:
                name = alias.asname or alias.name.partition(".")[0]
                self.add(name, Kind.ALIAS, alias.name if alias.asname else name, only_for_typing)
        elif isinstance(statement, ast.ImportFrom):
            origin = "." * statement.level + (f"{statement.module}." if statement.module else "")
            for alias in statement.names:
                kind = Kind.STAR if alias.name == "*" else Kind.ALIAS
                self.add(alias.asname or alias.name, kind, origin + alias.name, only_for_typing)
                if alias.asname == alias.name:
                    self.add(alias.name, Kind.REEXPORTED)
        elif isinstance(statement, ast.Delete):
            for target in statement.targets:
                for name_node in assigned_names(target):
                    if isinstance(name_node, ast.Name):
                        self.add(name_node.id, Kind.DELETED)
        elif is_text(statement):
            self.forget_lines(statement)
        elif self.lines[statement.lineno - 1].lstrip().startswith("__all__"):
            self.read_exports(statement)
        else:
            self.read_assignment(statement, only_for_typing)

    def read_exports(self, statement: ast.stmt) -> None:
        text = self.text_of(statement)
        self.outline.traits.add(HAS_ALL)
        if text.lstrip().startswith("__all__.remove"):
            return
        if re.search(r"\bdir\(\)|globals\(\)", text):
            self.outline.traits.add(ALL_IS_DIR)
            return
        self.outline.exported += [name for name in strings_in(statement) if name.isidentifier()]
        if any(
            isinstance(node, ast.Name) and node.id not in ("__all__", "list", "str") for node in ast.walk(statement)
        ):
            self.outline.traits.add(ALL_IS_COMPUTED)

    def read_assignment(self, statement: ast.stmt, only_for_typing: bool) -> None:
        value = getattr(statement, "value", None)
        targets = targets_of(statement)
        for target in targets:
            name = dotted(target)
            if name == "__getattr__":
                self.outline.traits.add(ON_DEMAND)
            if not name:
                continue
            same_as = dotted(value) if value and len(targets) == 1 and "." not in name else ""
            self.add(name, Kind.ALIAS if same_as else Kind.VARIABLE, f"={same_as}" if same_as else "", only_for_typing)
            if isinstance(value, ast.Dict) and (TABLE_OF_GONE.search(name) or TABLE_OF_KEPT.search(name)):
                self.read_table_of_old_names(value, all_are_gone=bool(TABLE_OF_GONE.search(name)))
        if isinstance(statement, ast.Expr) and SPEAKS_OF_REMOVAL.search(self.text_of(statement)):
            self.note_messages("", statement)

    def read_table_of_old_names(self, table: ast.Dict, all_are_gone: bool) -> None:
        """As NumPy's `{"float_": "Use ..."}`, and JAX's `{"tree_map": ("...", None)}` for a name that is gone."""
        for key, value in zip(table.keys, table.values, strict=True):
            if not isinstance(key, ast.Constant) or not isinstance(key.value, str):
                continue
            last = value.elts[-1] if isinstance(value, ast.Tuple) and value.elts else None
            is_gone = all_are_gone or (isinstance(last, ast.Constant) and last.value is None)
            self.add(key.value, Kind.GONE if is_gone else Kind.KEPT_KEYWORD)
            self.outline.notices.append(Notice(key.value, "This name is deprecated. " + " ".join(strings_in(value))))

    def read_decorators(self, definition: Function | ast.ClassDef, name: str) -> None:
        for decorator in definition.decorator_list:
            called = signatures.decorator_name(decorator)
            self.outline.decorators.append((name, called))
            if not isinstance(decorator, ast.Call) or not signatures.KEEPS_OLD_CALLS.search(called):
                continue
            for keyword in signatures.keywords_kept_by(decorator):
                self.add(f"{name}({keyword})", Kind.KEPT_KEYWORD)
            if renamed := signatures.renaming_in(decorator):
                self.add(f"{name}({renamed[0]})", Kind.REPLACEMENT, renamed[1])
            elif TABLE_OF_KEPT.search(called):
                self.note_messages(name, decorator)

    def read_function(self, function: Function, owner: str) -> None:
        name = owner + function.name
        body = list(statements_in(function.body))
        self.add(name, Kind.FUNCTION, signatures.signature_of(function, body))
        self.read_decorators(function, name)
        if is_text(function.body[0]):
            self.forget_lines(function.body[0])
        text = self.text_of(function)
        if function.args.kwarg:
            for keyword in signatures.keywords_read_in(text):
                self.add(f"{name}({keyword})", Kind.KEPT_KEYWORD)
        if SPEAKS_OF_REMOVAL.search(text):
            for statement in body:
                is_simple = isinstance(statement, ast.Expr | ast.Raise | ast.Assign) and not is_text(statement)
                if is_simple and SPEAKS_OF_REMOVAL.search(self.text_of(statement)):
                    self.note_messages(name, statement)
        if owner:
            self.read_attributes(function, body, owner, text)
            return
        self.outline.popped += [(name, keyword) for keyword in signatures.keywords_popped_in(text)]
        if any(isinstance(statement, Function) for statement in body):
            self.outline.helpers += [(name, called) for called in set(re.findall(r"(\w+)\([^()]*kwargs", text))]
        if name == "__getattr__":
            self.outline.traits |= {ON_DEMAND, FORWARDS} if re.search(r"\bgetattr\(", text) else {ON_DEMAND}

    def read_attributes(self, method: Function, body: list[ast.stmt], owner: str, text: str) -> None:
        for statement in body:
            for target in targets_of(statement):
                if isinstance(target, ast.Attribute) and dotted(target.value) in ("self", "cls"):
                    self.add(owner + target.attr, Kind.VARIABLE)
        for name in re.findall(r"""self\.(?:register_\w+|add_module|add_state)\(\s*["'](\w+)""", text):
            self.add(owner + name, Kind.VARIABLE)
        if method.name in ("__getattr__", "__getattribute__") or "setattr(self" in text:
            for name in QUOTED_NAME.findall(text):
                self.add(owner + name, Kind.UNSURE)

    def read_class(self, definition: ast.ClassDef, owner: str) -> None:
        name = owner + definition.name
        bases = [dotted(base.value if isinstance(base, ast.Subscript) else base) for base in definition.bases]
        is_dataclass = any("dataclass" in signatures.decorator_name(each) for each in definition.decorator_list)
        self.add(name, Kind.CLASS, " ".join(["@"] * is_dataclass + [base for base in bases if base]))
        self.read_decorators(definition, name)
        for statement in statements_in(definition.body):
            if isinstance(statement, Function):
                self.read_function(statement, f"{name}.")
            elif isinstance(statement, ast.ClassDef):
                self.add(f"{name}.{statement.name}", Kind.VARIABLE)
            elif is_text(statement):
                self.forget_lines(statement)
            for target in targets_of(statement):
                if isinstance(target, ast.Name):
                    self.read_class_variable(name, target.id, statement)

    def read_class_variable(self, owner: str, name: str, statement: ast.stmt) -> None:
        self.add(f"{owner}.{name}", Kind.FIELD if isinstance(statement, ast.AnnAssign) else Kind.VARIABLE)
        text = self.text_of(statement)
        if name == "attribute_map":
            for other_name in QUOTED_NAME.findall(text):
                self.add(f"{owner}.{other_name}", Kind.VARIABLE)
        elif SPEAKS_OF_REMOVAL.search(text):
            self.note_messages(f"{owner}.{name}", statement)


class Outliner:
    """Remembers the parts that it has parsed, by their hash."""

    def __init__(self) -> None:
        self.parts: dict[bytes, Outline | None] = {}

    def outline(self, text: str) -> Outline:
        text = text.removeprefix("\ufeff").replace("\r\n", "\n") + "\n"
        whole = Outline()
        pending = ""
        for piece in TOP_LEVEL_DEFINITION.split(text):
            pending += piece
            if part := self.part(pending):
                whole.extend(part)
                pending = ""
        if pending:
            return Outline(traits={UNREAD})
        if "sys.modules[" in text:
            whole.invented_modules = INVENTS_MODULE.findall(text)
            whole.traits |= {ON_DEMAND} if REPLACES_ITSELF.search(text) else set()
        if ("s()" in text or "setattr(sys" in text) and WRITES_OWN_NAMESPACE.search(text):
            whole.traits.add(WRITES_NAMES)
        if whole.traits & {ON_DEMAND, WRITES_NAMES}:
            whole.mentioned = sorted(set(QUOTED_NAME.findall(text)))
        return whole

    def part(self, text: str) -> Outline | None:
        key = hashlib.sha1(text.encode()).digest()
        if key not in self.parts:
            try:
                self.parts[key] = PartReader(text).read()
            except (SyntaxError, ValueError, RecursionError):
                self.parts[key] = None
        return self.parts[key]


def outline_of_cython(text: str) -> Outline:
    outline = Outline(entries=[Entry(name, Kind.VARIABLE) for name in CYTHON_DEFINITION.findall(text)], traits={UNREAD})
    if listed := CYTHON_ALL.search(text):
        outline.exported = QUOTED_NAME.findall(listed[1])
        outline.traits.add(HAS_ALL)
    return outline
