%include tallies.py

# What a call asks of the limits, unless it says otherwise.
USUAL_DEMAND = @usual-demand@

SERVER_TICK = @server-tick@  # servers keep time in whole milliseconds
DOUBT_OF_ONE_REPLY = @doubt-of-one-reply@  # a busy server can be this much slower than the next request finds it
DOUBT_PER_LATENESS = @doubt-per-lateness@  # requests that leave together delay each other, even the fastest
LONGEST_HOLD_UP = @longest-hold-up@  # a reply that is later still was held up by its work, not on its way in
LONGEST_CONNECTING = @longest-connecting@
LATENESS_KEPT = @lateness-kept@  # after a prompt reply
QUOTA_TOLERANCE = @quota-tolerance@  # an advertised quota this near to a limit is that limit
SHARE_AFTER_REFUSAL = @share-after-refusal@
SHARE_REGAINED = @share-regained@  # with each success
%if units
COST_FALL_SHARE = @cost-fall-share@  # an estimate rises at once, and falls by this share of the difference
HEADROOM_SHARE = @headroom-share@  # of the distance from the mean cost to the highest
FEW_COSTS = @few-costs@  # until so many are known, the next may be twice the highest
%end


class _Transit:
    """When the server counts a request, on a clock that is behind by the latency that all requests have."""

    fastest = math.inf
    lateness = 0
    samples = 0  # of the replies that did not have to wait for a connection
    in_flight = 0
    connections = 0

    def soonest(self):
        if not self.samples:
            return -SERVER_TICK
        doubt = DOUBT_OF_ONE_REPLY / self.samples + DOUBT_PER_LATENESS * self.lateness
        return max(self.fastest - doubt, 0) - SERVER_TICK

    def usual_latest(self):
        return self.fastest + self.lateness if self.samples else LONGEST_CONNECTING

    def send(self):
        """Returns whether the request finds a connection open."""
        self.in_flight += 1
        finds_connection = self.in_flight <= self.connections
        self.connections = max(self.connections, self.in_flight)
        return finds_connection

    def reply(self, latency, found_connection, accepted):
        """Returns how long after its sending the request counted at the latest."""
        self.in_flight -= 1
        if accepted:
            self.fastest = min(self.fastest, latency)
        if accepted and found_connection:
            self.samples += 1
            self.lateness = max(min(latency - self.fastest, LONGEST_HOLD_UP), self.lateness * LATENESS_KEPT)
        return min(latency, self.fastest + LONGEST_HOLD_UP if self.samples else LONGEST_CONNECTING)


class _KeptLimit:
    """One limit, and how the responses have corrected it."""

    def __init__(self, rule):
        self.rule = rule
        self.share = 1  # of it that is used; refusals lower it
        self.booked = 0
%if evens
        self.next_turn = -math.inf  # a refusal shows that it may allow no bursts
%end

    def matches(self, quota):
        return abs(quota.limit - self.rule.capacity) <= QUOTA_TOLERANCE * self.rule.capacity

    def opens_for(self, amount):
        has_room = self.rule.opens_for(min(amount / self.share, self.rule.capacity))
%if evens
        return max(has_room, self.next_turn) - _Pacing.transit.soonest()
%else
        return has_room - _Pacing.transit.soonest()
%end

    def book(self, now, amount):
        booking = _Booking(now + _Pacing.transit.soonest(), now + _Pacing.transit.usual_latest(), amount / self.share)
        self.booked += booking.amount
        booking.level = self.rule.book(booking) + self.booked
%if evens
        if self.next_turn > -math.inf:
            gap = self.rule.window * booking.amount / self.rule.capacity
            self.next_turn = max(self.next_turn + gap, booking.earliest + gap / 2)  # a late timer must not lower the pace
%end
        return booking

    def settle(self, booking, latest, amount, quota):
        """quota is what the reply says of this limit, or None."""
        more = amount / self.share - booking.amount
        self.booked += more
        booking.latest, booking.amount, booking.settled = latest, amount / self.share, True
        if quota and self.share == 1:  # after a refusal the server's word is not taken for more room
            booking.reset_at = quota.reset_at
        self.rule.settle(booking, more)
        # Even if all that was sent since had overtaken it, no less should have been left.
        if quota and (missing := booking.level - self.booked - quota.remaining) >= 1:
            self.add_other_use(missing, quota.reset_at)

    def add_other_use(self, amount, reset_at):
        now = time.monotonic()
        self.rule.add_other_use(_Booking(now, now, amount, True, reset_at))
        self.booked += amount

    def speed_up(self):
        self.share = min(self.share + SHARE_REGAINED, 1)

    def slow_down(self):
        if not self.rule.long:
            self.share *= SHARE_AFTER_REFUSAL
%if evens
        if self.rule.even_once_refused:
            self.next_turn = time.monotonic()
