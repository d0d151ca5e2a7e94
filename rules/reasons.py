"""Why Tocsin did or did not do a thing: the stored word, and what it means to a person."""

from enum import StrEnum
from typing import Self


class Reason(StrEnum):
    meaning: str

    def __new__(cls, word: str, meaning: str = "") -> Self:
        member = str.__new__(cls, word)
        member._value_ = word
        member.meaning = meaning
        return member

    # Who is left out of an event.
    UNKNOWN_USER = "unknown_user", "there is no user with this id"
    ACTOR = "actor", "they caused the event themselves"
    EXCLUDED = "excluded", "the event's `exclude` names them"
    MUTED = "muted", "they have muted one of the event's topics"
    NOT_A_RECIPIENT = "not_a_recipient", "the event was not addressed to them"
    TYPE_DISABLED = "type_disabled", "the installation has disabled this type"
    ACCESS_DENIED = "access_denied", "the access check says that they may not see it"
    WITHDRAWN = "withdrawn", "the event was withdrawn"
    USER_DELETED = "user_deleted", "the user was deleted"

    # Where a tenant's policy decided it, and not the installation's.
    DISABLED_FOR_TENANT = "disabled_for_tenant", "this type is disabled for the event's tenant"
    TENANT_EMAIL_DISABLED = "tenant_email_disabled", "this type's email is off for its tenant"
    TENANT_DEFAULT = "tenant_default", "this is the default of the event's tenant"
    LOCKED_FOR_TENANT = "locked_for_tenant", "this choice is locked for the event's tenant"

    # Whose choice decided a channel.
    USER_CHOICE = "user_choice", "they chose this"
    INSTALLATION_DEFAULT = "installation_default", "this is the installation's default"
    TYPE_DEFAULT = "type_default", "this is the type's default"
    MANDATORY = "mandatory", "the type is mandatory"
    TRANSACTIONAL = "transactional", "the type is transactional"
    LOCKED = "locked", "the installation has locked this choice"

    # Why a channel is closed.
    INBOX_OFF = "inbox_off", "they turned the inbox off for this type"
    NOT_A_USER = "not_a_user", "they were named by address alone, and have no inbox"
    TYPE_HAS_NO_INBOX = "type_has_no_inbox", "this type does not go to the inbox"
    EMAIL_OFF = "email_off", "their email mode for this type is none"
    ALL_EMAIL_OFF = "all_email_off", "they turned all optional email off"
    TYPE_HAS_NO_EMAIL = "type_has_no_email", "this type does not send email"
    EMAIL_DISABLED = "email_disabled", "the installation has turned email off for this type"
    EMAIL_NOT_CONFIGURED = "email_not_configured", "no email provider is set up"
    TOAST_OFF = "toast_off", "they turned toasts off for this type"
    CHANNEL_OFF = "channel_off", "they turned this channel off for this type"
    CHANNEL_NOT_SET_UP = "channel_not_set_up", "this channel is not set up"
    NO_ADDRESS = "no_address", "they have no email address"
    DAILY_CAP = "daily_cap", "the channel's daily cap had been reached"
    NO_LAPTOP = "no_laptop", "they own no enrolled laptop"
    SUPPRESSED = "suppressed", "their address is on the suppression list"

    # Why a message is no longer needed, or has to go another way.
    ALREADY_READ = "already_read", "they had already read it"
    ALREADY_SEEN = "already_seen", "they had already seen it"
    ALREADY_ACTED = "already_acted", "they had already answered"
    SNOOZED = "snoozed", "they asked to be asked again later"
    SNOOZE_OVER = "snooze_over", "the time that they had asked for came"
    RESOLVED = "resolved", "the application or an operator said that they are done"
    ALREADY_QUEUED = "already_queued", "another email or a digest carries it"
    DEADLINE_PASSED = "deadline_passed", "the deadline had passed"
    EXPIRED = "expired", "it expired before it could reach them"
    MODE_CHANGED = "mode_changed", "their email mode changed"
    ADDRESS_CHANGED = "address_changed", "their address changed after the email was written"
    ITEM_REMOVED = "item_removed", "another item in the same email could no longer be sent"
    EMPTY = "empty", "nothing was left to send"
    TEMPLATE_ERROR = "template_error", "the template failed for this user"
    DOES_NOT_FIT = "does_not_fit", "the channel cannot carry this message"

    # What an email waits for.
    IMMEDIATE = "immediate", "it goes at once"
    DAILY = "daily", "it waits for their daily digest"
    WEEKLY = "weekly", "it waits for their weekly digest"
    GROUPED = "grouped", "it waits for the rest of its group"
    REMINDER = "reminder", "they have not answered yet"
    SCHEDULED = "scheduled", "the event is scheduled for later"
    QUIET_HOURS = "quiet_hours", "it is their quiet hours"
    ACCESS_UNREACHABLE = "access_unreachable", "the access check gave no usable answer"
    ACCESS_CHECK_BUSY = "access_check_busy", "the access check is slow, and this waits for its turn"
    THROTTLED = "throttled", "the provider asked to slow down"
    RECIPIENT_THROTTLED = "recipient_throttled", "the provider takes nothing for them just now"
    LOOKUP = "lookup", "it goes if their email address finds them on this channel"
    LOOKUP_WAITS = "lookup_waits", "it waits for its turn to have their address looked up"
    PROVIDER_HELD = "provider_held", "it is on hold until the provider recovers"
    RETRY_REQUESTED = "retry_requested", "an operator asked for another try"
    TEST = "test", "an operator asked for a test email"

    # Why a toast is not on the screen.
    DEFERRED = "deferred", "the laptop was busy with another toast"
    NO_GUI_USER = "no_gui_user", "nobody was logged in"
    SCREEN_LOCKED = "screen_locked", "the screen was locked"
    NO_DISPLAY = "no_display", "no screen was attached"
    PAGE_LOAD_FAILED = "page_load_failed", "the laptop could not load the toast's page"
    HTTP_ERROR = "http_error", "the toast's page answered with an error"
    INTERNAL_ERROR = "internal_error", "the program that shows toasts failed"
    FLEET_DESKTOP_MISSING = "fleet_desktop_missing", "Fleet Desktop is not installed"
    FLEET_DESKTOP_TOO_OLD = "fleet_desktop_too_old", "Fleet Desktop is too old to show toasts"
    BAD_INVOCATION = "bad_invocation", "the laptop refused the page's URL"
    BAD_CONFIGURATION = "bad_configuration", "the program that shows toasts is set up wrongly"
    SCRIPTS_DISABLED = "scripts_disabled", "the laptop's agent runs no scripts"
    URL_UNRESOLVED = "url_unresolved", "the laptop had no fresh device token"
    UNEXPECTED_FAILURE = "unexpected_failure", "the script ended in an unknown way"
    NO_RESULT = "no_result", "the laptop fetched the script and reported nothing"
    KIND_ERROR = "kind_error", "the toast's kind failed: the log has the cause"
    TOAST_WAITING = "toast_waiting", "an earlier toast for it still waits for this laptop"
    OWNER_CHANGED = "owner_changed", "the laptop is no longer theirs"
    CANCELLED = "cancelled", "the toast was cancelled"
    HOST_DELETED = "host_deleted", "the laptop was deleted"
    NOT_A_MAC = "not_a_mac", "orbit shows toasts only on a Mac, and this laptop is not one"
    HOST_CONTESTED = "host_contested", "two machines have claimed to be this laptop"
    WRONG_MACHINE = "wrong_machine", "another Mac fetched it with a copy of this laptop's key"

    # How an attempt ended.
    ACCEPTED = "accepted", "the provider accepted it"
    TEMPORARY_REFUSAL = "temporary_refusal", "the provider refused it for now"
    DOUBTFUL_REFUSAL = "doubtful_refusal", "the provider refused it, maybe for the sender's fault"
    PERMANENT_REFUSAL = "permanent_refusal", "the provider refused it for good"
    PROVIDER_DOWN = "provider_down", "the provider was not working"
    INTERRUPTED = "interrupted", "a worker stopped during the attempt"
    UNEXPECTED_ERROR = "unexpected_error", "something failed inside Tocsin: its log has the cause"
    COUNTED_NOT_LISTED = (
        "counted_not_listed",
        "their digest was full, so it counted this event and linked to it, but did not list it",
    )
    BOUNCED = "bounced", "their mail server sent it back"
    SOFT_BOUNCED = "soft_bounced", "their mail server sent it back, but may take later email"
    PROVIDER_SUPPRESSED = "provider_suppressed", "the provider's own list blocks their address"
    PROVIDER_GAVE_UP = "provider_gave_up", "the provider accepted it, then could not send it"
    COMPLAINED = "complained", "they marked it as spam"
    OPTED_OUT = "opted_out", "they told the provider to stop"
    OPERATOR = "operator", "an operator put the address on the suppression list"

    # Why a person has not seen an event, where nothing has gone wrong.
    UNREAD = "unread", "they have not opened it"
    AWAITS_LAPTOP = "awaits_laptop", "their laptop has not shown it yet, and may be offline"
    STEP_NOT_TAKEN = "step_not_taken", "the route has not come to this step yet"


# For the reasons whose usual meaning speaks of email, and which any channel can have.
_ON_OTHER_CHANNELS: dict[str, str] = {
    Reason.NO_ADDRESS: "they have no address on this channel",
    Reason.ALREADY_QUEUED: "another message carries it",
    Reason.ADDRESS_CHANGED: "their address changed after the message was written",
    Reason.ITEM_REMOVED: "another item in the same message could no longer be sent",
    Reason.TEST: "an operator asked for a test message",
    Reason.BOUNCED: "the provider could not deliver it to their address",
    Reason.SOFT_BOUNCED: "the provider could not deliver it, but may deliver later messages",
}


def explain(word: str | None, channel: str | None = None) -> str | None:
    """The meaning of a stored reason. Action ids and a plugin's own stand for themselves."""
    if word is None:
        return None
    if channel not in (None, "email") and word in _ON_OTHER_CHANNELS:
        return _ON_OTHER_CHANNELS[word]
    try:
        return Reason(word).meaning
    except ValueError:
        return word.replace("_", " ")
