import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { publint } from "publint";
import { describe, expect, test } from "vitest";
import { startServer } from "../server/running.js";
import { installPackage, ROOT } from "./install.js";

const { tarball, paths, folder, write, run, read } = await installPackage();
const node = (...words) => run(process.execPath, ...words);

const [[, README_EXAMPLE], [, EVENTS_EXAMPLE]] = read("README.md").matchAll(/```js\n(.*?)```/gs);
const asCommonJs = (source) => source.replaceAll(/import (\{.*?\}) from (".*?");/g, "const $1 = require($2);");

describe("the tarball", () => {
  test("holds the build, the docs and the licences, and nothing else", () => {
    const others = paths.filter(
      (path) =>
        !/^(dist\/(workerd\/)?[\w-]+\.(c?js(\.map)?|d\.c?ts|wasm)|docs\/(guides\/)?[\w-]+\.(md|svg|png))$/.test(path),
    );
    expect(others.sort()).toEqual(["CHANGELOG.md", "LICENSE", "README.md", "THIRD-PARTY-NOTICES.md", "package.json"]);
    expect(paths.filter((path) => read(path).includes(ROOT))).toEqual([]);
  });

  test("has a notice for each package that is bundled", () => {
    const { devDependencies } = JSON.parse(read("package.json"));
    const sources = readdirSync(join(ROOT, "src"), { recursive: true })
      .filter((path) => path.endsWith(".ts"))
      .map((path) => readFileSync(join(ROOT, "src", path), "utf8"));
    const bundled = Object.keys(devDependencies).filter((name) => sources.some((s) => s.includes(`from "${name}`)));
    expect(bundled).toContain("valibot");
    for (const name of bundled) expect(read("THIRD-PARTY-NOTICES.md")).toContain(`## ${name}`);
  });

  test("passes publint in strict mode", async () => {
    const { messages } = await publint({
      pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer },
      strict: true,
    });
    expect(messages).toEqual([]);
  });
});

describe.each([
  { method: "import", extension: "mjs", convert: (source) => source },
  { method: "require", extension: "cjs", convert: asCommonJs },
])("through $method", ({ method, extension, convert }) => {
  const runSource = (source) => {
    write(`main.${extension}`, convert(source));
    return node(`main.${extension}`);
  };

  /** What an entry loads: the text of our own files, and the names of all else. */
  async function loadsOf(entry) {
    copyFileSync(new URL("list-loads.mjs", import.meta.url), join(folder, "list-loads.mjs"));
    const loads = JSON.parse(await node("list-loads.mjs", method, entry));
    const isOurs = (name) => name.includes("/node_modules/skewstream/dist/");
    const texts = loads.filter(isOurs).map((file) => readFileSync(file, "utf8"));
    return { code: texts.join("\n"), others: loads.filter((name) => !isOurs(name)) };
  }

  test("the README's first example runs", async () => {
    expect(await runSource(README_EXAMPLE)).toMatch(/^spam \{ spam: 0\.\d+, ham: 0\.\d+ \}/);
  });

  test("the README's example of events runs", async () => {
    expect(await runSource(EVENTS_EXAMPLE)).toMatch(/^learned/);
  });

  test("skewstream/mail reads a mail, and loads no Node API", async () => {
    const printed = await runSource(`import { readMail } from "skewstream/mail";
      readMail("Content-Type: text/html\\n\\nfr<b>ee</b> &amp; easy").then(({ body }) => console.log(body));`);
    expect(printed).toBe("free & easy\n");
    expect((await loadsOf("skewstream/mail")).others.filter(isBuiltin)).toEqual([]);
  });

  test("serve() finds its learning thread", async () => {
    const printed = await runSource(`import { serve } from "skewstream/node";
      serve({ dir: "models-${method}", port: 0 }).then(async (server) => {
        console.log((await fetch(server.url + "/v1/models/mail", { method: "PUT" })).status);
        await server.close();
      });`);
    expect(printed).toContain("201");
  });

  test("the Kafka client is loaded only for Kafka", async () => {
    const printed = await runSource(`import { createRequire } from "node:module";
      import { serve } from "skewstream/node";
      const hasClient = () => Object.keys(createRequire(process.cwd() + "/").cache).some((file) => file.includes("kafkajs"));
      serve({ dir: "plain-${method}", port: 0 }).then(async (server) => {
        const before = hasClient();
        const { message } = await serve({ kafka: new URL(server.url).host, kafkaTls: true }).catch((error) => error);
        console.log(before, hasClient(), message);
        await server.close();
      });`);
    expect(printed).toMatch(/^false true Kafka at .* cannot be used/);
  });

  test.each(["skewstream", "skewstream/evaluate", "skewstream/events"])(
    "%s loads no dependency, Node API or server code",
    async (entry) => {
      const { code, others } = await loadsOf(entry);
      expect(others).toEqual([]);
      expect(code).toContain("WebAssembly");
      expect(
        code.match(/SKEWSTREAM_TOKEN|fastify|lmdb|kafka|commander|\bprocess\.[a-z]|\bBuffer\.|__filename/g),
      ).toBeNull();
      expect(code.includes("meanChunkKappa")).toBe(entry === "skewstream/evaluate");
      expect(code.includes("correctionSeconds")).toBe(entry === "skewstream/events");
    },
  );

  test("skewstream/node loads no dependency until it needs one", async () => {
    const { code, others } = await loadsOf("skewstream/node");
    expect(code).toContain("SKEWSTREAM_TOKEN");
    expect(others).not.toEqual([]);
    expect(others.filter((name) => !isBuiltin(name))).toEqual([]);
  });
});

