// Draws what a bot sees: zones, walls, trails, its path and entities.
import { Camera } from "./camera.js";
import { Colours } from "./colours.js";
import { byId, shorten } from "./dom.js";
import { drawPath, Walls } from "./navigation.js";
import { MapSettings } from "./settings.js";
import { zonesAround, ZoneSize } from "./zones.js";

const TRAIL = 16;
// A longer step in pixels is a jump, which leaves no trail.
const JUMP = 90;
const REACH = 22;
const FEW = 12;
const LINE = 16;
const FONT = "12px system-ui, sans-serif";

export function labelOf({ id, client, fields }) {
  const name = [client, fields.name, fields.display_name].find((value) => typeof value === "string" && value);
  // The start of a player's id is a time, which many share.
  return shorten(name ?? (id.length > 24 ? `…${id.slice(-8)}` : id), 24);
}

function circle(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

export class WorldMap {
  selected = null;
  #canvas = byId("map");
  #colours = new Colours((colour) => this.#change({ colour }));
  #camera;
  #zoneSize;
  #trails;
  #walls;
  #report;
  #settings;

  constructor(onSelect, onGround) {
    this.#camera = new Camera(this.#canvas, () => this.draw(), (x, y) => this.#pick(x, y, onSelect, onGround));
    this.reset();
    byId("zoom-in").addEventListener("click", () => this.#camera.zoom(1, this.#placed().find((entity) => this.#isMarked(entity))));
    byId("zoom-out").addEventListener("click", () => this.#camera.zoom(-1));
    byId("fit").addEventListener("click", () => this.#camera.fit());
    byId("trails").addEventListener("input", ({ target }) => this.#change({ trails: target.checked }));
    byId("zone-size").addEventListener("input", ({ target }) => this.#change({ zoneSize: target.value }));
    new ResizeObserver(() => this.draw()).observe(this.#canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
  }

  reset() {
    this.#camera.reset();
    this.#zoneSize = new ZoneSize();
    this.#trails = new Map();
    this.#walls = new Walls();
    this.#report = { entities: [], zones: [] };
  }

  restoreSettings(server, mode) {
    this.#settings = new MapSettings(server, mode);
    const { zoneSize = "", colour = null, trails = true } = this.#settings.read();
    byId("zone-size").value = zoneSize;
    byId("trails").checked = trails;
    this.#colours.choose(colour);
  }

  #change(setting) {
    this.draw();
    this.#settings?.save(setting);
  }

  get query() {
    const [low, high] = [this.#camera.pointAt(0, 0), this.#camera.pointAt(this.#canvas.clientWidth, this.#canvas.clientHeight)];
    return this.#walls.query([low.x, low.y, high.x, high.y].join());
  }

  show(report, query) {
    this.#report = report;
    this.#walls.update(report.navigation, query);
    byId("partial").hidden = !this.#walls.isPartial;
    const placed = this.#placed();
    this.#zoneSize.learn(placed);
    this.#trails = new Map(placed.map(({ id, x, y }) => [id, [...(this.#trails.get(id) ?? []), { x, y }].slice(-TRAIL)]));
    byId("zoning").hidden = report.zones.length === 0;
    byId("zone-size").placeholder = `≈ ${this.#zoneSize.guess}`;
    this.draw();
  }

  #placed() {
    return this.#report.entities.filter((entity) => entity.x !== undefined);
  }

  #isMarked({ id }) {
    return id === (this.selected ?? this.#report.self?.id);
  }

  #pick(x, y, onSelect, onGround) {
    const toCanvas = this.#camera.projection();
    const [nearest] = this.#placed()
      .map((entity) => [entity.id, Math.hypot(toCanvas(entity)[0] - x, toCanvas(entity)[1] - y)])
      .sort(([, one], [, other]) => one - other);
    if (nearest?.[1] <= REACH) {
      onSelect(nearest[0]);
    } else {
      onGround(this.#camera.pointAt(x, y));
    }
  }

  draw() {
    const canvas = this.#canvas;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    const theme = (name) => style.getPropertyValue(`--${name}`);
    const placed = this.#placed();
    const size = byId("zone-size").valueAsNumber > 0 ? byId("zone-size").valueAsNumber : this.#zoneSize.guess;
    const square = ([x, y]) => ({ name: `${x}, ${y}`, from: { x: x * size, y: y * size }, to: { x: (x + 1) * size, y: (y + 1) * size } });
    const zones = this.#report.zones.map(square);
    const { self, navigation: { path = [] } = {} } = this.#report;
    this.#camera.frame([...placed, ...path, ...zonesAround(this.#report).map(square).flatMap(({ from, to }) => [from, to])], zones.length === 0);
    const scene = { pen, theme, toCanvas: this.#camera.projection(), colourOf: this.#colours.of(this.#report.entities) };
    zones.forEach((zone) => drawZone(scene, zone));
    this.#walls.draw(scene);
    if (byId("trails").checked) {
      placed.forEach((entity) => drawTrail(scene, entity, this.#trails.get(entity.id)));
    }
    if (path.length > 0 && self?.x !== undefined) {
      drawPath(scene, self, path);
    }
    placed.forEach((entity) => drawEntity(scene, entity, placed.length > 300 ? 3 : 5.5));
    const isSelf = ({ id }) => id === self?.id;
    const ringed = placed.filter((entity) => isSelf(entity) || entity.id === this.selected);
    ringed.forEach((entity) => drawRing(scene, entity, isSelf(entity)));
    drawLabels(scene, new Set([...ringed, ...(placed.length <= FEW ? placed : [])]));
  }
}

function drawZone({ pen, theme, toCanvas }, { name, from, to }) {
  const [[left, top], [right, bottom]] = [toCanvas(from), toCanvas(to)];
  pen.fillStyle = theme("panel");
  pen.strokeStyle = theme("line");
  pen.fillRect(left, top, right - left, bottom - top);
  pen.strokeRect(left, top, right - left, bottom - top);
  if (right - left > 48) {
    Object.assign(pen, { font: FONT, textAlign: "left", fillStyle: theme("muted") });
    pen.fillText(name, left + 6, top + 16);
  }
}

function drawTrail({ pen, toCanvas, colourOf }, entity, trail) {
  Object.assign(pen, { strokeStyle: colourOf(entity), globalAlpha: 0.35, lineWidth: 2, lineJoin: "round" });
  pen.beginPath();
  trail.map(toCanvas).forEach(([x, y], at, points) => {
    const isStep = at > 0 && Math.hypot(x - points[at - 1][0], y - points[at - 1][1]) < JUMP;
    isStep ? pen.lineTo(x, y) : pen.moveTo(x, y);
  });
  pen.stroke();
  pen.globalAlpha = 1;
}

function drawEntity({ pen, theme, toCanvas, colourOf }, entity, radius) {
  Object.assign(pen, { fillStyle: colourOf(entity), strokeStyle: theme("panel"), lineWidth: 1 });
  circle(pen, toCanvas(entity), radius);
  pen.fill();
  pen.stroke();
}

function drawRing({ pen, theme, toCanvas }, entity, isSelf) {
  Object.assign(pen, { strokeStyle: theme("text"), lineWidth: 2 });
  pen.setLineDash(isSelf ? [] : [3, 3]);
  circle(pen, toCanvas(entity), 10);
  pen.stroke();
  pen.setLineDash([]);
}

// A label that would cover an earlier one is left out.
function drawLabels({ pen, theme, toCanvas }, entities) {
  Object.assign(pen, { font: `600 ${FONT}`, textAlign: "center", fillStyle: theme("text"), strokeStyle: theme("panel"), lineWidth: 4, lineJoin: "round" });
  const drawn = [];
  for (const entity of entities) {
    const [label, [x, y]] = [labelOf(entity), toCanvas(entity)];
    const half = pen.measureText(label).width / 2 + 2;
    if (!drawn.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < LINE)) {
      drawn.push({ x, y, half });
      pen.strokeText(label, x, y - LINE);
      pen.fillText(label, x, y - LINE);
    }
  }
}
