# A retry policy from RateScope. request_with_retry() takes and returns what requests.request()
# does. When it gives up, you get the last response, or the last error.
%if known
# It keeps to LIMITS on however many threads you call it. Two more arguments can say which request a
# call makes and what it costs, as in name="search", costs={"tokens": 600}.
%end
@notes@
%if base64
import base64
%end
%if reads-quotas
import math
%end
%if variables
import os
%end
import random
%if reads-signals
import re
%end
import socket
%if retries-network
import ssl
%end
import threading
import time
%if uuid
import uuid
%end
%if reads-signals
from calendar import timegm
%end
from contextlib import suppress
%if known
from dataclasses import dataclass, field
%end
%if reads-signals
from datetime import datetime, timezone
from email.utils import parsedate_tz
%end
%if json-escapes
from json import dumps
%end
%if redirects
from urllib.parse import quote, urljoin
%else
%if form-escapes
from urllib.parse import quote
%end
%end
%if unescapes
from urllib.parse import unquote
%end

import requests
from requests.exceptions import ChunkedEncodingError, ContentDecodingError
from urllib3.exceptions import ConnectTimeoutError
%if redirects
from urllib3.util import parse_url
%end
%if retries-network
from urllib3.util.ssl_match_hostname import CertificateError
%end

# Times are in seconds.
ATTEMPTS = @attempts@  # for one call, the first included
BASE = @base@
CAP = @cap@
%if has-ceiling
HINT_CEILING = @hint-ceiling@  # a longer hint ends the call
%end
%if redirects
HOPS = @most-hops@  # redirects followed in one call
%end
TIMEOUT = @timeout@  # for one attempt, to the end of its body
%if deadline
DEADLINE = @deadline@  # for one call, with all its waits
%end
%if pace
PACE_PER_SECOND = @pace@
PACE_BURST = @pace-burst@
%end
%if retry-budget
RETRY_BUDGET = @retry-budget@  # a retry costs 5 tokens, or 10 after a timeout
%end
REPEATABLE = {"GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE", "QUERY"}
%if shares-state


class _Shared:
    """What all calls share, on any thread."""

    lock = threading.Lock()
%end
%if pace
    next_turn = float("-inf")
%end
%if shared-pause
    paused_until = float("-inf")
%end
%if retry-budget
    tokens = RETRY_BUDGET
%end


def _is_retried_status(status):
    return @statuses@


def _backoff_range(n):
    """The shortest and the longest back-off after attempt number n."""
    wait = min(CAP, BASE@growth@)
%if jitter-none
    return wait, wait
%end
%if jitter-spread
    spread = @spread@
    return max(wait - spread, 0), min(wait + spread, CAP)
%end
%if jitter-full
    return 0, wait
%end
%if jitter-equal
    return wait / 2, wait
%end
%if jitter-decorrelated
    return min(CAP, BASE), wait
%end
%include signals.py
%if redirects
%include redirects.py
%end
%if known
%include limits.py
%end
%if holds


def _next_turn():
    turn = time.monotonic()
%if shared-pause
    turn = max(turn, _Shared.paused_until)
%end
%if pace
    turn = max(turn, _Shared.next_turn - (PACE_BURST - 1) / PACE_PER_SECOND)
%end
    return turn


def _wait_for_turn():
    with _Shared.lock:
        turn = _next_turn()
%if pace
        _Shared.next_turn = max(_Shared.next_turn, turn) + 1 / PACE_PER_SECOND
%end
    time.sleep(max(turn - time.monotonic(), 0))
%if shared-pause
    if time.monotonic() < _Shared.paused_until:  # another call was told to wait meanwhile
        _wait_for_turn()
%end
%end


def _is_caused_by(error, *kinds):
    """Whether urllib3's error, which requests has wrapped, is of one of these kinds or holds one."""
    reason = getattr(error.args[0], "reason", None) if error and error.args else None
    return any(isinstance(cause, kinds) for cause in (reason, *getattr(reason, "args", ())))


