# docs/operations.md says what to do for each. Every API pod reports the same desk, hence the maxima.
groups:
  - name: leadline
    rules:
      - alert: LeadlineDown
        expr: absent(leadline_queue_workers{job="leadline"})
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No API pod reports, so signals may be out of reach and other alerts are silent
      - alert: LeadlineServerUnreachable
        expr: min by (namespace, dependency) (leadline_dependency_up{job="leadline"}) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Some pods get no answer from {{ $labels.dependency }}
      - alert: LeadlineNoWorkers
        expr: max by (namespace, stage) (leadline_queue_workers{job="leadline", stage!="ann-trainer-cuda"}) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Nothing serves the {{ $labels.stage }} queue
      - alert: LeadlineNoGpu
        expr: |
          max by (namespace) (leadline_queue_workers{job="leadline", stage="ann-trainer-cuda"}) == 0
          and max by (namespace) (leadline_queue_tasks{job="leadline", stage="ann-trainer-cuda"}) > 0
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: Work is waiting for a CUDA worker
      - alert: LeadlineQueueSlow
        expr: max by (namespace, stage) (leadline_queue_wait_seconds{job="leadline"}) > 1800
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A task has waited over 30 minutes on the {{ $labels.stage }} queue
      - alert: LeadlineTaskErrors
        expr: sum by (namespace, stage) (increase(leadline_tasks_total{job="leadline", outcome="error"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Tasks on the {{ $labels.stage }} queue are ending in errors
      - alert: LeadlineStrategyFailing
        expr: max by (namespace, strategy) (leadline_strategy_state{job="leadline", state=~"failed|broken"}) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Strategy {{ $labels.strategy }} cannot publish
      - alert: LeadlineSignalExpired
        expr: |
          max by (namespace, strategy) (leadline_signal_expired{job="leadline"}) == 1
          unless max by (namespace, strategy) (leadline_strategy_state{job="leadline", state="paused"}) == 1
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: The latest signal of {{ $labels.strategy }} has expired
      - alert: LeadlineFeedFailing
        expr: max by (namespace, feed) (leadline_feed_failing{job="leadline"}) == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The last fetch of feed {{ $labels.feed }} failed
      - alert: LeadlineFeedOverdue
        expr: max by (namespace, feed) (leadline_feed_overdue_seconds{job="leadline"}) > 1800
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A scheduled fetch of feed {{ $labels.feed }} has not started
      - alert: LeadlineFeedStale
        expr: max by (namespace, feed) (leadline_feed_stale_series{job="leadline"}) > 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: Feed {{ $labels.feed }} has stale series
      - alert: LeadlineDataQuarantined
        expr: max by (namespace, feed) (leadline_feed_quarantined{job="leadline"}) > 0
        labels: { severity: warning }
        annotations:
          summary: Feed {{ $labels.feed }} has data in quarantine
      - alert: LeadlineDeliveriesFailing
        expr: max by (namespace, webhook) (leadline_deliveries{job="leadline", state="retrying"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Webhook {{ $labels.webhook }} is not taking its events
      - alert: LeadlineDeliveriesAbandoned
        expr: |
          max by (namespace, webhook) (leadline_deliveries{job="leadline", state="failed"}) > 0
          or max by (namespace, webhook) (leadline_webhook_disabled{job="leadline"}) == 1
        labels: { severity: critical }
        annotations:
          summary: Webhook {{ $labels.webhook }} has events that will not be tried again
