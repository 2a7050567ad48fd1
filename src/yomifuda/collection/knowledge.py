"""The knowledge models of one state of a store."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from yomifuda.collection.terms import technical_terms
from yomifuda.collection.view import View
from yomifuda.core.errors import InputError, OptionError
from yomifuda.readers.bayesian import BayesianModel
from yomifuda.readers.model import KNOWLEDGE_METHODS, KnowledgeModel
from yomifuda.store.documents import all_documents

if TYPE_CHECKING:
    from yomifuda.readers.published import Nouns


def knowledge_model(
    view: View, method: str, others: Sequence[Mapping[str, bool]], seed: int = 1
) -> KnowledgeModel:
    """It outlives the view. Only the default learns from `others`, and only the rest use the seed."""
    if method not in KNOWLEDGE_METHODS:
        raise OptionError(f"method must be one of {', '.join(KNOWLEDGE_METHODS)}, not {method!r}")
    terms = technical_terms(view)
    if method == "default":
        return BayesianModel(terms, others)

    from yomifuda.readers.published import Frequency, PublishedModel, TopicAdaptation  # brings in Numba

    nouns = view.remember("published nouns", lambda: _nouns(view))
    if not nouns.corpus.document_count:
        raise InputError(f"{method} needs documents that hold two different technical terms, and none does")
    if method == "frequency":
        return PublishedModel(terms, Frequency(nouns), seed)
    ease = view.remember(("topic adaptation", seed), lambda: TopicAdaptation.fit(nouns, seed))
    return PublishedModel(terms, ease, seed)


def _nouns(view: View) -> "Nouns":
    from yomifuda.readers.published import Nouns
    from yomifuda.text.mentions import count_compounds, in_batches
    from yomifuda.text.tokens import analyse

    terms = technical_terms(view)
    # Without a list from the user, the terms that were found stand in for the paper's.
    listed = terms.listed.keys if len(terms.listed.keys) >= 2 else terms.keys[terms.is_askable]
    batches = in_batches(stored.document for stored in all_documents(view.connection))
    return Nouns.gather((count_compounds(analyse(batch), terms.listed) for batch in batches), listed)
