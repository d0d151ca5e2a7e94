"""What Slack's refusals mean. Nothing of a reply is kept but its status and its error's name."""

import re
from collections.abc import Mapping
from typing import Any

from channels.sending import SendError

_NAME = re.compile(r"[a-z0-9_]{1,64}")
_RATE_LIMITED = ("ratelimited", "rate_limited")
_OF_THE_MESSAGE = {"permanent": True, "specific": True}

# Errors' names, the words for them and the flags of their SendError.
_VERDICTS: list[tuple[str, str, dict[str, Any]]] = [
    (
        "channel_not_found is_archived not_in_channel user_not_found user_disabled"
        " users_not_found cannot_dm_bot",
        "It cannot reach this person.",
        {"bad_recipient": True},
    ),
    (
        "invalid_blocks invalid_blocks_format msg_blocks_too_long msg_too_long no_text"
        " invalid_arguments",
        "It does not take this message.",
        _OF_THE_MESSAGE,
    ),
    (
        "message_not_found cant_update_message cant_delete_message edit_window_closed"
        " compliance_exports_prevent_deletion",
        "This message cannot be changed.",
        _OF_THE_MESSAGE,
    ),
    (
        "invalid_auth not_authed token_revoked token_expired account_inactive"
        " not_allowed_token_type",
        "Check the token.",
        {"outage": True},
    ),
    ("missing_scope", "Give the app its scopes, and install it again.", {"outage": True}),
    ("messages_tab_disabled", "Turn on the app's Messages tab.", {"outage": True}),
    ("restricted_action ekm_access_denied", "The workspace forbids it.", {"outage": True}),
    (
        "service_unavailable request_timeout org_login_required",
        "It is not working.",
        {"outage": True},
    ),
    # Slack says that part of the work may have been done.
    ("internal_error fatal_error", "It is not working.", {"outage": True, "maybe_accepted": True}),
]
_BY_NAME = {name: (words, flags) for names, words, flags in _VERDICTS for name in names.split()}


class Refused(SendError):
    # Slack's name for the error, if it gave one.
    name = ""


def refusal(status: int, headers: Mapping[str, str], said: object) -> Refused:
    given = said.get("error") if isinstance(said, dict) else None
    name = given if isinstance(given, str) and _NAME.fullmatch(given) else ""
    flags: dict[str, Any]
    if status == 429 or name in _RATE_LIMITED:
        pause = headers.get("Retry-After")
        words, flags = "It asks for fewer requests.", {"retry_after": pause, "slow_down": not pause}
    elif status >= 500:
        words, flags = "It is not working.", {"outage": True, "maybe_accepted": True}
    elif name:
        # One that is new ends no message and suppresses nobody. If all meet it, Slack is held.
        words, flags = _BY_NAME.get(name, ("Tocsin does not know this error.", {}))
    else:
        words = "That is no answer of Slack's API: check api_url and any proxy."
        flags = {"outage": True, "maybe_accepted": status < 300}
    error = Refused(f"Slack answered {name or status}. {words}", **flags)
    error.name = name
    return error
