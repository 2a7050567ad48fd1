"""Everything in a shard that could be a tag, with the evidence for it: compounds, parts and phrases."""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, among, before, ranges, take_rows
from yomifuda.core.keys import KeyChain, Keys
from yomifuda.tagging.default.evidence import SIGN_BYTES, WIDTH, Measure, Sign
from yomifuda.tagging.default.nouns import may_be_subjects, noun_evidence
from yomifuda.text.commonness import commonness
from yomifuda.text.compounds import Compounds, find_compounds
from yomifuda.text.listed import ListedTerms
from yomifuda.text.mentions import Shard, Tally, Uses
from yomifuda.text.negation import did_not_happen
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import NOUNS, Kind, Trait, Word

_LONGEST_HEADING = 12  # words
_CONTEXT_WORDS, _LONGEST_STOCK_ANSWER = 3, 12

# By lemma: the sign that a word gives to the candidate before it, and to the one after it.
_FOLLOWING = {
    Sign.THEME: "は is are was were",
    Sign.SUBJECT: "が も has",
    Sign.OBJECT: "を",
    Sign.OWNER: "の 's of",
    Sign.PLACE: "で に へ から",
    Sign.AS_VERB: "為る 出来る 致す 下さる 頂く the a an our your their it them us",
    Sign.AS_ADJECTIVE: "だ です",
    Sign.QUOTED: '」 』 】 ” ] "',
}
_PRECEDING = {
    Sign.MODIFIED: "の た だ ない 此の 其の この その",
    Sign.AFTER_ARTICLE: "the a an our your their its my this of in on for with about",
    Sign.AS_VERB: "to we i you they it can will should could would must may don't doesn't didn't",
}


def _by_lemma(table: dict[Sign, str]) -> dict[str, int]:
    return {lemma: 1 << sign for sign, lemmas in table.items() for lemma in lemmas.split()}


_FOLLOWING_SIGNS, _PRECEDING_SIGNS = _by_lemma(_FOLLOWING), _by_lemma(_PRECEDING)


_VERBS_AND_ADJECTIVES = (Kind.VERB, Kind.ADJECTIVE)
_FOLLOWING_KINDS = {Kind.NUMBER: 1 << Sign.NUMBERED} | dict.fromkeys(
    (*_VERBS_AND_ADJECTIVES, Kind.ADVERB), 1 << Sign.BARE
)
_FOLLOWING_SIGNS |= dict.fromkeys("、,", 1 << Sign.BARE)
_PRECEDING_KINDS = dict.fromkeys(_VERBS_AND_ADJECTIVES, 1 << Sign.MODIFIED)
_PARTICLE_ROLES = {"と": 1, "に": 2, "つく": 3, "付く": 3, "就く": 3, "関する": 3}


def _sign_to_previous(word: Word) -> int:
    return _FOLLOWING_SIGNS.get(word.lemma) or _FOLLOWING_KINDS.get(word.kind, 0)


def _sign_to_next(word: Word) -> int:
    return _PRECEDING_SIGNS.get(word.lemma) or _PRECEDING_KINDS.get(word.kind, 0)


def _particle_role(word: Word) -> int:
    return _PARTICLE_ROLES.get(word.lemma, 0)


def bit(sign: Sign, holds: Bools) -> Ints:
    return holds * np.int32(1 << sign)


