from contextlib import asynccontextmanager

from tests.support.slack_fake import FakeSlack


class SlackDriver:
    name = provider = "slack"
    off, not_set_up = "channel_off", "channel_not_set_up"
    settings, turn_off = property(lambda _: {}), property(lambda _: {"slack": False})

    @asynccontextmanager
    async def serving(self):
        from tests.channels.drivers import KEY

        async with FakeSlack(bot_token=f"xoxb-{KEY}") as self.server:
            self.accept_then_drop = self.server.accept_then_drop
            self.hang, self.release = self.server.hang, self.server.release
            yield self

    @property
    def environment(self):
        return self.server.environment()

    def address(self, user):
        return f"U{user.encode().hex().upper()}"

    def profile(self, address):
        return {"addresses": {"slack": address}}

    @property
    def accepted(self):
        return [(message.to, message.raw) for message in self.server.messages]

    @property
    def hanging(self):
        return self.server.hanging

    def put_off(self, times=1):
        self.server.refuse_next("an_error_that_is_new", times)

    def unreachable(self):
        self.server.refuse_next("user_disabled")

    def throttle(self, times):
        self.server.throttle_next(30, times)
