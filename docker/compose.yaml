# Airflow with Celery workers. It starts only once .env has the four secrets; see docs/airflow.md.
name: droidsweep

x-airflow: &airflow
  image: droidsweep:local
  build:
    context: ..
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  environment: &environment
    AIRFLOW__CORE__EXECUTOR: CeleryExecutor
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg2://airflow:${POSTGRES_PASSWORD:?set it in .env}@postgres/airflow
    AIRFLOW__CELERY__RESULT_BACKEND: db+postgresql+psycopg2://airflow:${POSTGRES_PASSWORD:?set it in .env}@postgres/airflow
    AIRFLOW__CELERY__BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    AIRFLOW__API_AUTH__JWT_SECRET: ${AIRFLOW_SECRET:?set it in .env}
    AIRFLOW__API__SECRET_KEY: ${AIRFLOW_SECRET:?set it in .env}
    DROIDSWEEP_NIGHTLY: /srv/nightly/nightly.toml
  volumes:
    - ${NIGHTLY_DIR:-./nightly}:/srv/nightly:ro
    - store:/srv/store
    - cache:/srv/cache
    - logs:/srv/airflow/logs
  depends_on:
    setup:
      condition: service_completed_successfully

services:
  postgres:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: airflow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, airflow]
      interval: 5s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?set it in .env}"]

  setup:
    <<: *airflow
    command: [droidsweep, airflow, --setup-only]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started

  api-server:
    <<: *airflow
    environment:
      <<: *environment
      ADMIN_PASSWORD: ${ADMIN_PASSWORD:?set it in .env}
      AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: /srv/airflow/passwords.json
    command:
      - sh
      - -c
      - >-
        python -c "import json, os; print(json.dumps({'admin': os.environ['ADMIN_PASSWORD']}))"
        > /srv/airflow/passwords.json && exec airflow api-server
    ports:
      - 127.0.0.1:8080:8080

  scheduler:
    <<: *airflow
    command: [airflow, scheduler, --skip-serve-logs]

  dag-processor:
    <<: *airflow
    command: [airflow, dag-processor]

  # Embedded devices, and the offline stages.
  worker:
    <<: *airflow
    command: [airflow, celery, worker, --skip-serve-logs, --queues, default, --concurrency, "${WORKER_SLOTS:-4}"]
    # The app's sandbox needs user namespaces, which Docker's default profiles forbid.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

  # `docker compose --profile emulator up` adds these two. They need /dev/kvm.
  emulator:
    profiles: [emulator]
    image: ${EMULATOR_IMAGE:-us-docker.pkg.dev/android-emulator-268719/images/30-google-x64:30.1.2}
    devices: [/dev/kvm]
    environment:
      ADBKEY: ${ADBKEY:-}
    networks: [devices]

  emulator-worker:
    <<: *airflow
    profiles: [emulator]
    environment:
      <<: *environment
      ADBKEY: ${ADBKEY:-}
    command:
      - sh
      - -c
      - >-
        mkdir -p ~/.android && printenv ADBKEY > ~/.android/adbkey &&
        until adb connect emulator:5555 && adb -s emulator:5555 get-state; do sleep 5; done &&
        exec airflow celery worker --skip-serve-logs --queues emulator --concurrency 1
    networks: [default, devices]

networks:
  devices:
    internal: true  # the apps on the emulator reach no real host

volumes:
  cache:
  logs:
  postgres:
  store:
