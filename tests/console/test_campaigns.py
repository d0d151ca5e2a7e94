from tests.support.console import words_in
from tests.support.laptop import Laptop


async def test_an_operator_resolves_a_person_and_cancels_a_toast(forum, console):
    await forum.add_type(route=[{"channel": "toast"}], acknowledge=True)
    mac = await Laptop.enrol(forum, owner="ada")
    event = await forum.notify()
    await mac.next_script()

    page = await console.submit(f"/events/{event}/resolve", user="ada", back=f"/events/{event}")
    assert "Confirmed: 0 Resolved: 1" in words_in(page)
    await forum.wait_for_decision(event, "toast", "skipped", "already_acted")
    assert await mac.poll() == []

    uuid = await mac.notify()
    await console.submit(f"/toasts/{uuid}/cancel", back="/toasts")
    listed = words_in(await console.get("/toasts?kind=message&status=expired&owner="))
    assert "Restart tonight on mac Cancelled" in listed and "replied on mac" not in listed
    for path in ("/toasts", f"/hosts/{mac.id}"):
        assert "Bo replied" in words_in(await console.get(path))
    assert await mac.standing(uuid) == ("expired", "cancelled")
    log = [entry["action"] for entry in await forum.items("/v1/audit-log")]
    assert log[:2] == ["toast.cancelled", "event.resolved"]

    await Laptop.enrol(forum, "box", platform="ubuntu")
    hosts = words_in(await console.get("/hosts"))
    assert "Nobody Online Cannot show toasts" in hosts and hosts.count("Cannot show") == 1
