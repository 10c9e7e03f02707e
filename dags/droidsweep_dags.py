"""Gives Airflow droidsweep's DAGs. DROIDSWEEP_NIGHTLY names the file of apps and hosts; see docs/airflow.md."""

import os

from droidsweep.airflow.dags import build_dags
from droidsweep.airflow.nightly import load_nightly

globals().update(build_dags(load_nightly(os.environ.get("DROIDSWEEP_NIGHTLY"))))
