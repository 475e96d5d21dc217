import ts from "typescript";

/** The type of the WASM's exports, which the build renames to match. */
const KERNELS = "Kernels";

export interface Sources {
  /** Holds every file of the build, bundled packages included. */
  readonly program: ts.Program;
  /** The entries whose exports are public. */
  readonly libraries: readonly string[];
  /** Whether a file's classes and interfaces may have their members renamed. */
  readonly isRenamable: (file: string) => boolean;
}

export function programOf(files: readonly string[]): ts.Program {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  return ts.createProgram(files, ts.convertCompilerOptionsFromJson(config.compilerOptions, ".").options);
}

/**
 * The property names that a build may shorten wherever they appear: those that the program uses for nothing but
 * members of internal classes and interfaces, or for kernels. Any other use keeps a name whole, so new code needs no annotation.
 */
export function internalNames({ program, libraries, isRenamable }: Sources): string[] {
  const checker = program.getTypeChecker();

  const isInternalMember = (node: ts.Node): boolean => {
    const file = node.getSourceFile();
    const isMember =
      isClassMember(node) || isKernel(node) || (ts.isTypeElement(node) && ts.isInterfaceDeclaration(node.parent));
    return isMember && isOurFile(file) && isRenamable(file.fileName);
  };
  /** Whether a key of an object literal is written for such a member. */
  const fillsInternalMember = (node: ts.Node, name: string): boolean => {
    if (!ts.isObjectLiteralExpression(node.parent)) return false;
    const declarations = checker.getContextualType(node.parent)?.getNonNullableType().getProperty(name)?.declarations;
    return declarations?.some(isInternalMember) ?? false;
  };

  const members = new Set<string>();
  const kept = new Set(publicMembers(program, libraries).map(({ name }) => name));
  for (const file of program.getSourceFiles()) {
    const visit = (node: ts.Node) => {
      const name = declaredName(node);
      if (name && (isInternalMember(node) || fillsInternalMember(node, name))) members.add(name);
      else for (const use of file.isDeclarationFile ? protocolNames(node) : otherUses(node, checker)) kept.add(use);
      ts.forEachChild(node, visit);
    };
    visit(file);
  }
  return [...members].filter((name) => !kept.has(name));
}

/** Each use in JavaScript code of what is, or as a string could be, a property's name. */
export function propertyNames(code: string): string[] {
  const names: string[] = [];
  const visit = (node: ts.Node): void => {
    const isProperty =
      ts.isPropertyAccessExpression(node) || ts.isObjectLiteralElement(node) || ts.isClassElement(node);
    const name = isProperty ? declaredName(node) : undefined;
    if (name !== undefined) names.push(name);
    if (ts.isStringLiteralLike(node)) names.push(node.text);
    if (ts.isObjectBindingPattern(node)) {
      for (const { propertyName, name } of node.elements) {
        const key = propertyName ?? name;
        if (ts.isIdentifier(key)) names.push(key.text);
      }
    }
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile("code.js", code, ts.ScriptTarget.Latest));
  return names;
}

/** What the language may look up on an object, such as `toJSON` or `length`. The core passes none to other packages. */
function protocolNames(node: ts.Node): string[] {
  const name = declaredName(node);
  return name && ts.isTypeElement(node) && isLanguageFile(node.getSourceFile()) ? [name] : [];
}

/** The names that a node uses in a way that renaming would break, or would show outside the build. */
function otherUses(node: ts.Node, checker: ts.TypeChecker): string[] {
  // Such as the keys by which a save is read.
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (ts.isElementAccessExpression(node)) return literalKeys(node, checker);
  // A property of another package's object, of a record or of an untyped value.
  if (ts.isPropertyAccessExpression(node)) {
    return isOurs(checker.getSymbolAtLocation(node.name)) ? [] : [node.name.text];
  }
  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
    const key = (node.propertyName ?? node.name).getText();
    return isOurs(checker.getTypeAtLocation(node.parent).getProperty(key)) ? [] : [key];
  }
  const claimed = claimedType(node, checker);
  if (claimed) return reachableMembers(checker, [claimed], isPlainData).map(({ name }) => name);
  // Other plain data may be saved or sent.
  const name = declaredName(node);
  if (name && !isClassMember(node) && (ts.isTypeElement(node) || ts.isObjectLiteralElement(node))) return [name];
  if (name && ts.isEnumMember(node)) return [name];
  // The target's own keys do not show. Those that it is given are kept as the sources'.
  const isAssign = ts.isCallExpression(node) && node.expression.getText() === "Object.assign";
  return listedObjects(node)
    .slice(isAssign ? 1 : 0)
    .flatMap((object) => checker.getTypeAtLocation(object).getProperties())
    .filter((property) => property.flags & ts.SymbolFlags.Property)
    .map((property) => property.name);
}

