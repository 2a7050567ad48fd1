"""The title and the running text of Markdown, HTML, Word and PDF, without markup or code."""

import io
import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from selectolax.lexbor import LexborHTMLParser

from yomifuda.files.notes.front_matter import Note, NoteError
from yomifuda.files.notes.programs import Program

MOST_HTML_TAGS = 100_000  # parsing time grows with the square of their nesting
# The parser tries each rule on every line, so those whose sign a note lacks are turned off.
_RULE_SIGNS = {
    "lheading": re.compile(r"[\r\n][ \t>]*+(?:=++|-++)[ \t]*+(?![^\r\n])"),
    "table": re.compile(r"\|"),
    "fence": re.compile("```|~~~"),
    "blockquote": re.compile(">"),
    "html_block": re.compile("<"),
    "heading": re.compile("#"),
    "hr": re.compile("[-*_]"),
    "list": re.compile(r"[-*+.)](?![^ \t\r\n])"),
}
# Syntax of Obsidian, Zenn, Hugo and Jekyll that CommonMark would take for text.
_BLOCK_EXTRAS = re.compile(
    r"\{%-?\s*highlight\b(?:(?!\{%-?\s*highlight\b).)*?endhighlight\s*-?%\}"
    r"|\{\{<\s*highlight\b(?:(?!\{\{<\s*highlight\b).)*?/highlight\s*>\}\}"
    r"|\{\{[^{}]*+\}\}|\{%[^{}]*%\}|^\$\$(?:(?!\$\$|```).)*+\$\$"
    r"|^:{3,}[a-z]*+(?: alert)?|^@\[\w+\]\([^()\n]*+\)",
    re.DOTALL | re.MULTILINE,
)
_INLINE_EXTRAS = re.compile(
    r"(?=[!\[%=*^${]|^)"  # spares most characters a try of each choice
    r"(?:!\[\[[^\[\]\n]*+\]\]|\[![\w-]++\][+-]?|\[\^[^\[\]\s]++\]:?|^\[[ xX]\] |%%[^%]*+%%|==(?=\S)|(?<=\S)=="
    r"|\*\*|(?<!\S)\^[\w-]++$|\$(?=[^\s\d])[ -#%-~]*+(?<=\S)\$|\{#[\w-]++\}|^[\w-]++:: )",
    re.MULTILINE,
)
_LOGSEQ_EXTRAS = re.compile(
    r"^[ \t]*+(?:- )?(?:[^\s:]++::(?: .*)?|:(?:LOGBOOK|END):|(?:CLOCK|SCHEDULED|DEADLINE): .*)\r?$"
    r"|\(\([\da-f-]{36}\)\)|(?<=- )(?:TODO|DOING|DONE|NOW|LATER|WAITING|CANCELL?ED) ",
    re.MULTILINE,
)
# How docx2python marks pictures, links, notes and list items.
_WORD_EXTRAS = re.compile(
    r"----[^\n]*?----|</?(?:a|latex)\b[^<>]*>|^(?:(?:foot|end)note\d+\)|\t*--)\t", re.MULTILINE
)
_WRAP = re.compile(
    r"\n(?<=[ぁ-ヿ々一-鿿]\n)(?=[ぁ-ヺー々一-鿿])"
)  # Japanese wraps anywhere, even inside a word
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]*+\|)?([^\[\]\n]*+)\]\]")
_NOT_PROSE = "script style pre code kbd samp template noscript svg math nav iframe select rt rp".split()
_BLOCKS = (
    "p,div,br,hr,li,dt,dd,td,th,h1,h2,h3,h4,h5,h6,blockquote,section,article,header,footer,aside,"
    "caption,figcaption,summary,address,button"
)
_CODE_TAG = re.compile(r"<(/?)(?:code|kbd|samp|rt|rp|script|style)\b", re.IGNORECASE)


class Prose(NamedTuple):
    title: str
    text: str


def html_prose(source: str) -> Prose:
    if source.count("<") > MOST_HTML_TAGS:
        raise NoteError("files.many_html_tags", most=MOST_HTML_TAGS)
    page = LexborHTMLParser(source)
    page.strip_tags(_NOT_PROSE)
    titles = (node.text() for name in ("title", "h1") for node in page.css(name))
    title = next(filter(None, (" ".join(title.split()) for title in titles)), "")
    for node in page.css(_BLOCKS):
        node.insert_before("\n")
        node.insert_after("\n")
    return Prose(title, _tidy((page.body.text() if page.body else "").splitlines()))


def docx_prose(data: bytes) -> Prose:
    from docx2python import docx2python

    try:
        with docx2python(io.BytesIO(data), duplicate_merged_cells=False) as document:
            return Prose("", _tidy(_WORD_EXTRAS.sub("", document.text).splitlines()))
    except Exception:  # damage surfaces as any error of zip, XML or the library's own lookups
        raise NoteError("files.damaged_document") from None


def pdf_prose(data: bytes) -> Prose:
    from pypdfium2 import PdfDocument, PdfiumError

    try:
        with PdfDocument(data) as document:
            text = "\n".join(page.get_textpage().get_text_bounded() for page in document)
    except PdfiumError:
        raise NoteError("files.damaged_document") from None
    if not text.strip():
        raise NoteError("files.no_text_in_pdf")
    # PDFium marks a word that is hyphenated at a line's end.
    return Prose("", _WRAP.sub("", _tidy(text.replace("\x02", "").splitlines())))


@cache
def _markdown(unused: tuple[str, ...]) -> MarkdownIt:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(list(unused))


def markdown_prose(note: Note) -> Prose:
    """Without a title, a heading that opens the note or is of the first level becomes it."""
    blocks: list[str] = []
    heading, title = "", note.matter.title
    is_logseq = note.has_properties or Program.LOGSEQ in note.program
    source = _LOGSEQ_EXTRAS.sub("", note.body) if is_logseq else note.body
    shows_breaks = is_logseq or note.matter.is_zenn or bool(note.program & (Program.OBSIDIAN | Program.ZENN))
    source = _BLOCK_EXTRAS.sub("", source)
    parser = _markdown(tuple(rule for rule, sign in _RULE_SIGNS.items() if not sign.search(source)))
    for token in parser.parse(source):
        if token.type == "html_block":
            blocks.append(html_prose(token.content).text)
        elif token.type == "inline":
            text = _inline_text(token.children or (), shows_breaks)
            if not title and (heading == "h1" or (heading and not any(blocks))):
                title = text.strip()
            else:
                blocks.append(text)
        heading = token.tag if token.type == "heading_open" else ""
    return Prose(title, _tidy("\n".join(blocks).splitlines()))


def _inline_text(tokens: Iterable[Token], shows_breaks: bool) -> str:
    parts, in_code = [], False
    for token in tokens:
        if token.type == "html_inline":
            if code := _CODE_TAG.match(token.content):
                in_code = not code[1]
            elif token.content.lower().startswith("<br"):
                parts.append("\n\n")
        elif token.type == "text" and not in_code:
            parts.append(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            parts.append("\n" if token.type == "softbreak" and not shows_breaks else "\n\n")
        elif token.type in ("code_inline", "image"):
            parts.append(" ")
    return _WIKI_LINK.sub(r"\1", _INLINE_EXTRAS.sub("", _WRAP.sub("", "".join(parts))))


def _tidy(lines: Iterable[str]) -> str:
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
