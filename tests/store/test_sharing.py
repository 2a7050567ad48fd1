"""Several readers and writers of one file."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import yomifuda
from yomifuda.core.errors import StoreError
from yomifuda.store import database, file


def test_during_a_write_readers_see_the_old_state_and_writers_are_told(path, original, state, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    before = state(path)
    with yomifuda.load(path) as first, yomifuda.load(path) as second, yomifuda.load(original) as third:
        assert len(first) == len(second)
        with first._store.transaction() as connection:
            connection.execute("DELETE FROM documents")
            assert state(path) == before
            for write in (lambda: second.remove("r001"), lambda: third.save(path, overwrite=True)):
                with pytest.raises(StoreError, match="another program"):
                    write()


def test_an_answer_outwaits_any_writer(path, monkeypatch, caplog):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    with yomifuda.load(path) as collection, ThreadPoolExecutor(1) as pool:
        with collection._store.transaction():
            answering = pool.submit(collection.answer, "aki", {"花粉": True})
            while "will be saved" not in caplog.text and not answering.done():
                time.sleep(0.01)
        answering.result()
        assert collection.readers() == {"aki": {"花粉": True}}


@pytest.mark.parametrize(
    ("change", "fits"),
    [
        (lambda other: other.answer("aki", {"花粉": True}), 1),
        (lambda other: other.edit_theme("重さ", add="重い"), 1),
        (lambda other: other.edit_document("r001", add="要確認"), 1),
        (lambda other: other.add([{"id": "new", "text": "充電の音"}]), 2),
        (lambda other: other.remove("r001"), 2),
        (lambda other: other.ban("音"), 2),
        (lambda other: other.rename_topic(1, "名前"), 2),
    ],
)
def test_a_change_during_a_refit_counts_as_made_before_it(path, tmp_path, state, monkeypatch, change, fits):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    endings = []

    def interrupt(stage, *_):
        if stage.code == "collection.saving":
            endings.append(endings or change(other))

    with yomifuda.load(shutil.copyfile(path, tmp_path / "in turn")) as in_turn:
        change(in_turn)
        in_turn.refit()
        with yomifuda.load(path) as collection, yomifuda.load(path) as other:
            collection.refit(progress=interrupt)
            assert (other.readers(), other.themes()) == (in_turn.readers(), in_turn.themes())
        assert (len(endings), state(path)) == (fits, state(in_turn.path))


def test_threads_share_a_collection(path):
    with yomifuda.load(path) as collection, ThreadPoolExecutor(4) as pool:
        size = len(collection)

        def work(number):
            collection.add([{"id": f"n{number}", "text": "キリンの置物"}])
            return f"n{number}" in [hit.id for hit in collection.search("キリン", 50)]

        assert all(pool.map(work, range(12)))
        assert len(collection) == size + 12


def test_rows_left_unread_do_not_hold_a_reader_in_the_past(path):
    with yomifuda.load(path) as reader, yomifuda.load(path) as writer:
        with reader.rows() as (_, read_rows, _):
            next(unfinished := read_rows())
        writer.remove("r001")
        assert len(reader) == len(writer)
        unfinished.close()


def test_a_change_within_a_read_is_refused(path):
    with yomifuda.load(path) as collection, collection.rows(), pytest.raises(StoreError, match="this thread"):
        collection.remove("r001")


def test_a_stopped_add_leaves_no_trace_in_memory(path):
    def look_and_stop(*_):
        len(collection)
        raise KeyboardInterrupt

    with yomifuda.load(path) as collection, yomifuda.load(path) as other:
        with pytest.raises(KeyboardInterrupt):
            collection.add(["キリンの置物"], progress=look_and_stop)
        assert len(collection) == len(other)


def test_nor_does_a_change_that_fails_at_its_last_step(path, monkeypatch):
    with yomifuda.load(path) as collection:
        text = collection.get("r001").text
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(file, "renew", lambda *_: 1 / 0)
            collection.add([{"id": "r001", "text": "キリン"}], on_clash="replace")
        collection.add([{"id": "r001", "text": f"{text}。"}], on_clash="replace")
        with collection._reading() as snapshot:
            assert snapshot.mentioned_terms[snapshot.vocabulary.by_spelling["甘み"]]


def test_an_open_reader_follows_an_overwrite(path):
    with yomifuda.load(path) as reader, yomifuda.build(["猫の餌", "犬の餌", "猫と犬"]) as new:
        assert not reader.search("犬の餌", where={"rating": 9})
        new.save(path, overwrite=True)
        assert len(reader) == len(reader.search("猫 犬")) == 3


def test_the_file_alone_holds_every_finished_change(path, tmp_path):
    with yomifuda.load(path) as collection:
        collection.remove("r001")
        with yomifuda.load(shutil.copyfile(path, tmp_path / "copy")) as copy:
            assert len(copy) == len(collection)
