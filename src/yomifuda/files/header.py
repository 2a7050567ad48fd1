"""Find the table in the first rows of a grid: its titles, its header, and the rows that only add to that."""

import re
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from yomifuda.core.errors import InputError
from yomifuda.core.names import folded
from yomifuda.files.columns import ID_NAMES, TAGS_NAMES, TEXT_NAMES, TITLE_NAMES, is_free_text, letters
from yomifuda.files.rows import RESULT_COLUMNS, cell_text
from yomifuda.files.source import Source
from yomifuda.messages import Message

NumberedCells = tuple[int, Sequence[object]]  # a line or row number, and its cells
_Cells = dict[int, str]  # the filled cells of a row, by position

ROWS_JUDGED = 40
MOST_TITLE_ROWS = 10
MOST_SUBHEADERS = 3
LONG_HEADING = 12  # letters of Japanese; English takes twice as many

_KNOWN_NAMES = (*TEXT_NAMES, *TITLE_NAMES, *ID_NAMES, *TAGS_NAMES, *RESULT_COLUMNS)
# A number, a date or a serial code, with any unit.
_VALUE = re.compile(
    r"\W*(?:[a-z]{1,3}[_-]?(?=\d\d)|[a-z]_\w*(?=\d)|令和|平成|昭和)?\d[\d\W年月日時分秒円点歳代個件人回tz]*(?:(?:[ap]m|午[前後]|gmt|utc|jst|[(（]?[月火水木金土日]).{0,16})?",
    re.IGNORECASE,
)
_NO_ANSWER = re.compile(r"n/?a|none|null|nan|unknown|anonymous|[無未][回記]..?|不明|匿名|(?:特に)?なし", re.I)
# What stands under a heading and is no name: a survey tool's ids, the kind of a question, or a unit.
_KIND = re.compile(r'\{"\w+":.*\}|\W?(?:(?:open-ended )?response|自由記[述入]|(?:単一|複数)回答)\W?', re.I)
_REMARK = re.compile(rf"{_KIND.pattern}|[(（\[【].{{1,12}}[)）\]】]|[-–—]", re.IGNORECASE)
_REQUEST = re.compile(
    r"(?:お書き|お聞かせ|お答え|お選び|記入|記載|入力|教えて|選んで|答えて|書いて)(?:ください|下さい|願い)|^(?:q|設?質?問)\d"
    r"|^(?:please )?(?:tell|describe|rate|share|explain|select)\b|\b(?:you|your|we|our|us|any\w*)\b.*\?",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    rf"{_REQUEST.pattern}|[?？]|[すう]か[。．]?$|[おご].+(?:ください|下さい)", re.IGNORECASE
)
_SENTENCE = re.compile(r"[。！]|\w \w.* .*\w[.!]$|[がはをにもで].*(?:です|ます|ません|[っしれ]た|ない)$")
_HEADING_WORD = re.compile(
    r"意見|感想|要望|理由|内容|回答|記述|コメント|レビュー|口コミ|テキスト|文章|の声|氏名|名前|日[付時]|タイムスタンプ"
    r"|comment|feedback|review|answer|response|description|message|content|body|sentence|text|^(?:name|date|time)",
    re.IGNORECASE,
)


class Header(NamedTuple):
    position: int | None  # among the rows; None if there is no header
    names: list[str]
    subheaders: Sequence[int] = ()  # the positions of the rows of questions, units or ids
    has_keys: bool = False  # whether the first column holds numbers or dates


def read_header(grid: Sequence[NumberedCells], source: Source) -> Header:
    """`grid` starts with a filled row. If the user gave the header's row, that is the one."""
    position = find_header(grid, source) if source.header_row is None else 0
    places = [place for place in range(position, len(grid)) if _cells(grid[place][1])]
    top, *below = (_cells(grid[place][1]) for place in places)
    is_open = source.header_row is None and not source.is_list
    if source.header_row == 0 or (is_open and _is_data(top, below, source, grid[position][0])):
        width = max(max(_cells(cells), default=0) for _, cells in grid) + 1
        return Header(None, [f"column{n}" for n in range(1, width + 1)] if width > 1 else ["text"])
    count = _count_subheaders(top, below, may_infer=source.header_row is None)
    names = list(map(cell_text, grid[position][1]))
    for row in below[:count]:
        names = _renamed(names, row)
    return Header(position, names, places[1 : count + 1], 0 in _value_columns(below[count:]))


