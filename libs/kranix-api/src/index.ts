import { KranixApp } from './app/kranix-app.ts';
import type { KranixKind } from './kind.ts';

export const kinds: readonly KranixKind[] = [KranixApp];

export { KranixApp };
export {
  amountsOf,
  defaults,
  hasService,
  utilizationTargets,
  type AppSpec,
  type ServicePort,
} from './app/spec.ts';
export type { AppPhase, AppStatus, ClusterState } from './app/status.ts';
export { crdOf, schemaVersionOf } from './crd.ts';
export { parseDuration } from './duration.ts';
export { check, describeFinding, type Finding } from './findings.ts';
export type { KranixKind, Resource } from './kind.ts';
export * from './names.ts';
export { parseQuantity, type Quantity } from './quantity.ts';
export { asStored } from './schema/as-stored.ts';
export { dnsLabel, duration } from './schema/fields.ts';
export { jsonSchemaOf, type JsonSchema } from './schema/json-schema.ts';
export { shapeOf, type Shape, type ShapeField } from './schema/kubernetes.ts';
export type { CommonStatus, Condition } from './status.ts';
