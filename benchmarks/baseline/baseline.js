// The baseline: each bot parses its own frames and keeps a map for each zone.
// Arguments: port, bots, the file of send times, world or match, inputs a second or GUARDS.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import WebSocket from 'ws';
import { Delays } from './delays.js';
import { Guard } from './guard.js';

const [port, bots, sendTimes, kind, inputs] = process.argv.slice(2);
const guards = inputs === 'GUARDS';
const inputsPerSecond = guards ? 10 : Number(inputs);
const counts = { frames: 0, acks: 0 };
// Bots send in as many turns as the starter's do, so that both wake as often for it.
const TURNS = 20;
const delays = new Delays(sendTimes);
let size = 0;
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

function answer(line) {
  const [command, argument] = line.split(' ');
  if (command === 'grow') {
    grow(Number(argument));
  } else if (command === 'time') {
    delays.start();
  } else if (command === 'delay') {
    return delays.micros(Number(argument));
  }
  return counts[command] ?? 0;
}

createInterface({ input: process.stdin })
  .on('line', (line) => console.log(`= ${answer(line)}`))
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

async function connect(bot) {
  const zones = new Map();
  const guard = guards ? new Guard(bot, zones) : null;
  const latest = { state: null, ack: 0, stamp: 0, heading: 0 };
  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, { perMessageDeflate: false, skipUTF8Validation: true });
  socket.on('message', (data) => {
    const frame = JSON.parse(data);
    if (frame.type === 'world.tick') {
      apply(zones, frame.payload);
      delays.note(bot, frame.payload);
      guard?.look();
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
  const wander = () => ({ dx: Math.cos((latest.heading += 0.1)), dy: Math.sin(latest.heading) });
  turns[bot % TURNS].push(() => {
    const payload = guard ? guard.step(latest.stamp - latest.ack) : wander();
    if (payload) {
      socket.send(JSON.stringify({ type: 'world.input', payload, seq: ++latest.stamp }));
    }
  });
}

async function grow(target) {
  while (size < target) {
    await connect(size++);
  }
}

await grow(Number(bots));
