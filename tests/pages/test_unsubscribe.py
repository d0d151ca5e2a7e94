from uuid import uuid4

import httpx
from playwright.async_api import expect

from channels.links import MAX_NAMED_TYPES, SignedLinks, types_named
from rules.tokens import Purpose, Tokens
from tests.support.console import words_in
from tests.support.links import link_in, mail_digest, outlive_retention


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


async def test_a_digests_link_stops_what_it_carried_even_when_its_rows_are_gone(forum, page):
    await forum.change_user(language="de")
    await forum.add_type("like", default_mode="daily")
    await forum.add_type("news", default_mode="daily")
    await forum.add_type("rules", default_mode="daily", mandatory=True)
    await forum.prefer(email_mode="daily")
    for key in ("comment", "like", "rules"):
        await forum.notify(key)
    mail = await mail_digest(forum, 3)
    await forum.prefer(email_mode="weekly")
    await outlive_retention(forum)

    await page.goto(link_in(mail, "unsubscribe"))
    await page.get_by_role("button", name="Abbestellen").click()

    await expect(page.get_by_role("heading")).to_contain_text("Einige E-Mails sind abbestellt")
    await expect(page.get_by_role("list")).to_have_text(["commentlike", "rules"])
    assert await modes(forum) == {
        "comment": "none",
        "like": "none",
        "news": "daily",
        "rules": "daily",
    }
    assert "token=" not in await page.content()


async def test_a_link_that_names_only_a_mode_never_claims_more_than_it_did(forum):
    """Every digest of 0.1.0 has such a link."""
    await forum.prefer(email_mode="daily")
    await forum.notify()
    address, _, token = link_in(await mail_digest(forum, 1), "unsubscribe").partition("=")
    handle, _ = forum.services.tokens.read(Purpose.UNSUBSCRIBE, token)
    link = f"{address}={forum.services.tokens.make(Purpose.UNSUBSCRIBE, handle, 'mdaily')}"
    await forum.add_type("like", default_mode="daily")

    async def press_after_switching():
        await forum.prefer(email_mode="weekly")
        return words_in(await forum.api.post(link))

    said = await press_after_switching()
    assert "You are unsubscribed You no longer get email about: comment like" in said
    assert await modes(forum) == {"comment": "none", "like": "none"}

    await outlive_retention(forum)
    await forum.prefer(key="like", email_mode="weekly")
    said = await press_after_switching()
    assert "nothing to turn off This link does not stop email about: comment" in said

    await forum.prefer(key="like", email_mode="daily")
    said = await press_after_switching()
    assert "others go on You no longer get email about: like This link does not stop" in said
    assert await modes(forum) == {"comment": "weekly", "like": "none"}


async def test_the_page_says_what_is_so_in_every_state(forum):
    link = await first_link(forum)
    usual = {"enabled": True, "email_enabled": True, "default_mode": None, "locked": False}
    ask, done = "You will no longer get email", "You are unsubscribed"
    required, halted = "you will still get them", "The sender has turned these off"

    for chosen, policy, before, after, mode_later in [
        ("none", {}, done, done, "none"),
        ("none", {"email_enabled": False}, done, done, "none"),
        (None, {"default_mode": "none"}, ask, done, "none"),
        (None, {"enabled": False}, ask, done, "none"),
        ("none", {"locked": True}, required, required, "none"),
        ("daily", {"locked": True, "default_mode": "none"}, halted, halted, "daily"),
        (None, {"locked": True, "email_enabled": False}, halted, halted, "immediate"),
    ]:
        await forum.prefer(email_mode=chosen)
        await forum.set_policy(**policy)
        for method, expected in ("GET", before), ("POST", after), ("GET", after):
            said = words_in(await forum.api.request(method, link))
            assert [w for w in (ask, done, required, halted) if w in said] == [expected], policy
        await forum.set_policy(**usual)
        assert await modes(forum) == {"comment": mode_later}, policy


def test_a_digests_link_fits_its_header_with_any_number_of_types():
    tokens = Tokens("secret")
    keys = [f"{n:0100}" for n in range(2000)]

    def subject(count):
        links = SignedLinks("https://notifications.example.org", tokens)
        link = links.unsubscribe_digest(uuid4(), "daily", set(keys[:count]))
        assert len(link) < 650
        return tokens.read(Purpose.UNSUBSCRIBE, link.partition("=")[2])[1]

    assert types_named(subject(MAX_NAMED_TYPES), set(keys)) == set(keys[:MAX_NAMED_TYPES])
    assert subject(len(keys)) == "mdaily"


async def test_undo_brings_back_what_the_link_replaced_and_nothing_else(forum, page):
    link = await first_link(forum)
    for chosen in (None, "weekly"):
        await forum.prefer(email_mode=chosen)
        await forum.api.post(link)
        await page.goto(link)
        await page.get_by_role("button", name="Undo").click()
        await expect(page.get_by_role("status")).to_contain_text("Undone")
        assert await forum.sql("SELECT email_mode FROM preferences") == [(chosen,)]

    await forum.prefer(email_mode="none")
    said = words_in(await forum.api.post(link, data={"undo": "1"}))
    assert ("Undo" in said, await modes(forum)) == (False, {"comment": "none"})
