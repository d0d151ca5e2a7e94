"""Audit entries name their subject, what goes again counts as waiting, and pages get indexes."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

INDEXES = {
    "users_by_folded_id": """
        users (substr(lower(id COLLATE "default") COLLATE "C", 1, 255))
        WHERE id <> lower(id COLLATE "default")
    """,
    "users_by_last_name": """
        users (substr(lower(split_part(name, ' ', -1)) COLLATE "C", 1, 255)) WHERE name ~ ' '
    """,
    "users_by_second_name": """
        users (substr(lower(substr(name, strpos(name, ' ') + 1)) COLLATE "C", 1, 255))
        WHERE name ~ ' .* '
    """,
    "receipts_acted": "receipts (notification_id, user_id) WHERE acted_at IS NOT NULL",
    "receipts_only_seen": """
        receipts (notification_id, user_id) WHERE seen_at IS NOT NULL AND acted_at IS NULL
    """,
    "deliveries_resuming": "deliveries (id) WHERE status = 'failed' AND runner IS NOT NULL",
    "suppressions_by_mark": "suppressions (md5(address))",
    "audit_log_by_subject": "audit_log (subject, id)",
    "audit_log_by_key": "audit_log (key_id, id)",
    "audit_log_by_action": "audit_log (action, id)",
}


def upgrade() -> None:
    op.add_column("audit_log", sa.Column("subject", sa.String))
    op.execute(r"""
        UPDATE audit_log SET subject = CASE WHEN action ~ '^(type|policy|layout)'
            THEN substring(summary FROM '(?\:type|policy of|layout) ([^ ]+)')
            ELSE substring(summary FROM '[0-9a-f]{8}-[0-9a-f-]{27}') END
        WHERE action ~ '^(policy|layout|toast)[.]|^(type|webhook)[.](created|changed|deleted)'
           OR action ~ '^event[.](withdrawn|resolved)|^delivery[.]retried|^webhook[.]tested'
    """)
    for name, definition in INDEXES.items():
        op.execute(f"CREATE INDEX {name} ON {definition}")

    added = "SELECT created_at, status, runner, 1 AS change FROM new_rows"
    removed = "SELECT created_at, status, runner, -1 AS change FROM old_rows"
    _count_on("insert", added)
    _count_on("update", f"{added} UNION ALL {removed}")
    _count_on("delete", removed)
    # Building the index has locked `deliveries` against writes, so none is counted twice.
    op.execute("""
        INSERT INTO delivery_counts (hour, state, count)
        SELECT date_bin('1 hour', created_at, timestamptz 'epoch'), state, sum(change)
        FROM deliveries, (VALUES ('failed', -1), ('waiting', 1)) moved(state, change)
        WHERE status = 'failed' AND runner IS NOT NULL GROUP BY 1, 2
    """)


def _count_on(operation: str, changes: str) -> None:
    op.execute(f"""
        CREATE OR REPLACE FUNCTION count_deliveries_on_{operation}() RETURNS trigger
        LANGUAGE plpgsql AS $$
        DECLARE moved record;
        BEGIN
            FOR moved IN
                SELECT date_bin('1 hour', created_at, timestamptz 'epoch') AS hour,
                       CASE WHEN status IN ('pending', 'sending')
                                  OR status = 'failed' AND runner IS NOT NULL
                            THEN 'waiting' ELSE status END AS state,
                       sum(change) AS change
                FROM ({changes}) changes GROUP BY 1, 2 HAVING sum(change) <> 0
            LOOP
                UPDATE delivery_counts SET count = count + moved.change WHERE id = (
                    SELECT id FROM delivery_counts WHERE hour = moved.hour AND state = moved.state
                    LIMIT 1 FOR UPDATE SKIP LOCKED
                );
                IF NOT FOUND THEN
                    INSERT INTO delivery_counts (hour, state, count)
                    VALUES (moved.hour, moved.state, moved.change);
                END IF;
            END LOOP;
            RETURN NULL;
        END $$
    """)
