"""Live speech beside RealtimeSTT, an hour's stream, several streams, other models, voices, and the agenda's effect."""

import asyncio
import time
from itertools import product

import numpy as np

from monitor_plugins.speech.audio import BYTES_A_SECOND
from monitor_plugins.speech.options import SpeechOptions
from monitor_plugins.speech.transcriber import Transcriber
from tests.bench.common import arguments, percentile, report
from tests.bench.speech import hints, voices
from tests.bench.speech.clips import joined, latencies, load_clips, word_errors
from tests.bench.speech.live import play, play_to_peer, warm_server

SETTINGS = {"lean": ("provisional=false", "speakers=false"), "default": ()}
STREAM_SECONDS = 40


def held_out_audio(data):
    return {kind: joined(load_clips(data, kind)) for kind in ("read", "meeting")}


def play_to_own_server(clip, settings):
    with warm_server(clip, *settings) as server:
        return asyncio.run(play(server, "m", clip.pcm))


def figures(label, clip, played):
    waits = latencies(clip, played.texts) or [np.nan]
    found = played.cpu / clip.seconds, percentile(waits, 50), word_errors(clip, [text for _, text in played.texts])
    report(f"{label}: CPU a second of audio", found[0], "s")
    report(f"{label}: latency, median of {len(waits)}", found[1], "s")
    report(f"{label}: latency, p95", percentile(waits, 95), "s")
    report(f"{label}: word errors", found[2], "%")
    report(f"{label}: memory", played.megabytes, "MB")
    return found


def beside_peer(options):
    for kind, clip in held_out_audio(options.data).items():
        report(f"{kind}: audio, {clip.words} words", clip.seconds, "s")
        lean, default = (figures(f"{kind}, {name}", clip, play_to_own_server(clip, s)) for name, s in SETTINGS.items())
        if options.peer:
            cpu, latency, errors = figures(f"{kind}, RealtimeSTT", clip, play_to_peer(options.peer, clip.pcm))
            report(f"{kind}, lean: CPU over the peer's", lean[0] / cpu, at_most=0.5)
            report(f"{kind}, lean: median latency over the peer's", lean[1] / latency, at_most=0.333)
            report(f"{kind}, lean: word errors less the peer's", lean[2] - errors, "points", at_most=1)
            report(f"{kind}, default: CPU over the peer's", default[0] / cpu, at_most=1)


def an_hour(options):
    clip = joined(load_clips(options.data, "read") + load_clips(options.data, "meeting"))
    pcm = (clip.pcm * int(3600 // clip.seconds + 1))[: 3600 * BYTES_A_SECOND]
    with warm_server(clip) as server:
        played = asyncio.run(play(server, "m", pcm, paced=False))
    tenth, *_ = np.array_split([status["megabytes"] for status in played.statuses], 10)
    report("an hour, fed as fast as it is taken: CPU a second of audio", played.cpu / 3600, "s", at_most=1)
    report("an hour: most memory in the first tenth", tenth.max(), "MB")
    report("an hour: most memory", played.megabytes, "MB", at_most=500)
    report("an hour: audio lost", played.statuses[-1]["lost"], "s", at_most=0)


def several_streams(options):
    clip = joined(load_clips(options.data, "read"))
    length = STREAM_SECONDS * BYTES_A_SECOND
    step = (len(clip.pcm) - length) // max(options.streams) // 2 * 2

    async def together(server, count):
        pieces = [clip.pcm[number * step :][:length] for number in range(count)]
        return await asyncio.gather(*(play(server, f"m{count}-{n}", pcm) for n, pcm in enumerate(pieces)))

    with warm_server(clip) as server:
        for count in options.streams:
            runs = asyncio.run(together(server, count))
            lags = [status["lag"] for run in runs for status in run.statuses]
            report(f"{count} streams, all talking: lag, median", percentile(lags, 50), "s")
            report(f"{count} streams: lag, most", max(lags), "s")
            report(f"{count} streams: cores used", max(run.cpu for run in runs) / STREAM_SECONDS)
            report(f"{count} streams: memory", max(run.megabytes for run in runs), "MB")


def other_models(options):
    for (kind, clip), model in product(held_out_audio(options.data).items(), options.models):
        transcriber = Transcriber(SpeechOptions(model=model, speakers=False))
        began = time.process_time()
        texts = [phrase.text for phrase in transcriber.hear(clip.pcm)]
        report(
            f"{kind}, {model}, as a recording: CPU a second of audio", (time.process_time() - began) / clip.seconds, "s"
        )
        report(f"{kind}, {model}: word errors", word_errors(clip, texts), "%")


PARTS = {
    "peer": beside_peer,
    "hour": an_hour,
    "streams": several_streams,
    "models": other_models,
    "voices": lambda options: voices.measure(options.data),
    "agenda": lambda options: hints.measure(options.data),
}

if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--peer", help="the Python of an environment with RealtimeSTT, faster-whisper and psutil")
    parser.add_argument("--models", nargs="+", default=["base", "base.en"])
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--streams", nargs="+", type=int, default=[8, 12, 16])
    options = parser.parse_args()
    for part in options.only:
        PARTS[part](options)
