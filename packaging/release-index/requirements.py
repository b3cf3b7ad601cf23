"""What a release declares that it needs, read from its project files without running them."""

import ast
import configparser
import re
import tomllib
from collections.abc import Callable, Iterable
from typing import NamedTuple

from catalogue import Library
from signatures import dotted

REQUIREMENT = re.compile(r"([A-Za-z][\w.-]*)\s*(?:\[[^\]]*\])?\s*\(?((?:\s*(?:[<>]=?|[=!~]=)\s*\d[\w.*+]*\s*,?)*)\)?")
# Lightning's build drops the upper bounds of its requirement files, except on lines marked so.
KEEPS_UPPER_BOUND = "strict"


class Requirements(NamedTuple):
    packages: dict[str, str]
    python: str


def without_conditions(lines: Iterable[str]) -> dict[str, str]:
    """Ranges by package. One that holds only for an extra or on some platforms is left out."""
    ranges = {}
    for line in lines:
        if parts := REQUIREMENT.fullmatch(line.partition("#")[0].strip()):
            ranges[re.sub(r"[-_.]+", "-", parts[1]).lower()] = re.sub(r"\s", "", parts[2]).strip(",")
    return ranges


def without_loose_upper_bound(line: str) -> str:
    return line if KEEPS_UPPER_BOUND in line else re.sub(r",?\s*<=?\s*[\w.*]+", "", line)


class SetupScript:
    """Works out the arguments of `setup()` as far as they are lists of literals, or picked from Hugging Face's `_deps`."""

    def __init__(self, text: str) -> None:
        tree = ast.parse(text)
        assignments = [each for each in tree.body if isinstance(each, ast.Assign)]
        self.values = {dotted(each.targets[0]): each.value for each in assignments}
        calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and dotted(node.func).endswith("setup")]
        self.arguments = {keyword.arg: keyword.value for call in calls for keyword in call.keywords}

    def argument(self, name: str) -> list[str]:
        return self.strings(self.arguments.get(name))

    def strings(self, node: ast.expr | None) -> list[str]:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return [node.value]
        if isinstance(node, ast.List | ast.Tuple):
            return [text for element in node.elts for text in self.strings(element)]
        if isinstance(node, ast.Name):
            return self.strings(self.values.get(node.id))
        if isinstance(node, ast.BinOp):
            both = self.strings(node.left) + self.strings(node.right)
            is_one_text = isinstance(node.right, ast.Constant) or isinstance(node.left, ast.Constant)
            return ["".join(both)] if is_one_text else both
        if isinstance(node, ast.Subscript) and dotted(node.value) == "deps":
            return self.listed(node.slice)
        if isinstance(node, ast.Call) and dotted(node.func) == "deps_list":
            return [text for argument in node.args for text in self.listed(argument)]
        if isinstance(node, ast.Call) and dotted(node.func) == "list" and node.args:
            return self.strings(node.args[0])
        return []

    def listed(self, name: ast.expr) -> list[str]:
        return [
            text
            for text in self.strings(self.values.get("_deps"))
            if re.split("[<>=!~]", text)[:1] == self.strings(name)
        ]


def setup_options(text: str) -> dict[str, str]:
    parser = configparser.RawConfigParser()
    parser.read_string(text)
    return dict(parser["options"]) if parser.has_section("options") else {}


def requirements_of_project(read: Callable[[str], str], library: Library) -> Requirements:
    """`read` gives a file of the repository, or nothing."""
    try:
        project = tomllib.loads(read(f"{library.project}pyproject.toml")).get("project", {})
        setup = SetupScript(read(f"{library.project}setup.py"))
        options = setup_options(read(f"{library.project}setup.cfg"))
    except (tomllib.TOMLDecodeError, SyntaxError, configparser.Error):
        return Requirements({}, "")
    lines = project.get("dependencies") or setup.argument("install_requires")
    lines = lines or options.get("install_requires", "").strip().splitlines()
    if not lines:
        lines = [line for path in library.requirements for line in read(path).splitlines()]
        if "Lightning-AI" in library.url:
            lines = [without_loose_upper_bound(line) for line in lines]
    python = (
        project.get("requires-python")
        or "".join(setup.argument("python_requires"))
        or options.get("python_requires", "")
    )
    return Requirements(without_conditions(lines), without_conditions([f"python{python}"]).get("python", ""))
