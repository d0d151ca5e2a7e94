import pytest

from tests.support.push_service import PushService


@pytest.fixture
async def service():
    async with PushService() as service:
        yield service


@pytest.fixture
async def pushing(make_stack, service):
    """A stack that knows `service`, has the user `ada`, and whose type `comment` goes by push."""
    stack = await make_stack(environment=service.environment)
    await stack.add_type(email=False, route=[{"channel": "push"}])
    await stack.add_user()
    return stack
