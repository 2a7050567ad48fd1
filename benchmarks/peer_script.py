"""The tagger that a user would write with fugashi and tomotopy: peer_script.py SOURCE TARGET SETTINGS_JSON"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import tomotopy
from common import mecab_nouns, read_corpus


def tag_file(
    source: Path, target: Path, n: int, topics: int, alpha: float, beta: float, iterations: int
) -> None:
    rows = read_corpus(source)
    model = tomotopy.LDAModel(k=topics, alpha=alpha, eta=beta, seed=1)
    model.optim_interval = 0  # fixed priors, as on the other side of the race
    positions = [model.add_doc(mecab_nouns(f"{row['title']}\n{row['text']}")) for row in rows]
    model.train(iterations)

    chances = np.stack([model.get_topic_word_dist(topic) for topic in range(topics)])
    logs = np.log(chances)
    term_scores = chances * (logs - logs.mean(axis=0))
    names = list(model.used_vocabs)

    def best_terms(document: Any) -> list[str]:
        scores = term_scores[np.argmax(document.get_topic_dist())]
        present = np.unique(document.words)
        return [names[term] for term in present[scores[present].argsort()[::-1][:n]]]

    tags = map(best_terms, model.docs)  # rows with no terms were not added
    with target.open("w", encoding="utf-8") as file:
        for row, position in zip(rows, positions, strict=True):
            row["auto_tags"] = [] if position is None else next(tags)
            print(json.dumps(row, ensure_ascii=False), file=file)


if __name__ == "__main__":
    tag_file(Path(sys.argv[1]), Path(sys.argv[2]), **json.loads(sys.argv[3]))
