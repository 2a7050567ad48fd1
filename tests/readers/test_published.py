import numpy as np
import pytest
from readers.simulated import NAMES, accuracy, quiz, simulated_documents, simulated_terms, specialists

import yomifuda
from yomifuda.core.documents import Document
from yomifuda.core.errors import InputError, OptionError
from yomifuda.readers.published import Frequency, Nouns, PublishedModel, TopicAdaptation, boundary
from yomifuda.text.listed import ListedTerms, term_keys
from yomifuda.text.mentions import count_compounds
from yomifuda.text.tokens import analyse


def model_of(collection, method, seed=1):
    return collection.knowledge_model(method, [], seed)


@pytest.fixture(scope="module")
def collection():
    with yomifuda.build(simulated_documents(), terms=NAMES, only_listed_terms=True, iterations=20) as built:
        yield built


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("yyynnn", (4 + 3) / 2),
        ("yynynn", (2 + 5) / 2),  # a lone no and a lone yes mark nothing
        ("nnyyny", (6 + 3) / 2),
        ("yyyyyy", 1),
        ("nnnnnn", 6),
        ("ynynyn", (1 + 6) / 2),
    ],
)
def test_the_boundary_lies_between_the_runs(answers, expected):
    rising = np.arange(1.0, 7)
    assert boundary(rising, np.array([answer == "y" for answer in answers[::-1]])) == expected


def test_only_documents_with_two_different_listed_terms_count_with_all_their_nouns():
    listed = ListedTerms({"Redux": (), "Elm": ()})
    texts = ["ReduxとReduxの本", "ReduxとElmとElmの記事", "天気の話"]
    nouns = Nouns.gather([count_compounds(analyse([Document(text) for text in texts]), listed)], listed.keys)
    assert nouns.corpus.document_count == 1
    shares = Frequency(nouns)(term_keys(["Redux", "Elm", "記事", "本"]), term_keys(["Elm"]))
    assert shares.tolist() == [0.25, 0.5, 0.25, 0]


def test_a_worked_example_of_topic_adaptation():
    terms, counts = simulated_terms(), np.array([[600, 0], [300, 0], [98, 0], [0, 2000], [0, 998]])
    counts = np.vstack([counts, [2, 2]])
    keys = terms.keys[:6]
    order = np.argsort(keys)
    ease = TopicAdaptation(keys[order], counts[order], seed=1)
    phi = (counts + 0.5) / [1003, 3003]

    # With nothing known, gamma is the corpus's own mix.
    assert ease(keys, keys[:0]) == pytest.approx(phi @ [1000.5, 3000.5] / 4001)
    # The virtual document is 900 uses, all of the first topic.
    assert ease(keys, keys[:2]) == pytest.approx(phi @ [900.5, 0.5] / 901, abs=1e-3)

    # By ease: yes 0.598, yes 0.299, no 0.002, no 0.001. The boundary is 0.151, and the third term is 0.098.
    answers = {NAMES[0]: True, NAMES[1]: True, NAMES[3]: False, NAMES[5]: False}
    estimate = PublishedModel(terms, ease, 1).estimate(answers)
    assert estimate[NAMES[2]] == pytest.approx(0.098 / (0.098 + 0.151), abs=0.005)
    assert [estimate[name] >= 0.5 for name in NAMES[:7]] == [True, True, *[False] * 5]


def test_in_simulation_topics_beat_frequency_for_readers_who_know_some_topics(collection):
    readers = specialists(30)
    by_frequency = accuracy(model_of(collection, "frequency"), readers)
    assert by_frequency < 0.56
    assert accuracy(model_of(collection, "topic-adaptation"), readers) > by_frequency + 0.15


def test_random_questions_follow_from_the_seed_and_the_answers(collection):
    truth = specialists(1)[0]
    first, again, other = (list(quiz(model_of(collection, "frequency", seed), truth)) for seed in (1, 1, 2))
    assert first == again != other


def test_what_cannot_be_done_is_refused(collection):
    with pytest.raises(OptionError, match="topic-adaptation"):
        model_of(collection, "guess")
    with pytest.raises(OptionError, match="profile"):
        model_of(collection, "frequency").profile({})
    apart = yomifuda.build(["Reduxの本を読む。", "Elmの本を読む。"], terms=["Redux", "Elm"], iterations=5)
    with apart, pytest.raises(InputError, match="two different"):
        model_of(apart, "frequency")
