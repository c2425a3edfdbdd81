// A client that Bottleneck paces, told the true limits in the way that its manual shows.
// usage: node bottleneck.cjs < {"urls", "costs", "concurrency", "rules"}
const Bottleneck = require("bottleneck");
const { get } = require("node:http");
const { setTimeout: sleep } = require("node:timers/promises");

const ATTEMPTS = 16;
const TICK_MS = 250; // its intervals must be multiples of this

function optionsFor({ algorithm, capacity, window, habits }) {
  if (algorithm === "concurrency") return { maxConcurrent: capacity };
  if (algorithm !== "token-bucket")
    return { reservoir: capacity, reservoirRefreshAmount: capacity, reservoirRefreshInterval: 1000 * window };
  const interval = 1000 * /step=([\d.]+)s/.exec(habits)?.[1] || TICK_MS;
  return {
    reservoir: capacity,
    reservoirIncreaseAmount: (capacity * interval) / (1000 * window),
    reservoirIncreaseInterval: interval,
    reservoirIncreaseMaximum: capacity,
  };
}

const { urls, costs, concurrency, rules } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
// The shortest window comes last, where no other wait can bunch its calls up again.
const limiters = rules.sort((a, b) => b.window - a.window).map((rule) => [new Bottleneck(optionsFor(rule)), rule.unit]);
const statusOf = (url) =>
  new Promise((resolve, reject) => get(url, (reply) => resolve(reply.resume().statusCode)).on("error", reject));
const paced = (call, [first, ...rest] = limiters) =>
  first ? first[0].schedule({ weight: first[1] ? costs[call] : 1 }, () => paced(call, rest)) : statusOf(urls[call]);

const result = { succeeded: 0, throttled: 0 };
let next = 0;
async function work() {
  for (let call; (call = next++) < urls.length; ) {
    for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
      const refused = (await paced(call)) === 429;
      result[refused ? "throttled" : "succeeded"] += 1;
      if (!refused) break;
      await sleep(Math.random() * Math.min(100 * 2 ** attempt, 30000));
    }
  }
}

const start = performance.now();
const alive = setInterval(() => {}, 1000); // Bottleneck's own timers do not keep Node.js running
Promise.all(Array.from({ length: concurrency }, work)).then(() => {
  clearInterval(alive);
  console.log(JSON.stringify({ ...result, elapsed_s: (performance.now() - start) / 1000 }));
});
