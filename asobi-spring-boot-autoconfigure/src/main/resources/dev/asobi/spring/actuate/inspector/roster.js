// The fleets, and the list of bots with those in trouble first.
import { byId, count, element, fill, setText, showText } from "./dom.js";

// The endpoint lists this many of each fleet at a time.
const PAGE = 100;
const HISTORY = 60;
const SAMPLE_MS = 900;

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
    groups.unshift({ fleet: "default", running: 1, ready: Number(client.ready), ackLag: client.ackLag, found: Number(isFound), bots });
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
  return Object.assign(row, { lags: [], meter: null, sampledAt: -Infinity });
}

// The figure is the meter's own mean. The line is the mean of each second's acks.
function showFleet(row, { prefix, fleet, running, ready, ackLag }) {
  const [name, share, chart, lag, bar] = row.children;
  row.className = ready < running ? "bad" : "good";
  setText(name, prefix + fleet);
  setText(share, `${count(ready)} / ${count(running)}`);
  setText(lag, ackLag?.count ? `${Math.round(ackLag.totalMs / ackLag.count)} ms` : "–");
  bar.firstChild.style.width = `${running ? (100 * ready) / running : 0}%`;
  if (performance.now() - row.sampledAt >= SAMPLE_MS) {
    sample(row, ackLag);
  }
  drawHistory(chart, row.lags);
}

function sample(row, ackLag) {
  if (ackLag && row.meter) {
    const acks = ackLag.count - row.meter.count;
    const total = ackLag.totalMs - row.meter.totalMs;
    row.lags = [...row.lags, acks > 0 && total >= 0 ? total / acks : null].slice(-HISTORY);
  }
  Object.assign(row, { meter: ackLag, sampledAt: performance.now() });
}

function drawHistory(canvas, lags) {
  const highest = Math.max(0, ...lags);
  canvas.title = highest ? `Ack lag in the last minute, up to ${Math.round(highest)} ms` : "No acks in the last minute";
  canvas.setAttribute("aria-label", canvas.title);
  const [width, height] = [160, 40];
  Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  const step = width / Math.max(lags.length, HISTORY / 3);
  pen.fillStyle = getComputedStyle(document.body).getPropertyValue("--chart");
  lags.forEach((lag, at) => {
    const bar = lag === null ? 0 : Math.max(2, (height * lag) / (highest * 1.1));
    pen.fillRect(width - (lags.length - at) * step, height - bar, step * 0.7, bar);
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
