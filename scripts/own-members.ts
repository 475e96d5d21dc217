import ts from "typescript";
import { isClassMember, isOurFile, publicMembers, type Sources } from "./internal-names.js";
import { memberAt, sharedMembers } from "./shared-members.js";

const MARK = "$";

/**
 * Most members share a name with a key of a save, and that name must stay whole. But a member that is reached only
 * through its own class can first be given a name that nothing else has: `this.age$` beside `"age"`.
 */
export class OwnMembers {
  private readonly program: ts.Program;
  private readonly declarations = new Map<ts.Node, string>();

  constructor({ program, libraries, isRenamable }: Sources) {
    this.program = program;
    const exposed = [...publicMembers(program, libraries), ...sharedMembers(program)];
    const visit = (node: ts.Node): void => {
      const { name } = node as ts.ClassElement;
      if (name && ts.isIdentifier(name) && isClassMember(node) && !isStatic(node))
        this.declarations.set(node, name.text);
      ts.forEachChild(node, visit);
    };
    for (const file of program.getSourceFiles()) if (isOurFile(file) && isRenamable(file.fileName)) visit(file);
    for (const { declarations = [] } of exposed) {
      for (const node of declarations) this.declarations.delete(node);
    }
  }

  get names(): string[] {
    return [...this.declarations.values()].map((name) => name + MARK);
  }

  nameOf(member: ts.Symbol): string {
    return this.isMarked(member) ? member.name + MARK : member.name;
  }

  /** A file's text with the new names. */
  rewrite(path: string): string {
    const file = this.program.getSourceFile(path) as ts.SourceFile;
    const checker = this.program.getTypeChecker();
    const names = new Set(this.declarations.values());
    let [text, copied] = ["", 0];
    const visit = (node: ts.Node): void => {
      if (ts.isIdentifier(node) && names.has(node.text) && this.isMarked(memberAt(node, checker))) {
        text += file.text.slice(copied, node.end) + suffixOf(node);
        copied = node.end;
      }
      ts.forEachChild(node, visit);
    };
    visit(file);
    return text + file.text.slice(copied);
  }

  private isMarked(symbol: ts.Symbol | undefined): boolean {
    return symbol?.declarations?.some((node) => this.declarations.has(node)) ?? false;
  }
}

/** A shorthand names both a key and a variable, of which only one changes. */
function suffixOf(node: ts.Identifier): string {
  const { parent, text } = node;
  if (ts.isBindingElement(parent) && parent.name === node) return `${MARK}: ${text}`;
  return ts.isShorthandPropertyAssignment(parent) && parent.name === node ? `: ${text}${MARK}` : MARK;
}

function isStatic(node: ts.Node): boolean {
  return Boolean(ts.getCombinedModifierFlags(node as ts.Declaration) & ts.ModifierFlags.Static);
}
