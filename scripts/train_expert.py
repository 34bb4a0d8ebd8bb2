"""Learn the weights of the expert bot's judgment by playing, and write them to its weights module.

    pip install numpy
    python scripts/train_expert.py

The method is proximal policy optimization. A second network, which may see the rival's hand,
estimates who is winning. It only steadies the learning and is thrown away.
"""

import argparse
import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias, cast

import numpy as np

from durak import Action, View, make_bot
from durak.bots.features import Features, hand_features
from durak.bots.memory import Memory
from durak.engine.play import Outcome, advance
from durak.model.actions import parse_action
from durak.model.cards import HAND_SIZE, JUST, SAME_SUIT, CardSet, card_set, ordered_deck
from durak.model.options import resolve_options
from durak.model.state import Deal, new_bout, new_round
from durak.rules import rulebook
from durak.search.choices import choices_of

Array: TypeAlias = Any

WEIGHTS_MODULE = Path(__file__).parent.parent / "domain/durak/bots/weights.py"
HIDDEN_UNITS, CRITIC_UNITS = 48, 64
ROUNDS_PER_BATCH, MINIBATCH, EPOCHS = 384, 1024, 2
LEARNING_RATE, CLIP, ENTROPY_BONUS, TRACE_DECAY = 3e-3, 0.2, 0.01, 0.85
SELF_PLAY_SHARE = 0.35  # the other rounds are against `steady`
RULE_SHARES: list[tuple[dict[str, Any], int]] = [
    ({"preset": "basic"}, 25),
    ({"preset": "podkidnoy"}, 45),
    ({"preset": "perevodnoy"}, 12),
    ({"preset": "basic", "defense": "any_suit"}, 2),
    ({"preset": "podkidnoy", "defense": "any_suit"}, 2),
    ({"preset": "basic", "defense": "any_card"}, 1),
    ({"preset": "podkidnoy", "defense": "any_card"}, 1),
    ({"preset": "basic", "deck_size": 52}, 1),
    ({"preset": "podkidnoy", "deck_size": 52}, 1),
    ({"preset": "podkidnoy", "deck_size": 24}, 2),
    ({"preset": "basic", "players": 3}, 2),
    ({"preset": "podkidnoy", "players": 3}, 2),
    ({"preset": "perevodnoy", "players": 4}, 2),
    ({"preset": "podkidnoy", "players": 4, "teams": True}, 2),
]
STEADY = make_bot("steady")


class Table:
    """One round in play. `choices` lists, for each learning seat, its rows in the batch."""

    def __init__(self, rng: random.Random) -> None:
        [(rules, _)] = rng.choices(RULE_SHARES, [share for _, share in RULE_SHARES])
        options = resolve_options(rules)
        self.book, seats = rulebook(options), range(options.players)
        deck = rng.sample(ordered_deck(options.deck_size), options.deck_size)
        hands = tuple(card_set(deck[seat * HAND_SIZE :][:HAND_SIZE]) for seat in seats)
        pile = tuple(deck[len(seats) * HAND_SIZE :])
        self.round = new_round(
            Deal(1, 0, pile[-1], SAME_SUIT[pile[-1]], first_bout=1), hands, pile, new_bout(0, 1)
        )
        self.turn: int | Outcome = 0
        self.unshown: CardSet = card_set(deck[:-1])
        learners = seats if rng.random() < SELF_PLAY_SHARE else [rng.choice(seats)]
        self.choices: dict[int, list[int]] = {seat: [] for seat in learners}
        self.moves: list[Action] = []

    def play(self, move: Action) -> None:
        if move.card:
            self.unshown &= ~JUST[move.card]
        self.round, self.turn = advance(self.book, self.round, cast(int, self.turn), move, [])

    def play_to_next_choice(self) -> bool:
        while not isinstance(self.turn, Outcome):
            self.moves = choices_of(self.book, self.round, self.turn)
            if len(self.moves) > 1 and self.turn in self.choices:
                return True
            self.play(self.moves[0] if len(self.moves) == 1 else self._steady_move())
        return False

    def memory(self) -> Memory:
        seat, round = cast(int, self.turn), self.round
        unseen = self.unshown & ~round.hands[seat]
        return Memory(
            book=self.book,
            seat=seat,
            deal=round.deal,
            bout=round.bout,
            known=tuple(hand & ~unseen for hand in round.hands),
            card_counts=round.card_counts(),
            unseen=unseen,
            pile_count=len(round.pile),
            discard=round.discard,
            tally=round.tally,
            out=round.out,
        )

    def reward(self, seat: int) -> float:
        outcome = cast(Outcome, self.turn)
        return (seat in outcome.scorers) - (seat in outcome.losers)

    def _steady_move(self) -> Action:
        # A whole view would triple the cost of a round, and `steady` reads only this much.
        you = {"legal_actions": [move.to_json() for move in self.moves]}
        round = {"trump_card": self.round.deal.trump_card, "pile_count": len(self.round.pile)}
        return parse_action(STEADY(cast(View, {"you": you, "round": round}), ()))


