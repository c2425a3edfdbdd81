// A retry policy from RateScope, for Google Apps Script. fetchWithRetry() takes and returns what
// UrlFetchApp.fetch() does, and like it throws on an error status unless muteHttpExceptions is set.
%if known
// It keeps to LIMITS. A third argument can say which request a call makes and what it costs, as in
// { name: "search", costs: { tokens: 600 } }.
%end
@notes@
%include policy.js
%if redirects
%include url.js
%end

function sleep_(ms) {
  // Utilities.sleep() takes five minutes at most.
  for (let left = Math.ceil(ms); left > 0; left -= 300000) Utilities.sleep(Math.min(left, 300000));
}

/** One attempt. Returns the reply, with its `response` or `error`. */
function attempt_({ url, method, headers, body }, params) {
  // UrlFetchApp would take the headers to another origin.
  const options = { ...params, method: method.toLowerCase(), headers, followRedirects: false, muteHttpExceptions: true };
  if (body === undefined) delete options.payload;
  try {
    const response = UrlFetchApp.fetch(url, options);
    return {
      status: response.getResponseCode(),
      headers: inLowerCase(response.getHeaders()),
      text: () => response.getContentText(),
      response,
    };
  } catch (error) {
    // A message starts with its cause, and may go on to quote the URL.
    const cause = error.message.replace(/^Exception: /, "");
    return {
      status: 0,
      headers: {},
      error,
      timedOut: /^Timeout/i.test(cause),
      unsent: /^DNS error/i.test(cause),
      permanent:
        /^(Invalid argument|Attribute provided|Limit exceeded|SSL error)/i.test(cause) ||
        /^(Service invoked too many times for one day|You do not have permission|Specified permissions)/i.test(cause),
    };
  }
}

%if known
function fetchWithRetry(url, params = {}, asked = {}) {
  const demand = new Demand(url, asked);
%else
function fetchWithRetry(url, params = {}) {
%end
  if (Date.now()@plus-hold@ >= runEndsAt) throw new Error("Request not sent: the script is out of time");
%if holds
  sleep_(takeTurn());
%end
%if known
  sleep_(demand.holdMs());
%end
  const request = {
    url,
    method: (params.method || (params.payload ? "post" : "get")).toUpperCase(),
    headers: { ...params.headers },
    body: params.payload,
  };
%if known
  const call = startCall(request, demand);
%else
  const call = startCall(request);
%end
%if redirects
  if (params.followRedirects === false) call.hops = POLICY.hops;
%end
  for (;;) {
%if known
    demand.book();
%end
    const reply = attempt_(call.request, params);
%if known
    demand.settle(reply);
%end
    const { reason, waitMs } = decide(call, reply);
    if (waitMs === undefined) {
      if (reply.error) throw reply.error;
      if (reply.status < 400 || params.muteHttpExceptions) return reply.response;
      throw new Error(`Request failed: returned code ${reply.status} (${reason})`);
    }
    sleep_(waitMs);
%if holds
    sleep_(takeTurn());
%end
%if known
    sleep_(demand.holdMs());
%end
  }
}
%if variables

function secret(name) {
  const value = PropertiesService.getScriptProperties().getProperty(name);
  if (value === null) throw new Error(`Add the script property ${name} under Project Settings`);
  return value;
}
%end
%if request
%include login.js

/** The profile's request. */
function sendRequest(@parameters@) {
  return fetchWithRetry(@url@, {
    method: @method@,
    headers: @headers@,
%if body
    payload: @body@,
%end
%if takes-costs
  }, { costs });
%else
  });
%end
}
%end
