# PostgreSQL, a migration step, two replicas and nginx. See docs/operations.md.
# Settings come from the shell, or from a `.env` file in this directory.

x-hardening: &hardening
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-logging: &logging
  driver: local

x-fitline: &fitline
  <<: *hardening
  build:
    context: .
    dockerfile: deploy/Dockerfile
  tmpfs: ["/tmp:size=1g,mode=1777"]
  logging: *logging
  environment:
    FITLINE_DATABASE_URL: postgresql://fitline@postgres/fitline
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to a long random string}
    # A setting with no value here is passed through if it is set.
    FITLINE_ACCESS_LOG:
    FITLINE_CORS_ORIGINS:
    FITLINE_LTI_SECRET:  # required for LTI
    FITLINE_MAX_BATCH_FITS:
    FITLINE_MAX_BODY_BYTES:
    FITLINE_MAX_CELLS:
    FITLINE_MAX_COLUMNS:
    FITLINE_MAX_CONTROLS:
    FITLINE_MAX_DESIGN_COLUMNS:
    FITLINE_MAX_GROUPS:
    FITLINE_MAX_KEYLESS_BODY_BYTES:
    FITLINE_MAX_ROWS:
    FITLINE_MAX_STEPS:
    FITLINE_MAX_WORK_SECONDS:
    FITLINE_PATH_PREFIX:
    FITLINE_PUBLIC_URL:
    FITLINE_REQUIRE_KEY:

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    logging: *logging
    # The DETAIL field of a logged error could quote row values.
    command: [postgres, -c, max_connections=400, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: fitline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to a long random string}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: during initialization, the image listens only on a Unix socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, fitline]
      interval: 2s
      retries: 60

  migrate:
    <<: *fitline
    command: [migrate]
    depends_on:
      postgres: {condition: service_healthy}

  fitline:
    <<: *fitline
    command: [serve, --host, 0.0.0.0, --workers, "${WORKERS:-2}"]
    restart: unless-stopped
    stop_grace_period: 35s
    deploy:
      replicas: ${REPLICAS:-2}
    depends_on:
      migrate: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); exit(c.getresponse().status != 200)"]
      interval: 10s
      timeout: 5s
      start_period: 60s

  nginx:
    <<: *hardening
    image: nginxinc/nginx-unprivileged:1.28-alpine
    entrypoint: [nginx, -e, stderr, -p, /tmp, -c, /etc/fitline/nginx.conf]
    restart: unless-stopped
    logging: *logging
    ports: ["${LISTEN:-127.0.0.1:8000}:8080"]
    # Uploads are buffered in /tmp, which is therefore on disk.
    volumes: ["./deploy/nginx:/etc/fitline:ro", /tmp]
    depends_on:
      fitline: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/ready"]
      interval: 10s
      timeout: 5s

volumes:
  database:
