"""What each clause says, in a form that can be counted, and of what: 配送 is 遅い."""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, before, distinct, group_starts, take_rows
from yomifuda.core.keys import Keys, salted
from yomifuda.text.characters import keys_of
from yomifuda.text.compounds import find_compounds
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import Kind, Trait, Word
from yomifuda.themes.cues import Cue, Units, cross
from yomifuda.themes.tone import MILD, Judged

_NEGATED, _ABSENT, _TOO, _EASY, _HARD, _PASSIVE = (1 << bit for bit in range(6))
_SPELLINGS = {
    **dict.fromkeys(["いい", "よい"], "良い"),
    **dict.fromkeys(["綺麗", "奇麗", "キレイ"], "きれい"),
    **{"美味しい": "おいしい", "無い": "ない", "出来る": "できる", "大きな": "大きい", "小さな": "小さい"},
    **{
        "有る": "ある",
        "ござる": "ある",
        "いたす": "する",
        "わかる": "分かる",
        "可愛い": "かわいい",
        "つく": "付く",
    },
}
_A_ROW = dict(zip("うくぐすつぬぶむる", "わかがさたなばまら", strict=True))
_I_ROW = dict(zip("うくぐすつぬぶむる", "いきぎしちにびみり", strict=True))


class _Sayings(NamedTuple):
    """Whatever a clause could be summed up by. Positions are among the units."""

    heads: Ints
    firsts: Ints
    lasts: Ints
    shapes: Ints
    subjects: Ints  # -1 for none


def find_phrases(
    tokens: Tokens, units: Units, judged: Judged, is_set_aside: Bools, firsts: Ints, tones: Ints
) -> tuple[Keys, Ints, dict[int, str]]:
    """For the clauses that open at these units: each one's phrase and subject, and the phrases' texts.

    A word that gives the clause its tone comes first, then one with a subject, then the earlier.
    """
    is_verdict = (np.abs(judged.scores) >= MILD) & ~units.have(Cue.GOOD_SIGN) | units.have(Cue.WISH)
    is_verdict &= ~units.are(Kind.SYMBOL) & ~tokens.is_markup[units.firsts]
    found = (
        _japanese(tokens, units, judged.is_negated, is_verdict),
        _english(units, judged.is_negated, is_verdict),
    )
    sayings = _Sayings(*map(np.concatenate, zip(*found, strict=True)))
    clauses = np.searchsorted(firsts, sayings.heads, side="right") - 1
    signs = np.where(units.have(Cue.WISH), -1, np.sign(judged.scores) * is_verdict)[sayings.heads]
    sayings.subjects[np.searchsorted(firsts, sayings.subjects, side="right") - 1 != clauses] = -1
    ranks = 2 * (signs != 0) + (sayings.subjects >= 0)
    order = np.lexsort((sayings.heads, -ranks, clauses))
    order = order[(((signs == 0) | (signs == tones[clauses])) & ~is_set_aside[sayings.heads])[order]]
    best = order[group_starts(clauses[order])]

    phrases, subjects = np.zeros(len(firsts), np.uint64), np.full(len(firsts), -1)
    phrases[clauses[best]], texts = _spell_each(tokens, units, take_rows(sayings, best))
    subjects[clauses[best]] = np.append(units.ends - 1, -1)[sayings.subjects[best]]
    return phrases, subjects, texts


def subject_terms(tokens: Tokens, subjects: Ints, listed: ListedTerms) -> tuple[Keys, Keys]:
    """The key of the term at each of these tokens, and of its last word: 運転音 is a kind of 音. Else 0."""
    compounds = find_compounds(tokens, listed)
    places = np.searchsorted(compounds.ends, subjects, side="right")
    found = np.flatnonzero(np.append(compounds.firsts, len(tokens))[places] <= subjects)
    terms = take_rows(compounds, places[found])
    lasts = terms.ends - 1
    has_head = (lasts > terms.firsts) & ~terms.is_listed & (tokens.kinds[lasts] >= Kind.SUFFIX)
    keys, heads = np.zeros((2, len(subjects)), np.uint64)
    keys[found], heads[found[has_head]] = terms.keys, tokens.keys[lasts[has_head]]
    return keys, heads


