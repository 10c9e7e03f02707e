# One image for every Airflow role. Build it from the repository's root: docker build -f docker/Dockerfile .
FROM python:3.12-slim-bookworm AS wheel

RUN apt-get update && apt-get install -y --no-install-recommends openjdk-17-jdk-headless
COPY pyproject.toml requirements.lock README.md LICENSE /src/
COPY stages /src/stages
COPY data/sample /src/data/sample
RUN pip wheel --no-deps --wheel-dir /src/dist /src

# The wheel holds the compiled Java, so the image needs only a runtime.
FROM python:3.12-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends adb openjdk-17-jre-headless \
    && rm -rf /var/lib/apt/lists/*
RUN --mount=from=wheel,source=/src,target=/src \
    pip install --no-cache-dir --constraint /src/requirements.lock "$(echo /src/dist/*.whl)[celery]"

COPY dags /opt/dags
RUN useradd --create-home --uid 50000 droidsweep \
    && install -d -o droidsweep /srv/store /srv/cache /srv/airflow /srv/airflow/logs
USER droidsweep
ENV AIRFLOW_HOME=/srv/airflow \
    AIRFLOW__CORE__DAGS_FOLDER=/opt/dags \
    AIRFLOW__CORE__LOAD_EXAMPLES=False \
    DROIDSWEEP_CACHE=/srv/cache \
    DROIDSWEEP_STORE=/srv/store
CMD ["droidsweep", "--help"]
