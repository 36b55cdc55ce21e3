"""Running work on other cores, or on a Dask cluster."""
