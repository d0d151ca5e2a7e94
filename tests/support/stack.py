"""Tocsin in the test's own loop: a database of its own, the API over HTTP, a worker, a mailbox."""

import asyncio
import socket
import sys
from contextlib import AsyncExitStack, suppress
from datetime import datetime
from uuid import uuid4

import pytest
from pydantic import SecretStr
from temporalio.client import Client, Interceptor, OutboundInterceptor, WorkflowExecutionStatus
from temporalio.service import GrpcCompression, RPCError

from activities.retention import schedule_id
from activities.services import open_services
from api.server import serving
from config.settings import Settings
from models.operations import keys
from tests.support import clock
from tests.support.caller import Caller
from tests.support.mailbox import Mailbox
from tests.support.waiting import eventually
from tocsin.local.process import Process
from worker import working

SECRET = "a-secret-for-tests-that-is-long-enough"
ENROLL_SECRET = "an-enrol-secret-for-tests"
# Each poll of each queue is opened and cancelled in every test. As many tasks still run at once.
FEW_POLLS = {"max_concurrent_workflow_task_polls": 2, "max_concurrent_activity_task_polls": 1}


class Started(Interceptor):
    """Notes each workflow's id, so that a test can skip time in all, and end them."""

    def __init__(self):
        self.ids, self.ended = set(), set()

    def intercept_client(self, next):
        ids, ended = self.ids, self.ended

        class Noting(OutboundInterceptor):
            async def start_workflow(self, input):
                handle = await super().start_workflow(input)
                ids.add(input.id)
                ended.discard(input.id)
                return handle

        return Noting(next)


class Stack(Caller):
    def __init__(self, services, key, mailbox, started, environment):
        super().__init__(services.settings.public_url, key)
        self._environment = environment
        self.services, self.settings, self.mailbox = services, services.settings, mailbox
        self.temporal, self.workflow_ids = services.runs.client, started.ids
        self._ended = started.ended
        self._worker = AsyncExitStack()
        # Whether another stack or process may start this one's workflows again.
        self.has_company = False

    async def start_worker(self, retention=False):
        # In production a fault in a workflow is tried again for ever. Here it should end the run.
        options = {"workflow_failure_exception_types": [Exception], "retention": retention}
        if retention:
            self._worker.push_async_callback(self._unschedule)
        await self._worker.enter_async_context(working(self.services, **options, **FEW_POLLS))

    async def stop_worker(self):
        await self._worker.aclose()

    def environment(self):
        """This stack's settings, as another process takes them."""
        self.has_company = True
        environment = {"TEMPORAL_ADDRESS": self.temporal.service_client.config.target_host}
        for name in self.settings.model_fields_set:
            value = getattr(self.settings, name)
            value = value.get_secret_value() if isinstance(value, SecretStr) else value
            environment[f"TOCSIN_{name.upper()}"] = str(value)
        return environment | self._environment

    def spawn_worker(self, folder, **changes):
        """A worker in a process of its own, which the test can kill."""
        process = Process("worker", folder)
        command = [sys.executable, "-P", "-m", "tocsin", "worker"]
        process.spawn(command, self.environment() | changes)
        self._worker.push_async_callback(self._unschedule)
        self._worker.callback(process.kill)
        return process

    async def _unschedule(self):
        with suppress(RPCError):
            await self.temporal.get_schedule_handle(schedule_id(self.services.runs)).delete()

    async def sql(self, query, **params):
        async with self.services.database.connect() as db:
            cursor = await db.connection.execute(query, params or None)
            return await cursor.fetchall() if cursor.description is not None else None

    async def add_users(self, count, **columns):
        """u0, u1 and so on, faster than the API would."""
        ids = [f"u{n}" for n in range(count)]
        rows = [{"id": id_, "email": f"{id_}@example.org", "name": id_} | columns for id_ in ids]
        async with self.services.database.connect() as db:
            await db.insert("users", ", ".join(rows[0]), rows)
        return ids

    async def running(self, prefix=""):
        """The open workflows whose id starts so, described."""
        return await self._open_among(id_ for id_ in self.workflow_ids if id_.startswith(prefix))

    async def _open_among(self, ids):
        found = await asyncio.gather(
            *(self.temporal.get_workflow_handle(i).describe() for i in ids)
        )
        assert not [run.id for run in found if run.status is WorkflowExecutionStatus.FAILED]
        runs = [run for run in found if run.status is WorkflowExecutionStatus.RUNNING]
        self._ended.update(run.id for run in found)
        self._ended.difference_update(run.id for run in runs)
        return runs

    async def settle(self):
        """Returns once nothing more will happen until time passes or someone acts."""

        busy = []

        async def idle(but):
            # To ask after them all, again and again, would take the processor from their work.
            if any(_is_busy(run.raw_description) for run in await self._open_among(busy[-1:])):
                return None
            busy.clear()
            if await self.sql("SELECT FROM wakeups LIMIT 1"):
                return None
            runs = {
                r.id: r.raw_description for r in await self._open_among(self.workflow_ids - but)
            }
            busy.extend(id_ for id_, run in runs.items() if _is_busy(run))
            if busy:
                return None
            lengths = {id_: run.workflow_execution_info.history_length for id_, run in runs.items()}
            return len(self.workflow_ids), lengths

        # Twice the same, since one workflow may wake another between two looks. Only the second
        # asks after those that had ended, which another process may have started again.
        async def still():
            first = await idle(but=self._ended)
            return first is not None and first == await idle(
                set() if self.has_company else self._ended
            )

        await eventually(still)

    async def skip(self, by, prefix=""):
        """Moves the clock of each open workflow. One that starts meanwhile has today's time."""
        ids = await self._settled_and_open(prefix)
        await asyncio.gather(*(clock.skip(self.temporal, id_, by) for id_ in ids))
        await self.settle()

    async def skip_to(self, when, prefix=""):
        """The same, up to a time as the API writes it, or a datetime."""
        when = datetime.fromisoformat(when) if isinstance(when, str) else when
        ids = await self._settled_and_open(prefix)
        await asyncio.gather(*(clock.skip_to(self.temporal, id_, when) for id_ in ids))
        await self.settle()

    async def _settled_and_open(self, prefix):
        await self.settle()
        return [id_ for id_ in self.workflow_ids - self._ended if id_.startswith(prefix)]

    async def wait_for_mail(self, count=1):
        await eventually(lambda: len(self.mailbox.messages) >= count)
        assert len(self.mailbox.messages) == count
        return self.mailbox.messages

    async def close(self):
        self.mailbox.release()
        await self.stop_worker()
        await self.api.aclose()
        # Ids such as digest:daily:ada:DATE would meet again in the next test.
        for workflow_id in self.workflow_ids:
            with suppress(RPCError):
                await self.temporal.get_workflow_handle(workflow_id).terminate()


def _is_busy(run):
    return run.pending_activities or run.HasField("pending_workflow_task")


@pytest.fixture
async def make_stack(database_url, temporal):
    """`await make_stack(worker=False, **settings)`. A test's stacks share database and queues.

    Channels read only `environment={...}`, which spawned workers are given too.
    """
    prefix = f"test-{uuid4().hex[:8]}"
    stacks = []
    async with AsyncExitStack() as parts:

        async def make(
            *, worker=True, temporal_address=temporal.address, environment=(), **changes
        ):
            environment = dict(environment)
            mailbox = await parts.enter_async_context(Mailbox())
            listener = parts.enter_context(socket.create_server(("127.0.0.1", 0)))
            # uvloop does this in production. Without it each answer's body waits 40 ms for an ACK.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            defaults = {
                "env": "development",
                "database_url": database_url,
                "secret": SECRET,
                "enroll_secret": ENROLL_SECRET,
                "public_url": f"http://127.0.0.1:{listener.getsockname()[1]}",
                "email_url": mailbox.url,
                "email_from": "Tocsin <tocsin@example.org>",
                "task_queue_prefix": prefix,
            }
            started = Started()
            client = await Client.connect(
                temporal_address,
                identity="tests",
                interceptors=[started],
                grpc_compression=GrpcCompression.NONE,
                lazy=not worker and temporal_address != temporal.address,
            )
            # No variable has this prefix, so the developer's own settings stay out.
            settings = Settings(_env_prefix=prefix, **defaults | changes)
            services = await parts.enter_async_context(open_services(settings, client, environment))
            await parts.enter_async_context(serving(services, listener))
            async with services.transaction() as db:
                _, key = await keys.create(db, "tests", [keys.Scope.ADMIN])
            stack = Stack(services, key, mailbox, started, environment)
            stacks.append(stack)
            for each in stacks:
                each.has_company |= len(stacks) > 1
            parts.push_async_callback(stack.close)
            if worker:
                await stack.start_worker()
            return stack

        yield make


@pytest.fixture
async def stack(request, make_stack):
    """Change it with `@pytest.mark.settings(worker=False, email_connections=2)`."""
    marker = request.node.get_closest_marker("settings")
    return await make_stack(**marker.kwargs if marker else {})


@pytest.fixture
async def forum(stack):
    """A stack that has the type `comment` and the user `ada`."""
    await stack.add_type()
    await stack.add_user()
    return stack
