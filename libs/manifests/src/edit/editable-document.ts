import { isDeepStrictEqual } from 'node:util';
import { isMap, isScalar, isSeq, type Node, type Scalar, type YAMLMap } from 'yaml';
import { IN_REPOSITORY, OverLimit, readBounded } from '../bounded.ts';
import { decode, encode, encodingOf, type Encoding } from '../decode.ts';
import { DocumentError } from '../document-error.ts';
import { Pace } from '../pace.ts';
import { parseStandard } from '../syntax.ts';
import { isObject, lineOf, type Tree } from '../tree.ts';
import type { FieldPath } from '../types.ts';
import { insertField, removeField, replaceValue, type Field } from './splice.ts';
import { Uneditable } from './uneditable.ts';

/** A document's text, and all that is around it in its file. */
interface Parts {
  before: string;
  text: string;
  after: string;
  encoding: Encoding;
}

/** Joining files leaves their byte order marks at the start of documents. The file's end counts as one too. */
const SEPARATOR = /(?<=^|[\r\n])\uFEFF?---(?=\s|$)|\uFEFF(?<=(^|[\r\n]).)|$/g;

const FROM_ALIAS = 'the value comes from a YAML alias or merge key; write it out in this place';
const CHANGES_OTHERS =
  'the value cannot be changed alone, as when an alias repeats it elsewhere; write it on one line, and without an anchor';

/**
 * The documents of a file whose text is wanted. The others are not parsed, so they may be templates or
 * be broken. They and their edits are parsed at `pace`. Throws Uneditable.
 */
export async function editableDocuments(
  content: Buffer,
  isWanted: (text: string) => boolean,
  pace = new Pace(),
): Promise<EditableDocument[]> {
  const encoding = encodingOf(content);
  const file = new TextDecoder(encoding, { ignoreBOM: true }).decode(content);
  const documents = [];
  let start = 0;
  for (const { 0: separator, index } of file.matchAll(SEPARATOR)) {
    const parts = { before: file.slice(0, start), text: file.slice(start, index), after: file.slice(index) };
    if (isWanted(parts.text)) documents.push(await EditableDocument.of({ ...parts, encoding }, pace));
    start = index + separator.length;
  }
  if (documents.length > 0 && !encode(file, encoding).equals(content))
    throw new Uneditable('the file is not valid UTF-8; save it as that');
  return documents;
}

/** One document of a YAML file. An edit makes another, whose file differs only in the characters of that value. */
export class EditableDocument {
  readonly #parts: Parts;
  readonly #tree: Tree;
  readonly #pace: Pace;
  /** Parsed when first needed, and only once, as a search may ask for thousands of values. */
  #root: unknown;

  private constructor(parts: Parts, tree: Tree, pace: Pace) {
    this.#parts = parts;
    this.#tree = tree;
    this.#pace = pace;
  }

  static async of(parts: Parts, pace: Pace): Promise<EditableDocument> {
    const tree = await read(parts.text, pace);
    if (!(tree instanceof DocumentError)) return new EditableDocument(parts, tree, pace);
    throw new Uneditable(tree.discreet, lineIn(parts, tree.line));
  }

  /** The whole file. */
  get content(): Buffer {
    const { before, text, after, encoding } = this.#parts;
    return encode(before + text + after, encoding);
  }

  /** As kubectl reads it. */
  valueAt(path: FieldPath): unknown {
    return path.reduce<Tree | undefined>((tree, step) => tree?.children?.get(String(step)), this.#tree)
      ?.value;
  }

  /** A scalar as it is spelled, so that 1.10 is not 1.1. Null is empty. Undefined for anything else. */
  textAt(path: FieldPath): string | undefined {
    const value = this.valueAt(path);
    if (value === undefined || typeof value === 'string') return value;
    if (typeof value === 'object') return value === null ? '' : undefined;
    return this.#scalarAt(path).source;
  }

  lineOf(path: FieldPath): number {
    return lineIn(this.#parts, lineOf(this.#tree, path));
  }

  /** Sets a scalar that is there. */
  async replace(path: FieldPath, value: string): Promise<EditableDocument> {
    if (this.textAt(path) === value) return this;
    return this.#checked(replaceValue(this.#parts.text, this.#scalarAt(path), value), path, value);
  }

  /** Adds a field after the one at `sibling`. */
  async insert(sibling: FieldPath, key: string, value: string): Promise<EditableDocument> {
    const { map, field } = this.#fieldAt(sibling);
    const text = insertField(this.#parts.text, map, field, [key, value]);
    return this.#checked(text, [...sibling.slice(0, -1), key], value);
  }

  /** A field that has a comment is emptied instead. */
  async remove(path: FieldPath): Promise<EditableDocument> {
    const { map, field } = this.#fieldAt(path);
    const text = removeField(this.#parts.text, map, field);
    return text === undefined ? this.replace(path, '') : this.#checked(text, path, undefined);
  }

  /** Reads the new text from scratch, so that no mistake in making it can reach a repository. */
  async #checked(text: string, path: FieldPath, value: string | undefined): Promise<EditableDocument> {
    const tree = await read(text, this.#pace);
    if (tree instanceof OverLimit) throw new Uneditable(tree.discreet, lineIn(this.#parts, tree.line));
    if (
      tree instanceof DocumentError ||
      !isDeepStrictEqual(tree.value, changed(this.#tree.value, path, value))
    )
      throw new Uneditable(CHANGES_OTHERS, this.lineOf(path));
    return new EditableDocument({ ...this.#parts, text }, tree, this.#pace);
  }

  #nodeAt(path: FieldPath): unknown {
    // The parser knows no line that ends in CR alone. Offsets stay as they are.
    this.#root ??= parseStandard(this.#parts.text.replace(/\r(?!\n)/g, '\n')).document.contents;
    return path.reduce<unknown>((node, step) => {
      if (isSeq<Node>(node)) return node.items[Number(step)];
      return isMap(node) ? fieldOf(node, step)?.value : undefined;
    }, this.#root);
  }

  #scalarAt(path: FieldPath): Scalar.Parsed {
    const node = this.#nodeAt(path);
    if (!isScalar(node)) throw new Uneditable(FROM_ALIAS, this.lineOf(path));
    return node as Scalar.Parsed;
  }

  #fieldAt(path: FieldPath): { map: YAMLMap.Parsed; field: Field } {
    const map = this.#nodeAt(path.slice(0, -1));
    const field = isMap(map) && fieldOf(map, path.at(-1));
    if (!field) throw new Uneditable(FROM_ALIAS, this.lineOf(path));
    return { map: map as YAMLMap.Parsed, field };
  }
}

const read = (text: string, pace: Pace) =>
  pace.hold(() => readBounded({ text: decode(text), firstLine: 1, format: 'yaml' }, IN_REPOSITORY));

const lineIn = ({ before }: Parts, line: number) => decode(before).split('\n').length + line - 1;

/** Of a key that is repeated, the last counts. */
const fieldOf = (map: YAMLMap, name: FieldPath[number] | undefined) =>
  map.items.findLast(({ key }) => isScalar(key) && key.source === String(name)) as Field | undefined;

/** A copy with one value set, or removed. */
function changed(root: unknown, [step, ...rest]: FieldPath, value: string | undefined): unknown {
  if (step === undefined) return value;
  if (Array.isArray(root)) return root.with(Number(step), changed(root[Number(step)], rest, value));
  const { [step]: old, ...others } = isObject(root) ? root : {};
  const inner = changed(old, rest, value);
  return inner === undefined ? others : { ...others, [step]: inner };
}
