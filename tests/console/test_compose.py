"""Composing a notice."""

import re
from datetime import UTC, datetime

import pytest
from playwright.async_api import expect

from tests.support.console import field_in, login_link, words_in

pytestmark = pytest.mark.settings(worker=False)

ORDER = {
    "title": "Order {{ order.id + 1 }}{% if paid %} is paid{% endif %}",
    "body": "{% for tag in tags %}[{{ tag }}]{% endfor %}",
}
NEXT_YEAR = datetime.now(UTC).year + 1


async def test_a_notice_has_typed_fields_a_time_in_the_browsers_zone_and_survives_back(
    forum, browser
):
    await forum.add_type("order", templates={"en": ORDER}, sample={"order": {"id": 7}})
    await forum.call("PUT", "/v1/topics/staff/users/ada")
    async with await browser.new_context(timezone_id="Asia/Tokyo") as context:
        page = await context.new_page()
        dry_run = page.get_by_role("button", name="Dry run").click
        await page.goto(await login_link(forum) + "&next=/compose%3Ftype%3Dorder")
        send_at = page.get_by_label("Send at (Asia/Tokyo)")
        await expect(send_at).to_be_attached()
        typed = {"And these people": "ada@example.org", "Order id": "41", "Tags": "Zoom"}
        await page.get_by_label("Topic", exact=True).fill("Staff")
        for label, text in typed.items():
            await page.get_by_label(label).fill(text)
        await expect(page.get_by_role("checkbox", name="Paid")).not_to_be_checked()
        await page.get_by_text("Schedule it, let it expire").click()
        await send_at.fill("2020-05-17T09:00")
        await dry_run()
        await expect(page.locator("#send_at-error")).to_contain_text("09:00:00 JST has passed")
        await send_at.fill(f"{NEXT_YEAR}-05-17T09:00")
        await dry_run()

        review, when = page.locator("#review"), f"17 May {NEXT_YEAR}, 09:00:00 JST"
        await expect(review).to_contain_text("to the topic 'Staff': you may mean 'staff'")
        await expect(review).to_contain_text(f"It goes on {when}")
        await expect(review).not_to_contain_text("at once")
        await expect(review.get_by_role("radio", name="Toast")).to_have_count(0)
        for leave in (page.go_back, page.get_by_role("link", name="Choose another type").click):
            await leave()
            if leave != page.go_back:
                await page.go_back()
            await expect(page.get_by_label("Order id")).to_have_value("41")
            await expect(send_at).to_have_value(f"{NEXT_YEAR}-05-17T09:00")
            await dry_run()
            await expect(review).to_contain_text("1 of 1 would get it")

        await forum.add_type("order", templates={"en": ORDER | {"subject": "Changed"}})
        await page.get_by_role("button", name="Schedule it").click()
        await expect(review).to_contain_text("Nothing was sent, since the type")
        assert await forum.sql("SELECT 1 FROM notifications") == []
        await dry_run()
        await page.get_by_role("button", name="Schedule it").click()
        await expect(page.get_by_text(f"The notice is scheduled for {when}")).to_be_visible()

    assert await forum.sql("SELECT data, starts_at FROM notifications") == [
        (
            {"order": {"id": 41}, "paid": False, "tags": ["Zoom"]},
            datetime(NEXT_YEAR, 5, 17, tzinfo=UTC),
        )
    ]


async def test_a_notice_is_refused_at_the_field_that_is_wrong(forum, console):
    words = {"title": "{{ order.id }} {{ sums | sum }} {{ lines[0].name }}"}
    sample = {"order": {"id": 7}, "sums": [1.5], "lines": [{"name": "Tea"}]}
    await forum.add_type(templates={"en": words}, sample=sample)
    notice = {"type": "comment", "to": "ada", "zone": "Europe/Warsaw", "data.order.id": "1"}
    notice |= {"data.sums": "1\n2.5", "data.lines": '[{"name": "Milk"}]'}
    for name, wrong, cause in [
        ("to", "ada\nzed", "No user has the id or address zed"),
        ("to", "a\x00", "Text may not hold"),
        ("topics", "staff\n" + "x" * 300, "It"),
        ("data.order.id", "", "Fill in order.id"),
        ("data.order.id", "nan", "It takes numbers"),
        ("data.sums", "1,5", "It takes numbers"),
        ("data.lines", "{}", "It must be a JSON list"),
        ("send_at", "soon", "It must be a date and a time"),
        ("send_at", "2040-03-25T02:30", "The clocks in Europe/Warsaw skip this time"),
    ]:
        refused = await console.submit("/compose", notice | {name: wrong})
        assert re.search(f'id="{name}-error" data-live>{cause}', refused.text), (name, wrong)

    tried = await console.submit("/compose", notice)
    assert "1 3.5 Milk" in words_in(tried)
    once = field_in(tried, "once")
    late = await console.submit("/compose/send", notice, once=once, send_at="2020-01-01T00:00")
    assert "has passed" in late.text
    await forum.call("PUT", "/v1/layouts/default", {"html": "{{ content }}{{ footer }}"})
    assert (
        "its layout has changed" in (await console.submit("/compose/send", notice, once=once)).text
    )
    assert await forum.sql("SELECT 1 FROM notifications") == []

    for topic in ("staff", "ops"):
        await forum.call("PUT", f"/v1/topics/{topic}/users/ada")
    notice |= {"to": "", "topics": "staff\n ops"}
    tried = await console.submit("/compose", notice)
    assert "1 of 1 would get it" in words_in(tried)
    await console.submit("/compose/send", notice, once=field_in(tried, "once"))
    assert "to the topics staff, ops" in words_in(await console.get("/audit-log"))
    await forum.call("PUT", "/v1/topics/ops/users/ada", {"muted": True})
    assert "Topics ops Muted staff" in words_in(await console.get("/person?id=ada"))
