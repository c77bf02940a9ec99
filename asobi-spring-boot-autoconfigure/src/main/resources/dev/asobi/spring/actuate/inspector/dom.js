// What the game says goes only into text nodes and fillText, never into markup.
export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// Leaves unchanged text alone, so that a selection survives and a screen reader does not repeat it.
export function setText(node, text) {
  if (node.textContent !== text) {
    node.textContent = text;
  }
}

export function showText(node, text) {
  setText(node, text ?? "");
  node.hidden = !text;
}

// Makes a node's children match a list. Those that stay are reused, and keep the focus.
export function fill(parent, items, keyOf, create, update = () => {}) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const keys = new Set(items.map(keyOf));
  [...parent.children].filter((node) => !keys.has(node.key)).forEach((node) => node.remove());
  const kept = new Map([...parent.children].map((node) => [node.key, node]));
  let next = parent.firstElementChild;
  for (const item of items) {
    const node = kept.get(keyOf(item)) ?? Object.assign(create(item), { key: keyOf(item) });
    update(node, item);
    if (node === next) {
      next = next.nextElementSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
  if (focused?.isConnected && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
}

export function fillPairs(list, pairs) {
  fill(
    list,
    pairs,
    ([name]) => name,
    ([name]) => element("div", "", element("dt", "", name), element("dd", "")),
    (row, [, value]) => setText(row.lastChild, value),
  );
}

// An open menu would jump under the pointer if its options changed. Within :is(), a browser that lacks :open does not throw.
export function fillOptions(select, options, chosen) {
  if (select.matches(":is(:open)")) {
    return;
  }
  fill(select, options, ([value]) => value, ([value]) => new Option("", value), (option, [, label]) => setText(option, label));
  if (select.value !== chosen) {
    select.value = chosen;
  }
}

export const count = (number) => number.toLocaleString("en");

export const clock = (time) => new Date(time).toLocaleTimeString("en-GB");

export const span = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : ms < 120_000 ? `${Math.round(ms / 1000)} s` : `${Math.round(ms / 60_000)} min`);

export const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

export const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));
