"""Every check, each as far as those before it allow."""

import asyncio
import os
from datetime import UTC, datetime

import psycopg
from temporalio.service import RPCError

from activities.runs import Runs
from config.settings import Settings
from models.db import Database
from models.delivery import usage
from models.laptops import enrolment
from models.operations import backlog
from rules.redaction import redact
from tocsin.checks import database, temporal
from tocsin.checks.channels import check_caps, check_channels
from tocsin.checks.email import check_provider
from tocsin.checks.findings import Finding, Unfit
from tocsin.checks.fleet import check_fleet, check_fleet_work
from tocsin.checks.hosts import check_clones
from tocsin.checks.settings import check_settings, email_urls, find_installation
from tocsin.checks.work import check_backlog


async def examine() -> list[Finding]:
    try:
        settings, local_temporal = find_installation()
    except Unfit as error:
        return error.findings
    faults = await check_settings(settings)
    of_channels, set_up = await check_channels(settings, os.environ, try_them=True)
    faults += of_channels
    named = {finding.name for finding in faults}
    urls = {name: url for name, url in email_urls(settings).items() if name not in named}
    # A URL that is refused is not sent the token.
    fleet = [] if "TOCSIN_FLEET_URL" in named else await check_fleet(settings)
    stored, timed, providers = await asyncio.gather(
        _database(settings),
        _temporal(settings, local_temporal, list(set_up)),
        asyncio.gather(*(check_provider(name, url, settings) for name, url in urls.items())),
    )
    if all(finding.status != "failed" for finding in faults):
        whose = "those of the local stack" if local_temporal else f"fit for {settings.env}"
        faults.insert(0, Finding("Settings", "ok", whose))
    return [*faults, *stored, *timed, *providers, *fleet, *set_up.values()]


async def _database(settings: Settings) -> list[Finding]:
    try:
        schema = database.check_schema(await asyncio.to_thread(database.stored_version, settings))
        findings = [Finding("PostgreSQL", "ok", "it answers"), schema]
        if schema.status == "ok":
            async with Database(settings.database_url.get_secret_value()) as pool:
                waiting = await backlog.measure(pool, datetime.now(UTC))
                findings += [*check_backlog(waiting), *check_fleet_work(waiting.fleet)]
                findings += await database.check_credentials(pool, settings)
                async with pool.connect() as db:
                    findings += check_clones(await enrolment.conflicts(db))
                    findings += check_caps(await usage.refused(db, datetime.now(UTC).date()))
        return findings
    except Unfit as error:
        return error.findings
    except psycopg.Error as error:
        remedy = "Its user must own Tocsin's tables, and be able to query them."
        return [Finding("PostgreSQL", "failed", redact(str(error)), remedy)]


async def _temporal(settings: Settings, address: str | None, channels: list[str]) -> list[Finding]:
    try:
        client = await temporal.lazy_client(settings, address)
    except Unfit as error:
        return error.findings
    findings = [await temporal.check_namespace(client)]
    if findings[0].status == "ok":
        runs = Runs(client, Database(settings.database_url.get_secret_value()), settings)
        try:
            async with asyncio.timeout(temporal.PATIENCE):
                findings.append(await temporal.check_search_attributes(client))
                findings.append(await temporal.check_workers(runs, channels))
        except (RPCError, TimeoutError) as error:
            detail = f"it did not answer a query: {redact(str(error)) or 'timed out'}"
            findings.append(Finding("Temporal", "failed", detail, "See Temporal's own log."))
    return findings
