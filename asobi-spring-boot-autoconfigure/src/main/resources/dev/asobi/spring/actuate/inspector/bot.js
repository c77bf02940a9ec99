// All about the chosen bot.
import { asText, byId, clock, count, element, fill, fillOptions, fillPairs, setText, showText, span } from "./dom.js";
import { whyNotWritten, write } from "./endpoint.js";
import { FrameList } from "./frames.js";
import { labelOf, WorldMap } from "./map.js";

const RECENT_MS = 60_000;
const STILL_MS = 2000;

const coordinates = ({ x, y }) => `${Number(x.toFixed(1))}, ${Number(y.toFixed(1))}`;

function showNotes(id, notes) {
  byId(`${id}-part`).hidden = notes.length === 0;
  fill(
    byId(id),
    notes,
    (note) => note.key,
    () => element("li", "", element("strong", ""), element("span", "muted"), element("p", "")),
    (row, note) => [note.title, note.aside, note.text].forEach((text, at) => setText(row.children[at], text)),
  );
}

export class BotPanel {
  #map = new WorldMap((id) => this.#select(id), (point) => this.#send(point));
  #frames;
  #bot = null;
  #refusal = null;
  #seen = null;
  #selected = null;
  #resting = null;

  constructor(onQuery) {
    this.#frames = new FrameList(onQuery);
    byId("entity").addEventListener("change", (event) => this.#select(event.target.value));
  }

  get query() {
    return { ...this.#frames.query, ...this.#map.query };
  }

  set isWritable(isWritable) {
    this.#frames.isWritable = isWritable;
  }

  open(bot) {
    this.#seen = this.#selected = this.#resting = this.#refusal = null;
    this.#bot = bot;
    this.#map.reset();
    this.#frames.open(bot);
    byId("bot").classList.add("stale");
  }

  lose(why) {
    byId("bot").classList.add("stale");
    byId("bot").hidden = !this.#seen;
    byId("empty").hidden = Boolean(this.#seen);
    setText(byId("empty"), why);
    showText(byId("caption"), why);
  }

  show(report, query) {
    byId("empty").hidden = true;
    byId("bot").hidden = false;
    byId("bot").classList.remove("stale");
    const now = Date.parse(report.time);
    this.#showHeading(report, now);
    this.#showFacts(report, now);
    showNotes(
      "routines",
      report.routines.map(({ name, waitingIn, at }, key) => ({ key, title: name, aside: at ?? "", text: waitingIn ? `waits in ${waitingIn}` : "is running" })),
    );
    showNotes(
      "failures",
      report.failures.map(({ time, source, message, times }) => ({
        key: source + message,
        title: source,
        aside: `${times > 1 ? `${count(times)} times, last ` : ""}${clock(time)}`,
        text: message,
      })),
    );
    this.#showView(report, query);
    this.#showHint();
    this.#frames.show(report, query);
  }

  #showHeading({ name, ready, problem, place, failures }, now) {
    const failure = failures.find(({ time }) => now - Date.parse(time) < RECENT_MS);
    const tone = !ready ? "bad" : failure ? "warn" : "good";
    byId("heading").className = tone;
    document.title = `${name} · Asobi inspector`;
    setText(byId("name"), name);
    setText(byId("readiness"), { bad: "Not ready", warn: "Ready, with failures", good: "Ready" }[tone]);
    setText(byId("place"), place ? `in the ${place.kind} ${place.mode ?? ""}` : "in no world, match or queue");
    showText(byId("problem"), problem ?? failure?.message);
  }

  #showFacts({ playerId, state, place, self, navigation: { path, failure }, ackLagMs, pendingInputs, oldestInputMs }, now) {
    const position = self?.x === undefined ? null : coordinates(self);
    if (this.#resting?.position !== position) {
      this.#resting = { position, since: now };
    }
    const still = now - this.#resting.since;
    const facts = [
      ["Player", playerId],
      ["Socket", state],
      [{ world: "World", match: "Match", queue: "Ticket" }[place?.kind], place?.id],
      ["Position", position && position + (still >= STILL_MS ? ` · still for ${span(still)}` : "")],
      ["Path to", path.length > 0 && coordinates(path.at(-1))],
      ["Last walk", failure],
      ["Last ack", ackLagMs !== undefined && `after ${span(ackLagMs)}`],
      ["Pending", pendingInputs ? `${count(pendingInputs)}, the oldest for ${span(oldestInputMs)}` : "no input"],
    ];
    fillPairs(byId("facts"), facts.filter(([, value]) => value));
  }

  // A client that loses its socket forgets its view. The last one stays up, dimmed, since it may show why.
  #showView(report, query) {
    const isStale = report.state !== "connected" && this.#seen?.entityCount > 0;
    [byId("seen"), byId("entity-part"), byId("match-part")].forEach((part) => part.classList.toggle("stale", isStale));
    if (isStale) {
      showText(byId("caption"), `The bot has no socket. This is what it saw at ${clock(this.#seen.time)}.`);
      return;
    }
    if (this.#seen?.place?.id !== report.place?.id) {
      this.#map.reset();
      this.#map.restoreSettings(this.#bot.server, report.place?.mode);
    }
    this.#seen = report;
    const isPlaced = report.entities.some((entity) => entity.x !== undefined);
    showText(byId("caption"), isPlaced ? null : report.entityCount ? "Nothing in view has an x and a y." : "The bot sees nothing.");
    byId("match-part").hidden = report.match === undefined;
    setText(byId("match"), JSON.stringify(report.match, null, 2) ?? "");
    this.#showEntity();
    this.#map.show(report, query);
  }

  get #canSend() {
    return this.#frames.isWritable && this.#seen?.canWalk;
  }

  #showHint() {
    showText(byId("hint"), this.#refusal ?? (this.#canSend ? "Click the ground to send the bot there. Its own walks wait meanwhile." : null));
    byId("hint").classList.toggle("bad", this.#refusal !== null);
  }

  async #send(point) {
    const bot = this.#bot;
    if (this.#canSend) {
      const refusal = await write([bot.fleet, bot.index, "walk"], { server: bot.server }, point).then(
        () => null,
        (error) => `The bot could not be sent: ${whyNotWritten(error)}`,
      );
      this.#refusal = bot === this.#bot ? refusal : null;
    }
  }

  #select(id) {
    this.#selected = id;
    if (this.#seen) {
      this.#showEntity();
      this.#map.draw();
    }
  }

  #showEntity() {
    const { entities, entityCount, self, playerId } = this.#seen;
    const id = this.#selected ?? self?.id ?? playerId;
    const entity = entities.find((each) => each.id === id);
    const options = entities
      .map((each) => [each.id, labelOf(each) + (each.id === self?.id ? " (this bot)" : "")])
      .sort(([, one], [, other]) => (one < other ? -1 : Number(one > other)));
    byId("entity-part").hidden = id === undefined || (entityCount === 0 && this.#selected === null);
    setText(byId("entity-count"), entities.length < entityCount ? `the nearest ${count(entities.length)} of ${count(entityCount)}` : `${count(entityCount)} in view`);
    fillOptions(byId("entity"), entity ? options : [[id, id === playerId ? "This bot has no entity" : "Out of view"], ...options], id);
    const fields = Object.entries(entity?.fields ?? {}).map(([name, value]) => [name, asText(value)]);
    const identity = [["(id)", id], ...(entity?.zone ? [["(zone)", entity.zone.join(", ")]] : [])];
    fillPairs(byId("fields"), [...identity, ...fields.sort()]);
    this.#map.selected = this.#selected;
  }
}
