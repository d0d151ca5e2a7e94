SELECT pg_catalog.set_config('search_path', '', false);
CREATE FUNCTION public.count_deliveries_on_delete() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
        DECLARE moved record;
        BEGIN
            FOR moved IN
                SELECT date_bin('1 hour', created_at, timestamptz 'epoch') AS hour,
                       CASE WHEN status IN ('pending', 'sending')
                                  OR status = 'failed' AND runner IS NOT NULL
                            THEN 'waiting' ELSE status END AS state,
                       sum(change) AS change
                FROM (SELECT created_at, status, runner, -1 AS change FROM old_rows) changes GROUP BY 1, 2 HAVING sum(change) <> 0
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
        END $$;
CREATE FUNCTION public.count_deliveries_on_insert() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
        DECLARE moved record;
        BEGIN
            FOR moved IN
                SELECT date_bin('1 hour', created_at, timestamptz 'epoch') AS hour,
                       CASE WHEN status IN ('pending', 'sending')
                                  OR status = 'failed' AND runner IS NOT NULL
                            THEN 'waiting' ELSE status END AS state,
                       sum(change) AS change
                FROM (SELECT created_at, status, runner, 1 AS change FROM new_rows) changes GROUP BY 1, 2 HAVING sum(change) <> 0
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
        END $$;
CREATE FUNCTION public.count_deliveries_on_update() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
        DECLARE moved record;
        BEGIN
            FOR moved IN
                SELECT date_bin('1 hour', created_at, timestamptz 'epoch') AS hour,
                       CASE WHEN status IN ('pending', 'sending')
                                  OR status = 'failed' AND runner IS NOT NULL
                            THEN 'waiting' ELSE status END AS state,
                       sum(change) AS change
                FROM (SELECT created_at, status, runner, 1 AS change FROM new_rows UNION ALL SELECT created_at, status, runner, -1 AS change FROM old_rows) changes GROUP BY 1, 2 HAVING sum(change) <> 0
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
        END $$;
CREATE FUNCTION public.derive_link_handle() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
        BEGIN
            NEW.link_handle := left(encode(sha256(
                uuid_send(NEW.handle) || convert_to(lower(coalesce(NEW.email, '')), 'UTF8')
            ), 'hex'), 32)::uuid;
            RETURN NEW;
        END $$;
CREATE FUNCTION public.forget_lookups() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
        BEGIN
            DELETE FROM addresses WHERE user_id = NEW.id AND addresses.found;
            DELETE FROM address_misses WHERE user_id = NEW.id;
            RETURN NULL;
        END $$;
CREATE FUNCTION public.note_deleted_user() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
        BEGIN
            INSERT INTO deleted_users VALUES (OLD.id, clock_timestamp())
            ON CONFLICT (id) DO UPDATE SET at = excluded.at;
            RETURN NULL;
        END $$;
