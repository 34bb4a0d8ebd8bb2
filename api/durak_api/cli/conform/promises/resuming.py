"""A reader gets each event promptly and once, and can carry on from any version."""

from contextlib import closing

from durak_api.cli.conform.check import Promises
from durak_api.cli.conform.long_poll import poll_during
from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.stream import events_in, follow
from durak_api.cli.conform.table import Table, finished_table

promise = Promises("resuming")
_PAGE = 3


@promise()
def pages_of_events_have_no_gap_or_repeat(probe: Probe) -> None:
    table = finished_table(probe)
    whole = table.events()
    events = whole["events"]
    whole.same("The number of events", len(events), table.view()["version"])
    versions = [event["version"] for event in events]
    whole.same("The events' versions", versions, list(range(1, len(events) + 1)))
    for after in range(0, len(events) + _PAGE, _PAGE):
        page = table.events(after=min(after, len(events)), limit=_PAGE)
        page.same(f"The page after version {after}", page["events"], events[after : after + _PAGE])


@promise()
def an_earlier_view_can_be_read_again(probe: Probe) -> None:
    table = Table.known(probe)
    then = table.view(0)
    table.play(0, "attack 6C")
    again = table.view(0, version=then["version"])
    again.same("The view at an earlier version", again.json, then.json)


@promise()
def a_long_poll_returns_with_the_next_move(probe: Probe) -> None:
    table = Table.known(probe)
    after = table.view()["version"]
    poll, move = poll_during(
        table,
        poll=lambda wait: table.events(1, after=after, wait=wait),
        move=lambda: table.play(0, "attack 6C"),
    )
    poll.same("The events of a long poll", poll["events"], move["events"])


@promise()
def a_stream_delivers_each_move_as_it_is_made(probe: Probe) -> None:
    table = Table.known(probe)
    with closing(follow(table, None, table.view()["version"] - 1)) as stream:
        next(stream)  # now it is surely open
        for seat, action in ((0, "attack 6C"), (1, "defend 7C")):
            for due in table.play(seat, action)["events"]:
                reply, event = next(stream)
                reply.same("The streamed event", event, due)


@promise()
def a_stream_resumes_after_last_event_id(probe: Probe) -> None:
    table = finished_table(probe)
    events = table.events(0)["events"]
    headers = table.bearer(0) | {"Last-Event-ID": "5"}
    reply = probe.get(f"{table.path}/stream", headers, after=2)
    streamed = list(events_in(reply, [reply.text.encode()]))
    versions = [event["version"] for event in streamed]
    reply.same("The versions after Last-Event-ID 5", versions, list(range(6, len(events) + 1)))
    reply.same("The streamed events", streamed, events[5:])


@promise()
def a_finished_stream_tells_its_reader_to_stop(probe: Probe) -> None:
    table = finished_table(probe)
    reply = table.get("/stream", after=table.view()["version"])
    reply.has_status(204, "A stream with nothing more to send")
