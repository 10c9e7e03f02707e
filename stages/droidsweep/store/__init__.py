"""The event log on disk: Parquet files that manifests name, and the DuckDB views over them."""
