/** Integers are `bigint` and floats are `number`, because tags and keys treat the two differently. */
export type ScalarValue = string | boolean | bigint | number | null;

export const MAX_INT64 = 2n ** 63n - 1n;
const MIN_INT64 = -(2n ** 63n);
const MAX_UINT64 = 2n ** 64n - 1n;

const spellings: [ScalarValue, string[]][] = [
  [true, ['y', 'Y', 'yes', 'Yes', 'YES', 'on', 'On', 'ON', 'true', 'True', 'TRUE']],
  [false, ['n', 'N', 'no', 'No', 'NO', 'off', 'Off', 'OFF', 'false', 'False', 'FALSE']],
  [null, ['', '~', 'null', 'Null', 'NULL']],
  [NaN, ['.nan', '.NaN', '.NAN']],
  [Infinity, ['.inf', '.Inf', '.INF', '+.inf', '+.Inf', '+.INF']],
  [-Infinity, ['-.inf', '-.Inf', '-.INF']],
];
const keywords = new Map(spellings.flatMap(([value, words]) => words.map((word) => [word, value] as const)));

const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const FRACTION = /^\.\d+(_\d+)*(e[-+]?\d+(_\d+)*)?$/i;
const BASE64 = /^[a-z\d+/]*={0,2}$/i;
const TIMESTAMP = /^\d{4}-\d\d?-\d\d?([Tt ]\d\d?:\d\d?:\d\d?(\.\d+)?(Z|[-+]\d\d:\d\d)?)?$/;

/**
 * Reads an unquoted scalar as go-yaml v2 does. That is neither YAML 1.1 (`12:30` stays a string) nor 1.2
 * (`yes` is true and `0644` octal), so none of the `yaml` package's schemas fits.
 */
export function resolvePlain(text: string): ScalarValue {
  const keyword = keywords.get(text);
  if (keyword !== undefined) return keyword;

  // Underscores may stand anywhere after a first digit or sign, but only between digits after a first dot.
  if (!/^[-+\d]/.test(text) && !FRACTION.test(text)) return text;
  const digits = text.replaceAll('_', '');
  return toInteger(digits) ?? toFloat(digits) ?? text;
}

/** Reads a scalar under a tag such as `!!int`; undefined if it is not of that type. */
export function resolveTagged(text: string, tag: string): ScalarValue | undefined {
  const value = resolvePlain(text);
  switch (tag) {
    case '!!null':
      return value === null ? value : undefined;
    case '!!bool':
      return typeof value === 'boolean' ? value : undefined;
    case '!!int':
      return typeof value === 'bigint' ? value : undefined;
    case '!!float':
      return typeof value === 'bigint' || typeof value === 'number' ? Number(value) : undefined;
    case '!!timestamp':
      return TIMESTAMP.test(text) ? text : undefined;
    case '!!binary':
      return fromBase64(text.replaceAll('\n', ''));
    default:
      return text;
  }
}

function toInteger(text: string): bigint | undefined {
  // go-yaml also takes the sign of a binary number after its prefix.
  const [, sign, digits] = INTEGER.exec(text.replace(/^0b([-+])(?=[01]+$)/, '$10b')) ?? [];
  if (digits === undefined) return undefined;

  const magnitude = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? -magnitude : magnitude;
  return value >= MIN_INT64 && value <= (sign ? MAX_INT64 : MAX_UINT64) ? value : undefined;
}

function toFloat(text: string): number | undefined {
  return FLOAT.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

function fromBase64(text: string): string | undefined {
  return BASE64.test(text) && text.length % 4 === 0 ? Buffer.from(text, 'base64').toString() : undefined;
}
