from asyncio import to_thread

from tests.support.laptop import Laptop
from tests.support.stack import ENROLL_SECRET
from tests.support.waiting import eventually


async def test_an_api_call_opens_a_real_window_and_a_real_click_answers_it(stack, desktop):
    agent = await to_thread(desktop.start_agent, stack.url, ENROLL_SECRET)
    [host] = await stack.items("/v1/hosts")
    assert host["hardware_uuid"] == agent.hardware_uuid
    laptop = Laptop(stack, host["hostname"])
    laptop.id = host["id"]

    async def has(uuid, **expected):
        return expected.items() <= (await laptop.row(uuid)).items()

    uuid = await laptop.notify()
    window = await to_thread(desktop.wait_for_toast)
    await eventually(lambda: has(uuid, status="displayed"))

    await to_thread(desktop.click, window, -60, -40)
    await to_thread(desktop.wait_until_closed)
    assert await has(uuid, status="acted", action="ok")
    await stack.settle()
    assert "answered ok" in (await laptop.feed())[-1]["text"]
