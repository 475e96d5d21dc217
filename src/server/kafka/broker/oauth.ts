import { readFile } from "node:fs/promises";
import type { Mechanism } from "kafkajs";
import type { ClientCredentials, TokenLogin } from "../settings.js";

const ANSWER_MILLISECONDS = 5_000;
/** For a token that comes without `expires_in`. */
const ASSUMED_SECONDS = 60;
/** A length of four bytes goes before each message of a login. */
const LENGTH_BYTES = 4;

/** SASL OAUTHBEARER, of RFC 7628. kafkajs's own takes a broker's refusal for success, and so loses its reason. */
export function oauthBearer({ source, extensions }: TokenLogin): Mechanism {
  const encode = async (): Promise<Buffer> => {
    const token = await ("file" in source ? readToken(source.file) : sharedToken(source));
    const message = Buffer.from(["n,,", `auth=Bearer ${token}`, ...extensions, "", ""].join("\x01"));
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeInt32BE(message.length);
    return Buffer.concat([length, message]);
  };
  const response = {
    decode: async (bytes: Buffer) => bytes.subarray(LENGTH_BYTES),
    parse: async (refusal: Buffer) => {
      if (refusal.length > 0) throw new Error(`the broker refused the OAuth token: ${refusal}`);
    },
  };
  return {
    mechanism: "oauthbearer",
    authenticationProvider: ({ saslAuthenticate }) => ({
      authenticate: async () => void (await saslAuthenticate({ request: { encode }, response })),
    }),
  };
}

const isToken = (value: unknown): value is string => typeof value === "string" && /^[!-~]+$/.test(value);

async function readToken(file: string): Promise<string> {
  const token = (await readFile(file, "utf8")).trim();
  if (!isToken(token)) throw new Error(`${file} must hold one OAuth token, and nothing else`);
  return token;
}

const tokens = new WeakMap<ClientCredentials, { readonly token: Promise<string>; renewAt: number }>();

/** A thread's many connections share a token for half its life, so that none logs in with one that is about to end. */
function sharedToken(credentials: ClientCredentials): Promise<string> {
  const now = Date.now();
  const held = tokens.get(credentials);
  if (held !== undefined && now < held.renewAt) return held.token;
  const asked = requestToken(credentials);
  const fresh = { token: asked.then(({ token }) => token), renewAt: Number.POSITIVE_INFINITY };
  tokens.set(credentials, fresh);
  asked.then(
    ({ seconds }) => {
      fresh.renewAt = now + (seconds * 1000) / 2;
    },
    () => tokens.delete(credentials),
  );
  return fresh.token;
}

/** The client credentials grant, of RFC 6749. */
async function requestToken({
  url,
  scope,
  username,
  password,
}: ClientCredentials): Promise<{ token: string; seconds: number }> {
  const refusal = (cause: string): Error => new Error(`no OAuth token came from ${url}: ${cause}`);
  const reply = await fetch(url, {
    method: "POST",
    headers: { authorization: `Basic ${btoa([username, password].map(encodeURIComponent).join(":"))}` },
    body: new URLSearchParams({ grant_type: "client_credentials", ...(scope && { scope }) }),
    // The secret goes to the address that was given, and no further.
    redirect: "manual",
    signal: AbortSignal.timeout(ANSWER_MILLISECONDS),
  }).catch((error: Error & { cause?: NodeJS.ErrnoException }) => {
    throw refusal(error.cause?.message || error.cause?.code || error.message);
  });
  const body: Record<string, unknown> = (await reply.json().catch(() => null)) ?? {};
  if (!reply.ok) throw refusal([`status ${reply.status}`, body.error].filter(Boolean).join(", "));
  if (!isToken(body.access_token)) throw refusal('its reply has no "access_token"');
  return { token: body.access_token, seconds: Number(body.expires_in) || ASSUMED_SECONDS };
}
