import numpy as np
import pytest

from yomifuda.core.documents import Document
from yomifuda.text.characters import normalise
from yomifuda.text.lexicon import Lexicon
from yomifuda.text.pieces import Pieces, cut
from yomifuda.text.sudachi.processes import Segmenter
from yomifuda.text.tokens import analyse


@pytest.mark.parametrize(
    "text",
    [
        "使って|いる|ので|困る|ことは|少ない",
        "デザイン|が|悪すぎる",
        "効率的な|学習|に|ついて|書いて|みました",
        "週末|まで|使う|予定|に|なった",
        "自由が丘に行く",
        "下痢が続き",
        "見た目重視",
        "一年|がんばった|ので",
        "部屋|のにおいが",
        "あたためる",
        "たのもしい",
    ],
)
def test_cuts_fall_between_words_and_change_none(text):
    whole = text.replace("|", "")
    characters, lexicon = normalise([whole]), Lexicon()
    pieces = cut(characters)
    assert [whole[start:end] for start, end in zip(*pieces[:2], strict=True)][:-1] == text.split("|")

    uncut = Pieces(*np.array([[0], [len(whole)], [0], [0]]))
    expected = [lexicon.words[word] for word in lexicon.look_up(characters, uncut, Segmenter(1))[0]]
    tokens = analyse([Document(whole)])
    assert [tokens.lexicon.words[word] for word in tokens.words[1:-1]] == expected
