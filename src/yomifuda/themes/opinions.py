"""What a text says of its terms, in Japanese or English: 配送 is 遅い."""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, before, distinct, take_rows
from yomifuda.core.keys import Keys, key_of, salted
from yomifuda.text.compounds import Compounds, find_compounds
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import NOUNS, Kind, Trait, Word, kind_table
from yomifuda.themes import roles as role
from yomifuda.themes.roles import TokenRoles

_IS_NOUN = kind_table(*NOUNS)
_ENGLISH_SHAPES = role.NEGATES | role.TOO
_IS_NOUN_OR_SUFFIX = kind_table(*NOUNS, Kind.SUFFIX)
_JAPANESE_SHAPES = role.NEGATES | role.TOO | role.EASY | role.HARD | role.PASSIVE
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


class Predicates(NamedTuple):
    """Predicates, each with the compound that it is said of."""

    compounds: Ints
    firsts: Ints
    ends: Ints
    shapes: Ints  # which of NEGATES, TOO, EASY, HARD and PASSIVE apply


class Opinions(NamedTuple):
    """One row for each distinct document, term and phrase."""

    documents: Ints
    terms: Keys
    phrases: Keys  # `key_of` each text in `texts`
    texts: dict[int, str]


def find_opinions(tokens: Tokens, listed: ListedTerms) -> Opinions:
    """What is said of a compound is also said of its last word: 運転音 is a kind of 音."""
    compounds, roles = find_compounds(tokens, listed), TokenRoles(tokens)
    latin = tokens.has(Trait.LATIN)
    parts = [
        _japanese_after(tokens, roles, compounds, ~latin),
        _japanese_before(tokens, roles, compounds, ~latin),
        _english_after(roles, compounds, latin),
        _english_before(roles, compounds, latin),
    ]
    found = Predicates(*map(np.concatenate, zip(*parts, strict=True)))
    found = take_rows(found, ~tokens.is_markup[found.firsts])
    phrases, texts = _phrases(tokens, found)

    subjects = take_rows(compounds, found.compounds)
    lasts = subjects.ends - 1
    has_head = (lasts > subjects.firsts) & ~subjects.is_listed & (tokens.kinds[lasts] >= Kind.SUFFIX)
    documents = tokens.documents[np.append(lasts, lasts[has_head])]
    terms = np.append(subjects.keys, tokens.keys[lasts[has_head]])
    phrases = np.append(phrases, phrases[has_head])

    order = np.lexsort((phrases, terms, documents))
    columns = documents[order], terms[order], phrases[order]
    is_first = np.ones(len(order), np.bool_)
    is_first[1:] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return Opinions(columns[0][is_first], columns[1][is_first], columns[2][is_first], texts)


def _phrases(tokens: Tokens, found: Predicates) -> tuple[Keys, dict[int, str]]:
    """Each distinct predicate is spelled once."""
    written = tokens.characters.chain.between(tokens.starts[found.firsts], tokens.ends[found.ends - 1])
    last_words = tokens.words[found.ends - 1].astype(np.int64)
    _, examples, places = distinct(salted(written, last_words << 16 | found.shapes))
    _, *columns = take_rows(found, examples)
    texts = [_spell(tokens, *row) for row in zip(*(column.tolist() for column in columns), strict=True)]
    keys = list(map(key_of, texts))
    return np.array(keys, np.uint64)[places], dict(zip(keys, texts, strict=True))


def _spell(tokens: Tokens, first: int, end: int, shape: int) -> str:
    codes, last = tokens.characters.codes, tokens.lexicon.words[tokens.words[end - 1]]
    written = [
        "".join(map(chr, codes[tokens.starts[at] : tokens.ends[at]].tolist())) for at in range(first, end)
    ]
    if Trait.LATIN in last.traits:
        return _english_phrase(written, shape)
    return _japanese_phrase(last, written, shape)


