import pytest

from tests.support.console import Console


@pytest.fixture
async def console(stack):
    """Logged in with an admin key."""
    async with Console(stack.url) as client:
        await client.log_in(stack.key)
        yield client
