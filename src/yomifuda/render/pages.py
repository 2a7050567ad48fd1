"""HTML pages with no script and nothing to fetch: the report, a glossed text, and a notebook's card."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from yomifuda.core.errors import OptionError
from yomifuda.core.findings import Themes
from yomifuda.core.results import Gloss, Overview, Report
from yomifuda.messages import LANGUAGES, Message, percent, translated
from yomifuda.render.text import explained, headlines, said, split_at_glosses, unexplained_note

_KANA = re.compile("[ぁ-ヺｦ-ﾝ]")


def report_page(name: str, report: Report, themes: Sequence[Themes], language: str | None) -> str:
    """`themes` holds one result for each column that is compared, or one alone."""
    examples = [example.text for topic in report.topics for example in topic.examples]
    language = chosen_language(language, themes[0], examples)
    return _page("report", name, language, report._asdict() | {"themes": themes[0], "cross_tables": themes})


def chosen_language(language: str | None, themes: Themes, examples: Sequence[str] = ()) -> str:
    """Without one, that of most of the examples, or else of the quotes."""
    if language is None:
        language = language_of(examples or [quote.text for theme in themes.rows for quote in theme.quotes])
    if language not in LANGUAGES:
        raise OptionError("report.bad_language", languages=LANGUAGES, given=repr(language))
    return language


def explain_page(name: str, text: str, glosses: Sequence[Gloss], language: str) -> str:
    values = {
        "pieces": split_at_glosses(text, glosses),
        "terms": explained(glosses),
        "unexplained": unexplained_note(glosses),
        "text_language": language_of([text]),
    }
    return _page("explain", name, language, values)


def notebook_card(name: str, overview: Overview) -> str:
    return _page("notebook", name, "en", overview._asdict())


def language_of(texts: Sequence[str]) -> str:
    return "ja" if 2 * sum(bool(_KANA.search(text)) for text in texts) > len(texts) else "en"


def _page(template: str, name: str, language: str, values: Mapping[str, Any]) -> str:
    return _templates(language).get_template(f"{template}.html").render(values, name=name)


@cache
def _templates(language: str) -> Environment:
    templates = Environment(
        loader=PackageLoader("yomifuda.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Anything else stays as it is, or a macro's markup would be escaped.
        finalize=lambda value: translated(value, language) if isinstance(value, Message) else value,
    )
    templates.globals |= {"language": language, "message": Message, "headlines": headlines, "phrases": said}
    templates.filters |= {"number": "{:,}".format, "percent": percent}
    return templates