def _japanese_after(tokens: Tokens, roles: TokenRoles, compounds: Compounds, japanese: Bools) -> Predicates:
    """Predicates that follow their subject: 配送が遅い, 充電できない."""
    all_roles, ends = roles.of_tokens, compounds.ends
    is_subject = roles.has(ends, role.SUBJECT)
    is_bare = (roles.kinds(ends) == Kind.QUALITY) | roles.has(ends, role.DESCRIBES)  # コスパ最高
    is_verb = (roles.kinds(ends - 1) == Kind.VERBAL) & roles.has(ends, role.DOES | role.CAN)
    which = np.flatnonzero((is_subject | is_bare | is_verb) & japanese[ends])

    # 非常に and 意外と are crossed whole, and so is an adjective that only says how much: すごく遅い.
    degree = (all_roles & role.DEGREE != 0) & japanese
    degree |= (all_roles & (role.NI | role.TAIL) != 0) & tokens.are(Kind.FUNCTION) & before(degree)
    is_adverbial = tokens.characters.codes[tokens.ends - 1] == ord("く")
    degree |= (
        is_adverbial & (all_roles & role.INTENSE != 0) & (after(all_roles) & (role.TAIL | role.NEGATES) == 0)
    )
    heads, _ = roles.cross(ends[which] + is_subject[which], degree)

    kinds, own = roles.kinds(heads), roles.at(heads)
    noun_verb = np.isin(kinds, (Kind.VERBAL, Kind.QUALITY)) & roles.has(heads + 1, role.DOES | role.CAN)
    minds = (own & role.MIND != 0) & roles.has(heads + 1, role.NI) & roles.has(heads + 2, role.BECOMES)
    head_ends = heads + 1 + noun_verb + 2 * minds
    stops, shapes = _endings(roles, head_ends, japanese)

    describes = (own & role.DESCRIBES != 0) | (kinds == Kind.QUALITY)
    before_noun = _IS_NOUN_OR_SUFFIX[roles.kinds(stops)] & ~is_adverbial[stops - 1]
    before_noun &= ~np.isin(tokens.characters.codes[tokens.ends[stops - 1] - 1], [ord("て"), ord("で")])
    kept = describes | (kinds == Kind.VERB) | noun_verb | minds
    kept &= ~(before_noun & ~roles.has(ends[which], role.GA) & ~is_verb[which])  # 部屋は広い窓がある
    kept &= ~((kinds == Kind.QUALITY) & (stops == heads + 1) & before_noun)  # 朝食が無料サービス
    is_telling = (own & (role.DOES | role.EXISTS) != 0) & (shapes & ~role.PASSIVE != 0)  # ない, しやすい
    kept &= (own & role.EMPTY == 0) | is_telling
    kept &= ~roles.has(stops, role.SUPPOSES) & japanese[heads]  # 早ければ is a wish
    return take_rows(Predicates(which, heads, head_ends, shapes), kept)


def _endings(roles: TokenRoles, starts: Ints, japanese: Bools) -> tuple[Ints, Ints]:
    """Where each predicate stops, and the shape that its endings give it."""
    all_roles = roles.of_tokens
    tail = all_roles & (role.TAIL | role.FACT | _JAPANESE_SHAPES) != 0
    tail |= (all_roles & role.GA != 0) & (before(all_roles) & role.FACT != 0)  # 壊れたことがない
    stops, met = roles.cross(starts, tail & japanese)
    _, attached = roles.cross(starts, (all_roles & _JAPANESE_SHAPES != 0) & japanese)
    doubts = (met & ~attached) & role.HARD != 0  # 良いとは言い難い
    return stops, (attached & _JAPANESE_SHAPES & ~role.NEGATES) | (
        (met & role.NEGATES) ^ (doubts * role.NEGATES)
    )


def _japanese_before(tokens: Tokens, roles: TokenRoles, compounds: Compounds, japanese: Bools) -> Predicates:
    """Predicates that stand before a noun: 静かな音."""
    firsts = compounds.firsts
    last_letters = tokens.characters.codes[tokens.ends[firsts - 1] - 1]
    which = np.flatnonzero((last_letters == ord("い")) | (last_letters == ord("な")))
    links = roles.of_tokens & (role.NEGATES | role.COPULA | role.TOO) != 0
    links |= (roles.of_tokens & role.SUBJECT != 0) & before(links) & after(links)  # 静かではない
    heads, met = roles.cross(firsts[which] - 1, links & japanese, -1)
    is_quality = (roles.kinds(heads) == Kind.QUALITY) & (met & role.COPULA != 0)
    kept = (roles.has(heads, role.DESCRIBES) | is_quality) & ~roles.has(heads, role.EMPTY)
    # In 音が静かな製品 and 天井の高い部屋, it is said of the noun before.
    subjects, _ = roles.cross(heads - 1, roles.of_tokens & role.DEGREE != 0, -1)
    kept &= ~roles.has(subjects, role.GA) & ~tokens.has(Trait.GENITIVE)[subjects]
    return take_rows(Predicates(which, heads, heads + 1, met & _JAPANESE_SHAPES), kept)


