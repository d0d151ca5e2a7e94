import asyncio
import json

import pytest

pytestmark = pytest.mark.settings(worker=False)

TITLE = {"en": {"title": "Hello"}}


def nested(depth):
    return {"who": "Bo"} if depth == 1 else {"who": "Bo", "in": nested(depth - 1)}


def event(**changes):
    return (
        "POST",
        "/v1/notifications",
        {"type": "comment", "to": ["ada"], "data": nested(1)} | changes,
    )


def type_(**changes):
    return "PUT", "/v1/types/new", {"templates": TITLE} | changes


def user(**profile):
    return "PUT", "/v1/users/new", profile


REFUSED = [
    (event(type="nope"), "type: there is no type 'nope'"),
    (event(data={}), "who"),
    (event(to=None), "`to`, `topic`"),
    (event(to=[True]), "to.0"),
    (event(to=["x" * 129]), "to.0"),
    (event(to=["a\x00"]), "to.0"),
    (event(to=["a\ud800"]), "to.0"),
    (event(to=list(range(100_001))), "at most 100,000"),
    (event(data={"who": "x" * 65_536}), "64 KiB"),
    (event(data=nested(33)), "32 deep"),
    (event(data={"who": "a\x00"}), "NUL"),
    (event(data={"who": "Bo", "\ud800": 1}), "data"),
    (event(data={"who": float("nan")}), "NaN"),
    (event(url="javascript:alert(1)"), "url: it must be an absolute"),
    (event(url="https://example.org:port/"), "url"),
    (event(send_at="2030-01-01T08:00:00"), "send_at"),
    (event(send_at="9999-12-31T23:59:59-10:00"), "send_at"),
    (event(recipients=["ada"]), "recipients"),
    (type_(templates={}), "templates"),
    (type_(templates={"en": {"title": "{{ who"}}), "templates.en.title"),
    (type_(templates={"en": {"title": "{{ 9 ** 9 ** 9 }}"}}), "templates.en.title"),
    (type_(templates={"not a language": {"title": "x"}}), "language"),
    (type_(templates={"pt-BR": {"title": "a"}, "pt_br": {"title": "b"}}), "pt-BR"),
    (type_(default_mode="hourly"), "default_mode"),
    (type_(access_url="file:///etc/passwd"), "access_url"),
    (user(time_zone="Mars/Olympus"), "time_zone"),
    (user(email="no-at-sign"), "email"),
    (user(name="\ud800"), "name"),
    (user(quiet_hours={"start": "22:00", "end": "22:00"}), "quiet_hours"),
    (("PUT", "/v1/users/ada/preferences/comment", {"email_mode": "hourly"}), "email_mode"),
    (("PUT", "/v1/users/ada/preferences/nope", {"inbox": False}), "no type 'nope'"),
    (("PUT", "/v1/users/ghost/preferences/comment", {"inbox": False}), "no user"),
    (("PUT", "/v1/users/a%00b", {}), "user_id"),
    (("PUT", "/v1/topics/news/users/ghost", None), "no user"),
    (("GET", "/v1/digest-period?time_zone=Nowhere", None), "time_zone"),
    (("GET", "/v1/deliveries?status=lost", None), "status"),
]


async def stored(stack):
    tables = ("notifications", "types", "users", "preferences", "subscriptions", "wakeups")
    return [await stack.sql(f"SELECT count(*) FROM {table}") for table in tables]


async def test_each_is_refused_with_its_cause_and_nothing_is_stored(forum):
    before = await stored(forum)

    for (method, path, body), cause in REFUSED:
        headers = {"Content-Type": "application/json"}
        answer = await forum.api.request(method, path, content=json.dumps(body), headers=headers)

        assert answer.status_code in (404, 422), (cause, answer.text)
        assert answer.headers["content-type"] == "application/problem+json"
        assert cause in answer.json()["detail"]
    assert await stored(forum) == before


async def test_what_is_just_within_the_limits_is_accepted(forum):
    for changes in ({"to": list(range(100_000))}, {"data": nested(32)}, {"to": ["é" * 128]}):
        await forum.call(*event(**changes))

    assert await forum.sql("SELECT count(*) FROM notifications") == [(3,)]


async def test_a_body_that_cannot_be_read_is_refused(forum):
    async def endless():
        for _ in range(33):
            yield b" " * 2**20

    for body, status, cause in [
        (b"{", 422, "not JSON"),
        (b'{"type": "\xff"}', 422, "UTF-8"),
        (b"[" * 100_000, 422, "nested too deep"),
        (b" " * (32 * 2**20 + 1), 413, "32 MiB"),
        (endless(), 413, "32 MiB"),
    ]:
        headers = {"Content-Type": "application/json"}
        answer = await forum.api.post("/v1/notifications", content=body, headers=headers)

        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)


async def test_json_that_is_sent_as_a_form_says_which_header_to_add(forum):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}

    answer = await forum.api.put("/v1/users/ada", content="{}", headers=headers)

    assert "Content-Type: application/json" in answer.json()["detail"]


async def test_twenty_upserts_at_once_make_one_user_and_fields_left_out_are_kept(stack):
    await asyncio.gather(*(stack.add_user(language="PL_pl") for _ in range(20)))
    await stack.change_user(time_zone="europe/kyiv", name=None)

    assert await stack.items("/v1/users") == [
        {
            "id": "ada",
            "email": "ada@example.org",
            "name": None,
            "avatar_url": None,
            "language": "pl-PL",
            "time_zone": "Europe/Kyiv",
            "quiet_hours": None,
            "addresses": {},
            "data": {},
        }
    ]


async def test_an_id_can_hold_any_text(stack):
    ids = ["a/b", "a%2Fb", "50%", "zoë ?#", "'; DROP TABLE users; --", "import"]
    for id_ in ids:
        await stack.change_user(id_)

    assert [row["id"] for row in await stack.items("/v1/users")] == sorted(ids)
