"""Whatever happens in whatever order, each event reaches each person once or has a true reason.

For a long run: STORIES=1-200 pytest tests/delivery/test_any_order.py
"""

import os
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count
from random import Random

import pytest

FIRST, _, LAST = os.environ.get("STORIES", "1-2").partition("-")
STEPS = 70
PEOPLE = ["ada", "bo", "cy"]
TITLE = {"en": {"title": "About {{ mark }}"}}
TYPES = {
    "plain": {},
    "asks": {"acknowledge": {"within": "PT10M", "remind_every": "PT4M"}},
    "folds": {"group_window": "PT1M"},
}
REMINDERS = 2


@dataclass
class Event:
    id: str
    type: str
    # By user: the reasons for no email that have been true at some time since it was posted.
    excuses: dict = field(default_factory=dict)


class Story:
    """Each step acts through the API, and notes what it makes true."""

    def __init__(self, stack, random):
        self.stack, self.random, self.mailbox = stack, random, stack.mailbox
        self.events, self.told, self.numbers = {}, [], count()
        self.addresses, self.modes, self.dead = {}, {}, set()
        self.is_down, self.checked = False, 0

    async def begin(self):
        for key, spec in TYPES.items():
            await self.stack.add_type(key, templates=TITLE, **spec)
        for user in PEOPLE:
            await self.move(user)

    async def step(self):
        steps = [self.post] * 5 + [self.wait] * 4 + [self.move, self.change_mode] * 2
        steps += [self.refuse_for_now, self.refuse_for_good, self.retry, self.retry_all] * 2
        steps += [self.kill_mailbox, self.lose_address, self.replace, self.withdraw, self.outage]
        step, user = self.random.choice([*steps, self.send_digests]), self.random.choice(PEOPLE)
        self.told.append((step.__name__, user, await step(user)))
        await self.stack.settle()
        self.check_new_mail()

    def excuse(self, user, reason, only=None):
        for event in self.events.values():
            if user in event.excuses and only in (None, event.type):
                event.excuses[user].add(reason)

    async def post(self, user):
        mark, key = f"mark{len(self.events)}", self.random.choice(list(TYPES))
        to = {user, self.random.choice(PEOPLE)}
        id_ = await self.stack.notify(key, to=list(to), data={"mark": mark}, group="g")
        self.events[mark] = event = Event(id_, key)
        for user in to:
            true = {
                "no_address": self.addresses[user] is None,
                "suppressed": self.addresses[user] in self.dead,
                "email_off": self.modes.get((user, key)) == "none",
            }
            event.excuses[user] = {reason for reason in true if true[reason]}
        return mark, key, sorted(to)

    async def wait(self, _):
        await self.stack.skip(by := timedelta(seconds=self.random.choice([11, 70, 160, 250])))
        return by.seconds

    async def move(self, user):
        self.addresses[user] = f"{user}.{next(self.numbers)}@example.org"
        await self.stack.change_user(user, email=self.addresses[user])

    async def lose_address(self, user):
        self.addresses[user] = None
        await self.stack.change_user(user, email=None)
        self.excuse(user, "no_address")

    async def replace(self, user):
        await self.stack.call("DELETE", f"/v1/users/{user}")
        self.excuse(user, "user_deleted")
        self.modes = {(u, key): mode for (u, key), mode in self.modes.items() if u != user}
        await self.move(user)

    async def change_mode(self, user):
        key = self.random.choice(list(TYPES))
        mode = self.random.choice(["immediate", "immediate", "daily", "daily", "weekly", "none"])
        self.modes[user, key] = mode
        await self.stack.prefer(user, key, email_mode=mode)
        if mode == "none":
            self.excuse(user, "email_off", only=key)
        return key, mode

    async def refuse_for_now(self, user):
        if self.addresses[user] not in self.dead:
            self.mailbox.refuse(self.addresses[user], 450)

    async def refuse_for_good(self, user):
        if self.addresses[user] not in self.dead:
            self.mailbox.refuse(self.addresses[user], 552)

    async def kill_mailbox(self, user):
        if address := self.addresses[user]:
            self.mailbox.refuse(address, 550)
            self.dead.add(address)
            self.excuse(user, "suppressed")

    async def outage(self, _):
        await (self.mailbox.start() if self.is_down else self.mailbox.stop())
        self.is_down = not self.is_down
        return self.is_down

    async def withdraw(self, _):
        if self.events:
            mark = self.random.choice(list(self.events)[-5:])
            await self.stack.withdraw(self.events[mark].id)
            for excuses in self.events[mark].excuses.values():
                excuses.add("withdrawn")
            return mark
        return None

    async def retry(self, user):
        if self.addresses[user] not in self.dead:
            self.mailbox.accept(self.addresses[user])
        if failed := await self.stack.deliveries(user=user, status="failed"):
            await self.by_hand(user, f"/v1/deliveries/{self.random.choice(failed)['id']}/retry")

    async def retry_all(self, _):
        return await self.stack.call("POST", "/v1/deliveries/retry")

    async def send_digests(self, user):
        for digest in await self.stack.items(f"/v1/users/{user}/digests"):
            await self.by_hand(user, f"/v1/users/{user}/digests/{digest['key']}/send")

    async def by_hand(self, user, path):
        status = (await self.stack.api.post(path)).status_code
        assert status == 202 or (status == 409 and self.addresses[user] in {None, *self.dead})

    async def end(self):
        if self.is_down:
            await self.outage(None)
        for user in PEOPLE:
            await self.move(user)
        await self.retry_all(None)
        for _ in range(20):
            await self.stack.skip(timedelta(days=8))
            if not await self.stack.running():
                return self.check_new_mail()
        raise AssertionError("it never came to rest")

    def check_new_mail(self):
        for mail in self.mailbox.messages[self.checked :]:
            user = mail.to.partition(".")[0]
            assert mail.to == self.addresses[user], self.told
            for mark in marks_in(mail):
                forbidden = {"withdrawn", "user_deleted"} & self.events[mark].excuses[user]
                assert not forbidden, (mark, user, self.told)
        self.checked = len(self.mailbox.messages)

    async def check(self):
        listed, folded = defaultdict(Counter), Counter()
        for mail in self.mailbox.messages:
            user = mail.to.partition(".")[0]
            folded[user] += sum(map(int, re.findall(r"\(and (\d+) more\)", mail.subject)))
            for mark in marks_in(mail):
                listed[mark, user][mail.subject.startswith("About")] += 1
        for mark, event in self.events.items():
            for user, excuses in event.excuses.items():
                timeline, mails = await self.stack.timeline(event.id, user), listed[mark, user]
                about = mark, user, excuses, timeline, self.told
                sent = timeline.count(("email", "sent", "accepted"))
                if event.type == "asks":
                    # One first email. The others are reminders or digests.
                    assert mails[True] <= 1, about
                    assert mails.total() == sent <= 1 + REMINDERS, about
                else:
                    assert mails.total() <= sent <= 1, about
                    assert mails.total() == sent or event.type == "folds", about
                    folded[user] -= sent - mails.total()
                if not sent:
                    ends = [why for _, what, why in timeline if what == "skipped"]
                    ends = [why for why in ends if why not in ("already_queued", "deadline_passed")]
                    assert ends, about
                    assert set(ends) <= excuses, about
        assert not any(folded.values()), self.told
        assert {d["status"] for d in await self.stack.deliveries(limit=1000)} <= {"sent", "skipped"}


def marks_in(mail):
    return set(re.findall(r"mark\d+", mail.text))


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
async def test_each_event_reaches_each_person_once_or_has_a_true_reason(stack, seed):
    story = Story(stack, Random(seed))
    await story.begin()

    for _ in range(STEPS):
        await story.step()
    await story.end()

    await story.check()
    assert stack.mailbox.messages
