"""What the engine promises, held for each registered channel against a real server."""

from collections import Counter
from datetime import timedelta

import pytest

from rules.providers import HOLD_AFTER
from tests.channels.conftest import ALWAYS_THERE, NAMES
from tests.channels.drivers import DRIVERS, KEY
from tests.ops.test_retention import sizes, sweep
from tests.support.access import AccessCheck
from tests.support.dump import dump_of
from tests.support.waiting import eventually

RETRY = timedelta(seconds=11)
# One that has several services behind it only tries again, and is not held.
WHEN_DOWN = {name: getattr(DRIVERS[name], "when_down", "provider_down") for name in NAMES}
HELD = [name for name in NAMES if WHEN_DOWN[name] == "provider_down"]


def addresses(driver):
    return [address for address, _ in driver.accepted]


async def outcomes(stack):
    return Counter((d["status"], d["reason"]) for d in await stack.deliveries())


async def test_every_registered_channel_has_a_driver(stack_on):
    stack = await stack_on(worker=False, users=())

    assert set(stack.services.channels.set_up) == set(stack.services.channels) == set(DRIVERS)


async def test_a_refusal_and_a_lost_reply_are_retried_with_the_same_bytes(stack_on, driver):
    stack = await stack_on(driver.name)
    driver.put_off()
    driver.accept_then_drop()
    event = await stack.notify()
    await stack.wait_for_delivery(attempts=1, reason="temporary_refusal")
    await stack.change_user(name="Changed")

    await stack.skip(timedelta(seconds=35))

    await stack.wait_for_delivery(status="sent", attempts=3, provider=driver.provider)
    first, second = driver.accepted
    assert first == second
    assert b"Hi ada" in first[1]
    assert [entry[1:] for entry in await stack.timeline(event) if entry[0] == driver.name][1:] == [
        ("attempt_failed", "temporary_refusal"),
        ("attempt_failed", WHEN_DOWN[driver.name]),
        ("sent", "accepted"),
    ]


@pytest.mark.parametrize("driver", HELD, indirect=True)
async def test_an_outage_is_held_and_probed_and_then_everything_goes_once(stack_on, driver):
    users = [f"u{n}" for n in range(HOLD_AFTER + 5)]
    stack = await stack_on(driver.name, users=users)

    async def held():
        return {
            p["name"]: p["probe_at"] for p in await stack.items("/v1/providers") if p["held_since"]
        }

    await driver.server.stop()
    event = await stack.notify(to=users)
    await stack.skip(RETRY)
    before = await held()
    await stack.skip(timedelta(minutes=2))

    assert list(before) == [driver.provider]
    assert (await held())[driver.provider] > before[driver.provider]
    assert await outcomes(stack) == {("pending", "provider_held"): len(users)}
    assert sum(delivery["attempts"] for delivery in await stack.deliveries()) < HOLD_AFTER
    assert KEY not in await dump_of(stack)

    await driver.server.start()
    await stack.skip(timedelta(minutes=2))

    assert sorted(addresses(driver)) == sorted(map(driver.address, users))
    assert (await stack.timeline(event, "u0"))[-1] == (driver.name, "sent", "accepted")
    assert (await held(), await stack.running()) == ({}, [])


async def test_a_request_to_slow_down_spends_no_attempt(stack_on, driver):
    stack = await stack_on(driver.name)
    driver.throttle(times=2)
    event = await stack.notify()

    reason = getattr(driver, "when_throttled", "throttled")
    await stack.wait_for_decision(event, driver.name, "waiting", reason)
    for _ in range(2):
        await stack.skip(timedelta(seconds=31))

    await stack.wait_for_delivery(status="sent", attempts=1)
    assert addresses(driver) == [driver.address("ada")]


async def test_a_change_between_attempts_stops_the_message(stack_on, driver):
    async def read(user):
        await stack.mark((await stack.wait_for_inbox(user))[0], user=user)

    async def deny(user):
        access.denied.add(user)

    changes = {
        "withdrawn": lambda user: stack.withdraw(events[user]),
        "already_read": read,
        "access_denied": deny,
        "user_deleted": lambda user: stack.call("DELETE", f"/v1/users/{user}"),
        driver.off: lambda user: stack.prefer(user, **driver.turn_off),
        "no_address": lambda user: stack.change_user(user, **driver.profile(None)),
        "address_changed": lambda u: stack.change_user(u, **driver.profile(driver.address("new"))),
    }
    stack = await stack_on(driver.name, users=changes)
    if hasattr(driver, "subscribe"):
        subscriptions = f"/v1/users/no_address/{driver.name}-subscriptions"
        changes["no_address"] = lambda _: stack.call("DELETE", subscriptions)
        del changes["address_changed"]
    if not stack.services.channels[driver.name].needs_address:
        del changes["no_address"], changes["address_changed"]
    async with AccessCheck(stack.services.signing_secret) as access:
        await stack.add_type(route=[{"channel": driver.name}], access_url=access.url)
        events = {}
        for user in changes:
            driver.put_off()
            events[user] = await stack.notify(to=[user])
            await stack.wait_for_delivery(user, attempts=1)
            # An acceptance in between, or so many refusals would hold the provider.
            await stack.wait_for_decision(
                await stack.notify(to=["withdrawn"]),
                driver.name,
                "sent",
                "accepted",
                user="withdrawn",
            )
            await changes[user](user)
        before = len(driver.accepted)

        await stack.skip(RETRY)
        # A message to the new address is planned by a clock that was moved.
        await stack.skip(2 * RETRY)

    for reason in changes:
        await stack.wait_for_delivery(reason, status="skipped", reason=reason)
    moved = [driver.address("new")] if "address_changed" in changes else []
    assert addresses(driver)[before:] == moved


