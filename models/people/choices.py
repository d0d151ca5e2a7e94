"""A user's stored choices for a type, as `rules.preferences.Chosen`."""

from rules.preferences import NO_OPTIONAL_EMAIL, TOPIC_MUTED
from rules.reasons import Reason
from rules.topics import NAMED

# Of a row `p` of `preferences`. Null where there is no row.
CHOSEN = """p.switches || jsonb_build_object(
    'email', p.email_mode, 'inbox', p.inbox, 'toast', p.toast
)"""


def mute_holds(tenant: str) -> str:
    """Whether a row `m` of `mutes` counts for an event, given SQL for its tenant."""
    return f"""CASE WHEN {tenant} IS NULL THEN m.tenant = '' WHEN m.tenant = '' THEN NOT EXISTS (
        SELECT FROM mutes own
        WHERE (own.topic, own.user_id, own.tenant) = (m.topic, m.user_id, {tenant})
          AND lifted OFFSET 0
    ) ELSE m.tenant = {tenant} AND NOT m.lifted END"""


def optional_email(user: str, tenant: str) -> str:
    """The switch for all email: the tenant's own, else the general one. Null if neither is set."""
    of = (
        f"(SELECT optional_email FROM general_preferences g WHERE g.user_id = {user} AND g.tenant ="
    )
    return f"coalesce(CASE WHEN {tenant} IS NOT NULL THEN {of} {tenant}) END, {of} ''))"


# Of `receipts r` and `notifications n`. An event with no topic costs no look at the mutes.
MUTED = f"""CASE WHEN n.topics <> '{{}}' AND r.via IS DISTINCT FROM {NAMED} THEN EXISTS (
    SELECT FROM mutes m
    WHERE user_id = r.user_id AND topic = ANY(n.topics) AND {mute_holds("n.tenant")} OFFSET 0
) END"""
_IS_OPTIONAL = """(
    SELECT 'true' NOT IN (v.spec->>'mandatory', coalesce(v.spec->>'transactional', ''), coalesce((
        SELECT policy->>'locked' FROM tenant_policies WHERE tenant = n.tenant AND type = t.key
    ), t.policy->>'locked', 'false'))
    FROM types t JOIN type_versions v ON v.id = t.version_id WHERE t.key = n.type
)"""
# Of the same rows: the reason, if a mute or the switch for all email stops what is still unsent,
# as `TypeRules` would say.
SILENCED_BY = f"""CASE
    WHEN {MUTED} THEN CASE WHEN {_IS_OPTIONAL} THEN '{Reason.MUTED}' END
    WHEN NOT {optional_email("r.user_id", "n.tenant")}
        THEN CASE WHEN {_IS_OPTIONAL} THEN '{Reason.ALL_EMAIL_OFF}' END
END"""


def chosen_by(user: str, type_key: str, tenant: str, muted: str = "false") -> str:
    """All that bears on one type, from SQL for each argument. Null if they have chosen nothing.

    An event with no tenant costs no look at the tenants' rows.
    """
    theirs = f"FROM preferences p WHERE p.user_id = {user} AND p.type = {type_key} AND p.tenant ="
    return f"""nullif(
        coalesce((SELECT {CHOSEN} {theirs} ''), '{{}}') || coalesce(
            CASE WHEN {tenant} IS NOT NULL
                THEN (SELECT jsonb_strip_nulls({CHOSEN}) {theirs} {tenant}) END, '{{}}'
        ) || CASE WHEN NOT {optional_email(user, tenant)}
            THEN '{{"{NO_OPTIONAL_EMAIL}": true}}'::jsonb ELSE '{{}}' END
        || CASE WHEN {muted} THEN '{{"{TOPIC_MUTED}": true}}'::jsonb ELSE '{{}}' END,
        '{{}}'
    )"""