def _japanese(tokens: Tokens, units: Units, negated: Bools, is_verdict: Bools) -> _Sayings:
    nouns, marks, light = units.are_nouns, units.have(Cue.SUBJECT), units.have(Cue.LIGHT)
    is_noun_verb = units.are(Kind.VERBAL, Kind.QUALITY) & after(light)  # 充電できない
    describes = units.are(Kind.ADJECTIVE) | units.are(Kind.QUALITY) & ~after(nouns | marks)
    is_empty = units.have(Cue.EMPTY) & ~(negated & before(marks))  # 説明書がありません says something
    is_empty |= units.have(Cue.NONE) & ~before(marks) | before(is_noun_verb) | units.have(Cue.DEGREE)
    says = (describes | units.are(Kind.VERB) | is_noun_verb) & ~is_empty & ~tokens.is_markup[units.firsts]
    is_stress = units.end_in("く") & after(is_verdict) & units.have(Cue.MORE)  # すごく遅い
    is_verdict = is_verdict & ~before(is_noun_verb) & ~units.have(Cue.DEGREE)
    is_verdict &= ~(nouns & after(marks & after(units.have(Cue.ABLE))))  # 掃除もできない
    heads = np.flatnonzero((says & ~is_stress | is_verdict) & ~units.is_latin)

    # A wish is told with what is wished for: 改善してほしい.
    ends_wish = units.have(Cue.WISH)[heads] & (tokens.kinds[units.firsts[heads]] == Kind.FUNCTION.value)
    ends_wish &= before(units.kinds)[heads] != Kind.STOP.value
    firsts, lasts = heads - ends_wish, heads + is_noun_verb[heads]
    firsts -= ends_wish & light[firsts] & (is_noun_verb | describes)[firsts - 1]

    endings = units.cues[lasts + 1]
    shapes = negated[lasts] * _NEGATED
    for cue, shape in {Cue.TOO: _TOO, Cue.EASY: _EASY, Cue.HARD: _HARD, Cue.PASSIVE: _PASSIVE}.items():
        has_ending = endings & cue != 0
        shapes[has_ending] = shape | negated[lasts[has_ending] + 1] * _NEGATED
    shapes |= (nouns[lasts] & (endings & Cue.COPULA == 0) & ~units.end_in("で")[lasts + 1]) * _ABSENT

    earlier = cross(firsts - 1, units.have(Cue.DEGREE) | is_stress | units.end_in("、"), -1)
    is_marked = (marks | units.end_in("の"))[earlier] & (nouns & ~is_verdict)[earlier - 1]
    is_bare = nouns[earlier] & (earlier == firsts - 1) & describes[heads]  # コスパ最高
    later = cross(lasts + 1, units.have(Cue.COPULA | Cue.NONE | Cue.SUBJECT) | units.are(Kind.PREFIX))
    is_before = describes[heads] & nouns[later] & units.end_in("いな御おご")[later - 1]  # 静かな音
    is_before &= ~(is_marked & units.end_in("がの")[earlier])  # 音が静かな製品
    subjects = np.select(
        [is_before, is_marked, is_bare, is_noun_verb[heads] & units.have(Cue.ABLE)[lasts]],
        [later, earlier - 1, earlier, heads],
        -1,
    )
    return _Sayings(heads, firsts, lasts, shapes, subjects)


def _english(units: Units, negated: Bools, is_verdict: Bools) -> _Sayings:
    nouns = units.are_nouns & ~is_verdict & ~units.have(Cue.DEGREE | Cue.AUXILIARY)
    links = units.have(Cue.COPULA | Cue.AUXILIARY | Cue.DEGREE | Cue.TOO) & units.is_latin
    is_word = units.are(Kind.ADJECTIVE, Kind.VERB, Kind.LOWER_CASE) & ~units.have(Cue.EMPTY) & ~links
    heads = np.flatnonzero((is_word | is_verdict) & units.is_latin)
    # An adjective that no list holds looks like a noun, but takes no article: "is flimsy".
    is_state = units.have(Cue.COPULA)[cross(heads - 1, links & ~units.have(Cue.COPULA), -1)]
    describes = units.are(Kind.ADJECTIVE) & ~units.have(Cue.EXPECTED)  # not "the last box"
    says = is_verdict | describes | negated & ~(nouns & after(nouns))
    heads = heads[says[heads] | is_state & ~nouns[heads + 1]]

    is_absent, is_too = before(units.have(Cue.NONE)), before(units.have(Cue.TOO))
    is_absent |= before(is_absent & units.is_latin) & ~describes  # "no real problem"
    shapes = negated[heads] * _NEGATED | is_absent[heads] * _ABSENT | is_too[heads] * _TOO
    earlier = cross(heads - 1, links, -1)
    later = cross(heads + 1, nouns & after(nouns))  # "great battery life" is said of the last word
    is_before = nouns[later] & ~units.are(Kind.VERB)[heads]
    subjects = np.select([is_before, nouns[earlier]], [later, earlier], -1)
    return _Sayings(heads, heads, heads, shapes, subjects)