CREATE TABLE public.access_failures (
    type character varying NOT NULL,
    version_id uuid NOT NULL,
    since timestamp with time zone NOT NULL,
    last_at timestamp with time zone NOT NULL,
    cause character varying NOT NULL
);
CREATE TABLE public.address_misses (
    user_id text NOT NULL COLLATE pg_catalog."C",
    channel character varying NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE public.addresses (
    user_id text NOT NULL COLLATE pg_catalog."C",
    channel character varying NOT NULL,
    address character varying NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    found boolean DEFAULT false NOT NULL
);
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.amendments (
    delivery_id uuid NOT NULL,
    channel character varying NOT NULL,
    removes boolean NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    asked_at timestamp with time zone NOT NULL,
    due_at timestamp with time zone NOT NULL
);
CREATE TABLE public.api_keys (
    id uuid NOT NULL,
    name character varying NOT NULL,
    digest bytea NOT NULL,
    prefix character varying NOT NULL,
    scopes text[] DEFAULT '{}'::text[] NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone
);
CREATE TABLE public.attachments (
    notification_id uuid NOT NULL,
    number integer NOT NULL,
    filename character varying NOT NULL,
    content_type character varying NOT NULL,
    content bytea NOT NULL
);
ALTER TABLE ONLY public.attachments ALTER COLUMN content SET STORAGE EXTERNAL;
CREATE TABLE public.audience_pages (
    notification_id uuid NOT NULL,
    last_user text NOT NULL COLLATE pg_catalog."C",
    user_ids text[] DEFAULT '{}'::text[] NOT NULL
);
CREATE TABLE public.audit_log (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    key_id uuid,
    key_name character varying,
    via character varying NOT NULL,
    action character varying NOT NULL,
    summary character varying NOT NULL,
    subject character varying
);
ALTER TABLE public.audit_log ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.audit_log_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.brands (
    id character varying NOT NULL,
    fields json NOT NULL
);
CREATE TABLE public.channel_subscriptions (
    id uuid NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    channel character varying NOT NULL,
    digest bytea NOT NULL,
    label character varying NOT NULL,
    details character varying NOT NULL,
    created_at timestamp with time zone NOT NULL,
    renewed_at timestamp with time zone NOT NULL,
    general boolean DEFAULT true NOT NULL,
    tenants jsonb DEFAULT '{}'::jsonb NOT NULL
);
CREATE TABLE public.channel_usage (
    channel character varying NOT NULL,
    day date NOT NULL,
    used integer NOT NULL,
    refused integer NOT NULL
);
CREATE TABLE public.console_sessions (
    digest bytea NOT NULL,
    key_id uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.deleted_users (
    id text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone NOT NULL
);
CREATE TABLE public.deliveries (
    id uuid NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL COLLATE pg_catalog."C",
    notification_id uuid,
    mode character varying NOT NULL,
    status character varying DEFAULT 'pending'::character varying NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    reason character varying,
    error character varying,
    by_hand boolean DEFAULT false NOT NULL,
    open_group character varying,
    runner character varying,
    runner_id uuid,
    next_attempt_at timestamp with time zone,
    claim uuid,
    leased_until timestamp with time zone,
    provider character varying DEFAULT 'primary'::character varying NOT NULL,
    provider_id character varying,
    maybe_accepted boolean DEFAULT false NOT NULL,
    resume_until timestamp with time zone,
    created_at timestamp with time zone NOT NULL,
    sent_at timestamp with time zone,
    bounced_at timestamp with time zone,
    channel character varying DEFAULT 'email'::character varying NOT NULL,
    rank integer DEFAULT 1 NOT NULL,
    share text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    batch uuid,
    transactional boolean DEFAULT false NOT NULL,
    subscription uuid,
    amendable boolean DEFAULT false NOT NULL,
    tenant text COLLATE pg_catalog."C"
);
CREATE TABLE public.delivery_counts (
    id bigint NOT NULL,
    hour timestamp with time zone NOT NULL,
    state character varying NOT NULL,
    count bigint NOT NULL
);
ALTER TABLE public.delivery_counts ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.delivery_counts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.delivery_reports (
    delivery_id uuid NOT NULL,
    kind character varying NOT NULL
);
CREATE TABLE public.digests (
    id uuid NOT NULL,
    key character varying NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    mode character varying NOT NULL,
    key_date date NOT NULL,
    due_at timestamp with time zone NOT NULL,
    send_now boolean DEFAULT false NOT NULL,
    claimed_at timestamp with time zone,
    tenant text COLLATE pg_catalog."C"
);
CREATE TABLE public.email_items (
    notification_id uuid NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    unless character varying,
    reminder boolean NOT NULL,
    digest_id uuid,
    delivery_id uuid,
    dropped character varying,
    replanned boolean DEFAULT false NOT NULL,
    counted boolean DEFAULT false NOT NULL,
    channel character varying DEFAULT 'email'::character varying NOT NULL,
    step integer,
    requested boolean DEFAULT false NOT NULL
);
CREATE TABLE public.end_user_notifications (
    id bigint NOT NULL,
    uuid uuid NOT NULL,
    host_id bigint NOT NULL,
    kind character varying NOT NULL,
    payload json NOT NULL,
    status character varying DEFAULT 'pending'::character varying NOT NULL,
    attempt_count integer DEFAULT 0 NOT NULL,
    next_attempt_at timestamp with time zone,
    held boolean DEFAULT false NOT NULL,
    execution_id uuid,
    last_exit_code bigint,
    last_reason character varying,
    displayed_at timestamp with time zone,
    acted_at timestamp with time zone,
    action character varying,
    expires_at timestamp with time zone,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    state json DEFAULT '{}'::json NOT NULL,
    wake_at timestamp with time zone,
    calls json DEFAULT '[]'::json NOT NULL,
    item_statuses json DEFAULT '{}'::json NOT NULL,
    notification_id uuid,
    user_id text COLLATE pg_catalog."C",
    noted text[] DEFAULT '{}'::text[] NOT NULL
);
ALTER TABLE public.end_user_notifications ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.end_user_notifications_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.exclusions (
    notification_id uuid NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.fleet_connection (
    id boolean DEFAULT true NOT NULL,
    next_request_at timestamp with time zone,
    synced_at timestamp with time zone,
    read_at timestamp with time zone,
    sync_failing_since timestamp with time zone,
    sync_error character varying,
    held_since timestamp with time zone,
    error character varying,
    retry_at timestamp with time zone
);
CREATE TABLE public.fleet_scripts (
    execution_id uuid NOT NULL,
    fleet_host_id bigint NOT NULL,
    posted_at timestamp with time zone,
    fleet_execution_id character varying,
    due_at timestamp with time zone,
    refusal character varying
);
CREATE TABLE public.general_preferences (
    user_id text NOT NULL COLLATE pg_catalog."C",
    optional_email boolean NOT NULL,
    origin jsonb NOT NULL,
    tenant text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.guests (
    id text NOT NULL COLLATE pg_catalog."C",
    notification_id uuid,
    handle uuid DEFAULT gen_random_uuid() NOT NULL,
    email character varying NOT NULL,
    name character varying,
    language character varying,
    time_zone character varying
);
CREATE TABLE public.hidden_contents (
    notification_id uuid NOT NULL,
    data json NOT NULL,
    url character varying,
    reply_to character varying,
    headers json
);
CREATE TABLE public.host_activities (
    id bigint NOT NULL,
    host_id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    kind character varying NOT NULL,
    notification_uuid uuid NOT NULL,
    execution_id uuid,
    text character varying NOT NULL
);
ALTER TABLE public.host_activities ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.host_activities_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.hosts (
    id bigint NOT NULL,
    identity character varying NOT NULL,
    hardware_uuid character varying NOT NULL,
    hostname character varying NOT NULL,
    platform character varying NOT NULL,
    owner text COLLATE pg_catalog."C",
    scripts_enabled boolean DEFAULT true NOT NULL,
    node_key_digest bytea,
    token character varying,
    token_expires_at timestamp with time zone,
    previous_token character varying,
    previous_token_expires_at timestamp with time zone,
    seen_at timestamp with time zone DEFAULT now() NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    hardware_serial character varying DEFAULT ''::character varying NOT NULL,
    owner_by_hand boolean DEFAULT false NOT NULL,
    agent character varying,
    conflict character varying,
    key_unused boolean DEFAULT false NOT NULL,
    old_key_digests bytea[] DEFAULT '{}'::bytea[] NOT NULL,
    fleet_id bigint,
    online_in_fleet boolean DEFAULT false NOT NULL,
    scripts_off boolean DEFAULT false NOT NULL,
    owner_mark integer,
    rests_until timestamp with time zone
);
ALTER TABLE public.hosts ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.hosts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.kept_secrets (
    id character varying NOT NULL,
    secret character varying NOT NULL
);
CREATE TABLE public.layout_versions (
    id uuid NOT NULL,
    source character varying NOT NULL,
    is_mjml boolean NOT NULL
);
CREATE TABLE public.layouts (
    key character varying NOT NULL,
    version_id uuid NOT NULL
);
CREATE TABLE public.messages (
    id uuid NOT NULL,
    idempotency_key character varying NOT NULL,
    sender character varying NOT NULL,
    recipient character varying NOT NULL,
    subject character varying NOT NULL,
    html character varying NOT NULL,
    text character varying NOT NULL,
    headers json NOT NULL,
    date timestamp with time zone NOT NULL,
    payload json,
    units integer DEFAULT 1 NOT NULL
);
CREATE TABLE public.mutes (
    topic character varying NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    origin jsonb NOT NULL,
    lifted boolean DEFAULT false NOT NULL,
    tenant text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.notifications (
    id uuid NOT NULL,
    type character varying NOT NULL,
    version_id uuid NOT NULL,
    data json NOT NULL,
    url character varying,
    actor character varying,
    group_key character varying,
    idempotency_key character varying,
    fingerprint bytea,
    created_at timestamp with time zone NOT NULL,
    starts_at timestamp with time zone NOT NULL,
    deadline timestamp with time zone,
    withdrawn_at timestamp with time zone,
    step integer DEFAULT 0,
    after_user character varying DEFAULT ''::character varying NOT NULL,
    stored_at timestamp with time zone DEFAULT now() NOT NULL,
    step_due_at timestamp with time zone,
    alone boolean DEFAULT false NOT NULL,
    expires_at timestamp with time zone,
    layout_id uuid,
    reply_to character varying,
    headers json,
    attached_bytes integer,
    personal boolean DEFAULT false NOT NULL,
    deadline_handled boolean DEFAULT false NOT NULL,
    topics text[] DEFAULT '{}'::text[] NOT NULL,
    tenant text COLLATE pg_catalog."C"
);
CREATE TABLE public.preferences (
    user_id text NOT NULL COLLATE pg_catalog."C",
    type character varying NOT NULL,
    email_mode character varying,
    inbox boolean,
    toast boolean,
    switches jsonb DEFAULT '{}'::jsonb NOT NULL,
    origins jsonb DEFAULT '{}'::jsonb NOT NULL,
    tenant text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.providers (
    name character varying NOT NULL,
    failing uuid[] DEFAULT '{}'::uuid[] NOT NULL,
    error character varying,
    held_since timestamp with time zone,
    probe_at timestamp with time zone,
    paused_until timestamp with time zone,
    next_slot_at timestamp with time zone,
    refusals json DEFAULT '{}'::json NOT NULL,
    pace json DEFAULT '{}'::json NOT NULL
);
CREATE TABLE public.receipts (
    notification_id uuid NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    left_out character varying,
    next_step integer DEFAULT 0 NOT NULL,
    item_id uuid,
    inbox_at timestamp with time zone,
    denied boolean DEFAULT false NOT NULL,
    read_at timestamp with time zone,
    archived_at timestamp with time zone,
    seen_at timestamp with time zone,
    acted_at timestamp with time zone,
    action character varying,
    snoozes integer DEFAULT 0 NOT NULL,
    snoozed_until timestamp with time zone,
    via smallint,
    type text COLLATE pg_catalog."C",
    tenant text COLLATE pg_catalog."C"
);
CREATE TABLE public.recipient_data (
    notification_id uuid NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C",
    data json NOT NULL,
    email character varying
);
CREATE TABLE public.script_executions (
    id uuid NOT NULL,
    host_id bigint NOT NULL,
    toast_uuid uuid NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    fetched_at timestamp with time zone,
    times_out_at timestamp with time zone,
    finished_at timestamp with time zone,
    exit_code bigint,
    output character varying DEFAULT ''::character varying NOT NULL,
    runtime integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.subscriptions (
    topic character varying NOT NULL,
    user_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.suppressions (
    address text NOT NULL COLLATE pg_catalog."C",
    reason character varying NOT NULL,
    delivery_id uuid,
    created_at timestamp with time zone NOT NULL,
    channel character varying DEFAULT 'email'::character varying NOT NULL
);
CREATE TABLE public.tenant_policies (
    tenant text NOT NULL COLLATE pg_catalog."C",
    type character varying NOT NULL,
    policy jsonb NOT NULL
);
CREATE TABLE public.tenants (
    id text NOT NULL COLLATE pg_catalog."C",
    handle uuid DEFAULT gen_random_uuid() NOT NULL,
    name character varying,
    brand jsonb DEFAULT '{}'::jsonb NOT NULL,
    layout character varying,
    deleted boolean DEFAULT false NOT NULL
);
CREATE TABLE public.timeline (
    id bigint NOT NULL,
    notification_id uuid NOT NULL,
    user_id text COLLATE pg_catalog."C",
    at timestamp with time zone NOT NULL,
    channel character varying,
    event character varying NOT NULL,
    reason character varying,
    detail character varying
);
ALTER TABLE public.timeline ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.timeline_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.topic_names (
    topic character varying NOT NULL,
    name character varying NOT NULL
);
CREATE TABLE public.type_versions (
    id uuid NOT NULL,
    spec json NOT NULL
);
CREATE TABLE public.types (
    key character varying NOT NULL,
    version_id uuid NOT NULL,
    policy json NOT NULL,
    deleted boolean DEFAULT false NOT NULL
);
CREATE TABLE public.users (
    id text NOT NULL COLLATE pg_catalog."C",
    handle uuid DEFAULT gen_random_uuid() NOT NULL,
    email character varying,
    name character varying,
    language character varying,
    time_zone character varying,
    quiet_start time without time zone,
    quiet_end time without time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    link_handle uuid NOT NULL,
    data jsonb DEFAULT '{}'::jsonb NOT NULL,
    avatar_url character varying
);
CREATE TABLE public.wakeups (
    id bigint NOT NULL,
    workflow character varying NOT NULL,
    workflow_id character varying NOT NULL,
    argument uuid NOT NULL,
    queue character varying NOT NULL,
    summary character varying NOT NULL,
    attributes json NOT NULL,
    due_at timestamp with time zone NOT NULL,
    rank integer DEFAULT 1 NOT NULL
);
ALTER TABLE public.wakeups ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.wakeups_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.webhook_endpoints (
    id uuid NOT NULL,
    url character varying NOT NULL,
    secret character varying NOT NULL,
    events text[] DEFAULT '{}'::text[] NOT NULL,
    description character varying NOT NULL,
    enabled boolean NOT NULL,
    gone_at timestamp with time zone,
    created_at timestamp with time zone NOT NULL,
    headers character varying
);
CREATE TABLE public.webhook_messages (
    id uuid NOT NULL,
    endpoint_id uuid,
    url character varying,
    runner_id uuid NOT NULL,
    type character varying NOT NULL,
    body character varying NOT NULL,
    status character varying DEFAULT 'pending'::character varying NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    attempts json NOT NULL,
    next_attempt_at timestamp with time zone,
    created_at timestamp with time zone NOT NULL,
    tenant text COLLATE pg_catalog."C"
);
INSERT INTO public.alembic_version VALUES ('0023');
INSERT INTO public.api_keys VALUES ('01a2cc29-9814-7e2d-a04c-2b0cd1daa7d1', 'tests', '\xea42c2f9cea6aa119b498461f49ee8f63c685196122fd701c75bcc2d232c5794', 'tk_mkhkal', '{admin}', '2026-12-31 12:53:27.699573+00', NULL);
INSERT INTO public.audience_pages VALUES ('01a2cc29-99f5-76ac-8580-2df01a369dfc', 'lovelace', '{lovelace}');
INSERT INTO public.audit_log VALUES (1, '2026-12-31 12:53:27.803289+00', '01a2cc29-9814-7e2d-a04c-2b0cd1daa7d1', 'tests', 'api', 'type.created', 'Created the type comment', 'comment');
INSERT INTO public.audit_log VALUES (2, '2026-12-31 12:53:27.820672+00', '01a2cc29-9814-7e2d-a04c-2b0cd1daa7d1', 'tests', 'api', 'type.created', 'Created the type news', 'news');
INSERT INTO public.audit_log VALUES (3, '2026-12-31 12:53:27.827189+00', '01a2cc29-9814-7e2d-a04c-2b0cd1daa7d1', 'tests', 'api', 'type.created', 'Created the type urgent', 'urgent');
INSERT INTO public.audit_log VALUES (4, '2026-12-31 12:53:27.89935+00', '01a2cc29-9814-7e2d-a04c-2b0cd1daa7d1', 'tests', 'api', 'webhook.created', 'Created the webhook 01a2cc29-98db-7b07-8f56-8d323e1e2f04 to http://hooks.invalid', '01a2cc29-98db-7b07-8f56-8d323e1e2f04');
INSERT INTO public.audit_log VALUES (5, '2026-12-31 12:53:28.144536+00', '01a2cc29-9814-7e2d-a04c-2b0cd1daa7d1', 'tests', 'api', 'webhook.tested', 'Sent a test to the webhook 01a2cc29-98db-7b07-8f56-8d323e1e2f04', '01a2cc29-98db-7b07-8f56-8d323e1e2f04');
INSERT INTO public.deliveries VALUES ('01a2cc29-9916-7554-8b56-b5454c1183a1', 'immediate:01a2cc29-98f3-7f07-ba50-8810ad079aad:lovelace', 'lovelace', '01a2cc29-98f3-7f07-ba50-8810ad079aad', 'immediate', 'sent', 1, 'accepted', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 'primary', NULL, false, NULL, '2026-12-31 12:53:27.943854+00', '2026-12-31 12:53:28.021273+00', NULL, 'email', 1, 'comment', NULL, false, NULL, false, NULL);
INSERT INTO public.deliveries VALUES ('01a2cc29-99f9-736d-b3b0-685c1f591228', 'immediate:01a2cc29-99dc-7f53-9701-d690f38519a4:lovelace', 'lovelace', '01a2cc29-99dc-7f53-9701-d690f38519a4', 'immediate', 'pending', 1, 'temporary_refusal', 'The SMTP server refused the recipient: 451 4.3.0 Try again later', false, NULL, 'delivery', '01a2cc29-99f9-736d-b3b0-685c1f591228', '2026-12-31 12:53:38.237909+00', NULL, NULL, 'primary', NULL, false, NULL, '2026-12-31 12:53:28.174401+00', NULL, NULL, 'email', 1, 'comment', NULL, false, NULL, false, NULL);
INSERT INTO public.delivery_counts VALUES (2, '2026-12-31 12:00:00+00', 'sent', 1);
INSERT INTO public.delivery_counts VALUES (1, '2026-12-31 12:00:00+00', 'waiting', 1);
INSERT INTO public.digests VALUES ('01a2ce8b-d400-7749-bd34-dd9e23fad04f', 'daily:lovelace:2027-01-01', 'lovelace', 'daily', '2027-01-01', '2027-01-01 08:00:00+00', false, NULL, NULL);
INSERT INTO public.email_items VALUES ('01a2cc29-98f3-7f07-ba50-8810ad079aad', 'lovelace', 0, NULL, false, NULL, '01a2cc29-9916-7554-8b56-b5454c1183a1', NULL, false, false, 'email', 1, false);
INSERT INTO public.email_items VALUES ('01a2cc29-99dc-7f53-9701-d690f38519a4', 'lovelace', 0, NULL, false, NULL, '01a2cc29-99f9-736d-b3b0-685c1f591228', NULL, false, false, 'email', 1, false);
INSERT INTO public.email_items VALUES ('01a2cc29-99ea-702f-894d-ab46eaad7552', 'lovelace', 0, NULL, false, '01a2ce8b-d400-7749-bd34-dd9e23fad04f', NULL, NULL, false, false, 'email', 1, false);
INSERT INTO public.end_user_notifications VALUES (1, '01a2cc29-9925-781c-9855-9e80f7193325', 1, 'event', '{"type":"urgent","unless":null,"reminder":false}', 'displayed', 1, NULL, false, '9e9f873a-f0de-4c06-a316-a8b375f4da28', 0, NULL, '2026-12-31 12:53:28.081957+00', NULL, NULL, NULL, '2026-12-31 12:53:27.961158+00', '2026-12-31 12:53:28.100152+00', 4, '{}', NULL, '[]', '{}', '01a2cc29-9906-7963-87c8-2eda77094aaa', 'lovelace', '{}');
INSERT INTO public.end_user_notifications VALUES (2, '01a2cc29-9a03-797a-9fce-f7959b79a4bf', 1, 'message', '{"title":"Restart tonight","description":"Save your work by **18:00**.","actions":[{"id":"ok","label":"Got it","style":"primary"}]}', 'pending', 1, '2026-12-31 12:54:28.293478+00', false, 'c0bf5eba-1aa0-43f9-83fb-a9d11799213a', 40, 'no_gui_user', NULL, NULL, NULL, NULL, '2026-12-31 12:53:28.195462+00', '2026-12-31 12:53:28.314323+00', 4, '{}', NULL, '[]', '{}', NULL, NULL, '{no_gui_user}');
INSERT INTO public.host_activities VALUES (1, 1, '2026-12-31 12:53:28.100152+00', 'event', '01a2cc29-9925-781c-9855-9e80f7193325', '9e9f873a-f0de-4c06-a316-a8b375f4da28', 'Showed a notification of type urgent on mac.');
INSERT INTO public.host_activities VALUES (2, 1, '2026-12-31 12:53:28.314323+00', 'message', '01a2cc29-9a03-797a-9fce-f7959b79a4bf', 'c0bf5eba-1aa0-43f9-83fb-a9d11799213a', 'Could not show the message “Restart tonight” on mac: nobody was logged in.');
INSERT INTO public.hosts VALUES (1, 'uuid-mac', 'uuid-mac', 'mac', '', 'lovelace', true, '\xdcb2c47ff17824f66bcd75583f12ab181d1b177cd0301da541fcf41f9e719fde', '3074cc7c-76bb-4ee9-b3ca-2447eeff23c2', '2026-12-31 13:53:27.909636+00', NULL, '2026-12-31 13:53:27.909636+00', '2026-12-31 12:53:27.905709+00', '2026-12-31 12:53:27.905709+00', '', true, 'orbit', NULL, false, '{}', NULL, false, false, NULL, NULL);
INSERT INTO public.messages VALUES ('01a2cc29-9916-7554-8b56-b5454c1183a1', 'tocsin-notification-immediate:01a2cc29-98f3-7f07-ba50-8810ad079aad:lovelace', 'Tocsin <tocsin@example.org>', 'countess@example.org', 'Sent replied', '<!doctype html>
<html lang="en" dir="ltr">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Sent replied</title>
<style>
.card:has(table){overflow:auto}
@media (prefers-color-scheme:dark){
.page{background:#131518!important}
.card{background:#1f2227!important;color:#eceef1!important}
.card,.item,.card th,.card td,.card hr,.card blockquote{border-color:#454b55!important}
.soft,.soft a,.card blockquote,.card th{color:#a9b0ba!important}
.card a{color:#92acea!important}
.card .button{color:#ffffff!important;border-color:#92acea!important}
.card pre,.card code{background:#2c3037!important;color:#eceef1!important}
}
</style>
</head>
<body class="page" style="margin:0;background:#f3f4f6">
<div style="display:none;mso-hide:all">Hi Augusta King</div>
<table role="presentation" class="page" width="100%" cellpadding="0" cellspacing="0" style="background:#f3f4f6">
<tr><td align="center" style="padding:24px 12px">
<!--[if mso]><table role="presentation" width="600"><tr><td><![endif]-->
<div style="max-width:600px">
<table role="presentation" dir="ltr" width="100%" cellpadding="0" cellspacing="0" style="table-layout:fixed;font:16px/1.5 ''Segoe UI'',-apple-system,Roboto,Helvetica,Arial,sans-serif;text-align:left;text-align:start;word-wrap:break-word">
<tr><td class="soft" style="padding:0 25px 12px;color:#59616d;font-weight:600">Tocsin</td></tr>
<tr><td class="card" style="padding:24px;background:#fff;color:#1b1f24;border:1px solid #dfe2e7;border-radius:12px">
<h1 class="title" style="margin:0;font-size:21px;line-height:1.3">Sent replied</h1>
<p style="margin:12px 0 0">Hi Augusta King</p>
</td></tr>
<tr><td class="soft" style="padding:12px 25px;font-size:13px;color:#59616d"><a style="display:inline-block;padding:4px 0;color:inherit" href="http://127.0.0.1:34039/settings/notifications?token=b42b8d87e9192960a5029e0574f47883.qxS5UpPO2zre2YtxbxV7zvvwzkWDQV2PTyJf2GINFgI">Manage notification preferences</a> &nbsp;
<a style="display:inline-block;padding:4px 0;color:inherit" href="http://127.0.0.1:34039/unsubscribe?token=b42b8d87e9192960a5029e0574f47883tcomment.CVxC2IMIpi1gWDMcAE3qtIVdg4_n6r8gGlD812kBDEU">Unsubscribe</a></td></tr>
</table>
</div>
<!--[if mso]></td></tr></table><![endif]-->
</td></tr>
</table>
</body>
</html>', 'Sent replied

Hi Augusta King

-- 
Tocsin
Manage notification preferences: http://127.0.0.1:34039/settings/notifications?token=b42b8d87e9192960a5029e0574f47883.qxS5UpPO2zre2YtxbxV7zvvwzkWDQV2PTyJf2GINFgI
Unsubscribe: http://127.0.0.1:34039/unsubscribe?token=b42b8d87e9192960a5029e0574f47883tcomment.CVxC2IMIpi1gWDMcAE3qtIVdg4_n6r8gGlD812kBDEU
', '{"Auto-Submitted":"auto-generated","X-Auto-Response-Suppress":"OOF, AutoReply","List-Unsubscribe":"<http://127.0.0.1:34039/unsubscribe?token=b42b8d87e9192960a5029e0574f47883tcomment.CVxC2IMIpi1gWDMcAE3qtIVdg4_n6r8gGlD812kBDEU>","List-Unsubscribe-Post":"List-Unsubscribe=One-Click"}', '2026-12-31 12:53:27.991459+00', NULL, 1);
INSERT INTO public.messages VALUES ('01a2cc29-99f9-736d-b3b0-685c1f591228', 'tocsin-notification-immediate:01a2cc29-99dc-7f53-9701-d690f38519a4:lovelace', 'Tocsin <tocsin@example.org>', 'countess@example.org', 'Retried replied', '<!doctype html>
<html lang="en" dir="ltr">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Retried replied</title>
<style>
.card:has(table){overflow:auto}
@media (prefers-color-scheme:dark){
.page{background:#131518!important}
.card{background:#1f2227!important;color:#eceef1!important}
.card,.item,.card th,.card td,.card hr,.card blockquote{border-color:#454b55!important}
.soft,.soft a,.card blockquote,.card th{color:#a9b0ba!important}
.card a{color:#92acea!important}
.card .button{color:#ffffff!important;border-color:#92acea!important}
.card pre,.card code{background:#2c3037!important;color:#eceef1!important}
}
</style>
</head>
<body class="page" style="margin:0;background:#f3f4f6">
<div style="display:none;mso-hide:all">Hi Augusta King</div>
<table role="presentation" class="page" width="100%" cellpadding="0" cellspacing="0" style="background:#f3f4f6">
<tr><td align="center" style="padding:24px 12px">
<!--[if mso]><table role="presentation" width="600"><tr><td><![endif]-->
<div style="max-width:600px">
<table role="presentation" dir="ltr" width="100%" cellpadding="0" cellspacing="0" style="table-layout:fixed;font:16px/1.5 ''Segoe UI'',-apple-system,Roboto,Helvetica,Arial,sans-serif;text-align:left;text-align:start;word-wrap:break-word">
<tr><td class="soft" style="padding:0 25px 12px;color:#59616d;font-weight:600">Tocsin</td></tr>
<tr><td class="card" style="padding:24px;background:#fff;color:#1b1f24;border:1px solid #dfe2e7;border-radius:12px">
<h1 class="title" style="margin:0;font-size:21px;line-height:1.3">Retried replied</h1>
<p style="margin:12px 0 0">Hi Augusta King</p>
</td></tr>
<tr><td class="soft" style="padding:12px 25px;font-size:13px;color:#59616d"><a style="display:inline-block;padding:4px 0;color:inherit" href="http://127.0.0.1:34039/settings/notifications?token=b42b8d87e9192960a5029e0574f47883.qxS5UpPO2zre2YtxbxV7zvvwzkWDQV2PTyJf2GINFgI">Manage notification preferences</a> &nbsp;
<a style="display:inline-block;padding:4px 0;color:inherit" href="http://127.0.0.1:34039/unsubscribe?token=b42b8d87e9192960a5029e0574f47883tcomment.CVxC2IMIpi1gWDMcAE3qtIVdg4_n6r8gGlD812kBDEU">Unsubscribe</a></td></tr>
</table>
</div>
<!--[if mso]></td></tr></table><![endif]-->
</td></tr>
</table>
</body>
</html>', 'Retried replied

Hi Augusta King

-- 
Tocsin
Manage notification preferences: http://127.0.0.1:34039/settings/notifications?token=b42b8d87e9192960a5029e0574f47883.qxS5UpPO2zre2YtxbxV7zvvwzkWDQV2PTyJf2GINFgI
Unsubscribe: http://127.0.0.1:34039/unsubscribe?token=b42b8d87e9192960a5029e0574f47883tcomment.CVxC2IMIpi1gWDMcAE3qtIVdg4_n6r8gGlD812kBDEU
', '{"Auto-Submitted":"auto-generated","X-Auto-Response-Suppress":"OOF, AutoReply","List-Unsubscribe":"<http://127.0.0.1:34039/unsubscribe?token=b42b8d87e9192960a5029e0574f47883tcomment.CVxC2IMIpi1gWDMcAE3qtIVdg4_n6r8gGlD812kBDEU>","List-Unsubscribe-Post":"List-Unsubscribe=One-Click"}', '2026-12-31 12:53:28.228784+00', NULL, 1);
INSERT INTO public.notifications VALUES ('01a2cc29-98f3-7f07-ba50-8810ad079aad', 'comment', '01a2cc29-9887-7969-abbf-6042c1853706', '{"who":"Sent"}', NULL, NULL, NULL, NULL, NULL, '2026-12-31 12:53:27.923045+00', '2026-12-31 12:53:27.923045+00', NULL, NULL, NULL, '', '2026-12-31 12:53:27.923278+00', NULL, false, NULL, NULL, NULL, NULL, NULL, false, false, '{}', NULL);
INSERT INTO public.notifications VALUES ('01a2cc29-9906-7963-87c8-2eda77094aaa', 'urgent', '01a2cc29-9894-7d47-832a-af59bee21d36', '{"who":"Shown"}', NULL, NULL, NULL, NULL, NULL, '2026-12-31 12:53:27.940187+00', '2026-12-31 12:53:27.940187+00', NULL, NULL, NULL, '', '2026-12-31 12:53:27.940453+00', NULL, false, NULL, NULL, NULL, NULL, NULL, false, false, '{}', NULL);
INSERT INTO public.notifications VALUES ('01a2cc29-99f5-76ac-8580-2df01a369dfc', 'comment', '01a2cc29-9887-7969-abbf-6042c1853706', '{"who":"Scheduled"}', NULL, NULL, NULL, NULL, NULL, '2026-12-31 12:53:28.180651+00', '2026-12-31 13:53:28.178877+00', NULL, NULL, 0, '', '2026-12-31 12:53:28.18088+00', NULL, false, NULL, NULL, NULL, NULL, NULL, false, false, '{}', NULL);
INSERT INTO public.notifications VALUES ('01a2cc29-99dc-7f53-9701-d690f38519a4', 'comment', '01a2cc29-9887-7969-abbf-6042c1853706', '{"who":"Retried"}', NULL, NULL, NULL, NULL, NULL, '2026-12-31 12:53:28.155554+00', '2026-12-31 12:53:28.155554+00', NULL, NULL, NULL, '', '2026-12-31 12:53:28.155953+00', NULL, false, NULL, NULL, NULL, NULL, NULL, false, false, '{}', NULL);
INSERT INTO public.notifications VALUES ('01a2cc29-99ea-702f-894d-ab46eaad7552', 'news', '01a2cc29-988f-756b-b1a3-5cf03782fa1b', '{"who":"Digested"}', NULL, NULL, NULL, NULL, NULL, '2026-12-31 12:53:28.168977+00', '2026-12-31 12:53:28.168977+00', NULL, NULL, NULL, '', '2026-12-31 12:53:28.169215+00', NULL, false, NULL, NULL, NULL, NULL, NULL, false, false, '{}', NULL);
INSERT INTO public.preferences VALUES ('lovelace', 'news', NULL, true, NULL, '{}', '{"inbox": {"at": "2026-12-31T12:53:27.877886Z", "place": "api_key", "key_name": "tests"}}', '');
INSERT INTO public.providers VALUES ('primary', '{}', NULL, NULL, NULL, NULL, NULL, '{"recent":[{"delivery_id":"01a2cc29-99f9-736d-b3b0-685c1f591228","recipient":"b42b8d87-e919-2960-a502-9e0574f47883","type":"comment","codes":"451 4.3.0","began":"2026-12-31T12:53:28.237080Z"}],"accepted_at":null,"held_types":[],"doubted":null,"doubted_until":null}', '{"slowed_to":null,"slowed_at":null,"stuck_since":null}');
INSERT INTO public.receipts VALUES ('01a2cc29-98f3-7f07-ba50-8810ad079aad', 'lovelace', NULL, 0, '01a2cc29-9916-7418-946e-e605966ee63f', '2026-12-31 12:53:27.923045+00', false, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, 'comment', NULL);
INSERT INTO public.receipts VALUES ('01a2cc29-9906-7963-87c8-2eda77094aaa', 'lovelace', NULL, 0, '01a2cc29-9925-7537-aab5-3e5706934f79', '2026-12-31 12:53:27.940187+00', false, NULL, NULL, '2026-12-31 12:53:28.081957+00', NULL, NULL, 0, NULL, NULL, 'urgent', NULL);
INSERT INTO public.receipts VALUES ('01a2cc29-99dc-7f53-9701-d690f38519a4', 'lovelace', NULL, 0, '01a2cc29-99f6-7375-bb30-fbeb7e0248b9', '2026-12-31 12:53:28.155554+00', false, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, 'comment', NULL);
INSERT INTO public.receipts VALUES ('01a2cc29-99ea-702f-894d-ab46eaad7552', 'lovelace', NULL, 0, '01a2cc29-99f6-7470-80ef-06fc66515d64', '2026-12-31 12:53:28.168977+00', false, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, 'news', NULL);
INSERT INTO public.script_executions VALUES ('9e9f873a-f0de-4c06-a316-a8b375f4da28', 1, '01a2cc29-9925-781c-9855-9e80f7193325', '2026-12-31 12:53:28.022379+00', '2026-12-31 12:53:28.073539+00', NULL, '2026-12-31 12:53:28.086216+00', 0, '', 0);
INSERT INTO public.script_executions VALUES ('c0bf5eba-1aa0-43f9-83fb-a9d11799213a', 1, '01a2cc29-9a03-797a-9fce-f7959b79a4bf', '2026-12-31 12:53:28.250501+00', '2026-12-31 12:53:28.286582+00', NULL, '2026-12-31 12:53:28.29931+00', 40, '', 0);
INSERT INTO public.subscriptions VALUES ('releases', 'lovelace');
INSERT INTO public.timeline VALUES (1, '01a2cc29-98f3-7f07-ba50-8810ad079aad', 'lovelace', '2026-12-31 12:53:27.943854+00', 'inbox', 'added', 'type_default', NULL);
INSERT INTO public.timeline VALUES (2, '01a2cc29-98f3-7f07-ba50-8810ad079aad', 'lovelace', '2026-12-31 12:53:27.943854+00', 'email', 'planned', 'immediate', 'immediate:01a2cc29-98f3-7f07-ba50-8810ad079aad:lovelace');
INSERT INTO public.timeline VALUES (3, '01a2cc29-9906-7963-87c8-2eda77094aaa', 'lovelace', '2026-12-31 12:53:27.961158+00', 'inbox', 'added', 'type_default', NULL);
INSERT INTO public.timeline VALUES (4, '01a2cc29-9906-7963-87c8-2eda77094aaa', 'lovelace', '2026-12-31 12:53:27.961158+00', 'toast', 'planned', 'immediate', 'mac');
INSERT INTO public.timeline VALUES (5, '01a2cc29-98f3-7f07-ba50-8810ad079aad', 'lovelace', '2026-12-31 12:53:28.021273+00', 'email', 'sent', 'accepted', NULL);
INSERT INTO public.timeline VALUES (6, '01a2cc29-9906-7963-87c8-2eda77094aaa', 'lovelace', '2026-12-31 12:53:28.012598+00', 'toast', 'dispatched', NULL, 'mac');
INSERT INTO public.timeline VALUES (7, '01a2cc29-9906-7963-87c8-2eda77094aaa', 'lovelace', '2026-12-31 12:53:28.081957+00', 'toast', 'displayed', NULL, 'mac');
INSERT INTO public.timeline VALUES (8, '01a2cc29-99f5-76ac-8580-2df01a369dfc', NULL, '2026-12-31 12:53:28.180651+00', NULL, 'waiting', 'scheduled', 'until 2026-12-31 13:53 UTC');
INSERT INTO public.timeline VALUES (9, '01a2cc29-99dc-7f53-9701-d690f38519a4', 'lovelace', '2026-12-31 12:53:28.174401+00', 'inbox', 'added', 'type_default', NULL);
INSERT INTO public.timeline VALUES (10, '01a2cc29-99dc-7f53-9701-d690f38519a4', 'lovelace', '2026-12-31 12:53:28.174401+00', 'email', 'planned', 'immediate', 'immediate:01a2cc29-99dc-7f53-9701-d690f38519a4:lovelace');
INSERT INTO public.timeline VALUES (11, '01a2cc29-99ea-702f-894d-ab46eaad7552', 'lovelace', '2026-12-31 12:53:28.174401+00', 'inbox', 'added', 'user_choice', NULL);
INSERT INTO public.timeline VALUES (12, '01a2cc29-99ea-702f-894d-ab46eaad7552', 'lovelace', '2026-12-31 12:53:28.174401+00', 'email', 'planned', 'daily', 'daily:lovelace:2027-01-01');
INSERT INTO public.timeline VALUES (13, '01a2cc29-99dc-7f53-9701-d690f38519a4', 'lovelace', '2026-12-31 12:53:28.237909+00', 'email', 'attempt_failed', 'temporary_refusal', 'The SMTP server refused the recipient: 451 4.3.0 Try again later');
INSERT INTO public.type_versions VALUES ('01a2cc29-9887-7969-abbf-6042c1853706', '{"name":null,"category":null,"description":null,"listed":true,"offer_mute":false,"templates":{"en":{"title":"{{ who }} replied","body":"Hi {{ user.name }}"}},"format":"text","layout":null,"transactional":false,"email":true,"inbox":true,"default_mode":"immediate","mandatory":false,"urgent":false,"access_url":null,"route":null,"actions":[],"max_snoozes":null,"acknowledge":null,"group_window":null,"public_data":[],"sample":null}');
INSERT INTO public.type_versions VALUES ('01a2cc29-988f-756b-b1a3-5cf03782fa1b', '{"name":null,"category":null,"description":null,"listed":true,"offer_mute":false,"templates":{"en":{"title":"{{ who }} replied","body":"Hi {{ user.name }}"}},"format":"text","layout":null,"transactional":false,"email":true,"inbox":true,"default_mode":"daily","mandatory":false,"urgent":false,"access_url":null,"route":null,"actions":[],"max_snoozes":null,"acknowledge":null,"group_window":null,"public_data":[],"sample":null}');
INSERT INTO public.type_versions VALUES ('01a2cc29-9894-7d47-832a-af59bee21d36', '{"name":null,"category":null,"description":null,"listed":true,"offer_mute":false,"templates":{"en":{"title":"{{ who }} replied","body":"Hi {{ user.name }}"}},"format":"text","layout":null,"transactional":false,"email":true,"inbox":true,"default_mode":"immediate","mandatory":false,"urgent":false,"access_url":null,"route":[{"channel":"toast","after":"PT0S","unless":null}],"actions":[],"max_snoozes":null,"acknowledge":null,"group_window":null,"public_data":[],"sample":null}');
INSERT INTO public.types VALUES ('comment', '01a2cc29-9887-7969-abbf-6042c1853706', '{}', false);
INSERT INTO public.types VALUES ('news', '01a2cc29-988f-756b-b1a3-5cf03782fa1b', '{}', false);
INSERT INTO public.types VALUES ('urgent', '01a2cc29-9894-7d47-832a-af59bee21d36', '{}', false);
INSERT INTO public.users VALUES ('lovelace', 'b96004e9-4350-4cc2-b775-ff4cae7790f1', 'countess@example.org', 'Augusta King', NULL, NULL, NULL, NULL, '2026-12-31 12:53:27.834187+00', 'b42b8d87-e919-2960-a502-9e0574f47883', '{}', NULL);
INSERT INTO public.webhook_endpoints VALUES ('01a2cc29-98db-7b07-8f56-8d323e1e2f04', 'sealed:bf54e4a6:gAAAAABrNlBHaN5KeJ3dnm8X4cKuVnNpkVQTw_hLv8S-WbThnFfSaVB9a7QuTlyfme0rf9NGWXLXaBVeI7a6QEA2yEYOK0PphpKiUek-IvUB8p-BO90JnP8=', 'sealed:bf54e4a6:gAAAAABrNlBH4MBtKnQNE-9hu4rlNSaKI66omyWYFaMiP6Xpm1TBQsPqP8qwZMnzzmZQbqxgNaOcx_gwusAlWb0ylKKi2sblcteDbmKO17G0joWBzG14KdbUbdash_cUI7zNYHyshmyj4RRSwWs5SnctrKsAttjGcg==', '{displayed}', '', true, NULL, '2026-12-31 12:53:27.89943+00', NULL);
INSERT INTO public.webhook_messages VALUES ('01a2cc29-9997-7740-95dc-9f46e7405056', '01a2cc29-98db-7b07-8f56-8d323e1e2f04', NULL, '01a2cc29-98db-7b07-8f56-8d323e1e2f04', 'toast.displayed', '{"type":"toast.displayed","timestamp":"2026-12-31T12:53:28.081957Z","data":{"uuid":"01a2cc29-9925-781c-9855-9e80f7193325","kind":"event","host_id":1,"hardware_uuid":"uuid-mac","user":"lovelace","notification_id":"01a2cc29-9906-7963-87c8-2eda77094aaa","execution_id":"9e9f873a-f0de-4c06-a316-a8b375f4da28"}}', 'delivered', 0, '[{"at": "2026-12-31T12:53:28.111683Z", "error": null, "status_code": 204, "milliseconds": 2}]', NULL, '2026-12-31 12:53:28.081957+00', NULL);
INSERT INTO public.webhook_messages VALUES ('01a2cc29-99d1-7a2e-a758-2eac466d6dee', '01a2cc29-98db-7b07-8f56-8d323e1e2f04', NULL, '01a2cc29-98db-7b07-8f56-8d323e1e2f04', 'webhook.test', '{"type":"webhook.test","timestamp":"2026-12-31T12:53:28.144717Z","data":{"endpoint_id":"01a2cc29-98db-7b07-8f56-8d323e1e2f04"}}', 'pending', 1, '[{"at": "2026-12-31T12:53:28.160811Z", "error": null, "status_code": 503, "milliseconds": 1}]', '2026-12-31 12:53:33.162155+00', '2026-12-31 12:53:28.144717+00', NULL);
SELECT pg_catalog.setval('public.audit_log_id_seq', 5, true);
SELECT pg_catalog.setval('public.delivery_counts_id_seq', 2, true);
SELECT pg_catalog.setval('public.end_user_notifications_id_seq', 2, true);
SELECT pg_catalog.setval('public.host_activities_id_seq', 2, true);
SELECT pg_catalog.setval('public.hosts_id_seq', 1, true);
SELECT pg_catalog.setval('public.timeline_id_seq', 13, true);
SELECT pg_catalog.setval('public.wakeups_id_seq', 15, true);
ALTER TABLE ONLY public.access_failures
    ADD CONSTRAINT access_failures_pkey PRIMARY KEY (type);
ALTER TABLE ONLY public.address_misses
    ADD CONSTRAINT address_misses_pkey PRIMARY KEY (user_id, channel);
ALTER TABLE ONLY public.addresses
    ADD CONSTRAINT addresses_pkey PRIMARY KEY (user_id, channel, address);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.amendments
    ADD CONSTRAINT amendments_pkey PRIMARY KEY (delivery_id);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_digest_key UNIQUE (digest);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.attachments
    ADD CONSTRAINT attachments_pkey PRIMARY KEY (notification_id, number);
ALTER TABLE ONLY public.audience_pages
    ADD CONSTRAINT audience_pages_pkey PRIMARY KEY (notification_id, last_user);
ALTER TABLE ONLY public.audit_log
    ADD CONSTRAINT audit_log_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.brands
    ADD CONSTRAINT brands_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.channel_subscriptions
    ADD CONSTRAINT channel_subscriptions_digest_key UNIQUE (digest);
ALTER TABLE ONLY public.channel_subscriptions
    ADD CONSTRAINT channel_subscriptions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.channel_usage
    ADD CONSTRAINT channel_usage_pkey PRIMARY KEY (channel);
ALTER TABLE ONLY public.console_sessions
    ADD CONSTRAINT console_sessions_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.deleted_users
    ADD CONSTRAINT deleted_users_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_key_key UNIQUE (key);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.delivery_counts
    ADD CONSTRAINT delivery_counts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.delivery_reports
    ADD CONSTRAINT delivery_reports_pkey PRIMARY KEY (delivery_id, kind);
ALTER TABLE ONLY public.digests
    ADD CONSTRAINT digests_key_key UNIQUE (key);
ALTER TABLE ONLY public.digests
    ADD CONSTRAINT digests_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.email_items
    ADD CONSTRAINT email_items_pkey PRIMARY KEY (notification_id, user_id, number);
ALTER TABLE ONLY public.end_user_notifications
    ADD CONSTRAINT end_user_notifications_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.end_user_notifications
    ADD CONSTRAINT end_user_notifications_uuid_key UNIQUE (uuid);
ALTER TABLE ONLY public.exclusions
    ADD CONSTRAINT exclusions_pkey PRIMARY KEY (notification_id, user_id);
ALTER TABLE ONLY public.fleet_connection
    ADD CONSTRAINT fleet_connection_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.fleet_scripts
    ADD CONSTRAINT fleet_scripts_pkey PRIMARY KEY (execution_id);
ALTER TABLE ONLY public.general_preferences
    ADD CONSTRAINT general_preferences_pkey PRIMARY KEY (user_id, tenant);
ALTER TABLE ONLY public.guests
    ADD CONSTRAINT guests_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.hidden_contents
    ADD CONSTRAINT hidden_contents_pkey PRIMARY KEY (notification_id);
ALTER TABLE ONLY public.host_activities
    ADD CONSTRAINT host_activities_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_fleet_id_key UNIQUE (fleet_id);
ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_node_key_digest_key UNIQUE (node_key_digest);
ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_previous_token_key UNIQUE (previous_token);
ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_token_key UNIQUE (token);
ALTER TABLE ONLY public.kept_secrets
    ADD CONSTRAINT kept_secrets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.layout_versions
    ADD CONSTRAINT layout_versions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.layouts
    ADD CONSTRAINT layouts_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.mutes
    ADD CONSTRAINT mutes_pkey PRIMARY KEY (topic, user_id, tenant);
ALTER TABLE ONLY public.notifications
    ADD CONSTRAINT notifications_idempotency_key_key UNIQUE (idempotency_key);
ALTER TABLE ONLY public.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.preferences
    ADD CONSTRAINT preferences_pkey PRIMARY KEY (user_id, type, tenant);
ALTER TABLE ONLY public.providers
    ADD CONSTRAINT providers_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (notification_id, user_id);
ALTER TABLE ONLY public.recipient_data
    ADD CONSTRAINT recipient_data_pkey PRIMARY KEY (notification_id, user_id);
ALTER TABLE ONLY public.script_executions
    ADD CONSTRAINT script_executions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.subscriptions
    ADD CONSTRAINT subscriptions_pkey PRIMARY KEY (topic, user_id);
ALTER TABLE ONLY public.suppressions
    ADD CONSTRAINT suppressions_pkey PRIMARY KEY (address, channel);
ALTER TABLE ONLY public.tenant_policies
    ADD CONSTRAINT tenant_policies_pkey PRIMARY KEY (tenant, type);
ALTER TABLE ONLY public.tenants
    ADD CONSTRAINT tenants_handle_key UNIQUE (handle);
ALTER TABLE ONLY public.tenants
    ADD CONSTRAINT tenants_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.timeline
    ADD CONSTRAINT timeline_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.topic_names
    ADD CONSTRAINT topic_names_pkey PRIMARY KEY (topic);
ALTER TABLE ONLY public.type_versions
    ADD CONSTRAINT type_versions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.types
    ADD CONSTRAINT types_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_handle_key UNIQUE (handle);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.wakeups
    ADD CONSTRAINT wakeups_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook_endpoints
    ADD CONSTRAINT webhook_endpoints_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.webhook_messages
    ADD CONSTRAINT webhook_messages_pkey PRIMARY KEY (id);
CREATE INDEX activities_by_host ON public.host_activities USING btree (host_id, id);
CREATE INDEX amendments_due ON public.amendments USING btree (channel, removes, due_at);
CREATE INDEX audit_log_by_action ON public.audit_log USING btree (action, id);
CREATE INDEX audit_log_by_key ON public.audit_log USING btree (key_id, id);
CREATE INDEX audit_log_by_subject ON public.audit_log USING btree (subject, id);
CREATE INDEX channel_subscriptions_by_tenant ON public.channel_subscriptions USING gin (tenants);
CREATE INDEX channel_subscriptions_by_user ON public.channel_subscriptions USING btree (user_id);
CREATE INDEX deliveries_amendable ON public.deliveries USING btree (notification_id, user_id) WHERE amendable;
CREATE INDEX deliveries_by_batch ON public.deliveries USING btree (batch) WHERE (batch IS NOT NULL);
CREATE INDEX deliveries_by_provider_id ON public.deliveries USING btree (provider_id) WHERE (provider_id IS NOT NULL);
CREATE INDEX deliveries_by_status ON public.deliveries USING btree (status, id);
CREATE INDEX deliveries_by_tenant ON public.deliveries USING btree (tenant, id) WHERE (tenant IS NOT NULL);
CREATE INDEX deliveries_by_user ON public.deliveries USING btree (user_id, id);
CREATE INDEX deliveries_due ON public.deliveries USING btree (runner_id, channel, next_attempt_at) WHERE (runner_id IS NOT NULL);
CREATE INDEX deliveries_holding_content ON public.deliveries USING btree (notification_id) WHERE (transactional AND (runner IS NOT NULL));
CREATE INDEX deliveries_in_lane ON public.deliveries USING btree (channel, rank, share, next_attempt_at) WHERE ((runner)::text <> 'provider'::text);
CREATE UNIQUE INDEX deliveries_open_group ON public.deliveries USING btree (user_id, open_group) WHERE (open_group IS NOT NULL);
CREATE INDEX deliveries_resuming ON public.deliveries USING btree (id) WHERE (((status)::text = 'failed'::text) AND (runner IS NOT NULL));
CREATE INDEX deliveries_unsent_by_user ON public.deliveries USING btree (user_id, status, id) WHERE ((status)::text = ANY ((ARRAY['failed'::character varying, 'skipped'::character varying])::text[]));
CREATE INDEX delivery_counts_by_state ON public.delivery_counts USING btree (state, hour);
CREATE INDEX digests_by_tenant ON public.digests USING btree (tenant, id) WHERE (tenant IS NOT NULL);
CREATE INDEX digests_by_user ON public.digests USING btree (user_id);
CREATE INDEX digests_waiting ON public.digests USING btree (due_at) WHERE (claimed_at IS NULL);
CREATE INDEX email_items_by_delivery ON public.email_items USING btree (delivery_id) WHERE (delivery_id IS NOT NULL);
CREATE INDEX email_items_by_digest ON public.email_items USING btree (digest_id) WHERE (digest_id IS NOT NULL);
CREATE INDEX executions_by_toast ON public.script_executions USING btree (toast_uuid);
CREATE INDEX fleet_scripts_by_host ON public.fleet_scripts USING btree (fleet_host_id);
CREATE INDEX general_preferences_by_tenant ON public.general_preferences USING btree (tenant) WHERE (tenant <> ''::text);
CREATE INDEX guests_by_email ON public.guests USING btree (substr((lower((email)::text) COLLATE "C"), 1, 255));
CREATE INDEX guests_by_event ON public.guests USING btree (notification_id);
CREATE INDEX hosts_by_hardware ON public.hosts USING btree (substr((lower((hardware_uuid)::text) COLLATE "C"), 1, 255));
CREATE INDEX hosts_by_identity ON public.hosts USING btree (identity);
CREATE INDEX hosts_by_name ON public.hosts USING btree (substr((lower((hostname)::text) COLLATE "C"), 1, 255));
CREATE INDEX hosts_by_old_key ON public.hosts USING gin (old_key_digests);
CREATE INDEX hosts_by_owner ON public.hosts USING btree (owner);
CREATE INDEX hosts_by_serial ON public.hosts USING btree (substr((lower((hardware_serial)::text) COLLATE "C"), 1, 255));
CREATE INDEX hosts_in_conflict ON public.hosts USING btree (id) WHERE (conflict IS NOT NULL);
CREATE INDEX mutes_by_tenant ON public.mutes USING btree (tenant) WHERE (tenant <> ''::text);
CREATE INDEX mutes_by_user ON public.mutes USING btree (user_id, topic);
CREATE INDEX notifications_by_actor ON public.notifications USING btree (actor, id) WHERE (actor IS NOT NULL);
CREATE INDEX notifications_by_group ON public.notifications USING btree (group_key, id) WHERE (group_key IS NOT NULL);
CREATE INDEX notifications_by_layout ON public.notifications USING btree (layout_id) WHERE (layout_id IS NOT NULL);
CREATE INDEX notifications_by_tenant ON public.notifications USING btree (tenant, id) WHERE (tenant IS NOT NULL);
CREATE INDEX notifications_by_topic ON public.notifications USING gin (topics) WHERE (topics <> '{}'::text[]);
CREATE INDEX notifications_by_type ON public.notifications USING btree (type, id);
CREATE INDEX notifications_by_version ON public.notifications USING btree (version_id);
CREATE INDEX notifications_in_lane ON public.notifications USING btree (type, starts_at) WHERE ((step = 0) AND (NOT alone));
CREATE INDEX notifications_unrouted ON public.notifications USING btree (COALESCE(step_due_at, starts_at)) WHERE (step IS NOT NULL);
CREATE INDEX notifications_withdrawn ON public.notifications USING btree (id) WHERE (withdrawn_at IS NOT NULL);
CREATE UNIQUE INDEX one_script_at_a_time ON public.script_executions USING btree (host_id) WHERE (finished_at IS NULL);
CREATE INDEX preferences_by_tenant ON public.preferences USING btree (tenant) WHERE (tenant <> ''::text);
CREATE INDEX receipts_acted ON public.receipts USING btree (notification_id, user_id) WHERE (acted_at IS NOT NULL);
CREATE INDEX receipts_archived ON public.receipts USING btree (user_id, inbox_at, notification_id, type, tenant) WHERE (archived_at IS NOT NULL);
CREATE INDEX receipts_by_item ON public.receipts USING btree (item_id, inbox_at) WHERE (item_id IS NOT NULL);
CREATE INDEX receipts_by_user ON public.receipts USING btree (user_id, inbox_at, notification_id, type, tenant);
CREATE INDEX receipts_only_seen ON public.receipts USING btree (notification_id, user_id) WHERE ((seen_at IS NOT NULL) AND (acted_at IS NULL));
CREATE INDEX receipts_snoozed ON public.receipts USING btree (notification_id, snoozed_until) WHERE ((snoozed_until IS NOT NULL) AND (left_out IS NULL));
CREATE INDEX receipts_unread ON public.receipts USING btree (user_id, inbox_at, notification_id, type, tenant) WHERE ((inbox_at IS NOT NULL) AND (read_at IS NULL) AND (archived_at IS NULL));
CREATE INDEX recipient_data_by_user ON public.recipient_data USING btree (user_id);
CREATE INDEX subscriptions_by_user ON public.subscriptions USING btree (user_id);
CREATE INDEX suppressions_by_mark ON public.suppressions USING btree (md5(address));
CREATE INDEX tenants_by_layout ON public.tenants USING btree (layout, id) WHERE (layout IS NOT NULL);
CREATE INDEX tenants_by_name ON public.tenants USING btree (substr((lower((name)::text) COLLATE "C"), 1, 255));
CREATE INDEX tenants_deleted ON public.tenants USING btree (id) WHERE deleted;
CREATE INDEX timeline_by_event ON public.timeline USING btree (notification_id, user_id, id);
CREATE INDEX timeline_by_user ON public.timeline USING btree (user_id, notification_id);
CREATE INDEX toasts_by_event ON public.end_user_notifications USING btree (notification_id, user_id) WHERE (notification_id IS NOT NULL);
CREATE INDEX toasts_by_host ON public.end_user_notifications USING btree (host_id, id);
CREATE INDEX toasts_by_kind ON public.end_user_notifications USING btree (kind, id);
CREATE INDEX toasts_by_status ON public.end_user_notifications USING btree (status, id);
CREATE INDEX toasts_in_line ON public.end_user_notifications USING btree (host_id, id) WHERE ((status)::text = 'pending'::text);
CREATE UNIQUE INDEX toasts_undelivered ON public.end_user_notifications USING btree (user_id, notification_id, host_id) WHERE ((notification_id IS NOT NULL) AND ((status)::text = ANY ((ARRAY['pending'::character varying, 'dispatched'::character varying])::text[])));
CREATE INDEX users_by_email ON public.users USING btree (substr((lower((email)::text) COLLATE "C"), 1, 255));
CREATE INDEX users_by_folded_id ON public.users USING btree (substr((lower((id COLLATE "default")) COLLATE "C"), 1, 255)) WHERE (id <> lower((id COLLATE "default")));
CREATE INDEX users_by_last_name ON public.users USING btree (substr((lower(split_part((name)::text, ' '::text, '-1'::integer)) COLLATE "C"), 1, 255)) WHERE ((name)::text ~ ' '::text);
CREATE UNIQUE INDEX users_by_link_handle ON public.users USING btree (link_handle) WHERE (link_handle IS NOT NULL);
CREATE INDEX users_by_name ON public.users USING btree (substr((lower((name)::text) COLLATE "C"), 1, 255));
CREATE INDEX users_by_second_name ON public.users USING btree (substr((lower(substr((name)::text, (strpos((name)::text, ' '::text) + 1))) COLLATE "C"), 1, 255)) WHERE ((name)::text ~ ' .* '::text);
CREATE INDEX wakeups_by_queue ON public.wakeups USING btree (queue, rank, due_at);
CREATE INDEX wakeups_spare ON public.wakeups USING btree (argument) WHERE (rank = 2);
CREATE INDEX webhook_messages_by_endpoint ON public.webhook_messages USING btree (endpoint_id, id);
CREATE INDEX webhook_messages_by_tenant ON public.webhook_messages USING btree (tenant, id) WHERE (tenant IS NOT NULL);
CREATE INDEX webhook_messages_due ON public.webhook_messages USING btree (runner_id, next_attempt_at) WHERE ((status)::text = 'pending'::text);
CREATE TRIGGER count_on_delete AFTER DELETE ON public.deliveries REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION public.count_deliveries_on_delete();
CREATE TRIGGER count_on_insert AFTER INSERT ON public.deliveries REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.count_deliveries_on_insert();
CREATE TRIGGER count_on_update AFTER UPDATE ON public.deliveries REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.count_deliveries_on_update();
CREATE TRIGGER link_handle_of_new_address BEFORE UPDATE OF email ON public.users FOR EACH ROW WHEN ((lower((old.email)::text) IS DISTINCT FROM lower((new.email)::text))) EXECUTE FUNCTION public.derive_link_handle();
CREATE TRIGGER link_handle_of_new_user BEFORE INSERT ON public.users FOR EACH ROW EXECUTE FUNCTION public.derive_link_handle();
CREATE TRIGGER lookups_of_old_email AFTER UPDATE OF email ON public.users FOR EACH ROW WHEN ((lower((old.email)::text) IS DISTINCT FROM lower((new.email)::text))) EXECUTE FUNCTION public.forget_lookups();
CREATE TRIGGER note_deleted_user AFTER DELETE ON public.users FOR EACH ROW EXECUTE FUNCTION public.note_deleted_user();
ALTER TABLE ONLY public.address_misses
    ADD CONSTRAINT address_misses_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.addresses
    ADD CONSTRAINT addresses_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.amendments
    ADD CONSTRAINT amendments_delivery_id_fkey FOREIGN KEY (delivery_id) REFERENCES public.deliveries(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.attachments
    ADD CONSTRAINT attachments_notification_id_fkey FOREIGN KEY (notification_id) REFERENCES public.notifications(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.audience_pages
    ADD CONSTRAINT audience_pages_notification_id_fkey FOREIGN KEY (notification_id) REFERENCES public.notifications(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.channel_subscriptions
    ADD CONSTRAINT channel_subscriptions_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.console_sessions
    ADD CONSTRAINT console_sessions_key_id_fkey FOREIGN KEY (key_id) REFERENCES public.api_keys(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.delivery_reports
    ADD CONSTRAINT delivery_reports_delivery_id_fkey FOREIGN KEY (delivery_id) REFERENCES public.deliveries(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.end_user_notifications
    ADD CONSTRAINT end_user_notifications_host_id_fkey FOREIGN KEY (host_id) REFERENCES public.hosts(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.exclusions
    ADD CONSTRAINT exclusions_notification_id_fkey FOREIGN KEY (notification_id) REFERENCES public.notifications(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.general_preferences
    ADD CONSTRAINT general_preferences_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.hidden_contents
    ADD CONSTRAINT hidden_contents_notification_id_fkey FOREIGN KEY (notification_id) REFERENCES public.notifications(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.host_activities
    ADD CONSTRAINT host_activities_host_id_fkey FOREIGN KEY (host_id) REFERENCES public.hosts(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_owner_fkey FOREIGN KEY (owner) REFERENCES public.users(id) ON DELETE SET NULL;
ALTER TABLE ONLY public.layouts
    ADD CONSTRAINT layouts_version_id_fkey FOREIGN KEY (version_id) REFERENCES public.layout_versions(id);
ALTER TABLE ONLY public.mutes
    ADD CONSTRAINT mutes_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.notifications
    ADD CONSTRAINT notifications_layout_id_fkey FOREIGN KEY (layout_id) REFERENCES public.layout_versions(id);
ALTER TABLE ONLY public.notifications
    ADD CONSTRAINT notifications_type_fkey FOREIGN KEY (type) REFERENCES public.types(key);
ALTER TABLE ONLY public.notifications
    ADD CONSTRAINT notifications_version_id_fkey FOREIGN KEY (version_id) REFERENCES public.type_versions(id);
ALTER TABLE ONLY public.preferences
    ADD CONSTRAINT preferences_type_fkey FOREIGN KEY (type) REFERENCES public.types(key);
ALTER TABLE ONLY public.preferences
    ADD CONSTRAINT preferences_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.script_executions
    ADD CONSTRAINT script_executions_toast_uuid_fkey FOREIGN KEY (toast_uuid) REFERENCES public.end_user_notifications(uuid) ON DELETE CASCADE;
ALTER TABLE ONLY public.subscriptions
    ADD CONSTRAINT subscriptions_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tenant_policies
    ADD CONSTRAINT tenant_policies_tenant_fkey FOREIGN KEY (tenant) REFERENCES public.tenants(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tenant_policies
    ADD CONSTRAINT tenant_policies_type_fkey FOREIGN KEY (type) REFERENCES public.types(key);
ALTER TABLE ONLY public.types
    ADD CONSTRAINT types_version_id_fkey FOREIGN KEY (version_id) REFERENCES public.type_versions(id);
ALTER TABLE ONLY public.webhook_messages
    ADD CONSTRAINT webhook_messages_endpoint_id_fkey FOREIGN KEY (endpoint_id) REFERENCES public.webhook_endpoints(id) ON DELETE CASCADE;
