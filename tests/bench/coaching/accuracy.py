"""The shipped weights, through the Python API. `fit.py` gives coverage on scripts left out of the fit."""

import random
from dataclasses import replace
from statistics import mean

from sklearn.metrics import roc_auc_score

from monitor import Meeting
from monitor.analyzers.adherence import Adherence
from monitor.settings import Settings
from tests.bench.coaching import scripted_calls as scripted
from tests.bench.coaching.scripted_calls import UNRELATED, Line
from tests.bench.common import report

SHARES_REMOVED = (0.25, 0.5, 0.75)


def analysed(call, settings):
    meeting = Meeting(settings=settings, analyzers=[Adherence])
    meeting.feed_all(call.events())
    return meeting.result()


def score(result):
    return result["adherence"]["score"] if result["adherence"] else 0


def f1(calls, results):
    found = [set(result["adherence"]["covered"]) for result in results]
    pairs = list(zip(calls, found, strict=True))
    return sum(2 * len(c.delivered & f) for c, f in pairs) / sum(len(c.delivered) + len(f) for c, f in pairs)


def damaged(call, share, talk, rng):
    """That share of the deliverer's utterances is removed, and each gives way to one of `talk`, if there is any."""
    lines, talk = dict(enumerate(call.lines)), iter(talk * len(call.own))
    for number in sorted(rng.sample(call.own, max(1, round(share * len(call.own))))):
        lines[number] = Line(call.script.speaker, next(talk, ""), UNRELATED)
    return replace(call, lines=[line for line in lines.values() if line.text])


def public_corpus(name, calls, talk, settings):
    rng, targets = random.Random(1), settings.model != "none"
    results = [analysed(call, settings) for call in calls]
    report(f"{name}: coverage F1, on the calls fitted to", f1(calls, results))
    intact = [score(result) for result in results]
    report(f"{name}: mean score, intact", mean(intact))
    harmed = []
    for share in SHARES_REMOVED:
        scores = [score(analysed(damaged(call, share, rng.choice(talk), rng), settings)) for call in calls]
        report(f"{name}: mean score, {share:.0%} replaced by unrelated talk", mean(scores))
        report(f"{name}: AUC, {share:.0%} replaced", auc(intact, scores))
        harmed += scores
    report(f"{name}: AUC, all damaged calls", auc(intact, harmed), at_least=0.9 if targets else None)
    shortened = [score(analysed(damaged(call, 0.5, [], rng), settings)) for call in calls]
    report(f"{name}: mean score, 50% removed and nothing put in", mean(shortened))


def auc(intact, harmed):
    return roc_auc_score([1] * len(intact) + [0] * len(harmed), intact + harmed)


def held_out_coaching(name, settings):
    calls = scripted.coaching_calls(scripted.COACHING / "held_out")
    results = [analysed(call, settings) for call in calls]
    report(f"{name}: coverage F1", f1(calls, results))
    cut = [scripted.without_step(call, step) for call in calls for step in sorted(call.delivered)]
    report(f"{name}: coverage F1, each step removed in turn", f1(cut, [analysed(call, settings) for call in cut]))
    misordered = sum(any(alert["kind"] == "out_of_order" for alert in result["alerts"]) for result in results)
    report(f"{name}: calls with a false out-of-order alert, of {len(calls)}", misordered)
    strayed = [any(line.step == UNRELATED for line in call.lines) for call in calls]
    alerted = [any(alert["kind"] == "off_script" for alert in result["alerts"]) for result in results]
    report(f"{name}: digressions alerted, of {sum(strayed)}", sum(map(min, strayed, alerted)))
    clean = [analysed(scripted.without_step(call, UNRELATED), settings) for call in calls]
    false_alerts = sum(alert["kind"] == "off_script" for result in clean for alert in result["alerts"])
    report(f"{name}: off-script alerts in {len(clean)} calls without digressions", false_alerts)


def main(data):
    calls, talk = scripted.public_calls(data), scripted.unrelated_talk(data)[1::2]  # the fit takes the other half
    talk = [kept for stretch in talk if (kept := [text for text in stretch if len(text.split()) >= 5])]  # not "Yeah."
    for model, settings in {"MiniLM": Settings(), "no model": Settings(model="none")}.items():
        for corpus in ("flodial", "star"):
            public_corpus(f"{model}, {corpus}", [call for call in calls if call.corpus == corpus], talk, settings)
        held_out_coaching(f"{model}, new coaching scripts", settings)
