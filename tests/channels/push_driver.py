"""Browser push for the shared suite. A user's address is the name of their one browser."""

from contextlib import asynccontextmanager

from tests.support.push_service import DROP, PushService


async def subscribe(stack, service, user="ada", name=None):
    """A new browser of this user's, as the inbox element would add it."""
    path = f"/v1/users/{user}/push-subscriptions"
    browser = service.subscribe((await stack.get(path))["public_key"], name or user)
    await stack.call("POST", path, browser.subscription | {"label": browser.name})
    return browser


class PushDriver:
    name = provider = "push"
    off, turn_off, settings = "channel_off", {"push": False}, {}
    # There are several push services, so the fault of one holds nothing.
    when_down, when_throttled = "temporary_refusal", "recipient_throttled"

    @asynccontextmanager
    async def serving(self):
        async with PushService() as self.server:
            yield self

    environment = property(lambda self: self.server.environment)
    hanging = property(lambda self: self.server.hanging)

    @property
    def accepted(self):
        return [(pushed.browser.name, pushed.plaintext) for pushed in self.server.accepted]

    def address(self, user):
        return user

    def profile(self, address):
        return {}

    async def subscribe(self, stack, user):
        await subscribe(stack, self.server, user)

    def put_off(self, times=1):
        self.server.refusals += [(503, {})] * times

    def unreachable(self):
        self.server.refusals.append((410, {}))

    def throttle(self, times):
        self.server.refusals += [(429, {"Retry-After": "30"})] * times

    def accept_then_drop(self):
        self.server.refusals.append(DROP)

    def hang(self):
        self.server.hang()

    def release(self):
        self.server.release()