class Network:
    """One hidden layer of rectified units, trained with Adam."""

    def __init__(self, inputs: int, units: int, rng: np.random.Generator) -> None:
        layers = rng.normal(0, inputs**-0.5, (inputs, units)), rng.normal(0, 0.02, units)
        self.layers = [layer.astype(np.float32) for layer in layers]
        self._means = [np.zeros_like(layer) for layer in self.layers]
        self._squares = [np.zeros_like(layer) for layer in self.layers]
        self._steps = 0

    def __call__(self, rows: Array) -> Array:
        self._rows, self._hidden = rows, np.maximum(rows @ self.layers[0], 0)
        return self._hidden @ self.layers[1]

    def climb(self, slope: Array, rate: float) -> None:
        """Move the outputs of the last call along `slope`."""
        slope = slope.astype(np.float32)
        inner = self._rows.T @ (np.outer(slope, self.layers[1]) * (self._hidden > 0))
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for index, gradient in enumerate((inner, slope @ self._hidden)):
            self._means[index] += 0.1 * (gradient - self._means[index])
            self._squares[index] += 0.001 * (gradient**2 - self._squares[index])
            self.layers[index] += rate * self._means[index] / (self._squares[index] ** 0.5 + 1e-6)


@dataclass
class Batch:
    """One entry of `rows` per legal move, and one of each other list per choice."""

    rows: list[Array] = field(default_factory=list)
    critic_rows: list[Array] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    picked: list[int] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)


def describe(tables: list[Table]) -> tuple[Array, Array, Array]:
    """The rows for the policy, the rows for the critic, and the number of moves at each table."""
    positions, moves, secrets = [], [], []
    for table in tables:
        features, round = Features(table.memory()), table.round
        positions.append(features.of_position(table.moves))
        moves += [features.of_move(move, table.moves[0]) for move in table.moves]
        trumps = round.deal.trumps
        next_draws = hand_features(card_set(round.pile[:2]), trumps)
        secrets.append(hand_features(round.hands[features.rival], trumps) + next_draws)
    sizes = np.array([len(table.moves) for table in tables])
    shared = np.array(positions, np.float32)
    rows = np.hstack([np.repeat(shared, sizes, axis=0), np.array(moves, np.float32)])
    return rows, np.hstack([shared, np.array(secrets, np.float32)]), sizes


def softmax(scores: Array, sizes: Array) -> Array:
    starts = np.cumsum(sizes) - sizes
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-12
    return odds / np.repeat(np.add.reduceat(odds, starts), sizes)


def play(tables: list[Table], policy: Network, rng: random.Random) -> Batch:
    batch = Batch()
    while tables := [table for table in tables if table.play_to_next_choice()]:
        rows, critic_rows, sizes = describe(tables)
        batch.rows.append(rows)
        batch.critic_rows.append(critic_rows)
        all_chances = iter(softmax(policy(rows), sizes).tolist())
        for table in tables:
            chances = [next(all_chances) for _ in table.moves]
            [picked] = rng.choices(range(len(chances)), chances)
            table.choices[cast(int, table.turn)].append(len(batch.sizes))
            batch.sizes.append(len(chances))
            batch.picked.append(picked)
            batch.chances.append(chances[picked])
            table.play(table.moves[picked])
    return batch


