"""What the overload alert says."""

from collections import Counter

from monitor.analyzers.overload.index import Placing
from monitor.analyzers.overload.recent import RecentTalk
from monitor.policy import Notice

ONE_VOICE_SHARE = 0.85
MOSTLY_ONE_VOICE_SHARE = 0.6
NOTABLE_DEVIATIONS = 1
EVIDENCE_UTTERANCES = 8
KEYWORDS = 5


def index_notice(recent: RecentTalk, placing: Placing) -> Notice:
    notable = {name for name, deviation in placing.deviations.items() if deviation >= NOTABLE_DEVIATIONS}
    message = describe_talk(recent)
    if "few_strands" in notable:
        message += " The talk keeps to few strands."
    next_step = "Pause and sum up." if "new_terms" in notable else "Pause and ask the others what they make of it."
    return _with_evidence(message, next_step, recent)


def model_notice(recent: RecentTalk, rating: float) -> Notice:
    message = f"Your team rated meetings like this one about {rating:.1f} of 7 for too much information."
    return _with_evidence(f"{message} {describe_talk(recent)}", "Pause and sum up.", recent)


def describe_talk(recent: RecentTalk) -> str:
    voice = ""
    if recent.top_share >= MOSTLY_ONE_VOICE_SHARE:
        voice = "One voice and " if recent.top_share >= ONE_VOICE_SHARE else "Mostly one voice and "
    minutes = round(recent.minutes or 0)
    span = _counted(minutes, "minute") if minutes else _counted(recent.words, "word")
    return f"{voice}{_counted(recent.new_terms, 'new term')} in {span}."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _with_evidence(message: str, next_step: str, recent: RecentTalk) -> Notice:
    richest = Counter({remark.id: len(remark.new_words) for remark in recent.remarks}).most_common(EVIDENCE_UTTERANCES)
    evidence = [remark for remark in recent.remarks if remark.id in dict(richest)]
    words = sorted((word for remark in evidence for word in remark.new_words), key=len, reverse=True)
    return Notice(message, next_step, tuple(remark.id for remark in evidence), tuple(words[:KEYWORDS]))