def _spell_each(tokens: Tokens, units: Units, sayings: _Sayings) -> tuple[Keys, dict[int, str]]:
    """Each distinct phrase is spelled once."""
    starts, lasts = tokens.starts[units.firsts[sayings.firsts]], units.ends[sayings.lasts] - 1
    words = tokens.words[lasts].astype(np.int64)
    written = tokens.characters.chain.between(starts, tokens.ends[lasts])
    _, examples, places = distinct(salted(written, words << 8 | sayings.shapes))
    columns = starts, tokens.starts[lasts], tokens.ends[lasts], words, sayings.shapes
    texts = []
    for start, middle, end, word, shape in zip(
        *(column[examples].tolist() for column in columns), strict=True
    ):
        text, last = tokens.characters.text[start:end], tokens.lexicon.words[word]
        if last.has(Trait.LATIN):
            texts.append(_english_phrase(text, shape))
        else:
            texts.append(text[: middle - start] + _japanese_phrase(last, text[middle - start :], shape))
    keys = keys_of(texts)
    return keys[places], dict(zip(keys.tolist(), texts, strict=True))


def _english_phrase(written: str, shape: int) -> str:
    """Words stay as written, since "broken" and "late" say more than their stems."""
    negation = ("no " if shape & _ABSENT else "not ") if shape & _NEGATED else ""
    return negation + ("too " if shape & _TOO else "") + written.lower()


def _japanese_phrase(last: Word, written: str, shape: int) -> str:
    """The base form of a phrase's last word, with its endings."""
    base = last.base_form or written
    base = _SPELLINGS.get(base, base)
    is_verb = last.kind == Kind.VERB
    is_adjective = base.endswith("い") and last.kind == Kind.ADJECTIVE and last.lemma.endswith("い")
    is_adjective = (is_adjective and not base.endswith(("嫌い", "っぱい"))) or base in ("酸っぱい", "大きい")
    negative, stem = _stems(base, written) if is_verb else ("", base[:-1] if is_adjective else base)

    if is_verb and shape & _PASSIVE:
        stem = "され" if base == "する" else negative + ("られ" if negative == stem else "れ")
        base, negative = stem + "る", stem
    if shape & (_EASY | _HARD) and is_verb:
        base, is_verb, is_adjective = stem + ("やすい" if shape & _EASY else "にくい"), False, True
    elif shape & _TOO:
        base, negative, is_verb = stem + "すぎる", stem + "すぎ", True
    if not shape & _NEGATED:
        return base
    if base == "ない":
        return "なくはない"
    if is_verb or is_adjective:
        return (negative if is_verb else base[:-1] + "く") + "ない"
    return base + ("がない" if shape & _ABSENT else "ではない")


def _stems(base: str, written: str) -> tuple[str, str]:
    """What a verb is before ない and before ます."""
    if base == "ある":
        return "", "あり"
    if base.endswith("する"):
        return base[:-2] + "し", base[:-2] + "し"
    stem, ending = base[:-1], base[-1]
    # The lexicon holds no conjugation class, but the written form shows it: 入ら, 入り, 入っ against 壊れ.
    if written.endswith("る"):
        drops_ru = stem.endswith(tuple("いきじちびみえけげせてでねべめれ"))
    else:
        drops_ru = written == stem or not written.endswith(tuple("らりっろん"))
    if ending not in _A_ROW or (ending == "る" and drops_ru):
        return stem, stem
    return stem + _A_ROW[ending], stem + _I_ROW[ending]
