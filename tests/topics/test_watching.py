from datetime import timedelta

import pytest

from tests.support.links import link_in

VIA = {"en": {"title": "via {{ via }}"}}
TOPICS = ["issue/7", "project"]


async def member(stack, topic, user="ada", **given):
    path = f"/v1/topics/{topic.replace('/', '%2F')}/users/{user}"
    await stack.call("PUT", path, given or None)


async def totals(stack, event):
    found = (await stack.get(f"/v1/notifications/{event}/coverage"))["totals"]
    return {status: count for status, count in found.items() if count}


async def test_each_person_gets_it_once_by_the_first_rule_that_applies(stack, monkeypatch):
    for module in (
        "models.events.audience",
        "activities.routing.pages",
        "activities.routing.dry_run",
    ):
        monkeypatch.setattr(f"{module}.PAGE", 3)
    people = {
        # Watches, has muted, and what they get.
        "both": (TOPICS, [], "issue/7"),
        "elsewhere": (["project"], ["issue/8"], "project"),
        "excluded": (TOPICS, [], None),
        "excluded-named": ([], [], None),
        "named": (TOPICS, ["issue/7"], "to"),
        "quiet": (["project"], ["issue/7"], None),
        "quiet-too": (["issue/7"], ["project"], None),
        "stranger": ([], ["project"], None),
        "wide": (["project"], [], "project"),
    }
    await stack.add_type(templates=VIA)
    for user, (watched, muted, _) in people.items():
        await stack.add_user(user)
        for topic in muted:
            await member(stack, topic, user, muted=True)
        for topic in watched:
            await member(stack, topic, user)
    body = {"topic": "issue/7", "topics": ["project", "issue/7"]}
    body |= {"to": ["named", "excluded-named"], "exclude": ["excluded", "excluded-named", "x"]}

    dry = await stack.call("POST", "/v1/notifications/dry-run", {"type": "comment"} | body)
    event = await stack.notify(**body)
    await stack.wait_for_mail(4)
    await stack.settle()

    expected = {user: f"via {via}" for user, (*_, via) in people.items() if via}
    mails = [(mail.to.partition("@")[0], mail.subject) for mail in stack.mailbox.messages]
    assert sorted(mails) == sorted(expected.items())
    for user, title in expected.items():
        assert [item["title"] for item in (await stack.inbox(user))["items"]] == [title]
    left_out = {"excluded": ["excluded", "excluded-named"], "muted": ["quiet", "quiet-too"]}
    assert {d["reason"]: d["users"] for d in dry["decisions"] if not d["channel"]} == left_out
    for reason, (user, _) in left_out.items():
        assert await stack.timeline(event, user) == [(None, "skipped", reason)]
    assert await totals(stack, event) == {"emailed": 4}
    shown = await stack.get(f"/v1/notifications/{event}")
    assert (shown["topic"], shown["topics"]) == ("issue/7", TOPICS)
    assert await stack.sql("SELECT * FROM exclusions") == []


async def test_a_template_that_fails_for_one_via_refuses_the_event(forum):
    title = "{% if via == 'project' %}{{ missing }}{% endif %}Hello"
    await forum.add_type(templates={"en": {"title": title}})
    reply = await forum.api.post("/v1/notifications", json={"type": "comment", "topics": TOPICS})
    assert (reply.status_code, "missing" in reply.text) == (422, True)


async def test_a_mute_stops_what_waits_but_not_a_mention_or_what_is_required(forum):
    later = [{"channel": "email", "after": "PT5M"}]
    kinds = {
        "grouped": {"group_window": "PT5M"},
        "later": {"route": later},
        "daily": {"default_mode": "daily"},
        "required": {"route": later, "mandatory": True},
    }
    await member(forum, "project")
    events = {}
    for key, spec in kinds.items():
        await forum.add_type(key, templates={"en": {"title": "{{ who }}"}}, **spec)
        events[key] = await forum.notify(key, topics=TOPICS, group="7", data={"who": key})
    await forum.notify("daily", topics=TOPICS, to=["ada"], data={"who": "a mention"})
    await forum.wait_for_digest(count=2)
    await forum.settle()

    async def standing(key):
        [ada] = (await forum.get(f"/v1/notifications/{events[key]}/coverage"))["items"]
        return [(r["state"], r["reason"]) for r in ada["reasons"] if r["channel"] == "email"]

    for optional_email, expected in (
        (False, ("skipped", "all_email_off")),
        (True, ("waiting", "daily")),
    ):
        await forum.call("PUT", "/v1/users/ada/preferences", {"optional_email": optional_email})
        assert await standing("daily") == [expected]
    await member(forum, "issue/7", muted=True)
    assert await standing("daily") == await standing("later") == [("skipped", "muted")]
    assert await standing("required") == [("waiting", "step_not_taken")]
    digest = await forum.wait_for_digest(count=1)
    await forum.call("POST", f"/v1/users/ada/digests/{digest['key']}/send")
    [mail] = await forum.wait_for_mail()
    await forum.skip(timedelta(minutes=6))

    assert [line for line in mail.text.splitlines() if line.startswith("* ")] == ["* a mention"]
    assert (await forum.wait_for_mail(2))[1].subject == "required"
    for key, channel in ("grouped", "email"), ("later", None), ("daily", "email"):
        await forum.wait_for_decision(events[key], channel, "skipped", "muted")
        assert await totals(forum, events[key]) == {}
    assert len(forum.mailbox.messages) == 2


