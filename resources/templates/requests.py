# A retry policy from RateScope. request_with_retry() takes and returns what requests.request()
# does. When it gives up, you get the last response, or the last error.
@notes@
%if basic-auth
import base64
%end
%if variables
import os
%end
import random
import re
%if shares-state
import threading
%end
import time
%if uuid
import uuid
%end
%if hints
from calendar import timegm
from email.utils import parsedate_tz
%end
%if json-escapes
from json import dumps
%end
%if form-escapes
from urllib.parse import quote
%end

import requests
from urllib3.exceptions import ConnectTimeoutError

# Times are in seconds.
ATTEMPTS = @attempts@  # for one call, the first included
BASE = @base@
CAP = @cap@
%if hints
HINT_CEILING = @hint-ceiling@  # a longer hint ends the call
%end
TIMEOUT = @timeout@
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
%if hints


def _hint_of(status, headers):
    """How long the server asks us to wait, or None."""

    def number(name):
        text = headers.get(name, "").strip()
        return float(text) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) else None

    def date(name):
        parts = parsedate_tz(headers.get(name, ""))
        return timegm(parts[:6]) - (parts[9] or 0) if parts and parts[0] < 10000 else None

    def until(moment):
        # The server's clock decides, since ours may be off.
        wait = moment - (date("date") or time.time())
%if zero-hints
        return 1 if -1 < wait <= 0 else max(wait, 0)  # this second is not over yet
%else
        return max(wait, 0)
%end

%if all-signals
    if number("retry-after-ms") is not None:
        return number("retry-after-ms") / 1000
%end
    if number("retry-after") is not None:
        return number("retry-after")
    if date("retry-after"):
        return until(date("retry-after"))
%if all-signals
    reset = number("x-ratelimit-reset")
    if reset is not None and (status == 429 or number("x-ratelimit-remaining") == 0):
        return reset if reset < 1e9 else until(reset if reset < 1e12 else reset / 1000)
%end
    return None
%end
%if holds


def _take_turn():
    with _Shared.lock:
        turn = now = time.monotonic()
%if shared-pause
        turn = max(turn, _Shared.paused_until)
%end
%if pace
        gap = 1 / PACE_PER_SECOND
        turn = max(turn, _Shared.next_turn - (PACE_BURST - 1) * gap)
        _Shared.next_turn = max(_Shared.next_turn, turn) + gap
%end
    if turn > now:
        time.sleep(turn - now)
%end


class _Call:
    def __init__(self, method):
        self.attempt = 0
        self.is_write = method not in REPEATABLE
%if deadline
        self.ends_at = time.monotonic() + DEADLINE
%end
%if jitter-decorrelated
        self.backoff = 0
%end
%if retry-budget
        self.price = 1
%end

    def wait_after(self, status, headers, error):
        """How long to wait before the next attempt, or None if the call is over."""
        self.attempt += 1
        if status and status < 400:
%if retry-budget
            with _Shared.lock:
                _Shared.tokens = min(RETRY_BUDGET, _Shared.tokens + self.price)
%end
            return None
%if all-signals
        throttled = status == 429 or (status == 403 and headers.get("x-ratelimit-remaining") == "0")
%else
        throttled = status == 429
%end
        if status and not _is_retried_status(429 if throttled else status):
            return None
        if error and not (@network@):
            return None
%if hints
        hint = _hint_of(status, headers)@positive@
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
        cause = getattr(error.args[0], "reason", None) if error and error.args else None
        if self.is_write and not throttled and not isinstance(cause, ConnectTimeoutError):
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
        if wait >= left:
            return None
%end
%if retry-budget
        self.price = 10 if isinstance(error, requests.Timeout) else 5
        with _Shared.lock:
            if _Shared.tokens < self.price:
                return None
            _Shared.tokens -= self.price
%end
        return wait


def request_with_retry(method, url, *, timeout=TIMEOUT, allow_redirects=True, proxies=None,
                       stream=None, verify=None, cert=None, **kwargs):
    with requests.Session() as session:
        request = session.prepare_request(requests.Request(method, url, **kwargs))
        # A file or a generator can be read only once.
        if hasattr(request.body, "read") or hasattr(request.body, "__next__"):
            body = b"".join(part.encode() if isinstance(part, str) else part for part in request.body)
            request.headers.pop("Transfer-Encoding", None)
            request.body, request.headers["Content-Length"] = body, str(len(body))
        settings = session.merge_environment_settings(request.url, proxies or {}, stream, verify, cert)
        call = _Call(request.method)
%if keyed-writes
        if call.is_write:
            request.headers.setdefault(@key-header@, str(uuid.uuid4()))
%end
        while True:
%if holds
            _take_turn()
%end
%if deadline
            if isinstance(timeout, (int, float)):
                timeout = max(min(timeout, call.ends_at - time.monotonic()), 0.001)
%end
            try:
                response = session.send(request, timeout=timeout, allow_redirects=allow_redirects, **settings)
            except (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError) as error:
                wait = call.wait_after(0, {}, error)
                if wait is None:
                    raise
            else:
                wait = call.wait_after(response.status_code, response.headers, None)
                if wait is None:
                    return response
                response.close()
            time.sleep(wait)


def send_request(@call-parameter@):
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
    )
