// A retry policy from RateScope, for Google Apps Script. fetchWithRetry() takes and returns what
// UrlFetchApp.fetch() does, and like it throws on an error status unless muteHttpExceptions is set.
@notes@
%include policy.js

function sleep_(ms) {
  // Utilities.sleep() takes five minutes at most.
  for (let left = Math.ceil(ms); left > 0; left -= 300000) Utilities.sleep(Math.min(left, 300000));
}

function headerIn_(headers, name) {
  const key = Object.keys(headers).find((one) => one.toLowerCase() === name.toLowerCase());
  return key === undefined ? null : String(headers[key]);
}

function fetchWithRetry(url, params = {}) {
  const options = { ...params, muteHttpExceptions: true };
  const call = startCall(params.method || (params.payload ? "POST" : "GET"));
%if keyed-writes
  if (call.isWrite && headerIn_(params.headers || {}, @key-header@) === null)
    options.headers = { ...params.headers, [@key-header@]: Utilities.getUuid() };
%end
  for (;;) {
%if holds
    sleep_(takeTurn());
%end
    let response, error, reply;
    try {
      response = UrlFetchApp.fetch(url, options);
      reply = { status: response.getResponseCode(), header: (name) => headerIn_(response.getHeaders(), name) };
    } catch (thrown) {
      error = thrown;
      reply = {
        status: 0,
        header: () => null,
        timedOut: /timeout|timed out/i.test(thrown.message),
        unsent: /DNS error/i.test(thrown.message),
        permanent: /for one day|invalid|attribute|permission|limit exceeded|SSL error/i.test(thrown.message),
      };
    }
    const { reason, waitMs } = decide(call, reply);
    if (waitMs === undefined) {
      if (!response) throw error;
      if (reply.status < 400 || params.muteHttpExceptions) return response;
      throw new Error(`Request failed: returned code ${reply.status} (${reason})`);
    }
    sleep_(waitMs);
  }
}
%if variables

function secret(name) {
  const value = PropertiesService.getScriptProperties().getProperty(name);
  if (value === null) throw new Error(`Add the script property ${name} under Project Settings`);
  return value;
}
%end

/** The profile's request. */
function sendRequest(@call-parameter@) {
  return fetchWithRetry(@url@, {
    method: @method@,
    headers: @headers@,
%if body
    payload: @body@,
%end
  });
}
