"""The editors of a type, the brand and a layout."""

import asyncio
import html
import os
import re
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from api.console.editing import Editing
from api.console.forms import Fields
from api.console.type_form import document_of, type_from, values_of
from models.operations import retention
from rules.types import Policy, TypeSpec
from tests.support.console import Console, form_in, login_link, pane_in, words_in

CRLF = {"en": {"title": "{{ who }} replied", "body": "One\r\nTwo\rThree"}}
BOTH = "{{ content }}\n{{ footer }}"


def error_at(page, name):
    return html.unescape(re.search(f'id="{name}-error" data-live>([^<]*)', page.text)[1])


def press(page, name):
    return page.get_by_role("button", name=name, exact=True).click()


async def test_a_first_type_is_made_and_tested_on_an_address_with_no_user(stack, browser):
    async with await browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = await context.new_page()
        await page.goto(await login_link(stack) + "&next=/new-type")
        await expect(page.get_by_role("radio", name="Toast")).to_be_hidden()
        await page.get_by_label("Key", exact=True).fill("order")
        await page.get_by_label("Title").fill("Order {{ order.id + 1 }}")
        await page.get_by_label("Sample data").fill('{"order": {"id": 6}, "text": "It\'s here"}')
        for place, language in enumerate(("de", "fr", "pl"), 1):
            await press(page, "Add a language")
            await expect(page.locator(":focus")).to_have_attribute(
                "name", f"templates.{place}.language"
            )
            await page.locator(":focus").fill(language)
            await page.get_by_label("Title").last.fill(f"{language} title")
        await page.get_by_label("Remove").nth(2).check()
        await page.get_by_text("Buttons and reminders").click()
        for number in (1, 2):
            await press(page, "Add a button")
            await page.get_by_label(f"Button {number}: id").fill(f"b{number}")
            await page.get_by_label("Label", exact=True).last.fill(f"Label {number}")
        await page.get_by_text("Route: one channel").click()
        await press(page, "Add a step")
        await page.get_by_label("Step 1").select_option("toast")
        await page.get_by_label("After", exact=True).fill("PT5M")
        await expect(page.get_by_text("the route has no email step")).to_be_visible()
        await expect(page.get_by_role("radio", name="Toast")).to_be_visible()
        await expect(page.get_by_role("radio", name="Digest")).to_be_hidden()
        await press(page, "Add an email step")
        await expect(page.get_by_text("the route has no email step")).to_be_hidden()
        await page.get_by_label("Key", exact=True).fill("no key")
        await press(page, "Create the type")
        await expect(page.get_by_text("See the marked fields")).to_be_visible()
        await page.get_by_label("Key", exact=True).fill("order")
        await expect(page.get_by_text("See the marked fields")).to_be_hidden()
        await press(page, "Create the type")

        await expect(page.get_by_text("Created.")).to_be_visible()
        made = await stack.get("/v1/types/order")
        assert list(made["templates"]) == ["en", "de", "pl"]
        assert [action["label"] for action in made["actions"]] == ["Label 1", "Label 2"]
        assert [(s["channel"], s["after"]) for s in made["route"]] == [
            ("toast", "PT5M"),
            ("email", "PT5M"),
        ]
        assert made["sample"] == {"order": {"id": 6}, "text": "It's here"}
        await expect(page.get_by_role("button", name="Send test")).to_be_in_viewport(ratio=1)
        await expect(page.locator("#call-curl")).to_be_in_viewport()

        await page.get_by_label("Title").first.fill("Unsaved {{ order.id }}")
        await page.get_by_label("Send a test").fill("zed@example.org")
        await page.keyboard.press("Enter")
        await expect(page.get_by_text("No user was made")).to_be_visible()
        await expect(page.get_by_label("Title").first).to_have_value("Unsaved {{ order.id }}")
        [mail] = await stack.wait_for_mail()
        assert (mail.to, mail.subject) == ("zed@example.org", "Unsaved 6")
        assert await stack.items("/v1/users") == []

        await stack.call("PUT", "/v1/types/order", made | {"access_url": "https://example.org/a"})
        await page.get_by_label("Locked").check()
        await press(page, "Save the type")
        conflict = page.get_by_role("alert", name="Not saved")
        await expect(conflict).to_contain_text("access_url")
        await expect(page.get_by_label("Access check URL")).to_have_value("https://example.org/a")
        await press(page, "Save the type")
        await expect(page.get_by_text("Saved.")).to_be_visible()
    saved = await stack.get("/v1/types/order")
    assert saved["access_url"] and saved["policy"]["locked"]
    assert saved["templates"]["en"]["title"] == "Unsaved {{ order.id }}"


