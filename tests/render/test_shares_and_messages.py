from yomifuda.core.findings import OTHER, TONES, Themes, ThemeSummary
from yomifuda.core.results import Comparison, Contrast, Group, Report, Summary
from yomifuda.messages import Message
from yomifuda.render.pages import report_page
from yomifuda.render.terminal import Terminal

RARE = Contrast("配送", 1, 1, 1, 0.125, 1, 0.001, 3.0, [])
GROUP = Group(Message("report.labelled", label="<b>", text=Message("report.no_tags_given")), {}, 8, [RARE])


def test_the_report_rounds_shares_and_translates_labels():
    themes = Themes(1008, dict.fromkeys(TONES, 252), [], ThemeSummary(OTHER, [], 0, 0, 0, [], [], []))
    page = report_page("x", Report(1008, 0, [], [], [Comparison("shop", [(GROUP, None)], 0)]), [themes], "ja")
    assert "13%<small>&lt;1%</small>" in page
    assert "&lt;b&gt;: （タグなし）" in page


def test_the_terminal_does_the_same(capsys):
    Terminal("ja").groups(Summary(1008, "shop", [], [GROUP]))
    shown = " ".join(capsys.readouterr().out.split())
    assert "1 13% 1 <1%" in shown
    assert "<b>: （タグなし）" in shown
