// A retry policy from RateScope. fetchWithRetry() takes and returns what fetch() does. When it
// gives up, you get the last response, or the last error.
@notes@
%if body-file
import { readFileSync } from "node:fs";

%end
%include policy.js

function sleep(ms, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const timer = setTimeout(() => {
      signal.removeEventListener("abort", abort);
      resolve();
    }, Math.ceil(ms));
    const abort = () => {
      clearTimeout(timer);
      reject(signal.reason);
    };
    signal.addEventListener("abort", abort, { once: true });
  });
}

export async function fetchWithRetry(input, init) {
  const request = new Request(input, init);
  const call = startCall(request.method);
%if keyed-writes
  if (call.isWrite && !request.headers.has(@key-header@))
    request.headers.set(@key-header@, crypto.randomUUID());
%end
  for (;;) {
%if holds
    const hold = takeTurn();
    if (hold > 0) await sleep(hold, request.signal);
%end
    const timeout = AbortSignal.timeout(@attempt-time@);
    let response, error, reply;
    try {
      const signal = AbortSignal.any([request.signal, timeout]);
      response = await fetch(request.clone(), { signal, dispatcher: init?.dispatcher });
      reply = { status: response.status || 200, header: (name) => response.headers.get(name) };
    } catch (thrown) {
      if (request.signal.aborted) throw thrown;
      error = thrown;
      const code = thrown.cause?.code ?? ""; // only Node says why
      reply = {
        status: 0,
        header: () => null,
        timedOut: timeout.aborted,
        unsent: /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|CONNECT_TIMEOUT/.test(code),
        permanent: /CERT|UNABLE_TO_VERIFY/.test(code),
      };
    }
    const { waitMs } = decide(call, reply);
    if (waitMs === undefined) return response ?? Promise.reject(error);
    response?.body?.cancel().catch(() => {}); // frees the connection
    await sleep(waitMs, request.signal);
  }
}
%if variables

function secret(name) {
  if (process.env[name] === undefined) throw new Error(`Set the environment variable ${name}`);
  return process.env[name];
}
%end

/** The profile's request. */
export function sendRequest(@call-parameter@) {
  return fetchWithRetry(@url@, {
    method: @method@,
    headers: @headers@,
%if body
    body: @body@,
%end
%if body-file
    body: readFileSync(@body-file@),
%end
  });
}
