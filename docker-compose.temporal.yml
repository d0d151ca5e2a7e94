# A Temporal cluster on PostgreSQL, with its web UI. docs/docker.md says how to run it.
name: tocsin

x-database-password: &database-password ${TEMPORAL_DATABASE_PASSWORD:?run deploy/make-env.sh}

services:
  temporal-database:
    image: postgres:16.11
    restart: unless-stopped
    shm_size: 256mb
    # Each of the server's four services keeps its own pools of connections.
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: *database-password
    volumes:
      - temporal-database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while the image sets up a new volume, its server answers on the socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=temporal]
      interval: 5s
      retries: 30

  temporal-schema:
    image: temporalio/admin-tools:1.32.0
    restart: "no"
    depends_on:
      temporal-database: {condition: service_healthy}
    environment:
      SQL_HOST: temporal-database
      SQL_USER: temporal
      SQL_PASSWORD: *database-password
    volumes:
      - ./deploy/temporal/schema.sh:/scripts/schema.sh:ro
    entrypoint: [/bin/sh, /scripts/schema.sh]

  temporal:
    image: temporalio/server:1.32.0
    restart: unless-stopped
    depends_on:
      temporal-schema: {condition: service_completed_successfully}
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: temporal-database
      POSTGRES_USER: temporal
      POSTGRES_PWD: *database-password
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/config/dynamicconfig/tocsin.yaml
      # Stored at the first start: a later value is ignored.
      NUM_HISTORY_SHARDS: ${TEMPORAL_HISTORY_SHARDS:-128}
    volumes:
      - ./deploy/temporal/dynamic-config.yaml:/etc/temporal/config/dynamicconfig/tocsin.yaml:ro
    ports:
      - 127.0.0.1:7233:7233
    healthcheck:
      test: [CMD, nc, -z, localhost, "7233"]
      interval: 5s
      retries: 30

  temporal-namespace:
    image: temporalio/admin-tools:1.32.0
    restart: "no"
    depends_on:
      temporal: {condition: service_healthy}
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: default
      RETENTION: ${TEMPORAL_RETENTION:-72h}
    volumes:
      - ./deploy/temporal/namespace.sh:/scripts/namespace.sh:ro
    entrypoint: [/bin/sh, /scripts/namespace.sh]

  temporal-ui:
    image: temporalio/ui:2.54.1
    restart: unless-stopped
    depends_on:
      temporal: {condition: service_healthy}
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_CORS_ORIGINS: http://localhost:8080
    ports:
      - 127.0.0.1:8080:8080
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "8080"]
      interval: 10s

volumes:
  temporal-database:
