
// Each class keeps count of one kind of limit. A booking is what one attempt takes; the server counts
// it at some time from `earliest` to `latest`. There is room only where there is in every such case.

const EPSILON = 1e-9; // sums of fractions are not exact
%if bucket

/** Has room if, from any booking on, no more was taken than its capacity and what has come back. */
class Bucket {
  constructor(rule) {
    this.rule = rule;
    this.marks = [];
  }

  opensFor(amount) {
    const { capacity, perSecond, stepMs } = this.rule;
    let opens = -Infinity;
    for (const { booking, taken } of this.marks) {
      const lacking = taken + amount - capacity;
      if (lacking <= EPSILON) break;
      const wait = (1000 * lacking) / perSecond;
      opens = Math.max(opens, booking.latest + (stepMs ? stepMs * Math.ceil(wait / stepMs - EPSILON) : wait));
    }
    return opens;
  }

  /** Returns the least that remains. */
  book(booking) {
    const { capacity, perSecond, stepMs = 0 } = this.rule;
    const now = booking.earliest;
    const owed = (mark) => {
      const time = Math.max(now - mark.booking.latest, 0);
      return mark.taken - (perSecond * (stepMs ? time - (time % stepMs) : time)) / 1000;
    };
    const mostOwed = (marks) => marks.reduce((most, mark) => Math.max(most, owed(mark)), 0);
    const isPast = (mark) => mark.booking.settled && mark.booking.latest <= now;
    const room = capacity - mostOwed(this.marks) - booking.amount;
    // A mark that is repaid, or is more than a step behind another, can never decide.
    const least = mostOwed(this.marks.filter(isPast)) - (perSecond * stepMs) / 1000;
    this.marks = this.marks.filter((mark) => !isPast(mark) || (owed(mark) > 0 && owed(mark) >= least));
    this.marks.push({ booking, taken: 0 });
    for (const mark of this.marks) mark.taken += booking.amount;
    return room;
  }

  settle(booking, more) {
    for (const mark of this.marks) {
      mark.taken += more;
      if (mark.booking === booking) break;
    }
  }

  addOtherUse(booking) {
    this.book(booking);
  }
}
%end
%if window

/** Holds each booking for a whole window, which is safe wherever the server's windows begin. */
class TimeWindow {
  constructor(rule) {
    this.rule = rule;
    this.bookings = [];
    this.held = 0;
%if own-windows
    this.current = { opened: -Infinity, earliestEnd: -Infinity, latestEnd: -Infinity };
%end
  }

  opensFor(amount) {
    let opens = -Infinity;
    let lacking = this.held + amount - this.rule.capacity;
%if fading
    const { bookings, rule } = this;
    let inWindow = 0; // that begins with the booking
    let after = 0;
%end
    for (const booking of this.bookings) {
      if (lacking <= EPSILON) break;
      opens = Math.max(opens, booking.ends);
%if fading
      if (rule.fades) {
        while (bookings[after]?.ends < booking.ends + rule.windowMs) inWindow += bookings[after++].amount;
        const toFade = Math.ceil(lacking - EPSILON) - 1; // servers round in the client's favour
        if (toFade > 0) opens = Math.max(opens, booking.ends + (rule.windowMs * toFade) / Math.max(inWindow, toFade));
        inWindow -= booking.amount;
      }
%end
      lacking -= booking.amount;
    }
    return opens;
  }

  /** Returns the least that remains. */
  book(booking) {
    const { bookings, rule } = this;
    const now = booking.earliest;
%if fading
    const over = rule.fades ? now - rule.windowMs : now;
    while (bookings[0]?.settled && bookings[0].ends <= over) this.held -= bookings.shift().amount;
%else
    while (bookings[0]?.settled && bookings[0].ends <= now) this.held -= bookings.shift().amount;
%end
%if own-windows
    if (rule.beginsWithRequest && now >= this.current.latestEnd) {
      // A booking that is still held may have come late enough to open this window itself.
      const earliestStart = bookings.length > 0 ? this.current.earliestEnd : now;
      this.current = { opened: now, earliestEnd: earliestStart + rule.windowMs, latestEnd: Infinity };
    }
%end
    booking.ends = booking.latest + rule.windowMs;
    bookings.push(booking);
    this.held += booking.amount;
    return rule.capacity - this.held;
  }

  settle(booking, more) {
    this.held += more;
    booking.ends = booking.latest + this.rule.windowMs;
%if own-windows
    const { current } = this;
    if (this.rule.beginsWithRequest && booking.earliest >= current.opened) {
      current.latestEnd = Math.min(current.latestEnd, booking.ends);
      if (booking.latest < current.earliestEnd) booking.ends = current.latestEnd;
    }
%end
%if fixed-windows
    if (this.rule.resets) booking.ends = Math.min(booking.ends, booking.resetAt);
%end
  }

  addOtherUse(booking) {
%if own-windows
    this.current.earliestEnd = -Infinity;
%end
    booking.ends = Math.min(booking.latest + this.rule.windowMs, booking.resetAt);
    const later = this.bookings.findIndex(({ ends }) => ends > booking.ends);
    this.bookings.splice(later < 0 ? this.bookings.length : later, 0, booking);
    this.held += booking.amount;
  }
}
%end
%if places

/** Holds each booking until its reply. */
class Places {
  constructor(rule) {
    this.rule = rule;
    this.held = 0;
  }

  opensFor(amount) {
    return this.held + amount <= this.rule.capacity + EPSILON ? -Infinity : Infinity;
  }

  /** Returns what remains. */
  book(booking) {
    this.held += booking.amount;
    return this.rule.capacity - this.held;
  }

  settle(booking, more) {
    this.held -= booking.amount - more;
  }

  addOtherUse() {} // nothing would tell when the others' requests have ended
}
%end

/** The API's limits. Each may have a `unit`, the requests that it is `on`, and a `lockOutMs`. */
const LIMITS = @limits@;
