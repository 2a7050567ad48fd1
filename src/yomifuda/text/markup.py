"""Stretches of text that are not prose: addresses, code blocks and markup. They are never terms."""

import re
from collections.abc import Iterator

# Each pattern begins with a literal, which `re` skips to quickly, and none crosses the NUL that ends a text.
# An opener that never closes is scanned only as far as the next one, so time stays linear.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"www\.[!-~]+",
        r"```[^\0]*?```",
        r"\n~~~[^\0]*?\n~~~",
        r"<(?i:(script|style|pre|code)\b[^<>\0]*>(?:(?!<\1)[^\0])*?</\1>)",
        r"<!--(?:(?!<!--)[^\0])*?-->",
        r"</?[A-Za-z][\w:-]*+(?:\s+[\w:@.-]++(?:=(?:\"[^\"<>\0]*+\"|'[^'<>\0]*+'|[^\s<>\0]++))?)*+\s*/?>",
        r"&#?[0-9A-Za-z]{2,8};",
        r"\]\([!-'*-~]+\)",
        r"\{[{%][^{}\0]*[%}]\}",
    )
]
# These are found by their middle; the second pattern then takes in what stands before it.
_MIDDLES = [
    (re.compile(r"://[!-;=?-~]*"), re.compile(r"[A-Za-z]*\Z")),
    (re.compile(r"[@＠][A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}"), re.compile(r"[A-Za-z0-9._%+-]*\Z")),
]
_LONGEST_LEAD = 64


def markup_spans(text: str) -> Iterator[tuple[int, int]]:
    for pattern in _PATTERNS:
        for match in pattern.finditer(text):
            yield match.span()
    for middle, lead in _MIDDLES:
        for match in middle.finditer(text):
            start = lead.search(text, max(match.start() - _LONGEST_LEAD, 0), match.start())
            yield (start or match).start(), match.end()