def context_signs(tokens: Tokens) -> tuple[Ints, Ints]:
    """By token: the signs of a candidate that begins with it, and of one that ends with it."""
    to_previous = tokens.lexicon.derived(_sign_to_previous, np.int32, _FOLLOWING_SIGNS).take(tokens.words)
    roles = tokens.lexicon.derived(_particle_role, np.uint8, _PARTICLE_ROLES).take(tokens.words)
    is_theme = after(to_previous) == 1 << Sign.THEME
    to_previous |= bit(Sign.THEME, ((roles == 1) & is_theme) | ((roles == 2) & (after(roles) == 3)))
    describes = tokens.are(Kind.ADJECTIVE, Kind.QUALITY)
    has_particle = to_previous & (1 << Sign.THEME | 1 << Sign.SUBJECT) != 0
    to_previous |= bit(Sign.DESCRIBED, has_particle & (after(describes) | after(describes, steps=2)))

    in_title, opens = tokens.in_title, tokens.opens_sentence
    is_name = tokens.are(Kind.NAME)
    has_capital = tokens.has(Trait.LATIN) & (is_name | (tokens.are(Kind.CAPITALISED) & ~opens & ~in_title))
    at_start = (
        before(tokens.lexicon.derived(_sign_to_next, np.int32, _PRECEDING_SIGNS).take(tokens.words))
        | bit(Sign.TITLE, in_title)
        | bit(Sign.HEADING, _in_heading(tokens) & ~in_title)
        | bit(Sign.OPENS_SENTENCE, opens)
        | bit(Sign.CAPITAL, has_capital)
        | bit(Sign.NAME, is_name)
        | bit(Sign.UNKNOWN, tokens.has(Trait.UNKNOWN))
    )
    return at_start, after(to_previous)


def _contexts(tokens: Tokens, firsts: Ints, lengths: Ints) -> Ints:
    """A hash of each use with the words around it. Figures, which a form letter varies, are all alike."""
    keys = tokens.keys * ~tokens.are(Kind.NUMBER, Kind.CODE)
    bounds, sentences = tokens.sentence_offsets, tokens.sentences.take(firsts)
    opening, end = bounds.take(sentences), bounds[1:].take(sentences)
    starts = np.maximum(np.minimum(firsts - _CONTEXT_WORDS, end - 2 * _CONTEXT_WORDS - 1), opening)
    ends = np.minimum(starts + lengths + 2 * _CONTEXT_WORDS, end)
    hashes = KeyChain(keys).between(starts, ends) >> np.uint64(48)
    contexts: Ints = np.maximum(hashes.astype(np.int32), 1) * (end - opening > _LONGEST_STOCK_ANSWER)
    return contexts


def _commonness(word: Word) -> int:
    return commonness(word.lemma)


def _in_heading(tokens: Tokens) -> Bools:
    """A heading is a short line with no full stop."""
    stops = np.flatnonzero(tokens.are(Kind.STOP))
    codes = tokens.characters.codes[tokens.starts[stops]]
    is_line = (codes == ord("\n")) & (before(codes) <= ord("\n"))
    is_heading: Bools = is_line & (np.diff(stops, prepend=-1) <= _LONGEST_HEADING + 1)
    return is_heading.take(tokens.sentences)


_MOST_PHRASE_WORDS = 3


class _Found(NamedTuple):
    keys: Keys
    firsts: Ints  # tokens
    lasts: Ints
    starts: Ints  # characters
    ends: Ints
    signs: Ints
    last_words: Ints  # in the lexicon


def find_candidates(tokens: Tokens, listed: ListedTerms) -> Shard:
    compounds = find_compounds(tokens, listed)
    kept = ~did_not_happen(tokens, compounds.firsts, compounds.ends)
    kept &= ~tokens.has(Trait.LONER)[compounds.firsts] | compounds.is_listed
    compounds = take_rows(compounds, kept)
    free = np.zeros(len(tokens), np.bool_)  # in a compound that may be taken apart
    lengths = compounds.ends - compounds.firsts
    # Neither half of 初期不良 or 使い勝手 says what the whole does.
    is_fixed = (lengths == 2) & tokens.are(Kind.QUALITY)[compounds.ends - 1]
    free[ranges(compounds.firsts, lengths * ~(compounds.is_listed | is_fixed))] = True

    groups = [_wholes(tokens, compounds), *_stretches(tokens, compounds, free), *_word_parts(tokens, free)]
    found = _Found(*map(np.concatenate, zip(*groups, strict=True)))
    is_listed = found.signs >> Sign.LISTED.value & 1 == 1
    found = take_rows(found, is_listed | may_be_subjects(tokens, found.firsts, found.lasts))
    tally = Tally(tokens, Uses(found.keys, found.firsts, found.starts, found.ends))
    return tally.shard(tally.count(found.signs & 1 << Sign.WHOLE != 0), _evidence(tokens, found, tally))


def _of_tokens(tokens: Tokens, keys: Keys, firsts: Ints, lasts: Ints, signs: Ints) -> _Found:
    signs = signs | 1 << Sign.UNCUT
    return _Found(keys, firsts, lasts, tokens.starts[firsts], tokens.ends[lasts], signs, tokens.words[lasts])


def _wholes(tokens: Tokens, compounds: Compounds) -> _Found:
    signs = bit(Sign.LISTED, compounds.is_listed) | 1 << Sign.WHOLE
    return _of_tokens(tokens, compounds.keys, compounds.firsts, compounds.ends - 1, signs)


def _stretches(tokens: Tokens, compounds: Compounds, free: Bools) -> list[_Found]:
    """Runs of words within a compound, or across those of an English phrase."""
    opens, closes = np.zeros((2, len(tokens)), np.bool_)
    opens[compounds.firsts] = closes[compounds.ends - 1] = True
    latin = tokens.has(Trait.LATIN)
    modifier = latin & tokens.has(Trait.MODIFIER) & ~tokens.is_markup
    in_phrase = latin & before(latin) & tokens.follows_space & before(free | modifier)
    continues = free & (~opens | in_phrase)
    can_close = free & tokens.are(*NOUNS, Kind.SUFFIX)

    groups = []
    firsts = np.flatnonzero((free & ~tokens.are(Kind.SUFFIX)) | modifier)
    is_one_compound = free[firsts]
    for length in range(1, _MOST_PHRASE_WORDS + 1):
        lasts = firsts + length - 1
        chosen = np.flatnonzero(can_close[lasts] & ~(is_one_compound & opens[firsts] & closes[lasts]))
        first, last = firsts[chosen], lasts[chosen]
        signs = bit(Sign.OPENS_COMPOUND, continues[last + 1]) | bit(Sign.CLOSES_COMPOUND, continues[first])
        groups.append(_of_tokens(tokens, tokens.chain.between(first, last + 1), first, last, signs))
        goes_on = np.flatnonzero(continues[lasts + 1])
        firsts, is_one_compound = firsts[goes_on], (is_one_compound & ~opens[lasts + 1])[goes_on]
    return groups


def _word_parts(tokens: Tokens, free: Bools) -> list[_Found]:
    """One or two parts of a word that the dictionary has whole, or that hyphens hold together."""
    words, parts = tokens.lexicon.tables()
    wholes = np.flatnonzero(free & (words.part_counts.take(tokens.words) > 1))
    counts = words.part_counts[tokens.words[wholes]].astype(np.int32)
    rows = ranges(words.first_parts[tokens.words[wholes]], counts)
    owners, part_words = np.repeat(wholes, counts), parts.words[rows]
    starts, ends = tokens.starts[owners] + parts.starts[rows], tokens.starts[owners] + parts.ends[rows]
    is_first, is_last = owners != before(owners, -1), owners != after(owners, -1)
    kinds = words.kinds[part_words]
    is_noun = among(kinds, NOUNS)
    chain = KeyChain(words.keys[part_words], words.lemma_lengths[part_words])

    singles = is_noun & (
        ends - starts > 1 + (words.traits[part_words] & Trait.LATIN.value)
    )  # not the js of Vue.js
    singles &= is_last | after(ends - starts > 1)  # 熱帯 is no part of what 熱帯夜 means
    pairs = is_noun & ~is_last & after(is_noun | (kinds == Kind.SUFFIX.value)) & ~(is_first & after(is_last))
    groups = []
    for length, chosen in ((1, singles), (2, pairs)):
        first = np.flatnonzero(chosen)
        last = first + length - 1
        signs = bit(Sign.OPENS_COMPOUND, ~is_last[last]) | bit(Sign.CLOSES_COMPOUND, ~is_first[first])
        keys = chain.between(first, last + 1)
        groups.append(
            _Found(keys, owners[first], owners[last], starts[first], ends[last], signs, part_words[last])
        )
    return groups


