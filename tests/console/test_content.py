"""Brands, layouts, rich types and transactional events, in a browser with no JavaScript."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from babel import Locale

from rules.types import Template, Variant
from tests.support.console import RESTART, Console, field_in, form_in, new_key, pane_in, words_in

LAYOUT = "<h2>Fancy {{ brand.name }}</h2>{{ content }}<p>{{ footer }}</p>"
EMAIL = {"title": "Mail", "body": "Mailed", "subject": "S", "button": "B", "html": "<p>Own</p>"}
EVERYTHING = RESTART | {
    "templates": {
        "en": {
            "title": "Due {{ due | date }}",
            "body": "\n**{{ total | currency('EUR') }}**\n",
            "subject": "Your bill",
            "button": "Pay now",
            "channels": {"toast": {"title": "On the laptop", "body": ""}},
        },
        "ar": {"title": "مرحبا {{ who }}", "channels": {"email": EMAIL, "relay": {"body": "R"}}},
    },
    "format": "markdown",
    "layout": "fancy",
    "default_mode": "daily",
    "mandatory": True,
    "urgent": True,
    "access_url": "https://example.org/access",
    "group_window": "PT10M",
    "actions": [
        *RESTART["actions"],
        {"id": "later", "label": "Later", "snooze": "PT4H"},
        {"id": "diff", "label": "Changes", "url": "https://example.org/{{ who }}"},
    ],
    "public_data": ["who", "due"],
    "max_snoozes": 0,
    "sample": {"who": "Bo"},
    "inbox": True,
    "email": True,
    "transactional": False,
}
REGIONS = [code for code in Locale("en").territories if code.isalpha()]
RESET = {"en": {"title": "Code {{ code }}", "body": "For {{ n * 2 }} hours"}}


@pytest.mark.settings(worker=False)
async def test_the_brand_and_layouts_are_previewed_saved_and_read_only_for_a_reader(forum, console):
    default = await forum.get("/v1/brand")
    form = form_in(page := await console.get("/brand"))
    assert form["name"] == "" and f'placeholder="{default["name"]}"' in page.text

    form |= {"name": "Acme", "color": "0B7A5C", "footer": '{"en": "Ltd", "de": "GmbH"}'}
    tried = await console.submit("/brand", form, language="de")
    assert "GmbH" in pane_in(tried, "digest") and "#0b7a5c" in pane_in(tried, "email")
    for name, wrong in [
        ("color", "red"),
        ("from", "x"),
        ("footer", '{"?": "x"}'),
        ("footer", '{"en": "Ltd",}'),
        ("footer", "{“en”: “Ltd”}"),
    ]:
        refused = await console.submit("/brand", form | {name: wrong}, do="save")
        assert refused.status_code == 422 and form_in(refused)[name] == wrong
        assert re.search(f'id="{name}-error" data-live>[^<]', refused.text), name
    two = await console.submit("/brand", form, reply_to="a@example.org, b@example.org")
    assert "Give one address." in two.text
    for text in ("{{ who }}: hello", "{Acme} Ltd: all rights"):
        assert text in pane_in(await console.submit("/brand", form, footer=text), "email")
    assert await forum.get("/v1/brand") == default
    saved = await console.submit("/brand", form, do="save")
    assert (await forum.get("/v1/brand"))["footer"] == {"en": "Ltd", "de": "GmbH"}
    await console.submit("/brand", form_in(saved), name="", do="save")
    brand = await forum.get("/v1/brand")
    assert (brand["name"], brand["color"]) == (default["name"], "#0b7a5c")

    for key, syntax in [("default", "html"), ("fancy", "mjml")]:
        form = form_in(await console.get(f"/new-layout?syntax={syntax}")) | {"key": key}
        created = await console.submit("/new-layout", form, do="save")
        assert "Ltd" in pane_in(created, "email")
        assert (await forum.get(f"/v1/layouts/{key}"))[syntax] == form["source"]
    assert "has this key already" in (await console.submit("/new-layout", form, do="save")).text
    as_html = await forum.api.put("/v1/layouts/fancy", json={"html": form["source"]})
    assert (as_html.status_code, "this is MJML" in as_html.text) == (422, True)
    broken = await console.submit("/layouts/fancy", form, source=LAYOUT, do="save")
    assert 'id="source-error" data-live>It is not valid MJML' in broken.text
    await console.submit("/layouts/fancy", form_in(broken), syntax="html", do="save")
    assert (await forum.get("/v1/layouts/fancy"))["html"] == LAYOUT

    await forum.add_type(layout="fancy")
    async with Console(forum.url) as reader:
        await reader.log_in((await new_key(forum, "read"))["key"])
        for path in ("/brand", "/layouts/fancy"):
            page = await reader.get(path)
            assert "Ltd" in pane_in(page, "email") and "Save the" not in page.text
            assert (await reader.submit(path, form_in(page), do="save")).status_code == 403
    kept = await console.submit("/layouts/fancy/delete", back="/layouts")
    assert "These types name it: comment" in kept.text
    assert "the built-in one serves" in (await console.submit("/layouts/default/delete")).text
    log = [e["action"] for e in await forum.items("/v1/audit-log") if e["via"] == "console"]
    assert log[::-1] == [
        *("brand.changed", "brand.changed", "layout.created", "layout.created"),
        *("layout.changed", "layout.deleted"),
    ]


@pytest.mark.settings(worker=False)
async def test_the_editor_loses_no_field_and_previews_each_channels_own_words(forum, console):
    assert EVERYTHING["templates"]["en"].keys() == Template.model_fields.keys()
    assert EMAIL.keys() == Variant.model_fields.keys()
    await forum.call("PUT", "/v1/brand", {"name": "Acme"})
    await forum.call("PUT", "/v1/layouts/fancy", {"html": LAYOUT})
    # Their form has over a thousand fields.
    many = {f"en-{region}": {"title": "T"} for region in REGIONS[:80]}
    for key, spec in [
        ("many", {"templates": many}),
        ("reset", {"templates": RESET, "transactional": True}),
        ("bill", EVERYTHING),
    ]:
        before = await forum.add_type(key, **spec)
        form = form_in(await console.get(f"/types/{key}"))
        page = await console.submit(f"/types/{key}/save", form)
        assert "Saved." in page.text and await forum.get(f"/v1/types/{key}") == before, key

    email, digest = pane_in(page, "email"), pane_in(page, "digest")
    assert all(part in email for part in ("Fancy Acme", "Your bill", "Pay now", "May 17, 2030"))
    assert "Acme" in digest and "Fancy" not in digest
    assert "<strong>€1,234.50</strong>" in pane_in(page, "inbox")
    assert "On the laptop" in pane_in(page, "toast") and "€" not in pane_in(page, "toast")
    arabic = await console.submit("/types/bill", form, language="ar")
    assert 'dir="rtl"' in pane_in(arabic, "inbox") and ">Own</p>" in pane_in(arabic, "email")

    for name, wrong in [("templates.1.channels.email.html", "{{ x"), ("layout", "gone")]:
        refused = await console.submit("/types/bill/save", form | {name: wrong})
        assert refused.status_code == 422 and form_in(refused)[name] == wrong
        assert re.search(f'id="{name}-error" data-live>[^<]', refused.text), name

    reset = await console.get("/types/reset")
    assert "Code Sample code" in pane_in(reset, "email")
    assert "unsubscribe" not in pane_in(reset, "email").lower()
    assert not [name for name in ("digest", "inbox") if "iframe" in pane_in(reset, name)]
    with_item = await console.submit("/types/reset", form_in(reset), inbox="on")
    assert "<h1>reset</h1>" in pane_in(with_item, "inbox")


async def test_a_transactional_notice_to_guests_is_hidden_then_wiped(forum, console):
    await forum.add_type("reset", templates=RESET, transactional=True)
    await forum.call("PUT", "/v1/suppressions/stop@example.org")
    forum.mailbox.refuse("zed@example.org")
    notice = {"type": "reset", "data.code": "s3cret", "data.n": "4"}
    refused = await console.submit("/compose", notice, addresses="zed")
    assert re.search('id="addresses-error" data-live>[^<]', refused.text)
    notice["addresses"] = "zed@example.org\nstop@example.org"
    tried = await console.submit("/compose", notice)
    assert "For 8 hours" in pane_in(tried, "email") and "guest" not in tried.text
    assert "suppression list. 1 stop@example.org" in words_in(tried)

    sent = await console.submit("/compose/send", notice, once=field_in(tried, "once"))
    await forum.settle()
    [failed] = await forum.deliveries(status="failed")
    event, guest = sent.url.path.removeprefix("/console"), failed["user"]
    for path, expected in [
        (event, "Its content is wiped"),
        (f"{event}/timeline?user={guest}", "It has not reached zed@example.org"),
        (f"/deliveries/{failed['id']}", "It cannot be retried"),
        ("/deliveries", "Transactional email"),
        (f"/person?id={guest}", "A guest"),
        ("/search?q=ZED@", "Guests"),
    ]:
        shown = words_in(page := await console.get(path))
        assert expected in shown and "zed@example.org" in shown, path
        assert not re.search("s3cret|Retry|<pre>{?}?</pre>", page.text), path

    forum.mailbox.refuse_next(451, times=3)
    event = await forum.notify("reset", data={"code": "s3cret", "n": 1})
    waiting = await forum.wait_for_delivery(status="pending", attempts=1)
    for path in (f"/events/{event}", f"/deliveries/{waiting['id']}"):
        assert "Its content is hidden" in (await console.get(path)).text
    form = form_in(await console.get("/types/reset"))
    refused = await console.submit("/types/reset/save", form, transactional="")
    assert refused.status_code == 422 and "must stay on" in refused.text


async def test_an_event_shows_its_extras_and_a_heading_without_anyones_own_data(forum, console):
    words = {"title": "{{ plan }} renews", "body": "{{ total | currency('EUR') }}"}
    await forum.add_type(templates={"en": words})
    event = await forum.notify(
        to=[{"id": "ada", "data": {"plan": "Team", "total": 5}}],
        expires_at=(expiry := datetime.now(UTC) + timedelta(days=1)).isoformat(),
        reply_to="help@example.org",
        headers={"X-Issue": "7"},
        attachments=[{"filename": "bill.pdf", "content": "JVBERg=="}],
    )

    shown = words_in(await console.get(f"/events/{event}"))
    for part in ("[plan] renews", "help@example.org", "X-Issue: 7", "bill.pdf 4 Bytes"):
        assert part in shown
    assert f"{expiry:%b %Y, %H:%M:%S} UTC" in shown
    assert "Team renews" in (await console.get(f"/events/{event}/timeline?user=ada")).text
