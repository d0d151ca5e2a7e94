import asyncio
import logging
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import psycopg
import pytest
from structlog.testing import capture_logs

from tests.support.laptop import MESSAGE, Laptop

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
EXITS = {
    40: ("no_gui_user", MINUTE),
    41: ("screen_locked", MINUTE),
    42: ("no_display", MINUTE),
    30: ("page_load_failed", MINUTE),
    31: ("http_error", MINUTE),
    70: ("internal_error", MINUTE),
    50: ("deferred", MINUTE),
    100: ("fleet_desktop_missing", HOUR),
    101: ("fleet_desktop_too_old", HOUR),
    -2: ("scripts_disabled", HOUR),
    -5: ("url_unresolved", HOUR),
    -1: ("unexpected_failure", MINUTE),
    7: ("unexpected_failure", MINUTE),
    3221225477: ("unexpected_failure", MINUTE),
    2: ("bad_invocation", None),
    20: ("bad_configuration", None),
}


async def history(stack, uuid):
    return await stack.temporal.get_workflow_handle(f"toast:{uuid}").fetch_history()


async def redispatch(stack, uuid, **body):
    return await stack.api.post(f"/v1/end-user-notifications/{uuid}/redispatch", json=body)


async def test_a_toast_is_dispatched_displayed_and_acted_on_once(stack, mac):
    await mac.change(scripts_enabled=False)
    uuid = await mac.notify()
    assert await mac.standing(uuid) == ("dispatched", None)

    await mac.run(0)
    row = await mac.row(uuid)
    assert (row["status"], row["attempt_count"], row["last_exit_code"]) == ("displayed", 1, 0)
    assert row["displayed_at"] and await mac.poll() == []

    presses = await asyncio.gather(mac.press(uuid), mac.press(uuid), mac.press(uuid))
    assert [press.json()["title"] for press in presses] == ["Restart tonight"] * 3
    assert await mac.standing(uuid) == ("acted", None)
    assert [(entry["text"], entry["execution_id"]) for entry in await mac.feed()] == [
        ("Showed the message “Restart tonight” on mac.", row["execution_id"]),
        ("The user answered ok to the message “Restart tonight” on mac.", row["execution_id"]),
    ]
    assert await stack.running("toast:") == []


async def test_each_exit_code_has_its_reason_and_its_wait(stack):
    async def fail(code):
        laptop = await Laptop.enrol(stack, f"mac{code}")
        uuid = await laptop.notify()
        # Unfetched, as orbit reports -2.
        execution_id = await laptop.next_script()
        reported = datetime.now(UTC)
        await laptop.report(execution_id, code)
        row = await laptop.row(uuid)
        assert (row["last_exit_code"], row["displayed_at"]) == (code, None)
        assert row["status"] == ("pending" if row["next_attempt_at"] else "failed")
        wait = row["next_attempt_at"] and datetime.fromisoformat(row["next_attempt_at"]) - reported
        return row["last_reason"], wait and wait // MINUTE * MINUTE

    with capture_logs() as logs:
        assert dict(zip(EXITS, await asyncio.gather(*map(fail, EXITS)), strict=True)) == EXITS
    errors = sorted(log["reason"] for log in logs if log["log_level"] == "error")
    assert errors == ["bad_configuration", "bad_invocation"]


async def test_a_failure_is_retried_after_its_wait_and_is_in_the_feed_once(stack, mac):
    uuid = await mac.notify()
    await mac.run(41)
    await stack.skip(timedelta(seconds=30))
    assert await mac.poll() == []
    for code in (41, 0):
        await stack.skip(MINUTE)
        await mac.run(code)

    assert await mac.standing(uuid) == ("displayed", None)
    assert (await mac.row(uuid))["attempt_count"] == 3
    assert [entry["text"].split()[0] for entry in await mac.feed()] == ["Could", "Showed"]


async def test_a_host_runs_one_script_at_a_time_in_order_and_holds_up_no_other(stack, mac):
    other = await Laptop.enrol(stack, "other")
    uuids = [await mac.notify() for _ in range(3)]
    elsewhere = await other.notify()

    waiting = ("pending", "deferred")
    assert [await mac.standing(uuid) for uuid in uuids] == [("dispatched", None), waiting, waiting]
    assert await other.standing(elsewhere) == ("dispatched", None)
    with pytest.raises(psycopg.errors.UniqueViolation):
        await stack.sql(
            "INSERT INTO script_executions (id, host_id, toast_uuid) VALUES (%(id)s, %(h)s, %(t)s)",
            **{"id": uuid4(), "h": mac.id, "t": uuids[1]},
        )

    assert [await mac.run() for _ in uuids] == uuids
    spans = await stack.sql(
        "SELECT created_at, finished_at FROM script_executions WHERE host_id = %(h)s ORDER BY 1",
        h=mac.id,
    )
    times = [time for span in spans for time in span]
    assert len(spans) == 3 and times == sorted(times)


async def test_an_offline_host_and_a_deferred_toast_cost_no_work(stack, mac):
    first = await mac.notify()
    # Otherwise its enqueue may wake the second, which then rightly tries once more.
    await stack.settle()
    second = await mac.notify()
    await stack.settle()
    for uuid in (first, second):
        events = (await history(stack, uuid)).events
        assert sum(e.HasField("activity_task_scheduled_event_attributes") for e in events) == 1
        assert not any(e.HasField("timer_started_event_attributes") for e in events)
    assert (await mac.row(first))["attempt_count"] == 1
    assert await mac.run() == first


async def test_a_script_with_no_result_times_out_and_the_next_toast_goes(stack, mac):
    first, second = await mac.notify(), await mac.notify()
    lost = await mac.fetch()
    await stack.skip(timedelta(minutes=10, seconds=5), f"toast:{first}")

    assert await mac.standing(first) == ("pending", "no_result")
    await mac.report(lost["execution_id"], 0)
    assert await mac.standing(first) == ("pending", "no_result")
    assert await mac.run() == second


async def test_a_result_counts_once_and_only_from_its_own_host(stack, mac):
    other = await Laptop.enrol(stack, "other")
    uuid = await mac.notify()
    execution_id = await mac.next_script()

    assert (await other.orbit("scripts/request", execution_id=execution_id)).status_code == 404
    await other.report(execution_id, 0)
    await mac.report(str(uuid4()), 0)
    await mac.report("not-a-uuid", 0)
    assert await mac.standing(uuid) == ("dispatched", None)

    await mac.report(execution_id, 41)
    await mac.report(execution_id, 0)
    assert await mac.standing(uuid) == ("pending", "screen_locked")
    assert (await mac.fetch(execution_id))["exit_code"] == 41


async def test_a_toast_expires_unsent_and_frees_its_host(stack, mac):
    soon = (datetime.now(UTC) + HOUR).isoformat()
    late = await mac.notify(expires_at="2020-01-01T00:00:00Z")
    queued, following = await mac.notify(expires_at=soon), await mac.notify()
    listed = await mac.next_script()
    await stack.skip(HOUR, f"toast:{queued}")

    assert [await mac.standing(uuid) for uuid in (late, queued)] == [("expired", "expired")] * 2
    assert (await mac.row(late))["attempt_count"] == 0
    skipped = await mac.fetch(listed)
    assert (skipped["exit_code"], skipped["notification_url"]) == (-6, None)
    assert (await mac.press(queued)).status_code == 422
    assert await mac.run() == following


async def test_an_expired_script_is_not_handed_out_while_the_worker_is_down(stack, mac):
    uuid = await mac.notify()
    await stack.settle()
    await stack.stop_worker()
    await stack.sql("UPDATE end_user_notifications SET expires_at = now()")

    assert (await mac.fetch())["exit_code"] == -6
    assert (await mac.row(uuid))["status"] == "expired"


async def test_redispatch_keeps_the_uuid_and_refuses_a_click_on_a_button_that_is_gone(stack, mac):
    uuid = await mac.notify()
    await mac.run()
    payload = {"title": "Restart now", "actions": [{"id": "now", "label": "Now"}]}

    row = (await redispatch(stack, uuid, payload=payload)).json()

    assert (row["uuid"], row["status"], row["displayed_at"]) == (uuid, "pending", None)
    assert await mac.run() == uuid
    assert (await mac.view(uuid))["title"] == "Restart now"
    assert (await mac.press(uuid, "ok")).status_code == 422
    assert (await mac.press(uuid, "now")).status_code == 200


async def test_a_toast_that_has_ended_can_be_dispatched_afresh(stack, mac):
    uuid = await mac.notify(expires_at="2020-01-01T00:00:00Z")
    await stack.settle()
    assert (await mac.row(uuid))["status"] == "expired"

    for _ in range(2):
        assert (await redispatch(stack, uuid)).json()["status"] == "pending"
        assert await mac.run() == uuid
        await mac.press(uuid, "ok")
        assert (await mac.row(uuid))["status"] == "acted"


async def test_an_earlier_attempts_result_does_not_count_for_a_redispatch(stack, mac):
    uuid = await mac.notify()
    earlier = await mac.fetch()
    await redispatch(stack, uuid, payload={"title": "Changed"})
    assert await mac.standing(uuid) == ("pending", "deferred")

    await mac.report(earlier["execution_id"], 0)

    assert await mac.standing(uuid) == ("dispatched", None)
    assert await mac.next_script() != earlier["execution_id"]


async def test_a_press_that_overtakes_the_result_stands(mac):
    uuid = await mac.notify()
    script = await mac.fetch()
    await mac.press(uuid)
    await mac.report(script["execution_id"], 0)

    assert await mac.standing(uuid) == ("acted", None)
    assert (await mac.row(uuid))["displayed_at"]


async def test_an_ignored_toast_stays_displayed_and_its_workflow_ends(stack, mac):
    uuid = await mac.notify()
    await mac.run()
    await stack.skip(timedelta(minutes=11))

    assert await stack.running("toast:") == []
    assert await mac.standing(uuid) == ("displayed", None)
    await mac.press(uuid)
    await stack.settle()
    assert "answered ok" in (await mac.feed())[-1]["text"]


async def test_deleting_a_host_deletes_its_toasts_and_ends_their_workflows(stack, mac):
    uuids = [await mac.notify() for _ in range(3)]
    await mac.run()
    assert len(await stack.running("toast:")) == 3

    await stack.call("DELETE", f"/v1/hosts/{mac.id}")

    await stack.settle()
    assert await stack.running("toast:") == []
    assert (await stack.api.get(f"/v1/end-user-notifications/{uuids[0]}")).status_code == 404
    assert (await mac.orbit("config")).status_code == 401


async def test_no_token_or_content_is_kept_in_a_script_an_output_a_log_or_a_history(
    stack, mac, caplog
):
    caplog.set_level(logging.INFO, "uvicorn.access")
    uuid, first_token = await mac.notify(), mac.token
    with capture_logs() as logs:
        script = await mac.fetch()
        await mac.new_token()
        await mac.new_token()
        output = f"cannot load {script['notification_url']} with {mac.token}"
        await mac.report(script["execution_id"], 2, output=output)
        await stack.settle()

    assert script["notification_url"] == f"{stack.url}/device/{first_token}/notifications/{uuid}"
    assert script["notification_url"] in script["script_contents"]
    result = await stack.get(f"/api/v1/fleet/scripts/results/{script['execution_id']}")
    assert "$FLEET_VAR_PATCH_NOTIFICATION_URL" in result["script_contents"]
    assert result["output"].endswith(f"/[redacted]/notifications/{uuid} with [redacted]")
    events = str((await history(stack, uuid)).events)
    kept = f"{result} {logs} {caplog.text} {events} {await mac.feed()}"
    assert first_token not in kept and mac.token not in kept
    assert MESSAGE["title"] not in events


@pytest.mark.settings(worker=False)
async def test_one_idempotency_key_makes_one_toast(stack, mac):
    path = f"/v1/hosts/{mac.id}/notifications"

    async def post(key, **payload):
        body = {"kind": "message", "payload": payload}
        return await stack.api.post(path, json=body, headers={"Idempotency-Key": key})

    replies = await asyncio.gather(*(post("a", title="x", description="y") for _ in range(3)))
    [uuid] = {reply.json()["uuid"] for reply in replies}
    changed = {"payload": {"title": "z"}}
    await stack.call("POST", f"/v1/end-user-notifications/{uuid}/redispatch", changed)

    assert (await post("a", description="y", title="x")).json()["uuid"] == uuid
    assert (await post("a", title="z")).status_code == 409
    assert [toast["payload"] for toast in await stack.items(path)] == [{"title": "z"}]
    assert (await post("b", title="x", description="y")).json()["uuid"] != uuid


@pytest.mark.settings(worker=False)
async def test_a_bad_toast_is_refused_with_its_cause(stack, mac):
    button = {"id": "a", "label": "A"}
    for kind, payload, cause in [
        ("nope", {}, "kind: there is no kind 'nope'"),
        ("message", {}, "payload.title: it is needed"),
        ("message", {"title": "x", "titel": "y"}, "payload.titel"),
        ("message", {"title": "x", "logo_url": "javascript:alert(1)"}, "payload.logo_url"),
        ("message", {"title": "x", "actions": [button, button]}, "two actions have the same id"),
        ("patch", {"items": []}, "payload.items"),
        ("event", {}, "only a route"),
    ]:
        body = {"kind": kind, "payload": payload}
        reply = await stack.api.post(f"/v1/hosts/{mac.id}/notifications", json=body)
        assert reply.status_code == 422 and cause in reply.json()["detail"]
    assert await stack.items(f"/v1/hosts/{mac.id}/notifications") == []
    reply = await stack.api.patch(f"/v1/hosts/{mac.id}", json={"owner": "nobody"})
    assert reply.json()["errors"][0]["field"] == "owner"
