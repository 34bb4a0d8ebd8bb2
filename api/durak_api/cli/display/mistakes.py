"""The endgame analysis, among the lines of a replay."""

from collections.abc import Sequence

from rich.text import Text

from durak.search.analysis import Mistake, RoundAnalysis
from durak_api.cli.display.painter import Painter, counted


def mark_mistakes(painter: Painter, analyses: Sequence[RoundAnalysis], version: int) -> None:
    for mistake in (m for a in analyses for m in a["mistakes"] if m["version"] == version):
        change = f"         ?? This turns a {mistake['before']} into a {mistake['after']}."
        painter.say((change, "yellow"), " Better: ", _advice(painter, mistake))


def _advice(painter: Painter, mistake: Mistake) -> Text:
    better = mistake["better"]
    if mistake.get("wait") and "card" not in better:
        return Text("wait for the answer")
    words = painter.action(better)
    if further := mistake.get("better_cards", [])[1:]:
        words = Text.assemble(words, " ", painter.cards(further))
    return Text.assemble(words, ", and wait for the answer" if mistake.get("wait") else "")


def summarize_analysis(painter: Painter, analysis: RoundAnalysis) -> None:
    judged = f"{analysis['judged_moves']} of {analysis['endgame_moves']} endgame moves"
    found = counted(len(analysis["mistakes"]), "mistake")
    painter.say((f"       Analysis: {found} in {judged} judged.", "yellow"))
