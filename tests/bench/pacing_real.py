#!/usr/bin/env python3
"""Runs one job with several clients on the real limiters of limiters.py, side by side.

The job is 16 calls at once, and as many calls as take four of the longest windows. NODE_PATH must also
hold the npm package bottleneck.
"""

import argparse
import concurrent.futures
import dataclasses
import json
import math
import pathlib
import random
import re
import statistics
import subprocess
import tempfile
import time

from limiters import COSTED_KINDS, KINDS, Rule, express_with, flask_with, flexible_with, serving

# Common limits whose long waits make a wrong guess dear.
ROUND_KINDS = {
    "100-a-minute": lambda draw: flask_with([(10, 1), (100, 60)], "fixed-window"),
    "60-in-20s": lambda draw: express_with([(10, 1), (60, 20)]),
    "10s-lock-out": lambda draw: flexible_with("new RateLimiterMemory({ points: 10, duration: 1, blockDuration: 10 })",
                                               [Rule("fixed-window", 10, 1, "lock-out=10s")]),
}
ALL_KINDS = KINDS | COSTED_KINDS | ROUND_KINDS
USUAL_KINDS = [*ROUND_KINDS, "nginx-two-zones", "express-twice", "express-twice-headers", "flask-twice",
               "flexible-union", "stepped-bucket", "haproxy", "flexible-lock-out", *COSTED_KINDS]
CONCURRENCY = 16
SHORTEST_JOB_S = 20
SIMULATIONS = 20

# The options of `ratescope run`. Only `known` is told the limits.
POLICIES = {
    "known": "--policy known",
    "learned": "--policy learned",
    "headers": "--policy learned --set policy.pacing=headers",
    "aws-adaptive": "--policy aws-adaptive --set policy.attempts=16 --set policy.retry-budget=off",
    "back-off": "--policy default --set policy.attempts=30 --set policy.cap=4s",
}
USUAL_CLIENTS = ["known", "exported", "learned", "headers", "aws-adaptive", "bottleneck"]

# Makes the job's calls through the exported fetchWithRetry().
DRIVER = """
const job = JSON.parse((await import("node:fs")).readFileSync(0, "utf8"));
const result = { succeeded: 0, throttled: 0 };
const send = fetch;
await (await send("data:,")).text(); // Node.js loads fetch() on its first use
globalThis.fetch = (...request) => send(...request).then((reply) => ((result.throttled += reply.status === 429), reply));
const start = performance.now();
let next = 0;
await Promise.all(Array.from({ length: job.concurrency }, async () => {
  for (let call; (call = next++) < job.urls.length; ) {
    const { ok } = await fetchWithRetry(job.urls[call], {}, { costs: { tokens: job.costs[call] } });
    result.succeeded += ok;
  }
}));
console.log(JSON.stringify({ ...result, elapsed_s: (performance.now() - start) / 1000 }));
"""


def output_of(command, given=None):
    return subprocess.run(command, input=given, capture_output=True, text=True, timeout=900).stdout


