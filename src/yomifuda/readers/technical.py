"""Which of a collection's terms are technical ones.

A technical term is rare in language at large, far commoner here, repeated where it is used, and a noun in its
own right.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, take_rows
from yomifuda.core.documents import Document
from yomifuda.core.keys import Keys
from yomifuda.readers.familiarity import familiarity
from yomifuda.tagging.default.evidence import Sign, has_sign
from yomifuda.tagging.default.general_words import general_keys
from yomifuda.text.mentions import Mentions
from yomifuda.text.tokens import analyse
from yomifuda.text.vectors import cosines, unit, word_vectors
from yomifuda.text.vocabulary import Vocabulary
from yomifuda.text.words import Kind, Trait

EVERYDAY = 4.3  # in Zipf units: a word that is met this often needs no explaining
_MOST_EXAMINED, _MOST_TERMS, _MOST_ASKED = 20_000, 10_000, 3_000
_UNASKED, _MANY_COMPOUNDS = 0.99, 4
_SHAPE = re.compile(r"(?![ーァィゥェォッャュョン々])[^\W\d_][\w +#./・-]{0,38}[\w+#]")
# Grammar makes these of any word: 本例 and 両社 point at something; 持ち直し and 厳しさ are no nouns.
_DERIVED = re.compile(r"^[本当同両全他自各来今][一-鿿]$|[一-鿿][ぁ-ゖ]+$|[さ々]$")
_FILE_OR_NAME = re.compile(r"^[a-z].*\.|^[A-Z][a-z]+ [A-Z][a-z]+$")
_GIVEN_NAMES = "John Mary David Sarah Michael Emily Robert Laura".split()
_LIKE_A_NAME = 0.3
_NOUN_SIGNS = Sign.THEME, Sign.SUBJECT, Sign.OBJECT, Sign.OWNER, Sign.AFTER_ARTICLE


class Jargon(NamedTuple):
    """By term."""

    scores: Floats  # above 0 for a technical term; from 1, it is fit to ask about
    familiarity: Floats  # NaN where it was not looked up


class _Usage(NamedTuple):
    """By term. All but the first count documents."""

    uses: Floats  # as a whole term
    documents: Floats
    alone: Floats  # no part of a longer compound
    as_noun: Floats
    as_predicate: Floats
    titled: Floats


def find_jargon(vocabulary: Vocabulary, shards: Iterable[Mentions], listed: Keys) -> Jargon:
    """`listed` holds the keys of the user's own terms, whose familiarity is wanted whatever they score."""
    usage, spellings = _usage(shards, len(vocabulary)), vocabulary.spellings
    jargon = Jargon(np.zeros(len(vocabulary), np.float32), np.full(len(vocabulary), np.nan, np.float32))
    # A word of many compounds, as 膿瘍 is of 肝膿瘍, may seldom stand alone.
    is_used = (usage.uses > 1) | ((usage.uses > 0) & (usage.documents >= _MANY_COMPOUNDS))
    examined = np.flatnonzero(is_used & ~np.isin(vocabulary.keys, general_keys()))
    examined = examined[np.argsort(-(usage.alone * usage.uses)[examined], kind="stable")[:_MOST_EXAMINED]]
    examined = examined[[_SHAPE.fullmatch(spellings[term]) is not None for term in examined.tolist()]]
    names = [spellings[term] for term in examined.tolist()]
    looked_up = np.setdiff1d(np.append(examined, vocabulary.find(listed)), [-1])
    language = _language_of(spellings, usage.uses)
    jargon.familiarity[looked_up] = familiarity([spellings[term] for term in looked_up.tolist()], language)
    if not names:
        return jargon
    worth = _worth(names, take_rows(usage, examined), jargon.familiarity[examined], usage.uses.sum())
    order = np.argsort(-worth, kind="stable")
    worth[order[_MOST_ASKED:]] *= _UNASKED / max(worth[order[_MOST_ASKED:]].max(initial=0), _UNASKED)
    worth[order[_MOST_TERMS:]] = 0
    jargon.scores[examined] = np.maximum(worth, 0)
    return jargon


def load_tables(vocabulary: Vocabulary, document_frequency: Ints) -> None:
    """Load the table that `find_jargon` will probably need."""
    familiarity([], _language_of(vocabulary.spellings, document_frequency.astype(np.float64)))


def _language_of(spellings: Sequence[str], uses: Floats) -> str:
    """That of the readers. Japanese technical writing may well have more English terms than Japanese ones."""
    is_japanese = np.array([max(spelling, default="") >= "ぁ" for spelling in spellings], np.bool_)
    return "ja" if uses[is_japanese].sum() > uses.sum() / 5 else "en"


