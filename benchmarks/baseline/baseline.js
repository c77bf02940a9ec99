// The baseline: each bot parses its own frames and keeps a map for each zone. Arguments: port, bots.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import WebSocket from 'ws';

const [port, bots] = process.argv.slice(2).map(Number);
let frames = 0;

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
  .on('line', (command) => console.log(`= ${command === 'frames' ? frames : 0}`))
  .on('close', () => process.exit());

for (let bot = 0; bot < bots; bot++) {
  const zones = new Map();
  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, { perMessageDeflate: false, skipUTF8Validation: true });
  socket.on('message', (data) => {
    const frame = JSON.parse(data);
    if (frame.type === 'world.tick') {
      apply(zones, frame.payload);
      frames++;
    }
  });
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'session.connect', cid: '1', payload: { token: String(bot) } }));
  socket.send(JSON.stringify({ type: 'world.find_or_create', cid: '2', payload: { mode: 'benchmark' } }));
}