class _Call:
%if known
    def __init__(self, request, demand):
        self.demand = demand
%else
    def __init__(self, request):
%end
        self.request = request
        self.is_write = request.method not in REPEATABLE
        self.attempt = 1  # a redirect's hop is not counted
%if redirects
        self.history = []
%end
%if deadline
        self.ends_at = time.monotonic() + DEADLINE
%end
%if jitter-decorrelated
        self.backoff = 0
%end
%if retry-budget
        self.price = 1
%end
%if redirects

    def follow(self, response):
        """Moves the call to where a redirect leads, so that a retry does not repeat an answered write.

        Returns how long to wait first, or None if the redirect is not followed.
        """
        hop = _hop_after(self.request, response)
        if hop is None or len(self.history) >= HOPS:
            return None
%if hints
        wait = _wait_in(response.headers, "retry-after") or 0
        if wait > HINT_CEILING:
            return None
%else
        wait = 0
%end
%if deadline
        if @hop-wait@ >= self.ends_at - time.monotonic():
            return None
%end
        self.request = hop
        self.history.append(response)
        return wait
%end

    def wait_after(self, response, error):
        """How long to wait before the next attempt, or None if the call is over."""
        status = 0 if response is None else response.status_code
        if error and status < 400:
            status = 0  # an error status speaks for itself, but a success needs its whole body
        if 300 <= status < 400 and status != 304:
            return None
        throttled = status > 0 and _is_throttled(response)
        if 0 < status < 400 and not throttled:
%if retry-budget
            with _Shared.lock:
                _Shared.tokens = min(RETRY_BUDGET, _Shared.tokens + self.price)
%end
            return None
        if status and not _is_retried_status(429 if throttled else status):
            return None
        if not status@network@:
            return None
%if hints
%if all-signals
        hint = None if response is None else _hint_of(response.headers, throttled)@positive@
%else
        hint = None if response is None else _wait_in(response.headers, "retry-after")@positive@
%end
%end
%if shared-pause
        if hint is not None and hint <= HINT_CEILING:
            with _Shared.lock:
                _Shared.paused_until = max(_Shared.paused_until, time.monotonic() + hint)
%end
        if self.attempt >= ATTEMPTS:
            return None
%if safe-writes
        # The server may have carried a write out, unless it refused it or never saw it.
%if all-signals
        turned_away = throttled and status < 500 and not _is_partly_served(response)
%else
        turned_away = throttled
%end
        if self.is_write and not turned_away and not _is_caused_by(error, ConnectTimeoutError):
            return None
%end

        low, high = _backoff_range(self.attempt)
%if deadline
        left = self.ends_at - time.monotonic()
%end
%if jitter-decorrelated
        wait = self.backoff = min(CAP, random.uniform(BASE, 3 * max(self.backoff, BASE)))
%else
        wait = random.uniform(low, high)
%end
%if hints
        if hint is not None and hint > HINT_CEILING:
            return None
%if deadline
        if hint is not None and hint >= left:
            return None
%end
        if hint is not None@longer@:
            # Calls that got the same hint spread out after it.
%if deadline
            wait = random.uniform(hint, hint + min(high - low, hint / 5, max(left - hint, 0) / 2))
%else
            wait = random.uniform(hint, hint + min(high - low, hint / 5))
%end
%end
%if deadline
        if @next-wait@ >= left:
            return None
%end
%if retry-budget
        self.price = 10 if isinstance(error, requests.Timeout) else 5
        with _Shared.lock:
            if _Shared.tokens < self.price:
                return None
            _Shared.tokens -= self.price
%end
        self.attempt += 1
        return wait


class _Session(requests.Session):
    def get_redirect_target(self, resp):
        return None  # requests would take any header but Authorization to another origin


