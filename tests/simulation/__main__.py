"""Run seeds, and print what each finds: python -m tests.simulation FIRST [LAST] [--trace]."""

import argparse
import sys

from tests.simulation.simulation import FAULTS_A_SEED, simulate

parser = argparse.ArgumentParser(prog="python -m tests.simulation")
parser.add_argument("first", type=int, help="the seed to run")
parser.add_argument("last", type=int, nargs="?", help="run every seed up to this one")
parser.add_argument("--faults", type=int, default=FAULTS_A_SEED, help="how many each seed injects")
parser.add_argument("--trace", action="store_true", help="print each fault, and all that players hear")
given = parser.parse_args()

failed = False
for seed in range(given.first, (given.last or given.first) + 1):
    run = simulate(seed, given.faults, print if given.trace else None)
    digest = run.digest.hexdigest()[:16]
    print(f"seed {seed}: {run.faults.total()} faults, {dict(run.games)}, digest {digest}", flush=True)
    for kind, words in run.findings:
        print(f"  {kind}: {words}", flush=True)
        failed = True
sys.exit(failed)
