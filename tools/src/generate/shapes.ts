import type { Shape, ShapeField } from '@kranix/kranix-api';
import { startApiServer } from '../cluster/api-server.ts';
import { kubectl } from '../cluster/clients.ts';
import type { Generator } from './generator.ts';

interface OpenApiSchema {
  type?: string;
  $ref?: string;
  allOf?: OpenApiSchema[];
  items?: OpenApiSchema;
  additionalProperties?: OpenApiSchema;
  properties?: Record<string, OpenApiSchema>;
  required?: string[];
  enum?: string[];
  'x-kubernetes-patch-merge-key'?: string;
}

type Schemas = Record<string, OpenApiSchema>;

const ROOT = 'io.k8s.api.core.v1.PodTemplateSpec';

/** Asks the pinned API server for the fields of a pod template, and of every type inside one. */
export const generateShapes: Generator = async () => {
  const server = await startApiServer();
  try {
    const get = async (path: string): Promise<unknown> =>
      JSON.parse(await kubectl(server, ['get', '--raw', path]));
    const { major, minor } = (await get('/version')) as { major: string; minor: string };
    const { components } = (await get('/openapi/v3/api/v1')) as { components: { schemas: Schemas } };
    const rows = [...collect(components.schemas, ROOT, new Map())]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, shape]) => `${JSON.stringify(name)}:${JSON.stringify(shape)}`);
    const content = `{"version":"${major}.${minor}","shapes":{\n${rows.join(',\n')}\n}}\n`;
    return { 'libs/kranix-api/src/generated/kubernetes.json': content };
  } finally {
    await server.stop();
  }
};

function collect(schemas: Schemas, id: string, shapes: Map<string, Shape>): Map<string, Shape> {
  const { properties, required = [] } = schemas[id] ?? {};
  if (!properties || shapes.has(shortName(id))) return shapes;
  const shape: Record<string, ShapeField> = {};
  shapes.set(shortName(id), shape);

  for (const [name, property] of Object.entries(properties)) {
    const element = property.items ?? property.additionalProperties ?? property;
    const reference = (element.$ref ?? element.allOf?.[0]?.$ref)?.split('/').pop();
    if (reference) collect(schemas, reference, shapes);
    shape[name] = {
      type: reference ? shortName(reference) : String(element.type),
      ...(property.items && { collection: 'list' }),
      ...(property.additionalProperties && { collection: 'map' }),
      ...(required.includes(name) && { required: true }),
      mergeKey: property['x-kubernetes-patch-merge-key'],
      values: element.enum,
    };
  }
  return shapes;
}

function shortName(id: string): string {
  return id.slice(id.lastIndexOf('.') + 1);
}
