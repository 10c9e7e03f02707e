# One image for every Airflow role. Build it from the repository's root: docker build -f docker/Dockerfile .
FROM python:3.12-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends adb openjdk-17-jdk-headless \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml requirements.lock README.md LICENSE /src/
COPY stages /src/stages
COPY data/sample /src/data/sample
RUN pip install --no-cache-dir --constraint /src/requirements.lock '/src[celery]' && rm -rf /src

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
