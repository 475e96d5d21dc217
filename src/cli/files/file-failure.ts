import { getSystemErrorMap } from "node:util";
import { FileError } from "../../streams/read-rows.js";

/** Node's own messages name a system call, and a temporary file or none. This names the user's file. */
export function fileFailure(error: unknown, path: string, action: "read" | "written"): FileError {
  if (error instanceof FileError) return error;
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  const cause = getSystemErrorMap().get(errno)?.[1];
  return new FileError(cause === undefined ? message : `cannot be ${action}: ${cause}`, path);
}
