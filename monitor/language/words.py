"""Words, sentences and stems, by rules that need no model."""

import re
import threading

import Stemmer

from monitor.documents import normalized

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_SENTENCE_END = re.compile(r"(?<=[.?!…])\s+|(?<=[。？！])|(?<!\s)\s*\n\s*")

FILLERS = frozenset(
    """ah aha alright bye cheers cool eh er erm gonna goodbye gosh gotta ha haha hello hey hi hm hmm huh kay kinda mhm
    mm mmm nah nope oh ok okay ooh oops please right sorry sorta sure thank thanks uh uhm um umm wanna well whoa wow
    yay yeah yep yes yup""".split()  # noqa: SIM905
)
STOP_WORDS = FILLERS | frozenset(
    """a about above actually after again against all almost already also although always am among an and another any
    anybody anyone anything anyway are aren't around as at basically be because been before being below between both
    but by can can't cannot cause could couldn't did didn't do does doesn't doing don't done down during each either
    else enough even ever every everybody everyone everything exactly few for from get gets getting go goes going got
    guess had hadn't has hasn't have haven't having he he'd he'll he's her here here's hers herself him himself his how
    however i i'd i'll i'm i've if in into is isn't it it'd it'll it's its itself just kind know least less let let's
    like lot many may maybe me mean might mine more most much must my myself neither never no nobody none nor not
    nothing now of off often on once one only onto or other others our ours ourselves out over own perhaps pretty
    probably quite rather really same shall she she'd she'll she's should shouldn't since so some somebody someone
    something sometimes sort still stuff such than that that'd that'll that's the their theirs them themselves then
    there there's these they they'd they'll they're they've thing things think this those though through thus to too
    toward towards under until up upon us very was wasn't we we'd we'll we're we've were weren't what what's whatever
    when where whether which while who who's whom whose why will with within without won't would wouldn't yet you
    you'd you'll you're you've your yours yourself yourselves""".split()  # noqa: SIM905
)

_stemmer = Stemmer.Stemmer("english")
_stemmer_lock = threading.Lock()  # a Snowball stemmer keeps state between calls


def split_words(text: str) -> list[str]:
    return _WORD.findall(normalized("NFKC", text).casefold().replace("’", "'"))


def split_sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text.strip()) if sentence]


def is_content(word: str) -> bool:
    return len(word) > 1 and word not in STOP_WORDS


def stem(words: list[str]) -> list[str]:
    with _stemmer_lock:
        stems: list[str] = _stemmer.stemWords(words)
    return stems
