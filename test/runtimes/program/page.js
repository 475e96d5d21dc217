import { work } from "./work.js";

const job = await (await fetch("/job.json")).json();
const result = await work(job).catch((error) => ({ error: `${error}\n${error.stack}` }));
await fetch("/result", { method: "POST", body: JSON.stringify(result) });
