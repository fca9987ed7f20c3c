"""Seeds and runs the libFuzzer targets."""
