import { Client, messageOf, type KubeconfigSource } from '@kranix/kube';
import { pino } from 'pino';
import type { Component } from './component.ts';
import type { Config } from './config.ts';
import { probe, serve } from './endpoints.ts';
import { tuneHeap } from './heap.ts';
import { startTelemetry } from './telemetry.ts';

export interface RunOptions extends KubeconfigSource {
  config: Config;
  version: string;
  env: NodeJS.ProcessEnv;
}

/** Runs components in this process until SIGTERM or SIGINT. Each has its own caches and Lease. */
export async function runComponents(
  components: Component[],
  { config, version, ...source }: RunOptions,
): Promise<void> {
  tuneHeap();
  const log = pino({
    level: config.log.level,
    base: null,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  });
  const telemetry = await startTelemetry(
    ['kranix', ...components.map(({ name }) => name)].join('-'),
    version,
    source.env,
  );
  const client = new Client({ ...source, onExchange: telemetry.onExchange });
  const services = components.map((component) =>
    component.start({ config, client, telemetry, log: log.child({ controller: component.name }) }),
  );
  const isReady = () => services.every(({ ready }) => ready);
  telemetry.meter
    .createObservableGauge('kranix_ready', { description: '1 while /readyz succeeds.' })
    .addCallback((result) => result.observe(Number(isReady())));

  using metrics = await serve(
    'metrics.port',
    config.metrics.port,
    new Map([['/metrics', telemetry.serveMetrics]]),
  );
  using health = await serve(
    'health.port',
    config.health.port,
    new Map([
      ['/healthz', probe(() => true)],
      ['/readyz', probe(isReady)],
    ]),
  );
  log.info({ version, server: client.server, healthPort: health.port, metricsPort: metrics.port }, 'started');

  // Once only: a second signal ends the process at once.
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.once(signal, () => {
      log.info({ signal }, 'stopping');
      stop.abort();
    });
  }
  try {
    await Promise.all(services.map((service) => service.run(stop.signal)));
  } finally {
    stop.abort();
    await telemetry.shutdown().catch((error: unknown) => log.warn(`cannot send traces: ${messageOf(error)}`));
    client.close();
  }
  log.info('stopped');
}
