import ts from "typescript";

export interface Sources {
  /** Every file of the build, bundled packages included. */
  readonly files: readonly string[];
  /** The entries whose exports are public. */
  readonly libraries: readonly string[];
  /** Whether a file's classes may have their members renamed. */
  readonly isRenamable: (file: string) => boolean;
}

/**
 * The property names that a build may shorten wherever they appear: those that the program uses for nothing but
 * members of internal classes, or for kernels. Any other use keeps a name whole, so new code needs no annotation.
 */
export function internalNames({ files, libraries, isRenamable }: Sources): string[] {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ".");
  const program = ts.createProgram(files, options);
  const checker = program.getTypeChecker();

  const members = new Set<string>();
  const kept = publicNames(program, libraries);
  for (const file of program.getSourceFiles()) {
    const visit = (node: ts.Node) => {
      const name = declaredName(node);
      if (name && (isClassMember(node) || isKernel(node)) && isOurFile(file) && isRenamable(file.fileName))
        members.add(name);
      for (const use of file.isDeclarationFile ? protocolNames(node) : otherUses(node, checker)) kept.add(use);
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

/** What the language or another package may look up on an object of ours, such as `toJSON`, `then` or `length`. */
function protocolNames(node: ts.Node): string[] {
  const name = declaredName(node);
  if (name === undefined) return [];
  if (ts.isMethodSignature(node) || ts.isMethodDeclaration(node)) return [name];
  return ts.isTypeElement(node) && /\/lib\.es[\w.]+$/.test(node.getSourceFile().fileName) ? [name] : [];
}

/** The names that a node uses in a way that renaming would break, or would show outside the build. */
function otherUses(node: ts.Node, checker: ts.TypeChecker): string[] {
  // Such as the keys by which a save is read.
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (ts.isElementAccessExpression(node) && !ts.isLiteralExpression(node.argumentExpression)) {
    const key = checker.getTypeAtLocation(node.argumentExpression);
    return (key.isUnion() ? key.types : [key]).flatMap((type) => (type.isStringLiteral() ? [type.value] : []));
  }
  // A property of another package's object, of a record or of an untyped value.
  if (ts.isPropertyAccessExpression(node)) {
    return isOurs(checker.getSymbolAtLocation(node.name)) ? [] : [node.name.text];
  }
  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
    const key = (node.propertyName ?? node.name).getText();
    return isOurs(checker.getTypeAtLocation(node.parent).getProperty(key)) ? [] : [key];
  }
  // Plain data may be saved or sent, and an interface may describe data from outside, or another WASM's exports.
  const name = declaredName(node);
  if (name && !isClassMember(node) && !isKernel(node) && (ts.isTypeElement(node) || ts.isObjectLiteralElement(node)))
    return [name];
  if (name && ts.isEnumMember(node)) return [name];
  return listedObjects(node)
    .flatMap((object) => checker.getTypeAtLocation(object).getProperties())
    .filter((property) => property.flags & ts.SymbolFlags.Property)
    .map((property) => property.name);
}

/** The objects whose keys a node turns into data. */
function listedObjects(node: ts.Node): readonly ts.Expression[] {
  if (ts.isSpreadAssignment(node) || ts.isForInStatement(node)) return [node.expression];
  const lists = /^(Object\.(keys|entries|assign|getOwn\w+)|Reflect\.ownKeys|JSON\.stringify)$/;
  return ts.isCallExpression(node) && lists.test(node.expression.getText()) ? node.arguments : [];
}

/** The members of every type that a user can reach from the libraries' exports. */
function publicNames(program: ts.Program, libraries: readonly string[]): Set<string> {
  const checker = program.getTypeChecker();
  const names = new Set<string>();
  const types = new Set<ts.Type>();
  for (const library of libraries) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(library) as ts.SourceFile) as ts.Symbol;
    for (const exported of checker.getExportsOfModule(module)) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      types.add(checker.getTypeOfSymbol(symbol)).add(checker.getDeclaredTypeOfSymbol(symbol));
    }
  }
  // A Set's iterator also visits what is added meanwhile.
  for (const type of types) {
    const parts = [...(type.aliasTypeArguments ?? []), ...checker.getIndexInfosOfType(type).map((index) => index.type)];
    if (type.isUnionOrIntersection()) parts.push(...type.types);
    if (type.isTypeParameter()) parts.push(type.getConstraint() ?? type);
    if (isReference(type)) parts.push(...checker.getTypeArguments(type));
    for (const signature of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
      parts.push(signature.getReturnType(), ...signature.parameters.map(checker.getTypeOfSymbol));
    }
    for (const property of type.getProperties().filter(isOurs)) {
      if (property.name.startsWith("#")) continue;
      names.add(property.name);
      const { valueDeclaration } = property;
      const isPrivate = valueDeclaration && ts.getCombinedModifierFlags(valueDeclaration) & ts.ModifierFlags.Private;
      if (!isPrivate) parts.push(checker.getTypeOfSymbol(property));
    }
    for (const part of parts) types.add(part);
  }
  return names;
}

function declaredName(node: ts.Node): string | undefined {
  const { name } = node as ts.NamedDeclaration;
  return name && ts.isIdentifier(name) ? name.text : undefined;
}

function isClassMember(node: ts.Node): boolean {
  return ts.isClassLike(node.parent) ? ts.isClassElement(node) : ts.isParameterPropertyDeclaration(node, node.parent);
}

/** The build renames the WASM's exports to match. */
function isKernel(node: ts.Node): boolean {
  const owner = node.parent.parent;
  return ts.isTypeElement(node) && ts.isTypeAliasDeclaration(owner) && owner.name.text === "Kernels";
}

function isReference(type: ts.Type): type is ts.TypeReference {
  return Boolean(type.flags & ts.TypeFlags.Object && (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference);
}

function isOurs(symbol: ts.Symbol | undefined): boolean {
  const declarations = symbol?.declarations ?? [];
  return declarations.some((node) => isOurFile(node.getSourceFile()) && !ts.isIndexSignatureDeclaration(node));
}

function isOurFile({ isDeclarationFile, fileName }: ts.SourceFile): boolean {
  return !isDeclarationFile && fileName.endsWith(".ts");
}
