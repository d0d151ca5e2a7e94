# Tocsin with its database, on the Temporal cluster of docker-compose.temporal.yml.
# docs/docker.md says how to run it.
name: tocsin

include:
  - docker-compose.temporal.yml

x-tocsin: &tocsin
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Long enough to finish the sends that are in flight.
  stop_grace_period: 45s
  # It passes on each channel's settings. Slack's are TOCSIN_SLACK_URL, and
  # TOCSIN_SLACK_SIGNING_SECRET or TOCSIN_SLACK_APP_TOKEN.
  env_file:
    - {path: .env, required: false}
  environment:
    TOCSIN_DATABASE_URL: postgresql://tocsin:${DATABASE_PASSWORD:?run deploy/make-env.sh}@database/tocsin
    TOCSIN_SECRET: ${TOCSIN_SECRET:?run deploy/make-env.sh}
    TOCSIN_PUBLIC_URL: ${TOCSIN_PUBLIC_URL:?set it in .env}
    TOCSIN_EMAIL_URL: ${TOCSIN_EMAIL_URL:?set it in .env}
    TOCSIN_EMAIL_FROM: ${TOCSIN_EMAIL_FROM:?set it in .env}
    TOCSIN_SMS_URL: ${TOCSIN_SMS_URL:-}
    TOCSIN_SMS_DAILY_CAP: ${TOCSIN_SMS_DAILY_CAP:-}
    # Only for a browser whose push service is not one of the usual four.
    TOCSIN_PUSH_HOSTS: ${TOCSIN_PUSH_HOSTS:-}
    # It takes no key, so it is not published. Prometheus scrapes it inside the network.
    TOCSIN_METRICS_HOST: 0.0.0.0
    TOCSIN_METRICS_PORT: "9464"
    TEMPORAL_ADDRESS: temporal:7233
    # It is in .env too, but Tocsin has no business with Temporal's database.
    TEMPORAL_DATABASE_PASSWORD: ""

x-prepared: &prepared
  migrate: {condition: service_completed_successfully}
  temporal-namespace: {condition: service_completed_successfully}

services:
  database:
    image: postgres:16.11
    restart: unless-stopped
    shm_size: 512mb
    command: [postgres, -c, max_connections=200, -c, shared_buffers=256MB, -c, max_wal_size=2GB]
    environment:
      POSTGRES_USER: tocsin
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?run deploy/make-env.sh}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while the image sets up a new volume, its server answers on the socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tocsin]
      interval: 5s
      retries: 30

  migrate:
    <<: *tocsin
    command: [tocsin, migrate]
    restart: "no"
    depends_on:
      database: {condition: service_healthy}

  api:
    <<: *tocsin
    command: [tocsin, serve, --host, 0.0.0.0, --port, "8000"]
    restart: unless-stopped
    depends_on: *prepared
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *tocsin
    command: [tocsin, worker]
    restart: unless-stopped
    depends_on: *prepared
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9464/metrics')"]
      interval: 10s
      timeout: 10s
      start_period: 30s

volumes:
  database:
