"""Mixes real ids and well-formed values into the generated requests, so that they get past the first check."""

import json
import os
import random
import re
import uuid

import schemathesis

KNOWN = json.loads(os.environ["KNOWN_VALUES"])
dice = random.Random(1)


def mixed(value, name=None):
    if isinstance(value, dict):
        return {key: mixed(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [mixed(item, name) for item in value]
    return dice.choice(KNOWN[name]) if name in KNOWN and dice.random() < 0.75 else value


@schemathesis.hook
def before_call(context, case, kwargs):
    collection = re.search(r"([\w-]+)/\{id\}", case.path)
    if collection and collection[1] in KNOWN and dice.random() < 0.75:
        ids = KNOWN[collection[1]]
        # Only the first is ever deleted, which leaves the others to the requests that follow.
        case.path_parameters["id"] = ids[0] if case.method == "DELETE" else dice.choice(ids)
    if case.headers and "Idempotency-Key" in case.headers and dice.random() < 0.75:
        case.headers["Idempotency-Key"] = str(uuid.uuid4())
    case.query = mixed(case.query)
    case.body = mixed(case.body)