def find_header(grid: Sequence[NumberedCells], source: Source) -> int:
    """The position of the first row that is neither blank nor a title."""
    places = [place for place, (_, cells) in enumerate(grid[: ROWS_JUDGED + 1]) if _cells(cells)]
    rows = [_cells(grid[place][1]) for place in places]
    header = 0
    for later, row in enumerate(rows[: MOST_TITLE_ROWS + 1]):
        is_named, titles = source.is_named_in(row.values()), rows[header:later]
        is_apart = grid[places[later]][0] > grid[places[later - 1]][0] + 1
        if is_named and (is_apart or not later) and all(len(title) == 1 for title in titles):
            return places[later]
        is_heading = is_named or (_is_labels(row) and not _is_remarks(row))
        if (
            later
            and is_heading
            and all(_is_title(t, row, rows[later + 1 :], is_named, is_apart) for t in titles)
        ):
            header = later
            if is_named:
                break
    return places[header] if rows else 0


def is_table(grid: Sequence[NumberedCells], header: Header) -> bool:
    """Unlike a cover's few lines, or its pairs of a label and a value."""
    rows = [row for _, cells in grid[(header.position or 0) + 1 :] if (row := _cells(cells))]
    return len(rows) >= MOST_TITLE_ROWS or sum(len(row) > 2 for row in rows) > 1 or bool(_value_columns(rows))


def is_label(text: str) -> bool:
    return bool(letters(text)) and not _VALUE.fullmatch(text)


def _cells(cells: Sequence[object]) -> _Cells:
    texts = (cell_text(cell)[:300].strip() for cell in cells)
    return {position: text for position, text in enumerate(texts) if text}


def _is_labels(row: _Cells) -> bool:
    labels = list(map(is_label, row.values()))
    return labels[0] and 2 * sum(labels) > len(labels)


def _is_remarks(row: _Cells) -> bool:
    return all(map(_REMARK.fullmatch, row.values()))


def _has(pattern: re.Pattern[str], row: _Cells) -> bool:
    return any(map(pattern.search, row.values()))


def _has_sentence(row: _Cells) -> bool:
    return any(_SENTENCE.search(text) and not _QUESTION.search(text) for text in row.values())


def _value_columns(rows: Sequence[_Cells]) -> set[int]:
    """Those that hold numbers, dates or codes, but for a few cells such as a total's label."""
    columns: dict[int, list[bool]] = {}
    for row in rows:
        for position, text in row.items():
            columns.setdefault(position, []).append(bool(_VALUE.fullmatch(text)))
    return {position for position, values in columns.items() if 3 * sum(values) >= 2 * len(values)}


def _contrasts(row: _Cells, below: Sequence[_Cells]) -> int:
    """How many columns of values have a name in this row. A value in any of them makes it 0."""
    texts = {row[position] for position in _value_columns(below) if position in row}
    names = texts - {text for other in below for text in other.values() if other != row}
    return sum(not _NO_ANSWER.fullmatch(name) for name in names) if all(map(is_label, texts)) else 0


def _is_title(title: _Cells, header: _Cells, below: Sequence[_Cells], is_named: bool, is_apart: bool) -> bool:
    """A title leaves out columns that the table uses, unlike a true header above a row with a stray note."""
    extra = header.keys() - title.keys()
    is_short = len(title) < len(header) and extra != {0}  # pandas gives its index no heading
    is_over_names = all(map(is_label, header.values())) and not _has_sentence(header)
    if title.items() & header.items() and not is_named:  # headings merged over two rows
        return False
    if is_over_names and below and len(header) >= max(2, len(title)) and not _has(_QUESTION, title):
        is_caption = any(text.endswith((":", "：")) or not is_label(text) for text in title.values())
        if _contrasts(header, below) and (is_caption or is_short or is_named or is_apart):
            return True
        if is_caption and (is_named or _has(_HEADING_WORD, header)):
            return True
    is_used = 3 * sum(bool(row.keys() & extra) for row in below) >= max(1, len(below))
    return is_short and is_used and (is_named or len(title) <= max(2, len(header) / 2))


