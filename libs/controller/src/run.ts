import { Client, messageOf, type KubeconfigSource } from '@kranix/kube';
import { pino } from 'pino';
import type { Config } from './config.ts';
import type { Controller } from './controller.ts';
import { probe, serve } from './endpoints.ts';
import { tuneHeap } from './heap.ts';
import { Runner } from './runner.ts';
import { startTelemetry } from './telemetry.ts';

export interface RunOptions extends KubeconfigSource {
  config: Config;
  env: NodeJS.ProcessEnv;
}

/** Runs controllers in this process until SIGTERM or SIGINT. Each has its own caches and Lease. */
export async function runControllers(
  controllers: Controller[],
  { config, ...source }: RunOptions,
): Promise<void> {
  tuneHeap();
  const log = pino({
    level: config.log.level,
    base: null,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  });
  const telemetry = await startTelemetry(
    ['kranix', ...controllers.map(({ name }) => name)].join('-'),
    source.env,
  );
  const client = new Client({ ...source, onExchange: telemetry.onExchange });
  const runners = controllers.map((controller) => new Runner(controller, { config, client, log, telemetry }));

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
      ['/readyz', probe(() => runners.every(({ ready }) => ready))],
    ]),
  );
  log.info({ server: client.server, healthPort: health.port, metricsPort: metrics.port }, 'started');

  // Once only: a second signal ends the process at once.
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => stop.abort());
  try {
    await Promise.all(runners.map((runner) => runner.run(stop.signal)));
  } finally {
    stop.abort();
    await telemetry.shutdown().catch((error: unknown) => log.warn(`cannot send traces: ${messageOf(error)}`));
    client.close();
  }
  log.info('stopped');
}
