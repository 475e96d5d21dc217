import { checkLimit } from "./limits.js";

/** Each captures a link's authority: its user, host and port. */
const HREF = /^[\0- ]*(?:(?:https?|ftp):[/\\]*|[/\\]{2,}|(?=www\.))([^/\\?#]*)/i;
const LINK_IN_TEXT = /(?:(?:https?|ftp):\/\/|(?<![\w.@-])(?=www\.))([^\s/\\?#<>"]+?)(?=[\s/\\?#<>"]|https?:\/\/|$)/gi;

/** Up to the port, or to the punctuation after a link in a sentence. */
const HOST = /^(?:\[[\da-f:.]{2,45}\]|[\p{L}\p{M}\p{N}\p{So}._%。．-]{1,1000})/iu;
const LONGEST_HOST = 253;

/** The hosts of these `href` values and of the links written out in `text`, sorted. */
export function linkHosts(hrefs: readonly string[], text: string): string[] {
  const hosts = new Set<string>();
  const add = (authority: string | undefined): void => {
    const host = authority && hostName(authority);
    if (host) checkLimit("link hosts", hosts.add(host).size);
  };
  for (const href of hrefs) add(HREF.exec(href.replace(/[\t\n\r]/g, ""))?.[1]);
  for (const [, authority] of text.matchAll(LINK_IN_TEXT)) add(authority);
  return [...hosts].sort();
}

/** The host of `user@host:port` as a browser would look it up: lower case, unescaped and in Punycode. */
export function hostName(authority: string): string | null {
  const written = authority.slice(authority.lastIndexOf("@") + 1).replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  const url = `http://${HOST.exec(written)?.[0] ?? ""}`;
  try {
    const { hostname } = new URL(url);
    return (hostname.length <= LONGEST_HOST && hostname.replace(/\.+$/, "")) || null;
  } catch {
    return null;
  }
}
