"""What an operator sees of a channel."""

import json

from tests.channels.conftest import NAMES
from tests.channels.drivers import KEY
from tests.ops.test_metrics import scrape
from tests.support.waiting import eventually
from worker import QUEUES


async def test_doctor_and_the_metrics_show_a_channel_its_queue_and_its_hold(stack_on, shell):
    await stack_on(users=(), environment={})
    stack = await stack_on(users=(), worker=False)
    await stack.sql("INSERT INTO providers (name, held_since) VALUES ('pager', now())")

    async def doctor(says):
        result = await shell.run("doctor --json", **stack.environment())
        assert KEY not in result.output
        checks = {check["name"]: check for check in json.loads(result.stdout)["checks"]}
        assert checks["Workers"]["detail"] == says
        return checks

    queues = [f"{stack.settings.task_queue_prefix}-{name}" for name in NAMES if name != "email"]
    checks = await eventually(lambda: doctor(f"none polls {', '.join(queues)}"))

    failed = {name for name, check in checks.items() if check["status"] == "failed"}
    assert failed == {"Workers", "Held pager"}
    assert {"TOCSIN_RELAY_URL", "TOCSIN_PAGER_URL"} <= checks.keys()
    assert "email" not in json.dumps(checks["Held pager"]).lower()
    assert (await scrape(stack))["tocsin_provider_held", "pager"] == 1

    await stack.start_worker()
    await eventually(lambda: doctor(f"all {len(QUEUES) + len(queues)} queues are polled"))
