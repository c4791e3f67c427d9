import { parseManifests } from './index.ts';

const THING = 'apiVersion: v1\nkind: Thing\n';
const parse = (text) => parseManifests(text, 'test.yaml');

describe('lineOf', () => {
  const yaml = `${THING}---
# The second document starts on line 5.
apiVersion: v1
kind: Thing
base: &base
  cpu: 1
  memory: 2
spec:
  ports:
    - 80
    - name: http
      port: 8080
  aliased: *base
  merged:
    <<: *base
    memory: 3
  args: [
  a,
  b]
  0x10: key
  twice: 1
  twice: 2
`;

  describe.each([
    ['LF', yaml],
    ['CRLF', yaml.replaceAll('\n', '\r\n')],
  ])('with %s', (_ending, text) => {
    it.each([
      ['the object itself', [], 5],
      ['a key, not its value', ['spec', 'ports'], 11],
      ['a list item', ['spec', 'ports', 1], 13],
      ['a field of a list item', ['spec', 'ports', 1, 'port'], 14],
      ['the nearest ancestor of an absent field', ['spec', 'absent', 'ports'], 10],
      ['the list of an absent item', ['spec', 'ports', 7], 11],
      ['the key that holds an alias', ['spec', 'aliased'], 15],
      ['a field behind an alias', ['spec', 'aliased', 'memory'], 9],
      ['a merged field', ['spec', 'merged', 'cpu'], 8],
      ['a field that overrides a merged one', ['spec', 'merged', 'memory'], 18],
      ['an item inside brackets', ['spec', 'args', 1], 21],
      ['a key by its converted name', ['spec', '16'], 22],
      ['the duplicate that counts', ['spec', 'twice'], 24],
    ])('finds %s', (_rule, path, line) => {
      expect(parse(text).manifests[1].lineOf(path)).toBe(line);
    });
  });

  it('starts from the item in a list', () => {
    const [, second] = parse('apiVersion: v1\nkind: ThingList\nitems:\n- a: 1\n- a: 2\n  b: 3').manifests;
    expect([second.lineOf(['b']), second.lineOf(['kind'])]).toEqual([6, 5]);
  });

  it('counts through concatenated JSON and on into YAML', () => {
    const json = JSON.stringify({ apiVersion: 'v1', kind: 'Thing' }, null, '\t');
    const kindLines = (text) => parse(text).manifests.map(({ lineOf }) => lineOf(['kind']));
    expect(kindLines(`\n${json}\n\n${json}`)).toEqual([4, 9]);
    expect(kindLines(`${json}\n---\n${THING}`)).toEqual([3, 7]);
  });
});

it('reads on after a broken document or list item', () => {
  const { manifests, problems } = parse(
    `a: "open\n---\nkind: List\nitems:\n- 1\n- {apiVersion: v1, kind: A}`,
  );
  expect(manifests).toMatchObject([{ file: 'test.yaml', object: { kind: 'A' } }]);
  expect(problems.map(({ line }) => line)).toEqual([1, 5]);
});

it('finds nothing, and no problem, in an empty file', () => {
  expect(parse('')).toEqual({ manifests: [], problems: [] });
});

it('copies aliased values, so that changing one leaves the other', () => {
  const [{ object }] = parse(`${THING}a: &a {b: 1}\nc: *a`).manifests;
  expect(object.c).not.toBe(object.a);
});

it('keeps a merged __proto__ as data', () => {
  const [{ object }] = parse(`${THING}<<: {__proto__: {admin: true}}`).manifests;
  expect(object.admin).toBeUndefined();
  expect(Object.keys(object)).toContain('__proto__');
});

it.each([
  [
    'a missing apiVersion, which kubectl notices only on a server',
    'kind: Thing',
    1,
    /"apiVersion" is missing/,
  ],
  ['content after "...", which kubectl drops in silence', `${THING}...\n${THING}`, 4, /would ignore/],
])('reports %s', (_rule, text, line, message) => {
  expect(parse(text).problems).toMatchObject([{ line, message: expect.stringMatching(message) }]);
});
