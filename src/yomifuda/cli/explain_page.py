"""A text and its glosses as one HTML page, with no script and nothing to fetch."""

import re
from collections.abc import Sequence
from html import escape

from yomifuda.core.results import Gloss, first_uses

_LONGEST_TIP = 200  # a tip is repeated at every use
_STYLE = """
:root { color-scheme: light dark; --mark: #ffd54a55; --rule: #8886 }
body { font: 1rem/1.8 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: anywhere }
h1 { font-size: 1.3rem } h2 { font-size: 1rem; margin: 0 }
article, dd { white-space: pre-wrap }
a { color: inherit; background: var(--mark); text-decoration: underline dotted }
dl div { border-top: 1px solid var(--rule); padding: .5rem }
dl div:target { background: var(--mark) }
dt { font-weight: bold } dd { margin: 0 } .credit { font-size: .85rem; opacity: .75 }
aside { margin-top: 2rem }
@media screen and (min-width: 50rem) {
  main { display: grid; grid-template-columns: 3fr 2fr; gap: 2rem; align-items: start }
  aside { position: sticky; top: 1rem; max-height: calc(100vh - 2rem); overflow-y: auto; margin: 0 }
}
"""


def page_of(title: str, text: str, glosses: Sequence[Gloss]) -> str:
    firsts = first_uses(glosses)
    numbers = {gloss.term: number for number, gloss in enumerate(firsts, 1)}
    pieces, reached = [], 0
    for gloss in glosses:
        link = f'<a href="#term-{numbers[gloss.term]}" title="{escape(_tip(gloss))}">'
        pieces += [escape(text[reached : gloss.start]), link, escape(text[gloss.start : gloss.end]), "</a>"]
        reached = gloss.end
    pieces.append(escape(text[reached:]))
    entries = "".join(
        f'<div id="term-{number}"><dt>{escape(gloss.term)}</dt><dd>{escape(gloss.definition)}</dd>'
        f'<dd class="credit" lang="en">{escape(gloss.credit)}</dd></div>\n'
        for number, gloss in enumerate(firsts, 1)
    )
    terms = f"<dl>\n{entries}</dl>" if firsts else '<p lang="en">No term here is likely to be new to you.</p>'
    return f"""<!doctype html>
<html lang="{"ja" if re.search("[ぁ-ヺｦ-ﾝ]", text) else "en"}">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
<h1>{escape(title)}</h1>
<main>
<article>{"".join(pieces)}</article>
<aside><h2 lang="en">Terms</h2>{terms}</aside>
</main>
</html>
"""


def _tip(gloss: Gloss) -> str:
    cut = "…" if len(gloss.definition) > _LONGEST_TIP else ""
    return f"{gloss.definition[:_LONGEST_TIP]}{cut} ({gloss.credit})".lstrip()
