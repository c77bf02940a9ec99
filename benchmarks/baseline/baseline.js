// The baseline: each bot parses its own frames and keeps a map for each zone.
// Arguments: port, bots, world or match, inputs a second.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import WebSocket from 'ws';

const [port, bots, kind, inputsPerSecond] = process.argv.slice(2);
const counts = { frames: 0, acks: 0 };
// Bots send in as many turns as the starter's do, so that both wake as often for it.
const TURNS = 20;
const turns = Array.from({ length: TURNS }, () => []);

function apply(zones, tick) {
  const key = `${tick.zone[0]},${tick.zone[1]}`;
  if (tick.kf) {
    zones.set(key, { entities: new Map(), sequence: tick.frame_seq - 1 });
  }
  const zone = zones.get(key);
  if (tick.frame_seq !== ++zone.sequence) {
    throw new Error(`A gap in zone ${key}`);
  }
  for (const update of tick.updates) {
    if (update.op === 'a') {
      zone.entities.set(update.id, update);
    } else if (update.op === 'u') {
      Object.assign(zone.entities.get(update.id), update);
    } else {
      zone.entities.delete(update.id);
    }
  }
}

createInterface({ input: process.stdin })
  .on('line', (command) => console.log(`= ${counts[command] ?? 0}`))
  .on('close', () => process.exit());

function play(period) {
  const start = performance.now();
  let turn = 0;
  const next = () => {
    turns[turn++ % TURNS].forEach((send) => send());
    setTimeout(next, Math.max(0, start + (turn * period) / TURNS - performance.now()));
  };
  next();
}

if (inputsPerSecond > 0) {
  play(1000 / inputsPerSecond);
}

for (let bot = 0; bot < bots; bot++) {
  const zones = new Map();
  const latest = { state: null, ack: 0, stamp: 0, heading: 0 };
  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, { perMessageDeflate: false, skipUTF8Validation: true });
  socket.on('message', (data) => {
    const frame = JSON.parse(data);
    if (frame.type === 'world.tick') {
      apply(zones, frame.payload);
      counts.frames++;
    } else if (frame.type === 'match.state') {
      latest.state = frame.payload;
      counts.frames++;
    } else if (frame.type === 'world.ack') {
      latest.ack = frame.payload.seq;
      counts.acks++;
    }
  });
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'session.connect', cid: '1', payload: { token: String(bot) } }));
  socket.send(JSON.stringify({ type: `${kind}.find_or_create`, cid: '2', payload: { mode: 'benchmark' } }));
  turns[bot % TURNS].push(() => {
    latest.heading += 0.1;
    const payload = { dx: Math.cos(latest.heading), dy: Math.sin(latest.heading) };
    socket.send(JSON.stringify({ type: 'world.input', payload, seq: ++latest.stamp }));
  });
}
