"""What `durak moderate` prints: each line as JSON, and in words."""

from typing import Any

from durak_api.application.events import DurakEvent
from durak_api.service.moderation.lookups import NamedJoin
from durak_api.service.state.history import History
from durak_api.store.read_models.feed_index import MODERATION_SUFFIX
from durak_api.util.printable import printable, shown_name


def found_seat(join: NamedJoin, history: History | None) -> dict[str, Any]:
    """There is no `history` of a damaged game."""
    if history is None:
        return {"game": join.game, "name": join.name, "status": "damaged"}
    return {
        "game": join.game,
        "name": join.name,
        "seat": history.seat_of(join.since),
        "created_at": history.created_at,
        "visibility": history.state.setup.visibility,
        "status": history.state.status,
        "erasable": history.has_pseudonym(join.since),
        **history.moderation.flags(),
    }


def seat_in_words(found: dict[str, Any]) -> str:
    """The name comes last, where it cannot pass for another column."""
    if found["status"] == "damaged":
        return f"{found['game']}  damaged  {shown_name(found['name'])}"
    standing = [found["visibility"], found["status"]]
    standing += (flag for flag in ("hidden", "closed") if flag in found)
    kept = "erasable" if found["erasable"] else "in the log"
    return (
        f"{found['game']}  {_seat(found['seat'])}  {found['created_at'][:10]}  "
        f"{', '.join(standing):18}  {kept:10}  {shown_name(found['name'])}"
    )


def erasure_in_words(history: History, since: int, has_erased: bool, is_gone: bool) -> str:
    where = f"Game {history.id}, {_seat(history.seat_of(since)).strip()}"
    if is_gone and history.seat_of(since) is None:
        also = ", and the reference is erased" if has_erased else ""
        return f"{where}: the name went with the seat{also}."
    if is_gone:
        return f"{where}: the name {'is erased' if has_erased else 'was erased already'}."
    also = " Its reference is erased." if has_erased else ""
    advice = "The game is hidden" if history.moderation.is_hidden else "You can hide the game"
    return f"{where}: the name is in the log, so it cannot be erased.{also} {advice}."


def decision_of(event: DurakEvent) -> dict[str, Any]:
    body = event.body
    return {
        "at": body.get("at"),
        "game": event.originator_id.removesuffix(MODERATION_SUFFIX),
        "decision": event.type,
        "seat": body.get("seat"),
        "pseudonym": body.get("pseudonym"),
        "by": body.get("by"),
        "reason": body.get("reason"),
    }


def decision_in_words(decision: dict[str, Any]) -> str:
    what = decision["decision"].removeprefix("game_").replace("_", " ")
    seat = "" if decision["seat"] is None else f" at seat {decision['seat']}"
    seat += f" ({decision['pseudonym']})" if decision["pseudonym"] else ""
    reason = f": {decision['reason']}" if decision["reason"] else ""
    return printable(
        f"{decision['at']}  {decision['game']}  {what}{seat} by the {decision['by']}{reason}"
    )


def _seat(seat: int | None) -> str:
    return "left  " if seat is None else f"seat {seat}"