test.each([
  { name: "nodenext", module: "nodenext", moduleResolution: "nodenext", files: ["typed.mts", "typed.cts"] },
  { name: "a bundler", module: "esnext", moduleResolution: "bundler", files: ["typed.ts"] },
  {
    name: "workerd",
    module: "esnext",
    moduleResolution: "bundler",
    customConditions: ["workerd"],
    files: ["typed.ts"],
  },
])("the types resolve under $name, with no other package", async ({ name: _, files, ...resolution }) => {
  const source = `${README_EXAMPLE}
    ${EVENTS_EXAMPLE}
    // @ts-expect-error
    new EventClassifier({ feedback: { maxAge: 5 } });
    import { Evaluation, evaluate } from "skewstream/evaluate";
    import { readRows, serve } from "skewstream/node";
    import { type MailRow, readMail } from "skewstream/mail";
    readMail(new Uint8Array()).then((mail: MailRow) => model.learn(mail, "ham"));
    export const used = [Evaluation, evaluate, readRows, new Classifier({ learner: "cfim", chunkSize: 300 })];
    interface Order { amount: number; card?: string }
    const order: Order = { amount: 5 };
    model.learn(order, "fine");
    model.predictMany([order]);
    interface Basket { orders: readonly Order[]; last?: Order; tags: string[]; placed: Date; earlier?: Basket }
    const basket: Basket = { orders: [order], tags: ["eu"], placed: new Date() };
    model.learn(basket, "fine");
    model.predictMany([{ basket, id: 1n, vector: new Float32Array(2) }]);
    // @ts-expect-error
    model.predict({ basket, seen: { cards: new Map<string, number>() } });
    // @ts-expect-error
    model.predict({ total: () => 5 });
    // @ts-expect-error
    model.predict(5);
    // @ts-expect-error
    new Classifier({ chunkSise: 300 });
    // @ts-expect-error
    new Classifier({ learner: "huwrs", members: "many" });
    // @ts-expect-error
    new Evaluation("not options");
    // @ts-expect-error
    serve({ dir: "models", prot: 8080 });`;
  for (const file of files) write(file, source);
  const compilerOptions = { ...resolution, target: "es2022", strict: true, skipLibCheck: false, types: [] };
  write("tsconfig.json", JSON.stringify({ compilerOptions, files }));
  expect(await node(join(ROOT, "node_modules/typescript/bin/tsc"), "--noEmit")).toBe("");
});

describe("the command", () => {
  test("npx skewstream evaluate scores a file", async () => {
    const rows = Array.from({ length: 600 }, (_, index) =>
      index % 10 ? `${index % 50},"fine"` : `${900 + index},"fraud"`,
    );
    write("payments.csv", ["amount,label", ...rows].join("\n"));
    const flags = ["--chunk", "100", "--learner", "auto", "--json"];
    const result = JSON.parse(await run("npx", "--no-install", "skewstream", "evaluate", "payments.csv", ...flags));
    expect(result.rows).toBe(600);
    expect(result.metrics.rocAuc).toBeGreaterThan(0.95);
  });

  test("serve starts and learns", async () => {
    // The wrapper drops the clone's `node dist/cli.js`, and runs the installed command in its place.
    const wrapper = ["sh", "-c", 'shift 2; exec "$0" "$@"', join(folder, "node_modules/.bin/skewstream")];
    const { request, stop } = await startServer({ wrapper });
    const rows = [{ amount: 10 }, { amount: 900 }, { amount: 20 }, { amount: 950 }];
    const labels = ["fine", "fraud", "fine", "fraud"];
    await request("PUT", "/v1/models/orders");
    await request("POST", "/v1/models/orders/learn", { rows, labels });
    const { body } = await request("POST", "/v1/models/orders/predict", { rows });
    expect(body.predictions.map(({ label }) => label)).toEqual(labels);
    expect(await stop()).toBe(0);
  });
});
