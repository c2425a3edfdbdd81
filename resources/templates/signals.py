%if reads-quotas


def _quotas_in(headers):
    """The quotas in RateLimit-* and X-RateLimit-*: the name, limit and remaining of each, and the header with its reset."""

    def count(name):
        number = re.match(r"-?[0-9]+(\.[0-9]+)?", headers.get(name, ""))
        return float(number[0]) if number else math.nan

    families = {}
    for name in headers:
        if parts := re.search(r"rate-?limit-(.*?)(limit|remaining|reset-after|reset)(.*)", name.lower()):
            families.setdefault(parts[1] + parts[3], {})[parts[2]] = name
    for family, names in families.items():
        limit, remaining = count(names.get("limit", "")), count(names.get("remaining", ""))
        if not limit < 0 and (remaining != -1 or limit > 0):  # -1 means no quota
            yield family, limit, remaining, names.get("reset-after") or names.get("reset", "")
%end
%if all-signals


def _graphql_refusal_in(response):
    """The body if it is a GraphQL API's refusal, which can come with the status 200; else {}."""
    is_read = response.raw.closed  # a body that the caller streams is not ours to read
    if is_read and "json" in response.headers.get("content-type", "") and b'"errors"' in response.content:
        with suppress(ValueError, LookupError, TypeError, AttributeError):  # it is not GraphQL
            body = response.json()
            for error in body["errors"]:
                for code in error.get("type"), (error.get("extensions") or {}).get("code"):
                    if re.fullmatch("RATE_?LIMIT(ED|_EXCEEDED)?|THROTTLED|TOO_MANY_REQUESTS", str(code).upper()):
                        return body
    return {}


def _is_throttled(response):
    status, headers = response.status_code, response.headers
    return (
        status == 429
        or (status in (403, 413, 418, 420) and _wait_in(headers, "retry-after") is not None)
        or (status in (403, 503) and any(remaining < 1 for _, _, remaining, _ in _quotas_in(headers)))
        or (status in (200, 400, 403) and bool(_graphql_refusal_in(response)))
    )
%if safe-writes


def _is_partly_served(response):
    """GraphQL can refuse a part of a request and carry out the rest."""
    data = _graphql_refusal_in(response).get("data")
    return isinstance(data, dict) and any(name != "rateLimit" for name in data)
%end
%else


def _is_throttled(response):
    return response.status_code == 429
%end
%if reads-signals


def _date_in(text):
    """An HTTP or ISO 8601 date, taken as UTC unless it names a zone; or None."""
    with suppress(ValueError, OverflowError):
        if not re.match(r"[0-9]{4}-[0-9-]{5}[T ]", text):
            parts = parsedate_tz(text)
            return parts and timegm(parts[:6]) - (parts[9] or 0)
        moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
        return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
    return None


def _wait_in(headers, name):
    """The wait that a header means by seconds, a duration, an epoch time or a date; or None."""

    def until(moment):
        # The server's clock decides, since ours may be off.
        wait = moment - (_date_in(headers.get("date", "")) or time.time())
%if zero-hints
        return 1 if moment % 1 == 0 and -1 < wait <= 0 else max(wait, 0)  # this second is not over yet
%else
        return max(wait, 0)
%end

    def read(text):
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
            number = float(text)
            return number if number < 1e9 else until(number if number < 1e12 else number / 1000)
        if re.fullmatch(r"([0-9]+(\.[0-9]+)?(ms|s|m|h))+", text):
            units = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
            return sum(float(count) * units[unit] for count, unit in re.findall(r"([0-9.]+)(ms|s|m|h)", text))
        moment = _date_in(text)
        return None if moment is None else until(moment)

    waits = (read(text.strip()) for text in headers.get(name, "").split(", "))  # it may be repeated
    return max((wait for wait in waits if wait is not None), default=None)
%end
%if hints
%if all-signals


def _hint_of(headers, throttled):
    """How long the server asks us to wait, or None."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", headers.get("retry-after-ms", "")):
        return float(headers["retry-after-ms"]) / 1000
    if (asked := _wait_in(headers, "retry-after")) is not None:
        return asked

    quotas = [(remaining, name) for _, _, remaining, name in _quotas_in(headers)]
    names = [name for remaining, name in quotas if remaining < 1 and name]
    # A reset with no count beside it is a hint only on a refusal, and only if there is just one.
    bare = [name for remaining, name in quotas if math.isnan(remaining) and name]
    if not names and throttled and len(bare) == 1:
        names = bare
    resets = (@zero-reset@ if headers.get(name) == "0" else _wait_in(headers, name) for name in names)
    return max((reset for reset in resets if reset is not None), default=None)
%end
%end
