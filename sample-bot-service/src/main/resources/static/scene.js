// Polls the scene and fills in the panel. What the game says goes only into text nodes and fillText.
import { Field } from "./field.js";

const POLL_MS = 150;
const RETRY_MS = 1000;
const TIMEOUT_MS = 5000;
const RECENT_MS = 3000;
const STALL_MS = 2000;
const MOST_VISITORS = 6;
const DOING = { world: "In the meadow", match: "In a match", queue: "Waiting for a match", nowhere: "Connected" };

const byId = (id) => document.getElementById(id);
const field = new Field(byId("field"));
const readings = new Map();

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function showStatus(text, bad) {
  const status = byId("status");
  if (status.textContent !== text) {
    status.textContent = text;
  }
  status.classList.toggle("bad", bad);
}

// The meter counts from start-up, so this compares it with a reading of a few seconds ago. Null if no ack came since.
function recentLag({ name, acks, totalLagMs }) {
  const now = { acks, totalLagMs, time: performance.now() };
  const recent = [...(readings.get(name) ?? []), now].filter((each) => now.time - each.time <= RECENT_MS && each.acks <= acks);
  readings.set(name, recent);
  const [first] = recent;
  return acks > first.acks ? (totalLagMs - first.totalLagMs) / (acks - first.acks) : null;
}

function row(group) {
  const { name, ready, size, oldestInputMs } = group;
  const mean = recentLag(group);
  const isStalled = oldestInputMs >= Math.max(STALL_MS, 2 * mean);
  const lag = isStalled ? `stalled ${Math.round(oldestInputMs / 1000)} s` : mean === null ? "–" : `${Math.round(mean)} ms`;
  const tr = element("tr", ...[name, `${ready} / ${size}`, lag].map((text) => element("td", text)));
  tr.classList.toggle("bad", ready < size || isStalled);
  return tr;
}

function show({ place, problem, figures, groups, managementPort }) {
  document.body.classList.remove("stale");
  if (managementPort > 0) {
    document.querySelectorAll("nav a").forEach((link) => (link.port = managementPort));
  }
  if (place !== "nowhere") {
    byId("title").textContent = place === "world" ? "Wolves and sheep" : "Demo match";
  }
  showStatus(problem ? `Health is down. ${problem}` : DOING[place], Boolean(problem));
  byId("groups").replaceChildren(...groups.map(row));
  const visitors = figures.filter((figure) => figure.name && !figure.ours).slice(0, MOST_VISITORS);
  byId("visitors").replaceChildren(...visitors.map((figure) => element("li", figure.name)));
  byId("visiting").hidden = visitors.length === 0;
  field.update(place, figures);
}

async function poll() {
  try {
    const response = await fetch("scene", { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok) {
      throw new Error(`status ${response.status}`);
    }
    show(await response.json());
    setTimeout(poll, POLL_MS);
  } catch (error) {
    showStatus(`The service does not answer: ${error.message}`, true);
    document.body.classList.add("stale");
    setTimeout(poll, RETRY_MS);
  }
}

poll();
