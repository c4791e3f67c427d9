import { Document, Scalar, visit } from 'yaml';

/** Characters that kubectl refuses or takes for line breaks, or that a terminal would obey. */
const UNPRINTABLE = /(?![\n\t])[\p{Control}\p{Bidi_Control}\u2028\u2029\uFEFF\uFFFE\uFFFF]/gu;

/** Text that the `yaml` package may leave unquoted, but that kubectl would then read as something else. */
const AMBIGUOUS = [
  // kubectl knows more ways to write a number than YAML 1.1 does: 0o17, 0X1F, -_1.
  /^[-+.\d][-+._\da-fox]*$/i,
  // A merge key.
  /^<<$/,
  // It cannot find the indentation of a block that starts with a tab.
  /^\s/,
];

/** One YAML document that kubectl reads back to the same values. */
export function toYaml(object: object): string {
  const document = new Document(object, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === 'string' && needsQuotes(node.value)) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  // What is unprintable now stands between double quotes, where an escape means the same.
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).replace(UNPRINTABLE, escaped);
}

function needsQuotes(text: string): boolean {
  return [UNPRINTABLE, ...AMBIGUOUS].some((pattern) => text.search(pattern) >= 0);
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
