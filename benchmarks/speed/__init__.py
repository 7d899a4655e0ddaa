"""The speed benchmark. `benchmarks/run` starts it."""
