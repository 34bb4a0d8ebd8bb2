"""Digests of seeded library games under revision 2, through public names only."""

import hashlib
import json
import random

from durak import Game, Refusal

_CARDS = [rank + suit for rank in "9 10 J Q K A".split() for suit in "CDHS"]


def second_revision_rules(seed):
    rng = random.Random(seed)
    players, transfer = rng.choice([2, 2, 3, 4, 5, 6]), rng.random() < 0.6
    return {
        "preset": rng.choice(["basic", "podkidnoy", "perevodnoy", "classic"]),
        "points_to_win": 2,
        "players": players,
        "teams": players in (4, 6) and rng.random() < 0.5,
        "deck_size": rng.choice([size for size in (24, 32, 36) if size >= 6 * players]),
        "transfer": transfer,
        "transfer_by_showing": transfer and rng.random() < 0.7,
        "order": rng.choice(["in_turn", "open"]),
        "opening_limit": rng.choice(["none", "first_bout", "until_discard"]),
        "throw_in_by": rng.choice(["all", "neighbours", "leader"]),
        "next_leader": rng.choice(["left_of_dealer", "right_of_dealer", "lowest_trump"]),
        "leaving": rng.choice(["ends_game", "plays_on"]),
    }


def play_out(game, seed):
    """Covers a view and the verdict on a random action before each move, and then every event.

    Any seat that may move does so at times, as in open play, and one may resign.
    """
    rng, seen = random.Random(seed), hashlib.sha256()
    for _ in range(100_000):
        seat = rng.randrange(len(game.scores))
        view = game.view(seat)
        seen.update(json.dumps(view).encode())
        if game.over:
            break
        kind = rng.choice(["attack", "defend", "transfer", "show", "take", "end_attack"])
        action = kind if kind in ("take", "end_attack") else f"{kind} {rng.choice(_CARDS)}"
        try:
            game.play("resign" if rng.random() < 0.003 else action, seat)
        except Refusal as refusal:
            seen.update(refusal.rule.encode())
            if own_moves := view["you"]["legal_actions"]:
                game.play(rng.choice(own_moves), seat)
            else:
                game.play(rng.choice(game.legal_actions))
    seen.update(json.dumps(game.events()).encode())
    return {"events": len(game.events()), "sha256": seen.hexdigest()}


def digest(seed, packs):
    game = Game(second_revision_rules(seed), seed=seed, packs=packs, revision=2)
    return {"seed": seed, "packs": packs, **play_out(game, seed)}
