"""Hosts have a serial, an agent and a conflict, and clones may share an identity."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    for column in (
        sa.Column("hardware_serial", sa.String, nullable=False, server_default=""),
        sa.Column("owner_by_hand", sa.Boolean, nullable=False, server_default="false"),
        sa.Column("agent", sa.String),
        sa.Column("conflict", sa.String),
        sa.Column("key_unused", sa.Boolean, nullable=False, server_default="false"),
        sa.Column("old_key_digests", sa.ARRAY(sa.LargeBinary), nullable=False, server_default="{}"),
    ):
        op.add_column("hosts", column)
    op.execute("UPDATE hosts SET owner_by_hand = true WHERE owner IS NOT NULL")
    op.drop_constraint("hosts_identity_key", "hosts")
    op.create_index("hosts_by_identity", "hosts", ["identity"])
    folded = 'substr(lower(hardware_serial) COLLATE "C", 1, 255)'
    op.create_index("hosts_by_serial", "hosts", [sa.literal_column(folded)])
    op.create_index(
        "hosts_in_conflict", "hosts", ["id"], postgresql_where=sa.text("conflict IS NOT NULL")
    )
    op.create_index("hosts_by_old_key", "hosts", ["old_key_digests"], postgresql_using="gin")
