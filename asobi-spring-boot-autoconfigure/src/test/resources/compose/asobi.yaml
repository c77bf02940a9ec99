name: asobi-spring-boot-tests

services:
  db:
    image: postgres:16
    environment:
      POSTGRES_DB: asobi
      POSTGRES_PASSWORD: postgres
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username postgres
      interval: 1s
      retries: 60

  asobi:
    image: ghcr.io/widgrensit/asobi:latest
    depends_on:
      db:
        condition: service_healthy
    ports:
      - "8084"
    volumes:
      - ../../../../../game:/app/game:ro
    environment:
      ASOBI_DB_HOST: db
      ASOBI_DB_NAME: asobi
      ASOBI_DB_USER: postgres
      ASOBI_DB_PASSWORD: postgres
      ASOBI_OPS_SECRET: ops-secret-of-the-compose-test-0123456789
