import asyncio
import re
import threading
from datetime import timedelta
from pathlib import Path

import pytest

from activities.toasts.asking import call_hook
from rules.errors import Invalid
from tests.support.laptop import Laptop

POLICIES = [{"name": "Disk encryption", "resolution": "Turn on FileVault."}, {"name": "Firewall"}]

FRAGILE = """
from tocsin import Kind, View

class Fragile(Kind):
    name = "fragile"
    broken = True

    def render(self, toast):
        return View(title=toast.payload["title"])

    def on_outcome(self, toast, outcome):
        toast.log(f"{outcome.reason} {outcome.exit_code} {outcome.output}")
        if self.broken and outcome.execution_id:
            raise RuntimeError("not yet")
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a plugin, as pip would."""

    def install(source, class_name):
        module = f"plugin_{tmp_path.name}"
        (tmp_path / f"{module}.py").write_text(source)
        info = tmp_path / f"{module}-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {module}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[tocsin.kinds]\nmine = {module}:{class_name}\n")
        monkeypatch.syspath_prepend(tmp_path)

    return install


async def test_a_policy_toast_says_how_to_mend_each_and_core_reports_by_webhook(
    stack, mac, receiver
):
    await stack.call("POST", "/v1/webhooks", {"url": receiver.url})
    await stack.add_user(language="de")
    await mac.change(owner="ada")
    uuid = await mac.notify({"policies": POLICIES}, "policy")
    await mac.run()

    view = await mac.view(uuid)
    assert "**2 Richtlinien**" in view["description"]
    assert view["items"][0]["detail"] == "Turn on FileVault."
    assert [action["id"] for action in view["actions"]] == ["dismiss", "check_again"]
    await mac.press(uuid, "check_again")
    await mac.notify()
    await mac.run(2)

    events = {
        request.event["type"]: request.event["data"] for request in await receiver.wait_for(4)
    }
    assert events["policy.check"]["policies"] == ["Disk encryption", "Firewall"]
    assert (events["toast.displayed"]["uuid"], events["toast.displayed"]["user"]) == (uuid, "ada")
    assert events["toast.acted"]["action"] == "check_again"
    assert events["toast.failed"]["reason"] == "bad_invocation"


async def test_the_kind_in_the_manual_works_as_a_plugin(install, make_stack):
    manual = (Path(__file__).parents[2] / "docs/kinds.md").read_text()
    install(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], "Backup")
    stack = await make_stack()
    mac = await Laptop.enrol(stack)
    uuid = await mac.notify({"days": 9}, "backup")
    await mac.run()
    assert "**9 days**" in (await mac.view(uuid))["description"]

    await mac.press(uuid, "later")
    await stack.skip(timedelta(hours=4, seconds=5))

    assert await mac.run() == uuid
    await mac.press(uuid, "start")
    assert await mac.standing(uuid) == ("acted", None)
    assert (await mac.feed())[-1]["text"] == "The user started a backup."


async def test_a_kind_that_raises_wedges_no_host_and_loses_no_result(install, make_stack):
    install(FRAGILE, "Fragile")
    stack = await make_stack()
    mac = await Laptop.enrol(stack)
    refused = await stack.api.post(f"/v1/hosts/{mac.id}/notifications", json={"kind": "fragile"})
    assert refused.status_code == 422 and "KeyError('title')" in refused.json()["detail"]
    first, second = [await mac.notify({"title": "Hi"}, "fragile") for _ in range(2)]
    await stack.settle()

    await mac.run(0, output="shown")

    assert await mac.standing(first) == ("displayed", None)
    assert await mac.standing(second) == ("dispatched", None)
    assert [entry["text"] for entry in await mac.feed()] == ["deferred None "]
    stack.services.kinds.get("fragile").broken = False
    await stack.skip(timedelta(minutes=1))
    assert [entry["text"] for entry in await mac.feed()] == ["deferred None ", "None 0 shown"]


async def test_a_plugin_cannot_take_another_kinds_name(install, make_stack):
    install(FRAGILE.replace('"fragile"', '"patch"'), "Fragile")
    with pytest.raises(Invalid, match="another kind is named 'patch'"):
        await make_stack(worker=False)


async def test_plain_hooks_that_hang_leave_the_event_loop_its_threads():
    released = threading.Event()
    # As many as the loop's own pool can ever have.
    hooks = asyncio.gather(*(call_hook(released.wait) for _ in range(32)))
    await asyncio.sleep(0)
    try:
        assert await asyncio.wait_for(asyncio.to_thread(str, 1), 5) == "1"
    finally:
        released.set()
        await hooks
