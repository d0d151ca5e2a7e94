import pytest

from channels.email.smtp_replies import Step, refusal
from tests.support.emails import flags

OUTAGE, PERMANENT, BAD = {"outage"}, {"permanent"}, {"permanent", "bad_recipient"}


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("550 5.1.1 <a@example.org>: User unknown in relay recipient table", BAD),
        ("550 5.1.1 <norelay.full@example.org> does not exist", BAD),
        ("550 5.1.10 RESOLVER.ADR.RecipientNotFound", BAD),
        ("550 5.2.1 The account is inactive", BAD),
        ("550 No such user here", BAD),
        ("550 Refused", PERMANENT),
        ("550 5.7.1 Unknown user or refused by policy", PERMANENT),
        ("550 5.2.2 Mailbox full", PERMANENT),
        ("550 Mailbox disabled: over quota", PERMANENT),
        ("554 5.7.1 <a@example.org>: Relay access denied", OUTAGE),
        ("454 4.7.1 <a@example.org>: Relay access denied", OUTAGE),
        ("550 5.7.1 Relaying denied", OUTAGE),
        ("550 relay not permitted", OUTAGE),
        ("550 5.7.54 SMTP; Unable to relay recipient in non-accepted domain", OUTAGE),
        ("530 5.7.0 Must issue a STARTTLS command first", OUTAGE),
        ("550 SMTP AUTH is required for message submission", OUTAGE),
        ("550 5.1.0 <n@example.org>: Sender address rejected: User unknown", OUTAGE),
        ("553 5.1.8 Domain does not exist", OUTAGE),
        ("550 5.4.5 Daily user sending limit exceeded", OUTAGE),
        ("421 4.3.2 Shutting down", OUTAGE),
        ("450 4.1.1 User unknown", set()),
        ("451 4.7.1 Greylisted", set()),
        ("452 4.2.2 Mailbox full", set()),
    ],
)
def test_a_refused_recipient_is_blamed_only_when_the_mailbox_is_at_fault(reply, expected):
    assert flags(refusal(Step.RCPT, int(reply[:3]), reply[4:])) == expected
