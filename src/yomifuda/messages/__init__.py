"""Everything that yomifuda says, in Japanese and English.

The code `files.no_column` names the entry `no_column` of `files.toml`, which has an `en` and a `ja` template.
Templates are those of `str.format`, with these additions:

    {count:row|rows}   1 row, or 1,200 rows
    {share:share}      33%, <1% or >99%
    {names}            a list, joined as the language joins one
    {names:quoted}     the same, with each item in quotation marks

A parameter may itself be a message.
"""

import math
import tomllib
from functools import cache, partial
from pathlib import Path
from string import Formatter
from typing import Any, Self

LANGUAGES = ("en", "ja")
_LIST_SEPARATORS = {"en": ", ", "ja": "、"}
_QUOTATIONS = {"en": '"{}"', "ja": "「{}」"}


class Message(str):
    """As a string it is the English wording, which is what Python callers and data files get."""

    code: str
    parameters: dict[str, Any]

    def __new__(cls, code: str, /, **parameters: Any) -> Self:
        message = super().__new__(cls, _worded(code, parameters, "en"))
        message.code, message.parameters = code, parameters
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Message, **self.parameters), (self.code,)


def translated(text: object, language: str, on_page: bool = False) -> str:
    """A message in this language. Any other text is the user's own, and stays as it is.

    With `on_page`, the web app's own wording of a code, in `on_page.toml`, comes first.
    """
    return _worded(text.code, text.parameters, language, on_page) if isinstance(text, Message) else str(text)


def percent(share: float) -> str:
    """Halves round up. 0% means none, and 100% all."""
    rounded = math.floor(share * 100 + 0.5)
    return "<1%" if rounded == 0 < share else ">99%" if rounded == 100 and share < 1 else f"{rounded}%"


@cache
def section(name: str) -> dict[str, dict[str, str]]:
    """One file of the catalogue: each entry's template, by language."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


def _worded(code: str, parameters: dict[str, Any], language: str, on_page: bool = False) -> str:
    name, _, entry = code.partition(".")
    templates = (on_page and section("on_page").get(code)) or section(name)[entry]
    return _Wording(language, on_page).vformat(templates[language], (), parameters)


class _Wording(Formatter):
    def __init__(self, language: str, on_page: bool = False) -> None:
        self._language, self._on_page = language, on_page

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list | tuple):
            return _LIST_SEPARATORS[self._language].join(self.format_field(v, format_spec) for v in value)
        if format_spec == "share":
            return percent(value)
        if "|" in format_spec:
            return f"{value:,} {format_spec.split('|')[value != 1]}"
        if format_spec == "quoted":
            return _QUOTATIONS[self._language].format(self.format_field(value, ""))
        return format(value, format_spec) if format_spec else translated(value, self._language, self._on_page)
