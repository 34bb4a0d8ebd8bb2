"""Ways to make a server look broken. Most return the options for `faulty_proxy`."""

import json
import re


def without_header(name):
    return {"on_request": lambda sent: sent.headers.pop(name, None)}


def in_path(pattern, new):
    return {"on_request": lambda sent: setattr(sent, "path", re.sub(pattern, new, sent.path))}


def in_body(pattern, new):
    return {"on_request": lambda sent: setattr(sent, "body", re.sub(pattern, new, sent.body))}


def in_reply(pattern, new, route=""):
    def change(sent, body):
        return re.sub(pattern, new, body) if re.search(route, sent.path) else body

    return {"on_reply": change}


def in_json(change, route):
    """`change(value)` edits each JSON reply on the route."""

    def edit(sent, body):
        if not re.search(route, sent.path):
            return body
        change(value := json.loads(body))
        return json.dumps(value).encode()

    return {"on_reply": edit}


def with_a_secret(field, wanted, which=0):
    """It keeps a secret from an earlier reply, and makes `wanted` requests with that token."""
    secrets = []

    def note(sent, body):
        secrets.extend(re.findall(f'"{field}":"(.*?)"', body.decode()))
        return body

    def sign(sent):
        if re.search(wanted, f"{sent.method} {sent.path}"):
            sent.headers["Authorization"] = f"Bearer {secrets[which]}"

    return {"on_request": sign, "on_reply": note}


def showing(secret, route):
    """It adds a secret that has passed through it to the replies on a route."""
    found = []

    def tell(sent, body):
        found.extend(re.findall(secret, sent.body + body))
        shows = sent.method == "GET" and re.search(route, sent.path)
        return b'{"note":"%b",%b' % (found[0], body[1:]) if shows else body

    return {"on_reply": tell}


def honouring_replaced(field, where):
    """It swaps each replaced secret for its successor, so that the old one seems to work."""
    latest = {}

    def note(sent, body):
        for new in re.findall(f'"{field}s?":\\[?"(.*?)"', body.decode()):
            if re.search(where, f"{sent.method} {sent.path}"):
                latest[next(reversed(latest), new)] = latest[new] = new
        return body

    def swap(sent):
        for old, new in list(latest.items()):
            sent.body = sent.body.replace(old.encode(), new.encode())
            if sent.headers.get("Authorization") == f"Bearer {old}":
                sent.headers["Authorization"] = f"Bearer {new}"

    return {"on_request": swap, "on_reply": note}


def honouring_a_revoked_token():
    new = []

    def note(sent, body):
        if "/token" in sent.path:
            new.append(json.loads(body)["token"])
        return body

    def swap(sent):
        if new:
            sent.headers["Authorization"] = f"Bearer {new[0]}"

    return {"on_request": swap, "on_reply": note}


def leaking_a_hand(route):
    """In a feed, it shows the hand of seat 0 to every other reader."""
    hands = {}

    def with_the_hand(found):
        return b'"note":%b,%b' % (json.dumps(hands[found[1].decode()]).encode(), found[0])

    def leak(sent, body):
        if re.search(route, sent.path):
            return re.sub(rb'"game":"(\w+)"(?!,"seat":0)', with_the_hand, body)
        if sent.method == "GET" and b'"you":{"seat":0' in body:
            view = json.loads(body)
            hands[view["id"]] = view["you"]["hand"]
        return body

    return {"on_reply": leak}


def feeding_an_unlisted_game():
    ids = []

    def note(sent, body):
        if sent.body == b"{}":
            ids.append(json.loads(body)["id"])
        elif sent.path.startswith("/v1/events") and (page := json.loads(body))["events"]:
            page["events"].insert(0, page["events"][0] | {"game": ids[0]})
            return json.dumps(page).encode()
        return body

    return {"on_reply": note}


def following_a_freed_seat(page):
    page["events"] += [event | {"version": 4} for event in page["events"][-1:]]


def sorting_by_game(page):
    page["events"].sort(key=lambda event: event["game"])


def without_version(version):
    def drop(page):
        page["events"] = [event for event in page["events"] if event["version"] != version]

    return drop


def remembering_a_token(route):
    """As a proxy does that mixes its clients up."""
    seen = {}

    def lend(sent):
        game = sent.path[:42]
        if "Authorization" in sent.headers:
            seen[game] = sent.headers["Authorization"]
        elif game in seen and re.search(route, sent.path):
            sent.headers["Authorization"] = seen[game]

    return {"on_request": lend}


def moving_for_whoever_joined_first():
    tokens = {}

    def note(sent, body):
        for token in re.findall('"token":"(.*?)"', body.decode()):
            tokens.setdefault(sent.path[:42], token)
        return body

    def sign(sent):
        if sent.path.endswith("/actions"):
            sent.headers["Authorization"] = f"Bearer {tokens[sent.path[:42]]}"

    return {"on_request": sign, "on_reply": note}


def telling_where_a_card_is():
    places = iter([b"With seat 1. ", b"In the pile. "])
    return in_reply(b'"detail":"', lambda found: found[0] + next(places))


def passing_for_an_illegal_move():
    """It lists the right moves, but does not refuse the others."""
    listed = []

    def note(sent, body):
        if "Authorization" in sent.headers:
            reply = json.loads(body)
            listed.extend(reply.get("game", reply)["you"]["legal_actions"])
        return body

    def correct(sent):
        if sent.path.endswith("/actions"):
            if json.loads(sent.body) not in listed:
                sent.body = json.dumps(listed[0]).encode()
            listed.clear()

    return {"on_request": correct, "on_reply": note}
