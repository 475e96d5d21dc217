import type { FileMetaData, SchemaTree } from "hyparquet";
import { getSchemaPath } from "hyparquet/src/schema.js";

/** A value that is no struct, with the dotted name of the structs around it. */
export interface Column {
  readonly name: string;
  /** From the schema's root down to it. */
  readonly path: SchemaTree[];
  /** A list, map or variant, whose rows each have fields of their own. */
  readonly isNested: boolean;
  /** What is stored for it: one leaf, unless it is nested. */
  readonly leaves: readonly Leaf[];
  /** Whether pandas stored it as a data frame's index. */
  readonly isIndex: boolean;
}

export interface Leaf {
  readonly path: SchemaTree[];
  /** Among a row group's column chunks. */
  readonly place: number;
}

export function columnsOf(metadata: FileMetaData): Column[] {
  const [root] = getSchemaPath(metadata.schema, []);
  const indices = pandasIndices(metadata);
  const below = (path: SchemaTree[]) => nodeOf(path).children.map((child) => [...path, child]);
  let place = 0;
  const leavesIn = (path: SchemaTree[]): Leaf[] =>
    nodeOf(path).element.type === undefined ? below(path).flatMap(leavesIn) : [{ path, place: place++ }];
  const columnsIn = (path: SchemaTree[]): Column[] => {
    const node = nodeOf(path);
    const isNested = isCollection(node);
    if (!isNested && node.element.type === undefined) return below(path).flatMap(columnsIn);
    const name = node.path.join(".");
    return [{ name, path, isNested, leaves: leavesIn(path), isIndex: indices.includes(name) }];
  };
  return below([root]).flatMap(columnsIn);
}

export function nodeOf(path: readonly SchemaTree[]): SchemaTree {
  return path[path.length - 1];
}

export function isVariant({ element }: SchemaTree): boolean {
  return element.logical_type?.type === "VARIANT";
}

function isCollection(node: SchemaTree): boolean {
  const { repetition_type, converted_type } = node.element;
  return repetition_type === "REPEATED" || converted_type === "LIST" || converted_type === "MAP" || isVariant(node);
}

function pandasIndices({ key_value_metadata }: FileMetaData): unknown[] {
  const description = key_value_metadata?.find(({ key }) => key === "pandas")?.value ?? "";
  // Python may write NaN elsewhere in it, which `JSON.parse` refuses.
  const list = /"index_columns":\s*(\[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\])/.exec(description)?.[1];
  return list === undefined ? [] : JSON.parse(list);
}
