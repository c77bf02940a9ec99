spring:
  application.name: sample-bot-service
  mvc.problemdetails.enabled: true

# The page and Actuator have no authentication.
server.address: 127.0.0.1

sample.secrets-file: ${user.home}/.asobi-sample-secrets.properties

management:
  endpoints.web.exposure.include: health, metrics, prometheus, asobi, asobiui
  endpoint.health:
    show-details: always
    # Liveness leaves Asobi out: a restart would not bring the server back.
    group.readiness.include: readinessState, asobi

asobi:
  # Unless asobi.url is set. These are the built-in modes: point it at ../game to edit them while they play.
  embedded.game: classpath:dev/asobi/spring/test/demo
  problem-details.enabled: true
  # For the inspector, which shows each client's last frames and downloads them as a tape.
  recorder.frames: 500
  auth:
    # Each shard has a client of its own, so each needs its own account.
    username: ${shepherd.name:shepherd}-${asobi.shard.index:0}
    password: ${shepherd.password}
    register: true
---
spring.config.activate.on-profile: "!demo"

asobi:
  join.world: meadow
  fleets:
    wolves:
      size: 4
      secret: ${fleet.secret}
      join.world: meadow
    sheep:
      size: 40
      secret: ${fleet.secret}
      join.world: meadow
---
spring.config.activate.on-profile: demo

asobi:
  join.queue: demo
  fleets:
    rivals:
      size: 1
      secret: ${fleet.secret}
      join.queue: demo
    companions:
      size: 3
      secret: ${fleet.secret}
      backfill: { queue: party, after: 5s }
