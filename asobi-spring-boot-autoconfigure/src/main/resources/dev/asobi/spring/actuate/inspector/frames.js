// The chosen bot's frames, newest first, and its recorder.
import { byId, clock, count, element, fill, setText, showText } from "./dom.js";
import { isWritable, urlOf, write } from "./endpoint.js";

const MOST_KEPT = 2000;
const MOST_SHOWN = 100;
const FRAMES_TO_RECORD = 10_000;
const PREVIEW = 300;
const DEEPEST = 20;

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

// Works on the text, since parsing would round a long number and lose a duplicate key.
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

function matcher(filter) {
  const words = filter.toLowerCase().split(/\s+/).filter((word) => word && word !== "-");
  return ({ kind, text }) => {
    const all = `${kind} ${text}`.toLowerCase();
    return words.every((word) => (word.startsWith("-") ? !all.includes(word.slice(1)) : all.includes(word)));
  };
}

export class FrameList {
  #bot = null;
  #frames = [];
  #frozen = null;
  #recording = 0;
  #refusal = null;

  constructor() {
    byId("filter").addEventListener("input", () => this.#render());
    byId("pause").addEventListener("click", () => this.#pause(!this.#frozen));
    // A row would leave from under the pointer or the focus.
    ["mousedown", "focusin"].forEach((event) => byId("frames").addEventListener(event, () => this.#pause(true)));
    byId("record").addEventListener("click", () => this.#record(this.#recording ? 0 : FRAMES_TO_RECORD));
  }

  // One frame is asked for again: if it does not come, the service or the bot has started anew.
  get cursor() {
    return (this.#frames.at(-1)?.number ?? 1) - 1;
  }

  open(bot) {
    this.#bot = bot;
    this.#frames = [];
    this.#refusal = null;
    this.#pause(false);
  }

  show({ name, recording, frames }) {
    const last = this.#frames.at(-1)?.number ?? 0;
    this.#frames = frames.length ? [...this.#frames, ...frames.filter(({ number }) => number > last)].slice(-MOST_KEPT) : [];
    this.#recording = recording;
    ["filter", "pause", "tape"].forEach((id) => (byId(id).hidden = !recording));
    showText(byId("record"), isWritable ? (recording ? "Stop and discard" : "Record") : null);
    byId("record").classList.toggle("primary", !recording);
    Object.assign(byId("tape"), { href: urlOf([this.#bot.fleet, this.#bot.index, "tape"], { server: this.#bot.server }), download: `${name}.jsonl` });
    if (!this.#frozen) {
      this.#render();
    }
  }

  #pause(isPaused) {
    if (isPaused && this.#frozen) {
      return;
    }
    this.#frozen = isPaused ? this.#frames : null;
    byId("pause").setAttribute("aria-pressed", isPaused);
    if (!isPaused) {
      this.#render();
    }
  }

  async #record(frames) {
    this.#refusal = await write([this.#bot.fleet, this.#bot.index], { server: this.#bot.server }, { frames }).then(
      () => null,
      (error) => `The recorder could not be switched: ${error.message}.${error.status === 403 ? " If CSRF protection is on, exempt the asobi endpoint from it." : ""}`,
    );
    this.#pause(false);
  }

  #render() {
    const shown = (this.#frozen ?? this.#frames).filter(matcher(byId("filter").value)).slice(-MOST_SHOWN).reverse();
    fill(byId("frames"), shown, (frame) => frame.number, row);
    showText(byId("frames-note"), this.#refusal ?? (shown.length ? null : this.#whyNone()));
  }

  #whyNone() {
    if (this.#recording) {
      return this.#frames.length ? "No frame matches." : "Recording. No frame has crossed the socket yet.";
    }
    return isWritable
      ? `The recorder is off. Record keeps this bot's last ${count(FRAMES_TO_RECORD)} frames from now on.`
      : "The recorder is off. Set asobi.recorder.frames, or give the asobi endpoint write access to switch it on here.";
  }
}
