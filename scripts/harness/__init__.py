"""Real servers on loopback, for the tests, the fault drill and the benchmark."""
