"""Frames and plots."""

import io
import json
import subprocess
import sys

import matplotlib
import pandas as pd
import pytest
from matplotlib import font_manager, pyplot

import yomifuda
from yomifuda.cli.tag import SAMPLE

matplotlib.use("agg")


@pytest.fixture(scope="module", params=["default", "term-score"])
def collection(request):
    with yomifuda.build(SAMPLE, method=request.param, topics=6, iterations=20) as built:
        built.add(
            [{"id": "r002", "text": "加湿器のタンクが重い"}, {"id": "blank", "text": ""}], on_clash="replace"
        )
        built.remove("r005")
        yield built
    pyplot.close("all")


@pytest.mark.parametrize("selection", [{}, {"query": "音 静か", "match": "all"}, {"where": {"rating": 1}}])
def test_a_frame_holds_the_exported_rows(collection, tmp_path, selection):
    collection.export(path := tmp_path / "rows.jsonl", **selection)
    rows, frame = list(map(json.loads, path.read_bytes().splitlines())), collection.to_frame(**selection)
    assert list(frame) == list(rows[0])
    for column in ("id", "auto_tags", "auto_topic", "auto_themes", "auto_tone"):
        assert frame[column].tolist() == [row[column] for row in rows]
    assert collection.document_topics(**selection).index.equals(frame.index)


def test_a_frame_lines_up_with_the_one_it_was_built_from(reviews):
    source = pd.DataFrame(reviews).astype({"rating": int})
    with yomifuda.build(source, iterations=5) as built:
        assert isinstance(built, yomifuda.Collection)
        frame = built.to_frame(where={"rating": 5})
        assert frame[["id", "rating"]].equals(source.loc[source.rating == 5, ["id", "rating"]])
        assert set(frame.date.dt.year) == {2026}
        assert built.to_frame("象").shape == (0, frame.shape[1])
        with pytest.raises(yomifuda.OptionError):
            built.for_readers().to_frame()


def test_each_documents_topics_sum_to_one_and_its_own_leads(collection):
    shares, topics = collection.document_topics(), collection.to_frame().auto_topic
    assert shares.sum(axis=1).tolist() == pytest.approx([1] * len(collection))
    assert shares.idxmax(axis=1)[topics != ""].tolist() == topics[topics != ""].tolist()
    assert shares.iloc[-1].tolist() == pytest.approx([1 / 6] * 6)


def test_topic_terms_are_probabilities_of_words_still_there():
    texts = ["pump and lid", "pump and lid", "kettle and secret", "kettle and secret", "kettle"]
    with yomifuda.build([{"id": n, "text": t} for n, t in enumerate(texts)], topics=2) as built:
        terms = built.topic_terms()
        assert terms.index.equals(built.document_topics().columns)
        assert terms.loc[built.get(4).topic].idxmax() == "kettle"
        assert "secret" in terms
        built.remove([2, 3])
        assert set(built.topic_terms()) == {"pump", "lid", "kettle"}
        assert built.topic_terms().sum(axis=1).tolist() == pytest.approx([1, 1])


@pytest.mark.filterwarnings("error:Glyph")
def test_plots_show_the_counts_with_every_letter(collection, caplog):
    collection.rename_topic(collection.topics()[0].number, r"$\音$")
    topics, themes = collection.topics(), collection.themes("rating")
    plots = collection.plot_topics(), collection.plot_themes(limit=3), collection.plot_themes("rating")
    assert [label.get_text() for label in plots[0].get_yticklabels()] == [topic.label for topic in topics]
    assert [bar.get_width() for bar in plots[0].patches] == [topic.size for topic in topics]
    assert [bar.get_width() for bar in plots[1].containers[2]] == [t.complaints for t in themes.rows[:3]]
    assert plots[2].images[0].get_array()[0].tolist() == [c.complaints.share for c in themes.rows[0].cells]
    if "No installed font" in caplog.text:
        pytest.skip("no Japanese font")
    for axes in (*plots, collection.plot_topics(tags="象"), collection.plot_themes("rating", tags="象")):
        axes.figure.savefig(io.BytesIO())


def test_a_missing_font_is_reported(collection, caplog, monkeypatch):
    fonts = [font for font in font_manager.fontManager.ttflist if "DejaVu" in font.name]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", fonts)
    collection.plot_topics()
    assert "No installed font" in caplog.text


def test_the_extra_is_named_when_missing_and_nothing_loads_early():
    script = """
import sys, yomifuda
assert "numpy" not in sys.modules
sys.modules.update(pandas=None, matplotlib=None)
collection = yomifuda.build(["a pump"], method="tf-idf", iterations=1)
for call in (collection.to_frame, collection.plot_topics):
    try:
        call()
    except yomifuda.YomifudaError as error:
        print(error)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.count('pip install ".[notebook]"') == 2
