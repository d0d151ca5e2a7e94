import pytest

from tests.support.desktop import desktop  # noqa: F401
from tests.support.laptop import Laptop
from tests.support.receiver import Receiver


@pytest.fixture
async def mac(stack):
    return await Laptop.enrol(stack)


@pytest.fixture
async def receiver():
    async with Receiver() as started:
        yield started
