import asyncio
import inspect
import time

PATIENCE = 60


async def eventually(look, seconds=PATIENCE):
    """The first true value that `look` gives. It may be async, and may fail by an assertion."""
    deadline = asyncio.get_running_loop().time() + seconds
    pause = 0.02
    while True:
        try:
            found = look()
            found = await found if inspect.isawaitable(found) else found
            assert found, f"still {found!r} after {seconds} s"
            return found
        except AssertionError:
            if asyncio.get_running_loop().time() > deadline:
                raise
        await asyncio.sleep(pause)
        pause = min(pause * 1.5, 0.2)


def wait_for(look, seconds=90, explain=lambda: "it never happened"):
    """The same for a test with no event loop, which waits for whole processes."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.05)
    return found
