"""What a collection's common words mean, in language at large and by the company that they keep in it."""

import re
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
from yomifuda.themes.words import word_keys

_MOST_WORDS = 1500
_FEW_USES = 5000  # in a sample with fewer, a word counts from its second sentence, and not its third
_MOST_PAIRS = 4_000_000  # of words in one sentence; beyond that, only some sentences are read
_LONGEST_SENTENCE = 100  # words; a longer one is a list or a table
_COMPANY_WEIGHT, _HABIT_WEIGHT = 1.35, 0.55  # beside 1 for the general vector
_CHANCE = 5.0  # in this many sentences, a word's company is half chance
_PULL, _SHARPNESS = 0.5, 12.5  # how far a word moves, and how far its nearest neighbours outweigh the rest
_APART = 0.35  # a word with no neighbour at this cosine stays where it is
_CONTENT_WORDS = 0.45e9  # in a billion words, the scale of `commonness`
_TELLING, _STRIKING = (
    0.2,
    1.4,
)  # the keyness that any word needs, and that a verb or adjective needs as a seed
_FRAGMENT = 0.7  # of a word's uses: if one compound has that many, the compound stands for it
_LIKE_A_VERDICT = 0.6  # a cosine
_VERDICTS = """
    good great excellent nice perfect happy love recommend bad terrible disappointed problem
    良い 素晴らしい 最高 完璧 満足 嬉しい 好き お勧め 感謝 悪い 最悪 残念 不満 問題
    """.split()
_HIRAGANA = re.compile("[ぁ-ゟ]+")


@dataclass(frozen=True)
class Meanings:
    """By word, the commonest first."""

    keys: Keys
    spellings: list[str]
    counts: Ints  # of sentences
    worth: Floats  # its count, raised where it is peculiar to the collection or people judge it
    general: Floats  # its vector in language at large, or zero
    vectors: Floats  # that, joined with its company here
    holds: Bools  # words x words: the first is a compound of the second
    is_verb: Bools
    is_telling: Bools  # no filler, fragment or mere verdict: it may be in a theme
    is_seed: Bools  # themes are made from these, which the other telling words only join
    is_subject: Bools  # a seed that names a thing; every theme has one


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
    general, is_known = word_vectors(spellings)
    marks = np.where(is_known[:, None], general, _arbitrary(keys, general.shape[1]))
    company, habits = _company(together, marks, np.log(len(group_starts(sentences)) / counts))
    # Jargon is known only by the words that it meets.
    company = np.where(is_known[:, None], company, habits)
    own = np.where(is_known[:, None], general, habits)
    trust = (counts / (counts + _CHANCE))[:, None]
    joined = unit(np.hstack([own, company * trust * _COMPANY_WEIGHT, habits * trust * _HABIT_WEIGHT]))
    vectors = _drawn_together(joined, counts, holds | holds.T)

    # Keyness is the logarithm of how many times commoner a word is here than in language at large.
    keyness = np.log10(counts * _CONTENT_WORDS / len(used)) - np.array(list(map(commonness, spellings))) / 10
    is_empty, only_describes = _says_little(spellings, kinds)
    is_fragment = (holds & (together > _FRAGMENT * np.diag(together))).any(axis=0)
    is_verdict = cosines(general, word_vectors(_VERDICTS)[0]).max(axis=1) > _LIKE_A_VERDICT
    is_telling = (keyness > _TELLING) & ~is_empty & ~is_fragment & ~is_verdict
    is_particular = is_telling & ~np.isin(keys, general_keys()) & ~has_general_shape(spellings)
    is_subject = is_particular & ~only_describes
    is_seed = is_subject | (is_particular & (keyness > _STRIKING) & (counts >= _CHANCE))

    worth = counts * np.sqrt(keyness.clip(0, 2)) * _judged(sample)[words] ** 2
    worth[np.isin(kinds, [Kind.NAME, Kind.CAPITALISED])] /= (
        4  # brands and places are seldom what people judge
    )
    return Meanings(
        keys,
        spellings,
        counts,
        worth,
        general,
        vectors,
        holds,
        kinds == Kind.VERB,
        is_telling,
        is_seed,
        is_subject,
    )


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


def _company(together: Ints, marks: Floats, rarity: Floats) -> tuple[Floats, Floats]:
    """What a word's sentences are about; and the other words that it meets unusually often, such as 早い."""
    totals = together.sum(axis=1) + 1e-9
    expected = np.outer(totals, totals / totals.sum())
    surprise = np.log(np.maximum(together / expected, 1))
    np.fill_diagonal(surprise, 0)
    habits = weighted_means(surprise, marks)
    usual = habits.sum(axis=0) / max(len(habits), 1)
    return weighted_means((together - expected) * rarity, marks), unit(habits - usual)


def _drawn_together(vectors: Floats, counts: Ints, overlap: Bools) -> Floats:
    """Move each word towards its nearest common neighbours, so that loose groups close up."""
    likeness = np.where(overlap, 0, cosines(vectors, vectors))
    np.fill_diagonal(likeness, _APART)
    return unit(vectors + _PULL * weighted_means(np.exp(likeness * _SHARPNESS) * np.sqrt(counts), vectors))


def _says_little(spellings: list[str], kinds: Ints) -> tuple[Bools, Bools]:
    """Whether each word says nothing alone (思う, すべて), and whether it only describes (届く, 迅速)."""
    tokens = analyse([Document(spelling) for spelling in spellings])
    units = find_units(tokens)
    lasts = np.searchsorted(units.firsts, tokens.field_offsets[2::2] - 1) - 1
    is_alone = units.firsts[lasts] == tokens.field_offsets[1::2]
    is_hiragana = np.array([_HIRAGANA.fullmatch(spelling) is not None for spelling in spellings], np.bool_)
    is_helping_verb = is_hiragana & (kinds == Kind.VERB)  # する, くれる, もらえる
    is_empty = is_helping_verb | (is_alone & units.have(Cue.EMPTY | Cue.DEGREE)[lasts])
    describes = (kinds < Kind.NOUN) | (kinds == Kind.TIME) | units.have(PRAISES | Cue.MORE | Cue.LESS)[lasts]
    return is_empty, describes


def _judged(sample: Sample) -> Floats:
    """By key: the share of its clauses that praise or complain, over the usual share."""
    has_tone = np.repeat(sample.tones != 0, np.diff(sample.offsets))
    usual = (has_tone.sum() + 1) / (len(has_tone) + 1)
    toned, total = (
        np.bincount(uses, minlength=len(sample.keys)) for uses in (sample.words[has_tone], sample.words)
    )
    # Where few clauses have a tone, as in a manual, it says little of what matters.
    shares: Floats = (toned + 1 + 0.1 * total) / (usual * total + 1 + 0.1 * total)
    return shares
