# The local pair on Docker: cp .env.example .env, set the passwords, then docker compose up --wait.
x-server: &server
  image: postgres:17
  # Parallel queries and index builds need more shared memory than Docker's 64 MB.
  shm_size: 1gb
  healthcheck:
    test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
    interval: 1s
    retries: 60

services:
  source:
    <<: *server
    environment:
      POSTGRES_PASSWORD: ${ORIGIN_PASS:?Set ORIGIN_PASS in .env}
    ports: ["127.0.0.1:5434:5432"]
    volumes: ["source:/var/lib/postgresql/data"]

  target:
    <<: *server
    environment:
      POSTGRES_DB: target
      POSTGRES_PASSWORD: ${TARGET_PASS:?Set TARGET_PASS in .env}
    ports: ["127.0.0.1:5433:5432"]
    volumes: ["target:/var/lib/postgresql/data"]

volumes:
  source:
  target:
