"""Time the reading of a CHAT folder beside pylangacq, and of every format at two sizes.

    python benchmarks/reading.py path/to/Manchester

Each measurement is a process of its own, so imports count. Times are the least of the repeats, and CPU
seconds include the helper that parses large CHAT corpora on a second core.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

OURS = """
from incremental_pos import read
for utterance in read(path, {options}):
    utterance.words, utterance.tags
"""
PYLANGACQ = """
import pylangacq
for token in pylangacq.read_chat(path, strict=False).tokens():
    token.word, token.pos
"""
FRAME = """
import os, resource, sys
path = sys.argv[1]
{code}
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(sum(os.times()[:4]), peak / (1e6 if sys.platform == "darwin" else 1e3))
"""
# For each format: a file's name, the options that it needs, its head, and how it writes an utterance.
FORMATS: dict[str, tuple[str, str, str, Callable[[list[str]], str]]] = {
    "CHAT": (
        "a.cha",
        "",
        "",
        lambda words: f"*MOT:\t{' '.join(words)} .\n%mor:\tn|{' n|'.join(words)} .\n",
    ),
    "CoNLL-U": (
        "a.conllu",
        "",
        "",
        lambda words: (
            "".join(f"{i}\t{w}\t_\tNOUN\t_\t_\t_\t_\t_\t_\n" for i, w in enumerate(words, 1)) + "\n"
        ),
    ),
    "Table": ("a.csv", "", "speaker,gloss,pos\n", lambda words: f"MOT,{' '.join(words)},n n n n\n"),
    "Tagged text": ("a.txt", "", "", lambda words: f"{'/NN '.join(words)}/NN\n"),
    "Labelled lines": ("a.txt", "", "", lambda words: f"MOT: {' '.join(words)}.\n"),
    "Typed text": ("a.txt", "", "", lambda words: f"{' '.join(words)}.\n"),
    "Pretokenized text": ("a.txt", "pretokenized=True", "", lambda words: f"{' '.join(words)}\n"),
}


def measure(label: str, code: str, path: Path, repeats: int) -> float:
    command = [sys.executable, "-W", "ignore", "-c", FRAME.format(code=code), str(path)]
    results = []
    for _ in range(repeats):
        start = time.perf_counter()
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        results.append((*map(float, output.split()), time.perf_counter() - start))
    seconds, megabytes, wall = map(min, zip(*results, strict=True))
    print(f"{label:<46}{seconds:7.2f} s of CPU{wall:7.2f} s of wall time{megabytes:8.0f} MB", flush=True)
    return seconds


def write_file(path: Path, head: str, line: Callable[[list[str]], str], tokens: int) -> None:
    """Four words an utterance, by Zipf's law from 20,000."""
    rng = random.Random(1)
    words, weights = [f"w{i}" for i in range(20_000)], list(accumulate(1 / i for i in range(1, 20_001)))
    with path.open("w", newline="\n") as file:
        file.write(head)
        file.writelines(line(rng.choices(words, cum_weights=weights, k=4)) for _ in range(tokens // 4))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeats", type=int, default=1)
    args = parser.parse_args()
    everyone = OURS.format(options="pool=True, speakers='all'")
    ours = measure("CHAT, every speaker", everyone, args.folder, args.repeats)
    theirs = measure("pylangacq.read_chat and a walk over its tokens", PYLANGACQ, args.folder, args.repeats)
    print(f"Ratio of CPU times: {ours / theirs:.2f}")
    with tempfile.TemporaryDirectory() as folder:
        for label, (name, options, head, line) in FORMATS.items():
            for tokens in 100, 100_000, 1_000_000:
                write_file(path := Path(folder, name), head, line, tokens)
                measure(f"{label}, {tokens:,} tokens", OURS.format(options=options), path, args.repeats)


if __name__ == "__main__":
    main()
