// Runs exported JavaScript on a clock that only its own waits move, with the engine's random draws.
// usage: node run_script.mjs CODE < {"draws", "latencies", "calls": [{"method", "url", "demand", "script"}]}
// Prints each attempt as [call, milliseconds], and how each call ended.
import { readFileSync } from "node:fs";

const { draws, latencies, calls } = JSON.parse(readFileSync(0, "utf8"));
// All the calls together outlast one execution of an Apps Script.
const code = readFileSync(process.argv[2], "utf8").replace(/^export /gm, "").replace(/runTimeMs: \d+/, "runTimeMs: Infinity");
const attempts = [];
const endings = [];
let now = 1.8e12;
const start = now;
let timer;
function noteAttempt() {
  attempts.push([endings.length + 1, now - start]);
  now += latencies[endings.length];
}

const surroundings = {
  Date: { now: () => now, parse: Date.parse },
  Math: Object.create(Math, { random: { value: () => draws.shift() } }),
  setTimeout: (wake, ms) => (timer = setImmediate(() => wake((now += ms)))),
  clearTimeout: clearImmediate,
  fetch(...request) {
    clearImmediate(timer); // the attempt's timeout: only its latency passes while it is in flight
    noteAttempt();
    return fetch(...request);
  },
  // Apps Script's two services.
  Utilities: {
    sleep(ms) {
      if (!Number.isInteger(ms) || ms > 300000) throw new RangeError("Invalid argument");
      now += ms;
    },
    getUuid: () => "key",
  },
  UrlFetchApp: {
    fetch(url, { muteHttpExceptions }) {
      noteAttempt();
      const { script } = calls[endings.length];
      const { status, headers, body, error } = script.length > 1 ? script.shift() : script[0];
      if (!status || (status >= 400 && !muteHttpExceptions)) throw new Error(error);
      return { getResponseCode: () => status, getHeaders: () => headers, getContentText: () => body };
    },
  },
  crypto: (await import("node:crypto")).webcrypto,
};
const fetchWithRetry = new Function(...Object.keys(surroundings), `${code}\nreturn fetchWithRetry;`)(
  ...Object.values(surroundings),
);

for (const { method, url, demand } of calls) {
  try {
    const response = await fetchWithRetry(url, { method, muteHttpExceptions: true }, demand);
    endings.push(response.status ?? response.getResponseCode());
  } catch (error) {
    if (error instanceof ReferenceError || error instanceof RangeError || /^(Cannot read|.* is not a function)/.test(error.message)) throw error;
    endings.push(0);
  }
}
console.log(JSON.stringify({ attempts, endings }));
