// Draws the figures, and glides each toward its latest position.
const { layers } = await fetch("meadow.json").then((response) => response.json());
const PASTURE = { width: 600, height: 600, zone: 200, walls: layers.find(({ name }) => name === "Walls").objects };
const ARENA = { width: 800, height: 600, zone: 0, walls: [] };
const GLIDE_MS = 140;
// An entity that crosses a zone border can be in neither zone for a moment.
const LINGER_MS = 500;
const LEAP = 60;
const STONE = 10;
const LONGEST_LABEL = 24;

function oval(pen, colour, x, y, width, height = width) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, width, height, 0, 0, 2 * Math.PI);
  pen.fill();
}

function polygon(pen, colour, ...points) {
  pen.fillStyle = colour;
  pen.beginPath();
  points.forEach(([x, y]) => pen.lineTo(x, y));
  pen.fill();
}

// Seen from above, facing right.
function sheep(pen) {
  for (const [x, y] of [[-4, -2.5], [-4, 2.5], [1, -3], [1, 3], [-6, 0], [3, 0]]) {
    oval(pen, "#faf7ec", x, y, 4.2);
  }
  oval(pen, "#3d3632", 7, 0, 1.3, 4.6);
  oval(pen, "#3d3632", 8.5, 0, 3.6, 2.6);
}

function wolf(pen) {
  oval(pen, "#2b2d36", -15, 0, 7, 2.4);
  oval(pen, "#3a3d49", -1, 0, 11, 6.2);
  oval(pen, "#6d7282", -1, 0, 7, 2);
  polygon(pen, "#23252d", [4, -9], [12, -5], [21, 0], [12, 5], [4, 9], [7, 0]);
  oval(pen, "#ffcf4d", 12, -2, 1);
  oval(pen, "#ffcf4d", 12, 2, 1);
}

function shepherd(pen) {
  oval(pen, "#5a3a1c", 4, 10, 13, 1);
  oval(pen, "#b5432f", 0, 0, 6, 11);
  oval(pen, "#ecc878", 0, 0, 7.5);
  oval(pen, "#c79a45", 0, 0, 4);
}

// A player with no role: the service's own client, one of its bots, or a person.
function player(pen, { ours, name }) {
  oval(pen, "#ffffff", 0, 0, 9);
  oval(pen, !ours ? "#3f7fe0" : name === "default" ? "#c8452d" : "#3a3d49", 0, 0, 7);
  polygon(pen, "#ffffff", [11, -4], [17, 0], [11, 4]);
}

const SHAPES = new Map([["sheep", sheep], ["wolf", wolf], ["shepherd", shepherd]]);

export class Field {
  #canvas;
  #ground = PASTURE;
  #sprites = new Map();
  #drawnAt = 0;
  #tufts = Array.from({ length: 260 }, () => [Math.random(), Math.random()]);

