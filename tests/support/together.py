import threading
import time
from concurrent.futures import ThreadPoolExecutor


def together(*calls):
    """Start the calls at the same moment, and return their results."""
    gate = threading.Barrier(len(calls))

    def run(call):
        gate.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


def eventually(look, seconds=120):
    """Wait until `look` returns something true, and return that."""
    give_up = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)
    return found