/** The names that `object[key]` is known to reach. */
export function literalKeys({ argumentExpression }: ts.ElementAccessExpression, checker: ts.TypeChecker): string[] {
  const key = checker.getTypeAtLocation(argumentExpression);
  return (key.isUnion() ? key.types : [key]).flatMap((type) => (type.isStringLiteral() ? [type.value] : []));
}

/** The type that a node claims for a value that may come from outside, such as a file's data. */
function claimedType(node: ts.Node, checker: ts.TypeChecker): ts.Type | undefined {
  if (ts.isTypePredicateNode(node)) return node.type && checker.getTypeFromTypeNode(node.type);
  if (!ts.isAsExpression(node) && !ts.isCallExpression(node)) return undefined;
  const value = ts.isAsExpression(node) ? node.expression : node;
  const type = checker.getTypeAtLocation(value);
  const isUntyped = ts.isAsExpression(node)
    ? !type.getNonNullableType().getProperties().some(isOurs)
    : type.flags & ts.TypeFlags.Any;
  const claimed = isUntyped ? checker.getContextualType(value) : undefined;
  return claimed?.aliasSymbol?.name === KERNELS ? undefined : claimed;
}

/** The objects whose keys a node turns into data. */
export function listedObjects(node: ts.Node): readonly ts.Expression[] {
  if (ts.isSpreadAssignment(node) || ts.isForInStatement(node)) return [node.expression];
  const lists = /^(Object\.(keys|entries|assign|getOwn\w+)|Reflect\.ownKeys|JSON\.stringify)$/;
  return ts.isCallExpression(node) && lists.test(node.expression.getText()) ? node.arguments : [];
}

export function publicMembers(program: ts.Program, libraries: readonly string[]): ts.Symbol[] {
  const checker = program.getTypeChecker();
  const types = new Set<ts.Type>();
  for (const library of libraries) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(library) as ts.SourceFile) as ts.Symbol;
    for (const exported of checker.getExportsOfModule(module)) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      types.add(checker.getTypeOfSymbol(symbol)).add(checker.getDeclaredTypeOfSymbol(symbol));
    }
  }
  return reachableMembers(checker, types);
}

/** The members of these types, and of every type that can be reached from them. */
function reachableMembers(
  checker: ts.TypeChecker,
  roots: Iterable<ts.Type>,
  isFollowed: (type: ts.Type) => boolean = () => true,
): ts.Symbol[] {
  const members: ts.Symbol[] = [];
  const types = new Set(roots);
  // A Set's iterator also visits what is added meanwhile.
  for (const type of types) {
    if (!isFollowed(type)) continue;
    const parts = [...(type.aliasTypeArguments ?? []), ...checker.getIndexInfosOfType(type).map((index) => index.type)];
    if (type.isUnionOrIntersection()) parts.push(...type.types);
    if (type.isTypeParameter()) parts.push(type.getConstraint() ?? type);
    if (isReference(type)) parts.push(...checker.getTypeArguments(type));
    for (const signature of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
      parts.push(signature.getReturnType(), ...signature.parameters.map(checker.getTypeOfSymbol));
    }
    for (const property of type.getProperties().filter(isOurs)) {
      if (property.name.startsWith("#")) continue;
      members.push(property);
      if (!isPrivate(property)) parts.push(checker.getTypeOfSymbol(property));
    }
    for (const part of parts) types.add(part);
  }
  return members;
}

function declaredName(node: ts.Node): string | undefined {
  const { name } = node as ts.NamedDeclaration;
  return name && ts.isIdentifier(name) ? name.text : undefined;
}

export function isClassMember(node: ts.Node): boolean {
  return ts.isClassLike(node.parent) ? ts.isClassElement(node) : ts.isParameterPropertyDeclaration(node, node.parent);
}

export function isPrivate({ valueDeclaration }: ts.Symbol): boolean {
  return Boolean(valueDeclaration && ts.getCombinedModifierFlags(valueDeclaration) & ts.ModifierFlags.Private);
}

function isKernel(node: ts.Node): boolean {
  const owner = node.parent.parent;
  return ts.isTypeElement(node) && ts.isTypeAliasDeclaration(owner) && owner.name.text === KERNELS;
}

/** Only the build itself can make an instance of one of its classes. */
function isPlainData(type: ts.Type): boolean {
  return !((type.getSymbol()?.flags ?? 0) & ts.SymbolFlags.Class);
}

function isReference(type: ts.Type): type is ts.TypeReference {
  return Boolean(type.flags & ts.TypeFlags.Object && (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference);
}

function isOurs(symbol: ts.Symbol | undefined): boolean {
  const declarations = symbol?.declarations ?? [];
  return declarations.some((node) => isOurFile(node.getSourceFile()) && !ts.isIndexSignatureDeclaration(node));
}

export function isLanguageFile({ fileName }: ts.SourceFile): boolean {
  return /\/lib\.es[\w.]+$/.test(fileName);
}

export function isOurFile({ isDeclarationFile, fileName }: ts.SourceFile): boolean {
  return !isDeclarationFile && fileName.endsWith(".ts");
}
