import { DocumentError } from './document-error.ts';
import type { Source } from './source.ts';

const signs: [pattern: RegExp, message: string][] = [
  [
    // Only where a line, an item or a value begins. Anywhere else "{{" is ordinary text.
    /^\s*(- +)?([^\s#]+: +)?\{\{/,
    '"{{" starts an unrendered template; render it first (helm template), or put the value in quotes',
  ],
  [/^```/, 'a Markdown code fence was copied with the manifest; remove this line'],
  [/^\s*\/[/*] /, 'neither YAML nor JSON has "//" or "/*" comments; remove it, or use "#" in YAML'],
  [/(^ *-?|:)\u00A0/, 'a non-breaking space (U+00A0) looks like a space but is not one; type it again'],
];

/**
 * Names the real cause when a document failed over text that is not YAML at all. Such text breaks the syntax
 * in many different ways, but on its own line or next to it.
 */
export function blameForeignText({ line }: DocumentError, source: Source): DocumentError | undefined {
  const lines = source.text.split('\n');
  for (const near of [line, line - 1, line + 1]) {
    const text = lines[near - source.firstLine] ?? '';
    const [, message] = signs.find(([pattern]) => pattern.test(text)) ?? [];
    if (message) return new DocumentError(message, near);
  }
  return undefined;
}
