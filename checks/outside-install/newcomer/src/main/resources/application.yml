asobi:
  url: http://localhost:8084
  auth: { username: warden, password: "${WARDEN_PASSWORD}", register: true }
  join: { world: meadow }
  fleets:
    wanderers: { size: 5, secret: "${FLEET_SECRET}", join: { world: meadow } }
