"""As run_script.mjs, for exported Python."""
import json
import sys
import types

import requests

job = json.load(sys.stdin)
attempts, endings = [], []
now = 0.0


def sleep(seconds):
    global now
    now += seconds


def send(self, *args, real=requests.Session.send, **kwargs):
    attempts.append([len(endings) + 1, now * 1000])
    sleep(job["latencies"][len(endings)] / 1000)
    return real(self, *args, **kwargs)


requests.Session.send = send
code = {}
with open(sys.argv[1], encoding="utf-8") as file:
    exec(file.read(), code)
code["time"] = types.SimpleNamespace(sleep=sleep, monotonic=lambda: now, time=lambda: 1.8e9 + now)
code["random"] = types.SimpleNamespace(uniform=lambda low, high: low + job["draws"].pop(0) * (high - low))
if "_Pacing" in code:
    code["_Pacing"].changed.wait = sleep

for call in job["calls"]:
    try:
        endings.append(code["request_with_retry"](call["method"], call["url"], **call["demand"]).status_code)
    except requests.RequestException:
        endings.append(0)
print(json.dumps({"attempts": attempts, "endings": endings}))
