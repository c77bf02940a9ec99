// Which part of the game the map shows. It fits all that there is, until the reader moves it.
const MARGIN = 28;
const SMALLEST = 20;
const STEP = 40;
const DRAG = 4;

export class Camera {
  #canvas;
  #onMove;
  #bounds = null;
  #moved = null;

  constructor(canvas, onMove, onPick) {
    this.#canvas = canvas;
    this.#onMove = onMove;
    let dragged = 0;
    let last = null;
    canvas.addEventListener("pointerdown", (event) => {
      dragged = 0;
      last = event;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!event.buttons || event.pointerId !== last?.pointerId) {
        return;
      }
      // Not every browser gives a finger's movementX.
      const [across, down] = [last.clientX - event.clientX, last.clientY - event.clientY];
      last = event;
      dragged += Math.hypot(across, down);
      if (dragged > DRAG) {
        this.#move(across, down, 1);
      }
    });
    canvas.addEventListener("click", ({ offsetX, offsetY }) => dragged <= DRAG && onPick(offsetX, offsetY));
    canvas.addEventListener("keydown", (event) => this.#press(event));
  }

  #press(event) {
    const action = {
      ArrowLeft: () => this.#move(-STEP, 0, 1),
      ArrowRight: () => this.#move(STEP, 0, 1),
      ArrowUp: () => this.#move(0, -STEP, 1),
      ArrowDown: () => this.#move(0, STEP, 1),
      "+": () => this.zoom(1),
      "=": () => this.zoom(1),
      "-": () => this.zoom(-1),
      0: () => this.fit(),
    }[event.key];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  }

  reset() {
    this.#bounds = this.#moved = null;
  }

  // With no zones to frame it, the picture only grows, or it would breathe as the players move.
  frame(points, isGrowing) {
    const all = isGrowing && this.#bounds ? [...points, ...this.#bounds] : points;
    const [xs, ys] = [all.map(({ x }) => x), all.map(({ y }) => y)];
    if (all.length > 0) {
      this.#bounds = [{ x: Math.min(...xs), y: Math.min(...ys) }, { x: Math.max(...xs), y: Math.max(...ys) }];
    }
  }

  zoom(steps, centre) {
    this.#moved = { ...this.#view(), ...(!this.#moved && centre && { x: centre.x, y: centre.y }) };
    this.#move(0, 0, 1.5 ** steps);
  }

  fit() {
    this.#moved = null;
    this.#onMove();
  }

  #move(across, down, factor) {
    const { x, y, scale } = this.#view();
    this.#moved = { x: x + across / scale, y: y + down / scale, scale: scale * factor };
    this.#onMove();
  }

  #view() {
    const [low, high] = this.#bounds ?? [{ x: 0, y: 0 }, { x: 0, y: 0 }];
    const scaleOf = (pixels, units) => Math.max(1, pixels - 2 * MARGIN) / Math.max(SMALLEST, units);
    const scale = Math.min(scaleOf(this.#canvas.clientWidth, high.x - low.x), scaleOf(this.#canvas.clientHeight, high.y - low.y));
    return this.#moved ?? { x: (low.x + high.x) / 2, y: (low.y + high.y) / 2, scale };
  }

  // Returns the point of the game at a pixel of the canvas.
  pointAt(across, down) {
    const { x, y, scale } = this.#view();
    return { x: x + (across - this.#canvas.clientWidth / 2) / scale, y: y + (down - this.#canvas.clientHeight / 2) / scale };
  }

  // Returns what takes a point of the game to the canvas's pixels.
  projection() {
    const view = this.#view();
    const [width, height] = [this.#canvas.clientWidth, this.#canvas.clientHeight];
    return ({ x, y }) => [width / 2 + (x - view.x) * view.scale, height / 2 + (y - view.y) * view.scale];
  }
}
