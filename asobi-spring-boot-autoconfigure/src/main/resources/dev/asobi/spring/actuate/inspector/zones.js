// The server never says how large a zone is, so this finds the round size that puts most entities in their own zones.
const SERVER_DEFAULT = 200;
const SAMPLE = 100;

const ROUND = [1, 10, 100, 1000, 10_000].flatMap((unit) => [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8].map((digit) => digit * unit));
const SIZES = [...ROUND, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096];

export class ZoneSize {
  #scores = new Map(SIZES.map((size) => [size, 0]));

  learn(entities) {
    for (const { x, y, zone } of entities.filter((entity) => entity.zone).slice(0, SAMPLE)) {
      for (const [size, score] of this.#scores) {
        this.#scores.set(size, score + Number(Math.floor(x / size) === zone[0] && Math.floor(y / size) === zone[1]));
      }
    }
  }

  get guess() {
    const distance = (size) => Math.abs(Math.log(size / SERVER_DEFAULT));
    return [...this.#scores].sort(([one, first], [other, second]) => second - first || distance(one) - distance(other))[0][0];
  }
}

// Nothing tells a client that it has left an empty zone behind, so only those as near as the farthest entity are worth framing.
export function zonesAround({ self, entities, zones }) {
  if (!self?.zone) {
    return zones;
  }
  const distance = ([x, y]) => Math.max(Math.abs(x - self.zone[0]), Math.abs(y - self.zone[1]));
  const reach = Math.max(1, ...entities.filter(({ zone }) => zone).map(({ zone }) => distance(zone)));
  return zones.filter((zone) => distance(zone) <= reach);
}
