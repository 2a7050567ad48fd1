"""What a term means: as people wrote it, or else as a document says it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from yomifuda.core.arrays import take_rows
from yomifuda.core.memo import Memo
from yomifuda.core.results import GlossKind
from yomifuda.readers.definition_index import DefinitionIndex, Definitions, Form, loan_number
from yomifuda.store.snapshot import Snapshot
from yomifuda.text.listed import ListedTerms, term_keys

_MOST_TRIED = 8  # quotes of one term that may turn out to be from the text being read
_MOST_KEPT = 5000  # terms; the pages of one field share most of theirs
_BRACKETED = re.compile(r"(.+?)\s*\(([^()]+)\)")


class Definition(NamedTuple):
    definition: str
    kind: GlossKind
    source: str  # "glossary", or a document's id
    source_title: str


NO_DEFINITION = Definition("", "none", "", "")


class Term(NamedTuple):
    name: str
    key: int


def _names_within(entries: Sequence[str]) -> dict[str, str]:
    """Both names of each entry such as "Full name (ABBR)", with that entry."""
    matches = {entry: _BRACKETED.fullmatch(unicodedata.normalize("NFKC", entry)) for entry in entries}
    pairs = {entry: (match[1], match[2].strip()) for entry, match in matches.items() if match}
    asides, names = Counter(inner for _, inner in pairs.values()), dict[str, str]()
    for entry, (outer, inner) in pairs.items():
        names.setdefault(outer, entry)
        is_abbreviation = any(sum(map(str.isupper, name)) > 1 and " " not in name for name in (outer, inner))
        # A bracket may only say which sense is meant: "Port (networks)".
        if is_abbreviation or (asides[inner] == 1 and not (outer + inner).isascii()):
            names.setdefault(inner, entry)
    return names


class Glossary:
    """The definitions that people wrote: those of the last fit's settings, and over them, the later ones."""

    def __init__(self, given: Mapping[str, str], written: Mapping[str, str], listed: ListedTerms) -> None:
        texts = {term: text for term, text in {**given, **written}.items() if text.strip() and term.strip()}
        entries = [*written, *(term for term in texts if term not in written)]
        self.entry_of = {entry: entry for entry in entries}  # by each name that an entry goes by
        self.entry_of |= {name: entry for name, entry in _names_within(entries).items() if name not in texts}
        names = list(self.entry_of)
        self.keys = dict(zip(names, listed.keys_of(names).tolist(), strict=True))
        self._by_key = {self.keys[name]: texts[self.entry_of[name]] for name in reversed(names)}
        self._by_loan = {loan: self.keys[name] for name in reversed(names) if (loan := loan_number(name))}
        # Listed terms that are spellings of each other share an entry, unless each has its own.
        rewritten = {self.keys[term] for term in written}
        self._by_name = {term: texts[term] for term in entries if self.keys[term] not in rewritten} | {
            **written
        }

    def get(self, term: Term, index: DefinitionIndex) -> str | None:
        if (text := self._by_name.get(term.name) or self._by_key.get(term.key)) or not self._by_key:
            return text
        other = self._by_loan.get(-loan_number(term.name))
        return self._by_key.get(
            other if other and index.go_together(term.key, other) else index.synonym(term.key)
        )


def glossary_of(snapshot: Snapshot) -> Glossary:
    return snapshot.remember(
        "glossary",
        lambda: Glossary(snapshot.settings.glossary, snapshot.fact("definitions"), snapshot.listed_terms),
    )


def _index_of(snapshot: Snapshot) -> DefinitionIndex:
    def index() -> DefinitionIndex:
        found = Definitions(*(snapshot.array(f"definitions/{name}") for name in Definitions._fields))
        bm25 = snapshot.bm25
        return DefinitionIndex(
            take_rows(found, snapshot.alive[found.slots]), lambda key: bm25.key_scores(key)[0]
        )

    return snapshot.remember_beyond_edits("definition index", None, index)


def told_of(snapshot: Snapshot, term: Term) -> Definitions:
    """Wherever the documents tell of the term, best first."""

    def find() -> Definitions:
        aliases = snapshot.settings.terms.get(term.name)
        keys = [term.key, *(term_keys(aliases).tolist() if aliases else ())]
        return _index_of(snapshot).about(list(dict.fromkeys(keys)), loan_number(term.name))

    return snapshot.remember_beyond_edits("told of", None, lambda: Memo(_MOST_KEPT)).get(term, find)


def definitions_of(snapshot: Snapshot, term: Term, but_slot: int = -1) -> Iterator[Definition]:
    """Best first. Each document is read only when its turn comes."""
    if text := glossary_of(snapshot).get(term, _index_of(snapshot)):
        yield Definition(text, "glossary", "glossary", "")
    found = told_of(snapshot, term)
    for row in np.flatnonzero((found.ends > 0) & (found.slots != but_slot))[:_MOST_TRIED].tolist():
        stored = snapshot.document(found.slots[row])
        quote = stored.document.text[found.starts[row] : found.ends[row]]
        is_spelled = term.name.removesuffix("s") in unicodedata.normalize("NFKC", quote)
        if found.forms[row] == Form.EXPANSION and found.keys[row] == term.key and not is_spelled:
            continue  # a key ignores case and a final s, but PAA is not PaaS, and soap is not SOAP
        kind: GlossKind = "example" if found.forms[row] == Form.ROLE else "definition"
        yield Definition(quote, kind, stored.id, stored.document.title)
