"""The rule options and the presets that name common choices of them."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from durak.errors import InvalidInput


class Options(NamedTuple):
    """A fully resolved rule set. The defaults are the `basic` preset."""

    preset: str = "basic"
    points_to_win: int = 5
    players: int = 2
    teams: bool = False
    deck_size: int = 36
    defense: str = "suit_or_trump"
    max_attacks: int | None = None
    throw_in_after_take: bool = False
    transfer: bool = False
    ending: str = "first_out"
    order: str = "in_turn"
    opening_limit: str = "none"
    throw_in_by: str = "all"
    transfer_by_showing: bool = False
    next_leader: str = "left_of_dealer"
    leaving: str = "ends_game"
    packs: tuple[str, ...] = ()  # the names of rule packs
    # These are no part of `rules` in a request: they follow from how the game is created.
    from_position: bool = False
    hosted: bool = False
    signatures: bool = False
    on_timeout: str = "claim"
    early_start: bool = False  # the game has `min_players`

    @property
    def outlives_leavers(self) -> bool:
        return self.leaving != "ends_game"

    @property
    def ends_with_last_person(self) -> bool:
        """A table whose clock the server keeps always does, if it outlives leavers at all."""
        is_kept = self.on_timeout != CLAIM and self.outlives_leavers
        return is_kept or self.leaving == "ends_with_last_person"


class OptionSpec(NamedTuple):
    description: str
    values: range | tuple[bool, ...] | tuple[int, ...] | tuple[str, ...]
    nullable: bool = False
    since_revision: int = 1  # games under an earlier revision of the rules do not record it
    later_values: Mapping[object, int] = MappingProxyType({})  # the revision that added each

    def revision_of(self, value: object) -> int:
        return self.later_values.get(value, self.since_revision)

    def accepts(self, value: object) -> bool:
        if value is None:
            return self.nullable
        return type(value) is type(self.values[0]) and value in self.values

    def describe_values(self) -> str:
        if isinstance(self.values, range):
            text = f"{self.values[0]} to {self.values[-1]}"
        else:
            text = ", ".join(str(value).lower() for value in self.values)
        return text + (", or null" if self.nullable else "")


PACKS_SINCE_REVISION = 2
KINDS_OF_TABLE_SINCE_REVISION = 2  # from a position, hosted, or with signatures
SELF_RUNNING_SINCE_REVISION = 3  # the server keeps the time, or the host may start early
EFFECTS_SINCE_REVISION = 3  # a pack adds a move, voids a deal or gives points
CLAIM, LOSE, AUTOPLAY = ON_TIMEOUT = ("claim", "lose", "autoplay")
MAX_PACKS = 16
PACK_NAME = "^[a-z][a-z0-9_-]{0,63}$"
_FLAG = (False, True)
OPTION_SPECS = {
    "points_to_win": OptionSpec("The score that wins the game.", range(1, 26)),
    "players": OptionSpec("The number of seats. Six cards each must fit the deck.", range(2, 7)),
    "teams": OptionSpec("Two teams in alternate seats. Needs four or six players.", _FLAG),
    "deck_size": OptionSpec(
        "24 cards start at 9, 32 at 7, 36 at 6 and 52 at 2.", (24, 32, 36, 52), later_values={32: 2}
    ),
    "defense": OptionSpec("What beats an attack.", ("suit_or_trump", "any_suit", "any_card")),
    "max_attacks": OptionSpec(
        "The most attacks in a bout. With null, only the defender's hand limits them.",
        range(1, 1_000_001),
        nullable=True,
    ),
    "throw_in_after_take": OptionSpec("Attackers may add cards after a take.", _FLAG),
    "transfer": OptionSpec("A defender may pass the attack on with a card of its rank.", _FLAG),
    "ending": OptionSpec(
        "Whether a player goes out at once, or only when the bout has closed.",
        ("first_out", "end_of_bout"),
    ),
    "order": OptionSpec(
        "Whether players wait for their turn, or lead pairs, throw in when they like and choose "
        "which attack to beat.",
        ("in_turn", "open"),
        since_revision=2,
    ),
    "opening_limit": OptionSpec(
        "At most five attacks: in a round's first bout, or until a bout has been discarded.",
        ("none", "first_bout", "until_discard"),
        since_revision=2,
    ),
    "throw_in_by": OptionSpec(
        "Who may add cards to a bout.", ("all", "neighbours", "leader"), since_revision=2
    ),
    "transfer_by_showing": OptionSpec(
        "A defender may transfer by showing the trump of the attack's rank. Needs `transfer`.",
        _FLAG,
        since_revision=2,
    ),
    "next_leader": OptionSpec(
        "Who leads after the first round.",
        ("left_of_dealer", "right_of_dealer", "lowest_trump"),
        since_revision=2,
    ),
    "leaving": OptionSpec(
        "Whether a player who resigns or loses on time ends the game, or a bot plays their cards: "
        "to the end, or only while some person is still in the game.",
        ("ends_game", "plays_on", "ends_with_last_person"),
        since_revision=2,
        later_values={"ends_with_last_person": 3},
    ),
}


class Preset(NamedTuple):
    description: str
    options: Options
    since_revision: int = 1


_PODKIDNOY = Options("podkidnoy", max_attacks=6, throw_in_after_take=True, ending="end_of_bout")
PRESETS = {
    "basic": Preset("A take ends the bout, and the first player out wins at once.", Options()),
    "podkidnoy": Preset(
        "Throw-in Durak: six attacks at most, cards added after a take, and drawn rounds.",
        _PODKIDNOY,
    ),
    "perevodnoy": Preset(
        "Transfer Durak: Podkidnoy in which a defender may pass the attack on.",
        _PODKIDNOY._replace(preset="perevodnoy", transfer=True),
    ),
    "classic": Preset(
        "Podkidnoy as at a real table: open play, five attacks until the first discard, and a "
        "game that goes on when someone leaves.",
        _PODKIDNOY._replace(
            preset="classic", order="open", opening_limit="until_discard", leaving="plays_on"
        ),
        since_revision=2,
    ),
}


def revision_of(options: Options) -> int:
    """The first revision of the rules in which these options could be chosen."""
    needed = [PRESETS[options.preset].since_revision, PACKS_SINCE_REVISION if options.packs else 1]
    if options.from_position or options.hosted or options.signatures:
        needed.append(KINDS_OF_TABLE_SINCE_REVISION)
    if options.on_timeout != CLAIM or options.early_start:
        needed.append(SELF_RUNNING_SINCE_REVISION)
    for name, spec in OPTION_SPECS.items():
        if getattr(options, name) != Options._field_defaults[name]:
            needed.append(spec.revision_of(getattr(options, name)))
    return max(needed)


def recorded_options(options: Options, revision: int) -> dict[str, Any]:
    """The options as a game of this revision shows them: a new one changes no old game's bytes."""
    recorded: dict[str, Any] = {"preset": options.preset}
    for name, spec in OPTION_SPECS.items():
        if spec.since_revision <= revision:
            recorded[name] = getattr(options, name)
    if revision >= PACKS_SINCE_REVISION:
        recorded["packs"] = list(options.packs)
    return recorded


