"""The example of docs/guides/run-in-production.md, and then the other routes, through a generated client."""

import os
import sys
from io import BytesIO

from skewstream_client import AuthenticatedClient
from skewstream_client.api.default import (
    backup,
    create_model,
    delete_model,
    feedback,
    get_model,
    get_snapshot,
    health,
    keep_version,
    learn,
    list_models,
    list_versions,
    metrics,
    openapi,
    predict,
    put_snapshot,
    restore_version,
    set_decision,
)
from skewstream_client.models import (
    DecisionRequest,
    FeedbackRequest,
    FeedbackSettings,
    GetSnapshotPredictOnly,
    LearnRequest,
    ModelOptions,
    PredictRequest,
)
from skewstream_client.types import File

client = AuthenticatedClient(base_url=sys.argv[1], token=os.environ["TOKEN"], raise_on_unexpected_status=True)
called = set()


def same(found, expected):
    if found != expected:
        raise AssertionError(f"expected {expected!r}, not {found!r}")


def send(route, *path, status=200, **arguments):
    called.add(route.__name__.rsplit(".", 1)[1])
    reply = route.sync_detailed(*path, client=client, **arguments)
    if reply.status_code != status:
        raise AssertionError(f"{route.__name__} got {reply.status_code}, not {status}: {reply.content!r}")
    return reply


def call(route, *path, **arguments):
    return send(route, *path, **arguments).parsed


def order(amount, card):
    return {"amount": amount, "card": card}


def walk_through():
    options = ModelOptions(positive="fraud", feedback=FeedbackSettings(max_age_seconds=1209600, default_label="fine"))
    model = call(create_model, "orders", body=options, status=201)
    same((model.name, model.learner, model.predict_only, model.learned), ("orders", "auto", False, 0))
    same(model.feedback.default_label, "fine")

    amounts = [12, 30, 940, 18, 25, 870, 9, 41]
    rows = [order(amount, "online" if amount in (940, 18, 870) else "present") for amount in amounts]
    labels = ["fraud" if amount > 800 else "fine" for amount in amounts]
    receipt = call(learn, "orders", body=LearnRequest(rows=rows, labels=labels, ids=[1, 2, 3, 4, 5, 6, 7, 8]))
    same((receipt.accepted, receipt.duplicates), (8, []))

    rows = [order(900, "online"), order(20, "present")]
    predictions = call(predict, "orders", body=PredictRequest(rows=rows, ids=[9, 10])).predictions
    same([(each.id, each.label) for each in predictions], [(9, "fraud"), (10, "fine")])
    same(sorted(predictions[0].probabilities.additional_keys), ["fine", "fraud"])

    [explained] = call(predict, "orders", body=PredictRequest(rows=rows[:1], explain=True)).predictions
    reason = explained.reasons[0]
    same((explained.label, reason.field, reason.kind, reason.value), ("fraud", "amount", "number", 900))

    receipt = call(feedback, "orders", body=FeedbackRequest(ids=[9, 3, 77], labels=["fraud", "fraud", "fine"]))
    same((receipt.accepted, receipt.duplicates, receipt.unknown), (1, [3], [77]))

    model = call(get_model, "orders")
    same((model.learned, model.counts.to_dict(), model.remembered), (9, {"fine": 6, "fraud": 3}, 1))

    full = send(get_snapshot, "orders")
    small = call(get_snapshot, "orders", predict_only=GetSnapshotPredictOnly.TRUE)
    model = call(put_snapshot, "trial", body=full.parsed, status=201)
    same((model.name, model.learned, model.remembered), ("trial", 9, 0))
    same("predict-only" in call(put_snapshot, "trial", body=small, status=400).error.message, True)
    send(get_snapshot, "orders", if_none_match=full.headers["etag"], status=304)

    lines = call(metrics).splitlines()
    for name, value in [("labels_total", 9), ("remembered_rows", 1), ("recall", 1)]:
        series = f'skewstream_{name}{{model="orders"}}'
        same([line for line in lines if line.startswith(series)], [f"{series} {value}"])

    send(delete_model, "trial", status=204)
    same(call(list_models).models, ["orders"])


def operate():
    kept = call(keep_version, "orders", status=201)
    same((kept.learned, call(list_versions, "orders").versions[-1]), (9, kept))
    correction = FeedbackRequest(ids=[9], labels=["fine"], weights=[2], correct=True)
    same(call(feedback, "orders", body=correction).corrected, [9])
    same(call(get_model, "orders").counts["fraud"], 2)
    same(call(restore_version, "orders", str(kept.version)).counts["fraud"], 3)
    same(call(set_decision, "orders", body=DecisionRequest(decision={"threshold": 0.25})).threshold, 0.25)
    same(len(call(backup).payload.read()) > 0, True)
    same(call(health).status, "ok")
    same(call(openapi)["openapi"], "3.1.0")
    same("no model" in call(get_model, "trial", status=404).error.message, True)
    send(put_snapshot, "trial", body=File(payload=BytesIO(b"no model at all")), status=400)


def score_events():
    options = ModelOptions(time="at", entities=["card"], feedback=FeedbackSettings(audit_share=1))
    same(call(create_model, "cards", body=options, status=201).time, None)
    event = {"at": "2026-01-31T10:00:00Z", "card": "c1", "amount": 25}
    [scored] = call(predict, "cards", body=PredictRequest(rows=[event], ids=["o-17"])).predictions
    same((scored.id, scored.label, scored.audit), ("o-17", None, True))
    call(predict, "cards", body=PredictRequest(rows=[{**event, "card": "c2"}], dry_run=True))
    model = call(get_model, "cards")
    same((model.time, model.entities, model.remembered), (1769853600000, 1, 1))
    fault = call(predict, "cards", body=PredictRequest(rows=[event, {**event, "at": "soon"}]), status=400).error
    same((fault.row, fault.field), (1, "at"))


walk_through()
operate()
score_events()
paths = call(openapi)["paths"]
same(len(called), sum(len(methods) for methods in paths.values()))
print(f"The generated client ran the walk-through, and called all {len(called)} operations.")