def _is_data(row: _Cells, below: Sequence[_Cells], source: Source, number: int) -> bool:
    """Whether the would-be header is the first document."""
    position, longest = max(row.items(), key=lambda cell: letters(cell[1]))
    is_known = any(folded(text) in (*source.names, *_KNOWN_NAMES) for text in row.values())
    if is_known or not letters(longest) or _contrasts(row, below):
        return False
    values = {place for place in _value_columns(below) if _VALUE.fullmatch(row.get(place, ""))}
    if 0 in values and is_free_text(longest):
        return True
    if _has(_REQUEST, row) or any(_HEADING_WORD.search(t) and not is_free_text(t) for t in row.values()):
        return False
    if 0 in values or _has_sentence(row):
        return True
    if not below:
        return False
    usual = median(letters(other.get(position, "")) for other in below)
    is_long = letters(longest) >= max(usual / 2, LONG_HEADING * (1 + longest.isascii()))
    if len(row) > 1:
        recurs = any(row.items() & other.items() for other in below if other != row)
        return (is_long or is_free_text(longest)) and not _has(_QUESTION, row) and bool(values or recurs)
    if is_free_text(longest) and not _has(_QUESTION, row) and not _has(_HEADING_WORD, row):
        return True
    if is_long or is_free_text(longest):
        raise InputError("files.header_or_document", place=source.place(number), number=number)
    source.add_notice(Message("files.took_as_heading", place=source.place(number), heading=longest))
    return False


def _count_subheaders(top: _Cells, below: Sequence[_Cells], may_infer: bool) -> int:
    count = 0
    for place, row in enumerate(below[:MOST_SUBHEADERS]):
        rest = below[place + 1 :]
        if not rest or not all(is_label(text) or _REMARK.fullmatch(text) for text in row.values()):
            break
        is_remarks = _is_remarks(row) and not _is_remarks(rest[-1])
        if is_remarks and (
            len(row) > 1 or row.keys() <= _value_columns(rest) or any(map(_KIND.fullmatch, row.values()))
        ):
            if place == count or len(row) >= len(top) / 2:  # ids come under the questions
                count = place + 1
        elif may_infer and place == count and _is_subheader(top, row, rest):
            count += 1
    return count


def _lacks_key(row: _Cells, below: Sequence[_Cells]) -> bool:
    """Whether the row has no id or date where the others start with one."""
    has_key = 0 in _value_columns(below) and all(0 in other for other in below)
    return has_key and 0 not in row and not _has(_NO_ANSWER, row)


def _is_subheader(top: _Cells, row: _Cells, below: Sequence[_Cells]) -> bool:
    """An answer may show one of these signs, so it takes two."""
    widest = max(top.keys() | row.keys(), key=lambda place: sum(letters(r.get(place, "")) for r in below))
    text = row.get(widest, "")  # where an answer would be
    is_name = text == top.get(widest) or (_HEADING_WORD.search(text) and not is_free_text(text))
    is_heading = is_name or _QUESTION.search(text) or _REMARK.fullmatch(text)
    if _has_sentence(row) or (text and widest in top and not is_heading):
        return _contrasts(row, below) > 2
    echoes = sum(_bare(text) == _bare(top.get(position, "")) for position, text in row.items())
    signs = (
        _contrasts(row, below),
        echoes if len(row) > 1 else 0,
        any(map(_KIND.fullmatch, row.values())),
        bool(row.keys() - top.keys() - {0}),
        _lacks_key(row, below) or _has(_QUESTION, row),
    )
    return sum(signs) > 1


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", folded(text))


def _renamed(names: Sequence[str], row: _Cells) -> list[str]:
    """A question takes the place of its code, and a part of a question that of its group."""
    names = [*names, *[""] * (max(row) + 1 - len(names))]
    renamed, group = list(names), ""
    for position, name in enumerate(names):
        group, text = name.strip() or group, row.get(position, "")
        is_part = not name.strip() or (position + 1 in row and not names[position + 1].strip())
        if not text or _REMARK.fullmatch(text) or folded(name) in _KNOWN_NAMES:
            continue
        if is_part:
            needs_group = _QUESTION.search(group) or list(row.values()).count(text) > 1
            renamed[position] = f"{group} {text}".strip() if needs_group else text
        elif _QUESTION.search(text) or (0 in row and name.isascii() and len(text) >= len(name)):
            renamed[position] = text
    return renamed
