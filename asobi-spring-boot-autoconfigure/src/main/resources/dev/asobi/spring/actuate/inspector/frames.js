// The chosen bot's frames, newest first, and its recorder.
import { byId, clock, count, element, fill, setText, showText } from "./dom.js";
import { urlOf, whyNotWritten, write } from "./endpoint.js";
import { parseJson } from "./json.js";

const MOST_KEPT = 2000;
const MOST_SHOWN = 100;
const FRAMES_TO_RECORD = 10_000;
const PREVIEW = 300;
const DEEPEST = 20;

function parse(text) {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

// Works on the text, since parsing would lose a duplicate key.
function indent(json) {
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(Math.min(depth, DEEPEST))}`;
  return json.replace(/"(?:[^"\\]|\\.)*"|\[\]|\{\}|[[\]{},:]|\s+/g, (token) => {
    depth += { "{": 1, "[": 1, "}": -1, "]": -1 }[token] ?? 0;
    if (["{", "[", ","].includes(token)) {
      return token + newLine();
    }
    return ["}", "]"].includes(token) ? newLine() + token : token === ":" ? ": " : token.trim();
  });
}

function row({ time, kind, type, text, length }) {
  const json = parse(text);
  const millis = String(new Date(time).getMilliseconds()).padStart(3, "0");
  const summary = element(
    "summary",
    "",
    element("time", "muted", `${clock(time)}.${millis}`),
    element("span", "kind", kind.split("_")[0]),
    element("strong", "", type ?? ""),
    element("span", "muted", (json?.payload ? JSON.stringify(json.payload) : text).slice(0, PREVIEW)),
  );
  const details = element("details", "", summary);
  const rest = length > text.length ? `\n… and ${count(length - text.length)} more characters, which the tape has` : "";
  details.addEventListener("toggle", () => details.append(element("pre", "", json ? indent(text) : text + rest)), { once: true });
  const isBad = type === undefined || type.endsWith("error");
  return element("li", isBad ? "bad" : kind, details);
}

// The endpoint's rule, for the frames of a paused list, which the recorder may have dropped since. It cannot judge one that was cut.
function matcher(filter) {
  const words = filter.toLowerCase().split(/\s+/).filter((word) => word && word !== "-");
  return ({ kind, text, length }) => {
    const all = `${kind} ${text}`.toLowerCase();
    return length === text.length && words.every((word) => (word.startsWith("-") ? !all.includes(word.slice(1)) : all.includes(word)));
  };
}

function merge(frames, more) {
  const byNumber = new Map([...frames, ...more].map((frame) => [frame.number, frame]));
  return [...byNumber.values()].sort((one, other) => one.number - other.number).slice(-MOST_KEPT);
}

export class FrameList {
  isWritable = false;
  #bot = null;
  // The frames that match a filter, and the number up to which the endpoint has searched. Null until it first answers.
  #found = null;
  #frozen = null;
  #recording = 0;
  #refusal = null;

  constructor(onQuery) {
    byId("filter").addEventListener("input", onQuery);
    byId("pause").addEventListener("click", () => this.#pause(!this.#frozen));
    // A row would leave from under the pointer or the focus.
    ["mousedown", "focusin"].forEach((event) => byId("frames").addEventListener(event, () => this.#pause(true)));
    byId("record").addEventListener("click", () => this.#record(this.#recording ? 0 : FRAMES_TO_RECORD));
  }

  get query() {
    const filter = byId("filter").value;
    return { filter, after: this.#found?.filter === filter ? this.#found.lastFrame : 0 };
  }

  open(bot) {
    this.#bot = bot;
    this.#found = this.#refusal = null;
    this.#pause(false);
  }

  show({ name, recording, frames, lastFrame }, { filter, after }) {
    const isNewFilter = filter !== this.#found?.filter;
    const hasRestarted = lastFrame < after;
    const earlier = isNewFilter || hasRestarted || !recording ? [] : this.#found.frames;
    this.#found = { filter, frames: merge(earlier, frames), lastFrame: hasRestarted ? 0 : lastFrame };
    this.#recording = recording;
    ["filter", "pause", "tape"].forEach((id) => (byId(id).hidden = !recording));
    showText(byId("record"), this.isWritable ? (recording ? "Stop and discard" : "Record") : null);
    byId("record").classList.toggle("primary", !recording);
    Object.assign(byId("tape"), { href: urlOf([this.#bot.fleet, this.#bot.index, "tape"], { server: this.#bot.server }), download: `${name}.jsonl` });
    if (!this.#frozen || hasRestarted || !recording) {
      this.#pause(false);
    } else if (isNewFilter) {
      this.#render(merge(this.#frozen.filter(matcher(filter)), frames));
    }
  }

  #pause(isPaused) {
    if (isPaused && this.#frozen) {
      return;
    }
    const frames = this.#found?.frames ?? [];
    this.#frozen = isPaused ? frames : null;
    byId("pause").setAttribute("aria-pressed", isPaused);
    if (!isPaused) {
      this.#render(frames);
    }
  }

  async #record(frames) {
    this.#refusal = await write([this.#bot.fleet, this.#bot.index], { server: this.#bot.server }, { frames }).then(
      () => null,
      (error) => `The recorder could not be switched: ${whyNotWritten(error)}`,
    );
    this.#pause(false);
  }

  #render(frames) {
    const shown = frames.slice(-MOST_SHOWN).reverse();
    fill(byId("frames"), shown, (frame) => frame.number, row);
    showText(byId("frames-note"), this.#refusal ?? (shown.length || !this.#found ? null : this.#whyNone()));
  }

  #whyNone() {
    if (this.#recording) {
      return this.#found.filter.trim() ? "No frame matches." : "Recording. No frame has crossed the socket yet.";
    }
    return this.isWritable
      ? `The recorder is off. Record keeps this bot's last ${count(FRAMES_TO_RECORD)} frames from now on.`
      : "The recorder is off. Set asobi.recorder.frames, or give the asobi endpoint write access to switch it on here.";
  }
}
