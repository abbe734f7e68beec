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
