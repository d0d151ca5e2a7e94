"""What stops a start, and what `tocsin doctor` says."""

import json
import ssl
from datetime import UTC, datetime, timedelta

import pytest
import trustme

from config.settings import Settings
from models import schema
from tests.support.mailbox import Mailbox
from tests.support.waiting import eventually
from tocsin.checks.database import check_schema
from tocsin.checks.email import check_provider
from tocsin.checks.findings import Unfit, require
from tocsin.checks.settings import check_settings, read_settings
from tocsin.local.folder import hold, publish
from tocsin.local.ports import free_port

GOOD = {
    "database_url": "postgresql://tocsin:hunter2hunter2@127.0.0.1/tocsin",
    "secret": "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b",
    "public_url": "https://notify.example.org/tocsin",
    "email_url": "smtp://user:hunter2hunter2@127.0.0.1:2525",
    "email_from": "Tocsin <tocsin@example.org>",
}


async def start_with(**changes):
    given = {name: value for name, value in (GOOD | changes).items() if value is not None}
    findings = await check_settings(read_settings(Settings, **given))
    require(findings)
    return findings


@pytest.mark.parametrize(
    ("setting", "value", "says"),
    [
        ("secret", None, "not set"),
        ("secret", "hunter2", "shorter than 32"),
        ("secret", "please-change-me-before-going-to-production", "placeholder"),
        ("secret", "ab" * 20, "placeholder"),
        ("enroll_secret", "hunter2", "shorter than 16"),
        ("signing_secret", "whsec_hunter2", "base64"),
        ("public_url", None, "not set"),
        ("public_url", "http://notify.example.org", "must be https"),
        ("public_url", "http://127.0.0.1.example.org", "must be https"),
        ("public_url", "https://me:hunter2@notify.example.org", "password"),
        ("public_url", "https://notify.example.org/?key=hunter2", "query"),
        ("public_url", "https://notify.example.org/#", "fragment"),
        ("public_url", "notify.example.org", "not a URL"),
        ("public_url", "https://notify.example.org:port", "not a URL"),
        ("database_url", "mysql://me:hunter2@127.0.0.1/tocsin", "postgresql://"),
        ("database_url", "postgresql://me:a@hunter2@127.0.0.1/tocsin", "percent-encoded"),
        ("database_url", "postgresql://me:hunter2/a@127.0.0.1/tocsin", "percent-encoded"),
        ("email_url", "imap://me:hunter2@127.0.0.1", "No adapter"),
        ("email_fallback_url", "smtp://me:hunter2@127.0.0.1:port", "port"),
        ("email_from", None, "needs a sender"),
        ("email_from", "Tocsin", "not one email address"),
        ("default_language", "klingonese", "unknown language"),
        ("language_zones", "pl=Europe/Atlantis", "unknown time zone"),
        ("language_zones", "pl", "write pairs"),
        ("log_level", "loud", "'debug'"),
        ("retention_days", "0", "at least 1"),
    ],
)
async def test_a_bad_setting_stops_the_start_by_name_and_is_not_quoted(setting, value, says):
    with pytest.raises(Unfit) as refused:
        await start_with(**{setting: value})

    assert [finding.name for finding in refused.value.findings] == [f"TOCSIN_{setting.upper()}"]
    assert says in refused.value.detail
    assert "hunter2" not in refused.value.detail


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"public_url": "http://localhost:8000"},
        {"public_url": "http://[::1]:8000/"},
        {"default_language": "pt_BR", "language_zones": "pl=Europe/Warsaw", "log_level": "DEBUG"},
        {"database_url": "postgresql:///tocsin?host=/run/postgresql"},
        {"env": "development", "secret": "short", "public_url": "http://laptop.test"},
    ],
)
async def test_sound_settings_start_without_a_word(changes):
    assert await start_with(**changes) == []


async def test_no_email_url_is_a_warning_but_a_fallback_alone_is_refused():
    [finding] = await start_with(email_url=None, email_from=None)
    assert "email is off" in finding.detail

    with pytest.raises(Unfit, match="no primary"):
        await start_with(email_url=None, email_fallback_url=GOOD["email_url"])


