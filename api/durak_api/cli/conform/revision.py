"""Finding out which revision of the rules a server offers."""

import httpx

from durak.model.options import OPTION_SPECS
from durak.rules import CATALOGUE
from durak_api.cli.conform.probe import Probe


def offered_revision(probe: Probe) -> int:
    reply = probe.get("/v1/presets", revision=CATALOGUE.newest_revision)
    if reply.status in (400, 422):  # the first revision has no such parameter
        reply = probe.get("/v1/presets")
    reply.has_status(200, "Asking a Durak server for its presets")
    offered = {option["name"] for option in reply["options"]}
    found = max(
        (spec.since_revision for name, spec in OPTION_SPECS.items() if name in offered), default=1
    )
    if found < max(spec.since_revision for spec in OPTION_SPECS.values()):
        return found
    # Later revisions have added no option to the presets, so they are known by their rules.
    while found < CATALOGUE.newest_revision and _has_a_rule_of(found + 1, probe):
        found += 1
    return found


def _has_a_rule_of(revision: int, probe: Probe) -> bool:
    rule = next((rule for rule in CATALOGUE.values() if rule.since_revision == revision), None)
    if rule is None:
        return False
    reply = probe.get(f"/v1/rules/{rule.id}")
    if reply.status == httpx.codes.NOT_FOUND:
        return False
    reply.has_status(200, f"Asking for a rule of revision {revision}")
    return True
