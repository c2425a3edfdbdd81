const POLICY = {
  attempts: @attempts@, // for one call, the first included
  baseMs: @base@,
  capMs: @cap@,
%if has-ceiling
  hintCeilingMs: @hint-ceiling@, // a longer hint ends the call
%end
%if redirects
  hops: @most-hops@, // redirects followed in one call
%end
%if timeout
  timeoutMs: @timeout@, // for one attempt
%end
%if deadline
  deadlineMs: @deadline@, // for one call, with all its waits
%end
%if run-time
  runTimeMs: @run-time@, // for one execution of the script
%end
%if pace
  pacePerSecond: @pace@,
  paceBurst: @pace-burst@,
%end
%if retry-budget
  retryBudget: @retry-budget@, // a retry costs 5 tokens, or 10 after a timeout
%end
};
%if shares-state

// Shared by all calls.
%end
%if run-time
const runEndsAt = Date.now() + POLICY.runTimeMs;
%end
%if pace
let nextTurn = 0;
%end
%if shared-pause
let pausedUntil = 0;
%end
%if retry-budget
let tokens = POLICY.retryBudget;
%end

const isRetriedStatus = (status) => @statuses@;
const between = (low, high) => low + Math.random() * (high - low);
%if lowers-names
const inLowerCase = (headers) =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)]));
%end

/** The shortest and the longest back-off after attempt number `n`. */
function backoffRange(n) {
  const wait = Math.min(POLICY.capMs, POLICY.baseMs@growth@);
%if jitter-none
  return [wait, wait];
%end
%if jitter-spread
  const spread = @spread@;
  return [Math.max(wait - spread, 0), Math.min(wait + spread, POLICY.capMs)];
%end
%if jitter-full
  return [0, wait];
%end
%if jitter-equal
  return [wait / 2, wait];
%end
%if jitter-decorrelated
  return [Math.min(POLICY.capMs, POLICY.baseMs), wait];
%end
}
%include signals.js
%if redirects
%include redirects.js
%end
%if known
%include limits.js
%end
%if holds

/** How long an attempt made now would be held back, in milliseconds. */
function holdMs() {
  const now = Date.now();
  let turn = now;
%if shared-pause
  turn = Math.max(turn, pausedUntil);
%end
%if pace
  turn = Math.max(turn, nextTurn - ((POLICY.paceBurst - 1) * 1000) / POLICY.pacePerSecond);
%end
  return turn - now;
}

/** Books the next attempt's turn, and returns how long it is until then. */
function takeTurn() {
%if pace
  const hold = holdMs();
  nextTurn = Math.max(nextTurn, Date.now() + hold) + 1000 / POLICY.pacePerSecond;
  return hold;
%else
  return holdMs();
%end
}
%end

/** `request` has `url`, `method` in capitals, `headers` and `body`. */
%if known
function startCall(request, demand) {
%else
function startCall(request) {
%end
  const isWrite = !/^(GET|HEAD|OPTIONS|TRACE|PUT|DELETE|QUERY)$/.test(request.method);
%if keyed-writes
  if (isWrite && !(@key-header-lowered@ in inLowerCase(request.headers)))
    request.headers[@key-header@] = @new-key@;
%end
  return {
    request,
%if known
    demand,
%end
    isWrite,
    attempt: 1, // a redirect's hop is not counted
%if redirects
    hops: 0,
%end
%if ends
    endsAt: @ends-at@,
%end
%if jitter-decorrelated
    backoff: 0,
%end
%if retry-budget
    price: 1,
%end
  };
}

/**
 * What follows an attempt: a `reason`, and `waitMs` if `call.request` is then to be sent. `reply`
 * has `status`, `headers` by lower-case name, and `text()`. Where no whole response came, the status
 * is 0 and `timedOut`, `unsent` or `permanent` may be set.
 */
function decide(call, reply) {
  const { status } = reply;
%if redirects
  if (status >= 300 && status < 400 && status !== 304) return follow(call, reply);
%else
  if (status >= 300 && status < 400 && status !== 304) return { reason: "redirect-not-followed" };
%end
  const throttled = isThrottled(reply);
  if (status && status < 400 && !throttled) {
%if retry-budget
    tokens = Math.min(POLICY.retryBudget, tokens + call.price);
%end
    return { reason: "succeeded" };
  }
  const retried = status ? isRetriedStatus(throttled ? 429 : status) : @network@;
  if (!retried) return { reason: "not-retried" };
%if hints
  const hint = hintOf(reply)@positive@;
%end
%if shared-pause
  if (hint !== null && hint <= POLICY.hintCeilingMs) pausedUntil = Math.max(pausedUntil, Date.now() + hint);
%end
  if (call.attempt >= POLICY.attempts) return { reason: "exhausted" };
%if safe-writes
  // The server may have carried a write out, unless it refused it or never saw it.
%if all-signals
  if (call.isWrite && !isTurnedAway(reply) && !reply.unsent) return { reason: "unsafe-write" };
%else
  if (call.isWrite && !throttled && !reply.unsent) return { reason: "unsafe-write" };
%end
%end

  const [low, high] = backoffRange(call.attempt);
%if ends
  const left = call.endsAt - Date.now();
%end
%if jitter-decorrelated
  call.backoff = Math.min(POLICY.capMs, between(POLICY.baseMs, 3 * Math.max(call.backoff, POLICY.baseMs)));
  let next = { reason: "backoff", waitMs: call.backoff };
%else
  let next = { reason: "backoff", waitMs: between(low, high) };
%end
%if hints
  if (hint > POLICY.hintCeilingMs) return { reason: "hint-over-ceiling" };
%if ends
  if (hint >= left) return { reason: "hint-past-deadline" };
%end
  if (hint !== null@longer@) {
    // Calls that got the same hint spread out after it.
%if ends
    const spread = Math.min(high - low, hint / 5, Math.max(left - hint, 0) / 2);
%else
    const spread = Math.min(high - low, hint / 5);
%end
    next = { reason: "hint", waitMs: between(hint, hint + spread) };
  }
%end
%if ends
  if (@next-wait@ >= left) return { reason: "deadline" };
%end
%if retry-budget
  call.price = reply.timedOut ? 10 : 5;
  if (tokens < call.price) return { reason: "retry-budget" };
  tokens -= call.price;
%end
  call.attempt += 1;
  return next;
}
