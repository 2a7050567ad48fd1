from collections import Counter
from math import log

import pytest
from text.reading import counted

from tagging.running import run


@pytest.mark.parametrize("method", ["term-score", "probability", "tf-idf"])
def test_matches_a_plain_calculation(texts, method):
    tagging = run(texts, method=method, why=True)
    documents, names = counted(texts), tagging.tagger.vocabulary.spellings
    spread = Counter(term for document in documents for term in document)
    by_topic = tagging.tagger.term_topic_counts.T.tolist()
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

    mixes = [row for shard in tagging.topic_counts for row in shard.tolist()]
    for document, mix, result in zip(documents, mixes, tagging, strict=True):
        assert sum(mix) == sum(document.values())
        scores = {term: score(term, document, mix.index(max(mix))) for term in document}
        best = sorted(scores.values(), reverse=True)[:3]  # ties may fall either way
        assert [scores[tag] for tag in result.tags] == pytest.approx(best, rel=1e-4)
        assert [reason.score for reason in result.details] == pytest.approx(best, rel=1e-2)