def test_a_schema_from_another_version_says_which_side_to_move():
    newest, older = schema.known_versions()[:2]

    assert check_schema(newest).status == "ok"
    for stored, remedy in [
        (None, "tocsin migrate"),
        (older, "tocsin migrate"),
        ("9999", "Upgrade"),
    ]:
        with pytest.raises(Unfit, match=remedy):
            require([check_schema(stored)])


async def test_migrate_needs_only_the_url_in_any_usual_spelling(shell, empty_database):
    for scheme in ("postgres", "postgresql+psycopg"):
        url = empty_database.replace("postgresql", scheme, 1)
        said = await shell.out("migrate", TOCSIN_DATABASE_URL=url)
        assert schema.known_versions()[0] in said

    with schema.schema_transaction(empty_database) as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    assert "Upgrade Tocsin" in await shell.error("migrate", TOCSIN_DATABASE_URL=empty_database)


async def test_the_provider_is_tried_with_tls_and_login_and_gets_no_email(tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    async with Mailbox(starttls=context, login=("me", "hunter2")) as mailbox:
        server, trust = f"127.0.0.1:{mailbox.port}?starttls=true", f"&cafile={tmp_path}/ca.pem"
        good = await check_provider("URL", f"smtp://me:hunter2@{server}{trust}")
        wrong = await check_provider("URL", f"smtp://me:hunter3@{server}{trust}")
        untrusted = await check_provider("URL", f"smtp://me:hunter2@{server}")

    assert (good.status, wrong.status, untrusted.status) == ("ok", "failed", "failed")
    assert "took the login, with TLS" in good.detail
    assert "535" in wrong.detail
    assert "certificate" in untrusted.detail
    assert mailbox.messages == []


async def statuses(shell, **environment):
    result = await shell.run("doctor --json", **environment)
    report = json.loads(result.stdout)
    assert result.exit_code == (0 if report["ok"] else 1)
    return {check["name"]: check["status"] for check in report["checks"]}


@pytest.mark.settings(worker=False)
async def test_doctor_finds_no_worker_a_held_provider_and_overdue_work(shell, forum):
    await forum.call("POST", "/v1/deliveries/test", {"user": "ada"})
    long_ago = datetime.now(UTC) - timedelta(hours=1)
    await forum.sql("UPDATE deliveries SET next_attempt_at = %(at)s", at=long_ago)
    await forum.sql("INSERT INTO providers (name, held_since) VALUES ('primary', now())")

    found = await statuses(shell, **forum.environment())

    failed = {name for name, status in found.items() if status == "failed"}
    assert failed == {"Workers", "Held email", "Overdue work"}


async def test_doctor_with_no_settings_looks_at_the_local_stack(shell, stack, tmp_path):
    settings = stack.environment()
    info = {
        "api_url": stack.url,
        "database_url": settings["TOCSIN_DATABASE_URL"],
        "temporal_address": settings["TEMPORAL_ADDRESS"],
        "smtp_url": stack.mailbox.url,
    }
    assert (await statuses(shell))["TOCSIN_DATABASE_URL"] == "failed"

    async def all_is_well():
        found = await statuses(shell, TOCSIN_TASK_QUEUE_PREFIX=stack.settings.task_queue_prefix)
        assert set(found.values()) == {"ok"}
        return found

    with hold(tmp_path), publish(tmp_path, info):
        found = await eventually(all_is_well)
    assert {"Schema", "Search attributes", "Workers", "TOCSIN_EMAIL_URL"} <= found.keys()


async def test_doctor_names_each_thing_that_is_down_and_no_secret(shell):
    nowhere = f"127.0.0.1:{free_port()}"
    settings = GOOD | {
        "database_url": f"postgres://me:hunter2hunter2@{nowhere}/tocsin",
        "email_url": f"smtp://me:hunter2hunter2@{nowhere}",
    }
    environment = {f"TOCSIN_{name.upper()}": value for name, value in settings.items()}

    result = await shell.run("doctor", TEMPORAL_ADDRESS=nowhere, **environment)

    assert result.exit_code == 1
    for name in ("PostgreSQL", "Temporal", "TOCSIN_EMAIL_URL"):
        assert f"failed  {name}: " in result.stdout
    assert "hunter2" not in result.output
