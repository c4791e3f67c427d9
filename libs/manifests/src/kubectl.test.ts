// Every expectation here is checked twice: against this library, and against the kubectl on PATH.
import { spawnSync } from 'node:child_process';
import { devNull } from 'node:os';
import * as fc from 'fast-check';
import { parseManifests } from './index.ts';

/** An empty local patch prints each object as kubectl has read it, and contacts no server. */
function kubectl(input) {
  const args = ['patch', '--local', '-f', '-', '--type', 'merge', '-p', '{}', '-o', 'json'];
  const env = { ...process.env, KUBECONFIG: devNull };
  const { error, status, stdout, stderr } = spawnSync('kubectl', args, { input, env, maxBuffer: 2 ** 26 });
  if (error) throw new Error('these tests need kubectl on PATH', { cause: error });
  const objects = JSON.parse(`[${String(stdout).replaceAll('\n}\n{', '\n},{')}]`);
  return { objects, errors: status === 0 ? [] : [String(stderr)] };
}

function library(input) {
  const { manifests, problems } = parseManifests(input, 'test.yaml');
  return { objects: manifests.map(({ object }) => object), errors: problems };
}

const thing = { apiVersion: 'v1', kind: 'Thing' };
const YAML = 'apiVersion: v1\nkind: Thing\n';
const JSON_THING = JSON.stringify(thing);
const withField = (value) => `${YAML}a: ${value}\n`;
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

const values = [
  ['[0644, 0o644, 0x1F, -0b11, 0b-11, 1_000, +1, 089]', [420, 420, 31, -3, -3, 1000, 1, 89]],
  ['[1e3, .5, 1., 1.10, -0.0, .5_0]', [1000, 0.5, 1, 1.1, 0, 0.5]],
  ['[1e400, ._5, _1, 0x1p2, 1.2.3, +.nan, 100m]', ['1e400', '._5', '_1', '0x1p2', '1.2.3', '+.nan', '100m']],
  ['[0xFFFFFFFFFFFFFFFF, +0xFFFFFFFFFFFFFFFF]', [2 ** 64, '+0xFFFFFFFFFFFFFFFF']],
  ['[yes, On, Y, TRUE, no, OFF, n]', [true, true, true, true, false, false, false]],
  [`[yEs, "yes", '0644']`, ['yEs', 'yes', '0644']],
  ['[~, null, NULL, nULL]', [null, null, null, 'nULL']],
  ['', null],
  ['[2001-01-01, 2001-01-01T10:00:00Z, 12:30]', ['2001-01-01', '2001-01-01T10:00:00Z', '12:30']],
  ['[!!str 1, !!int "1", !!float 1, !!bool "yes", !!null ""]', ['1', 1, 1, true, null]],
  ['[!!timestamp 2001-01-01, !own 12, ! 12, !!set {b}]', ['2001-01-01', '12', '12', { b: null }]],
  ['!!binary |\n  aG\n  k=', 'hi'],
  ['{1: a, on: b, 0x10: c, 1.50: d}', { 1: 'a', true: 'b', 16: 'c', 1.5: 'd' }],
  ['{1e6: a, 3.14159265358979: b, .inf: c}', { '1e+06': 'a', 3.1415927: 'b', '.inf': 'c' }],
  ['{b: {c: 1}, b: {d: 2}}', { b: { d: 2 } }],
  ['{__proto__: {b: 1}}', JSON.parse('{"__proto__": {"b": 1}}')],
  ['[&x 1, *x, &x 2, *x]', [1, 1, 2, 2]],
  ['[&x b, {*x : 1}]', ['b', { b: 1 }]],
  ['[&x {b: 1}, {<<: *x, b: 2}, {b: 2, <<: *x}]', [{ b: 1 }, { b: 2 }, { b: 1 }]],
  ['{<<: [{b: 1}, {b: 2, c: 2}]}', { b: 1, c: 2 }],
  ['{"<<": {b: 1}}', { '<<': { b: 1 } }],
  ['>\n  b\n  c\n\n  d', 'b c\nd\n'],
  ['|\n  {{ b }}\n  ---\n  \tc', '{{ b }}\n---\n\tc\n'],
  ['\t1\t# tabs may separate', 1],
  ['{\n\tb: 1\n}', { b: 1 }],
  ['\n  b: [\n  1, {c:\n2}\n]\n  d: "e\n  f"\n  g: \'h\ni\'', { b: [1, { c: 2 }], d: 'e f', g: 'h i' }],
  ['"it\\\'s \\\\/"#comment', "it's \\/"],
  ['[-, -f, -]', ['-', '-f', '-']],
  ['{b: -}', { b: '-' }],
];

