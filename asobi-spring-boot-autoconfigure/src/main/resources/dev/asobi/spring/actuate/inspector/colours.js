// Colours entities by one of their fields: a ramp for numbers, and a colour each for other values.
import { asText, byId, element, fill, fillOptions, setText, shorten } from "./dom.js";

const DISTINCT = ["#3b82f6", "#f08c1a", "#16a37b", "#d6569b", "#8b6cf0", "#b8a000", "#e2553f", "#22b3cf"];
const OTHER = "#8a93a3";
const MOST_FIELDS = 200;

const ramp = (share) => `hsl(${Math.round(215 - 190 * share)} 75% 50%)`;

const valuesOf = (entities, field) => entities.filter(({ fields }) => Object.hasOwn(fields, field)).map(({ fields }) => fields[field]);

// The field that sorts the entities into a few kinds, if there is one.
function mostTelling(entities, names) {
  const kinds = (name) => new Set(valuesOf(entities, name).filter((value) => typeof value === "string")).size;
  const candidates = names.map((name) => [name, kinds(name)]).filter(([, size]) => size > 1 && size <= DISTINCT.length);
  return candidates.sort(([, one], [, other]) => one - other)[0]?.[0] ?? "";
}

export class Colours {
  #chosen = null;
  #field = "";
  #assigned = new Map();

  constructor(onChange) {
    byId("colour").addEventListener("change", (event) => {
      this.#chosen = event.target.value;
      onChange(this.#chosen);
    });
  }

  // With null, the page picks the field.
  choose(field) {
    this.#chosen = field;
  }

  // Fills in the menu and the legend, and returns what gives an entity its colour.
  of(entities) {
    const names = [...new Set(entities.flatMap(({ fields }) => Object.keys(fields)))].sort().slice(0, MOST_FIELDS);
    const field = this.#chosen ?? (names.includes(this.#field) ? this.#field : mostTelling(entities, names));
    if (field !== this.#field) {
      this.#field = field;
      this.#assigned.clear();
    }
    fillOptions(byId("colour"), [...new Set(["", ...names, field])].map((name) => [name, shorten(name, 30) || "nothing"]), field);
    const values = valuesOf(entities, field);
    const isNumeric = values.length > 0 && values.every((value) => typeof value === "number");
    const { legend, colour, isCrowded } = isNumeric ? byAmount(values) : this.#byKind(values);
    const hasOthers = isCrowded || (values.length > 0 && values.length < entities.length);
    fill(
      byId("legend"),
      hasOthers ? [...legend, [OTHER, "others"]] : legend,
      ([swatch]) => swatch,
      ([swatch]) => element("li", "", Object.assign(element("i", ""), { style: `background: ${swatch}` }), element("span", "")),
      (row, [, label]) => setText(row.lastChild, label),
    );
    return ({ fields }) => (!field ? DISTINCT[0] : Object.hasOwn(fields, field) ? colour(fields[field]) : OTHER);
  }

  // A value keeps its colour for as long as it is in view.
  #byKind(values) {
    const counts = new Map();
    values.map(asText).forEach((value) => counts.set(value, (counts.get(value) ?? 0) + 1));
    [...this.#assigned.keys()].filter((value) => !counts.has(value)).forEach((value) => this.#assigned.delete(value));
    for (const [value] of [...counts].sort(([, one], [, other]) => other - one)) {
      const free = DISTINCT.find((colour) => ![...this.#assigned.values()].includes(colour));
      if (free && !this.#assigned.has(value)) {
        this.#assigned.set(value, free);
      }
    }
    const legend = [...this.#assigned].map(([value, colour]) => [colour, `${shorten(value, 24)} · ${counts.get(value)}`]);
    return {
      legend,
      isCrowded: counts.size > legend.length,
      colour: (value) => this.#assigned.get(asText(value)) ?? OTHER,
    };
  }
}

function byAmount(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const shares = high > low ? [0, 0.25, 0.5, 0.75, 1] : [0];
  return {
    legend: shares.map((share) => [ramp(share), String(Number((low + share * (high - low)).toPrecision(4)))]),
    colour: (value) => ramp(high > low ? (value - low) / (high - low) : 0),
  };
}
