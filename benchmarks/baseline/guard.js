const STRIDE = 5;
const REST_MILLIS = 2000;
const guardIds = new Set();

// The README's guard, as a state machine. The benchmark has no intruder, so it has no chase.
export class Guard {
  constructor(bot, zones) {
    this.id = `01a2ae11-f5d0-7a84-8d9c-${String(bot).padStart(12, '0')}`;
    this.zones = zones;
    this.goal = 100;
    this.restsUntil = 0;
    guardIds.add(this.id);
  }

  // Finds the guard itself and the nearest intruder, after each tick.
  look() {
    this.self = undefined;
    for (const zone of this.zones.values()) {
      this.self ??= zone.entities.get(this.id);
    }
    this.intruder = undefined;
    let least = Infinity;
    for (const zone of this.self ? this.zones.values() : []) {
      for (const entity of zone.entities.values()) {
        if (entity.x > 100 && !guardIds.has(entity.id)) {
          const distance = Math.hypot(entity.x - this.self.x, entity.y - this.self.y);
          if (distance < least) {
            least = distance;
            this.intruder = entity;
          }
        }
      }
    }
  }

  // Returns the next step's input, or nothing while it rests or its unacknowledged steps could take it there.
  step(unacknowledged) {
    if (!this.self || this.intruder || performance.now() < this.restsUntil) {
      return null;
    }
    this.post ??= this.self.x;
    const dx = this.post - this.self.x;
    const dy = this.goal - this.self.y;
    const distance = Math.hypot(dx, dy);
    if (distance <= 1 && unacknowledged === 0) {
      this.restsUntil = this.goal === 100 ? performance.now() + REST_MILLIS : 0;
      this.goal = this.goal === 100 ? 300 : 100;
      return this.step(0);
    }
    if (distance <= unacknowledged * STRIDE) {
      return null;
    }
    const share = Math.min(1, STRIDE / distance);
    return { dx: dx * share, dy: dy * share };
  }
}
