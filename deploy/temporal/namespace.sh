#!/bin/sh
# Creates TEMPORAL_NAMESPACE unless it exists. Tocsin's worker adds its own search attributes.
set -eu

patiently() {
    for _ in $(seq 60); do
        "$@" && return
        sleep 2
    done
    echo "Temporal at $TEMPORAL_ADDRESS did not get ready: $*" >&2
    exit 1
}

patiently temporal operator cluster health
temporal operator namespace describe --namespace "$TEMPORAL_NAMESPACE" ||
    temporal operator namespace create --namespace "$TEMPORAL_NAMESPACE" --retention "$RETENTION"
# A new namespace takes a few seconds to reach every service.
patiently temporal workflow count --namespace "$TEMPORAL_NAMESPACE"
