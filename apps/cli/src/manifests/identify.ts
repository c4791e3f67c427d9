import { API_VERSION, kinds, type Finding, type KranixKind } from '@kranix/kranix-api';
import type { Manifest } from '@kranix/manifests';

export type Identity =
  { is: 'ours'; kind: KranixKind } | { is: 'mistyped'; finding: Finding } | { is: 'foreign' };

const groupOf = (apiVersion: string) => apiVersion.split('/')[0]?.toLowerCase();

/** Whose an object is. A near miss is an error, because skipping it would pass it unchecked. */
export function identify(object: Manifest['object']): Identity {
  const name = String(object.kind);
  const apiVersion = String(object.apiVersion);
  const kind = kinds.find((known) => known.kind.toLowerCase() === name.toLowerCase());

  if (!kind) {
    if (groupOf(apiVersion) !== groupOf(API_VERSION)) return { is: 'foreign' };
    const names = kinds.map((known) => known.kind).join(', ');
    return mistyped('kind', `this version of Kranix has no "${name}"; use one of: ${names}`);
  }
  if (apiVersion !== kind.apiVersion) {
    return mistyped('apiVersion', `"${apiVersion}" has no ${kind.kind}; write "${kind.apiVersion}"`);
  }
  if (name !== kind.kind) return mistyped('kind', `is case-sensitive; write "${kind.kind}"`);
  return { is: 'ours', kind };
}

function mistyped(field: string, message: string): Identity {
  return { is: 'mistyped', finding: { severity: 'error', path: [field], message } };
}