  constructor(canvas) {
    this.#canvas = canvas;
    requestAnimationFrame((now) => this.#draw(now));
  }

  update(place, figures) {
    if (place !== "nowhere") {
      this.#ground = place === "world" ? PASTURE : ARENA;
    }
    const now = performance.now();
    for (const figure of figures) {
      const last = this.#sprites.get(figure.id);
      const walked = last && Math.hypot(figure.x - last.x, figure.y - last.y) < LEAP;
      this.#sprites.set(figure.id, { ...(walked ? last : { x: figure.x, y: figure.y, heading: 0 }), figure, seenAt: now });
    }
    for (const [id, { seenAt }] of this.#sprites) {
      if (now - seenAt > LINGER_MS) {
        this.#sprites.delete(id);
      }
    }
  }

  #draw(now) {
    const { width, height } = this.#ground;
    const canvas = this.#canvas;
    const scale = (canvas.clientWidth * devicePixelRatio) / width;
    if (canvas.width !== Math.round(width * scale) || canvas.height !== Math.round(height * scale)) {
      canvas.width = Math.round(width * scale);
      canvas.height = Math.round(height * scale);
      canvas.style.aspectRatio = `${width} / ${height}`;
    }
    const pen = canvas.getContext("2d");
    pen.setTransform(scale, 0, 0, scale, 0, 0);
    this.#drawGround(pen);
    drawWalls(pen, this.#ground.walls);
    const share = 1 - Math.exp((this.#drawnAt - now) / GLIDE_MS);
    for (const sprite of this.#sprites.values()) {
      glide(sprite, share);
      drawSprite(pen, sprite);
    }
    this.#sprites.forEach((sprite) => drawLabel(pen, sprite, width / canvas.clientWidth));
    this.#drawnAt = now;
    requestAnimationFrame((next) => this.#draw(next));
  }

  #drawGround(pen) {
    const { width, height, zone } = this.#ground;
    const grass = pen.createRadialGradient(width / 2, height / 2, 60, width / 2, height / 2, width * 0.75);
    grass.addColorStop(0, "#7fb260");
    grass.addColorStop(1, "#467843");
    pen.fillStyle = grass;
    pen.fillRect(0, 0, width, height);
    this.#tufts.forEach(([across, down], index) => {
      const [x, y] = [across * width, down * height];
      if (index % 9 === 0) {
        oval(pen, "#f6e98dbb", x, y, 1.4);
      } else {
        polygon(pen, "#2f5f3140", [x - 3, y - 4], [x, y - 1], [x + 1, y - 6], [x + 2, y - 1], [x + 5, y - 4], [x + 1, y + 2]);
      }
    });
    pen.strokeStyle = "#ffffff38";
    pen.setLineDash([4, 6]);
    pen.beginPath();
    for (let border = zone; zone > 0 && border < width; border += zone) {
      pen.moveTo(border, 0);
      pen.lineTo(border, height);
      pen.moveTo(0, border);
      pen.lineTo(width, border);
    }
    pen.stroke();
  }
}

function drawWalls(pen, walls) {
  pen.fillStyle = "#10280f48";
  walls.forEach(({ x, y, width, height }) => pen.fillRect(x + 2, y + 4, width, height));
  pen.fillStyle = "#77746c";
  walls.forEach(({ x, y, width, height }) => pen.fillRect(x, y, width, height));
  for (const { x, y, width, height } of walls) {
    for (let across = 0; across < width; across += STONE) {
      for (let down = 0; down < height; down += STONE) {
        pen.fillStyle = (across + down) % (3 * STONE) ? "#b9b5a9" : "#a5a195";
        pen.fillRect(x + across + 0.7, y + down + 0.7, STONE - 1.4, STONE - 1.4);
      }
    }
  }
}

function glide(sprite, share) {
  const dx = sprite.figure.x - sprite.x;
  const dy = sprite.figure.y - sprite.y;
  sprite.x += dx * share;
  sprite.y += dy * share;
  if (Math.hypot(dx, dy) > 0.8) {
    const turn = Math.atan2(dy, dx) - sprite.heading;
    sprite.heading += Math.atan2(Math.sin(turn), Math.cos(turn)) * share;
  }
}

function drawSprite(pen, { figure, x, y, heading }) {
  oval(pen, "#10280f38", x + 2, y + 4, 10, 7);
  pen.save();
  pen.translate(x, y);
  pen.rotate(heading);
  (SHAPES.get(figure.role) ?? player)(pen, figure);
  pen.restore();
}

// Names keep their size on the screen, where a pixel is this many of the game's units.
function drawLabel(pen, { figure, x, y }, pixel) {
  if (figure.name && figure.role !== "sheep") {
    const name = figure.name.slice(0, LONGEST_LABEL);
    // The others follow the service's own client closely, so its name goes on the other side.
    const baseline = figure.ours && name === "default" ? y + 18 + 10 * pixel : y - 23;
    Object.assign(pen, { font: `600 ${12 * pixel}px system-ui, sans-serif`, textAlign: "center", lineJoin: "round" });
    Object.assign(pen, { fillStyle: "#ffffff", strokeStyle: "#1c331ccc", lineWidth: 3 * pixel });
    pen.setLineDash([]);
    pen.strokeText(name, x, baseline);
    pen.fillText(name, x, baseline);
  }
}
