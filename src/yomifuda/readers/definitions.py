"""Where documents say what a term is, or give it a second name. Found once, as they are indexed."""

import math
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Ints, before
from yomifuda.core.keys import Keys
from yomifuda.readers import defining_rules as rules
from yomifuda.readers.definition_index import Definitions, Form, loan_number
from yomifuda.text.characters import Script
from yomifuda.text.english_rules import FUNCTION_WORDS
from yomifuda.text.sentences import SENTENCE_END
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import NOUNS, Kind, Trait, Word, kind_table

Span = tuple[int, int]  # among the normalised characters

_WORTH = {
    Form.ROLE: 1.0,
    Form.EXPANSION: 3.0,
    Form.APPOSITION: 3.5,
    Form.NAMING: 3.5,
    Form.OPENING: 3.5,
    Form.ENTRY: 4.5,
    Form.CLASS: 4.5,
    Form.MEANING: 5.0,
}
_OWN_PAGE, _INTRODUCED = 2.0, 1.0  # added on the term's own page; after its heading, or where it is stressed
_OPENING = 400  # characters at the start of a text
_CURT_BYTES = 70  # a shorter sentence names a kind of thing, and little more
_SHORTEST, _LONGEST = 12, 400  # characters in a sentence
_LONGEST_HEADING, _SUBJECT_WORDS = 40, 14
_IDEAL_BYTES = 160  # in UTF-8, in which Japanese and English say about as much
_MOST_EXAMPLES = 20
_REACH = 90  # characters before a cue in which a term is looked for
_FULL_LINE = range(50, 100)  # the lengths at which text is wrapped
_RATES = kind_table(Kind.QUALITY, Kind.ADJECTIVE, Kind.TIME, Kind.NUMBER)
_ENDS_TERM = kind_table(*NOUNS, Kind.SUFFIX)


class _Found(NamedTuple):
    term: Span
    form: Form
    quote: Span = (0, 0)
    synonym: Span = (0, 0)
    is_introduced: bool = False


def spells_out(full: str, short: str) -> int | None:
    """Where in `full` the words begin that `short` abbreviates, if it does. They run to the end."""
    if not rules.ABBREVIATION.fullmatch(short):
        return None
    capitals = [letter for letter in short if letter.isupper()]
    words = list(re.finditer("[A-Z]+(?![a-z])|[A-Za-z][a-z']*", full))[-len(capitals) - 3 :]
    if not words or words[-1].end() < len(full):
        return None
    # By initials if they will do, and else by any letters: Hypertext Markup Language.
    for by_initials in (True, False):
        for first in reversed(range(len(words) - 1)):
            phrase = full[words[first].start() :]
            letters = iter(("".join(word[0][0] for word in words[first:]) if by_initials else phrase).upper())
            opens = phrase[0].upper() == capitals[0] and words[first][0] not in FUNCTION_WORDS
            if opens and all(letter in letters for letter in capitals):
                return words[first].start() if re.fullmatch(r"[\w\s,'&/-]+", phrase) else None
    return None


def find_definitions(tokens: Tokens) -> Definitions:
    reader = _Reader(tokens)
    finders = (
        reader.titles,
        reader.subjects,
        reader.entries,
        reader.namings,
        reader.appositions,
        reader.brackets,
    )
    found = [each for find in finders for each in find()]
    spans = np.array([(*each.term, *each.synonym, *each.quote) for each in found], np.int64).reshape(-1, 6)
    keys, synonyms = reader.keys_of(spans[:, 0], spans[:, 1]), reader.keys_of(spans[:, 2], spans[:, 3])
    forms, characters = np.array([each.form for each in found], np.uint8), tokens.characters
    fields = np.searchsorted(characters.offsets, spans[:, 0], "right") - 1
    documents, has_quote = fields >> 1, (spans[:, 5] > 0) & (fields & 1 == 1)

    places = list(zip(documents.tolist(), keys.tolist(), strict=True))
    titled = {place for place, each in zip(places, found, strict=True) if each.form == Form.TITLE}
    is_own = np.array([place in titled for place in places], np.bool_)
    depths = spans[:, 4] - characters.offsets[fields]
    opens_own_page = is_own & (depths < _OPENING)
    forms[opens_own_page & (forms == Form.ROLE)] = Form.OPENING
    worth = np.array([_WORTH.get(form, 0) for form in forms.tolist()], np.float32)
    worth += _INTRODUCED * np.array([each.is_introduced for each in found])
    worth -= (
        (forms != Form.EXPANSION) * np.array([_misfit(reader.text[slice(*each.quote)]) for each in found]) / 2
    )
    worth += _OWN_PAGE * (is_own & (forms != Form.EXPANSION)) * np.where(opens_own_page, 1, 0.25)
    worth -= np.where(opens_own_page, 0.6, 0.1) * np.log1p(np.maximum(depths, 0) / 100)

    origins = characters.original_offsets[fields]
    starts = np.where(has_quote, characters.origins[spans[:, 4]] - origins, 0)
    ends = np.where(has_quote, characters.origin_ends[spans[:, 5] - 1] - origins, 0)
    kept = (keys != 0) & (opens_own_page | (forms != Form.OPENING)) & ~characters.is_markup[spans[:, 0]]
    loans = np.zeros(len(found), np.int32)
    loans[kept] = [loan_number(reader.text[start:end]) for start, end in spans[kept, :2].tolist()]
    columns = keys, loans, synonyms, documents, forms, starts, ends, worth * has_quote
    return Definitions(*(column[kept] for column in columns))


