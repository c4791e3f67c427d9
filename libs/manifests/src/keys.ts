import { MAX_INT64, type ScalarValue } from './scalars.ts';

/** The JSON key that kubectl makes of a YAML key; undefined for those it refuses. */
export function toKey(value: ScalarValue): string | undefined {
  if (value === null || (typeof value === 'bigint' && value > MAX_INT64)) return undefined;
  return typeof value === 'number' ? formatFloat32(Math.fround(value)) : String(value);
}

/** Go's `%g` of a 32-bit float: the fewest digits that identify it, with an exponent when large or small. */
function formatFloat32(value: number): string {
  if (Number.isNaN(value)) return '.nan';
  if (!Number.isFinite(value)) return value > 0 ? '.inf' : '-.inf';
  if (Object.is(value, -0)) return '-0';

  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  const shortest = Number(value.toPrecision(digits));

  const size = Math.abs(shortest);
  if (size === 0 || (size >= 1e-4 && size < 1e6)) return String(shortest);
  return shortest.toExponential().replace(/(?<=e[-+])\d$/, '0$&');
}
