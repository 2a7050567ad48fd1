"""The format of a store: its tables, and the name, type and meaning of every fact and array in them.

Nothing is written that is not declared here. To change what a name means, raise `FORMAT_VERSION` and add a
migration. A new name needs neither, if its reader allows for its absence.

A document's *position* orders it, and stays when it is replaced. Its *slot* indexes the arrays: adding or
replacing takes a new slot, and the old one is dead until the next refit.
"""

import sqlite3
from functools import cache
from importlib.metadata import version

from yomifuda.core.errors import StoreError
from yomifuda.store.errors import UnreadableError

APPLICATION_ID = 0x796F6D69  # "yomi"
FORMAT_VERSION = 2
# Raise this whenever a text gives other keys, postings or clauses than before. Stores then index again.
ANALYSER_VERSION = 3

LEARNED_TABLES = """
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL, checksum INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE arrays (
    name TEXT NOT NULL, part INTEGER NOT NULL, type TEXT NOT NULL, shape TEXT NOT NULL,
    checksum INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (name, part)
);
CREATE TABLE postings (key INTEGER NOT NULL, first_slot INTEGER NOT NULL, data BLOB NOT NULL);
CREATE UNIQUE INDEX postings_by_key ON postings (key, first_slot);
CREATE TABLE phrases (key INTEGER PRIMARY KEY, text TEXT NOT NULL);
"""
_GIVEN_TABLES = """
CREATE TABLE documents (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, title TEXT NOT NULL, own_tags TEXT NOT NULL,
    text TEXT NOT NULL, row BLOB NOT NULL, checksum INTEGER NOT NULL
);
CREATE TABLE cells (
    name TEXT NOT NULL, position INTEGER NOT NULL, value TEXT NOT NULL, PRIMARY KEY (name, position)
) WITHOUT ROWID;
CREATE TABLE readers (name TEXT PRIMARY KEY, token TEXT NOT NULL UNIQUE) WITHOUT ROWID;
CREATE TABLE answers (
    number INTEGER PRIMARY KEY AUTOINCREMENT, reader TEXT NOT NULL, term TEXT NOT NULL,
    known INTEGER NOT NULL, UNIQUE (reader, term)
);
"""


# Facts are JSON. What people made refers to text, or is carried over by `refit`; the rest is made anew by it.
FACTS = {
    "state": "a random marker that differs after each change, apart from readers' answers",
    "model_state": "the same, for changes of the model or the rules",
    "index_state": "the same, for when the index is made anew; it may be absent",
    "versions": "`key_versions()` when the keys were made",
    "headings": "column -> its heading in the input",
    "columns": "the text_column, title_column and id_column that it was built from; `read_as`, by column",
    "sources": "`paths` and `contents`: digests of the files that it was read from",
    "settings": "each of SETTINGS",
    # Made by people
    "rules": "the bans and merges as [kind, tag, others], oldest first",
    "labels": "by topic: the user's label, or an empty string",
    "shared_columns": "those that readers' links show",
    "themes": "[name, words] of each: found at the build or given, then edited",
    "rejected_words": "a theme -> the words that are no longer suggested for it",
    "typed_words": "the themes' names and words that a person gave, and not the documents",
    "corrections": "a document's id -> [tag -> added, theme -> added or its tone, its own tone or null]",
    "history": "for each of the latest edits, oldest first: [kind, name, the changed facts as they were]",
    "definitions": "term -> the definition that a person set",
    # Learned
    "model": "document_count, alpha and beta",
    "topics": "by topic: its automatic `label`, and its `terms`",
    "learned_tones": "a phrase -> 1 or -1, where the ratings show a tone that the lexicon does not",
    "drift": "`fitted` and `added`, each with its numbers of documents, terms and familiar terms",
    "ranker": "the names of the parts that the method's ranker has",
    "ranker/trees": "the trees that it was fitted with, which test features by name",
    "ranker/floor": "the lowest score of a tag",
    "ranker/profile/feature_names": "of the rows of ranker/profile/features",
    "ranker/own_tags/blend": "feature name -> weight",
}
SETTINGS = (
    "n method topics alpha beta iterations seed stopwords terms want glossary only_listed_terms".split()
)