def best_example(text: str, uses: Sequence[Span]) -> tuple[float, str]:
    """Of the sentences with these uses of a term, the one that shows most of it, and a score to compare."""

    def scored(start: int, end: int) -> tuple[float, str]:
        first, last = max(start - _LONGEST // 2, 0), end + _LONGEST // 2
        opening = max((stop.end() for stop in SENTENCE_END.finditer(text, first, start)), default=first)
        closing = SENTENCE_END.search(text, end, last)
        sentence = " ".join(text[opening : closing.end() if closing else last].split())
        normal = unicodedata.normalize("NFKC", sentence)
        worth = 2 * normal.endswith(("。", ".")) + rules.stands_alone(normal) - _misfit(sentence)
        worth += start - opening < _SHORTEST and bool(rules.SUBJECT.match(normal))
        worth -= 2 * bool(rules.JOINED.search(text[start - 1 : start] + text[end : end + 1]))
        return worth - 2 * bool(rules.CODE.search(normal)), sentence

    return max((scored(*use) for use in uses[:_MOST_EXAMPLES]), key=lambda each: each[0])


def _misfit(quote: str) -> float:
    """From 0, for a length that says enough and no more, to 3."""
    size = len(quote.encode(errors="replace"))
    return min(abs(math.log((size + 1) / _IDEAL_BYTES)), 1) + 2 * (size < _CURT_BYTES)


class _Reader:
    """The rules, applied to the sentences of some tokens."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens, self.text = tokens, tokens.characters.text
        self._bounds: list[int] = [0, *_sentence_ends(tokens).tolist()]

    def keys_of(self, starts: Ints, ends: Ints) -> Keys:
        """0 for a stretch that cuts a word, or is no noun phrase."""
        tokens = self._tokens
        firsts, lasts = np.searchsorted(tokens.starts, starts), np.searchsorted(tokens.ends, ends)
        is_term = (tokens.starts[firsts] == starts) & (tokens.ends[lasts] == ends)
        is_term &= _ENDS_TERM[tokens.kinds[lasts]] & (tokens.kinds[firsts] != Kind.FUNCTION)
        return np.where(is_term, tokens.chain.between(firsts, lasts + 1), np.uint64(0))

    def _sentence_at(self, position: int) -> Span:
        number = bisect_right(self._bounds, position)
        return self._bounds[number - 1], self._bounds[number]

    def _quote(self, sentence: Span) -> Span | None:
        """The sentence without the space around it, if it can stand alone."""
        if sentence[1] - sentence[0] > _LONGEST:
            return None
        text = self.text[slice(*sentence)].rstrip("\0")
        start, end = sentence[0] + len(text) - len(text.lstrip()), sentence[0] + len(text.rstrip())
        return (start, end) if end - start >= _SHORTEST and rules.stands_alone(text.strip()) else None

    def _named(self, match: re.Match[str], form: Form, quote: Span, is_introduced: bool) -> Iterator[_Found]:
        """The term of a match, and the abbreviation or full name in a bracket after it."""
        yield _Found(match.span("term"), form, quote, is_introduced=is_introduced)
        term, aside = match["term"], match["aside"]
        if aside and (form == Form.TITLE or _is_abbreviated(term, aside) or _is_abbreviated(aside, term)):
            yield _Found(match.span("aside"), form, quote, is_introduced=is_introduced)

    def titles(self) -> Iterator[_Found]:
        offsets = self._tokens.characters.offsets.tolist()
        for start, end in zip(offsets[::2], offsets[1::2], strict=False):
            if end - start > 1 and (match := rules.TITLE.fullmatch(self.text, start, end - 1)):
                yield from self._named(match, Form.TITLE, (0, 0), False)

    def subjects(self) -> Iterator[_Found]:
        text, bounds, offsets = self.text, self._bounds, self._tokens.characters.offsets
        numbers, starts = _with_subject_cue(self._tokens, np.array(bounds))
        has_title = np.diff(offsets)[np.searchsorted(offsets, starts, "right") - 1 & ~1] > 1
        # An `OPENING` counts only on its term's own page, so it is not looked for where there is no title.
        for number, may_open in zip(numbers.tolist(), has_title.tolist(), strict=True):
            start, end = bounds[number], bounds[number + 1]
            if not (match := rules.SUBJECT.match(text, start, end)):
                continue
            predicate, line_before = self._line(match.end(), end), text[bounds[max(number - 1, 0)] : start]
            is_introduced = bool(match["marks"]) or _is_heading(line_before, match["term"])
            # "The team is a ..." and XのYは speak of one in particular, unless the page introduces it.
            is_particular = match["owner"] or (match["article"] in ("The", "the") and match["term"].islower())
            has_colon = predicate.lstrip().startswith(":")
            if is_particular and not (is_introduced or may_open or has_colon):
                continue
            form = self._form_of(predicate, match.end())
            if form is None and has_colon:
                yield _Found(match.span("term"), Form.LABEL)
            if form is not None and is_particular and not is_introduced:
                form = Form.OPENING
            elif form is None and is_introduced and not predicate.startswith((" is ", " are ")):
                form = Form.ROLE if rules.STATEMENT.match(predicate) else None
            elif form is None and may_open and text.find("\0", max(start - _OPENING, 0), start) >= 0:
                form = Form.OPENING if rules.STATEMENT.match(predicate) else None
            if form is not None and (quote := self._quote((start, end))):
                yield from self._named(match, form, quote, is_introduced)

    def entries(self) -> Iterator[_Found]:
        """A term on a line of its own, and a description under it."""
        text, bounds = self.text, self._bounds
        for start, middle, end in zip(bounds, bounds[1:], bounds[2:], strict=False):
            if not 2 < middle - start < _LONGEST_HEADING or text[middle - 1] != "\n":
                continue
            heading = text[start - 1] in "\n\0" and rules.HEADING.fullmatch(text, start, middle)
            if heading and (quote := self._quote((middle, end))):
                line = self._line(*quote)
                match = (rules.JAPANESE_ENTRY if rules.is_japanese(line) else rules.ENGLISH_ENTRY).match(line)
                is_item = " - " in line or ":" in line  # of a list, with a term of its own
                if match and line[-1] in "。." and not is_item and not self._assesses(match, quote[0]):
                    yield from self._named(heading, Form.ENTRY, quote, False)

    def _line(self, start: int, end: int) -> str:
        return self.text[start:end].rstrip("\0").replace("\n", " ").rstrip()

    def _form_of(self, predicate: str, start: int) -> Form | None:
        is_japanese = rules.is_japanese(predicate)
        if is_japanese and not rules.JAPANESE_HINT.search(predicate):
            return None
        for form, pattern in rules.JAPANESE_PREDICATES if is_japanese else rules.ENGLISH_PREDICATES:
            if match := pattern.match(predicate):
                return None if self._assesses(match, start) else form
        return None

    def _assesses(self, match: re.Match[str], offset: int) -> bool:
        """Whether the head of a description rates a thing, as 重要 does, and names no kind."""
        if "head" not in match.re.groupindex:
            return False
        kind = self._tokens.kinds[bisect_left(self._tokens.ends, offset + match.end("head"))]
        return bool(_RATES[kind]) or bool(rules.ASSESSMENT.search(match["head"]))

    def namings(self) -> Iterator[_Found]:
        for cue in rules.NAMING_CUE.finditer(self.text):
            if quote := self._quote(self._sentence_at(cue.start())):
                match = rules.NAMED.search(self.text, quote[0] + _SHORTEST, cue.start())
                if match:
                    yield from self._named(match, Form.NAMING, quote, False)
        for match in _matches(rules.CALLED, self.text):
            quote = self._quote(self._sentence_at(match.start()))
            if quote and match.start() - quote[0] > 2 * _SHORTEST:
                yield from self._named(match, Form.NAMING, quote, False)

    def appositions(self) -> Iterator[_Found]:
        text = self.text
        for cue in _matches(rules.APPOSITION_CUES, text):
            if quote := self._quote(self._sentence_at(cue.start())):
                match = rules.APPOSED.search(text, max(quote[0], cue.start() - _REACH), cue.start())
                if match and not rules.OPENS_WITH_PREPOSITION.match(text, quote[0], cue.start()):
                    yield from self._named(match, Form.APPOSITION, quote, False)
        for match in rules.JAPANESE_APPOSITION.finditer(text):
            if quote := self._quote(self._sentence_at(match.start())):
                described = rules.APPOSED_CLASS.search(text, quote[0], match.start())
                if described and not self._assesses(described, 0):
                    yield from self._named(match, Form.APPOSITION, quote, False)

    def brackets(self) -> Iterator[_Found]:
        for bracket in rules.BRACKET.finditer(self.text):
            inner, opening = bracket["term"], bracket.start()
            reach = max(self._sentence_at(opening)[0], opening - _REACH)
            lead = self.text[reach:opening].rstrip()
            if (start := spells_out(lead, inner)) is not None:
                outer = reach + start, reach + len(lead)
            elif word := rules.BEFORE_BRACKET.search(self.text, reach + lead.rfind(" ") + 1, opening):
                outer = word.span("term")
            else:
                continue
            name, quote = self.text[slice(*outer)], (outer[0], bracket.end())
            if _is_abbreviated(name, inner) or (bracket["says"] and len(inner) < len(name)):
                yield _Found(bracket.span("term"), Form.EXPANSION, quote, outer)
            elif _is_abbreviated(inner, name):
                yield _Found(outer, Form.EXPANSION, quote, bracket.span("term"))
            elif name.isascii() != inner.isascii():
                yield _Found(outer, Form.SYNONYM, synonym=bracket.span("term"))


def _matches(patterns: Sequence[re.Pattern[str]], text: str) -> Iterator[re.Match[str]]:
    return (match for pattern in patterns for match in pattern.finditer(text))


def _is_heading(line: str, term: str) -> bool:
    is_possible = len(line) < _LONGEST_HEADING + len(term) and term.casefold() in line.casefold()
    heading = rules.HEADING.fullmatch(line) if is_possible else None
    return bool(heading and heading["term"].casefold() == term.casefold())


def _is_abbreviated(full: str, short: str) -> bool:
    if not rules.is_japanese(full):
        return spells_out(full, short) == 0
    # Letters cannot be checked against Japanese. After a short name or a loanword, a bracket as often holds
    # an instance: 形式(JSON), データベース(DB).
    is_long = len(full) > len(short) and "一" <= full[-1] <= "鿿"
    return bool(rules.ABBREVIATION.fullmatch(short)) and (is_long or len(full) > 2 * len(short) + 1)


def _is_subject_cue(word: Word) -> bool:
    return word.lemma in rules.SUBJECT_CUES


def _with_subject_cue(tokens: Tokens, bounds: Ints) -> tuple[Ints, Ints]:
    """The numbers and starts of the few sentences that are worth matching for a subject, or for a label."""
    cues = np.flatnonzero(tokens.lexicon.derived(_is_subject_cue, np.bool_).take(tokens.words))
    numbers = np.searchsorted(bounds, tokens.starts[cues], "right") - 1
    is_early = cues - np.searchsorted(tokens.starts, bounds[numbers]) < _SUBJECT_WORDS
    lengths = bounds[numbers + 1] - bounds[numbers]
    numbers = np.unique(numbers[is_early & (lengths >= _SHORTEST // 2) & (lengths <= _LONGEST)])
    return numbers, bounds[numbers]


def _sentence_ends(tokens: Tokens) -> Ints:
    """After each stop, but for a line break within a sentence."""
    characters, stops = tokens.characters, np.flatnonzero(tokens.are(Kind.STOP))
    codes, starts = characters.codes, tokens.starts[stops]
    breaks = np.flatnonzero(codes[starts] == ord("\n"))
    at, previous = starts[breaks], stops[breaks] - 1
    lengths, following = at - before(at), codes[at + 1]
    is_latin = tokens.traits[previous] & Trait.LATIN.value != 0
    is_full = (lengths >= _FULL_LINE.start) & (lengths < _FULL_LINE.stop)
    is_wrap = is_latin & (is_full | (tokens.kinds[previous] == Kind.FUNCTION))
    is_wrap |= np.isin(codes[at - 1], [ord(mark) for mark in ",、は"]) & (codes[at - 2] != ord("と"))
    is_wrap |= (codes[at - 1] == ord(")")) & (following >= ord("a")) & (following <= ord("z"))
    is_wrap &= (characters.scripts[at + 1] >= Script.DIGIT.value) | (following == ord("("))
    # Nor does a dot end one in "the .gov domain" or "U.S. Forest Service".
    dots = np.flatnonzero(codes[starts] == ord("."))
    at = starts[dots]
    is_inner = (codes[at - 1] == ord(" ")) & (characters.scripts[at + 1] == Script.LETTER.value)
    is_inner |= (codes[at - 2] == ord(".")) & (characters.scripts[at - 1] == Script.LETTER.value)
    ends: Ints = np.delete(tokens.ends[stops], np.append(breaks[is_wrap], dots[is_inner]))
    return ends
