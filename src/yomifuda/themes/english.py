"""English predicates: "delivery was not fast", "won't charge", "slow delivery"."""

import numpy as np

from yomifuda.core.arrays import Bools, take_rows
from yomifuda.text.compounds import Compounds
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import NOUNS, Kind, Trait, kind_table
from yomifuda.themes import predicates as role
from yomifuda.themes.predicates import Found, Roles

_IS_NOUN = kind_table(*NOUNS)
_SHAPES = role.NEGATES | role.TOO


def find_english(tokens: Tokens, roles: Roles, compounds: Compounds) -> list[Found]:
    latin = tokens.has(Trait.LATIN)
    return [_following(roles, compounds, latin), _preceding(roles, compounds, latin)]


def _following(roles: Roles, compounds: Compounds, latin: Bools) -> Found:
    which = np.flatnonzero(latin[compounds.ends])
    links = role.COPULA | role.AUXILIARY | role.DEGREE | _SHAPES
    heads, met = roles.cross(compounds.ends[which], (roles.of_tokens & links != 0) & latin)
    kinds, own = roles.kinds(heads), roles.at(heads)

    # An adjective that no list holds looks like a noun, but takes no article: "is flimsy".
    is_word = (own & role.DESCRIBES != 0) | (kinds == Kind.LOWER_CASE) | (kinds == Kind.VERB)
    is_noun = (met & role.ARTICLE != 0) & roles.has(heads - 1, role.ARTICLE) & (own & role.DESCRIBES == 0)
    is_state = (met & role.COPULA != 0) & ~is_noun & ~_IS_NOUN[roles.kinds(heads + 1)]
    fails = (met & role.AUXILIARY != 0) & (met & role.NEGATES != 0) & ~is_noun
    is_event = own & role.EVENT != 0
    kept = is_word & (is_state | fails | is_event) & latin[heads]
    kept &= own & (role.EMPTY | role.ONLY_AFTER) != role.EMPTY
    ends = heads + 1 + (is_event & roles.has(heads + 1, role.WORKING))
    return take_rows(Found(which, heads, ends, met & _SHAPES), kept)


def _preceding(roles: Roles, compounds: Compounds, latin: Bools) -> Found:
    heads = compounds.firsts - 1
    which = np.flatnonzero(latin[heads] & (roles.at(heads) & (role.DESCRIBES | role.EMPTY) == role.DESCRIBES))
    heads = heads[which]
    links = roles.of_tokens & (role.DEGREE | role.ARTICLE | _SHAPES) != 0
    _, met = roles.cross(heads - 1, links & latin, -1)
    return Found(which, heads, heads + 1, met & _SHAPES)


def english_phrase(written: list[str], shape: int) -> str:
    """Words stay as written, since "broken" and "late" say more than their stems."""
    opening = "not " if shape & role.NEGATES else "too " if shape & role.TOO else ""
    return opening + " ".join(written).lower()
