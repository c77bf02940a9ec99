# The real Asobi server at http://localhost:8084, playing the Lua game in ../game. For development only.
name: asobi-sample

services:
  postgres:
    image: postgres:16
    environment:
      POSTGRES_DB: asobi
      POSTGRES_PASSWORD: only-for-compose
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the temporary server that initialises the database does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 2s
      retries: 30

  asobi:
    image: ghcr.io/widgrensit/asobi:latest
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      ASOBI_PORT: "8084"
      ASOBI_NODE_HOST: 127.0.0.1
      ASOBI_DB_HOST: postgres
      ASOBI_DB_NAME: asobi
      ASOBI_DB_USER: postgres
      ASOBI_DB_PASSWORD: only-for-compose
      ASOBI_OPS_SECRET: ${ASOBI_OPS_SECRET:-only-for-compose-0123456789abcdef}
      ERLANG_COOKIE: only-for-compose
    ports:
      - 127.0.0.1:8084:8084
    volumes:
      - ../game:/app/game:ro

volumes:
  database:
