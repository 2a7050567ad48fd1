import pytest


@pytest.fixture
def texts(reviews):
    return [review["text"] for review in reviews]
