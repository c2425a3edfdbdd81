#!/usr/bin/env python3
"""Sets the plans of `ratescope tune` beside live jobs on the real limiters of limiters.py.

A job has rows, and lasts five or six of its longest windows. Its limits are typed, or found by a probe.
It then runs with the settings that the plan hands over.
"""

import argparse
import concurrent.futures
import json
import pathlib
import random
import statistics
import subprocess
import tempfile
import threading
import time

from limiters import COSTED_KINDS, KINDS, Rule, node, serving, token_quota

WINDOWS_IN_JOB = 5
SHORTEST_JOB_S = 25
SEARCH_SHARE = 0.4
# Tune takes every core, and would upset the timing of the live jobs if many ran together.
TUNING = threading.Lock()


def mixed_job(draw, latency_ms=0):
    """All requests share a count and a quota of tokens, and searches have a count of their own."""
    window, tokens, cost = token_quota(draw)
    each_second, search_window = draw.randint(12, 25), draw.choice([2, 3, 5])
    searches = round(search_window * SEARCH_SHARE * tokens / cost / window * draw.uniform(0.7, 1.4))
    rules = [Rule("fixed-window", each_second, 1), Rule("fixed-window", tokens, window, "", "tokens", cost),
             Rule("fixed-window", searches, search_window, "on=search")]
    return node(f"""const {{ RateLimiterMemory }} = require('rate-limiter-flexible');
        const limit = (points, duration, costOf) => {{
          const limiter = new RateLimiterMemory({{ points, duration }});
          return ({{ query }}, response, next) => !costOf(query) ? next()
            : limiter.consume('all', costOf(query)).then(() => next(), () => response.sendStatus(429));
        }};
        const limiters = [limit({each_second}, 1, () => 1), limit({tokens}, {window}, query => Number(query.tokens)),
          limit({searches}, {search_window}, query => Number(query.kind === 'search')),
          (request, response, next) => setTimeout(next, {latency_ms} * (0.8 + 0.4 * Math.random()))];""", rules)


MIXED_KINDS = {"mix": mixed_job, "slow-mix": lambda draw: mixed_job(draw, 200)}
ALL_KINDS = KINDS | COSTED_KINDS | MIXED_KINDS
# What a user would type beside the limits of a server that is not quick.
LATENCIES = {"slow-mix": "200ms --set simulation.jitter=40ms", "nginx-slow-endpoint": "2s",
             "nginx-rate-and-concurrency": "150ms"}
USUAL_CASES = [f"typed:{kind}" for kind in [
    "mix", "slow-mix", *COSTED_KINDS, "nginx-two-zones", "nginx-slow-endpoint", "nginx-rate-and-concurrency",
    "express-twice", "flask-twice", "flexible-lock-out", "stepped-bucket", "haproxy"]] + [
    f"probed:{kind}" for kind in ["nginx", "express-headers", "express-twice-headers", "flask-moving", "flexible-costs"]]


def ratescope(*words):
    done = subprocess.run([ARGUMENTS.ratescope, *map(str, words), "--json", "--quiet"],
                          capture_output=True, text=True, timeout=1800)
    if not done.stdout:
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout)


def write_job(folder, kind, rules, port, draw):
    """Returns the path of a profile that knows nothing of the limits."""
    seconds = max(SHORTEST_JOB_S, WINDOWS_IN_JOB * max(rule.window for rule in rules)) * draw.uniform(1, 1.2)
    rate = min(rule.calls_per_second / (SEARCH_SHARE if "on=" in rule.habits else 1) for rule in rules)
    cost, varies = max(rule.cost for rule in rules), kind not in KINDS
    names = ["search", "fetch"] if kind in MIXED_KINDS else ["fetch"]
    rows = [f"{names[0] if draw.random() < SEARCH_SHARE else names[-1]},"
            f"{round(cost * draw.uniform(1, 10) / 5.5) if varies else cost}" for _ in range(round(seconds * rate))]
    (folder / "rows.csv").write_text("\n".join(["request,size", *rows]))
    profile = folder / "job.ratescope.json"
    profile.write_text(json.dumps({"format": "ratescope-profile", "version": 2, "traffic": {"rows": "rows.csv"}, "requests": [
        {"name": name, "url": f"http://127.0.0.1:{port}/?kind={name}&tokens={{{{size}}}}", "cost": {"tokens": "{{size}}"}}
        for name in names]}))
    return profile


def measure(case, seed):
    source, kind = case.split(":")
    draw = random.Random(f"{case} {seed}")
    server = ALL_KINDS[kind](draw)
    with tempfile.TemporaryDirectory() as folder, serving(server) as port:
        profile = write_job(pathlib.Path(folder), kind, server.rules, port, draw)
        longest = max(rule.window for rule in server.rules)
        if source == "probed":
            ratescope("probe", profile, "--save", "--horizon", f"{longest + 5:.0f}s")
            time.sleep(2 * longest)  # A plan starts from unused limits.
            told = []
        else:
            told = ["--limit", ";".join(rule.spec for rule in server.rules), "--latency",
                    *LATENCIES.get(kind, "2ms").split()]
        with TUNING:
            tuning = ratescope("tune", profile, *told)
        live = ratescope("run", profile, *(word for setting in tuning["choice"]["set"] for word in ("--set", setting)))
    plan, calls = tuning["plan"], round(tuning["choice"]["succeeded"]["mean"])
    error = plan["finish_s"] / live["elapsed_s"] - 1
    print(f"{case:34}{calls:5} calls {plan['concurrency']:3} at once  planned {plan['finish_s']:5.1f} s  "
          f"live {live['elapsed_s']:5.1f} s {error:+6.1%}  429s {live['throttled']:2}  lost {calls - live['succeeded']}  "
          f"{tuning['choice']['policy']}", flush=True)
    return abs(error)


def main():
    with concurrent.futures.ThreadPoolExecutor(ARGUMENTS.at_once) as pool:
        runs = []
        for seed in range(ARGUMENTS.seed, ARGUMENTS.seed + ARGUMENTS.rounds):
            for case in ARGUMENTS.cases:
                runs.append(pool.submit(measure, case, seed))
                time.sleep(2)  # So that they do not all start at the same time.
        errors = [run.result() for run in runs]
    print(f"{sum(error <= 0.05 for error in errors)} of {len(errors)} within 5%; "
          f"median error {statistics.median(errors):.1%}, largest {max(errors):.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratescope")
    parser.add_argument("--cases", nargs="+", default=USUAL_CASES, metavar="typed:KIND or probed:KIND")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="draws the limits' numbers and the rows")
    parser.add_argument("--rounds", type=int, default=1, help="of each case, with other numbers")
    parser.add_argument("--at-once", type=int, default=20, help="how many cases go side by side")
    ARGUMENTS = parser.parse_args()
    print("seed", ARGUMENTS.seed, flush=True)
    main()
