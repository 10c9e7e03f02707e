"""Runs the pipeline under Apache Airflow 3. It is the only package that imports Airflow."""
