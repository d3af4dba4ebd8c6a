"""A car workshop's API with planted faults, for measuring a fuzzer. See ../README.md."""
