"""What a function accepts and returns, and small helpers for syntax trees."""

import ast
import re
from collections.abc import Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef

KEEPS_OLD_CALLS = re.compile(r"deprecat|legacy|renam|compat|alias", re.IGNORECASE)
KEEPS_POSITIONS = re.compile(r"positional|legacy")
KEYWORD_READ = re.compile(
    r"""kw\w*(?:\.pop\(|\.get\(|\[)\s*["'](\w+)["']|["'](\w+)["'] in \w*kw|deprecate\(\s*"(\w+)"""
)
KEYWORD_POPPED = re.compile(r"""kw\w*\.pop\(\s*["'](\w+)["']""")


def dotted(node: ast.AST) -> str:
    """`torch.nn.Module`; empty for anything but names and attributes."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and (owner := dotted(node.value)):
        return f"{owner}.{node.attr}"
    return ""


def strings_in(node: ast.AST) -> Iterator[str]:
    """In the order written, with `{}` for a value that is formatted in."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.JoinedStr):
        yield "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in node.values)
    else:
        for child in ast.iter_child_nodes(node):
            yield from strings_in(child)


def blocks_of(statement: ast.stmt) -> list[ast.stmt]:
    """The statements directly under an `if`, a loop, a `with` or a `try`."""
    if isinstance(statement, ast.If | ast.For | ast.While):
        return statement.body + statement.orelse
    if isinstance(statement, ast.With):
        return statement.body
    if isinstance(statement, ast.Try):
        handled = [each for handler in statement.handlers for each in handler.body]
        return handled + statement.body + statement.orelse + statement.finalbody
    return []


def statements_in(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """All that run in the block's own scope."""
    for statement in block:
        if inner := blocks_of(statement):
            yield from statements_in(inner)
        else:
            yield statement


def decorator_name(decorator: ast.expr) -> str:
    return dotted(decorator.func if isinstance(decorator, ast.Call) else decorator).rpartition(".")[2]


def keywords_kept_by(decorator: ast.Call) -> set[str]:
    return {text for text in strings_in(decorator) if text.isidentifier()}


def renaming_in(decorator: ast.Call) -> tuple[str, str] | None:
    """The old and the new name in `@deprecate_kwarg("old", new_name="new")`."""
    named = {each.arg: each.value.value for each in decorator.keywords if isinstance(each.value, ast.Constant)}
    given = [each.value for each in decorator.args if isinstance(each, ast.Constant)]
    old = named.get("old_name", given[0] if given else None)
    new = named.get("new_name", given[1] if len(given) > 1 and "renam" in decorator_name(decorator) else None)
    return (old, new) if isinstance(old, str) and isinstance(new, str) and old.isidentifier() else None


def keywords_read_in(text: str) -> set[str]:
    return {"".join(groups) for groups in KEYWORD_READ.findall(text)}


def keywords_popped_in(text: str) -> set[str]:
    return set(KEYWORD_POPPED.findall(text)) if ".pop(" in text else set()


def annotated_lengths(annotation: ast.expr | None) -> set[int]:
    if isinstance(annotation, ast.BinOp):
        return annotated_lengths(annotation.left) | annotated_lengths(annotation.right)
    if not isinstance(annotation, ast.Subscript) or not isinstance(annotation.slice, ast.Tuple):
        return set()
    parts = annotation.slice.elts
    generic = dotted(annotation.value).rpartition(".")[2].lower()
    if generic == "union":
        return {length for part in parts for length in annotated_lengths(part)}
    has_ellipsis = any(isinstance(part, ast.Constant) and part.value is ... for part in parts)
    return {len(parts)} if generic == "tuple" and not has_ellipsis else set()


def returned_lengths(function: Function, body: list[ast.stmt]) -> set[int]:
    """Empty unless every `return` shows its length. Annotations go stale, so they count only where there is none."""
    values = [statement.value for statement in body if isinstance(statement, ast.Return) and statement.value]
    if not values:
        return annotated_lengths(function.returns)
    tuples = [value.elts for value in values if isinstance(value, ast.Tuple)]
    if len(tuples) < len(values) or any(isinstance(each, ast.Starred) for elements in tuples for each in elements):
        return set()
    return {len(elements) for elements in tuples}


def signature_of(function: Function, body: list[ast.stmt]) -> str:
    """`self a b= * ; c= ** >2`: `=` marks a default, `;` the keyword-only ones, and `>2` a returned pair."""
    arguments = function.args
    positional = arguments.posonlyargs + arguments.args
    required = len(positional) - len(arguments.defaults)
    words = [each.arg + "=" * (index >= required) for index, each in enumerate(positional)]
    if arguments.vararg or any(KEEPS_POSITIONS.search(decorator_name(each)) for each in function.decorator_list):
        words.append("*")
    if arguments.kwonlyargs:
        words.append(";")
    for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        words.append(each.arg + "=" * (default is not None))
    if arguments.kwarg:
        words.append("**")
    return " ".join(words + [f">{length}" for length in sorted(returned_lengths(function, body))])
