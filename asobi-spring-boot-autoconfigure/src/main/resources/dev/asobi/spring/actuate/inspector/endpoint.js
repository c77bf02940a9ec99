// Talks to the asobi endpoint.
import { parseJson } from "./json.js";

const TIMEOUT_MS = 5000;

const { endpoint } = document.body.dataset;

export const isExposed = endpoint !== "";

export class Refusal extends Error {
  constructor(status) {
    super(status ? `status ${status}` : "a redirect, perhaps to sign in again");
    this.status = status;
  }
}

export function urlOf(path, query) {
  const given = Object.entries(query).filter(([, value]) => value);
  return `${[endpoint, ...path.map(encodeURIComponent)].join("/")}?${new URLSearchParams(given)}`;
}

async function call(url, options) {
  const response = await fetch(url, { ...options, cache: "no-store", redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) {
    throw new Refusal(response.status);
  }
  return parseJson(await response.text());
}

export const read = (path, query) => call(urlOf(path, query));

export const write = (path, query, body) =>
  call(urlOf(path, query), { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export const whyNotWritten = (error) => `${error.message}.${error.status === 403 ? " If CSRF protection is on, exempt the asobi endpoint from it." : ""}`;

// Repeats a step, never two at once, and not while the page is out of sight. Returns a way to bring the next forward.
export function poll(periodMs, step) {
  let wake = () => {};
  let isWanted = false;
  (async () => {
    for (;;) {
      isWanted = false;
      if (!document.hidden) {
        await step().catch(reportError);
      }
      await new Promise((resolve) => {
        wake = resolve;
        setTimeout(resolve, isWanted ? 0 : periodMs);
      });
    }
  })();
  return () => {
    isWanted = true;
    wake();
  };
}
