#!/usr/bin/env python3
"""Runs `probe --expect` on the real limiters of limiters.py, with the true limit and with false ones."""

import argparse
import concurrent.futures
import json
import random
import subprocess
import time

from limiters import KINDS, serving

CHECKED = ["nginx", "nginx-503", "haproxy", "express", "express-headers", "flask-moving", "express-twice",
           "flask-twice", "flexible-union"]
# What the check should say of the truth: by what the count and the window that it is told differ from it.
ERRORS = {"": (1, 1), "lower": (1.3, 1), "higher": (0.75, 1), "doubled": (0.5, 1), "longer": (1, 0.7), "shorter": (1, 1.4)}


def check(options, kind, error):
    server = KINDS[kind](random.Random(f"{kind} {options.seed} {error}"))
    *shorter, rule = server.rules
    count, window = (rule.capacity / rule.window, 1) if rule.algorithm == "token-bucket" else (rule.capacity, rule.window)
    count, window = max(1, int(count * ERRORS[error][0] + 0.4)), window * ERRORS[error][1]
    stated = [f"{other.capacity}/{other.window}s" for other in shorter] + [f"{count}/{window:g}s"]
    with serving(server) as port:
        done = subprocess.run([options.ratescope, "probe", f"http://127.0.0.1:{port}/", "--json", "--quiet",
                               "--expect", ";".join(stated)], capture_output=True, text=True, timeout=600)
    if done.returncode == 2:
        return print(f"refused  {kind}: {done.stderr.strip()}")
    found = json.loads(done.stdout)
    # A bucket has no window, so a wrong one shows as a wrong rate.
    named = {"longer": "lower", "shorter": "higher"}.get(error, error) if rule.algorithm == "token-bucket" else error
    score = {"right exit code": found["passed"] == (not error) == (done.returncode == 0),
             "right cause": not error or named in found["checks"][-1]["differences"],
             "within two windows + 5 s": found["elapsed_s"] <= 2 * window + 5}
    if not all(score.values()):
        print(f"{kind}, {error or 'true'}: {'; '.join(r.spec for r in server.rules)}\n    {found['summary']}",
              *found["details"], flush=True)
    return score


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratescope")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="*", default=CHECKED)
    options = parser.parse_args()
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        checks = []
        for kind in options.only:
            for error in ERRORS:
                checks.append(pool.submit(check, options, kind, error))
                time.sleep(0.5)  # So that their opening bursts do not compete for the processor.
    scores = list(filter(None, (future.result() for future in checks)))
    for measure in scores[0]:
        print(f"{measure}: {sum(score[measure] for score in scores)} of {len(scores)}")


if __name__ == "__main__":
    main()
