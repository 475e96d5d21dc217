// A comment page whose spam filter learns from its moderators, and keeps what it learned in a folder.
// Run: node examples/comment-spam.js FOLDER [PORT], then open the two addresses that it prints.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { Classifier } from "skewstream";

/** @typedef {{ id: string, text: string, label: string, reviewed: boolean }} Comment */
/** @typedef {{ status: number, body?: string, location?: string }} Reply */

const MAX_BODY_BYTES = 10_000;
const HEAD = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">
  <title>Comments</title><style>p { overflow-wrap: anywhere }</style>`;
const NOTICES = new Map([
  ["held", "Your comment waits for a moderator."],
  ["empty", "The comment is empty."],
  ["long", "That is too long."],
  ["gone", "That comment no longer waits for review."],
]);
const [folder = "comment-data", port = "3000"] = process.argv.slice(2);
const [modelFile, commentsFile, secretFile] = ["spam.skew", "comments.json", "secret"].map((name) =>
  join(folder, name),
);

/** Renames, so that a crash leaves no half file. @type {(file: string, data: string | Uint8Array) => void} */
const replaceFile = (file, data) => {
  writeFileSync(`${file}.new`, data, { flush: true, mode: 0o600 });
  renameSync(`${file}.new`, file);
};

mkdirSync(folder, { recursive: true });
// This secret address stands in for your own log-in. Delete the file to get a new one.
if (!existsSync(secretFile)) replaceFile(secretFile, randomUUID());
const moderation = `/moderate/${readFileSync(secretFile, "utf8").trim()}`;
// Moderators give few labels, so small chunks let a correction count soon.
const model = existsSync(modelFile)
  ? Classifier.load(readFileSync(modelFile))
  : new Classifier({ positive: "spam", chunkSize: 20, fields: { text: "text" } });
/** @type {Comment[]} */
const comments = existsSync(commentsFile) ? JSON.parse(readFileSync(commentsFile, "utf8")) : [];

/** Answers a form, so that a reload does not post it again. @type {(path: string, notice?: string) => Reply} */
const redirect = (path, notice) => ({ status: 303, location: notice ? `${path}?notice=${notice}` : path });
/** @type {(text: string) => import("skewstream").Row} */
const toRow = (text) => ({ text, links: text.match(/https?:\/\//g)?.length ?? 0 });
/** @type {(comment: Comment) => string} */
const paragraph = ({ text }) => `<p>${text.replace(/[&<>]/g, (symbol) => `&#${symbol.charCodeAt(0)};`)}</p>`;
/** @type {(comment: Comment) => string} */
const reviewForm = (comment) => `<form method="post">${paragraph(comment)}<input type="hidden" name="id"
  value="${comment.id}">The filter says ${comment.label}. It is <button name="label" value="ham">ham</button>
  <button name="label" value="spam">spam</button></form>`;

/** @type {Record<string, (form: URLSearchParams) => Reply>} */
const routes = {
  "GET /": () => {
    const shown = comments.filter(({ label }) => label === "ham").map(paragraph);
    const form = '<form method="post"><label>Comment <input name="text" required></label> <button>Post</button></form>';
    return { status: 200, body: `<h1>Comments</h1>${shown.join("")}${form}` };
  },
  "POST /": (form) => {
    const text = form.get("text")?.trim();
    if (!text) return redirect("/", "empty");
    // A model that knows only one class gives that class to everything.
    const label = model.status().classes.length < 2 ? "unsure" : String(model.predict(toRow(text)).label);
    comments.push({ id: randomUUID(), text, label, reviewed: false });
    replaceFile(commentsFile, JSON.stringify(comments));
    return label === "ham" ? redirect("/") : redirect("/", "held");
  },
  [`GET ${moderation}`]: () => {
    const forms = comments.filter(({ reviewed }) => !reviewed).map(reviewForm);
    return { status: 200, body: `<h1>To review</h1>${forms.join("")}` };
  },
  [`POST ${moderation}`]: (form) => {
    const comment = comments.find(({ id, reviewed }) => id === form.get("id") && !reviewed);
    const label = form.get("label");
    if (!comment) return redirect(moderation, "gone");
    if (label !== "ham" && label !== "spam") return { status: 400, body: "The label must be ham or spam." };
    model.learn(toRow(comment.text), label);
    Object.assign(comment, { label, reviewed: true });
    replaceFile(modelFile, model.save());
    replaceFile(commentsFile, JSON.stringify(comments));
    return redirect(moderation);
  },
};

/** @type {(request: import("node:http").IncomingMessage) => Promise<Reply>} */
const answer = async (request) => {
  const [path, query] = String(request.url).split("?");
  const route = routes[`${request.method} ${path}`];
  if (!route) return { status: 404, body: "No such page." };
  if (request.headers["transfer-encoding"]) return { status: 411, body: "Send a Content-Length." };
  if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) return redirect(path, "long");
  const reply = route(new URLSearchParams(await readText(request)));
  const notice = NOTICES.get(new URLSearchParams(query).get("notice") ?? "");
  return notice ? { ...reply, body: `<p role="status">${notice}</p>${reply.body ?? ""}` } : reply;
};

const server = createServer(async (request, response) => {
  const {
    status,
    body = "",
    location,
  } = await answer(request).catch((error) => {
    console.error(error);
    return /** @type {Reply} */ ({ status: 500, body: "Something went wrong." });
  });
  if (location) response.setHeader("location", location);
  response.writeHead(status, { "content-type": "text/html; charset=utf-8" });
  response.end(HEAD + body);
}).listen(Number(port), "127.0.0.1", () => {
  const url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  console.log(`Comment at ${url}/ and moderate at ${url}${moderation}`);
});
