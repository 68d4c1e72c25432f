# Example Prometheus rules. docs/operations.md says what to do about each.
# They expect one shop, scraped under the job name `openrun`. Every instance reports the
# figures of the whole pipeline, so those are combined with max(), and counters with sum().
groups:
  - name: openrun-availability
    rules:
      - alert: OpenrunInstanceDown
        expr: up{job="openrun"} == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.instance }} does not answer scrapes.'

      - alert: OpenrunDatabaseUnreachable
        expr: openrun_dependency_up{dependency="database"} == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.instance }} gets no answer from MySQL, and cannot take orders.'

      - alert: OpenrunBrokerUnreachable
        expr: openrun_dependency_up{dependency="broker"} == 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.instance }} gets no answer from Kafka. Orders go on, and events wait.'

      - alert: OpenrunServerErrors
        expr: |
          sum(rate(openrun_http_request_seconds_count{route=~".* /v1/.*", status=~"5.."}[5m]))
            / sum(rate(openrun_http_request_seconds_count{route=~".* /v1/.*"}[5m])) > 0.01
        for: 5m
        labels: { severity: page }
        annotations:
          summary: '{{ $value | humanizePercentage }} of API requests fail.'

      - alert: OpenrunSlowOrders
        expr: |
          histogram_quantile(0.99,
            sum by (le) (rate(openrun_http_request_seconds_bucket{route="POST /v1/orders"}[5m]))) > 1
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: 'The slowest 1% of orders take {{ $value | humanizeDuration }} or more.'

      - alert: OpenrunPoolExhausted
        expr: sum by (instance, pool) (rate(openrun_pool_refusals_total[2m])) > 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: 'Work on {{ $labels.instance }} gets no connection from the {{ $labels.pool }} pool.'

  - name: openrun-pipeline
    rules:
      - alert: OpenrunOutboxStalled
        expr: max(openrun_outbox_oldest_seconds) > 60
        for: 2m
        labels: { severity: page }
        annotations:
          summary: 'An event has waited {{ $value | humanizeDuration }} in the outbox.'

      - alert: OpenrunLanesUnowned
        expr: min(openrun_relay_unowned_lanes) > 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: '{{ $value }} lanes of the outbox have no relay.'

      # Sends per unique event. A relay that sends and settles nothing divides by zero, which gives +Inf and fires.
      - alert: OpenrunRelayResending
        expr: sum(rate(openrun_relay_sends_total[5m])) / sum(rate(openrun_relay_settled_total[5m])) > 1.1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: 'Each event is sent {{ $value | humanize }} times.'

      - alert: OpenrunKeysHeld
        expr: max(openrun_outbox_held_keys) > 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: '{{ $value }} keys wait behind an event that Kafka refuses.'

      - alert: OpenrunConsumerBehind
        expr: max by (consumer) (openrun_consumer_lag) > 10000
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: 'The {{ $labels.consumer }} consumer is {{ $value }} messages behind.'

      - alert: OpenrunConsumerStopped
        expr: |
          max by (consumer) (min_over_time(openrun_consumer_lag[5m])) > 0
            unless sum by (consumer) (rate(openrun_consumer_events_total[5m])) > 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: 'The {{ $labels.consumer }} consumer has messages waiting and handles none.'

      - alert: OpenrunJobsOverdue
        expr: max by (kind) (openrun_jobs_oldest_due_seconds) > 120
        for: 5m
        labels: { severity: page }
        annotations:
          summary: 'A {{ $labels.kind }} job has waited {{ $value | humanizeDuration }} for a worker.'

      - alert: OpenrunJobsFailing
        expr: max by (kind) (openrun_jobs{state="FAILED"}) > 0
        for: 30m
        labels: { severity: ticket }
        annotations:
          summary: '{{ $value }} {{ $labels.kind }} jobs keep failing.'

      - alert: OpenrunWebhooksGivenUp
        expr: sum(increase(openrun_webhook_attempts_total{status="failed"}[15m])) > 0
        labels: { severity: ticket }
        annotations:
          summary: 'Webhook deliveries were given up, and wait to be replayed.'

      - alert: OpenrunDeadLetters
        expr: max by (kind) (openrun_jobs{state="DEAD_LETTER"}) > 0
        labels: { severity: ticket }
        annotations:
          summary: '{{ $value }} {{ $labels.kind }} jobs wait for a person to retry or discard them.'
