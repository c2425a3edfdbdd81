const POLICY = {
  attempts: @attempts@, // for one call, the first included
  baseMs: @base@,
  capMs: @cap@,
%if hints
  hintCeilingMs: @hint-ceiling@, // a longer hint ends the call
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
%if hints

/** How long the server asks us to wait, in milliseconds, or null. */
function hintOf(reply) {
  const number = (name) => (/^\d+(\.\d+)?$/.test(reply.header(name)) ? Number(reply.header(name)) : null);
  const date = (name) => {
    const text = reply.header(name) || "";
    return /\d\d:\d\d/.test(text) ? Date.parse(text.replace(/(:\d\d \d{4})$/, "$1 GMT")) : NaN;
  };
  const until = (time) => {
    // The server's clock decides, since ours may be off.
    const wait = time - (date("date") || Date.now());
%if zero-hints
    return wait <= 0 && wait > -1000 ? 1000 : Math.max(wait, 0); // this second is not over yet
%else
    return Math.max(wait, 0);
%end
  };
%if all-signals
  if (number("retry-after-ms") !== null) return number("retry-after-ms");
%end
  if (number("retry-after") !== null) return number("retry-after") * 1000;
  if (date("retry-after")) return until(date("retry-after"));
%if all-signals
  const reset = number("x-ratelimit-reset");
  if (reset !== null && (reply.status === 429 || number("x-ratelimit-remaining") === 0))
    return reset < 1e9 ? reset * 1000 : until(reset < 1e12 ? reset * 1000 : reset);
%end
  return null;
}
%end
%if holds

/** How long to hold the next attempt back, in milliseconds. */
function takeTurn() {
%if shared-pause
  let turn = Math.max(Date.now(), pausedUntil);
%else
  let turn = Date.now();
%end
%if pace
  const gap = 1000 / POLICY.pacePerSecond;
  turn = Math.max(turn, nextTurn - (POLICY.paceBurst - 1) * gap);
  nextTurn = Math.max(nextTurn, turn) + gap;
%end
  return turn - Date.now();
}
%end

function startCall(method) {
  return {
    attempt: 0,
    isWrite: !/^(GET|HEAD|OPTIONS|TRACE|PUT|DELETE|QUERY)$/i.test(method),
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
 * What follows an attempt: a `reason`, and `waitMs` if the call goes on. `reply` has `header(name)`
 * and `status`; where no response came, that is 0 and `timedOut`, `unsent` or `permanent` may be set.
 */
function decide(call, reply) {
  const { status } = reply;
  call.attempt += 1;
%if retry-budget
  if (status && status < 400) tokens = Math.min(POLICY.retryBudget, tokens + call.price);
%end
  if (status && status < 400) return { reason: "succeeded" };
%if all-signals
  const throttled = status === 429 || (status === 403 && reply.header("x-ratelimit-remaining") === "0");
%else
  const throttled = status === 429;
%end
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
  if (call.isWrite && !throttled && !reply.unsent) return { reason: "unsafe-write" };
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
  if (next.waitMs >= left) return { reason: "deadline" };
%end
%if retry-budget
  call.price = reply.timedOut ? 10 : 5;
  if (tokens < call.price) return { reason: "retry-budget" };
  tokens -= call.price;
%end
  return next;
}