def advantages(tables: list[Table], values: list[float]) -> Array:
    gains = [0.0] * len(values)
    for table in tables:
        for seat, choices in table.choices.items():
            later, gain = table.reward(seat), 0.0
            for choice in reversed(choices):
                gains[choice] = gain = later - values[choice] + TRACE_DECAY * gain
                later = values[choice]
    return np.array(gains)


def learn(
    tables: list[Table], batch: Batch, policy: Network, critic: Network, pace: float, seed: int
) -> None:
    """`pace` falls from 1 to 0 over the run, and scales the step and the urge to explore."""
    rows, critic_rows = np.vstack(batch.rows), np.vstack(batch.critic_rows)
    all_sizes, picked, old = map(np.array, (batch.sizes, batch.picked, batch.chances))
    first_rows, values = np.cumsum(all_sizes) - all_sizes, critic(critic_rows)
    gains = advantages(tables, values.tolist())
    targets, gains = values + gains, (gains - gains.mean()) / gains.std()
    rng = np.random.default_rng(seed)
    for _ in range(EPOCHS):
        for part in np.array_split(rng.permutation(len(old)), len(old) // MINIBATCH):
            critic.climb(targets[part] - critic(critic_rows[part]), LEARNING_RATE * pace / 2)
            sizes = all_sizes[part]
            starts = np.cumsum(sizes) - sizes
            wanted = np.repeat(first_rows[part] - starts, sizes) + np.arange(sizes.sum())
            chances = softmax(policy(rows[wanted]), sizes)
            ratio = chances[starts + picked[part]] / old[part]
            clipped = np.where(gains[part] > 0, ratio > 1 + CLIP, ratio < 1 - CLIP)
            push = np.where(clipped, 0, ratio * gains[part])
            slope = -chances * np.repeat(push, sizes)
            slope[starts + picked[part]] += push
            surprise = -np.log(chances)
            entropy = np.repeat(np.add.reduceat(chances * surprise, starts), sizes)
            slope += ENTROPY_BONUS * pace * chances * (surprise - entropy)
            policy.climb(slope, LEARNING_RATE * pace)


def write_weights(policy: Network, path: Path) -> None:
    inner, outer = policy.layers
    units = np.rint(np.column_stack([outer, inner.T]) * 1000).astype(int).tolist()
    path.write_text(
        '"""Written by scripts/train_expert.py. Do not edit.\n\n'
        "A line is one hidden unit, in thousandths: its weight in the score, then the weight of\n"
        'each feature of the position and of the move.\n"""\n\n'
        '# ruff: noqa: E501\nUNITS = """\\\n'
        + "".join(" ".join(map(str, unit)) + "\n" for unit in units)
        + '"""\n'
    )


def win_rates(tables: list[Table]) -> str:
    wins: dict[str, list[bool]] = {}
    for table in tables:
        if len(table.choices) == 1 and table.book.options.players == 2:
            [seat] = table.choices
            wins.setdefault(table.book.options.preset, []).append(table.reward(seat) > 0)
    return ", ".join(f"{preset} {np.mean(won):.1%}" for preset, won in sorted(wins.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the expert bot's judgment.")
    parser.add_argument("--batches", type=int, default=700)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, default=WEIGHTS_MODULE)
    arguments = parser.parse_args()
    rng, numpy_rng = random.Random(arguments.seed), np.random.default_rng(arguments.seed)
    sample = Table(rng)
    sample.play_to_next_choice()
    rows, critic_rows, _ = describe([sample])
    policy = Network(rows.shape[1], HIDDEN_UNITS, numpy_rng)
    critic = Network(critic_rows.shape[1], CRITIC_UNITS, numpy_rng)
    recent: list[Table] = []
    for done in range(1, arguments.batches + 1):
        tables = [Table(rng) for _ in range(ROUNDS_PER_BATCH)]
        pace = 1 - (done - 1) / arguments.batches
        learn(tables, play(tables, policy, rng), policy, critic, pace, rng.getrandbits(32))
        recent += tables
        if done % 25 == 0 or done == arguments.batches:
            print(f"batch {done}, wins against steady: {win_rates(recent)}", flush=True)
            write_weights(policy, arguments.output)
            recent = []


if __name__ == "__main__":
    main()