def resolve_options(rules: str | Mapping[str, Any] | None = None) -> Options:
    """Turn a preset's name, or a mapping of `preset` and overrides, into a full rule set."""
    overrides: dict[str, Any] = {"preset": rules} if isinstance(rules, str) else dict(rules or {})
    preset = overrides.pop("preset", "basic")
    if not isinstance(preset, str) or preset not in PRESETS:
        raise InvalidInput(f"{preset!a:.40} is not a preset: use {', '.join(PRESETS)}.")
    packs = _pack_names(overrides.pop("packs", ()))
    for name, value in overrides.items():
        if name not in OPTION_SPECS:
            raise InvalidInput(f"{name!a:.40} is not an option: use {', '.join(OPTION_SPECS)}.")
        if not OPTION_SPECS[name].accepts(value):
            allowed = OPTION_SPECS[name].describe_values()
            raise InvalidInput(f"{name} cannot be {value!a:.40}: use {allowed}.")
    return PRESETS[preset].options._replace(**overrides, packs=packs)


def _pack_names(given: object) -> tuple[str, ...]:
    if not isinstance(given, list | tuple) or len(given) > MAX_PACKS:
        raise InvalidInput(f"packs cannot be {given!a:.40}: use a list of up to {MAX_PACKS} names.")
    for name in given:
        if not isinstance(name, str) or not re.fullmatch(PACK_NAME, name):
            raise InvalidInput(f"{name!a:.40} is not the name of a rule pack.")
    return tuple(dict.fromkeys(given))
