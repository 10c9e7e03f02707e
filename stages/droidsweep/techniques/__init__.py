"""One folder for each way of finding bugs. `runner.registry` lists their stages."""
