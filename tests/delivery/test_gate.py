import asyncio

from activities.email.gate import Gate


async def test_urgent_work_goes_first_and_a_cancelled_wait_keeps_no_place():
    gate, order = Gate(2), []
    await gate.enter(2)

    async def work(name, **how):
        await gate.enter(2, **how)
        order.append(name)
        gate.leave(2)

    tasks = [asyncio.create_task(work(n, urgent=n == "urgent")) for n in ("gone", "bulk", "urgent")]
    await asyncio.sleep(0)
    tasks[0].cancel()
    gate.leave(2)
    await asyncio.wait(tasks, timeout=5)

    assert order == ["urgent", "bulk"]