const files = [
  ['several documents', `---\n${YAML}--- # next\n${YAML}...\n`, [thing, thing]],
  ['empty documents', `# only this\n---\n---\n\n---\nnull\n---\n${YAML}---`, [thing]],
  ['a block scalar that ends the file', `${YAML}a: |\n  b`, [{ ...thing, a: 'b\n' }]],
  ['CRLF', `${withField('|\n  b')}---\n${YAML}`.replaceAll('\n', '\r\n'), [{ ...thing, a: 'b\n' }, thing]],
  ['UTF-8 byte order marks', Buffer.from(`\uFEFF${YAML}---\n\uFEFF${YAML}`), [thing, thing]],
  ['UTF-16LE', utf16(withField('é😀')), [{ ...thing, a: 'é😀' }]],
  ['UTF-16BE', utf16(JSON_THING).swap16(), [thing]],
  ['invalid UTF-8', Buffer.from(withField('café'), 'latin1'), [{ ...thing, a: 'caf\uFFFD' }]],
  ['JSON indented with tabs', JSON.stringify(thing, null, '\t'), [thing]],
  ['concatenated JSON', `${JSON_THING}${JSON_THING}\n${JSON_THING}`, [thing, thing, thing]],
  ['JSON with separators', `${JSON_THING}\n---\n${JSON_THING}\n---\n${YAML}`, [thing, thing, thing]],
  ['JSON with a trailing comma', JSON_THING.replace('}', ',}'), [thing]],
  [
    'JSON escapes',
    JSON_THING.replace('}', ',"a":"\\"}\\/\\ud83d\\ude00\\ud83d\\\\"}'),
    [{ ...thing, a: '"}/😀\uFFFD\\' }],
  ],
  ['a List', `apiVersion: v1\nkind: List\nitems: [${JSON_THING}, ${JSON_THING}]`, [thing, thing]],
  ['a typed list', 'apiVersion: v1\nkind: ThingList\nitems: [{a: 1}]', [{ ...thing, a: 1 }]],
  ['items under any kind', `${YAML}items: [{a: 1}]`, [{ ...thing, a: 1 }]],
  ['empty lists', `kind: List\nitems: []\n---\nkind: List\nitems:\n---\n${YAML}`, [thing]],
];

const aliasBomb = Array.from({ length: 12 }, (_, n) => `&a${n + 1} [${`*a${n}, `.repeat(9)}]`).join(', ');

const mistakes = [
  [withField('\n\tb: 1'), 4, /tab.*spaces/],
  [withField('1\n\t\nb: 2'), 4, /tab.*spaces/],
  [withField('\n  -\tb'), 4, /tab.*spaces/],
  [withField('|\n  \tb'), 3, /starts with a tab/],
  [withField('\n  b: 1\n c: 2'), 5, /bad indentation/],
  [withField('\n  b: 1\n\n   c: 2'), 6, /bad indentation/],
  [withField('\n  b: 1\n  # note\n   c: 2'), 6, /bad indentation/],
  [withField('\n  - b: 1\n   c: 2'), 5, /bad indentation/],
  [withField('\n  b: "1"\n  - c'), 5, /bad indentation/],
  [withField('1\nb:2\nc: 3'), 4, /expected "key: value"/],
  [withField('b: c'), 3, /contains ": "/],
  [withField('@b'), 3, /reserves.*quotes/],
  [withField('"b\nc: "d"'), 3, /quote opened here/],
  [withField('[b\nc: [d]'), 3, /bracket opened here/],
  [withField('[http://b?c]'), 3, /inside brackets.*quotes/],
  [withField('"\\d"'), 3, /unknown escape/],
  [withField('"\\/"'), 3, /unknown escape/],
  [withField('b\u001B'), 3, /control character U\+001B/],
  [withField('.inf'), 3, /finite number/],
  [withField('.nan'), 3, /finite number/],
  [withField('!!int 1.5'), 3, /not a valid !!int/],
  [withField('!!binary a'), 3, /not a valid !!binary/],
  [withField('{~: 1}'), 3, /cannot be a key/],
  [withField('{[b]: 1}'), 3, /used as a key/],
  [withField('*b'), 3, /unknown alias \*b/],
  [`${withField('&b 1')}---\n${withField('*b')}`, 7, /unknown alias \*b/],
  [withField('&b [*b]'), 3, /inside its own anchor/],
  [withField('&b.c 1'), 3, /invalid name/],
  [withField(`[&a0 b, ${aliasBomb}]`), 3, /aliases expand/],
  [withField('{<<: 1}'), 3, /merges objects only/],
  [withField('['.repeat(20_000) + ']'.repeat(20_000)), undefined, /nested too deeply/],
  [withField('{{ .Values.image }}'), 3, /unrendered template/],
  [`{{- if .Values.enabled }}\n${YAML}{{- end }}`, 1, /unrendered template/],
  ['```yaml\n' + YAML, 1, /Markdown code fence/],
  [`// note\n${JSON.stringify(thing, null, 2)}`, 1, /comments; remove it/],
  [withField('1\nb:\u00A02'), 4, /non-breaking space/],
  [`%YAML 1.1\n---\n${YAML}`, 1, /directives/],
  [`--- ${JSON_THING}`, 1, /separates documents/],
  ['{\n"a": 1\n"b": 2\n}', 2, /comma is missing/],
  [`${JSON_THING}\n${JSON_THING}\n---\n${YAML}`, 3, /not valid JSON/],
  [Buffer.from(YAML, 'utf16le'), 1, /save the file as UTF-8/],
  ['hello', 1, /is text, not an object/],
  [`[${JSON_THING}]`, 1, /is a list, not an object/],
  ['# note\napiVersion: v1', 2, /"kind" is missing/],
  ['kind: Thing\napiVersion: 1', 2, /"apiVersion" is not text/],
  ['kind: Thing\napiVersion: a/b/c', 2, /group\/version/],
  [`${YAML}metadata: web`, 3, /metadata must be an object/],
  [`${YAML}metadata:\n  labels:\n    version: 1.0`, 5, /labels.version must be text/],
  ['kind: List\nitems: 1', 2, /must be a list/],
  ['kind: List\nitems:\n- 1', 3, /item is a number/],
  ['apiVersion: v1\nkind: List\nitems:\n- a: 1', 4, /"kind" is missing/],
  ['apiVersion: v1\nkind: ThingList\nitems:\n- kind: Thing', 4, /"apiVersion" is missing/],
  [`kind: List\nitems:\n- {apiVersion: v1, kind: List, items: [${JSON_THING}]}`, 3, /list inside a list/],
].map(([input, line, message]) => ({ input, line, message }));