@pytest.mark.settings(worker=False)
async def test_the_calls_that_the_page_shows_post_the_event(stack, console):
    sample = {"who": "Bo's $HOME `id`", "paid": True, "none": None}
    await stack.add_type(sample=sample, acknowledge={"remind_every": "PT1H"})
    page = await console.get("/types/comment")
    environment = os.environ | {"TOCSIN_API_KEY": stack.key}
    for name, program in [("curl", "sh"), ("python", sys.executable)]:
        code = html.unescape(re.search(f'id="call-{name}"[^>]*>([^<]*)', page.text)[1])
        process = await asyncio.create_subprocess_exec(program, "-c", code, env=environment)
        assert await process.wait() == 0
    assert await stack.sql("SELECT data FROM notifications") == [(sample,)] * 2


async def test_a_test_goes_once_however_often_it_is_clicked(forum, console):
    await forum.add_type(templates=CRLF, name="Two\nlines", acknowledge={"remind_every": "P1D"})
    await forum.call("PUT", "/v1/suppressions/stop@example.org")
    for to in ("ada", "zed@example.org"):
        form = form_in(await console.get("/types/comment")) | {"user": to, "name": "Twolines"}
        form["templates.0.body"] = "One\r\nTwo\r\nThree"
        for page in await asyncio.gather(
            *(console.submit("/types/comment/test", form) for _ in "12")
        ):
            assert page.status_code == 200, words_in(page)
    await forum.settle()
    assert sorted(m.to for m in forum.mailbox.messages) == ["ada@example.org", "zed@example.org"]
    shown = await console.get(re.search(r'"/console(/deliveries/[^"]+)" target', page.text)[1])
    guest = (await forum.items("/v1/guests", email="zed@example.org"))[0]["id"]
    assert "To zed@example.org" in words_in(shown)
    assert "a type's test" in words_in(await console.get(f"/person?id={guest}"))

    form = form_in(page)
    for changes, cause in [
        ({"user": ""}, "Give an email address"),
        ({"user": "nobody"}, "There is no user"),
        ({"user": "a@b@example.org"}, "Not a valid email address"),
        ({"user": "stop@example.org"}, "lift its suppression"),
        ({"user": "zed@example.org", "email": "", "asks": ""}, "sends no email"),
        ({"user": "ada", "urgent": "on"}, "Save your changes first"),
        ({"user": "ada", "sample": "{"}, "No test was sent"),
    ]:
        assert cause in error_at(
            await console.submit("/types/comment/test", form | changes), "user"
        )

    misquoted = await console.submit("/types/comment/save", form, name='{"en": "Replies",}')
    assert "This is not JSON" in error_at(misquoted, "name")

    [sweep] = [sweep for sweep in retention.SWEEPS if sweep.table == "guests"]
    for left in (1, 0):
        async with forum.services.database.connect() as db:
            now = datetime.now(UTC)
            [_ async for _ in retention.walk(db, sweep, None, now - timedelta(days=1), now)]
        assert len(await forum.sql("SELECT 1 FROM guests")) == left
        await forum.sql("UPDATE deliveries SET user_id = 'ada'")


@pytest.mark.settings(worker=False)
async def test_what_is_typed_is_saved_or_refused_at_its_field(forum, console):
    before = await forum.add_type(templates=CRLF)
    form = form_in(await console.get("/types/comment"))
    step = {"route.0.channel": "toast", "route.0.remove": "on"}
    for changes, name, cause in [
        ({"acknowledge.within": "P1D"}, "acknowledge.within", "Tick “Ask for an answer”"),
        (
            step | {"route.1.channel": "", "route.1.after": "PT1H"},
            "route.1.channel",
            "It is needed",
        ),
        ({"actions.0.id": "", "actions.0.snooze": "PT1H"}, "actions.0.id", "It is needed"),
        ({"actions.0.id": "a b", "actions.0.label": "A"}, "actions.0.id", "It must start with"),
        ({"templates.1.language": "", "templates.1.subject": "S"}, "templates.1.language", "Give"),
        ({"templates.1.language": "English"}, "templates.1.language", "a language of its own"),
        ({"templates.0.remove": "on"}, "templates", "It cannot be empty"),
        ({"max_snoozes": "few"}, "max_snoozes", "It must be a whole number"),
        ({"sample": "[]"}, "sample", "It must be a JSON object"),
    ]:
        refused = await console.submit("/types/comment/save", form | changes)
        assert refused.status_code == 422 and cause in error_at(refused, name), changes
        assert changes.items() <= form_in(refused).items()
    assert await forum.get("/v1/types/comment") == before

    added = await console.submit("/types/comment", form, add="actions")
    assert form_in(added)["actions.0.id"] == ""
    for mode in ("daily", ""):
        page = await console.submit("/types/comment/save", form, **{"policy.default_mode": mode})
        form, policy = form_in(page), before["policy"] | {"default_mode": mode or None}
        assert await forum.get("/v1/types/comment") == before | {"policy": policy}