def _read_body(response, seconds):
    """Reads the whole body in that time. By itself, requests times only silence and checks no length."""
    late = threading.Event()

    def cut_off():
        late.set()
        with suppress(OSError, AttributeError):  # the connection has just closed
            with socket.fromfd(response.raw.fileno(), socket.AF_INET, socket.SOCK_STREAM) as connection:
                connection.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(seconds, cut_off)
    timer.start()
    try:
        response.raw.enforce_content_length = True
        return response.content
    finally:
        timer.cancel()
        if late.is_set():
            raise requests.ReadTimeout("The body did not end in time", response=response)


def _attempt(session, request, timeout, settings):
    """The response, the error, or both if the body failed."""
    response = None
    started = time.monotonic()
    try:
        response = session.send(request, timeout=timeout, allow_redirects=False, **{**settings, "stream": True})
        if not settings["stream"]:
            whole = timeout if isinstance(timeout, (int, float)) else threading.TIMEOUT_MAX
            _read_body(response, whole - (time.monotonic() - started))
    except (requests.ConnectionError, requests.Timeout, ChunkedEncodingError, ContentDecodingError) as error:
        return response, error
    return response, None


def request_with_retry(method, url, *, timeout=TIMEOUT, allow_redirects=True, proxies=None,
%if known
                       stream=None, verify=None, cert=None, name=None, costs=None, **kwargs):
%else
                       stream=None, verify=None, cert=None, **kwargs):
%end
    with _Session() as session:
        request = session.prepare_request(requests.Request(method, url, **kwargs))
        # A file or a generator can be read only once.
        if hasattr(request.body, "read") or hasattr(request.body, "__next__"):
            body = b"".join(part.encode() if isinstance(part, str) else part for part in request.body)
            request.headers.pop("Transfer-Encoding", None)
            request.body, request.headers["Content-Length"] = body, str(len(body))
%if holds
        _wait_for_turn()
%end
%if known
        demand = _Demand(request.url, name, costs)
        demand.wait_for_room()
        call = _Call(request, demand)
%else
        call = _Call(request)
%end
%if keyed-writes
        if call.is_write:
            request.headers.setdefault(@key-header@, str(uuid.uuid4()))
%end
        while True:
%if deadline
            if not isinstance(timeout, tuple):
                timeout = max(min(timeout or DEADLINE, call.ends_at - time.monotonic()), 0.001)
%end
%if known
            response = error = None
            try:
                settings = session.merge_environment_settings(call.request.url, dict(proxies or {}), stream, verify, cert)
                response, error = _attempt(session, call.request, timeout, settings)
            finally:
                demand.settle(None if error else response, unsent=_is_caused_by(error, ConnectTimeoutError))
%else
            settings = session.merge_environment_settings(call.request.url, dict(proxies or {}), stream, verify, cert)
            response, error = _attempt(session, call.request, timeout, settings)
%end
%if redirects
            if not error and allow_redirects and response.is_redirect:
                wait = call.follow(response)
            else:
                wait = call.wait_after(response, error)
%else
            wait = call.wait_after(response, error)
%end
            if wait is None:
                break
            if response is not None:
                response.close()
            time.sleep(wait)
%if holds
            _wait_for_turn()
%end
%if known
            demand.wait_for_room()
%end
%if waits-turn
%if deadline
            if time.monotonic() >= call.ends_at:
%if known
                demand.settle(None, unsent=True)
%end
                break
%end
%end
    if error:
        raise error
%if redirects
    response.history = call.history
%end
    return response


%if base64-of-login
def _basic_encoded(value):
    """Puts "user:password" or "user password" in base64. Anything else is encoded already."""
    login = value if ":" in value else value.replace(" ", ":", 1)
    return @base64-of-login@ if ":" in login else value


%end
def send_request(@parameters@):
    """The profile's request."""
%if body-file
    with open(@body-file@, "rb") as file:
        data = file.read()
%end
    return request_with_retry(
        @method@,
        @url@,
        headers=@headers@,
%if body
        data=(@body@).encode(),
%end
%if body-file
        data=data,
%end
%if takes-costs
        costs=costs,
%end
    )
