import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export interface Toolchain {
  /** Uses the package manager's own configuration, and may be repeated. */
  install(packages: readonly string[]): void;
  /** The command line that starts a driver. */
  command(driver: string): string[];
}

/** Holds everything that the benchmark installs or computes. Git ignores it. */
export const PEERS_FOLDER = fileURLToPath(new URL("../../.peers", import.meta.url));

const VENV = join(PEERS_FOLDER, "venv");
const PYTHON = join(VENV, "bin", "python");
const JARS = join(PEERS_FOLDER, "jars");
const BUNDLES = fileURLToPath(new URL("../../build/bench", import.meta.url));

/** Standard output is kept for the report. */
function runInstaller(program: string, ...parameters: string[]): void {
  execFileSync(program, parameters, { stdio: ["ignore", process.stderr, process.stderr] });
}

export const python: Toolchain = {
  install(packages) {
    if (!existsSync(PYTHON)) runInstaller("python3", "-m", "venv", VENV);
    runInstaller(
      PYTHON,
      "-m",
      "pip",
      "install",
      "-q",
      "--disable-pip-version-check",
      "--only-binary=:all:",
      ...packages,
    );
  },
  command: (driver) => [PYTHON, "-B", driver],
};

export const java: Toolchain = {
  install(packages) {
    const jars = packages.map((name) => join(JARS, `${name.split(":").slice(1).join("-")}.jar`));
    if (jars.every(existsSync)) return;
    // The jar of an earlier pin would stay on the class path.
    rmSync(JARS, { recursive: true, force: true });
    const copy = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy";
    for (const name of packages)
      runInstaller("mvn", "-q", "-B", copy, `-Dartifact=${name}`, `-DoutputDirectory=${JARS}`);
  },
  command: (driver) => javaCommand(driver),
};

/** For a learner that MOA's release lacks. Its jar comes first, in case it holds a MOA of its own. */
export const javaWith = (jar: string): Toolchain => ({ ...java, command: (driver) => javaCommand(driver, jar) });

function javaCommand(driver: string, ...jars: string[]): string[] {
  // The default collector would work on a second core.
  return ["java", "-XX:+UseSerialGC", "-cp", [...jars, join(JARS, "*")].join(delimiter), driver];
}

export const node: Toolchain = {
  install: (packages) => runInstaller("npm", "install", "--silent", "--prefix", PEERS_FOLDER, ...packages),
  // As with Java, the collector is kept off the second core.
  command: (driver) => [process.execPath, "--single-threaded-gc", join(BUNDLES, `${basename(driver, ".ts")}.js`)],
};
