"""Poll events, for tests."""

import math
import random


def ask(poll="q", **fields):
    return {"type": "poll", "poll": poll, "question": "Which vendor?", "options": ["Acme", "Zenith"], **fields}


def vote(member, choice, confidence, poll="q", **fields):
    return {"type": "vote", "poll": poll, "member": member, "choice": choice, "confidence": confidence, **fields}


def move(to, poll="q"):
    return {"type": "round", "poll": poll, "round": to}


def closed_polls(prefix, count, seed, **fields):
    """Ben ends half way between himself and Ana. Ana and Cy do not move."""
    chance = random.Random(seed)
    for number in range(count):
        name, before = f"{prefix}{number}", {member: chance.uniform(-2, 2) for member in ("Ana", "Ben", "Cy")}
        yield ask(name, **fields)
        for odds, then in ((before, "after"), (before | {"Ben": (before["Ana"] + before["Ben"]) / 2}, "closed")):
            yield from (vote(member, int(x < 0), 1 / (1 + math.exp(-abs(x))), name) for member, x in odds.items())
            yield move(then, name)
