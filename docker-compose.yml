# Joute on PostgreSQL and Celery. docs/operators.md says how to start it.

x-joute: &joute
  build: .
  restart: unless-stopped
  volumes:
    - data:/data
  environment:
    DATABASE_URL: postgres://joute:${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}@postgres/joute
    REDIS_URL: redis://redis:6379/0
    JOUTE_URL: ${JOUTE_URL:-http://localhost:8000}
    JOUTE_PROXY_COUNT: ${JOUTE_PROXY_COUNT:-0}
    JOUTE_FROM_EMAIL: ${JOUTE_FROM_EMAIL:-}
    JOUTE_MAIL_PAUSE_MINUTES: ${JOUTE_MAIL_PAUSE_MINUTES:-}
    EMAIL_URL: ${EMAIL_URL:-}

services:
  web:
    <<: *joute
    command: [joute, serve, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *joute
    command: [joute, worker]
    depends_on:
      web: {condition: service_healthy}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: joute
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, joute]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]  # the queue of record is in PostgreSQL
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:
