"""Tenants, and which of them each event, message and choice belongs to."""

from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE tenants (
            id text COLLATE "C" PRIMARY KEY,
            handle uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(),
            name varchar,
            brand jsonb NOT NULL DEFAULT '{}',
            layout varchar,
            deleted boolean NOT NULL DEFAULT false
        );
        CREATE INDEX tenants_by_name ON tenants (substr(lower(name) COLLATE "C", 1, 255));
        CREATE INDEX tenants_by_layout ON tenants (layout, id) WHERE layout IS NOT NULL;
        CREATE INDEX tenants_deleted ON tenants (id) WHERE deleted;
        CREATE TABLE tenant_policies (
            tenant text COLLATE "C" NOT NULL REFERENCES tenants ON DELETE CASCADE,
            type varchar NOT NULL REFERENCES types,
            policy jsonb NOT NULL,
            PRIMARY KEY (tenant, type)
        );
        ALTER TABLE channel_subscriptions
            ADD general boolean NOT NULL DEFAULT true, ADD tenants jsonb NOT NULL DEFAULT '{}';
        CREATE INDEX channel_subscriptions_by_tenant ON channel_subscriptions USING gin (tenants);
        ALTER TABLE mutes ADD lifted boolean NOT NULL DEFAULT false;
    """)
    for table in ("notifications", "deliveries", "digests", "webhook_messages"):
        op.execute(f"""
            ALTER TABLE {table} ADD tenant text COLLATE "C";
            CREATE INDEX {table}_by_tenant ON {table} (tenant, id) WHERE tenant IS NOT NULL
        """)
    for table, key in (
        ("preferences", "user_id, type"),
        ("general_preferences", "user_id"),
        ("mutes", "topic, user_id"),
    ):
        op.execute(f"""
            ALTER TABLE {table} ADD tenant text COLLATE "C" NOT NULL DEFAULT '',
                DROP CONSTRAINT {table}_pkey, ADD PRIMARY KEY ({key}, tenant);
            CREATE INDEX {table}_by_tenant ON {table} (tenant) WHERE tenant <> ''
        """)
