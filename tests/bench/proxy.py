"""What a watch costs, beside mitmproxy, and how well --pace serves programs that never retry.

Usage: proxy.py RATESCOPE [cost | pace]. It needs nginx, wrk, mitmproxy and Flask-Limiter.
"""

import json
import pathlib
import re
import statistics
import subprocess
import sys
import tempfile

from limiters import Server, flask_with, nginx_with, serving

ROUNDS = 5
# Each request has a URL of its own, which is the most that a watch has to remember.
WRK_SCRIPT = """
local count = 0
request = function() count = count + 1; return wrk.format(nil, "/items/" .. count) end
done = function(summary, latency)
  local errors = summary.errors.status + summary.errors.read + summary.errors.connect
  io.write(string.format("result %f %f %d\\n", latency:percentile(50) / 1000,
                         summary.requests / summary.duration * 1e6, errors))
end
"""
WORKER = """
import http.client, sys
for call in range(int(sys.argv[2])):
    connection = http.client.HTTPConnection(sys.argv[1].removeprefix("http://"))
    connection.request("GET", f"/?worker={sys.argv[3]}&call={call}")
    connection.getresponse().read()
"""
WORKERS = 4
STACKS = [("moving-window", [(10, 1), (40, 6)]), ("fixed-window", [(15, 1), (60, 8)])]


def load(port, connections, seconds):
    """The median latency in milliseconds, and the requests a second."""
    with tempfile.NamedTemporaryFile("w") as script:
        script.write(WRK_SCRIPT)
        script.flush()
        output = subprocess.check_output(["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "-s", script.name,
                                          f"http://127.0.0.1:{port}"], text=True)
    median, rate, errors = map(float, re.search("result (.*)", output)[1].split())
    assert errors == 0, output
    return median, rate


def megabytes(port):
    """Of the process whose command line names that port."""
    for folder in pathlib.Path("/proc").glob("[0-9]*"):
        try:
            if str(port) in (folder / "cmdline").read_text().split("\0"):
                return int(re.search(r"VmRSS:\s*(\d+)", (folder / "status").read_text())[1]) / 1024
        except OSError:
            pass
    raise LookupError("the proxy has ended")


def cost(program):
    print("| Proxy | Added at the median | Requests a second | Memory | After 30 s more |\n|---|---|---|---|---|")
    with serving(nginx_with("keepalive_requests 100000000;", "empty_gif;", [])) as direct:
        target = f"http://127.0.0.1:{direct}"
        for name, command in [
                ("`ratescope watch`", f"{program} watch {target} -q --port PORT"),
                ("mitmproxy", f"mitmdump -q --set confdir=. --mode reverse:{target} --listen-host 127.0.0.1 -p PORT")]:
            with serving(Server(command, "", [])) as port:
                added = statistics.median(load(port, 1, 1)[0] - load(direct, 1, 1)[0] for _ in range(ROUNDS))
                rate = statistics.median(load(port, 32, 2)[1] for _ in range(ROUNDS))
                before = megabytes(port)
                load(port, 32, 30)
                print(f"| {name} | {added:.2f} ms | {rate:,.0f} | {before:.0f} MB | {megabytes(port):.0f} MB |")


def best_time(windows, calls):
    sent = []
    for call in range(calls):
        sent.append(max([0] + [sent[call - limit] + window for limit, window in windows if call >= limit]))
    return sent[-1]


def pace(program):
    print("| Limiter | Calls | Refused | Time | Best, for those accepted |\n|---|---|---|---|---|")
    for strategy, windows in STACKS:
        calls_each = 8 * windows[-1][0] // WORKERS
        workers = f'for n in $(seq {WORKERS}); do python3 -c "$0" {{url}} {calls_each} $n & done; wait'
        with serving(flask_with(windows, strategy)) as port:
            result = json.loads(subprocess.run(
                [program, "watch", f"http://127.0.0.1:{port}", "--pace", "--json", "-q", "--", "sh", "-c", workers,
                 WORKER], stdout=subprocess.PIPE).stdout)
        best = best_time(windows, result["succeeded"])
        limits = " and ".join(f"{limit} in {window} s" for limit, window in windows)
        print(f"| {strategy}, {limits} | {result['calls']} | {result['throttled']} | "
              f"{result['elapsed_s']:.1f} s ({result['elapsed_s'] / best - 1:+.0%}) | {best} s |")


if __name__ == "__main__":
    for part in [cost, pace]:
        if sys.argv[2:] in ([], [part.__name__]):
            part(str(pathlib.Path(sys.argv[1]).resolve()))
            print()
