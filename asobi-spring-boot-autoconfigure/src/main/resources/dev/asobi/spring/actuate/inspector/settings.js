// Keeps what the reader chose for the map in the browser, apart for each game mode of each server.
const FORMAT = "asobi-inspector/1";

export class MapSettings {
  #key;

  constructor(server, mode) {
    this.#key = JSON.stringify([FORMAT, location.pathname, server, mode]);
  }

  // A browser may forbid storage, and the map must work without it.
  read() {
    try {
      return JSON.parse(localStorage.getItem(this.#key)) ?? {};
    } catch {
      return {};
    }
  }

  save(change) {
    localStorage.setItem(this.#key, JSON.stringify({ ...this.read(), ...change }));
  }
}
