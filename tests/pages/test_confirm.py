import httpx
from playwright.async_api import expect

from tests.support.links import link_in

ACTIONS = [{"id": "yes", "label": "I will"}, {"id": "no", "label": "Not me", "style": "secondary"}]


async def ask(forum, **spec):
    await forum.add_type(acknowledge={"within": "P2D"}, **spec)
    event = await forum.notify(data={"who": "<i>Bo</i>"}, url="https://example.org/1")
    [mail] = await forum.wait_for_mail()
    return event, link_in(mail, "confirm")


async def answer_of(forum):
    return (await forum.sql("SELECT action FROM receipts"))[0][0]


async def test_the_first_answer_stands_and_looking_changes_nothing(forum, page):
    await forum.change_user(time_zone="Asia/Tokyo")
    event, link = await ask(forum, actions=ACTIONS)
    await forum.settle()
    before = await forum.timeline(event)
    other = await page.context.new_page()
    for tab in (page, other):
        await tab.goto(link)
    async with httpx.AsyncClient() as client:
        assert (await client.head(link)).status_code == 200
        assert (await client.post(link, data={"action": "maybe"})).status_code == 422
    await expect(page.get_by_role("heading")).to_have_text("<i>Bo</i> replied")
    deadline = await page.get_by_text("Please respond by").text_content()
    assert deadline.endswith("(UTC+09:00).") and deadline in forum.mailbox.messages[0].text
    assert await forum.timeline(event) == before

    await page.get_by_role("button", name="I will").click()
    await expect(page.get_by_role("status")).to_contain_text("Your answer is recorded: I will")
    await other.get_by_role("button", name="Not me").click()

    await expect(other.get_by_role("status")).to_contain_text("recorded: I will")
    await expect(other.get_by_role("status")).to_contain_text("the first answer stands")
    assert await forum.timeline(event) == [*before, ("email", "acted", None)]
    assert await answer_of(forum) == "yes"


async def test_a_late_answer_counts_and_is_called_late(forum, page):
    _, link = await ask(forum)
    await forum.sql("UPDATE notifications SET deadline = created_at")

    await page.goto(link)
    await expect(page.get_by_text("You can still answer")).to_be_visible()
    await page.get_by_role("button", name="Confirm").click()

    await expect(page.get_by_role("status")).to_contain_text("after the deadline")
    assert await answer_of(forum) == "acknowledge"


async def test_a_notice_that_may_not_be_seen_is_neither_shown_nor_answered(forum, access, page):
    event, link = await ask(forum, access_url=access.url)

    async def assert_closed(status, heading):
        assert (await page.goto(link)).status == status
        await expect(page.get_by_role("heading")).to_contain_text(heading)
        assert "replied" not in await page.content()
        posted = await page.request.post(link, form={"action": "acknowledge"})
        assert (posted.status, await answer_of(forum)) == (status, None)

    access.denied.add("ada")
    await assert_closed(403, "no longer have access")
    access.denied.clear()
    access.status = 500
    await assert_closed(503, "cannot be shown right now")
    access.status = 200
    assert (await page.goto(link)).status == 200
    await forum.withdraw(event)
    await assert_closed(410, "withdrawn")


async def test_an_email_says_confirm_only_where_that_is_the_answer(forum):
    choice = [{"id": "approve", "label": "Approve"}, {"id": "reject", "label": "Reject"}]
    for count, (actions, word) in enumerate([([], "Confirm"), (choice, "Respond")], 1):
        await forum.add_type(actions=actions, acknowledge={"within": "P1D"})
        await forum.notify()
        mail = (await forum.wait_for_mail(count))[-1]
        assert f"Please {word.lower()} by" in mail.text
        assert f">{word}</a>" in mail.html
