"""An event has several topics, people mute them, and one switch stops all optional email."""

from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.execute("""
        ALTER TABLE notifications ADD topics text[] NOT NULL DEFAULT '{}';
        UPDATE notifications SET topics = ARRAY[topic] WHERE topic IS NOT NULL;
        ALTER TABLE notifications DROP topic;
        CREATE INDEX notifications_by_topic ON notifications USING gin (topics)
            WHERE topics <> '{}';
        ALTER TABLE receipts ADD via smallint;
        CREATE TABLE exclusions (
            notification_id uuid NOT NULL REFERENCES notifications ON DELETE CASCADE,
            user_id text COLLATE "C" NOT NULL,
            PRIMARY KEY (notification_id, user_id)
        );
        CREATE TABLE topic_names (topic varchar PRIMARY KEY, name varchar NOT NULL);
        CREATE TABLE mutes (
            topic varchar NOT NULL,
            user_id text COLLATE "C" NOT NULL REFERENCES users ON DELETE CASCADE,
            origin jsonb NOT NULL,
            PRIMARY KEY (topic, user_id)
        );
        CREATE INDEX mutes_by_user ON mutes (user_id, topic);
        CREATE TABLE general_preferences (
            user_id text COLLATE "C" PRIMARY KEY REFERENCES users ON DELETE CASCADE,
            optional_email boolean NOT NULL,
            origin jsonb NOT NULL
        );
    """)