def _japanese_phrase(last: Word, written: list[str], shape: int) -> str:
    """The base form of a predicate, from its last word and how each of its words was written."""
    base = last.base_form or written[-1]
    base = _SPELLINGS.get(base, base)
    is_verb = last.kind == Kind.VERB
    is_adjective = base.endswith("い") and last.kind != Kind.QUALITY and last.lemma.endswith("い")
    is_adjective = (is_adjective and not base.endswith(("嫌い", "っぱい"))) or base in ("酸っぱい", "大きい")
    negative, stem = _stems(base, written[-1]) if is_verb else ("", base[:-1] if is_adjective else base)

    if is_verb and shape & role.PASSIVE:
        stem = "され" if base == "する" else negative + ("られ" if negative == stem else "れ")
        base, negative = stem + "る", stem
    if shape & (role.EASY | role.HARD) and is_verb:
        base, is_verb, is_adjective = stem + ("やすい" if shape & role.EASY else "にくい"), False, True
    elif shape & role.TOO:
        base, negative, is_verb = stem + "すぎる", stem + "すぎ", True
    if shape & role.NEGATES:
        if base == "ない":
            return "なくはない"
        base = (negative if is_verb else base[:-1] + "く" if is_adjective else base + "では") + "ない"
    return "".join(written[:-1]) + base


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


def _english_after(roles: TokenRoles, compounds: Compounds, latin: Bools) -> Predicates:
    """Predicates that follow their subject: "delivery was not fast", "battery won't charge"."""
    which = np.flatnonzero(latin[compounds.ends])
    links = role.COPULA | role.AUXILIARY | role.DEGREE | _ENGLISH_SHAPES
    heads, met = roles.cross(compounds.ends[which], (roles.of_tokens & links != 0) & latin)
    kinds, own = roles.kinds(heads), roles.at(heads)

    # An adjective that no list holds looks like a noun, but takes no article: "is flimsy".
    is_word = (own & role.DESCRIBES != 0) | (kinds == Kind.LOWER_CASE) | (kinds == Kind.VERB)
    is_noun = (met & role.ARTICLE != 0) & roles.has(heads - 1, role.ARTICLE) & (own & role.DESCRIBES == 0)
    is_state = (met & role.COPULA != 0) & ~is_noun & ~_IS_NOUN[roles.kinds(heads + 1)]
    fails = (met & role.AUXILIARY != 0) & (met & role.NEGATES != 0) & ~is_noun
    is_event = own & role.EVENT != 0
    kept = is_word & (is_state | fails | is_event) & latin[heads]
    kept &= own & (role.EMPTY | role.ONLY_AFTER) != role.EMPTY
    ends = heads + 1 + (is_event & roles.has(heads + 1, role.WORKING))
    return take_rows(Predicates(which, heads, ends, met & _ENGLISH_SHAPES), kept)


def _english_before(roles: TokenRoles, compounds: Compounds, latin: Bools) -> Predicates:
    """Adjectives that stand before a noun: "slow delivery"."""
    heads = compounds.firsts - 1
    which = np.flatnonzero(latin[heads] & (roles.at(heads) & (role.DESCRIBES | role.EMPTY) == role.DESCRIBES))
    heads = heads[which]
    links = roles.of_tokens & (role.DEGREE | role.ARTICLE | _ENGLISH_SHAPES) != 0
    _, met = roles.cross(heads - 1, links & latin, -1)
    return Predicates(which, heads, heads + 1, met & _ENGLISH_SHAPES)


def _english_phrase(written: list[str], shape: int) -> str:
    """Words stay as written, since "broken" and "late" say more than their stems."""
    opening = "not " if shape & role.NEGATES else "too " if shape & role.TOO else ""
    return opening + " ".join(written).lower()