def _usage(shards: Iterable[Mentions], size: int) -> _Usage:
    totals = np.zeros((len(_Usage._fields), size))
    for shard in shards:
        evidence, is_alone = shard.evidence, shard.counts > 0
        columns = [shard.counts, np.ones_like(is_alone), is_alone]
        if evidence.shape[1]:
            signs = _NOUN_SIGNS, (Sign.AS_VERB, Sign.AS_ADJECTIVE), (Sign.TITLE,)
            columns += [np.any([has_sign(evidence, sign) for sign in each], axis=0) for each in signs]
        else:  # the published methods note only counts
            columns.append(is_alone)
        for total, column in zip(totals, columns, strict=False):
            np.add.at(total, shard.terms, column.astype(np.float64))
    return _Usage(*totals)


def _worth(names: Sequence[str], usage: _Usage, familiar: Floats, all_uses: float) -> Floats:
    tokens = analyse([Document(name) for name in names])
    firsts, lasts = tokens.field_offsets[1:-1:2], tokens.field_offsets[2::2] - 2
    latin, joins = tokens.has(Trait.LATIN), lasts - firsts
    # A compound may be rare only because it is long. Its rarest word says whether a reader would stumble.
    is_phrase = joins > 0
    rarest = familiar + 0.7 * joins * (familiar > 1)

    keyness = np.log10(np.maximum(usage.uses, usage.documents) / all_uses) + 8.5 - rarest
    repeats = np.log((usage.uses + 1) / (usage.alone + 1))
    worth: Floats = 0.7 * np.minimum(EVERYDAY - rarest, 2) + 0.5 * np.clip(keyness - 1, -2, 1.5)
    worth += 0.3 * np.log(np.minimum(usage.alone, 10) / 3) + 0.5 * (usage.titled > 0)
    worth += np.where(is_phrase, 0.7, 0.3) * np.minimum(repeats, 1.2) - 0.3 * np.maximum(joins - 1, 0)
    worth -= (usage.as_predicate + 0.8 * (usage.documents - usage.alone)) / usage.documents
    worth -= 0.8 * np.maximum(0.6 - usage.as_noun / usage.documents, 0)

    is_loose = (
        tokens.are(Kind.CODE)
        | tokens.are(Kind.TIME)
        | (tokens.are(Kind.NAME) & ~latin & ~tokens.has(Trait.UNKNOWN))
    )
    is_loose |= (tokens.are(Kind.NUMBER) | tokens.are(Kind.ADVERB) | tokens.are(Kind.VERB)) & ~latin
    is_no_term = np.bincount(tokens.documents[is_loose], minlength=len(names)) > 0
    is_no_term |= tokens.are(Kind.SUFFIX)[firsts] | (tokens.are(Kind.QUALITY)[lasts] & ~is_phrase)
    is_no_term |= np.isin(tokens.keys[lasts], general_keys()) & ~tokens.are(Kind.SUFFIX)[lasts]
    is_no_term |= (familiar >= EVERYDAY) | _are_people(names) | _are_misspelt(names, usage.uses, familiar)
    worth[is_no_term | _matches(_DERIVED, names)] = 0

    # A question must be clear on its own: a term that several documents use as a noun, and dwell on.
    is_doubtful = (
        (usage.alone < 3)
        | (usage.as_noun < usage.documents / 4)
        | (np.strings.str_len(names) < 3) & latin[firsts]
    )
    is_doubtful |= (rarest > 3) & (repeats < 0.4) & (usage.titled == 0)
    return np.where(is_doubtful | _matches(_FILE_OR_NAME, names), _UNASKED * np.tanh(worth), worth)


def _matches(pattern: re.Pattern[str], names: Sequence[str]) -> Bools:
    return np.array([pattern.search(name) is not None for name in names], np.bool_)


def _are_people(names: Sequence[str]) -> Bools:
    """Capitalised words whose first is used like a given name. Sudachi marks Japanese names itself."""
    found = np.array([name.istitle() and " " in name for name in names])
    if found.any():
        vectors, _ = word_vectors([names[place].split()[0] for place in np.flatnonzero(found).tolist()])
        usual = unit(word_vectors(_GIVEN_NAMES)[0].sum(axis=0, keepdims=True))
        found[found] = cosines(vectors, usual)[:, 0] > _LIKE_A_NAME
    return found


def _are_misspelt(names: Sequence[str], uses: Floats, familiar: Floats) -> Bools:
    """A word that no list has, one letter away from a term that is used ten times as often."""

    def forms(name: str) -> list[str]:
        return [name[:place].lower() + name[place + 1 :].lower() for place in range(len(name) + 1)]

    most: dict[str, float] = {}
    for place in np.flatnonzero(uses >= 20).tolist():
        most |= {form: max(uses[place], most.get(form, 0)) for form in forms(names[place])}
    return np.array(
        [
            len(name) > 5
            and known < 2
            and count < 5
            and any(most.get(form, 0) >= 10 * count for form in forms(name))
            for name, count, known in zip(names, uses.tolist(), familiar.tolist(), strict=True)
        ]
    )
