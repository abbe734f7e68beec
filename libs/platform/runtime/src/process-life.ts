import { setFlagsFromString } from 'node:v8';

/** Within Kubernetes' default grace period. */
const PARTING_MILLISECONDS = 25_000;

/** Resolves on Ctrl-C or SIGTERM. A second one ends the process at once. */
export function untilStopped(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      // A server that is down, or a connector that heeds no signal, must not keep the process.
      setTimeout(() => process.exit(), PARTING_MILLISECONDS).unref();
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}

/** V8 would let garbage reach three times the live heap, which a pod's memory limit would have to cover. */
export function keepMemorySteady(): void {
  setFlagsFromString('--heap-growing-percent=50');
}
