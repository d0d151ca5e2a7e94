#!/bin/sh
# Creates or updates Temporal's two databases. Safe to repeat. The tool reads SQL_PASSWORD itself.
set -eu

prepare() {
    tool="temporal-sql-tool --plugin postgres12 --ep $SQL_HOST -p 5432 -u $SQL_USER --db $1"
    $tool create
    $tool setup-schema -v 0.0
    $tool update-schema -d "/etc/temporal/schema/postgresql/v12/$2/versioned"
}

prepare temporal temporal
prepare temporal_visibility visibility
