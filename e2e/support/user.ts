import { KranixApp } from '@kranix/kranix-api';
import { Client, Event, Namespace } from '@kranix/kube';
import { kubectl, waitFor } from '@kranix/tools';

export const conditionOf = (app, type = 'Ready') => app.status.conditions?.find((each) => each.type === type);

let namespaces = 0;

/** What an admin does to a cluster, in a namespace of its own so that tests do not meet. */
export async function userOf(cluster, namespace = `test-${process.pid}-${++namespaces}`) {
  const client = new Client({ kubeconfig: cluster.kubeconfig });
  await client.apply(Namespace, { metadata: { name: namespace } });

  const user = {
    client,
    namespace,
    kubectl: (...args) => kubectl(cluster, ['-n', namespace, ...args]),
    get: (kind, name) => client.get(kind, { namespace, name }),

    /** As `kubectl apply` from Git would. */
    applyObject: (object) =>
      kubectl(cluster, ['-n', namespace, 'apply', '-f', '-'], { input: JSON.stringify(object) }),
    applyApp: (name, spec, metadata = {}) =>
      client.apply(KranixApp, { metadata: { name, namespace, ...metadata }, spec }),

    async list(kind, labelSelector) {
      const items = [];
      for await (const page of client.list(kind, { namespace, labelSelector })) items.push(...page.items);
      return items;
    },

    /** Waits until an object exists and `holds` neither throws nor returns false, and returns the object. */
    until: (kind, name, holds = () => true, timeoutMs = 90_000) =>
      waitFor(
        `${kind.kind} ${namespace}/${name}`,
        async () => {
          const object = await user.get(kind, name);
          if (!object || (await holds(object)) === false)
            throw new Error(JSON.stringify(object?.status ?? object));
          return object;
        },
        { timeoutMs },
      ),

    untilGone: (kind, name) =>
      waitFor(`${kind.kind} ${name} to go`, async () => !(await user.get(kind, name))),

    /** Waits for a status about the app's current generation, with this phase and reason if given. */
    untilApp: (name, { phase, reason } = {}, holds = () => true) =>
      user.until(
        KranixApp,
        name,
        (app) =>
          app.status.observedGeneration === app.metadata.generation &&
          (!phase || app.status.phase === phase) &&
          (!reason || conditionOf(app).reason === reason) &&
          holds(app),
      ),

    /** Collects the versions of apps after `app`. The result stops that, and resolves to them once it has reached `last`. */
    recordApps({ metadata: { resourceVersion } }) {
      const versions = [];
      const stop = new AbortController();
      const selection = { namespace, resourceVersion, signal: stop.signal };
      const ended = client
        .watch(KranixApp, selection, ({ type, object }) => type === 'MODIFIED' && versions.push(object))
        .catch((error) => error);
      return async (last) => {
        await waitFor('the watch', () =>
          versions.some(({ metadata }) => metadata.resourceVersion === last.metadata.resourceVersion),
        );
        stop.abort();
        await ended;
        return versions;
      };
    },

    async events(name) {
      const events = (await user.list(Event)).filter(
        ({ regarding }) => regarding.kind === 'KranixApp' && regarding.name === name,
      );
      return events.sort((a, b) => a.eventTime.localeCompare(b.eventTime));
    },

    untilEvent: (name, reason) =>
      waitFor(`Event ${reason}`, async () =>
        (await user.events(name)).find((event) => event.reason === reason),
      ),
  };
  return user;
}
