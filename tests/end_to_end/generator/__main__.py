"""Holds cdclint to generated pipelines: python -m tests.end_to_end.generator FOLDER --seeds 300"""

import argparse
import os
import pickle
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from tests.end_to_end.cases import deployment_of
from tests.end_to_end.generator import write_pipeline
from tests.end_to_end.verdicts import breach, judged, verdict
from tests.support.chain import IN_FLIGHT, real_chain


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.end_to_end.generator")
    parser.add_argument("folder", type=Path, help="keeps each seed's files, and what landed")
    parser.add_argument("--seeds", type=int, default=300, help="how many")
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--all", action="store_true", help="print each seed, and not only breaches")
    arguments = parser.parse_args()
    os.environ["CDCLINT_REQUIRE_SYSTEMS"] = "1"
    seeds, tally, breaches = range(arguments.first, arguments.first + arguments.seeds), Counter(), 0
    with real_chain() as chain, ExitStack() as stack:
        pool = ThreadPoolExecutor(IN_FLIGHT)
        runs = [pool.submit(_run, chain, seed, arguments.folder) for seed in seeds]
        stack.callback(pool.shutdown, cancel_futures=True)
        for seed, run in zip(seeds, runs, strict=True):
            if error := run.exception():
                print(seed, f"did not run: {error!r}", flush=True)
                continue
            about, landing = run.result()
            findings, harm = judged(arguments.folder / str(seed), landing)
            tally[verdict(findings), "wrong" if harm else "right"] += 1
            breaches += bool(fault := breach(findings, harm))
            if fault or arguments.all:
                said = fault or verdict(findings)
                rules = ",".join(sorted({each.rule for each in findings}))
                print(seed, said, about, rules, sorted(harm), sep=" | ", flush=True)
    for (said, seen), count in sorted(tally.items()):
        print(f"{count:4} {said}, and rows land {seen}")
    print(f"The property holds for {tally.total() - breaches} of {len(seeds)}")
    return 0 if tally.total() - breaches == len(seeds) else 1


def _run(chain, seed, folder):
    """The chain runs only if no landing is kept for the same files."""
    case, kept = folder / str(seed), folder / f"{seed}.pickle"
    shutil.rmtree(case, ignore_errors=True)
    about = write_pipeline(seed, case)
    deployment = deployment_of(case)
    ran, landing = pickle.loads(kept.read_bytes()) if kept.exists() else (None, None)
    if ran != deployment:
        landing = chain.run(deployment)
        kept.write_bytes(pickle.dumps((deployment, landing)))
    return about, landing


if __name__ == "__main__":
    raise SystemExit(main())