class Job:
    def __init__(self, kind, seed, folder):
        draw = random.Random(f"{kind} {seed}")
        self.kind, self.server = kind, ALL_KINDS[kind](draw)
        rules = self.server.rules
        seconds = max(SHORTEST_JOB_S, 4 * max(rule.window for rule in rules))
        calls = math.ceil(seconds * min(rule.calls_per_second for rule in rules) * draw.uniform(1.05, 1.2))
        cost = max(rule.cost for rule in rules)
        self.costs = [round(cost * draw.uniform(1, 10) / 5.5) if kind in COSTED_KINDS else cost for _ in range(calls)]
        self.rows = pathlib.Path(folder, f"{kind}-{seed}.csv")
        self.rows.write_text("\n".join(map(str, ["tokens", *self.costs])))
        self.limits = "--limit " + ";".join(rule.spec for rule in rules)

    def ratescope(self, command, url, options):
        return output_of([ARGUMENTS.ratescope, command, url + "{{tokens}}", "--rows", self.rows, "--cost",
                          "tokens={{tokens}}", "--concurrency", str(CONCURRENCY), *options.split()])

    def simulate(self, command, options):
        return json.loads(self.ratescope(command, "http://127.0.0.1/?tokens=", f"{options} --json"))

    def best_seconds(self):
        """Of a client that sees the server's counts, and so is never locked out."""
        limits = re.sub(r",(lock-out=\w+|restart)", "", self.limits)
        known = self.simulate("compare", f"{limits} --with known --with none --seeds 3 --seed 1")["contenders"][0]
        return known["elapsed_s"]["mean"] / (1 + known["over_best"]["mean"])

    def run(self, client):
        with serving(self.server) as port:
            url = f"http://127.0.0.1:{port}/?tokens="
            if client in POLICIES:
                told = self.limits if client == "known" else ""
                return json.loads(self.ratescope("run", url, f"{POLICIES[client]} {told} --json --quiet"))
            script = pathlib.Path(__file__).with_name("bottleneck.cjs")
            if client == "exported":
                script = self.rows.with_suffix(".mjs")
                script.write_text(self.ratescope("export", url, f"--as fetch --policy known {self.limits}") + DRIVER)
            return json.loads(output_of(["node", script], json.dumps({
                "urls": [f"{url}{cost}" for cost in self.costs], "costs": self.costs, "concurrency": CONCURRENCY,
                "rules": [dataclasses.asdict(rule) for rule in self.server.rules]})))


def run_all(jobs):
    """The result of each (job, client). They run side by side, since they mostly wait."""
    with concurrent.futures.ThreadPoolExecutor(ARGUMENTS.at_once) as pool:
        runs = {}
        for job in jobs:
            for client in ARGUMENTS.clients:
                if client != "headers" or job.server.advertises:
                    runs[job, client] = pool.submit(job.run, client)
                    time.sleep(1)  # So that their opening bursts do not compete for the processor.
    return {pair: run.result() for pair, run in runs.items()}


def print_scores(jobs, runs):
    best = {job: job.best_seconds() for job in jobs}

    def score(client, some):
        done = [(job, runs[job, client]) for job in some if (job, client) in runs]
        if done:
            lost = sum(len(job.costs) - run["succeeded"] for job, run in done)
            excess = statistics.mean(run["elapsed_s"] / best[job] - 1 for job, run in done)
            print(f"  {client:14} lost {lost:3}  429s {sum(run['throttled'] for _, run in done):5}  over best {excess:+.1%}")

    for job in jobs:
        print(f"{job.kind}: {len(job.costs)} calls, at best {best[job]:.1f} s, {job.limits}")
        for client in ARGUMENTS.clients:
            score(client, [job])
    print(f"all: {sum(len(job.costs) for job in jobs)} calls")
    for client in ARGUMENTS.clients:
        score(client, jobs)


def print_agreement(runs):
    for (job, client), live in runs.items():
        simulated = [job.simulate("simulate", f"{job.limits} {POLICIES[client]} --seed {seed}")
                     for seed in range(SIMULATIONS)]
        print(f"{job.kind:22}{client:14}", *(
            f"{field} {live[field]:6.1f} live {statistics.mean(run[field] for run in simulated):6.1f} simulated"
            for field in ("elapsed_s", "throttled")), sep="  ")


def main():
    with tempfile.TemporaryDirectory() as folder:
        jobs = [Job(kind, seed, folder) for seed in range(ARGUMENTS.seed, ARGUMENTS.seed + ARGUMENTS.rounds)
                for kind in ARGUMENTS.kinds]
        runs = run_all(jobs)
        if ARGUMENTS.agreement:
            print_agreement(runs)
        else:
            print_scores(jobs, runs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratescope")
    parser.add_argument("--kinds", nargs="+", choices=ALL_KINDS, default=USUAL_KINDS, metavar="KIND")
    parser.add_argument("--clients", nargs="+", choices=[*POLICIES, "exported", "bottleneck"], default=USUAL_CLIENTS)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="draws the limits' numbers")
    parser.add_argument("--rounds", type=int, default=1, help="of each kind, with other numbers")
    parser.add_argument("--at-once", type=int, default=16, help="how many runs go side by side")
    parser.add_argument("--agreement", action="store_true", help="set RateScope's runs beside their simulations")
    ARGUMENTS = parser.parse_args()
    print("seed", ARGUMENTS.seed, flush=True)
    main()
