"""The part of `Collection` that is about its readers."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from yomifuda.collection.file import CollectionFile
from yomifuda.collection.readers import Knowledge, knowledge_of, record, require_reader, team_gaps
from yomifuda.collection.terms import listed_terms
from yomifuda.core.results import Gap
from yomifuda.store import readers as stored

if TYPE_CHECKING:
    from yomifuda.core.results import Gloss
    from yomifuda.readers.model import KnowledgeModel


class WithReaders:
    file: CollectionFile

    def knowledge_model(
        self, method: str = "default", others: Sequence[Mapping[str, bool]] | None = None, seed: int = 1
    ) -> "KnowledgeModel":
        """`others` holds other readers' answers. Without it, those of the collection's readers are used."""
        from yomifuda.collection.knowledge import knowledge_model

        with self.file.reading() as view:
            known = list(stored.all_answers(view.connection).values()) if others is None else others
            return knowledge_model(view, method, known, seed)

    def knowledge(self, reader: str, may_be_new: bool = False) -> Knowledge:
        """A reader's answers, with the model to pass them to."""
        with self.file.reading() as view:
            return knowledge_of(view, reader, may_be_new)

    def answer(self, reader: str, answers: Mapping[str, bool | None]) -> None:
        """Record whether a reader, who may be new, knows these terms. None takes an answer back."""
        with self.file.reading() as view:  # a view within a write starts with nothing cached
            listed = listed_terms(view)
        # Not `writing`: answers leave the documents' state, and all that is cached for it, as it is.
        with self.file.database.transaction(writes=True) as connection:
            record(connection, listed, reader, answers)

    def readers(self) -> dict[str, dict[str, bool]]:
        """Each reader's answers, oldest first."""
        with self.file.reading() as view:
            return stored.all_answers(view.connection)

    def delete_reader(self, reader: str) -> None:
        with self.file.database.transaction(writes=True) as connection:
            stored.delete_reader(connection, require_reader(connection, reader))

    def reader_tokens(self) -> dict[str, str]:
        """The secret of each reader's own link in the web app."""
        with self.file.reading() as view:
            return stored.tokens(view.connection)

    def reader_with_token(self, token: str) -> str | None:
        with self.file.reading() as view:
            return stored.reader_with_token(view.connection, token) if token.isascii() else None

    def team_gaps(self, limit: int = 30) -> list[Gap]:
        """The terms that most readers lack."""
        with self.file.reading() as view:
            return team_gaps(view, limit)

    def explain(self, text: str, reader: str) -> list["Gloss"]:
        """Each use, in any text, of a term that this reader probably does not know."""
        from yomifuda.collection.glosses import glosses

        with self.file.reading() as view:
            knowledge = knowledge_of(view, reader)
            said_unknown = [term for term, known in knowledge.answers.items() if not known]
            return glosses(view, text, knowledge.chances, said_unknown)
