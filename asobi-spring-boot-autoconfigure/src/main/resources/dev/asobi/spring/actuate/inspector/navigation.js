// The walls of the chosen bot's map, and the path that it walks.
const GOAL = 6;

// Walls are many and seldom change, so they are asked for only when they or the area in sight have changed.
export class Walls {
  #held = null;
  #version;

  query(area) {
    const isCurrent = this.#held?.area === area && this.#held.version === this.#version;
    return this.#version === undefined || isCurrent ? {} : { area };
  }

  update(navigation, { area }) {
    this.#version = navigation.version;
    if (this.#version === undefined) {
      this.#held = null;
    } else if (navigation.walls) {
      this.#held = { ...navigation, area };
    }
  }

  get isPartial() {
    return Boolean(this.#held?.wallsWithin);
  }

  draw({ pen, theme, toCanvas }) {
    const outline = ([minX, minY, maxX, maxY]) => {
      const [[left, top], [right, bottom]] = [toCanvas({ x: minX, y: minY }), toCanvas({ x: maxX, y: maxY })];
      pen.rect(left, top, Math.max(1, right - left), Math.max(1, bottom - top));
    };
    Object.assign(pen, { fillStyle: theme("wall"), strokeStyle: theme("muted"), lineWidth: 1 });
    // One fill for all, or seams would show between them.
    pen.beginPath();
    this.#held?.walls.forEach(outline);
    pen.fill();
    if (this.isPartial) {
      pen.beginPath();
      outline(this.#held.wallsWithin);
      pen.setLineDash([6, 4]);
      pen.stroke();
      pen.setLineDash([]);
    }
  }
}

export function drawPath({ pen, theme, toCanvas }, self, path) {
  Object.assign(pen, { strokeStyle: theme("accent"), lineWidth: 2, lineJoin: "round" });
  pen.beginPath();
  [self, ...path].forEach((point) => pen.lineTo(...toCanvas(point)));
  const [x, y] = toCanvas(path.at(-1));
  pen.rect(x - GOAL, y - GOAL, 2 * GOAL, 2 * GOAL);
  pen.stroke();
}
