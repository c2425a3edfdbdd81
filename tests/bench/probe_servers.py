#!/usr/bin/env python3
"""Probes the real limiters of limiters.py, side by side, and scores the answers.

What follows -- goes to `ratescope probe`.
"""

import argparse
import concurrent.futures
import json
import random
import re
import statistics
import subprocess
import time

from limiters import KINDS, serving

TOLERANCE = 0.03


def holds(measure, truth, slack=0):
    """Whether the truth is inside the interval that was stated, or as near to it as the tolerance."""
    return bool(measure) and (measure["low"] * (1 - TOLERANCE) - slack <= truth <=
                              (measure["high"] or truth) * (1 + TOLERANCE) + slack)


def names(found, rule):
    """A cost that nothing advertises can be found only in calls."""
    scale = 1 if found.get("unit") == rule.unit else rule.cost
    return (found["algorithm"] in (None, rule.algorithm)
            and (not found["capacity"] or holds(found["capacity"], rule.capacity / scale, 1))
            and (not rule.window or holds(found["rate_per_s"], rule.capacity / scale / rule.window)))


def judged(server, found):
    if found["verdict"] != "limited":
        return "wrong" if found["verdict"] == "none-found" else "open" if server.rules else "right"
    if not server.rules or not all(any(names(limit, rule) for rule in server.rules) for limit in found["limits"]):
        return "wrong"
    rate = min(rule.calls_per_second for rule in server.rules)
    if not holds(found["sustained_rate_per_s"], rate):
        return "wrong"
    complete = all(any(names(limit, rule) for limit in found["limits"]) for rule in server.rules)
    return "right" if complete and abs(found["sustained_rate_per_s"]["estimate"] / rate - 1) <= TOLERANCE else "partial"


def probe(options, kind, case):
    server = KINDS[kind](random.Random(f"{kind} {options.seed} {case}"))
    with serving(server) as port:
        found = json.loads(subprocess.run(
            [options.ratescope, "probe", f"http://127.0.0.1:{port}/", "--json", "--quiet", *options.rest],
            stdout=subprocess.PIPE, timeout=1200).stdout)
    longest = max((rule.window for rule in server.rules), default=0)
    allowed = 1.5 * longest + 5 if server.advertises else 3 * longest + 20
    score = {"verdict": judged(server, found), "described": bool(server.rules), "headers": server.advertises,
             "time": (found["elapsed_s"] - found["held_s"]) / allowed,
             "refusals": found["throttled"] / max(1, len(server.rules))}
    print(f"{score['verdict']:8}{kind} {case}: {found['elapsed_s']:.0f} s, {found['held_s']:.0f} held, "
          f"{found['requests']} requests, {found['throttled']} refused")
    if options.verbose or score["verdict"] != "right":
        print("    truth:", "; ".join(rule.spec for rule in server.rules) or "no model")
        print("    said: ", found["summary"], *found["details"], flush=True)
    return score


def summarise(scores):
    described = [score for score in scores if score["described"]]
    print(f"\nConfidently wrong: {sum(score['verdict'] == 'wrong' for score in scores)} of {len(scores)}")
    print(f"Every limit named, rate within 3%: {sum(s['verdict'] == 'right' for s in described)} of {len(described)}")
    for title, headers in (("No headers", False), ("True headers", True)):
        if some := [score for score in described if score["headers"] == headers]:
            print(title + ":", "; ".join(
                f"{what} median {statistics.median(s[key] for s in some):.2g}, most {max(s[key] for s in some):.3g}"
                for key, what in (("time", "time over the allowance"), ("refusals", "refusals a limit"))))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratescope")
    parser.add_argument("--cases", type=int, default=2, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a pattern for the kinds")
    parser.add_argument("--at-once", type=int, default=12)
    parser.add_argument("--verbose", action="store_true")
    parser.add_argument("rest", nargs="*")
    options = parser.parse_intermixed_args()
    with concurrent.futures.ThreadPoolExecutor(options.at_once) as pool:
        probes = []
        for case in range(options.cases):
            for kind in filter(re.compile(options.only).search, KINDS):
                probes.append(pool.submit(probe, options, kind, case))
                time.sleep(1)  # So that their opening bursts do not compete for the processor.
    summarise([future.result() for future in probes])


if __name__ == "__main__":
    main()
