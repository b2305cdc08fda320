"""Fits the adherence analyzer's weights, and reports step coverage on scripts left out of the fit.

python -m tests.bench.coaching.fit --data PATH [--write]
"""

import json
import random
import warnings
from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from monitor.analyzers.adherence.comparison import RUN_PIECES, Floats, Progress, compare
from monitor.analyzers.adherence.delivery import Delivery
from monitor.analyzers.adherence.index import ScriptIndex, index_of
from monitor.analyzers.adherence.networks import WEIGHTS_FILE, Network, Networks
from monitor.language import Language
from tests.bench import common
from tests.bench.coaching import scripted_calls as scripted
from tests.bench.coaching.scripted_calls import UNRELATED, ScriptedCall

MODELS = {"meaning": "Xenova/all-MiniLM-L6-v2", "words": "none"}
FOLDS = 4
# FloDial has many steps and few hard cases; the coaching calls are few.
CORPUS_WEIGHTS = {"flodial": 1, "star": 2, "coaching": 3}
ONLY_UNRELATED = "only unrelated talk"
PENALTY = 0.3
TICK_BIAS = 0.7  # F1 peaks below a chance of one half

Case = tuple[ScriptedCall, str, ScriptIndex]


@dataclass
class Trace:
    """The features met in one call: utterance x step x feature, and utterance x feature."""

    call: ScriptedCall
    form: str
    steps: Floats
    talk: Floats
    labels: list[str | None]
    covered: set[str]


def trace(call: ScriptedCall, form: str, index: ScriptIndex, networks: Networks) -> Trace:
    delivery = Delivery(index.variants[0], networks, ordered=True)
    earlier, comparisons, labels = [], [], []
    for line in (call.lines[number] for number in call.own):
        pieces = index.pieces(index.read(line.text))
        for new in (pieces[start : start + RUN_PIECES] for start in range(0, len(pieces), RUN_PIECES)):
            comparisons.append(delivery.compare(earlier[-RUN_PIECES:], new))
            delivery.hear(comparisons[-1], 1, None)
            earlier += new
            labels.append(line.step)
    steps, talk = np.array([each.steps for each in comparisons]), np.array([each.talk for each in comparisons])
    return Trace(call, form, steps, talk, labels, set(delivery.marks))


def learn(examples: list[tuple[Floats, bool, float]], members: int, units: int, bias: float = 0) -> Network:
    """The mean of several small networks, as one, with the scaling of features folded in."""
    rows, truth, weights = map(np.array, zip(*examples, strict=True))
    scaler = StandardScaler().fit(rows)
    options = {"alpha": PENALTY, "max_iter": 25, "learning_rate_init": 0.004, "batch_size": 256}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        models = [
            MLPClassifier((units,), random_state=seed, **options).fit(scaler.transform(rows), truth, weights)
            for seed in range(members)
        ]
    hidden = np.hstack([model.coefs_[0] for model in models]) / scaler.scale_[:, None]
    offsets = np.hstack([model.intercepts_[0] for model in models]) - scaler.mean_ @ hidden
    output = np.hstack([model.coefs_[1][:, 0] for model in models]) / members
    intercept = np.mean([model.intercepts_[1] for model in models]) + bias
    return Network(np.vstack([hidden, offsets]), np.append(output, intercept))


def fit_steps(traces: list[Trace], network: Network, rounds: tuple[int, ...]) -> Network:
    """Labels say that a step was delivered, not where: its likeliest utterance stands for it, and is chosen anew."""
    for members in rounds:
        examples = []
        for each in traces:
            chances, weight = network.chance(each.steps), CORPUS_WEIGHTS[each.call.corpus]
            for number, step in enumerate(each.call.script.steps):
                likeliest = np.argsort(-chances[:, number])
                if step.id in each.call.delivered:
                    own = [at for at in likeliest if each.labels[at] in (step.id, None)]
                    examples.append(
                        (each.steps[own[0], number], True, weight * (2 if each.call.corpus == "coaching" else 1))
                    )
                    likeliest = likeliest[likeliest < min(own)]
                # Of the many utterances that plainly miss a step, a few teach enough.
                hard = [at for at in likeliest[:3] if chances[at, number] > 0.02] or likeliest[:1]
                for at in hard:
                    examples.append((each.steps[at, number], False, weight * (1 + (each.labels[at] == UNRELATED))))
        network = learn(examples, members, units=16, bias=TICK_BIAS)
    return network


def fit_on_script(traces: list[Trace]) -> Network:
    examples = [
        (row, label != UNRELATED, CORPUS_WEIGHTS[each.call.corpus] * (2 if label == UNRELATED else 1))
        for each in traces
        for row, label in zip(each.talk, each.labels, strict=True)
        # In a script cut short, talk on the steps that were cut is neither on it nor unrelated.
        if label == UNRELATED or each.form not in ("with few steps", "run together") or len(each.call.delivered) >= 3
    ]
    return learn(examples, members=2, units=8)


