# The sheep are well and the wolves are not: each alert must fire for the wolves alone.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'asobi_ready{client="sheep"}', values: 100x20 }
      - { series: 'asobi_standby{client="sheep"}', values: 0x20 }
      - { series: 'asobi_ready{client="wolves"}', values: 50x20 }
      - { series: 'asobi_standby{client="wolves"}', values: 0x20 }
      - { series: 'asobi_connections{client="sheep",state="connected"}', values: 100x20 }
      - { series: 'asobi_connections{client="wolves",state="connected"}', values: 99x20 }
      - { series: 'asobi_connections{client="sheep",state="failed"}', values: 0x20 }
      - { series: 'asobi_connections{client="wolves",state="failed"}', values: 1x20 }
      - { series: 'asobi_ack_oldest_seconds{client="sheep"}', values: 0.1x20 }
      - { series: 'asobi_ack_oldest_seconds{client="wolves"}', values: 8x20 }
      - { series: 'asobi_ack_lag_seconds_sum{client="sheep"}', values: 0+10x20 }
      - { series: 'asobi_ack_lag_seconds_sum{client="wolves"}', values: 0+90x20 }
      - { series: 'asobi_ack_lag_seconds_count{client="sheep"}', values: 0+100x20 }
      - { series: 'asobi_ack_lag_seconds_count{client="wolves"}', values: 0+100x20 }
      - { series: 'asobi_reconnects_total{client="sheep",cause="closed"}', values: 0+1x20 }
      - { series: 'asobi_reconnects_total{client="wolves",cause="closed"}', values: 0+50x20 }
      - { series: 'asobi_frames_dropped_total{client="sheep",reason="lane_full"}', values: 0x20 }
      - { series: 'asobi_frames_dropped_total{client="wolves",reason="lane_full"}', values: 0+1x20 }
    alert_rule_test:
      - alertname: AsobiClientsNotReady
        eval_time: 15m
        exp_alerts:
          - exp_labels: { client: wolves, severity: warning }
            exp_annotations: { summary: "Fewer than 90% of the clients of wolves are ready." }
      - alertname: AsobiClientsGaveUp
        eval_time: 15m
        exp_alerts:
          - exp_labels: { client: wolves, severity: critical, state: failed }
            exp_annotations: { summary: "Clients of wolves have given up. Check their credentials." }
      - alertname: AsobiAcksStopped
        eval_time: 15m
        exp_alerts:
          - exp_labels: { client: wolves, severity: critical }
            exp_annotations: { summary: "Input of wolves goes unacknowledged." }
      - alertname: AsobiAcksSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: { client: wolves, severity: warning }
            exp_annotations: { summary: "The mean ack lag of wolves is over 500 ms." }
      - alertname: AsobiReconnectStorm
        eval_time: 15m
        exp_alerts:
          - exp_labels: { client: wolves, severity: warning }
            exp_annotations: { summary: "The clients of wolves lost their sockets over three times each in ten minutes." }
      - alertname: AsobiEventsLost
        eval_time: 15m
        exp_alerts:
          - exp_labels: { client: wolves, severity: warning, reason: lane_full }
            exp_annotations: { summary: "wolves is losing frames: lane_full." }
  # With several servers, each alert must fire for eu alone, and name it.
  - interval: 1m
    input_series:
      - { series: 'asobi_listener_seconds_count{server="us",client="default",topic="dm.message",outcome="success"}', values: 0+100x20 }
      - { series: 'asobi_listener_seconds_count{server="us",client="default",topic="dm.message",outcome="error"}', values: 0+1x20 }
      # All 120 calls fail between two scrapes, and there are no others.
      - { series: 'asobi_listener_seconds_count{server="eu",client="default",topic="dm.message",outcome="error"}', values: _x3 120x17 }
      - { series: 'asobi_listener_seconds_count{server="eu",client="default",topic="scheduled",outcome="success"}', values: 0+60x20 }
      - { series: 'asobi_listener_seconds_count{server="eu",client="default",topic="scheduled",outcome="error"}', values: 0x10 20+20x9 }
      - { series: 'asobi_connections{server="us",client="wolves",state="connected"}', values: 1000x20 }
      - { series: 'asobi_events_waiting{server="us",client="wolves"}', values: 900x20 }
      - { series: 'asobi_connections{server="eu",client="default",state="connected"}', values: 1x20 }
      - { series: 'asobi_events_waiting{server="eu",client="default"}', values: 200x20 }
      - { series: 'asobi_server_up{server="us",client="default"}', values: 1x13 0 1x5 }
      - { series: 'asobi_server_up{server="eu",client="default"}', values: 0x20 }
    alert_rule_test:
      - alertname: AsobiListenersFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: { server: eu, client: default, topic: dm.message, severity: critical }
            exp_annotations: { summary: "Over 10% of the calls for dm.message fail in default on eu." }
      - alertname: AsobiListenersFailing
        eval_time: 18m
        exp_alerts:
          - exp_labels: { server: eu, client: default, topic: scheduled, severity: critical }
            exp_annotations: { summary: "Over 10% of the calls for scheduled fail in default on eu." }
      - alertname: AsobiBacklog
        eval_time: 15m
        exp_alerts:
          - exp_labels: { server: eu, client: default, severity: warning }
            exp_annotations: { summary: "Over 50 events wait for each client of default on eu." }
      - alertname: AsobiServerUnusable
        eval_time: 14m
        exp_alerts:
          - exp_labels: { server: eu, client: default, severity: critical }
            exp_annotations: { summary: "The server eu does not answer, or refuses the ops secret. Health says which." }
