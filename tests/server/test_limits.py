import asyncio
from contextlib import AsyncExitStack

import pytest
from websockets.exceptions import InvalidStatus

from tests.server.process import Server
from tests.server.talk import (
    PROMPT,
    attempt,
    column,
    connect,
    eventually,
    get,
    kinds,
    metric,
    nothing_more,
    pcm,
    start,
    until_closed,
)


@pytest.fixture(scope="module")
def small():
    limits = "--max-connections 3 --max-message-bytes 200000 --max-attempt-seconds 5"
    with Server(*limits.split(), "--idle-seconds", 3) as running:
        yield running
        assert running.log == ""


async def refusal(socket):
    """The last events, the error's code and the close code."""
    *events, error = await until_closed(socket)
    assert error["type"] == "error"
    assert socket.close_reason == error["code"]
    return events, error["code"], socket.close_code


async def test_a_full_server_answers_503_until_a_place_is_free(small):
    async with AsyncExitStack() as stack:
        sockets = [await stack.enter_async_context(connect(small)) for _ in range(3)]
        with pytest.raises(InvalidStatus) as refused:
            await connect(small)
        assert refused.value.response.status_code == 503
        assert get(small, "/healthz").status == 200
        sockets[0].transport.abort()
        await eventually(lambda: metric(small, "connections")[0] < 3)
        assert await nothing_more(await stack.enter_async_context(connect(small)))


@pytest.mark.parametrize("message", [bytes(200001), [bytes(150000)] * 2], ids=["whole", "parts"])
async def test_an_oversized_message_ends_the_attempt_with_its_result(small, message):
    async with connect(small) as socket:
        await start(socket, prompt=PROMPT)
        await socket.send(pcm())
        closing = asyncio.create_task(refusal(socket))
        await asyncio.gather(socket.send(message), return_exceptions=True)
        events, *codes = await closing
    assert codes == ["message_too_big", 1009]
    assert column(events[-1], "verdict") == ["correct"] * 4


@pytest.mark.parametrize("message", [bytes(2**24), " " * 2**19], ids=["audio", "text"])
async def test_the_default_size_limits(socket, message):
    await asyncio.gather(socket.send(message), return_exceptions=True)
    assert await refusal(socket) == ([], "message_too_big", 1009)


async def test_an_attempt_may_reach_its_limit_and_not_pass_it(small):
    async with connect(small) as socket:
        assert (await attempt(socket, bytes(5 * 32000)))[-1]["seconds"] == 5
        await start(socket)
        await socket.send(bytes(6 * 32000))
        events, *codes = await refusal(socket)
    assert codes == ["attempt_too_long", 1008]
    assert events[-1]["seconds"] == 5


async def test_an_idle_connection_is_closed_whatever_its_pings(small):
    async with connect(small, ping_interval=0.5) as quiet, connect(small) as stopped:
        await start(stopped, prompt="好")
        assert await refusal(quiet) == ([], "idle", 1008)
        events, *codes = await refusal(stopped)
    assert codes == ["idle", 1008]
    assert kinds(events)[-1] == "result"


@pytest.mark.parametrize("rate", [7999, 192001, 0, -16000, 1e300])
async def test_a_sample_rate_out_of_range_is_refused(socket, rate):
    await start(socket, sample_rate=rate)
    assert await refusal(socket) == ([], "bad_audio", 1003)


@pytest.mark.parametrize("rate", [8000, 192000])
async def test_the_ends_of_the_range_are_served(socket, rate):
    *_, result = await attempt(socket, pcm(rate=rate), 8192, prompt=PROMPT, sample_rate=rate)
    assert column(result, "tone") == [4, 2, 3, 1]


async def test_the_longest_prompt_is_served(socket):
    *_, result = await attempt(socket, pcm(), prompt=f"{PROMPT}，" * 500)
    assert column(result, "verdict") == ["correct"] * 4 + ["missed"] * 1996
