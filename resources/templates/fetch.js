// A retry policy from RateScope. fetchWithRetry() takes and returns what fetch() does, but only once
// the whole body has arrived. When it gives up, you get the last response, or the last error.
%if known
// It keeps to LIMITS however many calls you start. A third argument can say which request a call
// makes and what it costs, as in { name: "search", costs: { tokens: 600 } }.
%end
@notes@
%if body-file
import { readFileSync } from "node:fs";

%end
%include policy.js
%if redirects

const originOf = (url) => new URL(url).origin;

/** The absolute URL that a Location header means, or null. */
function resolveUrl(location, base) {
  // Headers hold a character for each byte.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  if (!URL.canParse(escaped, base)) return null;
  return Object.assign(new URL(escaped, base), { username: "", password: "" }).href;
}
%end

function sleep(ms, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    if (ms <= 0) return resolve();
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, Math.ceil(ms));
    const abort = () => {
      clearTimeout(timer);
      reject(signal.reason);
    };
    signal?.addEventListener("abort", abort, { once: true });
  });
}
%if holds

async function waitForTurn(signal) {
  await sleep(takeTurn(), signal);
%if shared-pause
  if (Date.now() < pausedUntil) await waitForTurn(signal); // another call was told to wait meanwhile
%end
}
%end
%if known

const waiting = new Map(); // for each demand, oldest first, the function that lets it go
let wakeTimer;

/** Lets go all that have room. None takes from a limit that an older one waits for. */
function admitWaiting() {
  clearTimeout(wakeTimer);
  const awaited = new Set();
  let wake = Infinity;
  for (const [demand, letGo] of waiting) {
    if (demand.limits.some((limit) => awaited.has(limit))) continue;
    const opens = demand.opensAt();
    if (opens <= Date.now()) {
      demand.book();
      letGo();
    } else {
      for (const limit of demand.fullLimits()) awaited.add(limit);
      wake = Math.min(wake, opens);
    }
  }
  // A timer takes 32 bits.
  if (wake < Infinity) wakeTimer = setTimeout(admitWaiting, Math.min(Math.ceil(wake - Date.now()), 2 ** 31 - 1));
}

/** Resolves when the demand's attempt is booked to leave. */
function waitForRoom(demand, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      waiting.delete(demand);
      admitWaiting();
      reject(signal.reason);
    };
    signal?.addEventListener("abort", abort, { once: true });
    waiting.set(demand, () => {
      waiting.delete(demand);
      signal?.removeEventListener("abort", abort);
      resolve();
    });
    admitWaiting();
  });
}

/** An attempt that was aborted has no reply. */
function release(demand, reply) {
  demand.settle({ status: 0, headers: {}, ...reply });
  admitWaiting();
}
%end

/** One attempt, to the last byte of its body. Returns the reply, with its `response` or `error`. */
async function attempt({ url, ...init }, timeoutMs, signal) {
  signal?.throwIfAborted();
  // Not AbortSignal.any() or .timeout(): Node collects those while a body is still being read.
  const controller = new AbortController();
  const abort = () => controller.abort(signal.reason);
  signal?.addEventListener("abort", abort);
  const timer = setTimeout(() => controller.abort(new DOMException("The attempt timed out", "TimeoutError")), timeoutMs);
  let status = 0;
  let headers = {};
  try {
    const received = await fetch(url, { ...init, redirect: "manual", signal: controller.signal });
    status = received.status || 200; // a browser hides the status of an opaque response
    headers = Object.fromEntries(received.headers);
    const response = received.clone();
    const bytes = await received.arrayBuffer();
    return { status, headers, text: () => new TextDecoder().decode(bytes), response };
  } catch (error) {
    signal?.throwIfAborted();
    const code = error.cause?.code ?? ""; // only Node says why
    return {
      status: status >= 400 ? status : 0, // an error status speaks for itself
      headers,
      text: () => "",
      error,
      timedOut: controller.signal.aborted,
      unsent: /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|CONNECT_TIMEOUT|WRONG_VERSION|HANDSHAKE/.test(code),
      permanent: /CERT|UNABLE_TO_VERIFY|INVALID_ARG|NOT_SUPPORTED/.test(code),
    };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

%if known
export async function fetchWithRetry(input, init, asked) {
%else
export async function fetchWithRetry(input, init) {
%end
  const signal = () => init?.signal ?? input.signal; // keeps `input` alive, or its signal would go deaf
  const given = new Request(input, init);
  const body = given.body && (await given.arrayBuffer());
%if holds
  await waitForTurn(signal());
%end
  const request = { url: given.url, method: given.method.toUpperCase(), headers: Object.fromEntries(given.headers), body };
%if known
  const demand = new Demand(given.url, asked);
  await waitForRoom(demand, signal());
  const call = startCall(request, demand);
%else
  const call = startCall(request);
%end
%if redirects
  if (given.redirect !== "follow") call.hops = POLICY.hops;
%end
  let reply;
  for (;;) {
    const timeoutMs = @attempt-time@;
%if known
    reply = await attempt({ ...init, ...call.request }, timeoutMs, signal()).catch((abort) => {
      release(demand);
      throw abort;
    });
    release(demand, reply);
%else
    reply = await attempt({ ...init, ...call.request }, timeoutMs, signal());
%end
    const { waitMs } = decide(call, reply);
    if (waitMs === undefined) break;
    await sleep(waitMs, signal());
%if holds
    await waitForTurn(signal());
%end
%if known
    await waitForRoom(demand, signal());
%if ends
    if (Date.now() >= call.endsAt) {
      release(demand, { unsent: true });
      break;
    }
%end
%else
%if ends
    if (Date.now() >= call.endsAt) break;
%end
%end
  }
  if (reply.error) throw reply.error;
  return reply.response;
}
%if variables

function secret(name) {
  if (process.env[name] === undefined) throw new Error(`Set the environment variable ${name}`);
  return process.env[name];
}
%end
%if request
%include login.js

/** The profile's request. */
export function sendRequest(@parameters@) {
  return fetchWithRetry(@url@, {
    method: @method@,
    headers: @headers@,
%if body
    body: @body@,
%end
%if body-file
    body: readFileSync(@body-file@),
%end
%if takes-costs
  }, { costs });
%else
  });
%end
}
%end
