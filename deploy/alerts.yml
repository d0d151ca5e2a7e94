# Example alerts for Prometheus. docs/monitoring.md says what to do about each.
# Every API process reports the same gauges, hence max() and min().
# Scrape each process at its TOCSIN_METRICS_PORT, which answers while PostgreSQL is down.
groups:
  - name: tocsin
    rules:
      - alert: TocsinEventsAreNotRouted
        expr: max(tocsin_event_oldest_unrouted_seconds) > 900
        for: 5m
        labels: {severity: page}
        annotations:
          summary: An event has been due for {{ $value | humanizeDuration }} and has not reached everyone.

      # Longer than the six minutes for which a single failure can show.
      - alert: TocsinAccessCheckFails
        expr: max by (type) (tocsin_access_check_failing) == 1
        for: 10m
        labels: {severity: page}
        annotations:
          summary: The access check of {{ $labels.type }} fails, so its events wait. `tocsin doctor` shows the cause.

      - alert: TocsinMessagesAreLate
        expr: max(tocsin_email_oldest_due_seconds) > 900
        for: 5m
        labels: {severity: page}
        annotations:
          summary: An email or another channel's message has been due for {{ $value | humanizeDuration }}.

      - alert: TocsinDigestsAreOverdue
        expr: max(tocsin_digests_overdue) > 0
        for: 15m
        labels: {severity: page}
        annotations:
          summary: "{{ $value }} digests are more than 15 minutes late."

      - alert: TocsinProviderIsHeld
        expr: max by (provider) (tocsin_provider_held) == 1
        for: 5m
        labels: {severity: page}
        annotations:
          summary: The provider {{ $labels.provider }} is failing, and is held. `tocsin doctor` shows its error.

      - alert: TocsinFleetFails
        expr: max(tocsin_fleet_held) + max(tocsin_fleet_sync_failing) + max(tocsin_fleet_scripts_refused) > 0
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: Fleet is down or refuses Tocsin, so toasts wait. `tocsin doctor` shows the cause.

      - alert: TocsinWorkflowsDoNotStart
        expr: max(min_over_time(tocsin_wakeups_unstarted[15m])) > 10
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Accepted work does not reach Temporal. It is down, or no worker runs.

      - alert: TocsinDatabaseIsDown
        expr: min(tocsin_database_up) == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: The API cannot use PostgreSQL, and accepts no events.

      - alert: TocsinIsNotScraped
        expr: absent(tocsin_database_up)
        for: 5m
        labels: {severity: page}
        annotations:
          summary: No API process gives metrics, so the other alerts cannot fire. On the public port, PostgreSQL may be down.

      - alert: TocsinStepsFail
        expr: sum by (step) (rate(tocsin_step_faults_total[5m])) > 0
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: The step {{ $labels.step }} keeps failing. The workers' logs have the cause.

      - alert: TocsinMessagesFail
        expr: >
          sum by (channel) (rate(tocsin_email_outcomes_total{status="failed"}[30m]))
          / sum by (channel) (rate(tocsin_email_outcomes_total{status=~"sent|failed"}[30m])) > 0.05
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value | humanizePercentage }} of messages by {{ $labels.channel }} fail."

      - alert: TocsinRequestsFail
        expr: >
          sum(rate(tocsin_request_seconds_count{status=~"5.."}[5m]))
          / sum(rate(tocsin_request_seconds_count[5m])) > 0.01
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests end in a server error."
