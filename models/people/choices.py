"""A user's stored choices for a type, as `rules.preferences.Chosen`."""

from rules.preferences import NO_OPTIONAL_EMAIL, TOPIC_MUTED
from rules.topics import NAMED

# Of a row `p` of `preferences`. Null where there is no row.
CHOSEN = """p.switches || jsonb_build_object(
    'email', p.email_mode, 'inbox', p.inbox, 'toast', p.toast
)"""
# Of `receipts r` and `notifications n`. An event with no topic costs no look at the mutes.
MUTED = f"""CASE WHEN n.topics <> '{{}}' AND r.via IS DISTINCT FROM {NAMED} THEN EXISTS (
    SELECT FROM mutes WHERE user_id = r.user_id AND topic = ANY(n.topics) OFFSET 0
) END"""
# Of the same rows: a mute or the switch for all email stops its email, as `TypeRules` would say.
SILENCED = f"""CASE WHEN {MUTED} OR EXISTS (
    SELECT FROM general_preferences WHERE user_id = r.user_id AND NOT optional_email OFFSET 0
) THEN (
    SELECT 'true' NOT IN (v.spec->>'mandatory', coalesce(t.policy->>'locked', 'false'))
    FROM types t JOIN type_versions v ON v.id = t.version_id WHERE t.key = n.type
) ELSE false END"""


def chosen_by(user: str, type_key: str, muted: str = "false") -> str:
    """All that bears on one type, from SQL for each argument. Null if they have chosen nothing."""
    return f"""nullif(
        coalesce((
            SELECT {CHOSEN} FROM preferences p WHERE p.user_id = {user} AND p.type = {type_key}
        ), '{{}}') || coalesce((
            SELECT '{{"{NO_OPTIONAL_EMAIL}": true}}'::jsonb FROM general_preferences g
            WHERE g.user_id = {user} AND NOT g.optional_email
        ), '{{}}') || CASE WHEN {muted} THEN '{{"{TOPIC_MUTED}": true}}'::jsonb ELSE '{{}}' END,
        '{{}}'
    )"""
