import re
from datetime import timedelta

from playwright.async_api import expect

from api.linked import more
from tests.support.console import Console
from tests.support.links import link_in, mail_digest, outlive_retention

ACTIONS = [{"id": "approve", "label": "Approve"}, {"id": "reject", "label": "Reject"}]
TEMPLATES = {"en": {"title": "{{ who }} replied"}, "de": {"title": "Antwort von {{ who }}"}}


def by(*names):
    return [{"data": {"who": name}, "url": f"https://app.example/{name}"} for name in names]


def titles(page):
    return page.get_by_role("heading", level=2)


async def test_a_digest_links_to_the_events_that_it_does_not_list(forum, page, monkeypatch):
    monkeypatch.setattr(more, "PAGE", 3)
    await forum.add_type(templates=TEMPLATES)
    await forum.prefer(email_mode="daily", inbox=False)
    events = [await forum.notify(**event) for event in by(*(f"P{n:02}" for n in range(31)))]
    await forum.withdraw(events[2])
    mail = await mail_digest(forum, 30)
    assert re.findall(r"\* (P\d\d)", mail.text) == [f"P{n:02}" for n in range(30, 5, -1)]
    await forum.change_user(language="de")
    await forum.settle()
    before = await forum.timeline(events[5])

    await page.set_content(mail.html)
    await page.get_by_role("link", name="5 more").click()

    await expect(page).to_have_url(link_in(mail, "more"))
    await expect(titles(page)).to_have_text([f"Antwort von P0{n}" for n in (5, 4, 3)])
    await expect(page.get_by_role("link", name="P04")).to_have_attribute(
        "href", "https://app.example/P04"
    )
    await page.get_by_role("link", name="Ältere Benachrichtigungen").click()
    await expect(titles(page)).to_have_text(["Antwort von P01", "Antwort von P00"])
    await expect(page.get_by_role("link")).to_have_count(2)
    await expect(page.get_by_text("zurückgezogen")).to_have_count(0)
    assert await forum.timeline(events[5]) == before

    await outlive_retention(forum)
    await page.reload()
    await expect(page.get_by_role("main")).to_contain_text("nicht mehr gespeichert")
    await expect(titles(page)).to_have_count(0)


async def test_each_question_that_a_digest_counts_can_be_answered(forum, overfull_digest, page):
    mail, events = await overfull_digest(*by("Al", "<b>Bo</b>", "Cy"), actions=ACTIONS)

    await page.goto(link_in(mail, "confirm"))
    await page.get_by_role("button", name="Approve").click()
    await expect(page.get_by_role("heading")).to_have_text("Cy replied")
    for who, button in ("Al", "Reject"), ("<b>Bo</b>", "Approve"):
        await page.goto(link_in(mail, "more"))
        await (
            page.get_by_role("article")
            .filter(has_text=f"{who} replied")
            .get_by_role("link", name="Respond")
            .click()
        )
        await page.get_by_role("button", name=button).click()
        await expect(page.get_by_role("status")).to_contain_text(button)

    await page.goto(link_in(mail, "more"))
    await expect(page.get_by_role("article")).to_contain_text(
        ["recorded: Approve", "recorded: Reject"]
    )
    await expect(page.get_by_role("link", name="Respond")).to_have_count(0)
    for event, answer in zip(events, ["reject", "approve", "approve"], strict=True):
        entries = await forum.items(f"/v1/notifications/{event}/timeline", user="ada")
        assert [entry["detail"] for entry in entries if entry["event"] == "acted"] == [answer]


async def test_a_groups_email_links_to_the_others_that_the_reader_may_see(forum, access, page):
    await forum.add_type(group_window="PT10M", access_url=access.url)
    events = [await forum.notify(group="one", **event) for event in by("Al", "Bo", "Cy", "Di")]
    await forum.skip(timedelta(minutes=11))
    [mail] = await forum.wait_for_mail()
    link = link_in(mail, "more")
    await forum.withdraw(events[0])
    access.denied.add((events[1], "ada"))

    await page.goto(link)
    await expect(titles(page)).to_have_text(["Cy replied"])
    await expect(page.get_by_text("Notifications are left out")).to_be_visible()

    access.status = 500
    assert (await page.reload()).status == 503
    await expect(page.get_by_role("alert")).to_contain_text("could not check your access: 2.")
    assert not re.search("replied|app.example|token=", await page.content())


async def test_its_token_opens_no_other_page_and_is_hidden_in_the_console(
    forum, overfull_digest, page
):
    mail, _ = await overfull_digest({}, {}, actions=ACTIONS)
    link, confirm = link_in(mail, "more"), link_in(mail, "confirm")

    swapped = [link.replace("/more", "/confirm"), confirm.replace("/confirm", "/more")]
    for dead in (*swapped, link[:-5], link.partition("&")[0][:-5]):
        assert (await page.goto(dead)).status == 403
        await expect(page.get_by_role("heading")).to_have_text("This link does not work")

    [delivery] = await forum.deliveries()
    async with Console(forum.url) as console:
        await console.log_in(forum.key)
        for path in ("", "/message"):
            shown = (await console.get(f"/deliveries/{delivery['id']}{path}")).text
            assert "/more?token=hidden&" in shown
