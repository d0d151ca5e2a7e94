import re

from tests.support.console import words_in
from tests.support.forms import audited, form_of, refused_in
from tests.support.receiver import Receiver
from tests.support.waiting import eventually


def secret_in(page):
    return re.search(r"whsec_[^<]+", page.text)[0]


async def test_a_webhook_is_created_tested_rotated_retried_and_deleted(stack, console):
    async def logged(status):
        return await stack.items("/v1/webhooks/messages", status=status)

    async with Receiver(410) as receiver:
        typed = {"url": receiver.url, "description": "<b>CRM", "on.email.failed": "on"}
        typed |= {"events": "email.opened", "headers": "Authorization: Bearer hush"}
        refused = await console.submit("/webhooks", typed)
        assert (refused.status_code, "Nothing is ever sent for" in refused.text) == (422, True)
        assert form_of(refused, "/webhooks").items() >= typed.items()
        refused = await console.submit("/webhooks", typed, url="nowhere", headers="no colon")
        assert refused_in(refused) == {"url", "events", "headers"}

        first = secret_in(await console.submit("/webhooks", typed, events="relay.*, acted"))
        [endpoint] = await stack.items("/v1/webhooks")
        assert endpoint["events"] == ["email.failed", "relay.*", "acted"]
        path = f"/webhooks/{endpoint['id']}"

        await console.submit(f"{path}/test")
        [failed] = await eventually(lambda: logged("failed"))
        receiver.requests[0].verify(first)
        page = await console.get(path)
        assert "answered 410 Gone" in words_in(page) and "Retry" not in words_in(page)
        assert not re.search("whsec_|hush|<b>CRM", page.text)

        second = secret_in(await console.submit(path, do="rotate"))
        await console.submit(f"{path}/switch", enabled="True")
        receiver.status = 204
        message = f"/webhooks/messages/{failed['id']}"
        await console.submit(f"{message}/resend")
        await eventually(lambda: logged("delivered"))
        assert second != first and receiver.requests[1].verify(second)
        assert receiver.requests[1].headers["authorization"] == "Bearer hush"
        assert re.search("answered 204.*answered 410", words_in(await console.get(message)))

    # From a tab that was opened before the API changed it.
    form = form_of(page, path) | {"url": "https://example.org/hook"}
    await stack.call("PATCH", f"/v1{path}", {"events": ["*"]})
    form = form_of(await console.submit(path, form), path)
    assert "for the old URL's server" in words_in(await console.submit(path, form))
    assert "Saved." in (await console.submit(path, form, no_headers="on")).text
    await console.submit(f"{path}/switch")
    saved = await stack.get(f"/v1{path}")
    assert (saved["url"], saved["events"]) == (form["url"], ["*"])
    assert (saved["header_names"], saved["enabled"]) == ([], False)

    await stack.call("PATCH", f"/v1{path}", {"description": ""})
    assert f"https://example.org ({path[-6:]})" in words_in(await console.get("/webhooks"))
    assert "No webhooks yet" in (await console.submit(f"{path}/delete")).text
    gone = await console.submit(path, form)
    assert "has been deleted" in gone.text and form_of(gone, "/webhooks")["url"] == form["url"]
    assert {*await audited(stack)} == {
        f"webhook.{done}" for done in ("created", "tested", "changed", "resent", "deleted")
    }
