import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { Event } from '@kranix/kube';
import { pkiOf, waitFor } from '@kranix/tools';

/** Holds up each new Event in the user's namespace, behind an admission webhook on loopback, until `letGo()`. */
export async function holdEvents(apiServer, user) {
  const { ca, server: tls } = pkiOf(apiServer.dir);
  const { promise: open, resolve: letGo } = Promise.withResolvers();
  let inForce = false;
  const server = createServer(
    { cert: readFileSync(tls.cert), key: readFileSync(tls.key) },
    async (incoming, response) => {
      const { apiVersion, kind, request } = await json(incoming);
      inForce = true;
      if (!request.dryRun) await open;
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ apiVersion, kind, response: { uid: request.uid, allowed: true } }));
    },
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const kind = 'ValidatingWebhookConfiguration';
  const webhook = {
    name: 'hold.kranix.invalid',
    clientConfig: {
      url: `https://127.0.0.1:${server.address().port}`,
      caBundle: readFileSync(ca.cert, 'base64'),
    },
    rules: [
      { apiGroups: ['events.k8s.io'], apiVersions: ['v1'], resources: ['events'], operations: ['CREATE'] },
    ],
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': user.namespace } },
    timeoutSeconds: 30,
    sideEffects: 'None',
    admissionReviewVersions: ['v1'],
  };
  await user.applyObject({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind,
    metadata: { name: user.namespace },
    webhooks: [webhook],
  });

  const probe = {
    metadata: { name: 'probe', namespace: user.namespace },
    regarding: { namespace: user.namespace },
    eventTime: '2026-01-01T00:00:00.000000Z',
    reportingController: 'kranix.io/test',
    reportingInstance: 'test',
    action: 'Probe',
    reason: 'Probe',
    type: 'Normal',
  };
  await waitFor('the hold', async () => {
    await user.client.create(Event, probe, { dryRun: true });
    return inForce;
  });

  return {
    letGo,
    async [Symbol.asyncDispose]() {
      letGo();
      await user.kubectl('delete', kind, user.namespace);
      server.close().closeAllConnections();
    },
  };
}
