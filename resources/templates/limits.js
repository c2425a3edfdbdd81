%include tallies.js

/** What a call asks of the limits, unless it says otherwise. */
const USUAL_DEMAND = @usual-demand@;

const PACING = {
  serverTickMs: @server-tick@, // servers keep time in whole milliseconds
  doubtOfOneReplyMs: @doubt-of-one-reply@, // a busy server can be this much slower than the next request finds it
  doubtPerLateness: @doubt-per-lateness@, // requests that leave together delay each other, even the fastest
  longestHoldUpMs: @longest-hold-up@, // a reply that is later still was held up by its work, not on its way in
  longestConnectingMs: @longest-connecting@,
  latenessKept: @lateness-kept@, // after a prompt reply
  quotaTolerance: @quota-tolerance@, // an advertised quota this near to a limit is that limit
  shareAfterRefusal: @share-after-refusal@, // of each limit that is not marked `long`
  shareRegained: @share-regained@, // with each success
%if units
  costFallShare: @cost-fall-share@, // an estimate rises at once, and falls by this share of the difference
  headroomShare: @headroom-share@, // of the distance from the mean cost to the highest
  fewCosts: @few-costs@, // until so many are known, the next may be twice the highest
%end
};

/** When the server counts a request, on a clock that is behind by the latency that all requests have. */
const transit = {
  fastest: Infinity,
  lateness: 0,
  samples: 0, // of the replies that did not have to wait for a connection
  inFlight: 0,
  connections: 0,

  soonest() {
    if (this.samples === 0) return -PACING.serverTickMs;
    const doubt = PACING.doubtOfOneReplyMs / this.samples + PACING.doubtPerLateness * this.lateness;
    return Math.max(this.fastest - doubt, 0) - PACING.serverTickMs;
  },

  usualLatest() {
    return this.samples ? this.fastest + this.lateness : PACING.longestConnectingMs;
  },

  /** Returns whether the request finds a connection open. */
  send() {
    const findsConnection = ++this.inFlight <= this.connections;
    this.connections = Math.max(this.connections, this.inFlight);
    return findsConnection;
  },

  /** Returns how long after its sending the request counted at the latest. */
  reply(latency, foundConnection, accepted) {
    this.inFlight -= 1;
    if (accepted) this.fastest = Math.min(this.fastest, latency);
    if (accepted && foundConnection) {
      this.samples += 1;
      const late = Math.min(latency - this.fastest, PACING.longestHoldUpMs);
      this.lateness = Math.max(late, this.lateness * PACING.latenessKept);
    }
    return Math.min(latency, this.samples ? this.fastest + PACING.longestHoldUpMs : PACING.longestConnectingMs);
  },
};

/** One limit, and how the responses have corrected it. */
class KeptLimit {
  constructor(tally) {
    this.tally = tally;
    this.rule = tally.rule;
    this.share = 1; // of it that is used; refusals lower it
    this.booked = 0;
%if evens
    this.nextTurn = -Infinity; // a refusal shows that it may allow no bursts
%end
  }

  matches(quota) {
    return Math.abs(quota.limit - this.rule.capacity) <= PACING.quotaTolerance * this.rule.capacity;
  }

  opensFor(amount) {
    const hasRoom = this.tally.opensFor(Math.min(amount / this.share, this.rule.capacity));
%if evens
    return Math.max(hasRoom, this.nextTurn) - transit.soonest();
%else
    return hasRoom - transit.soonest();
%end
  }

  book(now, amount) {
    const booking = { earliest: now + transit.soonest(), latest: now + transit.usualLatest(), amount: amount / this.share };
    this.booked += booking.amount;
    booking.level = this.tally.book(booking) + this.booked;
%if evens
    if (this.nextTurn > -Infinity) {
      const gap = (this.rule.windowMs * booking.amount) / this.rule.capacity;
      this.nextTurn = Math.max(this.nextTurn + gap, booking.earliest + gap / 2); // a late timer must not lower the pace
    }
%end
    return booking;
  }

  /** `quota` is what the reply says of this limit, if anything. */
  settle(booking, latest, amount, quota) {
    const resetAt = quota?.resetAt ?? Infinity;
    const more = amount / this.share - booking.amount;
    this.booked += more;
    // After a refusal the server's word is not taken for more room.
    Object.assign(booking, { latest, amount: amount / this.share, settled: true, resetAt: this.share < 1 ? Infinity : resetAt });
    this.tally.settle(booking, more);
    // Even if all that was sent since had overtaken it, no less should have been left.
    const missing = booking.level - this.booked - quota?.remaining;
    if (missing >= 1) this.addOtherUse(missing, resetAt);
  }

