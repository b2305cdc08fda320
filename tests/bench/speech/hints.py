"""Whether an agenda helps recognition. Run by itself, it uses the tuning clips."""

from collections import Counter
from itertools import groupby

from monitor.events import MeetingInfo
from monitor_plugins.speech.options import SpeechOptions
from monitor_plugins.speech.transcriber import Transcriber
from tests.bench.common import arguments, report
from tests.bench.speech.clips import joined, load_clips, normalise, word_errors

UNRELATED = ["Quarterly budget", "Hiring plan", "Kubernetes migration", "Customer feedback", "Next steps"]
LONG_WORD = 6
ITEMS = 10


def own_agenda(clip):
    """The passage's commonest long words: an agenda whose words are all said."""
    words = Counter(word for one in clip.said for word in one.text.split() if len(word) >= LONG_WORD)
    return [word.title() for word, _ in words.most_common(ITEMS)]


def transcribe(clip, agenda):
    transcriber = Transcriber(SpeechOptions(speakers=False))
    transcriber.expect(MeetingInfo(agenda=agenda))
    return " ".join(phrase.text for phrase in transcriber.hear(clip.pcm))


def measure(data, tuning=False):
    clips = load_clips(data, "read", tuning)
    passages = [joined(group) for _, group in groupby(clips, lambda clip: clip.said[0].speaker)]
    for name, agenda_of in {"no": lambda _: None, "its own": own_agenda, "an unrelated": lambda _: UNRELATED}.items():
        texts = [transcribe(passage, agenda_of(passage)) for passage in passages]
        said = found = 0
        for passage, text in zip(passages, texts, strict=True):
            reference = Counter(normalise(" ".join(one.text for one in passage.said)).split())
            wanted = Counter({word: reference[word] for word in normalise(" ".join(own_agenda(passage))).split()})
            said += wanted.total()
            found += (wanted & Counter(normalise(text).split())).total()
        report(f"read, with {name} agenda: word errors", word_errors(joined(passages), texts), "%")
        report(f"read, with {name} agenda: key words found, of {said}", found)


if __name__ == "__main__":
    measure(arguments(__doc__).parse_args().data, tuning=True)
