"""What the benchmarks share: measures, corpora, collections, the peers' terms and Markdown tables."""

import gzip
import json
import platform
import random
import re
import shutil
import subprocess
import sys
import time
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import yomifuda
from yomifuda.files.columns import ColumnChoice
from yomifuda.files.tables import files_table

_GENERAL_NOUNS = frozenset({"代名詞", "非自立", "数", "副詞可能"})
_SENTENCE_END = re.compile(r"(?<=[。！？])|(?<=[.!?])\s|\n")
_SENTENCE_LENGTHS, _REVIEW_LENGTHS = range(5, 200), (60, 300)  # in characters
_KNOWN_ROWS, _READERS, _ANSWERS_EACH, _MOST_EXPORTED = 6000, 50, 10, 50_000
Rows = list[dict[str, Any]]


def cpu_name() -> str:
    """The model name, and LLVM's name for its architecture, since virtual machines often blur the first."""
    from llvmlite.binding import get_host_cpu_name

    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.processor() or platform.machine())} ({get_host_cpu_name()})"


def command_seconds(*arguments: object) -> float:
    start = time.perf_counter()
    run = subprocess.run([sys.executable, "-m", "yomifuda", *map(str, arguments)], capture_output=True)
    if run.returncode:
        raise SystemExit(run.stderr.decode(errors="replace"))
    return time.perf_counter() - start


def command_usage(*arguments: object) -> tuple[float, int]:
    """CPU seconds and peak bytes. A small process starts it, since a child inherits its parent's peak."""
    launcher = "import os, subprocess, sys; _, status, use = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)"
    launcher += "; print(use.ru_utime + use.ru_stime, use.ru_maxrss); sys.exit(bool(status))"
    words = [sys.executable, "-c", launcher, sys.executable, "-m", "yomifuda", *map(str, arguments)]
    run = subprocess.run(words, capture_output=True)
    if run.returncode:
        raise SystemExit(run.stderr.decode(errors="replace"))
    seconds, peak = run.stdout.split()[-2:]
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024)


def peak_megabytes(process: int) -> int:
    """Since this was last asked. Only Linux tells."""
    status = Path(f"/proc/{process}/status").read_text()
    Path(f"/proc/{process}/clear_refs").write_text("5")
    return int(status.partition("VmHWM:")[2].split()[0]) >> 10


def read_corpus(path: Path) -> list[dict[str, Any]]:
    """The rows of a JSON Lines file, plain or gzipped."""
    opener: Any = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]


def corpus_sentences(path: Path) -> list[list[str]]:
    """The sentences of each document that has any, from a file or folder that yomifuda reads."""
    texts = (document.text for document in files_table([path], ColumnChoice()).documents())
    pieces = (map(str.strip, _SENTENCE_END.split(text)) for text in texts)
    return [kept for each in pieces if (kept := [s for s in each if len(s) in _SENTENCE_LENGTHS])]


def grown_corpus(path: Path, count: int, seed: int = 1) -> list[dict[str, str]]:
    """Review-sized rows of `id` and `text`. The vocabulary stays that of the corpus, however many there are.

    Each draws on two documents only, so that there are still topics to find.
    """
    sources, chance = corpus_sentences(path), random.Random(seed)
    if not sources:
        raise SystemExit(f"{path} has no sentences")
    rows = []
    for number in range(count):
        pool = chance.choice(sources) + chance.choice(sources)
        text, length = "", chance.randint(*_REVIEW_LENGTHS)
        for sentence in chance.sample(pool, len(pool)):
            text += sentence if sentence[-1] in "。！？" else f"{sentence}\n"
            if len(text) >= length:
                break
        rows.append({"id": f"d{number}", "text": text.strip()})
    return rows


def rated_rows(corpus: Path, size: int, reviews_each: int, seed: int) -> Rows:
    """With random ratings and dates, which cost as much to handle as real ones."""
    texts = [row["text"] for row in grown_corpus(corpus, size * reviews_each, seed)]
    chance = random.Random(seed)
    return [
        {
            "id": f"{seed}-{number}",
            "rating": chance.randint(1, 5),
            "date": f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
            "text": "\n".join(texts[number::size]),
        }
        for number in range(size)
    ]


class Trial:
    """A collection of `rated_rows` to change at will, with readers who answered at random."""

    def __init__(self, source: Path, size: int, reviews_each: int, folder: Path, keep: Path | None) -> None:
        """`source` is a corpus to grow, or a collection that an earlier run left in the folder `keep`."""
        self.store = folder / "trial.yomi"
        if source.suffix != ".yomi":
            rows = write_corpus(folder / "rows.jsonl", rated_rows(source, size, reviews_each, 0))
            source = (keep or folder) / f"{source.name.partition('.')[0]}-{size}x{reviews_each}.yomi"
            command_seconds("build", rows, source, "--force")
        self.name = source.stem
        shutil.copyfile(source, self.store)
        with yomifuda.load(self.store) as collection:
            self.rows: Rows = [collection.get(hit.id).fields for hit in collection.search(limit=_KNOWN_ROWS)]
            self.size = len(collection)
            self.exported = "2026-01-01..2026-01-07" if self.size > _MOST_EXPORTED else "2026"  # dates
            names, chance = collection.knowledge_model().terms.names[:300], random.Random(1)
            for number in range(_READERS):
                asked = chance.sample(names, min(_ANSWERS_EACH, len(names)))
                collection.answer(f"reader {number}", {term: chance.random() < 0.5 for term in asked})

    def new_rows(self, count: int, seed: int) -> Path:
        """A file of rows like those stored."""
        known = write_corpus(self.store.with_name("some.jsonl"), self.rows[:500])
        reviews_each = round(sum(len(row["text"]) for row in self.rows) / len(self.rows) / 200) or 1
        rows = rated_rows(known, count, reviews_each, seed)
        return write_corpus(self.store.with_name(f"new-{seed}.jsonl"), rows)


def write_corpus(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


@cache
def _tagger() -> Any:
    import fugashi
    import ipadic

    return fugashi.GenericTagger(ipadic.MECAB_ARGS)


def _is_content_noun(word: Any) -> bool:
    features = word.feature
    return features[0] == "名詞" and features[1] not in _GENERAL_NOUNS and any(map(str.isalpha, word.surface))


def mecab_nouns(text: str) -> list[str]:
    """Nouns by fugashi and ipadic. Nouns that follow each other without a space become one term."""
    terms: list[str] = []
    for line in unicodedata.normalize("NFKC", text).casefold().splitlines():
        for is_noun, words in groupby(_tagger()(line), _is_content_noun):
            if is_noun:
                terms += "".join(word.white_space + word.surface for word in words).split()
    return terms


def without_rare_terms(term_lists: Sequence[list[str]]) -> list[list[str]]:
    """Drop the terms that only one document has. Documents keep their places, even if left empty."""
    documents_with = Counter(term for terms in term_lists for term in set(terms))
    return [[term for term in terms if documents_with[term] > 1] for terms in term_lists]


def markdown_row(cells: Iterable[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def markdown_header(names: Sequence[str]) -> str:
    return f"{markdown_row(names)}\n{markdown_row('---' for _ in names)}"
