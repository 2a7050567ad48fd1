"""A refit works on temporary tables, and so takes the write lock only to put its result in place.

SQLite looks for a table among the temporary ones first, so the code that writes them needs no change.
"""

from sqlite3 import Connection

from yomifuda.store.schema import LEARNED_TABLES

_REPLACED = ("arrays", "postings", "phrases")


class Stage:
    def __init__(self, connection: Connection) -> None:
        """Within a transaction that has written nothing."""
        self._connection = connection
        for statement in LEARNED_TABLES.replace("CREATE TABLE", "CREATE TEMP TABLE").split(";"):
            connection.execute(statement)
        for table in ("facts", "arrays"):  # the index is made anew without being read
            connection.execute(f"INSERT INTO temp.{table} SELECT * FROM main.{table}")
        connection.execute("CREATE TEMP TABLE earlier_facts AS SELECT * FROM main.facts")
        self._basis = self._read_basis()

    def _read_basis(self) -> list[object]:
        """It differs once documents have come or gone, or the model, a rule or a label has changed."""
        return self._connection.execute(
            """SELECT json FROM main.facts WHERE name IN ('model_state', 'labels')
            UNION ALL SELECT count(*) FROM main.arrays WHERE name IN ('slots/positions', 'slots/dead')"""
        ).fetchall()

    def publish(self) -> bool:
        """Takes the write lock. Returns False, and changes nothing, if the work is already out of date.

        Only the facts that the work changed are written, so that other edits made meanwhile stay.
        """
        execute = self._connection.execute
        execute("COMMIT")
        execute("BEGIN IMMEDIATE")
        if is_current := self._read_basis() == self._basis:
            execute("DELETE FROM main.facts WHERE name NOT IN (SELECT name FROM temp.facts)")
            execute("REPLACE INTO main.facts SELECT * FROM temp.facts EXCEPT SELECT * FROM earlier_facts")
            for table in _REPLACED:
                execute(f"DELETE FROM main.{table}")
                execute(f"INSERT INTO main.{table} SELECT * FROM temp.{table}")
        for table in ("earlier_facts", "facts", *_REPLACED):
            execute(f"DROP TABLE temp.{table}")
        return is_current
