"""How long each reader takes over ten hours of real meetings, and how that compares with one hour."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench.common import arguments, long_meeting, report
from tests.bench.readers.writers import WRITERS

# In a new process, so that the libraries which a reader loads on first use are counted.
FIRST_READ = """
import sys, time
from monitor import registry
from monitor.parsing import installed_vocabulary
from monitor.reading import read_file
registry.load("readers"), installed_vocabulary()
began = time.process_time()
[recorded] = read_file(sys.argv[1])
print(time.process_time() - began, sum(len(said.text.split()) for said in recorded.utterances))
"""


def talk_of(data, hours):
    talk = long_meeting(data, hours)[1:]
    kept = ("id", "text", "start", "end")
    return [{key: said[key] for key in kept} | {"speaker": f"Person {said['speaker'].upper()}"} for said in talk]


def measure(content):
    """Processor time, and the number of words read."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "transcript")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return map(float, subprocess.check_output([sys.executable, "-c", FIRST_READ, path]).split())


def main():
    data = arguments(__doc__).parse_args().data
    short, long = talk_of(data, 1), talk_of(data, 10)
    words = sum(len(said["text"].split()) for said in long)
    print(f"{len(short):,} and {len(long):,} utterances; {words:,} words in the longer")
    for name, write in WRITERS.items():
        (one, _), (ten, found) = measure(write(short)), measure(write(long))
        report(f"{name}, ten hours ({ten / one:.1f} times one; {words - found:.0f} words lost)", ten, "s", at_most=2)


if __name__ == "__main__":
    main()
