# A load run of about a minute: the flock grows while the wolves hunt, and the application then exits with the verdict.

# Any free port, so that the run can stand beside the sample, or beside another shard.
server.port: 0

asobi.load:
  fleet: sheep
  stages:
    - { size: 10, ramp: 10s, hold: 10s }
    - { size: 20, ramp: 5s, hold: 10s }
    - { size: 40, ramp: 5s, hold: 15s }
  thresholds:
    # The meadow broadcasts every 150 ms, and an input waits for the next broadcast.
    - ack-lag.p99 < 500ms
    # It makes 20 ticks a second. The embedded server shares this machine's cores, so expect more of a server of its own.
    - tick-rate.mean >= 15
    - ready >= 99%
    - reconnects == 0
  report: target/load
