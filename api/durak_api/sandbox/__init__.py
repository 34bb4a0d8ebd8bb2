"""The real server for a client's tests, with time, luck and faults under the test's control."""

MAX_SEED = 2**53 - 1  # the largest whole number that JavaScript holds exactly
