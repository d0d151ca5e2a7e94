"""Helpers for tests of tenants."""

from tests.support.waiting import eventually


async def token_for(stack, tenant, user="ada"):
    return (await stack.call("POST", f"/v1/users/{user}/tokens", {"tenant": tenant}))["token"]


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


async def choose(stack, tenant, key="comment", **choice):
    return await stack.call("PUT", f"/v1/users/ada/preferences/{key}", choice, tenant=tenant)


async def digests_become(stack, expected):
    """Waits for so many items by tenant, and gives ada's digests by tenant."""

    async def look():
        found = await stack.items("/v1/users/ada/digests")
        assert {digest["tenant"]: digest["count"] for digest in found} == expected
        return {digest["tenant"]: digest for digest in found}

    return await eventually(look)


def by_sender(stack, to=None):
    """The latest email from each domain, by the domain's first label."""
    mails = stack.mailbox.to(to) if to else stack.mailbox.messages
    return {mail.sender.split("@")[1].split(".")[0]: mail for mail in mails}
