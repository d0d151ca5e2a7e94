import json
from collections import Counter
from dataclasses import replace

import pytest

from chaos.checks import violations
from chaos.logs import troubles_in
from chaos.record import DOMAIN, Ban, Event, Kill, Mail, Record, Script


@pytest.fixture
def record():
    """Ada has an email for mark1, a digest that lists mark2 and counts mark3, and a toast."""
    events = [Event(f"mark{n}", f"id{n}", "any", ["ada"], 100, toasts=n == 4) for n in range(1, 5)]
    return Record(
        idempotent=False,
        events=events,
        mail=[
            Mail("single", "ada", ["mark1"], "a", 101, 101),
            Mail("digest", "ada", ["mark2"], "b", 200, 200, more=1),
        ],
        scripts=[Script("ada", 100, 110, "mark4", 105, displayed=True)],
        inbox=Counter((event.mark, "ada") for event in events),
    )


def failed(record):
    return [check for check, found in violations(record).items() if found]


def test_a_good_record_passes(record):
    assert failed(record) == []


@pytest.mark.parametrize(
    "lose",
    [
        lambda record: record.mail.pop(0),
        lambda record: setattr(record.mail[1], "more", 0),
        lambda record: record.inbox.pop(("mark2", "ada")),
        lambda record: record.scripts.clear(),
        lambda record: record.away.add("ada"),
    ],
    ids=["email", "count", "inbox item", "toast", "email for a laptop that is away"],
)
def test_a_loss_is_found(record, lose):
    lose(record)
    assert failed(record) == ["nothing_is_lost"]


@pytest.mark.parametrize(
    "double",
    [
        lambda record: record.mail.append(replace(record.mail[1], id="another", more=0)),
        lambda record: record.mail.append(replace(record.mail[0], id="stray", user="bo")),
        lambda record: record.mail[1].marks.append("mark2"),
        lambda record: setattr(record.mail[1], "more", 3),
        lambda record: record.inbox.update([("mark1", "ada")]),
        lambda record: record.scripts.append(Script("ada", 120, 130, "mark4", 125, True)),
    ],
    ids=["two digests", "wrong user", "listed twice", "counted twice", "inbox item", "toast"],
)
def test_an_event_that_arrives_twice_is_found(record, double):
    double(record)
    assert failed(record) == ["each_event_arrives_once"]


@pytest.mark.parametrize(
    ("mark", "ban", "forbidden"),
    [
        ("mark1", Ban(99.9), True),
        ("mark1", Ban(100.5), False),
        ("mark2", Ban(196), True),
        ("mark2", Ban(199), False),
        ("mark4", Ban(104.9), True),
        ("mark4", Ban(104.9, email_only=True), False),
        ("mark4", Ban(105.1), False),
    ],
)
def test_a_ban_counts_if_it_came_before_the_recheck(record, mark, ban, forbidden):
    record.bans[mark, "ada"] = ban
    assert failed(record) == ["nothing_forbidden_goes_out"] * forbidden


@pytest.mark.parametrize(
    ("host", "created", "overlaps"), [("ada", 109, 1), ("ada", 110, 0), ("bo", 109, 0)]
)
def test_two_unfinished_scripts_on_one_host_are_found(record, host, created, overlaps):
    record.scripts.append(Script(host, created, 120, "mark4"))
    assert failed(record) == ["a_host_has_one_script_at_a_time"] * overlaps


@pytest.mark.parametrize(
    ("repeats", "kills", "allowed"),
    [
        (1, [], False),
        (1, [Kill(50, 60)], False),
        (1, [Kill(500, 510)], False),
        (100, [Kill(102, 110)], True),
        (101, [Kill(102, 110), Kill(500, 510)], False),
        (101, [Kill(102, 110)] * 2, True),
    ],
)
def test_a_kill_accounts_for_100_repeats_of_what_was_just_sent(record, repeats, kills, allowed):
    record.mail += [record.mail[0]] * repeats
    record.kills = kills
    assert failed(record) == ["repeats_are_bounded"] * (not allowed)


def test_a_dropped_line_accounts_for_one_repeat_over_smtp_with_the_same_bytes(record):
    record.mail.insert(0, replace(record.mail[0], confirmed=False))
    assert failed(record) == []
    assert failed(replace(record, idempotent=True)) == ["repeats_are_bounded"]
    record.mail[0].fingerprint = "other bytes"
    assert failed(record) == ["repeats_are_bounded"]


@pytest.mark.parametrize(
    ("copies", "ban", "check"),
    [
        (1, None, None),
        (0, None, "nothing_is_lost"),
        (0, Ban(200, email_only=True), "nothing_is_lost"),
        (2, None, "repeats_are_bounded"),
        (1, Ban(110), "nothing_forbidden_goes_out"),
    ],
)
def test_the_relay_is_held_to_the_same_checks(record, copies, ban, check):
    record.events[0].also_by = "relay"
    record.elsewhere["relay"] = [Mail("relayed", "ada", ["mark1"], "c", 150, 150)] * copies
    record.bans = {("mark1", "ada"): ban} if ban else {}
    assert failed(record) == [check] * bool(check)


def test_a_part_that_misbehaves_fails_the_run(record):
    record.troubles.append("worker1 exited by itself")
    assert failed(record) == ["every_part_behaves"]


@pytest.mark.parametrize(
    ("entry", "troubles"),
    [
        ({"exception": "Traceback\npsycopg.OperationalError: the server closed"}, 0),
        ({"exception": "temporalio.exceptions.ApplicationError: OperationalError: closed"}, 0),
        ({"exception": "temporalio.exceptions.ApplicationError: KeyError: 1"}, 1),
        ({"exception": "Traceback\nKeyError: 1"}, 1),
        ({"cause": f"ada{DOMAIN}"}, 1),
        ({"path": "/device/a-token"}, 1),
    ],
)
def test_a_log_may_have_only_the_tracebacks_of_a_database_outage(entry, troubles):
    log = json.dumps({"event": "failed"} | entry)
    assert len(list(troubles_in(log, ["a-token"]))) == troubles
