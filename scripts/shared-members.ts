import ts from "typescript";
import { isLanguageFile, isOurFile, isPrivate, listedObjects, literalKeys } from "./internal-names.js";

interface Shape {
  readonly members: readonly ts.Symbol[];
  readonly names: ReadonlySet<string>;
  readonly required: readonly string[];
  readonly isClass: boolean;
  /** Whether a value of another type may take this one's place. */
  readonly isTarget: boolean;
}

/** The members of classes that code may reach by a key, or through a type other than their class. */
export function sharedMembers(program: ts.Program): ts.Symbol[] {
  const checker = program.getTypeChecker();
  const shared: (ts.Symbol | undefined)[] = [];
  const shapes: Shape[] = [];
  for (const file of program.getSourceFiles().filter((file) => isOurFile(file) || isLanguageFile(file))) {
    const visit = (node: ts.Node): void => {
      if (declaresShape(node)) shapes.push(shapeOf(node, checker));
      if (isOurFile(file)) shared.push(...reachedIndirectly(node, checker));
      ts.forEachChild(node, visit);
    };
    visit(file);
  }
  for (const own of shapes.filter(({ isClass }) => isClass)) {
    const related = shapes.filter((other) => other !== own && (fits(own, other) || fits(other, own)));
    const visible = own.members.filter((member) => !isPrivate(member));
    shared.push(...visible.filter(({ name }) => related.some(({ names }) => names.has(name))));
  }
  return shared.filter((member) => member !== undefined);
}

export function declaresShape(node: ts.Node): boolean {
  const isType = ts.isInterfaceDeclaration(node) || ts.isTypeLiteralNode(node);
  return isType || ts.isClassLike(node) || ts.isObjectLiteralExpression(node);
}

function shapeOf(node: ts.Node, checker: ts.TypeChecker): Shape {
  const members = checker.getTypeAtLocation(node).getProperties();
  return {
    members,
    names: new Set(members.map(({ name }) => name)),
    required: members.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional)).map(({ name }) => name),
    isClass: ts.isClassLike(node),
    // `instance ?? { count: 0 }` has the literal's type.
    isTarget:
      !ts.isObjectLiteralExpression(node) ||
      ts.isBinaryExpression(node.parent) ||
      ts.isConditionalExpression(node.parent),
  };
}

/** By names alone, which errs on the safe side and holds for generic types too. */
function fits(value: Shape, target: Shape): boolean {
  return target.isTarget && target.required.every((name) => value.names.has(name));
}

function reachedIndirectly(node: ts.Node, checker: ts.TypeChecker): (ts.Symbol | undefined)[] {
  const membersOf = (object: ts.Node): ts.Symbol[] => {
    const type = checker.getTypeAtLocation(object);
    return (type.isUnion() ? type.types : [type]).flatMap((part) => checker.getApparentType(part).getProperties());
  };
  if (ts.isElementAccessExpression(node)) {
    const keys = literalKeys(node, checker);
    return keys.length > 0 ? membersOf(node.expression).filter(({ name }) => keys.includes(name)) : [];
  }
  if (ts.isBinaryExpression(node)) {
    // `"key" in object` and `({ key } = object)`.
    const takesKeys = node.operatorToken.kind === ts.SyntaxKind.InKeyword || ts.isObjectLiteralExpression(node.left);
    return takesKeys ? membersOf(node.right) : [];
  }
  if (ts.isTypeOperatorNode(node) && node.operator === ts.SyntaxKind.KeyOfKeyword) return membersOf(node.type);
  if (ts.isTypeReferenceNode(node) && node.typeArguments) {
    // Such as `Pick<Batch, "count">`, which any object with those members fits.
    const type = checker.getTypeAtLocation(node) as ts.ObjectType;
    return type.flags & ts.TypeFlags.Object && type.objectFlags & ts.ObjectFlags.Mapped ? type.getProperties() : [];
  }
  // A member of a union has a declaration in each of its types.
  const isRead =
    ts.isIdentifier(node) && (ts.isPropertyAccessExpression(node.parent) || ts.isBindingElement(node.parent));
  const member = isRead ? memberAt(node, checker) : undefined;
  if (new Set(member?.declarations?.map(({ parent }) => parent)).size > 1) return [member];
  return listedObjects(node).flatMap(membersOf);
}

/** What an identifier names. In `const { key } = object` that is the object's member, not the new variable. */
export function memberAt(node: ts.Identifier, checker: ts.TypeChecker): ts.Symbol | undefined {
  const { parent } = node;
  const isKey = ts.isBindingElement(parent) && (parent.propertyName ?? parent.name) === node && !parent.dotDotDotToken;
  if (isKey && ts.isObjectBindingPattern(parent.parent)) {
    return checker.getApparentType(checker.getTypeAtLocation(parent.parent)).getProperty(node.text);
  }
  // The value of `{ key }` may be a constructor's parameter that is also a member.
  if (ts.isShorthandPropertyAssignment(parent) && parent.name === node) {
    return checker.getShorthandAssignmentValueSymbol(parent);
  }
  return checker.getSymbolAtLocation(node);
}
