"""SMS in the shared suite."""

from contextlib import asynccontextmanager
from zlib import crc32

from tests.support.twilio_fake import FakeTwilio


def number_of(user):
    return f"+485{crc32(user.encode()) % 10**8:08}"


class SmsDriver:
    name = provider = "sms"
    off, not_set_up, settings, turn_off = "channel_off", "channel_not_set_up", {}, {"sms": False}
    address = staticmethod(number_of)

    @asynccontextmanager
    async def serving(self):
        async with FakeTwilio() as self.server:
            self.hang, self.release = self.server.hang, self.server.release
            self.accept_then_drop = self.server.accept_then_drop
            yield self

    @property
    def environment(self):
        return {"TOCSIN_SMS_URL": self.server.setting}

    def profile(self, address):
        return {"addresses": {"sms": address}}

    @property
    def accepted(self):
        return [(m.to, m.body.encode() + m.raw) for m in self.server.messages]

    @property
    def hanging(self):
        return self.server.hanging

    def put_off(self, times=1):
        self.server.refuse_next(30003, times=times)

    def unreachable(self):
        self.server.refuse_next(21614)

    def throttle(self, times):
        self.server.refuse_next(20429, 429, times, {"Retry-After": 30})
