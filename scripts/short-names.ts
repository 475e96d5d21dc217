import ts from "typescript";
import { isOurFile } from "./internal-names.js";
import { declaresShape } from "./shared-members.js";

/** The commonest letters in code. gzip spends more bits on a rare letter than on a second common one. */
const LETTERS = "etsirnoahlcudfpmgwvb";

export function lowerCaseName(index: number): string {
  const rest = Math.floor(index / LETTERS.length);
  return LETTERS[index % LETTERS.length] + (rest > 0 ? lowerCaseName(rest - 1) : "");
}

export interface Shapes {
  /** For each name, those that an object may have beside it. */
  readonly neighbours: ReadonlyMap<string, ReadonlySet<string>>;
  /** Optional members. Code looks for them on objects of types that do not declare them. */
  readonly optional: ReadonlySet<string>;
}

export function objectShapes(program: ts.Program, nameOf: (member: ts.Symbol) => string): Shapes {
  const checker = program.getTypeChecker();
  const neighbours = new Map<string, Set<string>>();
  const optional = new Set<string>();
  const visit = (node: ts.Node): void => {
    if (declaresShape(node)) {
      const type = checker.getTypeAtLocation(node);
      // A class has two sides: its instances, and itself with its static members.
      const sides = ts.isClassLike(node) ? [checker.getDeclaredTypeOfSymbol, checker.getTypeOfSymbol] : [() => type];
      const members = sides.flatMap((side) => side(type.symbol).getProperties());
      const names = members.map(nameOf);
      for (const name of names) {
        const known = neighbours.get(name) ?? new Set();
        for (const other of names) known.add(other);
        neighbours.set(name, known);
      }
      for (const member of members) if (member.flags & ts.SymbolFlags.Optional) optional.add(nameOf(member));
    }
    ts.forEachChild(node, visit);
  };
  for (const file of program.getSourceFiles().filter(isOurFile)) visit(file);
  return { neighbours, optional };
}

/**
 * Members that never meet on one object share a short name, so most get one letter and classes come out alike, which
 * suits gzip. The most used choose first. `uses` lists each use of a property in the build.
 */
export function chooseShortNames(
  names: readonly string[],
  uses: readonly string[],
  { neighbours, optional }: Shapes,
): Map<string, string> {
  const counts = new Map<string, number>();
  for (const name of uses) counts.set(name, (counts.get(name) ?? 0) + 1);
  const byUse = names.toSorted((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0));

  const shortNames = new Map<string, string>();
  const choose = (name: string, rivals: readonly string[]): void => {
    const taken = new Set(rivals.map((rival) => shortNames.get(rival) ?? rival));
    let index = 0;
    while (taken.has(lowerCaseName(index))) index++;
    shortNames.set(name, lowerCaseName(index));
  };
  for (const name of byUse) if (!optional.has(name)) choose(name, [...(neighbours.get(name) ?? []), ...optional]);
  for (const name of byUse) if (optional.has(name)) choose(name, [...names, ...counts.keys()]);
  return shortNames;
}
