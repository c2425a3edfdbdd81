%if reads-quotas

/** The quotas in RateLimit-* and X-RateLimit-*: what each has left, and the header with its reset. */
function quotasIn(headers) {
  const quotas = new Map();
  for (const name of Object.keys(headers)) {
    const [, before, role, after] = /rate-?limit-(.*?)(limit|remaining|reset-after|reset)(.*)/.exec(name) ?? [];
    if (role) quotas.set(before + after, { ...quotas.get(before + after), [role]: name });
  }
  return [...quotas]
    .map(([name, names]) => ({
      name,
      limit: parseFloat(headers[names.limit]),
      remaining: parseFloat(headers[names.remaining]),
      resetHeader: names["reset-after"] ?? names.reset,
    }))
    .filter(({ limit, remaining }) => !(limit < 0) && (remaining !== -1 || limit > 0)); // -1 means no quota
}
%end
%if all-signals

/** The body, if it is a GraphQL API's refusal. Those come even with the status 200. */
function graphqlRefusalIn({ headers, text }) {
  const codes = /^(RATE_?LIMIT(ED|_EXCEEDED)?|THROTTLED|TOO_MANY_REQUESTS)$/i;
  const json = /json/.test(headers["content-type"]) ? text() : "";
  if (!json.includes('"errors"')) return null;
  try {
    const body = JSON.parse(json);
    return body.errors.some((error) => codes.test(error.type) || codes.test(error.extensions?.code)) ? body : null;
  } catch (notGraphql) {
    return null;
  }
}

function isThrottled(reply) {
  const { status, headers } = reply;
  return (
    status === 429 ||
    ([403, 413, 418, 420].includes(status) && waitIn(headers, "retry-after") !== null) ||
    ([403, 503].includes(status) && quotasIn(headers).some(({ remaining }) => remaining < 1)) ||
    ([200, 400, 403].includes(status) && graphqlRefusalIn(reply) !== null)
  );
}
%if safe-writes

/** Whether the server refused all of the request. GraphQL can refuse a part and carry out the rest. */
function isTurnedAway(reply) {
  const results = Object.keys(graphqlRefusalIn(reply)?.data ?? {});
  return isThrottled(reply) && reply.status < 500 && results.every((name) => name === "rateLimit");
}
%end
%else

const isThrottled = ({ status }) => status === 429;
%end
%if reads-signals

/** An HTTP or ISO 8601 date, taken as UTC unless it names a zone. NaN for anything else. */
function dateIn(text) {
  if (!/\d\d:\d\d/.test(text)) return NaN;
  const zone = /(Z|GMT|UTC|[+-]\d\d:?\d\d)$/i.test(text) ? "" : /^\d{4}-/.test(text) ? "Z" : " GMT";
  return Date.parse(text + zone);
}

/** The milliseconds that a header means by seconds, a duration, an epoch time or a date; or null. */
function waitIn(headers, name) {
  const until = (time) => {
    // The server's clock decides, since ours may be off.
    const wait = time - (dateIn(headers.date ?? "") || Date.now());
%if zero-hints
    return time % 1000 === 0 && wait <= 0 && wait > -1000 ? 1000 : Math.max(wait, 0); // this second is not over yet
%else
    return Math.max(wait, 0);
%end
  };
  const read = (text) => {
    if (/^\d+(\.\d+)?$/.test(text)) return text < 1e9 ? text * 1000 : until(text < 1e12 ? text * 1000 : Number(text));
    if (!/^(\d+(\.\d+)?(ms|s|m|h))+$/.test(text)) return until(dateIn(text));
    const units = { ms: 1, s: 1000, m: 60000, h: 3600000 };
    return [...text.matchAll(/([\d.]+)(ms|s|m|h)/g)].reduce((sum, [, count, unit]) => sum + count * units[unit], 0);
  };
  const waits = (headers[name] ?? "").split(", ").map(read).filter(Number.isFinite); // it may be repeated
  return waits.length > 0 ? Math.max(...waits) : null;
}
%end
%if hints

/** How long the server asks us to wait, in milliseconds, or null. */
%if all-signals
function hintOf(reply) {
  const { headers } = reply;
  if (/^\d+(\.\d+)?$/.test(headers["retry-after-ms"])) return Number(headers["retry-after-ms"]);
  const asked = waitIn(headers, "retry-after");
  if (asked !== null) return asked;

  const quotas = quotasIn(headers);
  const resetOf = ({ resetHeader }) => (headers[resetHeader] === "0" ? @zero-reset@ : waitIn(headers, resetHeader));
  const resets = quotas.filter(({ remaining }) => remaining < 1).map(resetOf).filter(Number.isFinite);
  if (resets.length > 0) return Math.max(...resets);
  // A reset with no count beside it is a hint only on a refusal, and only if there is just one.
  const bare = quotas.filter(({ remaining, resetHeader }) => resetHeader && Number.isNaN(remaining));
  return bare.length === 1 && isThrottled(reply) ? resetOf(bare[0]) : null;
}
%else
const hintOf = ({ headers }) => waitIn(headers, "retry-after");
%end
%end
