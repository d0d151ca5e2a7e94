"""Whether Temporal answers, has the namespace, and has a worker on each queue."""

import asyncio
from datetime import UTC, datetime, timedelta

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest, DescribeTaskQueueRequest
from temporalio.client import Client
from temporalio.service import RPCError, RPCStatusCode

from activities.runs import Runs
from config.settings import Settings
from config.temporal import connect_temporal
from rules.redaction import redact
from rules.runs import SEARCH_ATTRIBUTES, Queue
from tocsin.checks.findings import Finding, Unfit

PATIENCE = 10
# A poll lasts up to a minute, and Temporal lists a worker for five after its last.
POLL_AGE = timedelta(seconds=90)
_CREDENTIALS = "Check TEMPORAL_NAMESPACE, and TEMPORAL_API_KEY or the TEMPORAL_TLS_ settings."


async def lazy_client(settings: Settings, address: str | None = None) -> Client:
    """Connects to nothing, so it fails only if Temporal's settings cannot be used."""
    try:
        return await connect_temporal(settings, address)
    except (RuntimeError, ValueError, OSError) as error:
        remedy = "Correct TEMPORAL_ADDRESS, which is HOST:PORT, or the TEMPORAL_TLS_ settings."
        raise Unfit([Finding("Temporal", "failed", redact(str(error)), remedy)]) from None


async def check_namespace(client: Client) -> Finding:
    name, address = client.namespace, client.service_client.config.target_host
    remedy = "Start it, or correct TEMPORAL_ADDRESS."
    try:
        async with asyncio.timeout(PATIENCE):
            await client.workflow_service.describe_namespace(
                DescribeNamespaceRequest(namespace=name)
            )
        return Finding("Temporal", "ok", redact(f"namespace {name} at {address}"))
    except (RuntimeError, TimeoutError) as error:
        detail = f"{address} does not answer: {str(error) or 'timed out'}"
    except RPCError as error:
        detail = f"{address} answered: {error.message}"
        if error.status == RPCStatusCode.NOT_FOUND:
            remedy = f"Run `temporal operator namespace create --namespace {name}`."
        elif error.status in (RPCStatusCode.PERMISSION_DENIED, RPCStatusCode.UNAUTHENTICATED):
            remedy = _CREDENTIALS
    return Finding("Temporal", "failed", redact(detail), remedy)


async def check_search_attributes(client: Client) -> Finding:
    """By a query, since Temporal Cloud does not let a client list them."""
    missing = []
    for name in SEARCH_ATTRIBUTES:
        try:
            await client.count_workflows(f"{name} = 'none'")
        except RPCError as error:
            if error.status != RPCStatusCode.INVALID_ARGUMENT:
                raise
            missing.append(name)
    if not missing:
        return Finding("Search attributes", "ok", ", ".join(SEARCH_ATTRIBUTES))
    options = " ".join(f"--search-attribute {name}=Keyword" for name in missing)
    return Finding(
        "Search attributes",
        "warning",
        f"runs cannot be searched by {', '.join(missing)}",
        "A worker registers them where it may. On Temporal Cloud run"
        f" `tcld namespace search-attributes add --namespace {client.namespace} {options}`.",
    )


async def check_workers(runs: Runs, channels: list[str]) -> Finding:
    """A channel's own queue has steps and no workflows."""
    kinds = dict.fromkeys(channels, TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY)
    kinds |= dict.fromkeys(Queue, TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW)
    queues = {runs.task_queue(queue): kind for queue, kind in kinds.items()}
    if idle := [q for q, kind in queues.items() if not await _is_polled(runs.client, q, kind)]:
        return Finding(
            "Workers",
            "failed",
            f"none polls {', '.join(idle)}",
            "Run `tocsin worker`, with the same namespace, TOCSIN_TASK_QUEUE_PREFIX and channels.",
        )
    return Finding("Workers", "ok", f"all {len(queues)} queues are polled")


async def _is_polled(client: Client, queue: str, kind: TaskQueueType.ValueType) -> bool:
    described = await client.workflow_service.describe_task_queue(
        DescribeTaskQueueRequest(
            namespace=client.namespace,
            task_queue=TaskQueue(name=queue),
            task_queue_type=kind,
        )
    )
    since = datetime.now(UTC) - POLL_AGE
    return any(poller.last_access_time.ToDatetime(UTC) > since for poller in described.pollers)
