"""Real programs as tests. Each module here that has a list called CLIENTS adds those clients."""
