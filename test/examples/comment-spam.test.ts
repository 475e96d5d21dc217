import { expect, test } from "vitest";
import { startApp } from "./comment-app.js";

const [PUBLISHED, HELD] = ["/", "/?notice=held"];

test("learns from moderators, and keeps the model and the comments through a kill", async () => {
  const first = await startApp();
  expect(await first.post("First!")).toBe(HELD);
  for (const topic of ["bread", "soup", "pasta", "curry", "salad", "cake"]) {
    await first.teach(`Thanks, I made this ${topic} recipe and loved it`, "ham");
    await first.teach(`Buy cheap ${topic} pills at http://pills.example`, "spam");
  }
  await first.kill();

  const second = await startApp(first.folder);
  expect(await second.post("Cheap pills at http://other.example")).toBe(HELD);
  expect(await second.post("Thanks, loved the stew recipe")).toBe(PUBLISHED);
  const page = await second.read(second.home);
  expect(page).toContain("bread recipe");
  expect(page).toContain("stew recipe");
  expect(page).not.toContain("pills");
  expect(await second.read(second.moderation)).toContain("First!");
});

test("a correction takes a published comment down, and the filter then holds its like", async () => {
  const app = await startApp();
  await app.teach("Thanks for the recipe", "ham");
  await app.teach("Cheap pills", "spam");
  expect(await app.post("Thanks for the casino bonus")).toBe(PUBLISHED);
  await app.teach("Thanks for the free casino bonus", "spam");
  expect(await app.read(app.home)).not.toContain("free casino bonus");
  expect(await app.post("Thanks for the casino bonus")).toBe(HELD);
});

test("holds every comment until it has learned both kinds", async () => {
  const app = await startApp();
  await app.teach("Thanks for the recipe", "ham");
  expect(await app.post("Casino bonus tonight")).toBe(HELD);
});

test("shows comments as text", async () => {
  const app = await startApp();
  await app.teach("<b>bold</b> & more", "ham");
  await app.post("<b>bold</b> & more");
  for (const url of [app.home, app.moderation]) {
    expect(await app.read(url)).toContain("<p>&#60;b&#62;bold&#60;/b&#62; &#38; more</p>");
  }
});

test("refuses bad requests, and learns a comment once", async () => {
  const app = await startApp();
  const id = await app.teach("Thanks", "ham");
  expect(await app.send(app.moderation, { id, label: "spam" })).toMatch(/notice=gone$/);
  expect(await app.post(" ")).toBe("/?notice=empty");
  expect(await app.post("long ".repeat(2001))).toBe("/?notice=long");
  const unsized = await fetch(app.home, { method: "POST", body: new Blob(["text=hi"]).stream(), duplex: "half" });
  expect(unsized.status).toBe(411);
  expect((await fetch(`${app.home}moderate/`)).status).toBe(404);
});
