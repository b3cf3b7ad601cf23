"""The replacement that a deprecation message states. Only the two names are kept, never the sentence."""

import re
from collections.abc import Iterator, Mapping

from outline import Kind, Notice

CODE = r"""[`'"]*(?::\w+:)?[`'"~]*(?P<new>[A-Za-z_][\w.]*(?:\([^()`]{0,60}\))?(?:=[\w.'"]+)?)(?P<quote>[`'"]*)"""
NOUN = r"(?:(?:the|its|a) )?(?:(?:new|method|function|class|argument|parameter) )?"
STATES_REPLACEMENT = [
    re.compile(
        rf"\b[Uu]s(?:e|ing) {NOUN}{CODE}(?: (?:argument|parameter|method|function|class|keyword))?(?: \([^)]*\))?"
        r"(?: instead\b| or \S+ \(|\.?$|\. )"
    ),
    re.compile(
        rf"\b(?:in favou?r of|renamed(?: to| as)?|replaced (?:by|with)|moved to|superseded by) {NOUN}{CODE}(?:[.,;]? |\.?$)"
    ),
    re.compile(rf"\b[Uu]se the PyTorch implementation {CODE}"),
]
SPEAKS_OF_ITSELF = re.compile(
    r"\W*(?:This|The) (?:name|function|method|class|implementation|property|attribute|module)\b"
)
SAYS_DEPRECATED = re.compile(
    r"\b(?:is|are|was|has been|have been|will be|now) (?:now |being )?(?:deprecated|removed|renamed|no longer)"
)
# A message about one value, or about how something is used, does not retire the name.
IS_ABOUT_A_USE = re.compile(r"=|\b(?:with|without|as|when|for|to|values?|positional|types?|default)\b")
LOOKS_LIKE_CODE = re.compile(r"[_.(=]|[a-z][A-Z]")


def stated_in(text: str) -> tuple[int, str] | None:
    """Where the message names a replacement, and which."""
    for pattern in STATES_REPLACEMENT:
        for found in pattern.finditer(text):
            new = found["new"].rstrip(".")
            if new.count("'") % 2 or new.count('"') % 2:
                new = new.rstrip("'\"")
            if "{}" not in new and (found["quote"] or LOOKS_LIKE_CODE.search(new)):
                return found.start(), new
    return None


def subject_of(opening: str, scope: str, bindings: Mapping[str, tuple[Kind, str]]) -> str | None:
    """The fact's name: `scope(parameter)`, a field of the class, or the scope itself."""
    owner, _, last = scope.rpartition(".")
    itself = owner if last in ("__init__", "__post_init__", "__new__") else scope
    said = SAYS_DEPRECATED.search(opening)
    if SPEAKS_OF_ITSELF.match(opening) or not (said and opening[: said.start()].strip()):
        return itself if not opening.strip() or SPEAKS_OF_ITSELF.match(opening) else None
    clause = re.split(r"\. ", opening[: said.start()])[-1]
    if IS_ABOUT_A_USE.search(re.sub(r"\b(?:to|for) `[^`]*`", "", clause)):
        return None
    kind, signature = bindings.get(scope, (Kind.VARIABLE, ""))
    parameters = signature.replace("=", "").split() if kind == Kind.FUNCTION else []
    words = re.findall(r"\w+", clause)
    for word in words:
        if word in parameters and word != "self":
            return f"{scope}({word})"
        if last == "__post_init__" and f"{owner}.{word}" in bindings:
            return f"{owner}.{word}"
    quoted = re.findall(r"""[`'"](\w+)[`'"]""", clause)
    own_name = itself.rpartition(".")[2]
    if "**" in parameters and quoted and quoted[0] != own_name:
        return f"{scope}({quoted[0]})"
    is_about_a_parameter = re.search(r"argument|parameter|keyword|option", clause)
    return itself if own_name in words and not is_about_a_parameter else None


def replacements_in(notices: list[Notice], bindings: Mapping[str, tuple[Kind, str]]) -> Iterator[tuple[str, str]]:
    for scope, text in notices:
        text = " ".join(text.split())
        if not scope or not (stated := stated_in(text)):
            continue
        position, new = stated
        subject = subject_of(text[:position], scope, bindings)
        if subject and new.removesuffix("()") != re.split(r"[.(]", subject.rstrip(")"))[-1]:
            yield subject, new
