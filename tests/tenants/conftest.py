import pytest


@pytest.fixture
async def two(stack):
    """A stack with the type `comment`, the user `ada`, and the tenants `acme` and `bolt`."""
    await stack.add_type(offer_mute=True)
    await stack.add_user()
    for name, color in (("Acme", "#b4232c"), ("Bolt", "#0b7a5c")):
        brand = {"color": color, "from": f"{name} <news@{name.lower()}.example>"}
        await stack.call("PUT", f"/v1/tenants/{name.lower()}", {"name": name, "brand": brand})
    return stack
