

# Each of the next classes keeps count of one kind of limit. It has room only where the server has
# room whenever it counted each attempt.

EPSILON = 1e-9  # sums of fractions are not exact


@dataclass(eq=False)
class _Booking:
    """What one attempt takes of a limit. The server counts it at some time from earliest to latest."""

    earliest: float
    latest: float
    amount: float
    settled: bool = False  # until its reply, latest and amount are estimates
    reset_at: float = math.inf  # when the server said that it would no longer count
    level: float = 0  # what the limit had left with it, plus all that had been booked by then
%if window
    ends: float = 0  # when its window has ended at the latest
%end


@dataclass(eq=False)
class _Rule:
    capacity: int
    unit: str = ""  # empty for requests
    on: tuple = ()  # the requests that it covers; empty for all
    lock_out: float = 0
    advertised: bool = False
    long: bool = False  # a refusal does not lower the share of it that is used
%if evens
    even_once_refused: bool = False
%end
%if bucket


@dataclass(eq=False)
class _Bucket(_Rule):
    """Has room if, from any booking on, no more was taken than its capacity and what has come back."""

    per_second: float = 1
    step: float = 0
    taken_since: dict = field(default_factory=dict)  # by booking, itself included

    def opens_for(self, amount):
        opens = -math.inf
        for booking, taken in self.taken_since.items():
            lacking = taken + amount - self.capacity
            if lacking <= EPSILON:
                break
            wait = lacking / self.per_second
            opens = max(opens, booking.latest + (self.step * math.ceil(wait / self.step - EPSILON) if self.step else wait))
        return opens

    def book(self, booking):
        """Returns the least that remains."""
        now = booking.earliest
        owed = {}
        for mark, taken in self.taken_since.items():
            elapsed = max(now - mark.latest, 0)
            owed[mark] = taken - self.per_second * (elapsed - elapsed % self.step if self.step else elapsed)
        past = [mark for mark in owed if mark.settled and mark.latest <= now]
        # A mark that is repaid, or is more than a step behind another, can never decide.
        least = max((owed[mark] for mark in past), default=0) - self.per_second * self.step
        for mark in past:
            if owed[mark] <= 0 or owed[mark] < least:
                del self.taken_since[mark]
        self.taken_since[booking] = 0
        self.settle(booking, booking.amount)
        return self.capacity - max([0, *owed.values()]) - booking.amount

    def settle(self, booking, more):
        for mark in self.taken_since:
            self.taken_since[mark] += more
            if mark is booking:
                break

    def add_other_use(self, booking):
        self.book(booking)
%end
%if window


@dataclass(eq=False)
class _TimeWindow(_Rule):
    """Holds each booking for a whole window, which is safe wherever the server's windows begin."""

    window: float = 1
%if fading
    fades: bool = False
%end
%if fixed-windows
    resets: bool = False
%end
%if own-windows
    begins_with_request: bool = False
    opened: float = -math.inf
    earliest_end: float = -math.inf
    latest_end: float = -math.inf
%end
    bookings: list = field(default_factory=list)
    held: float = 0

    def opens_for(self, amount):
        opens = -math.inf
        lacking = self.held + amount - self.capacity
%if fading
        in_window = after = 0  # of the window that begins with the booking
%end
        for booking in self.bookings:
            if lacking <= EPSILON:
                break
            opens = max(opens, booking.ends)
%if fading
            if self.fades:
                while after < len(self.bookings) and self.bookings[after].ends < booking.ends + self.window:
                    in_window += self.bookings[after].amount
                    after += 1
                to_fade = math.ceil(lacking - EPSILON) - 1  # servers round in the client's favour
                if to_fade > 0:
                    opens = max(opens, booking.ends + self.window * to_fade / max(in_window, to_fade))
                in_window -= booking.amount
%end
            lacking -= booking.amount
        return opens

    def book(self, booking):
        """Returns the least that remains."""
        now = booking.earliest + EPSILON
%if fading
        over = now - self.window if self.fades else now
        while self.bookings and self.bookings[0].settled and self.bookings[0].ends <= over:
%else
        while self.bookings and self.bookings[0].settled and self.bookings[0].ends <= now:
%end
            self.held -= self.bookings.pop(0).amount
%if own-windows
        if self.begins_with_request and now >= self.latest_end:
            # A booking that is still held may have come late enough to open this window itself.
            self.earliest_end = (self.earliest_end if self.bookings else now) + self.window
            self.opened, self.latest_end = booking.earliest, math.inf
%end
        booking.ends = booking.latest + self.window
        self.bookings.append(booking)
        self.held += booking.amount
        return self.capacity - self.held

    def settle(self, booking, more):
        self.held += more
        booking.ends = booking.latest + self.window
%if own-windows
        if self.begins_with_request and booking.earliest >= self.opened:
            self.latest_end = min(self.latest_end, booking.ends)
            if booking.latest < self.earliest_end:
                booking.ends = self.latest_end
%end
%if fixed-windows
        if self.resets:
            booking.ends = min(booking.ends, booking.reset_at)
%end

    def add_other_use(self, booking):
%if own-windows
        self.earliest_end = -math.inf
%end
        booking.ends = min(booking.latest + self.window, booking.reset_at)
        later = (place for place, other in enumerate(self.bookings) if other.ends > booking.ends)
        self.bookings.insert(next(later, len(self.bookings)), booking)
        self.held += booking.amount
%end
%if places


@dataclass(eq=False)
class _Places(_Rule):
    """Holds each booking until its reply."""

    held: float = 0

    def opens_for(self, amount):
        return -math.inf if self.held + amount <= self.capacity + EPSILON else math.inf

    def book(self, booking):
        """Returns what remains."""
        self.held += booking.amount
        return self.capacity - self.held

    def settle(self, booking, more):
        self.held -= booking.amount - more

    def add_other_use(self, booking):
        """Nothing would tell when the others' requests have ended."""
%end


LIMITS = @limits@
