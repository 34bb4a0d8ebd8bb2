"""The measures, by name. Each yields lines of the report."""

from scripts.benchmark import (
    backends,
    copying,
    endgames,
    lobby,
    neighbours,
    scale,
    self_running,
    speed,
)
from scripts.benchmark.sandbox import sandbox
from scripts.benchmark.strangers.measure import strangers, strangers_on_postgres

MEASURES = {
    measure.__name__: measure
    for measure in (
        speed.throughput,
        speed.latency,
        speed.postgres,
        speed.slow_commits,
        scale.streams,
        scale.many_streams,
        backends.backend,
        self_running.running_clocks,
        self_running.deadlines,
        self_running.statistics,
        scale.growth,
        lobby.lobby,
        scale.verify,
        neighbours.cold_views,
        neighbours.long_record,
        neighbours.bot_tables,
        neighbours.experts,
        strangers,
        strangers_on_postgres,
        speed.library,
        copying.copy,
        endgames.analysis,
        sandbox,
    )
}
