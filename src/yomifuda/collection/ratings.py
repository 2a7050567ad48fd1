"""Find the columns that rate a collection's documents, and keep what they teach of tone."""

import re
from collections.abc import Iterator
from sqlite3 import Connection

import numpy as np

from yomifuda.analytics.columns import typed_column
from yomifuda.core.arrays import Floats, offsets_of, row_of_each
from yomifuda.core.names import folded
from yomifuda.store.documents import cell_names, cells_of
from yomifuda.store.values import get_array, get_phrase, set_fact
from yomifuda.themes.ratings import learn_tone

_RATING_HEADING = re.compile(
    r"(?<![a-z])(ratings?|stars?|score|grade|overall|satisf\w+|recommend\w*|nps|csat)(?![a-z])"
    r"|評価|評点|点数|採点|満足|星|★|スコア|おすすめ|お勧め|オススメ|推奨"
)
_MOST_STEPS = 11  # 0 to 10, or 0 to 5 by halves


def learn_from_ratings(connection: Connection) -> None:
    learned = {}
    if scales := list(_scales(connection)):
        documents = row_of_each(offsets_of(get_array(connection, "clauses/lengths")))
        phrases, tones = (get_array(connection, f"clauses/{name}") for name in ("phrases", "tones"))
        learned = learn_tone(documents, phrases, tones, scales)
    set_fact(
        connection, "learned_tones", {get_phrase(connection, key): tone for key, tone in learned.items()}
    )


def _scales(connection: Connection) -> Iterator[Floats]:
    """By slot: the step that each document has on a short scale, of numbers or of words."""
    positions = get_array(connection, "slots/positions")
    count = int(positions.max(initial=-1)) + 1
    for name in sorted(cell_names(connection)):
        if _RATING_HEADING.search(folded(name)):
            rated, cells = cells_of(connection, name, count)
            column = typed_column(name, rated, cells, count)
            if column.kind in ("number", "ordered") and len(column.spans) <= _MOST_STEPS:
                steps = column.groups[positions]
                yield np.where((steps >= 0) & (steps < len(column.spans)), steps, np.nan)
