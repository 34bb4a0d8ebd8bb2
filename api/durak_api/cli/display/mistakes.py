"""The endgame analysis, among the lines of a replay."""

from collections.abc import Sequence

from durak.search.analysis import RoundAnalysis
from durak_api.cli.display.painter import Painter, counted


def mark_mistakes(painter: Painter, analyses: Sequence[RoundAnalysis], version: int) -> None:
    for mistake in (m for a in analyses for m in a["mistakes"] if m["version"] == version):
        change = f"         ?? This turns a {mistake['before']} into a {mistake['after']}."
        painter.say((change, "yellow"), " Better: ", painter.action(mistake["better"]))


def summarize_analysis(painter: Painter, analysis: RoundAnalysis) -> None:
    judged = f"{analysis['judged_moves']} of {analysis['endgame_moves']} endgame moves"
    found = counted(len(analysis["mistakes"]), "mistake")
    painter.say((f"       Analysis: {found} in {judged} judged.", "yellow"))