%end
        self.add_other_use(0, math.inf)


@dataclass
class _Quota:
    name: str
    limit: float
    remaining: float
    reset_at: float
    seen: float


@dataclass
class _History:
    """Of the calls of one request."""

    in_flight: set = field(default_factory=set)
    has_succeeded: bool = False
    held_until: float = -math.inf
    quotas: dict = field(default_factory=dict)  # those that are not among LIMITS, by name
%if units
    excesses: dict = field(default_factory=dict)  # of stated costs over declared ones: peak, mean and count
%end


class _Pacing:
    """What all calls share, on any thread."""

    changed = threading.Condition()  # guards all the rest
    transit = _Transit()
    limits = [_KeptLimit(rule) for rule in LIMITS]
    histories = {}  # by the request's name
    waiting = []
    slowed_at = -math.inf
    recovered = True


def _counted_quotas_in(headers):
    """The quotas that a response counts, in separate headers or in the IETF's combined field."""
    headers = {name.lower(): value for name, value in headers.items()}
    roles = {"q": "limit", "r": "remaining", "t": "reset"}
    for item in f"{headers.get('ratelimit-policy')},{headers.get('ratelimit')}".split(","):
        name = re.search(r'"(.*?)"|$', item)[1] or ""
        for key, value in re.findall(r"\b([qrt]|limit|remaining|reset)=([0-9]+)", item):
            headers[f"ratelimit-{roles.get(key, key)}-{name.lower()}"] = value
    now = time.monotonic()
    for name, limit, remaining, reset_header in _quotas_in(headers):
        if remaining >= 0:
            reset = _wait_in(headers, reset_header)
            yield _Quota(name, limit, remaining, math.inf if reset is None else now + reset, now)
%if units


def _stated_cost(response, unit):
    """What the response says that the call took of a unit, or None."""
    header = response.headers.get("ratelimit-cost") or response.headers.get("x-ratelimit-cost", "")
    if item := re.search(rf"(?:^|[,; ]){re.escape(unit)}=([0-9]+(\.[0-9]+)?)", header):
        return float(item[1])
    body = response.content if response.raw.closed else b""  # one that the caller streams is not ours to read

    def sum_of(*fields):
        # A stream repeats its counts as they grow, so the last of each stands.
        counts = [count for name in fields for count in re.findall(rb'"%b":\s*([0-9]+)' % name.encode(), body)[-1:]]
        return sum(map(float, counts)) if counts else None

    inputs = ["prompt_tokens", "input_tokens", "cache_creation_input_tokens", "promptTokenCount"]
    outputs = ["completion_tokens", "output_tokens", "candidatesTokenCount", "thoughtsTokenCount"]
    if unit == "tokens":
        return sum_of("total_tokens", "totalTokenCount") or sum_of(*inputs, *outputs)
    return sum_of(*{"input-tokens": inputs, "output-tokens": outputs, "points": ["actualQueryCost"]}.get(unit, []))
%end


class _Demand:
    """What one call asks of the limits."""

    def __init__(self, url, name, costs):
        path = re.sub(r"^[^/]*//[^/]*|[?#].*", "", url).lower().replace("_", "-")
        names = [name] if name else [USUAL_DEMAND["name"], *path.split("/")]
        self.limits = [limit for limit in _Pacing.limits if not limit.rule.on or set(limit.rule.on) & set(names)]
        self.costs = {**USUAL_DEMAND["costs"], **(costs or {})}
        for unit, cost in self.costs.items():
            if not isinstance(cost, (int, float)) or not 0 <= cost < math.inf:
                raise TypeError(f"Give the call's cost, as in costs={{{unit!r}: 100}}")
        self.history = _Pacing.histories.setdefault(names[0], _History())
        self.sent, self.found_connection, self.bookings = 0, False, []

%if units
    def amount_of(self, unit, doubt=0):
        """What it declares, and as much more as responses have stated of late; doubt scales that peak."""
        if unit in self.history.excesses:
            peak, mean, samples = self.history.excesses[unit]
            return self.costs.get(unit, 0) + peak * (1 + doubt / samples) + HEADROOM_SHARE * max(peak - mean, 0)
%else
    def amount_of(self, unit):
%end
        return self.costs.get(unit, 1)

    def opening_of(self, limit):
        return limit.opens_for(self.amount_of(limit.rule.unit))

    def opens_at(self):
        """When its next attempt may leave; infinity while that depends on a reply."""
        history = self.history
        # One goes ahead alone where a reply must first tell what is left, or what a call costs.
        is_untold = not LIMITS or any(
            limit.rule.advertised or (limit.rule.unit and limit.rule.unit not in self.costs) for limit in self.limits)
        if is_untold and history.in_flight and not history.has_succeeded:
            return math.inf

        opens = max([history.held_until, *map(self.opening_of, self.limits)])
        for quota in history.quotas.values():
            unit = next((unit for unit in self.costs if unit in quota.name), "")
            if sum(demand.amount_of(unit) for demand in (self, *history.in_flight)) <= quota.remaining:
                continue
            if history.in_flight:  # after a reset, one goes ahead alone to fetch a fresh count
                return math.inf
            if quota.reset_at - time.monotonic() <= HINT_CEILING:
                opens = max(opens, quota.reset_at)
        return opens
