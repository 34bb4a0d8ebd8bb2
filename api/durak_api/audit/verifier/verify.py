"""The offline check of a record. It trusts nothing in the record and needs no server."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from durak import rules
from durak.model.chance import Chance
from durak.model.events import Event
from durak.model.state import State
from durak_api.audit.format.chain import GENESIS, link
from durak_api.audit.format.manifest import PARTIAL_FORMAT, WHOLE_FORMAT
from durak_api.audit.format.record import FORMAT_NAME, FORMAT_VERSION, FORMATS, format_of
from durak_api.audit.format.signing import Receipt, genuine_receipt
from durak_api.audit.report import CheckFailed, Failure, Finding, Report, UnreadableRecord
from durak_api.audit.verifier.chain_check import ChainCheck
from durak_api.audit.verifier.placeholder_deck import RevealedSeeds
from durak_api.audit.verifier.player_keys import PlayerKeyPin, check_pins
from durak_api.audit.verifier.rules_check import RulesCheck
from durak_api.util.spool import Spool

Events: TypeAlias = list[Any] | Spool[Any]

_EVENT_SIZE = 200  # characters, roughly
_RECORD_FIELDS = {"format", "game", "events", "receipt"}


class Verdict(NamedTuple):
    """A report that finds no fault means little if the moves went `unchecked`, for this reason."""

    report: Report
    unchecked: str | None = None


def verify_record(
    record: object,
    *,
    keys: Collection[str] = (),
    receipts: Iterable[object] = (),
    pins: Collection[PlayerKeyPin] = (),
) -> Report:
    """Check a parsed record. `keys` pins the signer and `pins` the players."""
    report, unchecked = _verify(record, keys, receipts, pins, lambda event: None)
    if unchecked is not None:
        raise UnreadableRecord(unchecked)
    return report


def verify_with_events(record: object) -> tuple[Verdict, Spool[Event]]:
    """The verdict, and the events read before any fault. Unseen cards are placeholders."""
    log = Spool[Event]()
    return _verify(record, (), (), (), lambda event: log.append(event, _EVENT_SIZE)), log


def check_log(events: Iterable[Any], chance: Chance) -> tuple[RulesCheck, Failure | None]:
    """Check a game whose secret is known, in one pass, and name its earliest fault."""
    chain, rules_check = ChainCheck(), RulesCheck(chance)
    failure = rules_check.run(
        chain.intact_events(events), is_cut_short=lambda: chain.failure is not None
    )
    failure = failure or chain.failure
    if failure is None and rules_check.unchecked is not None:
        raise UnreadableRecord(rules_check.unchecked)
    return rules_check, failure


def _verify(
    record: object,
    keys: Collection[str],
    receipts: Iterable[object],
    pins: Collection[PlayerKeyPin],
    on_confirmed: Callable[[Event], None],
) -> Verdict:
    record = _readable(record)
    game, events = str(record.get("game")), record["events"]
    signed = genuine_receipt(record.get("receipt"))

    # A round is dealt from the seed that its end reveals, so the seeds need a pass of their own.
    chain = ChainCheck()
    intact = sum(1 for _ in chain.intact_events(events))
    is_cut_off = signed is not None and signed["version"] > len(events)
    seeds = RevealedSeeds(
        chain.seeds, chain.last_reveal, lambda: islice(events, chain.last_reveal, intact)
    )
    rules_check = RulesCheck(seeds, on_confirmed)
    failure = rules_check.run(
        islice(events, intact), lambda: is_cut_off or chain.failure is not None
    )
    failure = failure or chain.failure
    if failure is not None or rules_check.state is None:
        return Verdict(Report(game, len(events), failure))
    roster, deadlines = rules_check.roster, rules_check.deadlines
    try:
        signed = _check_signature(record, signed, rules_check.state, keys)
        earlier = [_check_receipt(receipt, game, events, keys) for receipt in receipts]
        if rules_check.unchecked is None:  # or else there is no roster, and no verdict
            check_pins(pins, roster.players, roster.former_seats)
    except CheckFailed as failed:
        return Verdict(Report(game, len(events), failed.failure))
    proved, not_proved = _findings(rules_check.state, signed, earlier, pinned=bool(keys))
    proved += tuple(roster.proved(rules_check.state, pins, played_for=deadlines.away_moves))
    not_proved += (*roster.not_proved(rules_check.state, pins), *deadlines.not_proved())
    return Verdict(Report(game, len(events), None, proved, not_proved), rules_check.unchecked)


def _readable(record: object) -> Mapping[str, Any]:
    if isinstance(record, list):
        raise UnreadableRecord("This is a list, not a Durak record: write one record a line.")
    if not isinstance(record, Mapping) or "format" not in record:
        raise UnreadableRecord("This is not a Durak record: it has no format field.")
    stated = record["format"]
    if stated in (WHOLE_FORMAT, PARTIAL_FORMAT):
        raise UnreadableRecord("This is a manifest, not a record: give it with --manifest.")
    if stated not in FORMATS:
        number = re.fullmatch(rf"(?:{FORMAT_NAME}/)?([0-9]{{1,9}})", str(stated))
        if number and int(number[1]) > FORMAT_VERSION:
            raise UnreadableRecord(
                f"Format {stated} is newer than this release's {FORMATS[-1]}: upgrade."
            )
        raise UnreadableRecord(f"The format is {stated!a:.40}, not {' or '.join(FORMATS)}.")
    if not isinstance(record.get("events"), list | Spool):
        raise UnreadableRecord("This is not a Durak record: it has no list of events.")
    _require_known_rules(record["events"])
    return record


def _require_known_rules(events: Events) -> None:
    try:
        created, known = events[0], rules.CATALOGUE.newest_revision
        revision = created["data"]["rules_revision"]
        newer = revision > known and created["hash"] == link(GENESIS, created)
    except (LookupError, TypeError):
        return  # the checks proper will name what is wrong
    if newer:
        raise UnreadableRecord(
            f"Revision {revision} of the rules is newer than this release's: upgrade."
        )


def _check_signature(
    record: Mapping[str, Any], receipt: Receipt | None, state: State, keys: Collection[str]
) -> Receipt:
    last = state.version
    own = (state.setup.id, format_of(state.setup.rules_revision))
    if record.keys() != _RECORD_FIELDS or (record["game"], record["format"]) != own:
        raise CheckFailed(None, "signature", "The record's own fields are not those of this game.")
    if receipt is None:
        raise CheckFailed(last, "signature", "The signature is not valid.")
    if receipt["version"] != last:
        detail = f"The log ends at {last}, and version {receipt['version']} was signed."
        raise CheckFailed(min(last, receipt["version"]) + 1, "signature", detail)
    if (receipt["game"], receipt["hash"]) != (state.setup.id, record["events"][-1]["hash"]):
        raise CheckFailed(last, "signature", "The signature is for another history.")
    if keys and receipt["key"] not in keys:
        raise CheckFailed(None, "key", f"It is signed by {receipt['key']}, which is not pinned.")
    return receipt


def _check_receipt(value: object, game: str, events: Events, keys: Collection[str]) -> Receipt:
    receipt = genuine_receipt(value)
    if receipt is None:
        raise CheckFailed(None, "receipt", "A receipt that you gave is not validly signed.")
    version = receipt["version"]
    if receipt["game"] != game:
        raise CheckFailed(None, "receipt", f"A receipt is for another game, {receipt['game']}.")
    if keys and receipt["key"] not in keys:
        raise CheckFailed(None, "key", f"A receipt is signed by {receipt['key']}, not pinned.")
    if version > len(events):
        detail = f"The record stops at {len(events)}, and the receipt is for version {version}."
        raise CheckFailed(len(events) + 1, "receipt", detail)
    if events[version - 1]["hash"] != receipt["hash"]:
        raise CheckFailed(version, "receipt", "The history up to here differs from the receipt's.")
    return receipt


def _findings(
    state: State, signed: Receipt, receipts: list[Receipt], pinned: bool
) -> tuple[tuple[Finding, ...], tuple[Finding, ...]]:
    ended, arranged = state.rounds_ended, len(state.setup.deals)
    is_dealt = state.setup.position is None
    dealt = ended if is_dealt else 0
    hides_cards = is_dealt and state.open_round
    cut_is_checked = dealt and (not arranged or state.setup.deals[0].dealer is None)
    silent = [str(p.seat) for p in state.players if not p.entropy and p.bot is None]
    packs = " and ".join(f"the pack {name} {version}" for name, version in state.setup.packs)
    has_entropy = any(player.entropy for player in state.players)
    seen = max((receipt["version"] for receipt in receipts), default=0)
    proved = [
        (True, "chain", f"All {state.version} events are chained in order, with none missing."),
        (True, "signature", f"The last event is signed by key {signed['key']}."),
        (pinned, "key", "That key is one that you pinned."),
        (dealt, "seed", f"The seeds of {_rounds(1, ended)} were fixed before anyone joined."),
        (cut_is_checked, "cut", "The cut for dealer follows from the first seed."),
        (
            dealt > arranged,
            "shuffle",
            f"The seeds give the decks of {_rounds(arranged + 1, ended)}.",
        ),
        (
            not packs,
            "rules",
            "No action breaks a rule, and each has the consequences that it must.",
        ),
        (
            packs and (ended or not is_dealt),
            "rules",
            f"No action in {_rounds(1, ended or 1)} breaks a rule, with {packs} as you loaded it.",
        ),
        (seen, "receipt", f"The record extends the history in your receipt for version {seen}."),
    ]
    not_proved = [
        (not pinned, "key", "No key is pinned, so anyone could have signed this record."),
        (not seen, "receipt", "Without a receipt, the signer could have written another history."),
        (
            0 < seen < state.version,
            "receipt",
            f"Your receipts reach only to version {seen} of {state.version}. The rest is the "
            "signer's word: it could have written another history from there on.",
        ),
        (
            hides_cards,
            "unfinished",
            f"Round {ended + 1} is unfinished: its deal, its draws and who held the cards played "
            "cannot be checked until its seed is revealed.",
        ),
        (
            packs and hides_cards,
            "rules",
            "Nor can its moves, since a rule pack may judge them by the hidden cards.",
        ),
        (
            state.left and state.setup.rules.outlives_leavers,
            "leaver",
            "The moves made for a player who left are legal, but the server chose them.",
        ),
        (arranged, "arranged", f"The creator arranged the decks of {_rounds(1, arranged)}."),
        (
            not is_dealt,
            "position",
            "The creator chose the position: no shuffle gave it, and play may never reach it.",
        ),
        (
            is_dealt and state.round and (silent or not has_entropy),
            "entropy",
            f"Seat {', '.join(silent)} added no entropy and relies on the others' for a fair deal."
            if has_entropy
            else "No player added entropy, so the server could have chosen the deals.",
        ),
    ]
    return (
        tuple(Finding(check, detail) for holds, check, detail in proved if holds),
        tuple(Finding(check, detail) for holds, check, detail in not_proved if holds),
    )


def _rounds(first: int, last: int) -> str:
    return f"round {first}" if first == last else f"rounds {first} to {last}"
