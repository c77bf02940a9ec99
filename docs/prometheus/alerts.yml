groups:
  - name: asobi
    rules:
      - alert: AsobiClientsNotReady
        # Longer than a new fleet of a few hundred takes to register.
        for: 10m
        expr: (asobi_ready + asobi_standby) / sum without (state) (asobi_connections) < 0.9
        labels: { severity: warning }
        annotations:
          summary: Fewer than 90% of the clients of {{ $labels.client }}{{ with $labels.server }} on {{ . }}{{ end }} are ready.
      - alert: AsobiClientsGaveUp
        expr: asobi_connections{state="failed"} > 0
        labels: { severity: critical }
        annotations:
          summary: Clients of {{ $labels.client }}{{ with $labels.server }} on {{ . }}{{ end }} have given up. Check their credentials.
      - alert: AsobiAcksStopped
        # A client rejoins a silent world, which resets the gauge, so look at its peak.
        for: 2m
        expr: max_over_time(asobi_ack_oldest_seconds[1m]) > 5
        labels: { severity: critical }
        annotations:
          summary: Input of {{ $labels.client }}{{ with $labels.server }} on {{ . }}{{ end }} goes unacknowledged.
      - alert: AsobiAcksSlow
        for: 5m
        expr: rate(asobi_ack_lag_seconds_sum[5m]) / rate(asobi_ack_lag_seconds_count[5m]) > 0.5
        labels: { severity: warning }
        annotations:
          summary: The mean ack lag of {{ $labels.client }}{{ with $labels.server }} on {{ . }}{{ end }} is over 500 ms.
      - alert: AsobiReconnectStorm
        expr: sum without (cause) (increase(asobi_reconnects_total[10m])) > 3 * sum without (state) (asobi_connections)
        labels: { severity: warning }
        annotations:
          summary: The clients of {{ $labels.client }}{{ with $labels.server }} on {{ . }}{{ end }} lost their sockets over three times each in ten minutes.
      - alert: AsobiEventsLost
        expr: increase(asobi_frames_dropped_total{reason=~"malformed|lane_full|view_full|rate_limited"}[5m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.client }}{{ with $labels.server }} on {{ . }}{{ end }} is losing frames: {{ $labels.reason }}."
      - alert: AsobiListenersFailing
        # A topic's first failure creates its series, and increase() misses what a new series starts with.
        for: 1m
        expr: >-
          sum without (outcome) (
            (asobi_listener_seconds_count{outcome="error"} unless asobi_listener_seconds_count{outcome="error"} offset 5m)
            or increase(asobi_listener_seconds_count{outcome="error"}[5m]))
          / sum without (outcome) (
            (asobi_listener_seconds_count unless asobi_listener_seconds_count offset 5m)
            or increase(asobi_listener_seconds_count[5m]))
          > 0.1
        labels: { severity: critical }
        annotations:
          summary: Over 10% of the calls for {{ $labels.topic }} fail in {{ $labels.client }}{{ with $labels.server }} on {{ . }}{{ end }}.
      - alert: AsobiBacklog
        for: 2m
        expr: asobi_events_waiting / sum without (state) (asobi_connections) > 50
        labels: { severity: warning }
        annotations:
          summary: Over 50 events wait for each client of {{ $labels.client }}{{ with $labels.server }} on {{ . }}{{ end }}.
      - alert: AsobiServerUnusable
        for: 2m
        expr: asobi_server_up == 0
        labels: { severity: critical }
        annotations:
          summary: The server{{ with $labels.server }} {{ . }}{{ end }} does not answer, or refuses the ops secret. Health says which.
