"""What a collection's common words mean, in language at large and by the company that they keep in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from yomifuda.core.arrays import Bools, Floats, Ints, group_starts, ranges, row_of_each
from yomifuda.core.documents import Document
from yomifuda.core.keys import Keys
from yomifuda.tagging.default.general_words import general_keys, has_general_shape
from yomifuda.text.commonness import commonness
from yomifuda.text.listed import ListedTerms
from yomifuda.text.tokens import analyse
from yomifuda.text.vectors import cosines, unit, weighted_means, word_vectors
from yomifuda.text.words import Kind
from yomifuda.themes.cues import PRAISES, Cue, find_units
from yomifuda.themes.index import Sample
from yomifuda.themes.words import POINTED_AT, word_keys

RELATED, ALIKE, SYNONYMOUS = 0.47, 0.6, 0.85  # cosines

_MOST_WORDS = 1500
_FEW_USES = 5000  # in a sample with fewer, a word counts from its second sentence, and not its third
_MOST_PAIRS = 4_000_000  # of words in one sentence; beyond that, only some sentences are read
_LONGEST_SENTENCE = 100  # words; a longer one is a list or a table
_COMPANY_WEIGHT, _HABIT_WEIGHT, _PARTNER_WEIGHT = 1.35, 0.55, 0.6  # beside 1 for the general vector
_CHANCE, _PARTNER_CHANCE = 5.0, 20.0  # in this many sentences, its company or partners are half chance
_MOST_PARTNERS = 300
_STRESS = 3
_PULL, _SHARPNESS = 0.5, 12.5  # how far a word moves, and how far its nearest neighbours outweigh the rest
_APART = 0.35  # a word with no neighbour at this cosine stays where it is
_CONTENT_WORDS = 0.45e9  # in a billion words, the scale of `commonness`
# The keyness that any word needs, and that an adjective or a verb needs as a seed.
_TELLING, _MARKED, _STRIKING = 0.2, 0.8, 1.4
_FRAGMENT = 0.7  # of a word's uses: if one compound has that many, the compound stands for it
_OTHER_WORD = 0.75  # the cosine with the collection's own subject, of another word for it
_MARGIN = 0.1  # how much nearer to a theme than a seed any other word must be
_VERDICTS = """
    good great excellent nice perfect happy love recommend bad terrible disappointed problem
    良い 素晴らしい 最高 完璧 満足 嬉しい 好き お勧め 感謝 悪い 最悪 残念 不満 問題
    """.split()
_GENERAL_VERBS = frozenset("使う 使える 買う buy".split())  # as 使用 and 購入 are general nouns
_HIRAGANA = re.compile("[ぁ-ゟ]+")


@dataclass(frozen=True)
class Meanings:
    """By word, the commonest first."""

    keys: Keys
    spellings: list[str]
    counts: Ints  # of sentences
    keyness: Floats  # the logarithm of how many times commoner it is here than in language at large
    general: Floats  # its vector in language at large, or zero
    partners: Floats  # which of the commonest words it meets unusually often
    vectors: Floats  # those two, joined with the rest of its company here
    together: Ints  # words x words: how many of the sentences that were read have both
    holds: Bools  # words x words: the first is a compound of the second
    is_verb: Bools
    is_adjective: Bools  # or a noun that only describes
    is_virtue: Bools  # an adjective that praises, whatever it is said of: clean, 簡単
    is_name: Bools
    is_telling: Bools  # no filler, fragment or mere verdict, nor what the whole collection is about
    is_seed: Bools  # themes are made from these, which the other telling words only join
    is_subject: Bools  # a seed that names a thing

    def centres(self, groups: Sequence[Ints]) -> Floats:
        weights = np.zeros((len(groups), len(self.keys)))
        for row, words in zip(weights, groups, strict=True):
            row[words] = np.sqrt(self.counts[words])
        is_used = weights.any(axis=0)
        return weighted_means(weights[:, is_used], self.vectors[is_used])

    def owners(self, centres: Floats, least: float) -> Ints:
        """The centre that each word is nearest, or -1 if none is near enough."""
        # The table sets even a fitting verb further from its nouns than they are from each other.
        margins = np.where(self.is_seed, -_MARGIN * self.is_verb, _MARGIN)
        floors = np.where(self.is_telling, least + margins, np.inf)
        owners: Ints = np.column_stack([floors, cosines(self.vectors, centres)]).argmax(axis=1) - 1
        return owners

    def plain(self, words: Ints) -> Ints:
        """Without the compounds of the others, which add nothing."""
        plain: Ints = words[~self.holds[np.ix_(words, words)].any(axis=1)]
        return plain

    def spelled(self, words: Ints) -> tuple[str, ...]:
        return tuple(self.spellings[word] for word in self.plain(words).tolist())


def meanings_of(sample: Sample, listed: ListedTerms) -> Meanings:
    size = max(len(sample.keys), 1)
    cells = np.sort(sample.sentences[row_of_each(sample.offsets)].astype(np.int64) * size + sample.words)
    sentences, used = np.divmod(cells[group_starts(cells)], size)
    all_counts = np.bincount(used, minlength=size)
    words = np.argsort(-all_counts, kind="stable")[:_MOST_WORDS]
    words = words[all_counts[words] >= (2 if len(used) < _FEW_USES else 3)]
    # Themes are kept as text, so a word must be the same when it is read alone.
    words = words[
        word_keys([sample.spellings[word] for word in words.tolist()], listed) == sample.keys[words]
    ]
    spellings = [sample.spellings[word] for word in words.tolist()]
    keys, kinds, counts = sample.keys[words], sample.kinds[words], all_counts[words]

    places = np.full(size, -1)
    places[words] = np.arange(len(words))
    is_kept = places[used] >= 0
    together = _together(sentences[is_kept], places[used[is_kept]], len(words))
    holds = _compounds(spellings, together)
    general = word_vectors(spellings, _STRESS)[0]

    keyness = np.log10(counts * _CONTENT_WORDS / len(used)) - np.array(list(map(commonness, spellings))) / 10
    is_empty, only_describes, is_virtue = _read_alone(spellings, kinds)
    is_fragment = (holds & (together > _FRAGMENT * np.diag(together))).any(axis=0)
    is_verdict = cosines(general, word_vectors(_VERDICTS)[0]).max(axis=1) > ALIKE
    has_meaning = (keyness > _TELLING) & ~is_empty & ~is_fragment & ~is_verdict
    is_telling = has_meaning & ~np.isin(keys, general_keys()) & ~has_general_shape(spellings)
    is_telling &= ~_is_own_subject(general, kinds, is_telling & ~only_describes)
    is_subject = is_telling & ~only_describes
    is_peculiar = keyness > np.where(kinds == Kind.ADJECTIVE, _MARKED, _STRIKING)
    has_capital = np.array([spelling[0].isupper() for spelling in spellings], np.bool_)

    rarity, overlap = np.log(len(group_starts(sentences)) / counts), holds | holds.T
    joined, partners = _joined(keys, counts, general, together, rarity, overlap)
    return Meanings(
        keys,
        spellings,
        counts,
        keyness,
        general,
        partners,
        vectors=_drawn_together(joined, counts, overlap, has_meaning),
        together=together,
        holds=holds,
        is_verb=kinds == Kind.VERB,
        is_adjective=only_describes & (kinds != Kind.VERB),
        is_virtue=is_virtue,
        is_name=has_capital | (kinds == Kind.NAME),
        is_telling=is_telling,
        is_seed=is_subject | (is_telling & is_peculiar & (counts >= _CHANCE)),
        is_subject=is_subject,
    )


def _is_own_subject(general: Floats, kinds: Ints, is_noun: Bools) -> Bools:
    """The commonest noun, if writers point at it ("this phone"), and other words for it ("this device")."""
    is_pointed = kinds == POINTED_AT
    first = np.flatnonzero(is_noun)[:1]
    first = first[is_pointed[first]]
    least = np.where(is_pointed, ALIKE, _OTHER_WORD)
    is_own: Bools = cosines(general, general[first]).max(axis=1, initial=0) > least
    is_own[first] = True
    return is_own


def _together(sentences: Ints, words: Ints, count: int) -> Ints:
    """How many sentences have each pair of words."""
    firsts = group_starts(sentences)
    lengths = np.diff(firsts, append=len(words))
    is_prose = lengths <= _LONGEST_SENTENCE
    step = int(np.square(lengths[is_prose]).sum()) // _MOST_PAIRS + 1
    firsts, lengths = firsts[is_prose][::step], lengths[is_prose][::step]
    widths = np.repeat(lengths, lengths)
    left = np.repeat(words[ranges(firsts, lengths)], widths)
    right = words[ranges(np.repeat(firsts, lengths), widths)]
    return np.bincount(left * count + right, minlength=count * count).reshape(count, count)


def _compounds(spellings: list[str], together: Ints) -> Bools:
    folded = [spelling.casefold() for spelling in spellings]
    holds: Bools = (together == np.diag(together)[:, None]) & (together > 0)
    for whole, part in np.argwhere(holds).tolist():
        holds[whole, part] = len(folded[whole]) > len(folded[part]) and folded[part] in folded[whole]
    return holds


def _arbitrary(keys: Keys, dimensions: int) -> Floats:
    """A vector for each word, unlike any other's: jargon, too, tells what its neighbours are about."""
    multipliers = np.cumprod(np.full(dimensions, 0xD6E8FEB86659FD93, np.uint64))
    return unit((np.outer(keys, multipliers) >> np.uint64(63)) - 0.5)


def _joined(
    keys: Keys, counts: Ints, general: Floats, together: Ints, rarity: Floats, overlap: Bools
) -> tuple[Floats, Floats]:
    """A word's general vector, what its sentences are about, and the words that it meets unusually often.

    Those words count twice: by their meanings (its habits), and as themselves (its partners, also returned).
    """
    is_known = general.any(axis=1, keepdims=True)
    marks = np.where(is_known, general, _arbitrary(keys, general.shape[1]))
    totals = together.sum(axis=1) + 1e-9
    expected = np.outer(totals, totals / totals.sum())
    excess = together - expected
    surprise, often = np.zeros_like(excess), np.nonzero(excess > 0)
    surprise[often] = np.log(together[often] / expected[often])
    np.fill_diagonal(surprise, 0)
    habits = weighted_means(surprise, marks)
    habits = unit(habits - habits.sum(axis=0) / max(len(habits), 1))
    commonest = np.s_[:, :_MOST_PARTNERS]
    partners = np.where((surprise[commonest] > 0) & ~overlap[commonest], excess[commonest], 0)
    partners = unit(partners / np.sqrt(together[commonest] + expected[commonest] + 1))

    def trust(chance: float) -> Floats:
        return (counts / (counts + chance))[:, None]

    # Jargon is known only by the words that it meets.
    parts = [
        np.where(is_known, general, habits),
        np.where(is_known, weighted_means(excess * rarity, marks), habits) * trust(_CHANCE) * _COMPANY_WEIGHT,
        habits * trust(_CHANCE) * _HABIT_WEIGHT,
        partners * trust(_PARTNER_CHANCE) * _PARTNER_WEIGHT,
    ]
    return unit(np.hstack(parts)), partners


