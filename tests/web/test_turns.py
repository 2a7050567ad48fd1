import asyncio

import pytest

from yomifuda.web import turns


def visit(app, *names):
    async def together():
        taking_turns = turns.Turns(app)
        calls = (taking_turns({"type": "http", "path": f"/api/{name}"}, None, None) for name in names)
        return await asyncio.wait_for(asyncio.gather(*calls, return_exceptions=True), 30)

    return asyncio.run(together())


def test_calls_run_one_by_one_in_order_even_after_a_failure(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN", 3600)
    events = []

    async def app(scope, receive, send):
        events.append(scope["path"][-1])
        await asyncio.sleep(0)
        events.append(scope["path"][-1])
        raise OSError

    assert all(isinstance(result, OSError) for result in visit(app, *"abc"))
    assert "".join(events) == "aabbcc"


@pytest.mark.parametrize("long_calls", [1, 3])
def test_a_long_call_holds_up_no_other(monkeypatch, long_calls):
    monkeypatch.setattr(turns, "LONGEST_TURN", 0)
    answered = asyncio.Event()

    async def app(scope, receive, send):
        if scope["path"] == "/api/export":
            await answered.wait()
        answered.set()

    assert visit(app, *["export"] * long_calls, "search") == [None] * (long_calls + 1)
