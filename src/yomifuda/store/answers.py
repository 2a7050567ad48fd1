"""Readers and their answers in a store. An answer is kept by its term's text, so it outlives any refit."""

import secrets
from collections.abc import Mapping
from sqlite3 import Connection


def add_reader(connection: Connection, name: str) -> None:
    connection.execute("INSERT OR IGNORE INTO readers VALUES (?, ?)", (name, secrets.token_urlsafe(24)))


def delete_reader(connection: Connection, name: str) -> None:
    connection.execute("DELETE FROM answers WHERE reader = ?", (name,))
    connection.execute("DELETE FROM readers WHERE name = ?", (name,))


def tokens(connection: Connection) -> dict[str, str]:
    """By reader: the secret of their own link in the web app."""
    return dict(connection.execute("SELECT name, token FROM readers ORDER BY name"))


def reader_with_token(connection: Connection, token: str) -> str | None:
    row = connection.execute("SELECT name FROM readers WHERE token = ?", (token,)).fetchone()
    return row and str(row[0])


def put_answers(connection: Connection, reader: str, answers: Mapping[str, bool | None]) -> None:
    """None takes an answer back."""
    connection.executemany(
        "DELETE FROM answers WHERE reader = ? AND term = ?", ((reader, term) for term in answers)
    )
    connection.executemany(
        "INSERT INTO answers (reader, term, known) VALUES (?, ?, ?)",
        ((reader, term, known) for term, known in answers.items() if known is not None),
    )


def answers_of(connection: Connection, reader: str) -> dict[str, bool]:
    """Oldest first."""
    rows = connection.execute("SELECT term, known FROM answers WHERE reader = ? ORDER BY number", (reader,))
    return {term: bool(known) for term, known in rows}


def all_answers(connection: Connection) -> dict[str, dict[str, bool]]:
    readers: dict[str, dict[str, bool]] = {name: {} for name in tokens(connection)}
    for reader, term, known in connection.execute("SELECT reader, term, known FROM answers ORDER BY number"):
        readers[reader][term] = bool(known)
    return readers


def answer_marks(connection: Connection, except_reader: str) -> tuple[int, int]:
    """How many answers the other readers gave, and the number of the latest. Any change moves one of them."""
    query = "SELECT count(*), coalesce(max(number), 0) FROM answers WHERE reader != ?"
    count, latest = connection.execute(query, (except_reader,)).fetchone()
    return count, latest
