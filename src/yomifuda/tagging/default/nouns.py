"""Whether a candidate is used as a noun. English shows it only by the words on either side."""

import numpy as np

from yomifuda.core.arrays import Bools, Ints, after, before
from yomifuda.text.english_rules import SELDOM_NOUNS, USUALLY_ADJECTIVES
from yomifuda.text.tokens import Tokens
from yomifuda.text.words import Kind, Trait, Word, roles_by_lemma

_ARTICLE, _PREPOSITION, _MARKS_NOUN, _ENDS_PHRASE, _OPENS_VERB, _FOLLOWS_VERB, _COMMENT, _VERB, _ADJECTIVE = (
    1 << place for place in range(9)
)
_ROLES = roles_by_lemma(
    {
        _ARTICLE: "the a an our your their its my his",
        _PREPOSITION: "of for with about in on",
        _MARKS_NOUN: "は が を is are was were has",
        _ENDS_PHRASE: "of for with in on at to and or that which",
        _OPENS_VERB: "i we they he she will would should could must don't doesn't didn't can't won't cannot",
        _FOLLOWS_VERB: "the a an my it me us them well",
        # These say what the writer thinks, or when, and not which kind: "great battery", "next time".
        _COMMENT: """amazing awesome awful bad beautiful better excellent fantastic fine good great horrible
            nice perfect poor terrible wonderful worse worst wrong last latest next previous whole entire""",
    }
)
_LEMMAS = {*_ROLES, *SELDOM_NOUNS}
_ROLES_BY_KIND = {
    Kind.ADJECTIVE: _ADJECTIVE,
    Kind.VERB: _VERB,
    Kind.STOP: _ENDS_PHRASE,
    Kind.SYMBOL: _ENDS_PHRASE,
}


def _roles_of(word: Word) -> int:
    lemma, of_kind = word.lemma, _ROLES_BY_KIND.get(word.kind, 0)
    if of_kind != _ADJECTIVE and lemma in SELDOM_NOUNS:
        of_kind = _ADJECTIVE if lemma in USUALLY_ADJECTIVES else _VERB
    return _ROLES.get(lemma, 0) | of_kind


def _roles(tokens: Tokens) -> Ints:
    return tokens.lexicon.derived(_roles_of, np.uint16, _LEMMAS).take(tokens.words)


def may_be_subjects(tokens: Tokens, firsts: Ints, lasts: Ints) -> Bools:
    """False for stretches that hold a plain verb, as in "we support" or "works fine", or a comment."""
    roles, is_lower_case = _roles(tokens), tokens.are(Kind.LOWER_CASE)
    ends_in_s = tokens.characters.codes.take(tokens.ends - 1) == ord("s")
    has_object = after((roles & (_FOLLOWS_VERB | _COMMENT) != 0) | tokens.are(Kind.ADVERB))
    is_verb = is_lower_case & ((before(roles) & _OPENS_VERB != 0) | (ends_in_s & has_object))
    opens_name = tokens.are(Kind.CAPITALISED) & (
        ~tokens.opens_sentence | after(~is_lower_case & ~tokens.are(Kind.STOP))
    )
    is_comment = (roles & _COMMENT != 0) & ~opens_name
    may_be: Bools = ~(is_verb | is_comment)[firsts] & ~is_verb[lasts]
    return may_be


def noun_evidence(tokens: Tokens, firsts: Ints, lasts: Ints) -> tuple[Bools, Bools]:
    """Whether each stretch looks like a verb or an adjective, and whether it stands where only a noun can."""
    roles, latin = _roles(tokens), tokens.has(Trait.LATIN)
    is_japanese = ~latin & (tokens.kinds >= Kind.FUNCTION.value)
    capital_says_little = tokens.opens_sentence | tokens.in_title
    is_plain = tokens.are(Kind.LOWER_CASE) | tokens.are(Kind.VERB)
    is_plain |= tokens.are(Kind.CAPITALISED) & capital_says_little
    is_plain &= latin & ~before(is_japanese) & ~after(is_japanese)  # among Japanese words, it is a name
    is_doubtful = (is_plain & tokens.has(Trait.SELDOM_NOUN | Trait.EVERYDAY))[lasts]
    is_doubtful |= (is_plain & (roles & _VERB != 0))[firsts]
    is_doubtful |= tokens.are(Kind.QUALITY)[firsts] & (firsts == lasts)

    previous, following = before(roles), after(roles)
    previous |= before(previous * (roles & _ADJECTIVE != 0)) & _ARTICLE  # the free shipping
    is_opened = (previous & _ARTICLE != 0) | ((previous & _PREPOSITION != 0) & (roles & _VERB == 0))
    is_noun = is_opened[firsts] & (following & _ENDS_PHRASE != 0)[lasts]
    return is_doubtful, is_noun | (following & _MARKS_NOUN != 0)[lasts]