def _drawn_together(vectors: Floats, counts: Ints, overlap: Bools, draws: Bools) -> Floats:
    """Move the words that draw towards their nearest common neighbours, so that loose groups close up."""
    drawn, moved = vectors[draws], vectors.copy()
    likeness = np.where(overlap[np.ix_(draws, draws)], 0, cosines(drawn, drawn))
    np.fill_diagonal(likeness, _APART)
    moved[draws] = unit(
        drawn + _PULL * weighted_means(np.exp(likeness * _SHARPNESS) * np.sqrt(counts[draws]), drawn)
    )
    return moved


def _read_alone(spellings: list[str], kinds: Ints) -> tuple[Bools, Bools, Bools]:
    """Whether each word says nothing (思う), only describes (届く, 迅速), and names a virtue (清潔)."""
    tokens = analyse([Document(spelling) for spelling in spellings])
    units = find_units(tokens)
    lasts = np.searchsorted(units.firsts, tokens.field_offsets[2::2] - 1) - 1
    is_alone = units.firsts[lasts] == tokens.field_offsets[1::2]
    is_hiragana = np.array([_HIRAGANA.fullmatch(spelling) is not None for spelling in spellings], np.bool_)
    is_general = np.array([spelling in _GENERAL_VERBS for spelling in spellings], np.bool_)
    is_helping_verb = is_hiragana & (kinds == Kind.VERB)  # する, くれる, もらえる
    is_empty = is_helping_verb | is_general | (is_alone & units.have(Cue.EMPTY | Cue.DEGREE)[lasts])
    describes = (kinds < Kind.NOUN) | (kinds == Kind.TIME) | units.have(PRAISES | Cue.MORE | Cue.LESS)[lasts]
    return is_empty, describes, units.have(Cue.PRAISE)[lasts] & (kinds != Kind.VERB)