@pytest.mark.settings(worker=False)
async def test_a_field_that_has_no_control_is_kept_even_in_a_row_that_moves(stack):
    actions = [{"id": "a", "label": "A"}, {"id": "b", "label": "B", "url": "https://example.org"}]
    spec = TypeSpec.model_validate({"templates": CRLF, "actions": actions, "public_data": ["a,b"]})
    stored = document_of(spec, Policy(locked=True))
    hidden = ("actions.1.url", "public_data", "policy.locked")
    posted = {name: text for name, text in values_of(stored).items() if name not in hidden}

    editing = Editing(Fields(posted | {"actions.0.remove": "on"}), stored, stored)
    given = type_from(editing, stack.services.channels)

    assert document_of(given, given.policy) == stored | {"actions": stored["actions"][1:]}


@pytest.mark.settings(worker=False)
async def test_an_old_tab_shows_what_has_changed_and_then_saves_both_changes(forum, console):
    async def save_twice(path, form):
        conflict = await console.submit(path, form, do="save")
        assert conflict.status_code == 409
        assert "Saved." in (await console.submit(path, form_in(conflict), do="save")).text
        return words_in(conflict)

    form = form_in(await console.get("/types/comment"))
    form |= {"templates.0.title": "Mine", "templates.1.language": "fr", "templates.1.title": "F"}
    await forum.add_type(templates={"de": {"title": "D"}, "en": {"title": "Theirs", "body": "B"}})
    shown = await save_twice("/types/comment/save", form)
    assert re.search("templates.en.title You changed this too.* Now Theirs", shown)
    saved = (await forum.get("/v1/types/comment"))["templates"]
    assert {tag: saved[tag]["title"] for tag in saved} == {"de": "D", "en": "Mine", "fr": "F"}
    assert saved["en"]["body"] == "B"

    form = form_in(await console.get("/brand"))
    await forum.call("PUT", "/v1/brand", {"color": "#112233"})
    assert "color Now #112233" in await save_twice("/brand", form | {"name": "Acme"})
    assert {"name": "Acme", "color": "#112233"}.items() <= (await forum.get("/v1/brand")).items()

    await forum.call("PUT", "/v1/layouts/plain", {"html": BOTH})
    form = form_in(await console.get("/layouts/plain"))
    await forum.call("PUT", "/v1/layouts/plain", {"html": f"Theirs\n{BOTH}"})
    assert "this one. Now Theirs " in await save_twice(
        "/layouts/plain", form | {"source": BOTH * 2}
    )
    assert (await forum.get("/v1/layouts/plain"))["html"] == BOTH * 2


@pytest.mark.settings(worker=False)
async def test_a_type_is_deleted_once_nothing_waits_and_an_old_tab_restores_it(forum, console):
    form = form_in(page := await console.get("/types/comment")) | {"name": "Typed"}
    assert 'action="/console/types/comment/delete"' in page.text
    event = await forum.notify()
    kept = await console.submit("/types/comment/delete", back="/types/comment")
    assert event in words_in(kept)
    await forum.withdraw(event)
    assert "comment is deleted" in (await console.submit("/types/comment/delete")).text
    assert await forum.items("/v1/types") == []

    late = await console.submit("/types/comment/save", form)
    assert "has been deleted" in error_at(late, "key")
    await console.submit("/new-type", form_in(late), do="save")
    assert (await forum.get("/v1/types/comment"))["name"] == "Typed"


async def test_a_channel_that_bills_shows_its_costs_and_takes_options(relayed, monkeypatch):
    channel = relayed.services.channels["relay"]
    write = channel.write
    monkeypatch.setattr(channel, "unit", "segment")
    monkeypatch.setattr(channel, "write", lambda letter: replace(write(letter), units=2))
    await relayed.add_type(route=[{"channel": "relay"}])
    for user in ("ada", "bo"):
        await relayed.add_user(user)
    async with Console(relayed.url) as console:
        await console.log_in(relayed.key)
        assert "2 segments" in pane_in(await console.get("/types/comment"), "relay")
        assert "Email" not in words_in(await console.get("/types")), "its route has no email step"
        notice = {"type": "comment", "to": "ada\nbo", "data.who": "Cy"}
        assert "4 segments in 2 messages" in words_in(await console.submit("/compose", notice))

        form, option = form_in(await console.get("/types/comment")), "channels.relay.max_segments"
        assert (
            await console.submit("/types/comment/save", form | {option: "3"})
        ).status_code == 422
        monkeypatch.setattr(channel, "check_options", lambda options: None)
        for typed, stored in [("3", {"relay": {"max_segments": 3}}), ("", None)]:
            form = form_in(await console.submit("/types/comment/save", form | {option: typed}))
            assert (await relayed.get("/v1/types/comment")).get("channels") == stored
