import { describe } from "vitest";
import { startServer } from "../server/running.js";
import { testConformance } from "./suite.js";

// test/kafka/replicas.test.ts gives the same scripts to two replicas on Kafka.

const server = await startServer();

describe("a server does as the library does", () => testConformance([server]));
