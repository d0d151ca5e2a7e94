import pytest
from tocsin_client import AsyncTocsin


@pytest.fixture
async def tocsin(forum):
    async with AsyncTocsin(forum.url, forum.key) as client:
        yield client
