# See docs/deployment.md. Secrets come from the environment or from .env.
name: medsum

x-logging: &logging
  driver: json-file
  options: { max-size: 10m, max-file: "5" }

x-medsum: &medsum
  image: medsum:${MEDSUM_IMAGE_TAG:-latest}
  pull_policy: never
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: *logging
  env_file:
    - { path: .env, required: false }
  # Reaches a model server on this machine: see docs/deployment.md.
  extra_hosts: ["host.docker.internal:host-gateway"]
  # Training unpacks released sentences here.
  tmpfs: [/tmp]
  environment: &environment
    MEDSUM_PRODUCTION: "1"
    MEDSUM_SECRET_KEY: ${MEDSUM_SECRET_KEY:?make one with openssl rand -hex 32}
    MEDSUM_ALLOWED_HOSTS: ${MEDSUM_ALLOWED_HOSTS:?give the name that browsers use}
    # A role that `init` makes. It owns no table, so it cannot drop the audit log's triggers.
    DATABASE_URL: postgresql://medsum_site:${POSTGRES_SITE_PASSWORD:-${REDIS_PASSWORD}}@postgres:5432/medsum
    POSTGRES_PASSWORD: ""  # The owner's, which .env would pass on.
    REDIS_URL: redis://:${REDIS_PASSWORD:?make one with openssl rand -hex 32}@redis:6379/0
    MEDSUM_LDAP_CA_CERTS: ${MEDSUM_LDAP_CA_CERTS:+/run/medsum/ldap-ca.pem}
  volumes:
    - home:/data
    - type: bind
      source: ${MEDSUM_LDAP_CA_CERTS:-/dev/null}
      target: /run/medsum/ldap-ca.pem
      read_only: true
  depends_on:
    init: { condition: service_completed_successfully }
  healthcheck:
    test: [CMD, medsum, health]
    interval: 60s
    timeout: 30s
    start_period: 60s

services:
  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    # By default a failed statement is logged with its values, which may be patient text.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    shm_size: 256mb
    logging: *logging
    environment:
      POSTGRES_DB: medsum
      POSTGRES_USER: medsum
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that first sets the database up listens on a socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, medsum]
      interval: 5s
      retries: 12

  redis:
    image: redis:7.0-bookworm
    restart: unless-stopped
    # Nothing is kept: the scheduler sends lost messages again from the database.
    command: [redis-server, --requirepass, "${REDIS_PASSWORD}", --save, ""]
    logging: *logging
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s
      retries: 12

  init:
    <<: *medsum
    build: .
    command: [medsum, init]
    environment:
      <<: *environment
      DATABASE_URL: postgresql://medsum:${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}@postgres:5432/medsum
      MEDSUM_DATABASE_ROLE: medsum_site
      MEDSUM_DATABASE_ROLE_PASSWORD: ${POSTGRES_SITE_PASSWORD:-${REDIS_PASSWORD}}
    restart: "no"
    healthcheck: { disable: true }
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  web:
    <<: *medsum
    command: [medsum, web, --host, 0.0.0.0, --port, "8000"]
    # Only the TLS proxy on this machine may reach it.
    ports: ["127.0.0.1:${MEDSUM_PORT:-8000}:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)
      interval: 15s
      timeout: 10s
      start_period: 60s

  drafts-worker:
    <<: *medsum
    command: [medsum, worker, --queue, drafts]
    cpu_shares: 320  # Of the default 1024, so that pages answer first when cores are short.

  mining-worker:
    <<: *medsum
    command: [medsum, worker, --queue, mining]
    cpu_shares: 160

  scheduler:
    <<: *medsum
    command: [medsum, scheduler]

volumes:
  database:
  home:
