import asyncio
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from tocsin_client import AsyncTocsin

from api.actions.imports import BATCH_ROWS
from api.bodies import MAX_REQUEST
from tests.support.console import new_key
from tests.support.waiting import eventually
from tests.support.workbooks import XLSX, workbook

no_worker = pytest.mark.settings(worker=False, database_connections=2)


async def upload(stack, content, media_type="text/csv", **params):
    headers = {"Content-Type": media_type}
    return await stack.api.post("/v1/users/import", content=content, headers=headers, params=params)


async def profiles(stack):
    return await stack.sql("SELECT id, email, name, language FROM users ORDER BY id")


@no_worker
async def test_good_rows_are_imported_and_subscribed_and_bad_ones_listed(stack):
    await stack.add_user("ada", language="pl")
    file = "id,name,Team,locale\nada,Ada,A,\nbo,Bo,B,de_DE\nbo,Other,B,\ncy,Cy,C,Elvish\n"

    answer = (await upload(stack, file, topic="staff")).json()

    errors = answer.pop("errors")
    assert [column["field"] for column in answer.pop("columns")] == ["id", "name", None, "language"]
    assert answer == {
        "imported": 2,
        "created": 1,
        "updated": 1,
        "failed": 2,
        "ignored_columns": ["Team"],
        "keyed_by": "id",
        "notes": [],
        "dry_run": False,
        "changes": None,
    }
    assert [(error["line"], error["field"]) for error in errors] == [(4, "id"), (5, "language")]
    assert "line 3" in errors[0]["detail"]
    assert await profiles(stack) == [
        ("ada", "ada@example.org", "Ada", None),
        ("bo", None, "Bo", "de-DE"),
    ]
    assert [user["id"] for user in await stack.items("/v1/topics/staff/users")] == ["ada", "bo"]


@no_worker
async def test_each_json_line_changes_only_its_own_fields(stack):
    await stack.add_users(2)
    file = '{"id": "u0", "name": "Zoë"}\n{"id": "u1", "email": null}\n'.encode("latin-1")
    await upload(stack, file, 'application/x-ndjson; charset="ISO-8859-1"')
    assert await profiles(stack) == [
        ("u0", "u0@example.org", "Zoë", None),
        ("u1", None, "u1", None),
    ]


@no_worker
async def test_a_file_that_is_refused_applies_nothing(stack):
    good = "id,name\n" + "".join(f"u{n},U\n" for n in range(BATCH_ROWS + 1))
    refusals = [
        await upload(stack, good + 'x,"X\ny,Y\n'),
        await upload(stack, good.encode() + b"x,Zo\xeb\n"),
        await upload(stack, good, "text/csv; charset=nonsense"),
        await upload(stack, good, "application/json"),
    ]
    assert [response.status_code for response in refusals] == [422, 422, 422, 415]
    assert all(f"line {BATCH_ROWS + 3} " in r.json()["detail"] for r in refusals[:2])
    assert await profiles(stack) == []


@no_worker
async def test_errors_are_listed_up_to_a_bound_and_counted_in_full(stack):
    rows = "".join(f"u{n},\nu{n},\nbad{n},nobody\n" for n in range(BATCH_ROWS))
    answer = (await upload(stack, "id,email\n" + rows)).json()
    assert (answer["created"], answer["failed"]) == (BATCH_ROWS, 2 * BATCH_ROWS)
    assert [e["line"] for e in answer["errors"]] == [n for n in range(3, 152) if n % 3 != 2]


@no_worker
async def test_slow_uploads_hold_no_connection_and_overlapping_imports_create_a_user_once(stack):
    finish, begun = asyncio.Event(), asyncio.Barrier(5)

    async def slowly():
        yield b"id\n"
        await begun.wait()
        await finish.wait()
        yield b"ada\n"

    uploads = [asyncio.create_task(upload(stack, slowly())) for _ in range(4)]
    await begun.wait()
    for _ in range(3):
        assert await stack.items("/v1/users") == []
    finish.set()
    assert sorted(r.json()["created"] for r in await asyncio.gather(*uploads)) == [0, 0, 0, 1]


async def test_an_imported_zone_moves_a_waiting_digest(forum):
    await forum.prefer(email_mode="weekly")
    await forum.notify()
    before = await forum.wait_for_digest()

    await upload(forum, "id,Time Zone\nada,America/Lima\n")

    after = await forum.wait_for_digest()
    assert after["key"] == before["key"]
    assert datetime.fromisoformat(after["due_at"]).astimezone(ZoneInfo("America/Lima")).hour == 8


@no_worker
async def test_only_the_import_may_be_larger_than_other_requests(stack):
    large = b"\xff" * (MAX_REQUEST + 1)
    assert "line 1 is not utf-8" in (await upload(stack, large)).text
    assert (await stack.api.put("/v1/users/import", content=large)).status_code == 413


async def blocked(stack):
    return await stack.sql(
        "SELECT FROM pg_stat_activity"
        " WHERE datname = current_database() AND wait_event_type = 'Lock'"
    )


@pytest.mark.settings(worker=False, database_connections=4)
async def test_changes_that_wait_for_an_import_leave_connections_for_other_requests(stack):
    ids = await stack.add_users(8)
    async with stack.services.database.transaction() as importing:
        await importing.run("UPDATE users SET name = 'Imported'")
        changes = asyncio.gather(*(stack.change_user(id_, language="pl") for id_ in ids))
        await eventually(lambda: blocked(stack))
        for _ in ids:
            assert len(await stack.items("/v1/users")) == len(ids)
        assert len(await blocked(stack)) <= 2
    await changes
    assert await stack.sql("SELECT DISTINCT name, language FROM users") == [("Imported", "pl")]


async def test_an_erasure_that_waits_for_an_import_holds_up_no_event(forum):
    await forum.add_user("bo")
    async with forum.services.database.transaction() as importing:
        await importing.run("UPDATE users SET name = 'Imported' WHERE id = 'bo'")
        erasure = asyncio.create_task(forum.call("POST", "/v1/users/bo/erase"))
        await eventually(lambda: blocked(forum))
        await forum.notify()
        await forum.wait_for_inbox()
    assert (await erasure)["rows"]["users"] == 1


@no_worker
async def test_addresses_and_data_are_columns_like_any_other(stack):
    async def stored():
        return {u["id"]: (u["addresses"], u["data"]) for u in await stack.items("/v1/users")}

    for user in ("ada", "bo", "cy"):
        await stack.add_user(user, addresses={"relay": "old"}, data={"a": 1})
    file = 'id,Relay,data\nada, A1 ,x\nbo,,x\ncy,"two\nlines",x\ndi,D1,x\n'
    answer = (await upload(stack, file)).json()
    assert [(error["line"], error["field"]) for error in answer["errors"]] == [(4, "relay")]
    assert answer["ignored_columns"] == ["data"]
    assert await stored() == {
        "ada": ({"relay": "A1"}, {"a": 1}),
        "bo": ({}, {"a": 1}),
        "cy": ({"relay": "old"}, {"a": 1}),
        "di": ({"relay": "D1"}, {}),
    }

    lines = """{"id": "ada", "data": {"plan": {"seats": [{"n": 1}]}}}
        {"id": "bo", "relay": "B1", "data": null}
        {"id": "cy", "relay": 5}
        {"id": "di", "relay": null, "data": [1]}
        {"id": "ed", "data": {"b": 2}}"""
    answer = (await upload(stack, lines, "application/jsonl")).json()
    assert [error["field"] for error in answer["errors"]] == ["relay", "data"]
    assert await stored() == {
        "ada": ({"relay": "A1"}, {"plan": {"seats": [{"n": 1}]}}),
        "bo": ({"relay": "B1"}, {}),
        "cy": ({"relay": "old"}, {"a": 1}),
        "di": ({"relay": "D1"}, {}),
        "ed": ({}, {"b": 2}),
    }


@no_worker
async def test_with_no_id_column_a_row_is_for_whoever_has_its_address(stack):
    await stack.add_user("42", email="Ada@example.org")
    for twin in "ab":
        await stack.add_user(twin, email="desk@example.org")
    rows = [
        ["Email", "Name"],
        ["ADA@example.org", "Ada"],
        ["Bo@example.org", "Bo"],
        ["desk@example.org", "Desk"],
        ["ada@example.org", "Again"],
        ["bo@example.org", "Again"],
        ["", "Nobody"],
    ]
    for created in (1, 0):
        answer = (await upload(stack, workbook(People=rows), XLSX, topic="staff")).json()
        assert (answer["keyed_by"], answer["imported"], answer["created"]) == ("email", 2, created)

    assert "no id column" in answer["notes"][0]
    causes = {4: "several users", 5: "on line 2", 6: "on line 3", 7: "no email address"}
    assert [e["line"] for e in answer["errors"] if causes[e["line"]] in e["detail"]] == [*causes]
    assert "42" not in str(answer)
    assert await profiles(stack) == [
        ("42", "Ada@example.org", "Ada", None),
        ("a", "desk@example.org", "a", None),
        ("b", "desk@example.org", "b", None),
        ("bo@example.org", "Bo@example.org", "Bo", None),
    ]
    assert [user["id"] for user in await stack.items("/v1/topics/staff/users")] == [
        "42",
        "bo@example.org",
    ]


@no_worker
async def test_a_dry_run_tells_what_the_import_then_does_and_changes_nothing(stack):
    await stack.add_user("ada", language="pl", addresses={"relay": "old"})
    await stack.add_user("bo")
    picture = "https://example.org/cy.png"
    file = f"id,lang,relay,avatar_url\nada,,new,\nbo,,,\ncy,de,,{picture}\ncy,fr,,\ndi,Elvish,,\n"
    before = await stack.items("/v1/users")

    tried = (await upload(stack, file, dry_run=True, topic="staff")).json()

    assert await stack.items("/v1/users") == before
    assert await stack.items("/v1/topics/staff/users") == []
    changes = tried["changes"]
    assert (tried["created"], changes["changed"], changes["unchanged"]) == (1, 1, 1)
    assert [tuple(value.values()) for value in changes["first_changed"]] == [
        (2, "ada", "language", "pl", None),
        (2, "ada", "relay", "old", "new"),
    ]
    assert [tuple(f.values()) for f in changes["fields"]] == [("language", 1, 1), ("relay", 1, 0)]
    assert [(user["id"], user["language"]) for user in changes["first_new"]] == [("cy", "de")]

    async with AsyncTocsin(stack.url, (await new_key(stack, "send"))["key"]) as sender:
        blind = await sender.import_users(file.encode(), format="csv", dry_run=True)
    assert (blind.dry_run, blind.created, blind.changes) == (True, 1, None)

    assert (await upload(stack, file)).json() == tried | {"dry_run": False, "changes": None}
    assert (await stack.get("/v1/users/cy"))["avatar_url"] == picture
    assert (await upload(stack, file, dry_run=True)).json()["changes"]["unchanged"] == 3


@no_worker
async def test_only_a_channels_own_name_gives_an_address_on_it(stack):
    rows = [
        ["id", "Phone", "Slack", "push"],
        ["ada", "+48500100200", "U012AB3CD", "x"],
    ]
    answer = (await upload(stack, workbook(People=rows), XLSX)).json()
    assert (answer["ignored_columns"], answer["failed"]) == (["Phone", "push"], 0)
    assert "costs money" in answer["columns"][1]["note"]
    assert (await stack.get("/v1/users/ada"))["addresses"] == {"slack": "U012AB3CD"}

    rows = [["id", "SMS"], ["ada", "+48 500 100 200"], ["bo", 48500100200]]
    [error] = (await upload(stack, workbook(People=rows), XLSX)).json()["errors"]
    assert (error["line"], "drops the +" in error["detail"]) == (3, True)
    assert (await stack.get("/v1/users/ada"))["addresses"]["sms"] == "+48500100200"
