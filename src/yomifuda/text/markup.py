"""Stretches of text that are not prose: addresses, code blocks and markup. They are never terms."""

import html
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
        r"`(?<![`A-Za-z]`)[ -_a-~]++`(?!`)",  # only ASCII, as faces have backquotes too: (´・ω・`)
        r"!\[[^\[\]\n\0]*+\](?=\()",
        r"~~~(?<![^\n\0]~~~)[^\0]*?\n~~~",
        r"<(?i:(script|style|pre|code|kbd|samp|rt|rp)\b[^<>\0]*>(?:(?!<\1)[^\0])*?</\1>)",
        r"<!--(?:(?!<!--)[^\0])*?-->",
        r"</?[A-Za-z][\w:-]*+(?:\s+[\w:@.-]++(?:=(?:\"[^\"<>\0]*+\"|'[^'<>\0]*+'|[^\s<>\0]++))?)*+\s*/?>",
        r"<(?:!(?i:doctype)|\?xml)[^<>\0]*+>",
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
_INLINE_TAG = re.compile(
    r"</?(?i:a|b|big|del|em|font|i|ins|mark|s|small|span|strong|u|wbr)(?:\s[^<>\0]*+)?/?>"
)
_LINE_TAG = re.compile(r"</?(?i:br|p|div|li|tr|td|th|h[1-6])(?:\s[^<>\0]*+)?/?>")
_EMPHASIS = re.compile(r"\*\*(?=[^\s*])[^*\n\0]++\*\*")
_ENTITY = re.compile(r"&#?[0-9A-Za-z]{2,8};")


def markup_spans(text: str) -> Iterator[tuple[int, int]]:
    for pattern in _PATTERNS:
        for match in pattern.finditer(text):
            yield match.span()
    for middle, lead in _MIDDLES:
        for match in middle.finditer(text):
            start, end = match.span()
            leading = lead.match(text[max(start - _LONGEST_LEAD, 0) : start][::-1])
            yield start - (leading.end() if leading else 0), end


def rendered_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """Markup within prose, with the character, if any, that a reader sees in its place."""
    for pattern, shown in ((_INLINE_TAG, ""), (_LINE_TAG, "\n")):
        for match in pattern.finditer(text):
            yield *match.span(), shown
    for match in _EMPHASIS.finditer(text):
        yield match.start(), match.start() + 2, ""
        yield match.end() - 2, match.end(), ""
    for match in _ENTITY.finditer(text):
        shown = html.unescape(match[0])
        yield *match.span(), shown if len(shown) == 1 else " "