%if deadline

    def hold(self):
        """How long it is sure to be held back."""
        with _Pacing.changed:
            opens = self.opens_at()
        return opens - time.monotonic() if math.isfinite(opens) else 0
%end

    def must_yield(self):
        """Whether an older call waits for one of its limits, which it would then never get."""
        older = _Pacing.waiting[:_Pacing.waiting.index(self)]
        return any(limit in self.limits and other.opening_of(limit) > time.monotonic()
                   for other in older for limit in other.limits)

    def wait_for_room(self):
        """Returns when its attempt is booked to leave."""
        with _Pacing.changed:
            _Pacing.waiting.append(self)
            try:
                while (wait := math.inf if self.must_yield() else self.opens_at() - time.monotonic()) > EPSILON:
                    _Pacing.changed.wait(min(wait, threading.TIMEOUT_MAX))
            finally:
                _Pacing.waiting.remove(self)
                _Pacing.changed.notify_all()
            self.sent, self.found_connection = time.monotonic(), _Pacing.transit.send()
%if units
            self.bookings = [limit.book(self.sent, self.amount_of(limit.rule.unit, FEW_COSTS)) for limit in self.limits]
%else
            self.bookings = [limit.book(self.sent, 1) for limit in self.limits]
%end
            self.history.in_flight.add(self)

    def settle(self, response, unsent):
        """Its attempt has ended. A refusal stays booked, as one limit may count what another refuses."""
        throttled = response is not None and _is_throttled(response)
        accepted = response is not None and response.ok and not throttled
        with _Pacing.changed:
            _Pacing.changed.notify_all()
            self.history.in_flight.remove(self)
            latest = self.sent + _Pacing.transit.reply(time.monotonic() - self.sent, self.found_connection, accepted)
            quotas = [] if response is None else list(_counted_quotas_in(response.headers))
%if units
            taken = self.learn_costs(response) if accepted else {}
%end
            for limit, booking in zip(self.limits, self.bookings):
                own = next(filter(limit.matches, quotas), None)
                quotas = [quota for quota in quotas if quota is not own]
%if units
                amount = taken.get(limit.rule.unit, self.amount_of(limit.rule.unit))
                limit.settle(booking, latest, 0 if unsent else amount, own)
%else
                limit.settle(booking, latest, 0 if unsent else 1, own)
%end
            for quota in quotas:
                # Replies can overtake each other, so a higher count must come from a later request.
                last = self.history.quotas.get(quota.name, quota)
                if quota.remaining <= last.remaining or self.sent >= last.seen:
                    self.history.quotas[quota.name] = quota
            if accepted:
                self.note_success()
            if throttled:
                self.note_refusal(response)
%if units

    def learn_costs(self, response):
        """Returns what it took of each unit that the response tells of: never less than it declared."""
        taken = {}
        for unit in {limit.rule.unit for limit in self.limits} - {""}:
            if (stated := _stated_cost(response, unit)) is None:
                continue
            declared = self.costs.get(unit, 0)
            seen = max(stated - declared, 0)
            peak, mean, samples = self.history.excesses.get(unit, (0, 0, 0))
            self.history.excesses[unit] = (max(seen, peak + COST_FALL_SHARE * (seen - peak)),
                                           mean + (seen - mean) / (samples + 1), samples + 1)
            taken[unit] = declared + seen
        return taken
%end

    def note_success(self):
        self.history.has_succeeded = True
        _Pacing.recovered |= self.sent > _Pacing.slowed_at
        for limit in self.limits:
            limit.speed_up()

    def note_refusal(self, response):
        # The refusals of one burst, or of one long block, are one piece of news.
        if _Pacing.recovered and self.sent > _Pacing.slowed_at:
            _Pacing.slowed_at, _Pacing.recovered = time.monotonic(), False
            for limit in self.limits:
                limit.slow_down()
        wait = max((limit.rule.lock_out for limit in self.limits), default=0)
%if hints
%if all-signals
        hint = _hint_of(response.headers, True)@positive@
%else
        hint = _wait_in(response.headers, "retry-after")@positive@
%end
        if hint is not None:
            wait = hint if hint <= HINT_CEILING else 0
%end
        self.history.held_until = max(self.history.held_until, time.monotonic() + wait)
