"""Something to show on the console's pages for managing people, topics, tenants and webhooks."""

from tests.support.receiver import Receiver
from tests.support.waiting import eventually


async def managing_pages(stack):
    """After `fill`. Gives the path of each page."""
    async with Receiver() as receiver:
        new = {"url": receiver.url, "events": ["webhook.test"], "headers": {"X-Team": "a"}}
        hook = f"/webhooks/{(await stack.call('POST', '/v1/webhooks', new))['id']}"
        call = await stack.call("POST", f"/v1{hook}/test")
        await eventually(lambda: stack.items("/v1/webhooks/messages", status="delivered"))
    await stack.call("PUT", "/v1/tenants/acme", {"name": "Acme"})
    return [
        "/tenants/acme/policy?type=restart",
        *("/people/new", "/person/edit?id=ada", "/people/import"),
        *("/topics", "/topic?name=staff"),
        *("/webhooks", "/webhooks/new", hook, f"/webhooks/messages/{call['id']}"),
    ]
