import { scheduleOf } from "../label-schedule.js";
import { withWorkspace } from "../peers/driver.js";
import { type Input, inputOf } from "../peers/input.js";
import { loadStream, type Stream } from "../suite.js";
import { timeReading, writeCopies } from "./reading.js";
import { CELLS_A_TEXT, type Settings } from "./rules.js";
import { type Timing, timeColumns, timeLearning } from "./timings.js";

/** A CSV file of numbers, on which reading is timed. */
const READ_STREAM = "credit";

/** The tools take turns, so that a busy spell favours no side. */
export async function runRounds(streams: readonly Stream[], settings: Settings): Promise<Timing[]> {
  const timings: Timing[] = [];
  for (const stream of streams) {
    const isTable = stream.kind === "table";
    const width = isTable ? Object.keys((await loadStream(stream, 1)).rows[0]).length : CELLS_A_TEXT;
    const loaded = { ...stream, ...(await loadStream(stream, Math.ceil(settings.cells / width))) };
    const input = inputOf(loaded, scheduleOf("prompt", loaded.labels, stream.chunk));
    const files = isTable ? { ...input.files, "table.f32": columnsOf(input) } : input.files;
    withWorkspace({ ...input, files }, (workspace) => {
      const copies = stream.name === READ_STREAM ? writeCopies(stream, workspace.folder) : undefined;
      for (let round = 1; round <= settings.rounds; round++) {
        console.error(`${stream.name}, round ${round}, at ${Math.round(process.uptime())} s`);
        timings.push(...timeLearning(stream, workspace, settings));
        if (isTable) timings.push(timeColumns(stream, workspace, settings));
        if (copies) timings.push(...timeReading(stream, copies, settings));
      }
    });
  }
  return timings;
}

/** The sparse rows as a dense table, column after column. */
function columnsOf({ files, labels }: Input): Float32Array {
  const [offsets, columns] = [files["offsets.i32"], files["columns.i32"]] as Int32Array[];
  const values = files["values.f64"] as Float64Array;
  const rows = labels.indices.length;
  const table = new Float32Array(rows * files["levels.i32"].length);
  for (let row = 0; row < rows; row++) {
    for (let i = offsets[row]; i < offsets[row + 1]; i++) table[columns[i] * rows + row] = values[i];
  }
  return table;
}
