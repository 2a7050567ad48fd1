from collections import Counter
from math import log

import numpy as np
import pytest
from text.reading import counted

from tagging.running import run
from yomifuda.tagging.topics import main_topics


@pytest.mark.parametrize("method", ["term-score", "probability", "tf-idf"])
def test_matches_a_plain_calculation(texts, method):
    tagging = run(texts, method=method, why=True)
    documents, names = counted(texts), tagging.tagger.model.vocabulary.spellings
    spread = Counter(term for document in documents for term in document)
    by_topic = tagging.tagger.model.topic_counts.T.tolist()
    assert len(by_topic) == 30
    phi = []
    for row in by_topic:
        total = sum(row) + 0.01 * len(names)
        phi.append({name: (count + 0.01) / total for name, count in zip(names, row, strict=True)})

    def score(term, document, topic):
        if method == "tf-idf":
            return document[term] / sum(document.values()) * log(len(documents) / spread[term])
        if method == "probability":
            return phi[topic][term]
        return phi[topic][term] * (log(phi[topic][term]) - sum(log(row[term]) for row in phi) / len(phi))

    assert sum(map(sum, by_topic)) == sum(sum(document.values()) for document in documents)
    topics = [topic for shard in tagging.shards for topic in shard.topics]
    for document, topic, result in zip(documents, topics, tagging, strict=True):
        scores = {term: score(term, document, topic) for term in document}
        best = sorted(scores.values(), reverse=True)[:3]  # ties may fall either way
        assert [scores[tag] for tag in result.tags] == pytest.approx(best, rel=1e-4)
        assert [reason.score for reason in result.details] == pytest.approx(best, rel=1e-2)


def test_the_main_topic_is_the_most_probable():
    assert main_topics(np.array([[1, 3, 2], [0, 0, 0], [2, 0, 2]])).tolist() == [1, -1, 0]
