"""Programs that run other programs on a driver: piglit, the benchmark and real clients."""
