from monitor.policy import Moment, Notice, Policy, Rule, Signal


def episodes(levels, rule, snoozed_until=None):
    """Where each episode fired and ended, with one level a second."""
    policy = Policy()
    if snoozed_until:
        policy.snoozed_until["kind"] = snoozed_until
    for second, level in enumerate(levels):
        signal = Signal("kind", level, rule, lambda: Notice("What", "Next"))
        policy.observe("analyzer", signal, Moment((second, second), now=second))
    return [(episode.fired[0], episode.ended and episode.ended[0]) for episode in policy.episodes]


def test_a_level_must_persist():
    assert episodes([1, 1, 0, 1, 1, 1, 1], Rule(persistence=3)) == [(5, None)]


def test_a_level_between_the_thresholds_neither_raises_nor_clears():
    assert episodes([0.5, 0.9, 0.5, 0.9, 0.5, 0.1], Rule(raise_at=0.8, clear_at=0.2)) == [(1, 5)]


def test_a_short_lull_does_not_clear():
    assert episodes([1, 0, 1, 0, 0, 0], Rule(recovery=2)) == [(0, 4)]


def test_cooldown_holds_back_the_next_alert():
    assert episodes([1, 0, 1, 1, 1, 1], Rule(cooldown=3)) == [(0, 1), (4, None)]


def test_a_condition_that_outlasts_a_snooze_alerts_then():
    assert episodes([1, 0, 1, 1, 1], Rule(), snoozed_until=4) == [(4, None)]
