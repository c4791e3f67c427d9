import { IN_REPOSITORY, readBounded } from '../bounded.ts';
import { DocumentError } from '../document-error.ts';
import { splitDocuments } from '../split.ts';
import { isObject, type Tree } from '../tree.ts';
import type { Budget } from './budget.ts';

/** The documents of a text that are not empty, each within the limits, with a pause before each. */
export async function* documentsOf(text: string, budget: Budget): AsyncGenerator<Tree | DocumentError> {
  for (const source of splitDocuments(text)) {
    await budget.pause();
    budget.spend('documents');
    if (source instanceof DocumentError) {
      yield source;
    } else if (/[^\n ]/.test(source.text)) {
      const document = await budget.pace.hold(() => readBounded(source, IN_REPOSITORY));
      if (document instanceof DocumentError) yield document;
      else if (document.value !== null) yield charge(document, budget);
    }
  }
}

/** Counts what a document expands to, since a small file can hold many aliases of one long text. */
function charge(tree: Tree, budget: Budget): Tree {
  const pending = [tree.value];
  let values = 0;
  let characters = 0;
  for (; pending.length > 0; values++) {
    const value = pending.pop();
    if (typeof value === 'string') characters += value.length;
    if (Array.isArray(value)) for (const item of value) pending.push(item);
    if (!isObject(value)) continue;
    for (const [key, field] of Object.entries(value)) {
      characters += key.length;
      pending.push(field);
    }
  }
  budget.spend('values', values);
  budget.spend('characters', characters);
  return tree;
}