def _evidence(tokens: Tokens, found: _Found, tally: Tally) -> Ints:
    at_start, at_end = context_signs(tokens)
    signs: Ints = found.signs | at_start[found.firsts] | at_end[found.lasts]
    is_doubtful, is_noun = noun_evidence(tokens, found.firsts, found.lasts)
    signs = tally.reduce(np.bitwise_or, signs | bit(Sign.DOUBTFUL, is_doubtful) | bit(Sign.AS_NOUN, is_noun))

    fields = tokens.fields[found.firsts]
    in_text, far = fields & 1 == 1, np.iinfo(np.int32).max
    positions = (found.firsts - tokens.field_offsets.take(fields)).astype(np.int32)
    first = tally.reduce(np.minimum, np.where(in_text, positions, far))
    text_lengths = np.diff(tokens.field_offsets)[1::2].take(tally.documents)

    lengths, last_words = (found.lasts - found.firsts + 1)[tally.examples], found.last_words[tally.examples]
    uses = np.minimum(tally.count(), 255).astype(np.uint8)
    longer_uses, word_uses = _uses_of_neighbours(found, uses[tally.entries], len(tokens))
    outermost = np.array([tally.reduce(end, found.firsts) for end in (np.minimum, np.maximum)])
    columns = {
        Measure.USES: uses,
        Measure.LONGER_USES: tally.reduce(np.maximum, longer_uses),
        Measure.WORD_USES: tally.reduce(np.maximum, word_uses),
        Measure.FIRST_WORD: 16 * np.log2(first.astype(np.float32) + 1),
        Measure.FIRST_PLACE: 256.0 * first / text_lengths,
        Measure.LAST_PLACE: 256.0 * tally.reduce(np.maximum, positions * in_text) / text_lengths,
        Measure.TITLE_WORD: tally.reduce(np.minimum, np.where(in_text, far, positions)),
        Measure.WORDS: lengths,
        Measure.LAST_KIND: tokens.lexicon.tables()[0].kinds.take(last_words),
        Measure.HEAD_COMMONNESS: tokens.lexicon.derived(_commonness, np.uint8).take(last_words),
        Measure.FIRST_SENTENCE: tokens.sentences[outermost[0]]
        - tokens.sentences[tokens.field_offsets[:-1:2]].take(tally.documents),
    }
    evidence = np.empty((len(signs), WIDTH), np.uint8)
    for column, values in columns.items():
        evidence[:, column] = np.minimum(values, 255)
    contexts = _contexts(tokens, outermost, lengths)
    for column, hashes in zip((Measure.FIRST_CONTEXT, Measure.LAST_CONTEXT), contexts, strict=True):
        evidence[:, column], evidence[:, column + 1] = hashes & 255, hashes >> 8
    for byte in range(SIGN_BYTES):
        evidence[:, Measure.SIGNS + byte] = signs >> 8 * byte & 255
    return evidence


def _uses_of_neighbours(found: _Found, uses: Ints, token_count: int) -> tuple[Ints, Ints]:
    """These tell "open source", which holds together, from "source", which seldom stands without "open"."""
    is_cut = found.signs >> Sign.UNCUT.value & 1 == 0
    sizes = np.where(is_cut, 0, np.minimum(found.lasts - found.firsts + 1, _MOST_PHRASE_WORDS + 1))
    longer, of_word, width = np.zeros_like(uses), uses, _MOST_PHRASE_WORDS + 3
    for edges in (found.firsts * width, found.lasts * width):
        by_size = np.zeros(token_count * width, uses.dtype)  # a row for each token
        by_size[edges + sizes] = uses
        longer = np.maximum(longer, by_size[edges + sizes + 1])
        of_word = np.maximum(of_word, by_size[edges + 1])
    return longer, of_word
