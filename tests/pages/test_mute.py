import pytest
from playwright.async_api import expect

from tests.support.links import link_in, mail_digest

THREAD = "/v1/topics/wątek%2F7"
TOPICS = ["wątek/7", "project"]


@pytest.fixture
async def watcher(forum):
    await forum.add_type(offer_mute=True)
    await forum.call("PUT", "/v1/topics/project/users/ada")
    await forum.call("PUT", "/v1/topics/project", {"name": "Web <app>"})
    await forum.call("PUT", THREAD, {"name": "Login <b>fails"})
    return forum


async def mutes(forum):
    return [topic["id"] for topic in await forum.items("/v1/users/ada/topics", muted=True)]


async def test_a_thread_is_muted_from_its_email_and_unmuted_on_either_page(watcher, page):
    await watcher.notify(topics=TOPICS)
    [mail] = await watcher.wait_for_mail()
    assert "You got this because you follow “Web <app>”." in mail.text
    assert "“Web &lt;app&gt;”" in mail.html

    await page.goto(link_in(mail, "mute"))
    await expect(page.get_by_text("Login <b>fails")).to_be_visible()
    assert await mutes(watcher) == []
    await page.get_by_role("button", name="Mute this thread").click()
    await page.get_by_role("button", name="Undo").click()
    await expect(page.get_by_role("status")).to_have_text("This thread is no longer muted.")
    assert await mutes(watcher) == []
    await page.get_by_role("button", name="Mute this thread").click()
    await expect(page.get_by_role("heading")).to_have_text("This thread is muted")

    await watcher.notify(topics=TOPICS, to=["ada"])
    mention = (await watcher.wait_for_mail(2))[1]
    assert "addressed to you" in mention.text
    assert "Mute this" not in mention.text

    await page.goto(link_in(mail, "settings/notifications"))
    await page.get_by_role("group", name="Login <b>fails").get_by_label("Unmute").check()
    await page.get_by_role("button", name="Save changes").click()
    await expect(page.get_by_role("status")).to_have_text("Your changes are saved.")
    assert await mutes(watcher) == []
    await page.reload()
    await expect(page.get_by_role("status")).to_have_count(0)


async def test_a_digest_offers_it_only_for_a_type_that_asks_and_can_be_muted(watcher):
    await watcher.prefer(email_mode="daily")
    await watcher.add_type("news", default_mode="daily")
    await watcher.add_type("rules", default_mode="daily", offer_mute=True, mandatory=True)
    await watcher.notify(topics=TOPICS)
    for key in ("news", "rules"):
        await watcher.notify(key, topic="project")

    await watcher.api.post(link_in(await mail_digest(watcher, 3), "mute"))

    assert await mutes(watcher) == ["wątek/7"]
