import schemathesis

from durak_api.sandbox import schemas
from durak_api.sandbox.app import CONTRACT


def test_the_controls_answer_as_their_own_document_says(sandbox, http):
    assert http.get("/sandbox/openapi.yaml").content == CONTRACT.read_bytes()
    contract = schemathesis.openapi.from_path(CONTRACT)
    contract.validate()
    http.get("/nowhere")
    names = ("timeout", "signer-must-sign.no-signature", "host-cancels-before-deal.nobody-came")
    calls = [
        ("GET", "/sandbox/scenarios", None, schemas.ScenarioList),
        *(("POST", f"/sandbox/scenarios/{name}", {}, schemas.ScenarioGame) for name in names),
        ("POST", "/sandbox/faults", {"operation": "act", "fault": "stall"}, schemas.PendingFaults),
        ("POST", "/sandbox/clock", {"advance": 1.5}, schemas.Status),
        ("GET", "/sandbox/report", None, schemas.Report),
        ("POST", "/sandbox/reset", {"seed": 2**53 - 1}, schemas.Status),
    ]
    called = set()
    for method, path, body, schema in calls:
        reply = http.request(method, path, json=body).raise_for_status()
        operation = contract.find_operation_by_path(method, path)
        operation.validate_response(reply)
        assert schema().validate(reply.json()) == {}  # so it has no field that is not described
        called.add(operation.label)
    assert called == {each.ok().label for each in contract.get_all_operations()}
