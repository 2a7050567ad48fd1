"""Stretches of text that are not prose: addresses, code blocks and markup. They are never terms."""

import re
from collections.abc import Iterator

# Each pattern begins with a literal, which `re` skips to quickly, and none crosses the NUL that ends a text.
# An opener that never closes is scanned only as far as the next one, so time stays linear.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"www\.(?<![A-Za-z]www\.)[!-;=?-~]+",
        r"WWW\.(?<![A-Za-z]WWW\.)[!-;=?-~]+",
        r"```[^\0]*?```",
        r"~~~(?<![^\n\0]~~~)[^\0]*?\n~~~",
        r"<(?i:(script|style|pre|code)\b[^<>\0]*>(?:(?!<\1)[^\0])*?</\1>)",
        r"<!--(?:(?!<!--)[^\0])*?-->",
        r"</?[A-Za-z][\w:-]*+(?:\s+[\w:@.-]++(?:=(?:\"[^\"<>\0]*+\"|'[^'<>\0]*+'|[^\s<>\0]++))?)*+\s*/?>",
        r"<(?:!(?i:doctype)|\?xml)[^<>\0]*+>",
        r"&#?[0-9A-Za-z]{2,8};",
        r"\]\([!-'*-~]+\)",
        r"\{[{%][^{}\0]*[%}]\}",
    )
]
_DOMAIN = r"(?:[A-Za-z0-9Ａ-Ｚａ-ｚ０-９－-]++[.．])+[A-Za-zＡ-Ｚａ-ｚ]{2,}"
_MAILBOX = r"[A-Za-z0-9Ａ-Ｚａ-ｚ０-９._%+．＿－-]*"
# These are found by their middle; the second pattern then reads backwards over what stands before it.
_MIDDLES = [
    (re.compile(middle), re.compile(lead))
    for middle, lead in (
        (r"://[!-;=?-~]*", r"[A-Za-z]*"),
        (r"：／／[！-～]*", r"[Ａ-Ｚａ-ｚ]*"),
        (r"\.(?:com|org|net|edu|gov|info|io|dev|jp|uk)/[!-;=?-~]*", r"[A-Za-z0-9.-]*"),
        (rf"@{_DOMAIN}", _MAILBOX),
        (rf"＠{_DOMAIN}", _MAILBOX),
    )
]
_LONGEST_LEAD = 64


def markup_spans(text: str) -> Iterator[tuple[int, int]]:
    for pattern in _PATTERNS:
        for match in pattern.finditer(text):
            yield match.span()
    for middle, lead in _MIDDLES:
        for match in middle.finditer(text):
            start, end = match.span()
            leading = lead.match(text[max(start - _LONGEST_LEAD, 0) : start][::-1])
            yield start - (leading.end() if leading else 0), end
