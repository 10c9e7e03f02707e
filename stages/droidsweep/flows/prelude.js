// What a flow's scripts find around them, as in Maestro's `GraalJsEngine`. It returns the function that runs one.
(function (seed, now) {
  const { parse, stringify } = JSON;
  const lines = [];

  // Mulberry32, so that a seed repeats a run.
  Math.random = () => {
    let bits = (seed = (seed + 0x6d2b79f5) | 0);
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  // Each look at the clock takes a millisecond, so a loop that waits for it ends.
  globalThis.Date = new Proxy(Date, {
    construct: (date, parts) => (parts.length ? new date(...parts) : new date(now++)),
    apply: (date) => new date(now++).toString(),
    get: (date, key) => (key === "now" ? () => now++ : date[key]),
  });

  const log = (...parts) => lines.length < 100 && void lines.push(parts.join(" ").slice(0, 1000).toWellFormed());
  const lacking = (why) => new Proxy({}, { get() { throw new Error(why); } });
  Object.assign(globalThis, {
    output: {},
    maestro: { platform: "android", copiedText: null },
    console: { log, info: log, warn: log, error: log, debug: log },
    http: lacking("scripts have no network; prepare the server with steering.reset_command"),
    faker: lacking("scripts have no faker; use Math.random() or an inputRandom command"),
    json: (text) => parse(text),
    relativePoint: (x, y) => `${Math.ceil(x * 100)}%,${Math.ceil(y * 100)}%`,
  });
  // A name with no value is undefined, and no error, as in ${NAME || "default"}.
  Object.setPrototypeOf(globalThis, new Proxy(Object.prototype, { has: () => true }));

  const permanent = new Set(Object.getOwnPropertyNames(globalThis));
  const evaluate = new Function("'use strict'; return eval(arguments[0])");
  return (request) => {
    const { source, variables, copied } = parse(request);
    const before = now;
    for (const name of Object.keys(globalThis)) if (!permanent.has(name)) delete globalThis[name];
    for (const name in variables) if (!permanent.has(name)) globalThis[name] = variables[name];
    maestro.copiedText = copied;
    const value = evaluate(source);
    const text = value !== null && typeof value === "object" && !value.toString ? "[object Object]" : String(value);
    return stringify([text.toWellFormed(), lines.splice(0), now - before]);
  };
});
