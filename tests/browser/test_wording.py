from string import Formatter

import pytest

from yomifuda.messages import LANGUAGES, Message, _Wording, percent, section, translated

TEMPLATES = [
    ("{n:row|rows} of {all:,}", {"n": 1, "all": 1234567}),
    ("{n:row|rows}, {none:row|rows}, {year}", {"n": 1200, "none": 0, "year": 2026}),
    ("{names}; {names:quoted}; {one:quoted}", {"names": ["a", "声"], "one": "{names} $& <b>"}),
    ("{{{share:share}}} {shares:share} {{share}}", {"share": 0.325, "shares": [0, 0.001, 0.999, 1]}),
]


@pytest.fixture(scope="module")
def address(serve):
    return serve()


def call(page, name, calls):
    """The results of one function of language.js, for each list of arguments."""
    script = "async ([name, calls]) => { const m = await import('./language.js'); "
    return page.evaluate(script + "return calls.map(given => m[name](...given)) }", [name, calls])


def test_the_page_rounds_shares_as_python_does(address, visit):
    shares = [part / whole for whole in (7, 8, 200, 1000) for part in range(whole + 1)]
    assert call(visit(address), "percent", [[share] for share in shares]) == list(map(percent, shares))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_page_words_templates_as_python_does(address, visit, language):
    page = visit(address, locale=language)
    worded = ["".join(map(str, parts)) for parts in call(page, "filled", list(map(list, TEMPLATES)))]
    assert worded == [_Wording(language).format(template, **given) for template, given in TEMPLATES]

    calls = [
        [f"web.{code}", {name: count for _, name, _, _ in Formatter().parse(entry["en"]) if name}]
        for code, entry in section("web").items()
        for count in (1, 1200)
    ]
    assert call(page, "t", calls) == [translated(Message(code, **given), language) for code, given in calls]


def test_a_refusal_is_shown_in_the_pages_language(address, visit):
    page = visit(address, locale="ja-JP", refusals=[400])
    page.locator("[type=file]").set_input_files({"name": "a.exe", "mimeType": "text/plain", "buffer": b"MZ"})
    page.get_by_role("alert").get_by_text("a.exe を読み込めません").wait_for()
