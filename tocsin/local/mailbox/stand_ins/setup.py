"""What the local stack and the stand-ins must agree on."""

from collections.abc import Container
from dataclasses import dataclass

# Gives the mailbox's process its `StandIns`, as JSON. Anyone could read a command's arguments.
VARIABLE = "MAILBOX_STAND_INS"

SLACK_PATH = "/slack/api"
TWILIO_PATH = "/twilio"
TWILIO_SID = "AC" + "0" * 32
# One of Twilio's numbers for tests.
TWILIO_NUMBER = "+15005550006"


@dataclass(frozen=True)
class StandIns:
    # Where the API listens, and the URL under which providers are told to find it.
    api_url: str
    public_url: str
    # It serves as each token and signing secret.
    secret: str


def settings_for(mailbox_url: str, secret: str, given: Container[str] = ()) -> dict[str, str]:
    """None for a channel whose own URL is among the settings that are `given`."""
    settings = {}
    if "TOCSIN_SLACK_URL" not in given:
        settings["TOCSIN_SLACK_URL"] = f"slack://xoxb-{secret}?api_url={mailbox_url}{SLACK_PATH}/"
        settings |= {"TOCSIN_SLACK_SIGNING_SECRET": secret, "TOCSIN_SLACK_APP_TOKEN": ""}
    if "TOCSIN_SMS_URL" not in given:
        options = f"from={TWILIO_NUMBER}&api_url={mailbox_url}{TWILIO_PATH}"
        settings["TOCSIN_SMS_URL"] = f"twilio://{TWILIO_SID}:{secret}?{options}"
    return settings
