# A cluster on one machine. docs/operations.md has the steps.
name: leadline

x-service: &service
  image: leadline
  pull_policy: never
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  environment:
    LEADLINE_DATABASE_URL: postgresql://leadline:${PASSWORD:?choose one of letters and digits}@postgres/leadline
    LEADLINE_REDIS_URL: redis://:${PASSWORD}@redis
    # The first key encrypts webhooks. The second serves an .env that has no SECRET_KEY, and reads what it encrypted.
    LEADLINE_SECRET_KEY: ${SECRET_KEY:-},derived-from-the-password-in-env-${PASSWORD}
    # Neither server is published beyond this file's network.
    LEADLINE_ALLOW_PLAINTEXT: 'true'
    LEADLINE_THREADS: ${LEADLINE_THREADS:-2}
    LEADLINE_CLOCK: ${LEADLINE_CLOCK:-}
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:9464/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
    interval: 10s
    start_period: 60s

services:
  api:
    <<: *service
    command: service api --host 0.0.0.0 --monitor-port 9464
    ports: ['127.0.0.1:4600:4600']
  ingestion:
    <<: *service
    command: service ingestion --monitor-port 9464
    # For feeds' secrets, such as LEADLINE_FEED_FRED_API_KEY.
    env_file: [{ path: feeds.env, required: false }]
  features:
    <<: *service
    command: service features --monitor-port 9464
  hmm-trainer:
    <<: *service
    command: service hmm-trainer --monitor-port 9464
  ann-trainer:
    <<: *service
    command: service ann-trainer --monitor-port 9464
  ann-trainer-cuda:
    <<: *service
    profiles: [cuda]
    image: leadline-cuda
    command: service ann-trainer --monitor-port 9464
    gpus: all
  publisher:
    <<: *service
    command: service publisher --monitor-port 9464

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment: { POSTGRES_USER: leadline, POSTGRES_PASSWORD: '${PASSWORD}' }
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, leadline]
      interval: 2s
      retries: 30
  redis:
    image: redis:7.4-bookworm
    restart: unless-stopped
    command: [redis-server, --appendonly, 'yes', --maxmemory-policy, noeviction, --requirepass, '${PASSWORD}']
    environment: { REDISCLI_AUTH: '${PASSWORD}' }
    volumes: [redis:/data]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  postgres:
  redis:
