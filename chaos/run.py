"""One run with one provider: start, disturb, heal, and collect the record."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import httpx
from temporalio.client import Client as Temporal

from chaos.client import Client
from chaos.cluster import Cluster
from chaos.faults import Faults
from chaos.laptop import Laptop
from chaos.logs import troubles_in
from chaos.quiet import Quiet
from chaos.receivers import PROVIDERS
from chaos.record import MARK, Record
from chaos.traffic import CROWD, OWNERS, USERS, Traffic
from chaos.ways import Push, Relay, Slack, Sms, Way
from tests.support.access import AccessCheck


async def run(name: str, folder: Path, seed: int, faults: int, sabotage: str | None) -> Record:
    began = time.monotonic()

    def say(text: str) -> None:
        print(f"{time.monotonic() - began:4.0f} s  {name}: {text}", flush=True)

    provider = PROVIDERS[name]()
    record = Record(provider.idempotent, away={OWNERS[0]})
    ways = relay, slack, push, sms = Relay(), Slack(), Push(), Sms()
    async with (
        provider,
        relay,
        slack,
        push,
        sms,
        Cluster(folder, provider.email_url, _settings_of(ways), sabotage) as cluster,
        AccessCheck(cluster.signing_secret) as access,
        httpx.AsyncClient(timeout=30, trust_env=False) as http,
        asyncio.TaskGroup() as tasks,
    ):
        client = Client(http, [api.url for api in cluster.apis], cluster.api_key, record)
        traffic = Traffic(client, access, record, f"{seed} {name} traffic")
        await traffic.set_up()
        await asyncio.gather(*(w.admit(client, u, n) for w in ways for n, u in enumerate(CROWD)))
        laptops = [Laptop(client, owner, f"{seed} {name}") for owner in OWNERS]
        for laptop in laptops:
            await laptop.enrol(cluster.enroll_secret)
            if laptop.owner not in record.away:
                laptop.online.set()
        polling = [tasks.create_task(laptop.run()) for laptop in laptops]

        healed = asyncio.Event()
        mix = tasks.create_task(traffic.run(healed))
        disturb = Faults(cluster, provider, ways, access, traffic, record)
        await disturb.run(faults, f"{seed} {name} faults", say)
        healed.set()
        await mix

        say("healed, and waiting for quiet")
        quiet = Quiet(cluster, await Temporal.connect(cluster.temporal.address), traffic, record)
        for laptop in laptops:
            laptop.may_be_locked = False
        await quiet.of_messages()
        for laptop in laptops:
            laptop.online.set()
        await quiet.of_toasts()
        for task in polling:
            task.cancel()

        say("quiet, and reading what arrived")
        await _read_inboxes(client, record)
        await _read_scripts(cluster, laptops, record)
        await _read_skips(cluster, record)
        await _check_removals(cluster, slack, record)
        await _inspect_parts(cluster, laptops, ways, record)
    record.mail = await asyncio.to_thread(provider.received)
    record.counts["requests with a batch"] = provider.batches
    record.elsewhere = {way.name: way.received for way in ways}
    return record


def _settings_of(ways: Sequence[Way]) -> dict[str, str]:
    return {name: value for way in ways for name, value in way.settings.items()}


async def _read_inboxes(client: Client, record: Record) -> None:
    inboxes = await asyncio.gather(*(client.items(f"/v1/users/{user}/inbox") for user in USERS))
    for user, items in zip(USERS, inboxes, strict=True):
        for item in items:
            record.inbox.update((mark, user) for mark in MARK.findall(item["title"]))


async def _read_scripts(cluster: Cluster, laptops: list[Laptop], record: Record) -> None:
    """From the table, since a poll shows one script however many are unfinished."""
    by_owner = {laptop.owner: laptop for laptop in laptops}
    for owner, *script in await cluster.sql(
        """
        SELECT t.user_id, e.id::text, n.data->>'mark', e.created_at, e.finished_at
        FROM script_executions e JOIN end_user_notifications t ON t.uuid = e.toast_uuid
        JOIN notifications n ON n.id = t.notification_id
        """
    ):
        by_owner[owner].note_script(record, *script)


async def _read_skips(cluster: Cluster, record: Record) -> None:
    """The one loss that docs/guarantees.md allows. It counts only beside a ban of our own."""
    for user, marks in await cluster.sql(
        """
        SELECT d.user_id, array_agg(n.data->>'mark') FROM deliveries d
        JOIN email_items i ON i.delivery_id = d.id JOIN notifications n ON n.id = i.notification_id
        WHERE d.status = 'skipped' AND d.maybe_accepted GROUP BY d.id
        """
    ):
        pairs = {(mark, user) for mark in marks}
        if pairs & record.bans.keys():
            record.skipped_with_digest |= pairs - record.bans.keys()


async def _check_removals(cluster: Cluster, slack: Slack, record: Record) -> None:
    """Of each message, the copy that Tocsin knows. It cannot remove one whose reply was lost."""
    for id_, is_withdrawn in await cluster.sql(
        """
        SELECT provider_id, withdrawn_at IS NOT NULL FROM deliveries d
        JOIN notifications n ON n.id = d.notification_id WHERE channel = 'slack' AND status = 'sent'
        """
    ):
        record.counts["messages removed from Slack"] += slack.is_removed(id_)
        if slack.is_removed(id_) != is_withdrawn:
            wrong = "is left after its withdrawal" if is_withdrawn else "was removed unasked"
            record.troubles.append(f"Slack's message {id_} {wrong}")


async def _inspect_parts(
    cluster: Cluster, laptops: list[Laptop], ways: Sequence[Way], record: Record
) -> None:
    for part in cluster.parts:
        if not (part.process.running and await asyncio.to_thread(part.answers)):
            record.troubles.append(f"{part.process.name} does not answer after the faults")
    [(unwiped,)] = await cluster.sql(
        """
        SELECT (SELECT count(*) FROM hidden_contents) + (SELECT count(*) FROM attachments)
             + (SELECT count(*) FROM recipient_data)
             + (SELECT count(*) FROM deliveries JOIN messages USING (id)
                WHERE transactional AND subject <> '')
        """
    )
    if unwiped:
        record.troubles.append(f"{unwiped} rows of transactional content were not wiped")
    secrets = [cluster.secret, cluster.enroll_secret, cluster.signing_secret, cluster.api_key]
    secrets.append(httpx.URL(cluster.postgres.url).password)
    secrets += [secret for laptop in laptops for secret in (laptop.token, laptop.node_key)]
    secrets += [secret for way in ways for secret in way.secrets]
    for part in (*cluster.apis, *cluster.workers):
        log = part.process.log
        for trouble, times in Counter(troubles_in(log.read_text(), secrets)).items():
            record.troubles.append(f"{log.name} {trouble} ({times} times)")
