// The only way into code that peeks. It is a worker file of its own, so that the pipeline's operations hold none of it.
import { concludeStudy, prepareStudy } from '@leadline/studies';

export const prepare = (args: Parameters<typeof prepareStudy>): ReturnType<typeof prepareStudy> =>
  prepareStudy(...args);

export const conclude = (args: Parameters<typeof concludeStudy>): ReturnType<typeof concludeStudy> =>
  concludeStudy(...args);
