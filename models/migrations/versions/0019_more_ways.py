"""What Slack, push and SMS need of the engine: lookups, subscriptions, amendments and a cap."""

from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.execute("""
        ALTER TABLE addresses ADD found boolean NOT NULL DEFAULT false;
        CREATE TABLE address_misses (
            user_id text COLLATE "C" NOT NULL REFERENCES users ON DELETE CASCADE,
            channel varchar NOT NULL,
            at timestamptz NOT NULL,
            PRIMARY KEY (user_id, channel)
        );
        CREATE FUNCTION forget_lookups() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            DELETE FROM addresses WHERE user_id = NEW.id AND addresses.found;
            DELETE FROM address_misses WHERE user_id = NEW.id;
            RETURN NULL;
        END $$;
        CREATE TRIGGER lookups_of_old_email AFTER UPDATE OF email ON users
        FOR EACH ROW WHEN (lower(OLD.email) IS DISTINCT FROM lower(NEW.email))
        EXECUTE FUNCTION forget_lookups();

        CREATE TABLE channel_subscriptions (
            id uuid PRIMARY KEY,
            user_id text COLLATE "C" NOT NULL REFERENCES users ON DELETE CASCADE,
            channel varchar NOT NULL,
            digest bytea NOT NULL UNIQUE,
            label varchar NOT NULL,
            details varchar NOT NULL,
            created_at timestamptz NOT NULL,
            renewed_at timestamptz NOT NULL
        );
        CREATE INDEX channel_subscriptions_by_user ON channel_subscriptions (user_id);
        CREATE TABLE kept_secrets (id varchar PRIMARY KEY, secret varchar NOT NULL);

        ALTER TABLE deliveries ADD subscription uuid, ADD amendable boolean NOT NULL DEFAULT false;
        CREATE INDEX deliveries_amendable ON deliveries (notification_id, user_id) WHERE amendable;
        CREATE TABLE amendments (
            delivery_id uuid PRIMARY KEY REFERENCES deliveries ON DELETE CASCADE,
            channel varchar NOT NULL,
            removes boolean NOT NULL,
            revision integer NOT NULL DEFAULT 0,
            asked_at timestamptz NOT NULL,
            due_at timestamptz NOT NULL
        );
        CREATE INDEX amendments_due ON amendments (channel, removes, due_at);

        ALTER TABLE messages ADD units integer NOT NULL DEFAULT 1;
        CREATE TABLE channel_usage (
            channel varchar PRIMARY KEY,
            day date NOT NULL,
            used integer NOT NULL,
            refused integer NOT NULL
        );
    """)
