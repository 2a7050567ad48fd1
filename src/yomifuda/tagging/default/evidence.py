"""What is noted about a candidate tag in one document: the columns of `Mentions.evidence`."""

from enum import IntEnum

import numpy as np

from yomifuda.core.arrays import Floats, Ints


class Measure(IntEnum):
    """One byte each, unless noted. Counts stop at 255."""

    USES = 0
    FIRST_WORD = 1  # 16 * log2(1 + words before its first use in the text); 255 if only in the title
    FIRST_PLACE = 2  # how far into the text its first use is, from 0 to 255
    LAST_PLACE = 3
    TITLE_WORD = 4  # words before it in the title; 255 if it is not there
    WORDS = 5
    LAST_KIND = 6
    LONGER_USES = 7  # uses of the commonest candidate that is one word longer, or is the whole compound
    WORD_USES = 8  # uses of the commoner of its first and last words
    HEAD_COMMONNESS = 9  # of its last word, in language at large
    FIRST_SENTENCE = 10  # sentences before its first use
    FIRST_CONTEXT = 11  # two bytes: a hash of the words around its first use; 0 in a short sentence
    LAST_CONTEXT = 13
    SIGNS = 15  # and the next three bytes


class Sign(IntEnum):
    """Bits, each set if it is true of any use."""

    WHOLE = 0  # not part of a longer compound
    UNCUT = 1  # not part of a longer word
    OPENS_COMPOUND = 2
    CLOSES_COMPOUND = 3
    TITLE = 4
    HEADING = 5
    QUOTED = 6
    THEME = 7  # は, とは, について
    SUBJECT = 8
    OBJECT = 9
    OWNER = 10  # の follows
    PLACE = 11  # で, に
    DESCRIBED = 12  # an adjective follows
    MODIFIED = 13  # a verb or の comes before
    AS_VERB = 14
    AS_ADJECTIVE = 15
    BARE = 16  # no particle follows, as with an adverb
    AFTER_ARTICLE = 17
    CAPITAL = 18  # other than at the start of a sentence
    NAME = 19
    NUMBERED = 20  # a number follows, as a version does
    UNKNOWN = 21
    OPENS_SENTENCE = 22
    DOUBTFUL = 23  # it ends in a word that is usually no noun, or opens with a verb
    AS_NOUN = 24  # it stands where only a noun can
    LISTED = 25


SIGN_BYTES = 4
WIDTH = Measure.SIGNS + SIGN_BYTES


def has_sign(evidence: Ints, sign: Sign) -> Ints:
    """1 or 0 for each entry."""
    bits: Ints = evidence[:, Measure.SIGNS + sign // 8] >> (sign % 8) & 1
    return bits


def all_signs(evidence: Ints) -> Ints:
    """Entries x signs."""
    return np.unpackbits(evidence[:, Measure.SIGNS :].view(np.uint8), axis=1, bitorder="little")


def context_of(evidence: Ints, measure: Measure) -> Ints:
    return evidence[:, measure].astype(np.int64) | evidence[:, measure + 1].astype(np.int64) << 8


def extended(evidence: Ints) -> Floats:
    """The share of its uses that lie within one and the same longer candidate, less one for chance."""
    longer, uses = (evidence[:, column].astype(np.float32) for column in (Measure.LONGER_USES, Measure.USES))
    share: Floats = np.clip(longer - np.float32(0.5), 0, uses) / uses
    return share


def cohesion(evidence: Ints) -> Floats:
    """The share of its words' uses that lie within it, likewise."""
    share: Floats = (evidence[:, Measure.USES] - np.float32(0.5)) / evidence[:, Measure.WORD_USES]
    return share
