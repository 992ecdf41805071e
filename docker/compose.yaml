# Muutto on one machine. docs/deployment.md says how to write the .env file that this needs.
name: muutto

x-muutto: &muutto
  init: true
  restart: unless-stopped
  stop_grace_period: 40s
  env_file: [{ path: .env, required: false }] # any other setting goes there too
  environment:
    DATABASE_URL: postgres://muutto:${POSTGRES_PASSWORD:?set it in docker/.env}@database/muutto
    MUUTTO_URL: ${MUUTTO_URL:-http://localhost:8000}
  volumes:
    - data:/data
  depends_on:
    database:
      condition: service_healthy

services:
  database:
    image: ${POSTGIS_IMAGE:-postgis/postgis:15-3.5}
    platform: ${POSTGIS_PLATFORM:-linux/amd64} # the only one that image is built for
    restart: unless-stopped
    shm_size: 1gb
    command: [postgres, -c, shared_buffers=1GB, -c, work_mem=32MB, -c, random_page_cost=1.1, -c, jit=off]
    environment:
      POSTGRES_USER: muutto
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C.UTF-8
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first start answers on its socket before it is ready.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, muutto]
      interval: 5s
      start_period: 120s

  web:
    <<: *muutto
    build: { context: .., dockerfile: docker/Dockerfile, target: web }
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *muutto
    build: { context: .., dockerfile: docker/Dockerfile, target: worker }

  gpu-worker:
    <<: *muutto
    profiles: [gpu]
    build: { context: .., dockerfile: docker/Dockerfile, target: gpu-worker }
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }

volumes:
  data:
  database:
