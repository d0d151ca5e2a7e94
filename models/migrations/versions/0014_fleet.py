"""Hosts can be a Fleet server's, and their scripts go through it."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    for column in (
        sa.Column("fleet_id", sa.BigInteger, unique=True),
        sa.Column("online_in_fleet", sa.Boolean, nullable=False, server_default="false"),
        sa.Column("scripts_off", sa.Boolean, nullable=False, server_default="false"),
        sa.Column("owner_mark", sa.Integer),
        sa.Column("rests_until", TIME),
    ):
        op.add_column("hosts", column)
    op.alter_column("hosts", "node_key_digest", nullable=True)
    op.create_table(
        "fleet_connection",
        sa.Column("id", sa.Boolean, primary_key=True, server_default="true"),
        sa.Column("next_request_at", TIME),
        sa.Column("synced_at", TIME),
        sa.Column("read_at", TIME),
        sa.Column("sync_failing_since", TIME),
        sa.Column("sync_error", sa.String),
        sa.Column("held_since", TIME),
        sa.Column("error", sa.String),
        sa.Column("retry_at", TIME),
    )
    op.create_table(
        "fleet_scripts",
        sa.Column("execution_id", sa.Uuid, primary_key=True),
        sa.Column("fleet_host_id", sa.BigInteger, nullable=False),
        sa.Column("posted_at", TIME),
        sa.Column("fleet_execution_id", sa.String),
        sa.Column("due_at", TIME),
        sa.Column("refusal", sa.String),
    )
    op.create_index("fleet_scripts_by_host", "fleet_scripts", ["fleet_host_id"])
