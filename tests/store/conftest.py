import shutil

import pytest

import yomifuda
from yomifuda.cli.tag import SAMPLE


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("store") / "original.yomi"
    with yomifuda.build(SAMPLE, topics=4, iterations=20) as collection:
        collection.save(path)
    return path


@pytest.fixture
def path(original, tmp_path):
    return shutil.copyfile(original, tmp_path / "レビュー #1?.yomi")


@pytest.fixture
def state():
    def of(path):
        with yomifuda.load(path) as collection, collection.rows() as (_, rows, _):
            hits = [hit.as_dict() for hit in collection.search("充電 音", where={"rating": [1, 2, 5]})]
            return [(row.as_json(), result.tags) for row, result in rows()], hits, collection.topics()

    return of