describe.each([
  ['the library', library],
  ['kubectl', kubectl],
])('%s', (_name, read) => {
  it.each(values)('reads the value %j', (text, a) => {
    expect(read(withField(text))).toEqual({ objects: [{ ...thing, a }], errors: [] });
  });

  it.each(files)('reads %s', (_rule, input, objects) => {
    expect(read(input)).toEqual({ objects, errors: [] });
  });
});

it.each(mistakes)('refuses what kubectl refuses, with $message', ({ input, line, message }) => {
  expect(library(input).errors).toEqual([
    { file: 'test.yaml', line: line ?? expect.any(Number), message: expect.stringMatching(message) },
  ]);
  expect(kubectl(input).errors).toHaveLength(1);
});

describe('generated scalars', () => {
  const pieces = [...'00112789__..-+:eExXoObBaF', '0x', '0o', '0b', 'e+', 'e-', '9223372036854775807'];
  const numberLike = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 7 });
  const words = ['y', 'n', 'yes', 'no', 'on', 'off', 'true', 'false', 'null', 'nan', 'infinity'];
  const plain = fc
    .oneof(
      { weight: 8, arbitrary: numberLike },
      fc.mixedCase(fc.constantFrom(...words)),
      fc.double({ noNaN: true }).map(String),
      fc.float({ min: -1e7, max: 1e7, noNaN: true }).map(String),
      fc.bigInt({ min: -(2n ** 65n), max: 2n ** 65n }).map(String),
      fc.date({ noInvalidDate: true }).map((date) => date.toISOString()),
    )
    // These are syntax and not scalars.
    .filter((text) => !/^(-|---.*|\.\.\.)$|:$/.test(text));
  const sample = (arbitrary) => fc.sample(arbitrary, { seed: 644, numRuns: 4000 });

  /** One run of kubectl reads them all. Each result is paired with its text, so that a failure names it. */
  function expectAgreement(items) {
    const input = withField(items.map((item) => `\n- ${item}`).join(''));
    const [ours, theirs] = [library(input), kubectl(input)].map(({ objects, errors }) => {
      expect(errors).toEqual([]);
      return items.map((item, index) => [item, objects[0].a[index]]);
    });
    expect(ours).toEqual(theirs);
  }

  it('mean the same as values', async () => {
    expectAgreement(await sample(plain));
  });

  it('mean the same as keys', async () => {
    const refusedAsKey = (text) => /^null$/i.test(text) || /\d{19}/.test(text);
    const keys = await sample(plain.filter((text) => !refusedAsKey(text)));
    expectAgreement(keys.map((key) => `${key}: 1`));
  });

  it('mean the same in quotes', async () => {
    const quoted = fc.oneof(
      fc.string({ unit: 'grapheme' }).map((text) => JSON.stringify(text)),
      fc.string().map((text) => `'${text.replaceAll("'", "''")}'`),
    );
    expectAgreement(await sample(quoted));
  });
});