async def test_a_mute_ends_reminders_and_a_snooze(forum):
    actions = [{"id": "ok", "label": "OK"}, {"id": "later", "label": "Later", "snooze": "PT1H"}]
    await forum.add_type(actions=actions, acknowledge={"within": "PT9H", "remind_every": "PT2H"})
    await member(forum, "project")
    event = await forum.notify(topics=TOPICS)
    [mail] = await forum.wait_for_mail()
    [item] = await forum.wait_for_inbox()
    press, page = f"/v1/users/ada/inbox/{item['id']}/actions", link_in(mail, "confirm")
    assert "Later" in (await forum.api.get(page)).text
    await forum.call("POST", press, {"action": "later"})

    await member(forum, "issue/7", muted=True)
    await forum.skip(timedelta(minutes=125))

    await forum.wait_for_decision(event, None, "snooze_ended", "muted")
    await forum.wait_for_decision(event, None, "skipped", "muted")
    assert len(forum.mailbox.messages) == 1
    [item] = await forum.wait_for_inbox()
    assert [action["id"] for action in item["actions"]] == ["ok"]
    assert "Later" not in (await forum.api.get(page)).text
    refused = await forum.api.post(press, json={"action": "later"})
    assert refused.status_code == 422 and "the thread is muted" in refused.text


@pytest.mark.settings(allowed_origins="https://app.example.org")
async def test_a_token_mutes_what_its_user_got_and_joins_nothing(forum):
    await forum.add_type(offer_mute=True, email=False)
    await forum.call("PUT", "/v1/topics/issue%2F7", {"name": "Login fails"})
    for topic in ("project", "secret"):
        await member(forum, topic)
    await forum.notify(topics=TOPICS)
    await forum.notify(topics=["hidden", "project"], exclude=["ada"])
    [item] = await forum.wait_for_inbox()
    await forum.settle()
    thread = {"id": "issue/7", "name": "Login fails", "watching": False, "muted": False}
    assert item["topic"] == thread
    token = (await forum.call("POST", "/v1/users/ada/tokens"))["token"]
    headers = {"Authorization": f"Bearer {token}", "Origin": "https://app.example.org"}

    for topic, body, status in [
        ("issue%2F7", None, 403),
        ("issue%2F7", {"watching": True, "muted": True}, 403),
        ("issue%2F7", {"muted": None}, 422),
        ("hidden", {"muted": True}, 403),
        ("secret", {"muted": True}, 403),
        ("issue%2F7", {"muted": False}, 204),
        ("issue%2F7", {"muted": True}, 204),
    ]:
        reply = await forum.api.put(f"/v1/topics/{topic}/users/me", json=body, headers=headers)
        assert reply.status_code == status, (topic, body)
        assert reply.headers["Access-Control-Allow-Origin"] == headers["Origin"]

    own = await forum.api.get("/v1/users/me/topics", headers=headers)
    assert own.json()["items"] == [thread | {"muted": True}]
    assert (await forum.inbox())["items"][0]["topic"]["muted"]


@pytest.mark.settings(worker=False)
async def test_watching_and_muting_change_apart_and_can_be_listed_exported_and_deleted(forum):
    for given, watching, muted in [
        ({"muted": True}, False, True),
        ({}, True, True),
        ({"muted": False}, True, False),
        ({"watching": False, "muted": True}, False, True),
        ({"watching": True, "muted": False}, True, False),
    ]:
        await member(forum, "a", **given)
        [topic] = await forum.items("/v1/users/ada/topics")
        assert (topic["watching"], topic["muted"]) == (watching, muted), given
    await member(forum, "never", muted=False)
    await member(forum, "b", muted=True)
    await forum.call("PUT", "/v1/topics/c", {"name": "Third"})

    first = await forum.get("/v1/topics", limit=2)
    listed = first["items"] + await forum.items("/v1/topics", cursor=first["next"])
    assert [tuple(topic.values()) for topic in listed] == [
        ("a", None, 1, 0),
        ("b", None, 0, 1),
        ("c", "Third", 0, 0),
    ]
    assert await forum.items("/v1/topics/b/users") == []
    assert await forum.items("/v1/topics/b/users", muted=True) == [
        {"id": "ada", "watching": False, "muted": True}
    ]
    assert [t["id"] for t in await forum.items("/v1/users/ada/topics", muted=False)] == ["a"]
    assert [mute["topic"] for mute in (await forum.get("/v1/users/ada/export"))["mutes"]] == ["b"]

    for topic in "ac":
        await forum.call("DELETE", f"/v1/topics/{topic}")
    assert (await forum.api.get("/v1/topics/a")).status_code == 404
    await forum.notify(topic="b", exclude=["ada"])
    await forum.call("POST", "/v1/users/ada/erase")
    assert await forum.items("/v1/topics") == await forum.sql("SELECT * FROM exclusions") == []
