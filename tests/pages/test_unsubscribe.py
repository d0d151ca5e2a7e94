import httpx
from playwright.async_api import expect

from tests.support.links import link_in


async def modes(forum):
    return {p["type"]: p["email_mode"] for p in await forum.items("/v1/users/ada/preferences")}


async def first_link(forum):
    await forum.notify()
    [mail] = await forum.wait_for_mail()
    link = link_in(mail, "unsubscribe")
    assert mail.headers["List-Unsubscribe"].strip() == f"<{link}>"
    return link


async def test_only_a_post_unsubscribes_and_any_post_does(forum):
    link = await first_link(forum)
    bodies = [
        {"data": {"List-Unsubscribe": "One-Click"}},
        {"files": {"List-Unsubscribe": (None, "One-Click")}},
        {},
    ]
    async with httpx.AsyncClient() as provider:
        for method in ("GET", "HEAD"):
            assert (await provider.request(method, link)).status_code == 200
        assert (await provider.post(link[:-5])).status_code == 403
        assert await modes(forum) == {"comment": "immediate"}

        for body in bodies:
            await forum.prefer(email_mode="weekly")
            for _ in range(2):
                answer = await provider.post(link, **body)
                assert (answer.status_code, "You are unsubscribed" in answer.text) == (200, True)
                assert await modes(forum) == {"comment": "none"}


async def test_the_page_is_truthful_about_a_type_that_became_mandatory(forum, page):
    await forum.add_type("mention")
    await page.goto(await first_link(forum))
    await forum.add_type(mandatory=True)

    await page.get_by_role("button", name="Unsubscribe").click()

    await expect(page.get_by_role("heading")).to_have_text("These emails cannot be turned off")
    assert await modes(forum) == {"comment": "immediate", "mention": "immediate"}


async def test_unsubscribing_from_a_paused_type_outlasts_the_pause(forum, page):
    link = await first_link(forum)
    await forum.set_policy(email_enabled=False)

    await page.goto(link)
    await page.get_by_role("button", name="Unsubscribe").click()
    await expect(page.get_by_role("heading")).to_have_text("You are unsubscribed")
    await forum.set_policy(email_enabled=True)

    assert await modes(forum) == {"comment": "none"}


async def test_a_digests_link_stops_every_type_now_in_that_digest(forum, page):
    await forum.change_user(language="de")
    await forum.prefer(email_mode="daily")
    await forum.notify()
    digest = await forum.wait_for_digest()
    await forum.call("POST", f"/v1/users/ada/digests/{digest['key']}/send")
    [mail] = await forum.wait_for_mail()
    await forum.add_type("like", default_mode="daily")
    await forum.add_type("news", default_mode="weekly")
    await forum.add_type("rules", default_mode="daily", mandatory=True)

    await page.goto(link_in(mail, "unsubscribe"))
    await page.get_by_role("button", name="Abbestellen").click()

    await expect(page.get_by_role("heading")).to_have_text("Die E-Mails sind abbestellt")
    await expect(page.get_by_role("list")).to_have_text(["commentlike", "rules"])
    assert await modes(forum) == {
        "comment": "none",
        "like": "none",
        "news": "weekly",
        "rules": "daily",
    }
    assert "token=" not in await page.content()
