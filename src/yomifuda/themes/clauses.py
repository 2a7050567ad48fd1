"""The clauses of a text, each with its tone and what it says: 音は良いが、|すぐ壊れた."""

from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, before
from yomifuda.core.keys import Keys, key_of
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import Kind, Word

_PRAISE = "良い 美味しい 満足 最高 綺麗 早い 安い 丁寧 便利 good great excellent nice friendly clean".split()
_COMPLAINT = "悪い 遅い 残念 壊れる 汚い 狭い 不満 不便 bad poor slow dirty rude terrible broken".split()


class Clauses(NamedTuple):
    """Every token is in one clause, and no clause spans two sentences. All but the first are by clause."""

    of_tokens: Ints
    documents: Ints
    sentences: Ints  # as `Tokens.sentences` numbers them
    in_title: Bools
    starts: Ints  # in the title or text as it was given; a blank clause ends where it starts
    ends: Ints
    tones: Ints  # -1 for a complaint, 1 for praise
    phrases: Keys  # `key_of` what it says, such as 遅い or "stopped working"; 0 for nothing
    texts: dict[int, str]  # of the phrases


def _sign_of(word: Word) -> int:
    return (word.lemma in _PRAISE) - (word.lemma in _COMPLAINT)


def _is_comma(word: Word) -> bool:
    return word.lemma in ("、", ",")


def find_clauses(tokens: Tokens) -> Clauses:
    opens = tokens.opens_sentence | before(tokens.lexicon.derived(_is_comma, np.bool_).take(tokens.words))
    of_tokens = np.cumsum(opens, dtype=np.int32) - 1
    firsts, lasts = np.flatnonzero(opens), np.flatnonzero(after(opens, True))
    is_unwritten = tokens.are(Kind.STOP)[lasts] & (tokens.characters.codes[tokens.starts[lasts]] <= ord(" "))
    lasts -= is_unwritten
    starts, ends = tokens.original_offsets(firsts, np.maximum(lasts, firsts) + 1)
    ends = np.where(lasts < firsts, starts, ends)

    signs = tokens.lexicon.derived(_sign_of, np.int8).take(tokens.words)
    tones = np.sign(np.bincount(of_tokens, signs, len(firsts))).astype(np.int8)
    phrases, texts = np.zeros(len(firsts), np.uint64), {}
    for at in np.flatnonzero(signs).tolist():
        text = tokens.lexicon.words[tokens.words[at]].lemma
        phrases[of_tokens[at]], texts[key_of(text)] = key_of(text), text
    in_title = tokens.fields[firsts] & 1 == 0
    sentences = tokens.sentences[firsts]
    return Clauses(
        of_tokens, tokens.documents[firsts], sentences, in_title, starts, ends, tones, phrases, texts
    )
