"""Real limiters on loopback, with numbers drawn at random.

Each kind is a function of a random.Random that returns a Server. nginx, HAProxy and Flask-Limiter come
from the system. NODE_PATH names the node_modules of
`npm install express express-rate-limit rate-limiter-flexible fastify @fastify/rate-limit`.
"""

import contextlib
import dataclasses
import http.client
import math
import os
import pathlib
import socket
import subprocess
import tempfile
import time


@dataclasses.dataclass
class Rule:
    """One true limit. A bucket's window is the time it takes to fill; a concurrency limit has none."""
    algorithm: str
    capacity: int
    window: float = 0
    habits: str = ""
    unit: str = ""
    cost: int = 1

    @property
    def calls_per_second(self):
        return (self.capacity / self.cost if self.algorithm == "token-bucket"
                else self.capacity // self.cost) / self.window if self.window else math.inf

    @property
    def spec(self):
        numbers = (f"rate={self.capacity / self.window:g}/s,capacity={self.capacity}" if self.algorithm == "token-bucket"
                   else f"limit={self.capacity}" + (f",window={self.window:g}s" if self.window else ""))
        return ",".join(filter(None, [f"{self.algorithm}:{numbers}", self.unit and f"unit={self.unit}", self.habits]))


@dataclasses.dataclass
class Server:
    """PORT and BACKEND stand for free ports. With no rules, no model describes the server."""
    command: str
    configuration: str
    rules: list
    advertises: bool = False
    backend: "Server" = None


def spread(draw, low, high):
    return round(math.exp(draw.uniform(math.log(low), math.log(high))))


def stack(draw):
    """A count for one second, and a longer window with a count that binds."""
    small, window = draw.randint(6, 25), draw.choice([4, 5, 6, 8, 10, 12, 15, 20])
    return small, max(2 * small + 1, round(small * window * draw.uniform(0.35, 0.65))), window


def node(script, rules, advertises=False):
    """`script` defines `limiters`, a list of express middlewares."""
    return Server("node config", script + """
        require('express')().get('/warm', (request, response) => response.send('ok'))
          .use(limiters).all('/', (request, response) => response.send('ok')).listen(PORT, '127.0.0.1');""",
                  rules, advertises)


def nginx_with(zones, location, rules, backend=None):
    return Server("nginx -p . -e stderr -c config", f"""
        daemon off; master_process off; pid pid; error_log stderr crit; events {{}}
        http {{ access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;
          uwsgi_temp_path t; scgi_temp_path t; {zones}
          server {{ listen 127.0.0.1:PORT; location / {{ {location} }} }} }}""", rules, backend=backend)


def zone(name, rate):
    return f"limit_req_zone $server_port zone={name}:1m rate={rate}r/s;"


def bucket(rate, capacity, habits=""):
    return Rule("token-bucket", capacity, capacity / rate, habits)


def nginx(draw, options="nodelay; limit_req_status 429"):
    rate = spread(draw, 3, 80)
    capacity = max(2, round(rate * draw.uniform(0.5, 2)))
    queues = "nodelay" not in options
    capacity = min(capacity, 30) if queues else capacity
    return nginx_with(zone("z", rate), f"limit_req zone=z burst={capacity - 1} {options}; empty_gif;",
                      [bucket(rate, capacity)])


def nginx_two_zones(draw):
    quick, slow, small, large = draw.randint(25, 40), draw.randint(5, 10), draw.randint(8, 16), draw.randint(40, 70)
    return nginx_with(zone("quick", quick) + zone("slow", slow),
                      f"limit_req zone=quick burst={small - 1} nodelay; limit_req zone=slow burst={large - 1} nodelay;"
                      "limit_req_status 429; empty_gif;", [bucket(quick, small), bucket(slow, large)])


def slow_backend(least_ms, most_ms):
    return node(f"const limiters = [(request, response, next) => "
                f"setTimeout(next, {least_ms} + Math.random() * {most_ms - least_ms})];", [])


def nginx_slow_endpoint(draw):
    rate, capacity = draw.randint(4, 12), draw.randint(6, 15)
    return nginx_with(zone("z", rate), f"limit_req zone=z burst={capacity - 1} nodelay; limit_req_status 429;"
                      "proxy_pass http://127.0.0.1:BACKEND;", [bucket(rate, capacity)], slow_backend(1000, 3000))


def nginx_rate_and_concurrency(draw):
    rate, capacity, at_once = draw.randint(6, 12), draw.randint(20, 30), draw.randint(5, 9)
    return nginx_with(zone("z", rate) + "limit_conn_zone $server_port zone=c:1m;",
                      f"limit_req zone=z burst={capacity - 1} nodelay; limit_req_status 429; limit_conn c {at_once};"
                      "limit_conn_status 429; proxy_pass http://127.0.0.1:BACKEND;",
                      [bucket(rate, capacity), Rule("concurrency", at_once)], slow_backend(140, 160))


def haproxy(draw):
    limit, window = spread(draw, 5, 120), draw.choice([1, 2, 3, 4, 5])
    return Server("haproxy -db -f config", f"""
        global
            maxconn 400
        defaults
            mode http
            timeout client 60s
        frontend api
            bind 127.0.0.1:PORT
            stick-table type ip size 10 store http_req_rate({window}s)
            http-request track-sc0 src
            http-request deny deny_status 429 if {{ sc_http_req_rate(0) gt {limit} }}
            http-request return status 200
""", [Rule("sliding-counter", limit, window, "align=first,count-refusals")])


def express_with(windows, headers=None):
    style = f"legacyHeaders: {str(headers == 'legacy').lower()}, standardHeaders: " + (
        f"'{headers}'" if headers not in (None, "legacy") else "false")
    limiters = ", ".join(f"rateLimit({{ limit: {limit}, windowMs: {1000 * window}, validate: false, {style} }})"
                         for limit, window in windows)
    return node(f"const {{ rateLimit }} = require('express-rate-limit'); const limiters = [{limiters}];",
                [Rule("fixed-window", limit, window, "charge=reached") for limit, window in windows], bool(headers))


def one_window(draw):
    return [(spread(draw, 4, 120), draw.choice([1, 2, 3, 5, 6, 10]))]


def two_windows(draw):
    small, large, window = stack(draw)
    return [(small, 1), (large, window)]


def flask_with(windows, strategy, headers=False, cost=1):
    limits = ";".join(f"{limit}/{window} seconds" for limit, window in windows)
    return Server("/usr/bin/python3 config", f"""
import flask, flask_limiter
app = flask.Flask(__name__)
limiter = flask_limiter.Limiter(lambda: "all", app=app, strategy="{strategy}", headers_enabled={headers})
@app.get("/")
@limiter.limit("{limits}", cost={cost})
def answer(): return "ok"
app.run("127.0.0.1", PORT)
""", [Rule("sliding-log" if strategy == "moving-window" else strategy, limit, window, "charge=reached")
      for limit, window in windows], headers and len(windows) == 1)


def flexible_with(limiter, rules):
    return node(f"""const {{ RateLimiterMemory, RateLimiterUnion }} = require('rate-limiter-flexible');
        const limiter = {limiter};
        const limiters = [(request, response, next) =>
          limiter.consume('all').then(() => next(), () => response.sendStatus(429))];""", rules)


def flexible_union(draw):
    windows = two_windows(draw)
    parts = ", ".join(f"new RateLimiterMemory({{ keyPrefix: 'w{window}', points: {limit}, duration: {window} }})"
                      for limit, window in windows)
    return flexible_with(f"new RateLimiterUnion({parts})",
                         [Rule("fixed-window", limit, window, "count-refusals,charge=always") for limit, window in windows])


def flexible_lock_out(draw):
    limit, window = draw.randint(10, 40), draw.choice([2, 3, 5, 10])
    block = draw.choice([seconds for seconds in (3, 4, 6, 8) if seconds != window])
    return flexible_with(f"new RateLimiterMemory({{ points: {limit}, duration: {window}, blockDuration: {block} }})",
                         [Rule("fixed-window", limit, window, f"lock-out={block}s")])


def flexible_tokens(draw):
    """Requests and tokens, in the headers that language-model APIs use."""
    requests, window, cost = draw.randint(40, 80), draw.choice([5, 6, 10]), draw.randint(200, 900)
    tokens = 1000 * round(requests * cost * draw.uniform(0.4, 0.7) / 1000)
    return node(f"""const {{ RateLimiterMemory }} = require('rate-limiter-flexible');
        const limiters = [['requests', {requests}, 1], ['tokens', {tokens}, {cost}]].map(([unit, points, cost]) => {{
          const limiter = new RateLimiterMemory({{ points, duration: {window} }});
          return (request, response, next) => {{
            const tell = state => response.set({{ ['x-ratelimit-limit-' + unit]: points,
              ['x-ratelimit-remaining-' + unit]: state.remainingPoints,
              ['x-ratelimit-reset-' + unit]: state.msBeforeNext + 'ms' }});
            limiter.consume('all', cost).then(state => tell(state) && next(), state => tell(state).sendStatus(429));
          }};
        }});""", [Rule("fixed-window", requests, window, "charge=reached"),
                  Rule("fixed-window", tokens, window, "charge=reached", "tokens", cost)], True)


def token_quota(draw, scale=100):
    """A window, a quota of tokens in it, and the mean cost of a call."""
    window, cost = draw.randint(4, 7), draw.randint(2 * scale, 9 * scale)
    return window, 10 * scale * round(cost * window * draw.uniform(0.6, 1.2) / scale), cost


def flask_costs(draw):
    window, tokens, cost = token_quota(draw, 3)  # It keeps an object for each token.
    server = flask_with([(tokens, window)], "moving-window", cost="lambda: int(flask.request.args['tokens'])")
    return dataclasses.replace(server, rules=[Rule("sliding-log", tokens, window, "", "tokens", cost)])


def telling_tokens(state, take, rule):
    """`take` charges `cost` if it can, and returns whether it did, what is left, and the ms until all is back."""
    return node(f"""{state};
        const limiters = [async (request, response, next) => {{
          const [accepted, remaining, reset] = await (async cost => {{ {take} }})(Number(request.query.tokens));
          response.set({{ 'x-ratelimit-limit-tokens': {rule.capacity}, 'x-ratelimit-remaining-tokens': Math.floor(remaining),
                         'x-ratelimit-reset-tokens': Math.ceil(reset) + 'ms' }});
          accepted ? next() : response.sendStatus(429);
        }}];""", [rule], True)


def flexible_costs(draw):
    window, tokens, cost = token_quota(draw)
    return telling_tokens(
        f"const limiter = new (require('rate-limiter-flexible').RateLimiterMemory)({{ points: {tokens}, duration: {window} }})",
        "const told = accepted => state => [accepted, state.remainingPoints, state.msBeforeNext];"
        "return limiter.consume('all', cost).then(told(true), told(false));",
        Rule("fixed-window", tokens, window, "count-refusals", "tokens", cost))


def bucket_costs(draw):
    window, tokens, cost = token_quota(draw)
    per_ms = tokens / window / 1000
    return telling_tokens(
        f"let left = {tokens}, at = 0",
        f"const now = performance.now(); left = Math.min({tokens}, left + (now - at) * {per_ms}); at = now;"
        f"const accepted = left >= cost; left -= accepted * cost; return [accepted, left, ({tokens} - left) / {per_ms}];",
        Rule("token-bucket", tokens, window, "", "tokens", cost))


def fastify_restart(draw):
    limit, window = draw.randint(8, 40), draw.choice([2, 3, 4])
    return Server("node config", f"""const app = require('fastify')();
        const silent = {{ 'x-ratelimit-limit': false, 'x-ratelimit-remaining': false, 'x-ratelimit-reset': false,
                         'retry-after': false }};
        app.register(require('@fastify/rate-limit'), {{ max: {limit}, timeWindow: {1000 * window},
            continueExceeding: true, addHeaders: silent, addHeadersOnExceeding: silent }})
          .then(() => app.get('/warm', {{ config: {{ rateLimit: false }} }}, async () => 'ok').get('/', async () => 'ok')
                         .listen({{ port: PORT, host: '127.0.0.1' }}));""", [Rule("fixed-window", limit, window, "restart")])


def scripted(state, accepts, rules):
    """For kinds that no installable server has."""
    return node(f"""{state}; const now = () => performance.now() / 1000;
        const limiters = [(request, response, next) => (() => {{ {accepts} }})() ? next() : response.sendStatus(429)];""",
                rules)


def stepped_bucket(draw):
    step, gain = draw.choice([0.25, 0.5, 1, 2]), draw.randint(4, 12)
    capacity = gain * draw.randint(2, 4)
    return scripted(f"let left = {capacity}, steps = 0",
                    f"const due = Math.floor(now() / {step}); left = Math.min({capacity}, left + {gain} * (due - steps));"
                    "steps = due; return left > 0 && left--;", [bucket(gain / step, capacity, f"step={step}s")])


def wandering_limit(draw):
    least = draw.randint(8, 20)
    return scripted("let left = 0, until = 0",
                    f"if (now() > until) [left, until] = [Math.round({least} * (1 + 2 * Math.random())), now() + 2];"
                    "return left > 0 && left--;", [])


def load_shedding(draw):
    return scripted("let load = 0, at = 0", "load = load * Math.exp(at - now()) + 1; at = now();"
                    f"return Math.random() > (load - {draw.randint(8, 20)}) / 40;", [])


def growing_penalty(draw):
    return scripted("let used = 0, until = 0, penalty = 0.5",
                    "if (now() > until) [used, until] = [0, now() + 1];"
                    f"if (++used == {draw.randint(8, 25)}) until += penalty *= 1.6, used = 1e9; return used < 1e9;", [])


KINDS = {
    "nginx": nginx,
    "nginx-503": lambda draw: nginx(draw, "nodelay"),
    "nginx-queue": lambda draw: nginx(draw, "; limit_req_status 429"),
    "nginx-two-zones": nginx_two_zones,
    "nginx-slow-endpoint": nginx_slow_endpoint,
    "nginx-rate-and-concurrency": nginx_rate_and_concurrency,
    "haproxy": haproxy,
    "express": lambda draw: express_with(one_window(draw)),
    "express-large": lambda draw: express_with([(100 * draw.randint(6, 10), 10)]),
    "express-headers": lambda draw: express_with(one_window(draw),
                                                 draw.choice(["legacy", "draft-6", "draft-7", "draft-8"])),
    "express-twice": lambda draw: express_with(two_windows(draw)),
    "express-twice-headers": lambda draw: express_with(two_windows(draw), "draft-8"),
    "flask-moving": lambda draw: flask_with(one_window(draw), "moving-window"),
    "flask-moving-headers": lambda draw: flask_with(one_window(draw), "moving-window", True),
    "flask-twice": lambda draw: flask_with(two_windows(draw), draw.choice(["fixed-window", "moving-window"])),
    "flask-twice-headers": lambda draw: flask_with(two_windows(draw), "fixed-window", True),
    "flask-minute": lambda draw: flask_with([(draw.randint(8, 12), 1), (10 * draw.randint(8, 14), 60)], "fixed-window"),
    "flexible-union": flexible_union,
    "flexible-lock-out": flexible_lock_out,
    "flexible-tokens": flexible_tokens,
    "fastify-restart": fastify_restart,
    "stepped-bucket": stepped_bucket,
    "wandering-limit": wandering_limit,
    "load-shedding": load_shedding,
    "growing-penalty": growing_penalty,
}

# Each request gives its cost as ?tokens=N, and a rule's cost is their mean.
COSTED_KINDS = {"flask-costs": flask_costs, "flexible-costs": flexible_costs, "bucket-costs": bucket_costs}


def wait_for(port):
    for _ in range(600):
        with socket.socket() as knock:
            if knock.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError("the server did not start")


def warm_up(port):
    """A fresh Node.js answers its first requests twenty times slower than one in service."""
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        for _ in range(100):
            connection.request("GET", "/warm")
            connection.getresponse().read()


@contextlib.contextmanager
def serving(server):
    """Starts the server afresh, yields its port, and stops it afterwards."""
    with contextlib.ExitStack() as cleanup:
        backend = server.backend and cleanup.enter_context(serving(server.backend))
        folder = cleanup.enter_context(tempfile.TemporaryDirectory())
        with socket.create_server(("127.0.0.1", 0)) as finder:
            port = finder.getsockname()[1]
        pathlib.Path(folder, "config").write_text(
            server.configuration.replace("PORT", str(port)).replace("BACKEND", str(backend)))
        process = cleanup.enter_context(subprocess.Popen(
            server.command.replace("PORT", str(port)).split(), cwd=folder, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL, env=os.environ | {"PATH": os.environ["PATH"] + ":/usr/sbin"}))
        cleanup.callback(process.kill)
        wait_for(port)
        if server.command.startswith("node"):
            warm_up(port)
        yield port
