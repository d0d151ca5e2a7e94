import pytest

from tests.channels.sms_driver import number_of
from tests.support.twilio_fake import FakeTwilio


@pytest.fixture
async def twilio():
    async with FakeTwilio() as server:
        yield server


@pytest.fixture
def texting(make_stack, twilio):
    """A stack whose type `comment` goes by SMS, and by email a day later."""

    async def make(users=("ada",), cap="", spec=(), **options):
        environment = {"TOCSIN_SMS_URL": twilio.setting, "TOCSIN_SMS_DAILY_CAP": str(cap)}
        stack = await make_stack(environment=environment, **options)
        route = [{"channel": "sms"}, {"channel": "email", "after": "P1D"}]
        await stack.add_type(**{"route": route} | dict(spec))
        for user in users:
            await stack.add_user(user, addresses={"sms": number_of(user)})
        return stack

    return make
