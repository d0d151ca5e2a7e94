from playwright.async_api import expect

from tests.support.links import link_in


async def modes(forum):
    items = await forum.items("/v1/users/ada/preferences")
    return {p["type"]: (p["email_mode"], p["paused_email_mode"]) for p in items}


async def switch(forum, on):
    await forum.call("PUT", "/v1/users/ada/preferences", {"optional_email": on})


async def test_one_switch_stops_optional_email_and_gives_each_choice_back(forum):
    await forum.add_type("news")
    await forum.add_type("rules", mandatory=True)
    await forum.prefer(key="news", email_mode="daily")
    waiting = await forum.notify("news")
    digest = await forum.wait_for_digest()
    before = await modes(forum)

    await switch(forum, False)
    assert await forum.items("/v1/users/ada/digests") == []
    await forum.call("POST", f"/v1/users/ada/digests/{digest['key']}/send")
    for event in (waiting, await forum.notify()):
        await forum.wait_for_decision(event, "email", "skipped", "all_email_off")
    await forum.notify("rules", data={"who": "Legal"})

    assert [mail.subject for mail in await forum.wait_for_mail()] == ["Legal replied"]
    assert await modes(forum) == {
        "comment": ("none", "immediate"),
        "news": ("none", "daily"),
        "rules": ("immediate", None),
    }
    await switch(forum, True)
    assert await modes(forum) == before


async def test_fifty_types_fold_into_categories_on_the_page(forum, page):
    shared = {"templates": {"en": {"title": "Hello"}}, "email": True}
    many = {
        f"t{n}": shared
        | {"category": {"en": f"Area {n % 5}", "de": f"Bereich {n % 5}"}, "name": f"Type {n:02}"}
        | {"description": {"en": "When it happens.", "de": "Wenn es geschieht."}}
        for n in range(50)
    }
    many["t0"] |= {"route": [{"channel": "toast"}]}
    await forum.call("PUT", "/v1/types", many | {"inner": shared | {"listed": False}})
    await forum.notify()
    [mail] = await forum.wait_for_mail()

    await page.goto(link_in(mail, "settings/notifications"))
    await expect(page.locator("summary")).to_have_text(
        [*(f"Area {n} 10" for n in range(5)), "Other 1"]
    )
    await expect(page.locator(".type:visible")).to_have_count(0)
    await page.get_by_text("Area 0").click()
    await expect(page.get_by_role("group", name="Type 00").locator("label")).to_have_text(
        ["Inbox", "Desktop"]
    )
    await page.get_by_role("group", name="Type 05").get_by_label("Email").select_option("weekly")
    await page.get_by_label("Send me optional email").uncheck()
    await page.get_by_role("button", name="Save changes").click()

    await expect(page.get_by_text("Optional email is off.")).to_be_visible()
    await expect(page.locator('[name="email:t5"]')).to_have_value("weekly")
    assert await forum.sql("SELECT type, email_mode, inbox FROM preferences") == [
        ("t5", "weekly", None)
    ]
    await forum.change_user(language="de")
    answer = await forum.get("/v1/users/ada/preferences")
    listed = {p["type"]: (p["category"], p["description"]) for p in answer["items"]}
    assert (listed["t6"], answer["optional_email"]) == (("Bereich 1", "Wenn es geschieht."), False)
    assert "inner" not in listed
    assert (await forum.prefer(key="inner", inbox=False))["listed"] is False
