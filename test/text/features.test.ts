import { expect, test } from "vitest";
import { Schema } from "../../src/features/schema.js";
import { TextHasher } from "../../src/features/text/hasher.js";
import { scratch } from "../../src/wasm/heap.js";

const field = new Schema(new Map()).field("text");
const keys = scratch.block(Int32Array);

/** Without pieces. */
function keysOf(text: string): number[] {
  return [...keys.read(new TextHasher(false).write(field, text, "text", keys, 0, false))];
}

/** The host, the domain and the shape: what a text gives beyond its loose words. */
function hostKeys(text: string): number[] {
  const loose = keysOf(text.replaceAll(".", ". "));
  return keysOf(text).filter((key) => !loose.includes(key));
}

test.each([
  ["https://pay.example.test/a?x=1", "http://PAY.example.test/b", "host domain shape"],
  ["https://pay.example.test/a", "https://my-bank.example.test/a", "domain shape"],
  ["https://pay.example.test/a", "write to ann@pay.example.test.", "host domain"],
  ["https://pay.example.test/a", "https://pay.sample.test/a", "shape"],
  ["https://pay.example.test/a", "https://pay.exаmple.test/a", "shape"],
  ["pay.example.co.uk", "www.example.co.uk", "domain shape"],
  ["pay.example.com.au", "pay.sample.com.au", "shape"],
  ["pay.abc.de", "www.abc.de", "domain shape"],
  ["a.b.c.example.test", "see a.b.c.example.test", "host domain shape"],
])("%s and %s share their %s", (first, second, shared) => {
  const [own, other] = [hostKeys(first), hostKeys(second)];
  expect(["host", "domain", "shape"].filter((_, at) => own[at] === other[at]).join(" ")).toBe(shared);
});

test("an IP address is a host, even one whose numbers look like spaced letters", () => {
  const [, shape] = hostKeys("http://192.168.10.20/a");
  expect(keysOf("http://10.0.0.1/a")).toContain(shape);
  expect(keysOf("http://10.0.0/a")).not.toContain(shape);
});

test("a number in groups has the shape that it would have in one piece", () => {
  const [, shape] = keysOf("0800123456");
  expect(keysOf("0900-555-321")).toContain(shape);
});

test.each([
  ["a keycap", "1\ufe0f\u20e3"],
  ["an emoji family", "👨‍👩‍👧"],
  ["a flag", "hello 🇸🇪"],
  ["Persian's joiner", "خانه‌ها"],
  ["Vietnamese", "người Việt".normalize("NFD")],
  ["Russian", "Сорок раз, хорошо"],
  ["Greek", "ΚΑΙ ΤΟ ΝΕΡΟ"],
])("%s is no disguise", (_name, text) => {
  const anyDisguise = keysOf("f\u200bree").at(-1);
  expect(keysOf("c a s h")).toContain(anyDisguise);
  expect(keysOf(text)).not.toContain(anyDisguise);
});

test("a word spelt in the letters of flags is read", () => {
  for (const text of ["🇫🇷🇪🇪", "🇫 🇷 🇪 🇪"]) expect(keysOf(text)).toContain(keysOf("free")[0]);
});

test("half a surrogate pair parts words", () => {
  expect(keysOf("\udc00free\ud83dcash\ud83d")).toEqual(keysOf("free cash"));
});

test.each([
  ["symbols between its letters", "p\u2800r\u2800i\u2800z\u2800e"],
  ["a right-to-left override", "\u202eezirp\u202c"],
])("a word is read through %s", (_name, text) => {
  expect(keysOf(text)).toEqual(expect.arrayContaining(keysOf("prize")));
});
