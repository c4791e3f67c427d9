import { readFileSync, readdirSync } from 'node:fs';
import { expectUnderCap, fuzzing, mutatedJson } from '@kranix/fuzz';
import * as fc from 'fast-check';
import { parseAllDocuments } from 'yaml';
import { KranixApp } from './app/kranix-app.ts';
import { KranixChaosGraph } from './chaos/kranix-chaos-graph.ts';
import { excessIn, MAX_SOUND_VALUES } from './excess.ts';
import { describeFinding, isError } from './findings.ts';
import { jsonSchemaOf } from './index.ts';
import { kinds } from './kinds.ts';
import { asStored } from './schema/as-stored.ts';

const folder = `${import.meta.dirname}/../../../examples`;
const examples = readdirSync(folder, { recursive: true })
  .filter((name) => name.endsWith('.yaml'))
  .flatMap((name) => parseAllDocuments(readFileSync(`${folder}/${name}`, 'utf8')).map((each) => each.toJS()));
const exampled = kinds.filter(({ kind }) => examples.some((each) => each?.kind === kind));

it.each(exampled.map((kind) => [kind.kind, kind]))(
  'judges any damaged %s, the same way twice',
  async (name, kind) => {
    const damaged = mutatedJson(...examples.filter((each) => each?.kind === name));
    await fc.assert(
      fc.property(damaged, (manifest) => {
        const before = JSON.stringify(manifest);
        const findings = kind.validate(asStored(kind, manifest)).map(describeFinding);
        expect(findings.filter((text) => /Invalid |undefined|NaN|\[object /.test(text))).toEqual([]);
        expect(kind.validate(asStored(kind, manifest)).map(describeFinding)).toEqual(findings);
        expect(JSON.stringify(manifest)).toBe(before);
      }),
      fuzzing(60),
    );
  },
);

const verifying = (config) => ({
  progressiveDelivery: {
    strategy: 'blue-green',
    blueGreen: { verificationSteps: [{ name: 'a', type: 'script', config }] },
  },
});

it.each([
  [{ image: { length: { toString: 'a' } } }, 'has the key "toString"; rename one'],
  [verifying({ command: ' ' }), 'config.command: must not be empty'],
])('finds in %j: %s', (spec, text) => {
  const findings = KranixApp.validate({ metadata: { name: 'a' }, spec: { image: 'a', ...spec } });
  expect(findings.map(describeFinding)).toContainEqual(expect.stringContaining(text));
});

it.each(kinds.map((kind) => [kind.kind, kind]))('has room for a %s with every field full', (_name, kind) => {
  const most = ({ properties = {}, items, maxItems = 1, additionalProperties, maxProperties = 1 }) =>
    Object.values(properties).reduce((sum, field) => sum + most(field), 1) +
    (items ? maxItems * most(items) : 0) +
    (additionalProperties ? maxProperties * most(additionalProperties) : 0);
  expect(most(jsonSchemaOf(kind).properties.spec)).toBeLessThan(MAX_SOUND_VALUES);
});

it('judges a resource that is too large to have each fault worded', () => {
  const mapOf = (length, prefix, value) =>
    Object.fromEntries(Array.from({ length }, (_, index) => [`${prefix}${index}`, value]));
  const node = {
    scenario: { name: 'pod-scenarios' },
    env: mapOf(100, 'PLAIN', 'a'),
    secretEnvironment: mapOf(100, 'SECRET', { name: 'a', key: 'a' }),
    slos: Array.from({ length: 50 }, (_, index) => ({ expr: `up == ${index}`, severity: 'critical' })),
  };
  const graph = mapOf(50, 'node', node);
  const errorsIn = (spec) =>
    KranixChaosGraph.validate({ metadata: { name: 'a' }, spec })
      .filter(isError)
      .map(describeFinding);
  expect(excessIn(graph)).toBeDefined();
  expect(errorsIn({ graph })).toEqual([]);
  expect(errorsIn({ graph, schedule: 'never' })).toEqual([expect.stringMatching(/^spec.schedule: /)]);
  expect(errorsIn({ graph, baseline: -1 })).toEqual([expect.stringContaining('a fault among more than')]);
});

it('refuses what is far past a limit, in little memory', () =>
  expectUnderCap({ from: import.meta.dirname, modules: ['./index.ts', './chaos/parameters.ts'], mib: 160 }, [
    ['a duration', ({ parseDuration }) => String(parseDuration('1s'.repeat(2 ** 23))), /^NaN$/],
    ['a quantity', ({ parseQuantity }) => String(parseQuantity(`${'1'.repeat(2 ** 23)}x`)), /^NaN$/],
    ['JSON that only opens lists', ({ jsonIn }) => jsonIn('['.repeat(2 ** 24)), /^null$/],
    ['JSON with millions of objects', ({ jsonIn }) => jsonIn(`[${'{},'.repeat(2 ** 23)}1]`), /^null$/],
    ['an image', ({ parseImage }) => parseImage('a.'.repeat(2 ** 23)), /^null$/],
    ['a template', ({ parseTemplate }) => parseTemplate('{'.repeat(2 ** 22)), /^throws .* not closed/],
    ['a field path', ({ parsePattern }) => parsePattern(`a[b=${'['.repeat(2 ** 20)}`), /^null$/],
    [
      'a schedule, in each kind that has one',
      ({ KranixApp, KranixChaosGraph, KranixPipeline, describeFinding }) => {
        const cron = `${'0-59,'.repeat(2 ** 21)}0 * * * *`;
        return [
          KranixApp.validate({ spec: { image: 'a', cronSchedule: { schedule: cron } } }),
          KranixChaosGraph.validate({ spec: { schedule: cron } }),
          KranixPipeline.validate({ spec: { triggers: [{ type: 'schedule', config: { cron } }] } }),
        ]
          .map((findings) => findings.map(describeFinding).find((text) => /schedule|cron/.test(text)))
          .join('|');
      },
      /^(spec\S+: must have at most \d+ characters\|?){3}$/,
    ],
    [
      'a list with a wide gap',
      ({ ports }) => ports.required('').schema.safeParse(`1${' '.repeat(2 ** 22)}1`).error.message,
      /must be up to 32 ports/,
    ],
    [
      'a million faults',
      ({ KranixApp }) =>
        KranixApp.validate({ spec: { podTemplate: { spec: { containers: Array(1e6).fill(1) } } } }),
      /^\[\{[^}]*more than 125,000 values[^}]*\}\]$/,
    ],
    [
      'as many faults as a sound resource may have values',
      ({ KranixApp }) => {
        const labels = Object.fromEntries(Array.from({ length: 124_990 }, (_, index) => [`!${index}`, '']));
        return KranixApp.validate({ metadata: { name: 'a', labels }, spec: { image: 'a' } });
      },
      /^\[\{[^}]*a fault among more than 25,000 values[^}]*\}\]$/,
    ],
    [
      'as many faults as are checked',
      ({ KranixApp }) =>
        KranixApp.validate({ spec: { podTemplate: { spec: { containers: Array(24_990).fill(1) } } } }).length,
      /^249\d\d$/,
    ],
    [
      'deep nesting',
      ({ KranixApp }) =>
        KranixApp.validate({ spec: JSON.parse(`${'{"a":'.repeat(1e5)}1${'}'.repeat(1e5)}`) }),
      /nested more than 100 deep/,
    ],
    [
      "a status and managed fields, which are not the author's",
      ({ KranixApp }) => {
        const many = Array(1e5).fill({});
        return KranixApp.validate({
          metadata: { name: 'a', managedFields: many },
          spec: { image: 'a' },
          status: many,
        });
      },
      /^\[\]$/,
    ],
    [
      // zod tries a pattern even on a text that it has found too long.
      'a long run in a field of each pattern of each kind',
      ({ kinds, jsonSchemaOf }) => {
        const places = new Map();
        const visit = (kind, schema, wrap) => {
          if (schema.pattern) places.set(schema.pattern, { kind, wrap });
          if (schema.items) visit(kind, schema.items, (value) => wrap([value]));
          const fields = { ...schema.properties, a: schema.additionalProperties };
          for (const [name, inner] of Object.entries(fields))
            if (inner?.type ?? inner?.pattern) visit(kind, inner, (value) => wrap({ [name]: value }));
        };
        for (const kind of kinds) visit(kind, jsonSchemaOf(kind).properties.spec, (spec) => ({ spec }));
        for (const unit of ['a', '1', '1s', 'a-', '/a', '.']) {
          const text = `${unit.repeat(2 ** 20 / unit.length)} \0`;
          for (const { kind, wrap } of places.values()) kind.validate(wrap(text));
        }
        return places.size;
      },
      /^[3-9]\d$/,
    ],
  ]));
