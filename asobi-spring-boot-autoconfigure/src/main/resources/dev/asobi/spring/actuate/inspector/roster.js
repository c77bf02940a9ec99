// The fleets, and the list of bots with those in trouble first.
import { byId, count, element, fill, setText, showText, span } from "./dom.js";

// The endpoint lists this many of each fleet at a time.
const PAGE = 100;
const HISTORY = 60;
const SAMPLE_MS = 900;
const RECENT_MS = 3500;
const STALL_MS = 2000;

export function linkTo({ server, fleet, index }) {
  return `#${new URLSearchParams({ ...(server && { server }), fleet, index })}`;
}

const rank = (bot) => (!bot.ready ? 0 : bot.recentFailure ? 1 : 2);

const tone = (bot) => ["bad", "warn", "good"][rank(bot)];

function groupsOf([server, { client, fleets }], { search, offset }) {
  const groups = Object.entries(fleets).map(([fleet, report]) => ({ ...report, fleet }));
  if (client) {
    const isFound = [client.name, client.problem, client.recentFailure].some((text) => text?.toLowerCase().includes(search.trim().toLowerCase()));
    const bots = isFound && offset === 0 ? [client] : [];
    groups.unshift({ fleet: "default", running: 1, ready: Number(client.ready), ackLag: client.ackLag, oldestInputMs: client.oldestInputMs, found: Number(isFound), bots });
  }
  return groups.map((group) => ({ ...group, server, prefix: server ? `${server} / ` : "" }));
}

function botsOf({ server, prefix, fleet, bots }) {
  return bots.map((bot) => ({ ...bot, server, prefix, fleet, index: fleet === "default" ? 0 : bot.name.slice(fleet.length + 1) }));
}

function fleetRow() {
  const row = element(
    "li",
    "",
    element("strong", ""),
    element("span", "share"),
    element("canvas", ""),
    element("span", "lag"),
    element("span", "bar", element("span", "")),
  );
  row.children[2].setAttribute("role", "img");
  return Object.assign(row, { history: [], readings: [] });
}

// The mean lag of the acks between two readings of the meter, or null. A restart sets the meter back.
function meanLag(from, to) {
  const [acks, total] = [to.count - from?.count, to.totalMs - from?.totalMs];
  return acks > 0 && total >= 0 ? total / acks : null;
}

// The meter counts only acks that came, so a stall shows in how long the oldest input has waited.
function showFleet(row, { prefix, fleet, running, ready, ackLag, oldestInputMs }) {
  const [name, share, chart, lag, bar] = row.children;
  const now = { ...ackLag, time: performance.now() };
  row.readings = row.readings.filter(({ time, count }) => now.time - time <= RECENT_MS && !(count > now.count));
  const mean = meanLag(row.readings[0], now);
  const isStalled = oldestInputMs >= Math.max(STALL_MS, 2 * mean);
  const last = row.readings.at(-1);
  if (!last || now.time - last.time >= SAMPLE_MS) {
    row.readings.push(now);
    row.history = [...row.history, { time: now.time, lag: isStalled ? oldestInputMs : meanLag(last, now), isStalled }]
      .filter(({ time }) => now.time - time <= HISTORY * 1000);
  }
  row.className = ready < running ? "bad" : "good";
  setText(name, prefix + fleet);
  setText(share, `${count(ready)} / ${count(running)}`);
  setText(lag, isStalled ? `stalled ${span(oldestInputMs)}` : mean === null ? "–" : `${Math.round(mean)} ms`);
  lag.classList.toggle("stalled", isStalled);
  bar.firstChild.style.width = `${running ? (100 * ready) / running : 0}%`;
  drawHistory(chart, row.history);
}

function drawHistory(canvas, history) {
  const highest = Math.max(0, ...history.map(({ lag }) => lag));
  canvas.title = highest ? `Ack lag in the last minute, up to ${span(highest)}` : "No acks in the last minute";
  canvas.setAttribute("aria-label", canvas.title);
  const [width, height] = [160, 40];
  Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  const step = width / Math.max(history.length, HISTORY / 3);
  const style = getComputedStyle(document.body);
  history.forEach(({ lag, isStalled }, at) => {
    const bar = lag === null ? 0 : Math.max(2, (height * lag) / (highest * 1.1));
    pen.fillStyle = style.getPropertyValue(isStalled ? "--bad" : "--chart");
    pen.fillRect(width - (history.length - at) * step, height - bar, step * 0.7, bar);
  });
}

function botRow(bot) {
  const link = element("a", "", element("strong", ""), element("span", "muted"), element("span", "reason"));
  link.href = linkTo(bot);
  return element("li", "", link);
}

function showBot(row, bot) {
  const [name, place, reason] = row.firstChild.children;
  row.className = tone(bot);
  setText(name, bot.prefix + bot.name);
  setText(place, bot.ready ? (bot.place?.mode ?? bot.place?.kind ?? "idle") : "not ready");
  showText(reason, bot.problem ?? bot.recentFailure);
}

export class Roster {
  #chosen = null;
  #page = 0;
  #pages = 1;
  #onQuery;

  constructor(onQuery) {
    this.#onQuery = onQuery;
    byId("search").addEventListener("input", () => this.#turnTo(0));
    byId("previous").addEventListener("click", () => this.#turnTo(this.#page - 1));
    byId("next").addEventListener("click", () => this.#turnTo(this.#page + 1));
  }

  get query() {
    return { troubleFirst: true, search: byId("search").value, offset: this.#page * PAGE };
  }

  #turnTo(page) {
    this.#page = Math.max(0, Math.min(page, this.#pages - 1));
    byId("bots").scrollTop = 0;
    this.#onQuery();
  }

  #showPages(groups) {
    this.#pages = Math.max(1, ...groups.map(({ found }) => Math.ceil(found / PAGE)));
    if (this.#page >= this.#pages) {
      this.#turnTo(this.#pages - 1);
    }
    byId("pages").hidden = this.#pages === 1;
    setText(byId("page-number"), `Page ${count(this.#page + 1)} of ${count(this.#pages)}`);
    byId("previous").setAttribute("aria-disabled", this.#page === 0);
    byId("next").setAttribute("aria-disabled", this.#page === this.#pages - 1);
  }

  // Returns the bot at the top of the list.
  show(servers, query) {
    const groups = servers.flatMap((server) => groupsOf(server, query));
    const listed = groups.flatMap(botsOf).sort((one, other) => rank(one) - rank(other));
    const [found, all] = ["found", "running"].map((key) => groups.reduce((sum, group) => sum + group[key], 0));
    this.#showPages(groups);
    fill(byId("fleets"), groups, (group) => group.prefix + group.fleet, fleetRow, showFleet);
    fill(byId("bots"), listed, linkTo, botRow, showBot);
    setText(byId("listed"), found < all ? `${count(found)} of ${count(all)}` : count(all));
    this.mark(this.#chosen);
    return listed[0];
  }

  mark(chosen) {
    this.#chosen = chosen;
    for (const row of byId("bots").children) {
      row.firstChild.setAttribute("aria-current", chosen !== null && row.key === linkTo(chosen));
    }
  }
}
