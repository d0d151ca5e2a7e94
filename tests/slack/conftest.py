import pytest

from tests.slack.workspace import stack_with
from tests.support.slack_fake import FakeSlack


@pytest.fixture
async def slack():
    async with FakeSlack() as fake:
        yield fake


@pytest.fixture
def stack_on(make_stack, slack):
    return lambda **options: stack_with(make_stack, slack, **options)
