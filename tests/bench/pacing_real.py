#!/usr/bin/env python3
"""Live runs against real limiters: 400 calls, 16 at once, 20 a second.

usage: pacing_real.py pacers|agreement|unlimited RATESCOPE TOOLS [ROUNDS]

pacers     `learned` beside `aws-adaptive` on all six limiters
agreement  live runs beside simulations on nginx and express-rate-limit
unlimited  `learned` beside no pacing, on 10,000 calls that nothing limits
"""

import concurrent.futures
import json
import statistics
import subprocess
import sys
import time

from pacing_servers import SERVERS, serving

JOB = "--calls 400 --concurrency 16 --json --quiet"
ADAPTIVE = "aws-adaptive --set policy.attempts=10 --set policy.retry-budget=off"


def ratescope(arguments):
    done = subprocess.run([PROGRAM, *arguments.split()], capture_output=True, text=True, timeout=300)
    return json.loads(done.stdout)


def live(server, policy, seed):
    with serving(server, TOOLS) as url:
        return ratescope(f"run {url} {JOB} --policy {policy} --seed {seed}")


def all_live(pairs):
    """The runs of each (server, policy), side by side: they mostly wait."""
    with concurrent.futures.ThreadPoolExecutor(32) as pool:
        runs = {pair: [] for pair in pairs}
        for seed in range(1, ROUNDS + 1):
            for pair in pairs:
                runs[pair].append(pool.submit(live, *pair, seed))
                time.sleep(1.3)  # So that their opening bursts do not compete for the processor.
    return {pair: [run.result() for run in futures] for pair, futures in runs.items()}


def mean(runs, field):
    return statistics.mean(run[field] for run in runs)


def best_seconds(server):
    """The first burst at once, and the rest at 20 a second."""
    return (400 - {"nginx": 11, "traefik": 10}.get(server, 40)) / 20


def pacers():
    results = all_live([(server, policy) for policy in ("learned", ADAPTIVE) for server in SERVERS])
    for policy in ("learned", ADAPTIVE):
        print(policy)
        for name, servers in [*((server, [server]) for server in SERVERS), ("total", SERVERS)]:
            rounds = list(zip(*(results[server, policy] for server in servers)))
            best = sum(map(best_seconds, servers))
            lost = sum(400 - run["succeeded"] for runs in rounds for run in runs)
            refusals = [sum(run["throttled"] for run in runs) for runs in rounds]
            excess = [sum(run["elapsed_s"] for run in runs) / best - 1 for runs in rounds]
            print(f"  {name:16} lost {lost}  429s {statistics.mean(refusals):5.1f} "
                  f"({min(refusals)} to {max(refusals)})  over best {statistics.mean(excess):+.1%} "
                  f"({min(excess):+.1%} to {max(excess):+.1%})")


def agreement():
    policies = ("default", "apps-script", "fetch-retry", ADAPTIVE, "learned")
    servers = ("nginx", "express", "express-headers")
    for (server, policy), runs in all_live([(s, p) for s in servers for p in policies]).items():
        simulated = [ratescope(f"simulate --limit {SERVERS[server][2]} {JOB} --policy {policy} --seed {seed}")
                     for seed in range(1, 101)]
        line = f"{server:16}{policy.split()[0]:13}"
        for field in ("attempts", "throttled", "elapsed_s"):
            measured, predicted = mean(runs, field), mean(simulated, field)
            line += f"  {field} {measured:6.1f} live {predicted:6.1f} simulated"
            line += f" {predicted / measured - 1:+6.1%}" if measured else " " * 7
        print(line, flush=True)


def unlimited():
    for latency in ("0s", "3ms"):
        job = f"run demo --calls 10000 --concurrency 16 --rate off --json --quiet --set demo.limited=off " \
              f"--set demo.errors=0% --latency {latency} --set demo.latency-jitter=0s --policy"
        rounds = [[ratescope(f"{job} {policy}")["elapsed_s"] for policy in ("default", "learned")]
                  for _ in range(ROUNDS)]
        unpaced, learned = map(statistics.median, zip(*rounds))
        print(f"latency {latency:5} unpaced {unpaced:.2f} s, learned {learned:.2f} s ({learned / unpaced - 1:+.1%})")


if __name__ == "__main__":
    BENCHMARKS = {"pacers": pacers, "agreement": agreement, "unlimited": unlimited}
    if len(sys.argv) < 4 or sys.argv[1] not in BENCHMARKS:
        sys.exit(__doc__)
    PROGRAM, TOOLS = sys.argv[2:4]
    ROUNDS = int(sys.argv[4]) if len(sys.argv) > 4 else 3
    BENCHMARKS[sys.argv[1]]()
