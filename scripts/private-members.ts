import ts from "typescript";
import { isOurFile, listedObjects, literalKeys } from "./internal-names.js";

const MARK = "$";

/**
 * Most private members share a name with a key of a save, and that name must stay whole. But only its own class can
 * reach a private member, so the build can first give it a name that nothing else has: `this.age$` beside `"age"`.
 */
export class PrivateMembers {
  private readonly checker: ts.TypeChecker;
  private readonly declarations = new Set<ts.Node>();

  constructor(
    private readonly program: ts.Program,
    isRenamable: (file: string) => boolean,
  ) {
    this.checker = program.getTypeChecker();
    const exposed: (ts.Symbol | undefined)[] = [];
    for (const file of program.getSourceFiles().filter((file) => isOurFile(file) && isRenamable(file.fileName))) {
      const visit = (node: ts.Node): void => {
        if (isPrivate(node)) this.declarations.add(node);
        exposed.push(...this.reachedByKey(node));
        ts.forEachChild(node, visit);
      };
      visit(file);
    }
    for (const node of exposed.flatMap((member) => member?.declarations ?? [])) this.declarations.delete(node);
  }

  get names(): string[] {
    return [...this.declarations].map((node) => (node as ts.NamedDeclaration).name?.getText() + MARK);
  }

  nameOf(member: ts.Symbol): string {
    return this.isMarked(member) ? member.name + MARK : member.name;
  }

  /** A file's text with the new names. */
  rewrite(path: string): string {
    const file = this.program.getSourceFile(path) as ts.SourceFile;
    let [text, copied] = ["", 0];
    const visit = (node: ts.Node): void => {
      if (ts.isIdentifier(node)) {
        text += file.text.slice(copied, node.end) + this.suffixOf(node);
        copied = node.end;
      }
      ts.forEachChild(node, visit);
    };
    visit(file);
    return text + file.text.slice(copied);
  }

  private suffixOf(node: ts.Identifier): string {
    const { parent, text } = node;
    const isKey = ts.isBindingElement(parent) && (parent.propertyName ?? parent.name) === node;
    if (isKey && ts.isObjectBindingPattern(parent.parent)) {
      if (!this.isMarked(this.checker.getTypeAtLocation(parent.parent).getProperty(text))) return "";
      return parent.propertyName ? MARK : `${MARK}: ${text}`;
    }
    // Its value may be a constructor's parameter that is also a member.
    if (ts.isShorthandPropertyAssignment(parent) && parent.name === node) {
      return this.isMarked(this.checker.getShorthandAssignmentValueSymbol(parent)) ? `: ${text}${MARK}` : "";
    }
    return this.isMarked(this.checker.getSymbolAtLocation(node)) ? MARK : "";
  }

  private isMarked(symbol: ts.Symbol | undefined): boolean {
    return symbol?.declarations?.some((node) => this.declarations.has(node)) ?? false;
  }

  /** The members that a node reaches in a way that `rewrite` cannot follow. */
  private reachedByKey(node: ts.Node): (ts.Symbol | undefined)[] {
    const typeOf = (object: ts.Node): ts.Type => this.checker.getTypeAtLocation(object).getNonNullableType();
    if (ts.isElementAccessExpression(node)) {
      return literalKeys(node, this.checker).map((key) => typeOf(node.expression).getProperty(key));
    }
    const isUnpacking = ts.isBinaryExpression(node) && ts.isObjectLiteralExpression(node.left);
    return (isUnpacking ? [node.right] : listedObjects(node)).flatMap((object) => typeOf(object).getProperties());
  }
}

function isPrivate(node: ts.Node): boolean {
  const isMember = ts.isClassElement(node) || ts.isParameter(node);
  if (!isMember || !node.name || !ts.isIdentifier(node.name)) return false;
  return Boolean(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private);
}
