"""Hosts, toasts and their scripts."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "hosts",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("identity", sa.String(), nullable=False),
        sa.Column("hardware_uuid", sa.String(), nullable=False),
        sa.Column("hostname", sa.String(), nullable=False),
        sa.Column("platform", sa.String(), nullable=False),
        sa.Column("owner", sa.Text(collation="C")),
        sa.Column("scripts_enabled", sa.Boolean(), server_default=sa.text("true"), nullable=False),
        sa.Column("node_key_digest", sa.LargeBinary(), nullable=False),
        sa.Column("token", sa.String()),
        sa.Column("token_expires_at", sa.DateTime(timezone=True)),
        sa.Column("previous_token", sa.String()),
        sa.Column("previous_token_expires_at", sa.DateTime(timezone=True)),
        sa.Column(
            "seen_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(["owner"], ["users.id"], ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("identity"),
        sa.UniqueConstraint("node_key_digest"),
        sa.UniqueConstraint("previous_token"),
        sa.UniqueConstraint("token"),
    )
    op.create_index(
        "hosts_by_name", "hosts", [sa.literal_column('substr(lower(hostname) COLLATE "C", 1, 255)')]
    )
    op.create_index("hosts_by_owner", "hosts", ["owner"])
    op.create_table(
        "end_user_notifications",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("uuid", sa.Uuid(), nullable=False),
        sa.Column("host_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("payload", sa.JSON(), nullable=False),
        sa.Column("status", sa.String(), server_default=sa.text("'pending'"), nullable=False),
        sa.Column("attempt_count", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("next_attempt_at", sa.DateTime(timezone=True)),
        sa.Column("held", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("execution_id", sa.Uuid()),
        sa.Column("last_exit_code", sa.BigInteger()),
        sa.Column("last_reason", sa.String()),
        sa.Column("displayed_at", sa.DateTime(timezone=True)),
        sa.Column("acted_at", sa.DateTime(timezone=True)),
        sa.Column("action", sa.String()),
        sa.Column("expires_at", sa.DateTime(timezone=True)),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("revision", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("state", sa.JSON(), server_default="{}", nullable=False),
        sa.Column("wake_at", sa.DateTime(timezone=True)),
        sa.Column("calls", sa.JSON(), server_default="[]", nullable=False),
        sa.Column("item_statuses", sa.JSON(), server_default="{}", nullable=False),
        sa.Column("notification_id", sa.Uuid()),
        sa.Column("user_id", sa.Text(collation="C")),
        sa.Column("noted", sa.ARRAY(sa.Text()), server_default=sa.text("'{}'"), nullable=False),
        sa.ForeignKeyConstraint(["host_id"], ["hosts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("uuid"),
    )
    op.create_index(
        "toasts_by_event",
        "end_user_notifications",
        ["notification_id", "user_id"],
        postgresql_where=sa.text("notification_id IS NOT NULL"),
    )
    op.create_index("toasts_by_host", "end_user_notifications", ["host_id", "id"])
    op.create_index(
        "toasts_in_line",
        "end_user_notifications",
        ["host_id", "id"],
        postgresql_where=sa.text("status = 'pending'"),
    )
    op.create_index(
        "toasts_undelivered",
        "end_user_notifications",
        ["user_id", "notification_id", "host_id"],
        unique=True,
        postgresql_where=sa.text(
            "notification_id IS NOT NULL AND status IN ('pending', 'dispatched')"
        ),
    )
    op.create_table(
        "host_activities",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("host_id", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("notification_uuid", sa.Uuid(), nullable=False),
        sa.Column("execution_id", sa.Uuid()),
        sa.Column("text", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["host_id"], ["hosts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("activities_by_host", "host_activities", ["host_id", "id"])
    op.create_table(
        "script_executions",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("host_id", sa.BigInteger(), nullable=False),
        sa.Column("toast_uuid", sa.Uuid(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("clock_timestamp()"),
            nullable=False,
        ),
        sa.Column("fetched_at", sa.DateTime(timezone=True)),
        sa.Column("times_out_at", sa.DateTime(timezone=True)),
        sa.Column("finished_at", sa.DateTime(timezone=True)),
        sa.Column("exit_code", sa.BigInteger()),
        sa.Column("output", sa.String(), server_default=sa.text("''"), nullable=False),
        sa.Column("runtime", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.ForeignKeyConstraint(
            ["toast_uuid"], ["end_user_notifications.uuid"], ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("executions_by_toast", "script_executions", ["toast_uuid"])
    op.create_index(
        "one_script_at_a_time",
        "script_executions",
        ["host_id"],
        unique=True,
        postgresql_where=sa.text("finished_at IS NULL"),
    )
