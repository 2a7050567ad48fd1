"""A report's contents as HTML."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from yomifuda.core.errors import OptionError
from yomifuda.core.results import NO_VALUE, Overview, Report
from yomifuda.render.wording import WORDING

_KANA = re.compile("[ぁ-ヺｦ-ﾝ]")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("yomifuda.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"number": "{:,}".format, "percent": "{:.0%}".format}
    return templates


def report_page(name: str, contents: Report, language: str | None) -> str:
    """Without a language, that of most of the example documents."""
    if language is None:
        texts = [example.text for topic in contents.topics for example in topic.examples]
        language = "ja" if 2 * sum(bool(_KANA.search(text)) for text in texts) > len(texts) else "en"
    if language not in WORDING:
        raise OptionError(f"language must be one of {', '.join(WORDING)}, not {language!r}")
    page = _templates().get_template("report.html")
    return page.render(
        contents._asdict(), name=name, language=language, words=WORDING[language], no_value=NO_VALUE
    )


def notebook_card(name: str, overview: Overview) -> str:
    return _templates().get_template("notebook.html").render(overview._asdict(), name=name)
