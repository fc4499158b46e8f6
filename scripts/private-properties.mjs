// Finds the property names that only tepui's own code knows, and only by spelling them out, so that the build may shorten
// them. A name is changed everywhere or nowhere: one mention that others might see, or that is made at run time, keeps it.
import { resolve } from 'node:path';
import { SyntaxKind } from 'typescript/ast';
import { API, SymbolFlags, TypeFlags } from 'typescript/sync';

/** The engine calls these of its own accord. */
const PROTOCOLS = ['constructor', 'done', 'next', 'then', 'toJSON', 'toString', 'value', 'valueOf'];

/** The objects that these folders make are handed to other people's code. */
const OUTWARD = /\/src\/(babylon|cli|node|plugin|shader-test|webgpu)\//;

const SIGNATURES = new Set([SyntaxKind.PropertySignature, SyntaxKind.MethodSignature]);
const MEMBERS = new Set([...SIGNATURES, SyntaxKind.PropertyDeclaration, SyntaxKind.MethodDeclaration]);

const LETTERS = [...'etnroisaulcpfdmhgybvxwkjqzETNROISAULCPFDMHGYBVXWKJQZ'];

/** Names of common letters compress better. */
function rarity(name) {
  return [...name].reduce((product, letter) => product * 100 * (3 + LETTERS.indexOf(letter)), 1);
}

/** A short name for each. All that `publicFiles` export is known outside. */
export function shortProperties(publicFiles) {
  const api = new API({ cwd: process.cwd() });
  try {
    const [{ program, checker }] = api.createSnapshot({ openProjects: [resolve('tsconfig.json')] }).getProjects();
    const files = program.getSourceFileNames().filter((name) => resolve(name).startsWith(resolve('src')));
    const survey = new Survey(
      checker,
      files.map((name) => program.getSourceFile(name)),
    );
    for (const file of publicFiles) survey.exposeExports(checker.getSymbolOfSourceFile(resolve(file)));
    const { mentions, kept } = survey;
    const names = [...mentions.keys()].filter((name) => !kept.has(name));
    const free = ['', ...LETTERS]
      .flatMap((first) => LETTERS.map((last) => first + last))
      .filter((name) => !kept.has(name))
      .sort((a, b) => rarity(a) - rarity(b));
    names.sort((a, b) => mentions.get(b) - mentions.get(a));
    return Object.fromEntries(names.map((name, i) => [name, free[i]]));
  } finally {
    api.close();
  }
}

class Survey {
  mentions = new Map();
  kept = new Set(PROTOCOLS);
  exposed = new Set();

  constructor(checker, files) {
    this.checker = checker;
    this.paths = new Set(files.map(({ path }) => path));
    for (const file of files) this.survey(file);
  }

  /** A key of a `Record` is declared nowhere, and so is nobody's. An export of a module is no property. */
  isOurs(symbol) {
    const declarations = symbol?.flags & SymbolFlags.ClassMember ? symbol.declarations : [];
    return declarations.length > 0 && declarations.every(({ path }) => this.paths.has(path));
  }

  unaliased(symbol) {
    return symbol.flags & SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  mention(name, isPrivate) {
    this.mentions.set(name, (this.mentions.get(name) ?? 0) + 1);
    if (!isPrivate) this.kept.add(name);
  }

  survey(file) {
    const { checker } = this;
    const isOutward = OUTWARD.test(file.fileName);
    // The checker is another process, and is asked about all of a file's nodes at once.
    const [accessed, patterns, keyed, searched, serialized] = [[], [], [], [], []];
    const visit = (node) => {
      if (
        MEMBERS.has(node.kind) &&
        isOutward &&
        !node.modifiers?.some(({ kind }) => kind === SyntaxKind.PrivateKeyword)
      )
        this.kept.add(node.name.text);
      switch (node.kind) {
        case SyntaxKind.PropertyAccessExpression:
          accessed.push(node.name);
          break;
        case SyntaxKind.ObjectBindingPattern:
          patterns.push(node);
          break;
        case SyntaxKind.ObjectLiteralExpression:
          this.literal(node, isOutward);
          break;
        case SyntaxKind.StringLiteral:
        case SyntaxKind.NoSubstitutionTemplateLiteral:
        case SyntaxKind.TemplateExpression: {
          // Code that is kept as text, as for a worker, is not renamed.
          const pieces = node.head ? [node.head, ...node.templateSpans.map(({ literal }) => literal)] : [node];
          const text = pieces.map((piece) => piece.text).join(' ');
          if (text.includes('=>')) for (const word of text.match(/\w+/g) ?? []) this.kept.add(word);
          break;
        }
        case SyntaxKind.ElementAccessExpression:
          keyed.push([node.expression, node.argumentExpression]);
          break;
        case SyntaxKind.ForInStatement:
          searched.push(node.expression);
          break;
        case SyntaxKind.BinaryExpression:
          if (node.operatorToken.kind === SyntaxKind.InKeyword) keyed.push([node.right, node.left]);
          break;
        case SyntaxKind.CallExpression: {
          const callee = `${node.expression.expression?.text}.${node.expression.name?.text}`;
          if (/^(Object\.(keys|entries|hasOwn)|Reflect\.)/.test(callee)) searched.push(node.arguments[0]);
          if (callee === 'JSON.stringify') serialized.push(node.arguments[0]);
        }
      }
      node.forEachChild(visit);
    };
    visit(file);
    for (const [i, symbol] of checker.getSymbolAtLocation(accessed).entries()) {
      // Bundling has left only the number of an enum's member.
      if (!(symbol?.flags & SymbolFlags.EnumMember)) this.mention(accessed[i].text, this.isOurs(symbol));
    }
    const holders = checker.getSymbolAtLocation(keyed.map(([holder]) => holder));
    for (const [i, type] of checker.getTypeAtLocation(keyed.map(([, key]) => key)).entries()) {
      // At run time, the members of an enum are strings.
      if (holders[i] && this.unaliased(holders[i]).flags & SymbolFlags.Enum) continue;
      const keys = type.isUnionType() ? type.getTypes() : [type];
      if (keys.every((key) => key.isStringLiteralType())) for (const { value } of keys) this.kept.add(value);
      else if (!keys.every((key) => key.flags & TypeFlags.NumberLike)) searched.push(keyed[i][0]);
    }
    for (const [i, type] of checker.getTypeAtLocation(patterns).entries()) {
      const names = patterns[i].elements
        .filter((one) => !one.dotDotDotToken)
        .map((one) => one.propertyName ?? one.name);
      this.mentionAll(names, type);
    }
    for (const type of checker.getTypeAtLocation(searched))
      for (const { name } of this.propertiesOf(type)) this.kept.add(name);
    for (const type of checker.getTypeAtLocation(serialized)) this.expose(type);
  }

  /** A literal that is not written as one of our types may be a table, whose keys are data. */
  literal(node, isOutward) {
    const names = node.properties.flatMap(({ name }) => (name?.text ? [name] : []));
    const type = names.length === 0 || isOutward ? undefined : this.checker.getContextualType(node);
    // Passed to a generic function, it is its own context.
    this.mentionAll(names, type, ({ declarations }) => declarations.every(({ kind }) => SIGNATURES.has(kind)));
  }

  mentionAll(names, type, isFit = () => true) {
    const properties = type ? this.propertiesOf(type) : [];
    for (const { text } of names) {
      const found = properties.filter(({ name }) => name === text);
      this.mention(text, found.length > 0 && found.every((property) => this.isOurs(property) && isFit(property)));
    }
  }

  propertiesOf(type) {
    if (type.isUnionType()) return type.getTypes().flatMap((member) => this.propertiesOf(member));
    return this.checker.isArrayType(type) ? [] : type.getApparentProperties();
  }

  exposeExports(module) {
    const { checker } = this;
    for (const exported of checker.getExportsOfModule(module)) {
      const symbol = this.unaliased(exported);
      this.kept.add(exported.name);
      if (symbol.flags & SymbolFlags.Value) this.expose(checker.getTypeOfSymbol(symbol));
      if (symbol.flags & SymbolFlags.Type) this.expose(checker.getDeclaredTypeOfSymbol(symbol));
    }
  }

  /** Keeps all the names that a value of this type leads to. */
  expose(type) {
    if (!type || this.exposed.has(type.id)) return;
    this.exposed.add(type.id);
    const { checker } = this;
    const parts = [...type.getAliasTypeArguments()];
    if (type.isUnionType() || type.isIntersectionType()) parts.push(...type.getTypes());
    else if (type.isTypeParameter()) parts.push(checker.getBaseConstraintOfType(type));
    else if (type.isObjectType()) {
      if (type.isTypeReference()) parts.push(...checker.getTypeArguments(type));
      for (const property of type.getProperties()) {
        const tags = this.isOurs(property) && property.getJsDocTags(checker);
        this.kept.add(property.name);
        if (tags && !tags.some(({ name }) => name === 'internal')) parts.push(checker.getTypeOfSymbol(property));
      }
      parts.push(...type.getIndexInfos().map(({ valueType }) => valueType));
      for (const signature of type.getCallSignatures())
        parts.push(signature.getReturnType(), ...checker.getTypeOfSymbol(signature.getParameters()));
    }
    for (const part of parts) this.expose(part);
  }
}