async def test_someone_who_cannot_be_reached_takes_the_next_step_at_once(stack_on, drivers, driver):
    other = next(each for each in drivers.values() if each is not driver)
    stack = await stack_on(driver.name, {"channel": other.name, "after": "P1D"})
    driver.unreachable()

    event = await stack.notify()

    decisions = await stack.wait_for_decision(event, other.name, "sent", "accepted")
    assert (driver.name, "failed", "permanent_refusal") in decisions
    await stack.skip(timedelta(days=2))
    assert (addresses(driver), addresses(other)) == ([], [other.address("ada")])


async def test_a_hung_channel_holds_up_no_other_and_the_event_is_one_workflow(
    stack_on, drivers, driver
):
    *others, last = [each for each in drivers.values() if each is not driver]
    later = {"channel": last.name, "after": "PT1S"}
    stack = await stack_on(driver.name, *(each.name for each in others), later)
    driver.hang()

    await stack.notify()

    await eventually(lambda: driver.hanging and all(each.accepted for each in (*others, last)))
    driver.release()
    await stack.settle()
    assert await outcomes(stack) == {("sent", "accepted"): len(NAMES)}
    assert [len(each.accepted) for each in drivers.values()] == [1] * len(NAMES)
    assert len(stack.workflow_ids) == 1


async def test_what_a_killed_worker_was_sending_goes_again(stack_on, drivers, tmp_path):
    stack = await stack_on(*NAMES, worker=False, email_lease_seconds=2)
    worker = stack.spawn_worker(tmp_path)
    for driver in drivers.values():
        driver.hang()
    event = await stack.notify()
    await eventually(lambda: all(driver.hanging for driver in drivers.values()))

    worker.kill()
    for driver in drivers.values():
        driver.release()
    await stack.start_worker()

    for name, driver in drivers.items():
        decisions = await stack.wait_for_decision(event, name, "sent", "accepted")
        assert (name, "attempt_failed", "interrupted") in decisions
        assert len(set(driver.accepted)) == 1
    assert {delivery["attempts"] for delivery in await stack.deliveries()} == {2}


async def test_erasure_and_retention_leave_nothing_on_any_channel(stack_on, drivers):
    erased = "zenobia"
    stack = await stack_on(*NAMES, users=[erased, "ada"])
    await stack.change_user(erased, data={"desk": "a-private-desk"})
    await stack.notify(to=[erased, "ada"])
    await stack.settle()
    for refuse in ("put_off", "unreachable"):
        for driver in drivers.values():
            getattr(driver, refuse)()
        await stack.notify(to=[erased])
        await stack.settle()
    traces = [erased, "a-private-desk", *(driver.address(erased) for driver in drivers.values())]
    assert all([trace in await dump_of(stack) for trace in traces])

    await stack.call("POST", f"/v1/users/{erased}/erase")
    await stack.skip(RETRY)

    dump = await dump_of(stack)
    assert [trace for trace in traces if trace in dump] == []
    assert [len(driver.accepted) for driver in drivers.values()] == [2] * len(NAMES)
    assert await stack.running() == []

    tables = ("deliveries", "messages", "email_items")
    assert [(await sizes(stack))[table] for table in tables] == [len(NAMES)] * len(tables)
    await sweep(stack, days=91)
    assert [(await sizes(stack))[table] for table in tables] == [0] * len(tables)


@pytest.mark.parametrize("waits_for", ["its retry", "a held provider", "a worker"])
async def test_what_waits_for_a_channel_that_is_unset_is_skipped(stack_on, drivers, waits_for):
    users = [f"u{n}" for n in range(HOLD_AFTER + 2 if waits_for == "a held provider" else 1)]
    drivers = {name: driver for name, driver in drivers.items() if name not in ALWAYS_THERE}
    first = await stack_on(*drivers, users=users, worker=waits_for != "a worker")
    for driver in drivers.values():
        await driver.server.stop()
    await first.notify(to=users)
    if waits_for != "a worker":
        await first.settle()
        await first.stop_worker()

    second = await stack_on(users=(), environment={}, email_url=None)
    second.workflow_ids |= first.workflow_ids
    await second.skip(timedelta(minutes=5))

    reasons = await second.sql("SELECT DISTINCT channel, dropped FROM email_items")
    assert dict(reasons) == {name: driver.not_set_up for name, driver in drivers.items()}
    assert {status for status, _ in await outcomes(second)} <= {"skipped"}
    assert await second.running() == []
    held = await second.sql("SELECT name FROM providers WHERE held_since IS NOT NULL")
    assert held == []
