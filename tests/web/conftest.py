import shutil
from contextlib import ExitStack, closing

import pytest
from fastapi.testclient import TestClient

import yomifuda
from yomifuda.samples import sample_path
from yomifuda.web.app import create_app
from yomifuda.web.workspace import Workspace


@pytest.fixture(scope="session")
def articles_store(tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "articles.yomifuda"
    with yomifuda.build(sample_path("articles"), terms=["DNS", "TLS", "ルーター"], iterations=20) as built:
        built.save(path)
    return path


@pytest.fixture
def open_app(articles_store, tmp_path):
    """Gives the owner's client. It calls the app in this process, over no socket."""
    with ExitStack() as stack:

        def start(token=None, host_names=(), empty=False):
            path = tmp_path / "served.yomifuda"
            if not empty:
                shutil.copyfile(articles_store, path)
            app = create_app(stack.enter_context(closing(Workspace(path))), token, host_names)
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            return stack.enter_context(TestClient(app, "http://127.0.0.1:8765", headers=headers))

        yield start


@pytest.fixture
def owner(open_app):
    return open_app()
