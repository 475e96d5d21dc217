import { describe } from "../features/refusal.js";
import { typeName } from "../features/type-guards.js";
import { checkLimit } from "./limits.js";

const [LF, CR] = [10, 13];

/** A mail's bytes from its first header on, in lines that the parser knows. */
export function mailBytes(mail: unknown): Uint8Array {
  const bytes = bytesOf(mail);
  checkLimit("bytes", bytes.length);
  let start = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
  while (bytes[start] === LF || bytes[start] === CR) start++;
  const lined = bytes.includes(LF) ? bytes : bytes.map((byte) => (byte === CR ? LF : byte));
  // The parser spends far more on a line than on a byte.
  let lines = 0;
  for (let at = lined.indexOf(LF); at >= 0; at = lined.indexOf(LF, at + 1)) checkLimit("lines", ++lines);
  return lined.subarray(start);
}

function bytesOf(mail: unknown): Uint8Array {
  if (typeof mail === "string") {
    checkLimit("bytes", mail.length);
    return new TextEncoder().encode(
      mail
        .split(/^(?=content-type:)/im)
        .map(declareUtf8)
        .join(""),
    );
  }
  if (ArrayBuffer.isView(mail)) return new Uint8Array(mail.buffer, mail.byteOffset, mail.byteLength);
  if (typeName(mail) === "ArrayBuffer") return new Uint8Array(mail as ArrayBuffer);
  throw new TypeError(`a mail must be a string, a Uint8Array or an ArrayBuffer, not ${describe(mail)}`);
}

/** In a string, a part that is not ASCII has been decoded already, so its own character set no longer applies. */
function declareUtf8(part: string): string {
  const bodyStart = part.search(/\n\r?\n/);
  const body = part.slice(bodyStart);
  if (bodyStart < 0 || !/\P{ASCII}/u.test(body)) return part;
  return part.slice(0, bodyStart).replace(/(charset="?)[\w.:-]+/i, "$1utf-8") + body;
}
