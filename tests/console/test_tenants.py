import pytest

from tests.support.console import field_in, form_in, pane_in, words_in
from tests.support.forms import form_of
from tests.support.tenants import choose

PAGES = ["", "/events", "/deliveries", "/person?id=ada", "/compose?type=comment", "/brand"]


async def test_tenants_are_out_of_sight_until_one_is_made_then_edited_and_filtered_by(
    forum, console
):
    plain = await forum.notify(data={"who": "Nobody"})
    delivery = await forum.wait_for_delivery(status="sent")
    for path in (*PAGES, f"/events/{plain}", f"/deliveries/{delivery['id']}", "/layouts"):
        assert "tenant" not in (await console.get(path)).text.lower(), path
    assert "tenant" not in forum.mailbox.messages[0].raw.decode().lower()

    page = await console.submit("/tenants", id="acme", name="Acme Ltd")
    assert (await console.submit("/tenants", id="acme")).status_code == 422
    form = form_in(page) | {"color": "#b4232c", "from": "a@acme.example"}
    assert "#b4232c" in pane_in(await console.submit("/tenants/acme", form), "email")
    assert (await console.submit("/tenants/acme", form, color="red", do="save")).status_code == 422
    assert "Saved." in (await console.submit("/tenants/acme", form, do="save")).text
    assert (await forum.get("/v1/tenants/acme"))["brand"]["from"] == "a@acme.example"
    assert "a@acme.example" in words_in(await console.get("/tenants?find=acme+l"))
    assert "No tenant matches" in words_in(await console.get("/tenants?find=zz"))

    notice = {"type": "comment", "to": "ada", "data.who": "Acme's Bo"}
    assert "mean acme? " in words_in(await console.submit("/compose", notice, tenant="ac"))
    review = await console.submit("/compose", notice, tenant="acme ltd")
    assert "Acme Ltd" in pane_in(review, "email")
    once = field_in(review, "once")
    assert "tenant acme" in words_in(
        await console.submit("/compose/send", notice, tenant="acme ltd", once=once)
    )
    await forum.wait_for_delivery(status="sent", tenant="acme")
    await choose(forum, "acme", email_mode="weekly")
    for path in ("/events?", "/deliveries?", "/person?id=ada&"):
        shown = words_in(await console.get(f"{path}tenant=acme"))
        assert "Acme's Bo replied" in shown and "Nobody replied" not in shown, path
        assert "No tenant has this id" in words_in(await console.get(f"{path}tenant=zz"))
    assert "chose weekly" in shown and "weekly" not in words_in(await console.get("/person?id=ada"))

    assert "The tenant Acme Ltd" in words_in(await console.get("/audit-log"))
    assert "No tenants" in words_in(await console.submit("/tenants/acme/delete"))


@pytest.mark.settings(worker=False)
async def test_a_tenants_policy_holds_only_what_was_changed_and_can_be_removed(forum, console):
    await forum.call("PUT", "/v1/tenants/acme", {"name": "Acme"})
    path, api = "/tenants/acme/policy?type=comment", "/v1/types/comment/policy"
    form = form_of(await console.get(path), path)
    typed = {"policy.email_enabled": "", "policy.default_mode": "daily"}
    assert (await console.submit(path, form | {"policy.default_mode": "x"})).status_code == 422
    assert form_of(await console.submit(path, form | typed), path).items() >= typed.items()
    assert (await console.submit(path, form | {"policy.enabled": ""})).status_code == 409
    assert "comment Its own" in words_in(await console.get("/tenants/acme"))

    general = await forum.call("PUT", api, {"locked": True})
    own = {"email_enabled": False, "default_mode": "daily"}
    assert await forum.get(api, tenant="acme") == general | own
    await console.submit("/tenants/acme/policy/delete?type=comment")
    assert await forum.get(api, tenant="acme") == general
    for wrong in ("/tenants/zz/policy?type=comment", "/tenants/acme/policy?type=zz"):
        assert (await console.get(wrong)).status_code == 404
        assert (await console.submit(wrong, typed)).status_code == 404
