import type * as k8s from '@kubernetes/client-node';
import type { Kind, KubeObject, Plain } from './objects.ts';

type BuiltIn<Model> = Omit<Plain<Model>, keyof KubeObject> & KubeObject;

function builtIn<T extends KubeObject>(apiVersion: string, kind: string, namespaced = true): Kind<T> {
  return { apiVersion, kind, plural: `${kind.toLowerCase()}s`, namespaced };
}

export type ControllerRevision = BuiltIn<Omit<k8s.V1ControllerRevision, 'data'>> & { data?: unknown };
export const ControllerRevision = builtIn<ControllerRevision>('apps/v1', 'ControllerRevision');

// The model renames and drops keys inside a CRD's schema, so the spec is left untyped.
export type CustomResourceDefinition = BuiltIn<Omit<k8s.V1CustomResourceDefinition, 'spec'>> & {
  spec: object;
};
export const CustomResourceDefinition = builtIn<CustomResourceDefinition>(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  false,
);

export type Deployment = BuiltIn<k8s.V1Deployment>;
export const Deployment = builtIn<Deployment>('apps/v1', 'Deployment');

export type Event = BuiltIn<k8s.EventsV1Event>;
export const Event = builtIn<Event>('events.k8s.io/v1', 'Event');

export type HorizontalPodAutoscaler = BuiltIn<k8s.V2HorizontalPodAutoscaler>;
export const HorizontalPodAutoscaler = builtIn<HorizontalPodAutoscaler>(
  'autoscaling/v2',
  'HorizontalPodAutoscaler',
);

export type Lease = BuiltIn<k8s.V1Lease>;
export const Lease = builtIn<Lease>('coordination.k8s.io/v1', 'Lease');

export type Namespace = BuiltIn<k8s.V1Namespace>;
export const Namespace = builtIn<Namespace>('v1', 'Namespace', false);

export type Pod = BuiltIn<k8s.V1Pod>;
export const Pod = builtIn<Pod>('v1', 'Pod');

export type Service = BuiltIn<k8s.V1Service>;
export const Service = builtIn<Service>('v1', 'Service');

export type Container = Plain<k8s.V1Container>;
export type ContainerStatus = Plain<k8s.V1ContainerStatus>;
export type EnvFromSource = Plain<k8s.V1EnvFromSource>;
export type EnvVar = Plain<k8s.V1EnvVar>;
export type PodSecurityContext = Plain<k8s.V1PodSecurityContext>;
export type PodSpec = Plain<k8s.V1PodSpec>;
export type PodTemplate = Plain<k8s.V1PodTemplateSpec>;
export type Probe = Plain<k8s.V1Probe>;
export type SecurityContext = Plain<k8s.V1SecurityContext>;
export type Volume = Plain<k8s.V1Volume>;
export type VolumeMount = Plain<k8s.V1VolumeMount>;