def forms(calls: list[ScriptedCall], talk: list[list[str]]) -> list[tuple[ScriptedCall, str]]:
    rng = random.Random(0)
    made = []
    for call in calls:
        made.append((call, "intact"))
        for _ in range(4 if call.corpus == "coaching" else 1):
            made.append((scripted.with_unrelated_talk(call, rng.choice(talk)[:5], rng), "with unrelated talk"))
            few = scripted.with_few_steps(call, rng)
            made.append((scripted.with_unrelated_talk(few, rng.choice(talk)[:3], rng), "with few steps"))
            made.append((scripted.only_unrelated_talk(rng.choice([call, few]), rng.choice(talk)[:10]), ONLY_UNRELATED))
        made.append((scripted.run_together(rng.choice([call, few]), rng), "run together"))
        if call.corpus != "star":
            made.append((scripted.in_fragments(call, rng), "in fragments"))
        if call.corpus == "coaching":
            made.append((scripted.in_long_turns(call), "in long turns"))
            made += [(scripted.without_step(call, step), "with a step removed") for step in sorted(call.delivered)]
    return made


def f1_scores(traces: list[Trace]) -> dict[str, float]:
    both: Counter[str] = Counter()
    size: Counter[str] = Counter()
    for each in (each for each in traces if each.form != ONLY_UNRELATED):
        name = f"{each.call.corpus}, {each.form}"
        both[name] += 2 * len(each.covered & each.call.delivered)
        size[name] += len(each.covered) + len(each.call.delivered)
    unrelated = [each for each in traces if each.form == ONLY_UNRELATED]
    false_ticks = 100 * sum(len(each.covered) for each in unrelated) / sum(len(each.labels) for each in unrelated)
    scores = {f"F1, {name}": round(both[name] / size[name], 3) for name in sorted(size)}
    return scores | {"ticks per 100 unrelated utterances": round(false_ticks, 2)}


def untrained(index: ScriptIndex) -> Networks:
    """Ticks a step that is close in meaning and leads the others. It has seen no labels, so no fold leaks."""
    nothing = np.zeros(len(index.variants[0].steps))
    comparison = compare(
        index.variants[0], [], index.pieces(index.read("hello")), Progress(nothing > 0, -1, 0, nothing)
    )
    hidden = np.zeros((comparison.steps.shape[1] + 1, 1))
    hidden[[2, 5, -1], 0] = 6, 20, 5
    silent = Network(np.zeros((len(comparison.talk) + 1, 1)), np.zeros(2))
    return Networks(Network(hidden, np.array([1.0, -8.0])), silent)


def fit(cases: list[Case], start: Networks) -> Networks:
    """Some features depend on earlier ticks, so the calls are traced again with a first fit."""
    first = fit_steps([trace(*case, start) for case in cases if case[1] == "intact"], start.step, rounds=(1, 1))
    traces = [trace(*case, Networks(first, start.on_script)) for case in cases]
    return Networks(fit_steps(traces, first, rounds=(1, 6)), fit_on_script(traces))


def cross_validate_and_fit(kind: str, cases: list[Case], families: list[str]) -> dict[str, Floats]:
    start = untrained(cases[0][2])
    held_out = []
    for fold in range(FOLDS):
        left_out = families[fold::FOLDS]
        networks = fit([case for case in cases if case[0].family not in left_out], start)
        held_out += [trace(*case, networks) for case in cases if case[0].family in left_out]
    print(kind, json.dumps(f1_scores(held_out), indent=1), flush=True)
    networks = fit(cases, start)
    return {
        f"{kind}.{name}.{layer}": weights.astype(np.float32)
        for name, network in vars(networks).items()
        for layer, weights in vars(network).items()
    }


def main() -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("--write", action="store_true", help="Replace the weights that the product uses.")
    arguments = parser.parse_args()
    calls = scripted.public_calls(arguments.data) + scripted.coaching_calls()
    families = list(dict.fromkeys(call.family for call in calls))
    made = forms(calls, scripted.unrelated_talk(arguments.data)[::2])  # the evaluation takes the other half
    arrays = {}
    for kind, model in MODELS.items():
        language = Language(model)
        language.embed = language.embed and cache(language.embed)
        cases = [(call, form, index_of(call.script, language)) for call, form in made]
        arrays |= cross_validate_and_fit(kind, cases, families)
    if arguments.write:
        np.savez_compressed(WEIGHTS_FILE, **arrays)


if __name__ == "__main__":
    main()
