import type { RequestListener } from 'node:http';
import { messageOf, type Exchange } from '@kranix/kube';
import { context, SpanKind, SpanStatusCode, trace, type Meter, type Tracer } from '@opentelemetry/api';
import { PrometheusExporter } from '@opentelemetry/exporter-prometheus';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { MeterProvider } from '@opentelemetry/sdk-metrics';
import { liveHeapBytes } from './heap.ts';
import { Snapshots, type Publish } from './snapshots.ts';

export interface Telemetry {
  serveMetrics: RequestListener;
  /** For a component's own metrics. */
  meter: Meter;
  publish: Publish;
  /** Counts, times and traces one reconcile. */
  measure<T>(controller: string, key: string, reconcile: () => Promise<T>): Promise<T>;
  observe(controller: string, read: () => { queueDepth: number; leading: boolean }): void;
  onExchange: (exchange: Exchange) => void;
  /** Sends the spans that are still buffered. */
  shutdown(): Promise<void>;
}

const BUCKETS = [0.001, 0.005, 0.025, 0.1, 0.25, 1, 5, 30];

export async function startTelemetry(
  service: string,
  version: string,
  env: NodeJS.ProcessEnv,
): Promise<Telemetry> {
  const resource = resourceFromAttributes({
    'service.name': env.OTEL_SERVICE_NAME ?? service,
    'service.version': version,
  });
  const wantsTraces = env.OTEL_EXPORTER_OTLP_ENDPOINT ?? env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT;
  const traces = wantsTraces ? (await import('./tracing.ts')).startTracing(resource) : undefined;
  const tracer = traces?.getTracer('kranix');

  const snapshots = new Snapshots(resource);
  const exporter = new PrometheusExporter({
    preventServerStart: true,
    withoutScopeInfo: true,
    metricProducers: [snapshots],
  });
  const meter = new MeterProvider({ resource, readers: [exporter] }).getMeter('kranix');
  const reconciles = meter.createHistogram('kranix_reconcile_duration_seconds', {
    description: 'How long reconciles took, by result.',
    advice: { explicitBucketBoundaries: BUCKETS },
  });
  const requests = meter.createCounter('kranix_api_requests', {
    description: 'Requests to the API server. Code 0 means that no answer came.',
  });
  const depth = meter.createObservableGauge('kranix_queue_depth', {
    description: 'Resources waiting for a worker.',
  });
  const leader = meter.createObservableGauge('kranix_leader', {
    description: '1 while this process reconciles.',
  });
  meter
    .createObservableGauge('kranix_build_info', { description: 'Always 1. Its label is the version.' })
    .addCallback((result) => result.observe(1, { version }));
  meter
    .createObservableGauge('process_resident_memory_bytes', { description: 'Resident memory.' })
    .addCallback((result) => result.observe(process.memoryUsage.rss()));
  meter
    .createObservableGauge('kranix_heap_live_bytes', {
      description: 'Objects that outlived the latest full garbage collection.',
    })
    .addCallback((result) => {
      const bytes = liveHeapBytes();
      if (bytes !== undefined) result.observe(bytes);
    });
  meter
    .createObservableCounter('process_cpu_seconds', { description: 'User and system CPU time.' })
    .addCallback((result) => {
      const { user, system } = process.cpuUsage();
      result.observe((user + system) / 1e6);
    });

  return {
    meter,
    publish: (read) => snapshots.add(read),
    serveMetrics: (request, response) => exporter.getMetricsRequestHandler(request, response),

    async measure(controller, key, reconcile) {
      const started = performance.now();
      let result = 'error';
      try {
        const value = await (tracer ? inSpan(tracer, controller, key, reconcile) : reconcile());
        result = 'success';
        return value;
      } finally {
        reconciles.record((performance.now() - started) / 1000, { controller, result });
      }
    },

    observe(controller, read) {
      depth.addCallback((result) => result.observe(read().queueDepth, { controller }));
      leader.addCallback((result) => result.observe(Number(read().leading), { controller }));
    },

    onExchange({ method, path, code, startedAt }) {
      requests.add(1, { method, code });
      // Watches and Lease renewals belong to no reconcile, and are not traced.
      if (!tracer || !trace.getSpan(context.active())) return;
      const attributes = {
        'http.request.method': method,
        'url.path': path.split('?')[0],
        'http.response.status_code': code,
      };
      tracer.startSpan(method, { kind: SpanKind.CLIENT, startTime: startedAt, attributes }).end();
    },

    shutdown: async () => traces?.shutdown(),
  };
}

function inSpan<T>(tracer: Tracer, controller: string, key: string, work: () => Promise<T>): Promise<T> {
  const options = { root: true, attributes: { 'kranix.object': key } };
  return tracer.startActiveSpan(`reconcile ${controller}`, options, async (span) => {
    try {
      return await work();
    } catch (error) {
      span.setStatus({ code: SpanStatusCode.ERROR, message: messageOf(error) });
      throw error;
    } finally {
      span.end();
    }
  });
}
