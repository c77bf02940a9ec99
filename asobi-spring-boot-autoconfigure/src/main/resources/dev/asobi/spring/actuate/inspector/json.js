// A number cannot hold every integer above 2^53. Such a one is kept as its digits, which JSON.stringify writes back.
function keepDigits(key, value, context) {
  const isRounded = typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(context?.source);
  return isRounded ? JSON.rawJSON(context.source) : value;
}

// A reviver makes parsing several times slower, so it is used only on text that may need it.
export const parseJson = (text) => JSON.parse(text, /[:,[]\s*-?\d{16}/.test(text) ? keepDigits : undefined);
