# Airflow with Celery workers and an S3 server. It starts only once .env has the five secrets; see docs/airflow.md.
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
    DROIDSWEEP_STORE: ${STORE:-s3://droidsweep/store}
    DROIDSWEEP_MIRRORS: /home/droidsweep # each container has its own
    AWS_ENDPOINT_URL: http://s3:8333
    AWS_EC2_METADATA_DISABLED: "true"
  volumes:
    - ${NIGHTLY_DIR:-./nightly}:/srv/nightly:ro
    - store:/srv/store # only for STORE=/srv/store
    - cache:/srv/cache
    - logs:/srv/airflow/logs
  depends_on:
    setup:
      condition: service_completed_successfully

x-s3-keys: &s3-keys
  AWS_ACCESS_KEY_ID: droidsweep
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?set it in .env}

services:
  # Only SeaweedFS's S3 gateway listens outside its container.
  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    environment: *s3-keys
    command:
      [server, -dir=/data, -ip=127.0.0.1, -ip.bind=127.0.0.1, -s3, -s3.ip.bind=0.0.0.0, -s3.port.iceberg=0, -volume.max=0]
    volumes:
      - s3:/data
    ports:
      - 127.0.0.1:8333:8333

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
    environment:
      <<: [*environment, *s3-keys]
      AWS_MAX_ATTEMPTS: "12" # the server may still be starting
    command:
      - sh
      - -c
      - >-
        python -c "import boto3; s3 = boto3.client('s3');
        s3.list_buckets().get('Buckets') or s3.create_bucket(Bucket='droidsweep')"
        && exec droidsweep airflow --setup-only
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started
      s3:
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
    environment:
      <<: [*environment, *s3-keys]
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
      <<: [*environment, *s3-keys]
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
  s3:
  store:
