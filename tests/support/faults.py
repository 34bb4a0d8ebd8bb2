"""Putting a client through the sandbox's faults."""

PLAYING = ["get_game", "list_events", "act"]
EVERY_CALL = ["create_game", "join_game", *PLAYING]


def order(sandbox, fault, operation):
    """Only a move is asked to wait, to keep the tests short."""
    if fault in ("rate_limited", "store_unavailable"):
        sandbox.fault(operation, fault, seconds=int(operation == "act"))
        sandbox.fault(operation, fault, seconds=0)
    else:
        sandbox.fault(operation, fault)


def assert_clean(sandbox):
    report = sandbox.report()
    assert (report["findings"], report["pending_faults"]) == ([], [])