  addOtherUse(amount, resetAt) {
    this.tally.addOtherUse({ earliest: Date.now(), latest: Date.now(), amount, settled: true, resetAt });
    this.booked += amount;
  }

  speedUp() {
    this.share = Math.min(this.share + PACING.shareRegained, 1);
  }

  slowDown() {
    if (!this.rule.long) this.share *= PACING.shareAfterRefusal;
%if evens
    if (this.rule.evenOnceRefused) this.nextTurn = Date.now();
%end
    this.addOtherUse(0, Infinity);
  }
}

const keptLimits = LIMITS.map((tally) => new KeptLimit(tally));
const histories = new Map(); // by the request's name
const slowdown = { at: -Infinity, recovered: true };

/** The quotas that a response counts, in separate headers or in the IETF's combined field. */
function countedQuotasIn(headers) {
  const all = { ...headers };
  const roles = { q: "limit", r: "remaining", t: "reset" };
  for (const item of `${headers["ratelimit-policy"]},${headers.ratelimit}`.split(",")) {
    const name = /"(.*?)"/.exec(item)?.[1] ?? "";
    for (const [, key, value] of item.matchAll(/\b([qrt]|limit|remaining|reset)=(\d+)/g))
      all[`ratelimit-${roles[key] ?? key}-${name}`] = value;
  }
  return quotasIn(all)
    .filter(({ remaining }) => remaining >= 0)
    .map((quota) => ({ ...quota, resetAt: Date.now() + (waitIn(all, quota.resetHeader) ?? Infinity) }));
}
%if units

/** What the response says that the call took of a unit, or undefined. */
function statedCost({ headers, text }, unit) {
  const items = (headers["ratelimit-cost"] ?? headers["x-ratelimit-cost"] ?? "").split(/[,; ]+/);
  const item = items.find((one) => one.startsWith(`${unit}=`));
  if (item) return parseFloat(item.slice(unit.length + 1)) || 0;
  const body = text();
  const sumOf = (...fields) => {
    // A stream repeats its counts as they grow, so the last of each stands.
    const counts = fields.flatMap((field) => [...body.matchAll(RegExp(`"${field}":\\s*(\\d+)`, "g"))].slice(-1));
    return counts.length > 0 ? counts.reduce((sum, [, count]) => sum + Number(count), 0) : undefined;
  };
  const input = ["prompt_tokens", "input_tokens", "cache_creation_input_tokens", "promptTokenCount"];
  const output = ["completion_tokens", "output_tokens", "candidatesTokenCount", "thoughtsTokenCount"];
  if (unit === "tokens") return sumOf("total_tokens", "totalTokenCount") ?? sumOf(...input, ...output);
  return sumOf(...({ "input-tokens": input, "output-tokens": output, points: ["actualQueryCost"] }[unit] ?? []));
}
%end

/** What one call asks of the limits. */
class Demand {
  constructor(url, { name, costs } = {}) {
    const path = url.replace(/^[^/]*\/\/[^/]*|[?#].*/g, "").toLowerCase().replace(/_/g, "-");
    const names = name ? [name] : [USUAL_DEMAND.name, ...path.split("/")];
    this.limits = keptLimits.filter(({ rule }) => rule.on?.some((one) => names.includes(one)) ?? true);
    this.costs = { ...USUAL_DEMAND.costs, ...costs };
    for (const [unit, cost] of Object.entries(this.costs))
      if (!(Number.isFinite(cost) && cost >= 0)) throw new TypeError(`Give the call's cost, as in { costs: { "${unit}": 100 } }`);
    if (!histories.has(names[0]))
      histories.set(names[0], { inFlight: new Set(), hasSucceeded: false, heldUntil: -Infinity, quotas: new Map(), excesses: {} });
    this.history = histories.get(names[0]);
  }

%if units
  /** What it declares, and as much more as responses have stated of late; `doubt` scales that peak. */
  amountOf(unit, doubt = 0) {
    const excess = this.history.excesses[unit];
    if (excess) {
      const headroom = PACING.headroomShare * Math.max(excess.peak - excess.mean, 0);
      return (this.costs[unit] ?? 0) + excess.peak * (1 + doubt / excess.samples) + headroom;
    }
%else
  amountOf(unit) {
%end
    return this.costs[unit] ?? 1;
  }

  /** The limits that have no room for it now. */
  fullLimits() {
    return this.limits.filter((limit) => limit.opensFor(this.amountOf(limit.rule.unit)) > Date.now());
  }

  /** When its next attempt may leave; Infinity while that depends on a reply. */
  opensAt() {
    const { inFlight, hasSucceeded, heldUntil, quotas } = this.history;
    // One goes ahead alone where a reply must first tell what is left, or what a call costs.
    const isUntold = ({ rule }) => rule.advertised || (rule.unit && !(rule.unit in this.costs));
    if (!hasSucceeded && inFlight.size > 0 && (LIMITS.length === 0 || this.limits.some(isUntold))) return Infinity;

    let opens = Math.max(heldUntil, ...this.limits.map((limit) => limit.opensFor(this.amountOf(limit.rule.unit))));
    for (const [name, { remaining, resetAt }] of quotas) {
      const unit = Object.keys(this.costs).find((one) => name.includes(one));
      const needed = [this, ...inFlight].reduce((sum, demand) => sum + demand.amountOf(unit), 0);
      if (needed <= remaining) continue;
      if (inFlight.size > 0) return Infinity; // after a reset, one goes ahead alone to fetch a fresh count
      if (resetAt - Date.now() <= POLICY.hintCeilingMs) opens = Math.max(opens, resetAt);
    }
    return opens;
  }

  /** How long it is sure to be held back, in milliseconds. */
  holdMs() {
    const opens = this.opensAt();
    return Number.isFinite(opens) ? Math.max(opens - Date.now(), 0) : 0;
  }

  /** Its attempt leaves now. */
  book() {
    this.sent = Date.now();
    this.foundConnection = transit.send();
%if units
    this.bookings = this.limits.map((limit) => limit.book(this.sent, this.amountOf(limit.rule.unit, PACING.fewCosts)));
%else
    this.bookings = this.limits.map((limit) => limit.book(this.sent, 1));
%end
    this.history.inFlight.add(this);
  }

  /** Its attempt has ended. A refusal stays booked, as one limit may count what another refuses. */
  settle(reply) {
    const throttled = isThrottled(reply);
    const accepted = reply.status > 0 && reply.status < 400 && !throttled;
    const latest = this.sent + transit.reply(Date.now() - this.sent, this.foundConnection, accepted);
    const quotas = countedQuotasIn(reply.headers);
%if units
    const taken = accepted ? this.learnCosts(reply) : {};
%end
    this.history.inFlight.delete(this);
    this.limits.forEach((limit, index) => {
      const own = quotas.findIndex((quota) => limit.matches(quota));
%if units
      const amount = reply.unsent ? 0 : (taken[limit.rule.unit] ?? this.amountOf(limit.rule.unit));
%else
      const amount = reply.unsent ? 0 : 1;
%end
      limit.settle(this.bookings[index], latest, amount, own < 0 ? null : quotas.splice(own, 1)[0]);
    });
    for (const quota of quotas) {
      // Replies can overtake each other, so a higher count must come from a later request.
      const last = this.history.quotas.get(quota.name);
      if (!last || quota.remaining <= last.remaining || this.sent >= last.seen)
        this.history.quotas.set(quota.name, { ...quota, seen: Date.now() });
    }
    if (accepted) this.noteSuccess();
    if (throttled) this.noteRefusal(reply);
  }
%if units

  /** Returns what it took of each unit that the reply tells of: never less than it declared. */
  learnCosts(reply) {
    const taken = {};
    for (const unit of new Set(this.limits.map(({ rule }) => rule.unit))) {
      const stated = unit && statedCost(reply, unit);
      if (stated === undefined) continue;
      const declared = this.costs[unit] ?? 0;
      const seen = Math.max(stated - declared, 0);
      const { peak = 0, mean = 0, samples = 0 } = this.history.excesses[unit] ?? {};
      this.history.excesses[unit] = {
        peak: Math.max(seen, peak + PACING.costFallShare * (seen - peak)),
        mean: mean + (seen - mean) / (samples + 1),
        samples: samples + 1,
      };
      taken[unit] = declared + seen;
    }
    return taken;
  }
%end

  noteSuccess() {
    this.history.hasSucceeded = true;
    if (this.sent > slowdown.at) slowdown.recovered = true;
    for (const limit of this.limits) limit.speedUp();
  }

  noteRefusal(reply) {
    // The refusals of one burst, or of one long block, are one piece of news.
    if (slowdown.recovered && this.sent > slowdown.at) {
      Object.assign(slowdown, { at: Date.now(), recovered: false });
      for (const limit of this.limits) limit.slowDown();
    }
    const lockOut = Math.max(0, ...this.limits.map(({ rule }) => rule.lockOutMs ?? 0));
%if hints
    const hint = hintOf(reply)@positive@;
    if (hint > POLICY.hintCeilingMs) return;
    this.history.heldUntil = Math.max(this.history.heldUntil, Date.now() + (hint ?? lockOut));
%else
    this.history.heldUntil = Math.max(this.history.heldUntil, Date.now() + lockOut);
%end
  }
}
