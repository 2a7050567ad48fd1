"""Why a tag was given, in the user's terms."""

import math

from yomifuda.core.documents import TagReason
from yomifuda.tagging.evidence import Measure, Sign, has_sign
from yomifuda.tagging.tagger import Tagger
from yomifuda.text.mentions import Mentions

_SIGNS = {
    Sign.TITLE: "in the title",
    Sign.HEADING: "in a heading",
    Sign.DESCRIBED: "the text describes it",
    Sign.LISTED: "on your list",
}
_TYPICAL_LIFT = 2


def explain_tag(
    tagger: Tagger, tag: str, score: float, mentions: Mentions, entry: int, topic: int, label: str
) -> TagReason:
    """`entry` is the tag's place in `mentions`, and `topic` the document's main topic."""
    if tagger.profile is not None:
        score = 0.5 + 0.5 * math.tanh(score / 2)
    if entry < 0:
        return TagReason(tag, _rounded(score), ["you gave this tag to similar documents"])

    term, evidence = mentions.terms[entry], mentions.evidence[entry : entry + 1]
    uses, reasons = int(mentions.counts[entry]), []
    if tagger.profile is not None:
        uses = max(uses, int(evidence[0, Measure.USES]))
        reasons += [reason for sign, reason in _SIGNS.items() if has_sign(evidence, sign)[0]]
    reasons.append("mentioned once" if uses == 1 else f"mentioned {uses} times")
    if topic >= 0 and _is_typical(tagger, term, topic):
        reasons.append(f"typical of the topic {label}")
    if tagger.own_tags is not None and tagger.own_tags.given[term]:
        reasons.append("one of your own tags")
    reasons.append(f"in {tagger.spread[term]:,} of {tagger.document_count:,} documents")
    return TagReason(tag, _rounded(score), reasons)


def _is_typical(tagger: Tagger, term: int, topic: int) -> bool:
    if tagger.profile is not None:
        return bool(tagger.profile.lifts[term, topic] > _TYPICAL_LIFT and tagger.spread[term] > 1)
    return tagger.settings.method != "tf-idf" and bool(tagger.term_topic_counts[term, topic])


def _rounded(score: float) -> float:
    return float(f"{score:.3g}")
