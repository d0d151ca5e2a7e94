"""Console sessions, the audit log and delivery counts."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "audit_log",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column(
            "at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.Column("key_id", sa.Uuid()),
        sa.Column("key_name", sa.String()),
        sa.Column("via", sa.String(), nullable=False),
        sa.Column("action", sa.String(), nullable=False),
        sa.Column("summary", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "delivery_counts",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("hour", sa.DateTime(timezone=True), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("delivery_counts_by_state", "delivery_counts", ["state", "hour"])
    op.create_table(
        "console_sessions",
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("key_id", sa.Uuid(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["key_id"], ["api_keys.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("digest"),
    )
    # Beyond the tables:
    added = "SELECT created_at, status, 1 AS change FROM new_rows"
    removed = "SELECT created_at, status, -1 AS change FROM old_rows"
    _count_on("insert", "NEW TABLE new_rows", added)
    _count_on("update", "OLD TABLE old_rows NEW TABLE new_rows", f"{added} UNION ALL {removed}")
    _count_on("delete", "OLD TABLE old_rows", removed)
    stored = "SELECT created_at, status, 1 AS change FROM deliveries"
    op.execute(f"INSERT INTO delivery_counts (hour, state, count) {_summed(stored)}")


def _summed(changes: str) -> str:
    return f"""
        SELECT date_bin('1 hour', created_at, timestamptz 'epoch') AS hour,
               CASE WHEN status IN ('pending', 'sending') THEN 'waiting' ELSE status END AS state,
               sum(change) AS change
        FROM ({changes}) changes GROUP BY 1, 2 HAVING sum(change) <> 0
    """


def _count_on(operation: str, tables: str, changes: str) -> None:
    """Once for each statement, and it never waits: if every share is locked, it adds another."""
    op.execute(f"""
        CREATE FUNCTION count_deliveries_on_{operation}() RETURNS trigger LANGUAGE plpgsql AS $$
        DECLARE moved record;
        BEGIN
            FOR moved IN {_summed(changes)} LOOP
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
        END $$;
        CREATE TRIGGER count_on_{operation} AFTER {operation} ON deliveries REFERENCING {tables}
        FOR EACH STATEMENT EXECUTE FUNCTION count_deliveries_on_{operation}()
    """)
