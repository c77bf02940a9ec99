// Polls the endpoint, follows the choice of a bot, and says what has gone away.
import { BotPanel } from "./bot.js";
import { byId, clock, setText, showText } from "./dom.js";
import { isExposed, poll, read, Refusal } from "./endpoint.js";
import { linkTo, Roster } from "./roster.js";

const OVERVIEW_MS = 1000;
const BOT_MS = 250;

let overviewNow;
let botNow;
const roster = new Roster(() => overviewNow?.());
const panel = new BotPanel(() => botNow?.());
let chosen = null;
let answeredAt = null;

function choose() {
  const query = new URLSearchParams(location.hash.slice(1));
  chosen = query.has("fleet") ? { server: query.get("server") ?? "", fleet: query.get("fleet"), index: query.get("index") ?? "0" } : null;
  roster.mark(chosen);
  panel.open(chosen);
}

function whyNot(error) {
  if (error instanceof Refusal && error.status < 500) {
    return `The service refuses to show the asobi endpoint (${error.message}).`;
  }
  return `The service does not answer${error instanceof Refusal ? ` (${error.message})` : ""}.`;
}

async function refreshOverview() {
  const query = roster.query;
  let overview;
  try {
    overview = await read([], query);
  } catch (error) {
    showText(byId("banner"), whyNot(error) + (answeredAt ? ` This is what it last said, at ${clock(answeredAt)}.` : ""));
    document.body.classList.add("stale");
    return;
  }
  answeredAt = Date.now();
  document.body.classList.remove("stale");
  const servers = [["", overview], ...Object.entries(overview.servers ?? {})];
  const outages = servers
    .filter(([, server]) => server.unreachable)
    .map(([name, server]) => `The Asobi server ${name || "at " + server.url} cannot be reached. ${server.unreachable}`);
  showText(byId("banner"), outages.join("\n"));
  setText(byId("url"), servers.length > 1 ? `${servers.length} servers` : overview.url);
  setText(byId("access"), overview.writable ? "Write access" : "Read only");
  panel.isWritable = overview.writable;
  const first = roster.show(servers, query);
  setText(byId("empty"), first ? "Loading" : "This service has no fleet, and no client with a socket.");
  if (!chosen && first) {
    history.replaceState(null, "", linkTo(first));
    choose();
  }
}

async function refreshBot() {
  const bot = chosen;
  if (!bot) {
    return;
  }
  const query = panel.query;
  const report = await read([bot.fleet, bot.index], { server: bot.server, ...query }).catch((error) => error);
  if (bot !== chosen) {
    return;
  }
  if (report instanceof Error) {
    panel.lose([400, 404].includes(report.status) ? "This process runs no such bot." : whyNot(report));
  } else {
    panel.show(report, query);
  }
}

function start() {
  choose();
  overviewNow = poll(OVERVIEW_MS, refreshOverview);
  botNow = poll(BOT_MS, refreshBot);
  addEventListener("hashchange", () => {
    choose();
    botNow();
    byId("bot").scrollIntoView({ block: "start" });
  });
  byId("skip").addEventListener("click", (event) => {
    event.preventDefault();
    byId("name").focus();
  });
  addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.matches("input, select")) {
      event.preventDefault();
      byId("search").focus();
    }
  });
}

if (isExposed) {
  start();
} else {
  showText(byId("banner"), "The inspector reads the asobi endpoint. Add asobi to management.endpoints.web.exposure.include, then reload this page.");
  byId("page").hidden = true;
}