# Arrays, with their types. Each group's `lengths` says how many of its values each slot has.
STRINGS = "|u1"  # UTF-8 lines, each a JSON list of strings
MODEL_ARRAYS = {
    # By term
    "model/keys": "<u8",
    "model/spellings": STRINGS,
    "model/document_frequency": "<i8",
    "model/topical": "|b1",
    "model/technical": "<f4",  # above 0 for a technical term; from 1, fit to ask about
    "model/familiarity": "<f4",  # in language at large, in Zipf units; NaN unless it is technical or listed
    "model/term_topic_counts": "<i4",  # x topics
    "ranker/sharing": "<f4",
    "ranker/profile/boilerplate": "<i8",  # not by term: its phrases
    "ranker/profile/appeal": "<f4",
    "ranker/profile/features": "<f4",  # features x terms
    "ranker/profile/lifts": "<f4",  # x topics, as are the next two
    "ranker/profile/term_scores": "<f4",
    "ranker/profile/leads": "<f4",
    "ranker/own_tags/rows": "<i4",
    "ranker/own_tags/rarity": "<f8",
    "ranker/own_tags/given": "<i8",
    "ranker/own_tags/offered": "<i8",
    "ranker/own_tags/taken": "<i8",
    "ranker/own_tags/thresholds": "<f4",
    "ranker/own_tags/tags": "<i8",  # the term of each column of the weights
    "ranker/own_tags/weights": "<f4",  # rows x tags
    # By slot
    "slots/positions": "<i4",
    "slots/dead": "<i4",  # a list of slots
    "slots/blank": "|b1",
    "slots/topics": "<i2",
    "slots/typicality": "<f4",
    "mixes/lengths": "<i2",  # the topics that have any of its tokens
    "mixes/topics": "<i2",
    "mixes/counts": "<f4",
    "mentions/lengths": "<i4",
    "mentions/terms": "<i4",
    "mentions/counts": "|u1",
    "ranked/lengths": "<i2",  # the candidates that tags are chosen from, best first
    "ranked/terms": "<i4",
    "ranked/scores": "<f4",
}
TAG_ARRAYS = {  # chosen again when the rules change
    "tags/lengths": "<i2",
    "tags/terms": "<i4",  # each stands for the tag that the rules make of it
    "tags/scores": "<f4",
}
CLAUSE_ARRAYS = {  # the fields of `ClauseBatch`, with one part for each batch
    "clauses/lengths": "<i4",
    "clauses/opens_sentence": "|b1",
    "clauses/in_title": "|b1",
    "clauses/starts": "<i4",
    "clauses/ends": "<i4",
    "clauses/tones": "|i1",
    "clauses/phrases": "<u8",  # keys of the table `phrases`, or 0
    "clauses/subjects": "<u8",  # the key of the term that the phrase is said of, or 0
    "clauses/subject_heads": "<u8",  # of that term's last word, if it has several
    "clauses/word_counts": "<i4",
    "clauses/words": "<i4",
    "clauses/keys": "<u8",
    "clauses/kinds": "|u1",
    "clauses/spellings": STRINGS,
}
INDEX_ARRAYS = CLAUSE_ARRAYS | {  # made again, with the postings and phrases, when `key_versions()` change
    "slots/lengths": "<i4",  # in words
    "slots/fingerprints": "<u4",  # of the texts, by which `add` finds rows that it already has
    "definitions/keys": "<u8",  # these are the fields of `Definitions`
    "definitions/loans": "<i4",
    "definitions/synonyms": "<u8",
    "definitions/slots": "<i4",
    "definitions/forms": "|u1",
    "definitions/starts": "<i4",
    "definitions/ends": "<i4",
    "definitions/worth": "<f4",
    "own_tags/lengths": "<i4",
    "own_tags/numbers": "<i4",  # places in own_tags/names
    "own_tags/names": STRINGS,
}
ARRAYS = MODEL_ARRAYS | TAG_ARRAYS | INDEX_ARRAYS


@cache
def key_versions() -> dict[str, str]:
    """Of all that decides which keys a text gives."""
    packages = {"dictionary": "sudachidict-core", "tokeniser": "sudachipy", "stemmer": "pystemmer"}
    return {"analyser": str(ANALYSER_VERSION)} | {part: version(name) for part, name in packages.items()}


def create(connection: sqlite3.Connection) -> None:
    connection.executescript(
        f"""PRAGMA page_size = 16384; PRAGMA application_id = {APPLICATION_ID};
        PRAGMA user_version = {FORMAT_VERSION}; {LEARNED_TABLES} {_GIVEN_TABLES}"""
    )


def format_version(connection: sqlite3.Connection, name: str) -> int:
    """Refuses any file that is not a store which this release can read."""
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise UnreadableError("store.foreign", name=name)
    found: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if found > FORMAT_VERSION:
        raise StoreError("store.newer", name=name, found=found, known=FORMAT_VERSION)
    return found


def has_our_mark(header: bytes) -> bool:
    """For a file that SQLite cannot open."""
    return header[68:72] == APPLICATION_ID.to_bytes(4, "big")
