"""A page with no tenant says where a tenant's own choices make it untrue."""

import pytest

from tests.support.console import Console, words_in
from tests.support.links import link_in
from tests.support.tenants import by_sender, choose

SETTINGS = "settings/notifications"


@pytest.fixture
async def links(two):
    """Gives a page's link in the email of a tenant, or of `example` for the one with none."""
    await two.call("PUT", "/v1/topics/t/users/ada")
    for tenant in ("bolt", None):
        await two.notify(tenant=tenant, topic="t")
    await two.wait_for_mail(2)
    return lambda page, sender="example": link_in(by_sender(two)[sender], page)


async def test_general_pages_name_the_tenants_with_other_choices_and_mutes(two, links):
    async def read(*link):
        return words_in(await two.api.get(links(*link)))

    async def mute(muted, **tenant):
        await two.call("PUT", "/v1/topics/t/users/ada", {"muted": muted}, **tenant)

    assert "separate" not in await read(SETTINGS) + await read("unsubscribe")
    await choose(two, "acme", email_mode="daily")
    await choose(two, "bolt", inbox=False)
    assert "some for: Acme Bolt To change" in await read(SETTINGS)
    done = words_in(await two.api.post(links("unsubscribe")))
    assert "You no longer get" in done and "choice there: Acme To change" in done
    assert "Acme" not in await read(SETTINGS, "bolt") + await read("unsubscribe", "bolt")
    await two.call("PUT", "/v1/types/comment/policy", {"email_enabled": False}, tenant="acme")
    await choose(two, "bolt", inbox=None)
    assert "Acme" not in await read("unsubscribe")
    assert "some for: Acme To change" in await read(SETTINGS)

    async with Console(two.url) as console:
        await console.log_in(two.key)
        for muted, tenant, said in [
            (True, {"tenant": "acme"}, "Muted only in Acme"),
            (True, {}, None),
            (False, {"tenant": "acme"}, "Muted except in Acme"),
        ]:
            await mute(muted, **tenant)
            pages = [words_in(await console.get(at)) for at in ("/topic?name=t", "/person?id=ada")]
            for page in (*pages, await read(SETTINGS), await read("mute")):
                assert said in page if said else "in Acme" not in page
    assert "Acme" not in await read(SETTINGS, "bolt") + await read("mute", "bolt")


async def test_general_pages_name_the_persons_tenants_that_lock_a_type(two, links):
    async def lock(tenant, **more):
        await two.call("PUT", "/v1/types/comment/policy", {"locked": True, **more}, tenant=tenant)

    for tenant in ("acme", "bolt"):
        await lock(tenant)
    done = words_in(await two.api.post(links("unsubscribe")))
    settings = words_in(await two.api.get(links(SETTINGS)))
    assert "still comes from them: Bolt" in done and "their own messages: Bolt" in settings
    # It has never sent her anything.
    assert "Acme" not in done + settings
    await lock("bolt", default_mode="none")
    assert "Bolt" not in words_in(await two.api.get(links("unsubscribe")))
