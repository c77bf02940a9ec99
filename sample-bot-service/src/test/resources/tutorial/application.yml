asobi:
  embedded.game: src/test/resources/game
  fleets:
    guards:
      secret: "${FLEET_SECRET:only-for-this-tutorial}"
      join.world: keep
      bots:
        - { display-name: Brenna, config: { x: 200 } }
        - { display-name: Osric, config: { x: 320 } }
  recorder.frames: 200

management.endpoints.web.exposure.include: health, asobi, asobiui

# Actuator has no authentication here, so only this machine may reach it.
server.address: 127.0.0.1
