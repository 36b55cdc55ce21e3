import asyncio
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest

from jitpredict.parallel.event_loop import EventLoop


def test_a_call_gives_its_result_or_its_error():
    loop = EventLoop()
    assert loop.call(asyncio.sleep, 0, "done") == "done"
    with pytest.raises(TypeError):
        loop.call(asyncio.sleep, "never")
    loop.close()


@pytest.mark.parametrize("started", [0, 1, 8, 16])
def test_closing_ends_every_call_whenever_it_began(started):
    loop, begun = EventLoop(), threading.Semaphore(0)

    async def for_ever():
        begun.release()
        await asyncio.Event().wait()

    with ThreadPoolExecutor(16) as threads:
        calls = [threads.submit(loop.call, for_ever) for _ in range(32)]
        for _ in range(started):
            begun.acquire()
        loop.close()
    assert all(isinstance(call.exception(), CancelledError) for call in calls)
