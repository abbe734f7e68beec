import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { errorMessage, Refusal, type FeedOf } from '@leadline/domain';
import { createJiti } from 'jiti';
import { z } from 'zod';
import type { BuiltInConnector } from './built-in';
import { installedConnector } from './confinement';
import type { Connector } from './connector';

const downloadsSchema = z.array(
  z.object({
    source: z.string().min(1),
    content: z.union([z.string(), z.instanceof(Uint8Array), z.array(z.looseObject({}))], {
      error: 'expected bytes, text or a list of records',
    }),
    cursor: z.string().optional(),
  }),
);

async function load(module: string, path: string): Promise<Connector> {
  if (!existsSync(path)) throw new Refusal(`${module}: there is no such file`);
  // Without caches, an edit counts from the next fetch and nothing is written beside the file.
  const jiti = createJiti(path, { moduleCache: false, fsCache: false });
  const connector = await jiti
    .import<Partial<Connector> | undefined>(path, { default: true })
    .catch((error: unknown) => {
      throw new Refusal(`${module} could not be loaded: ${errorMessage(error)}`);
    });
  if (typeof connector?.fetch !== 'function')
    throw new Refusal(`${module} must export by default an object with a fetch method`);
  return connector as Connector;
}

export const fetchCustom: BuiltInConnector<FeedOf<'custom'>> = async (feed, kit) => {
  const { trusted, workspace, connectors } = kit.context;
  const path = trusted ? resolve(workspace, feed.module) : installedConnector(feed.module, connectors);
  const connector = await load(feed.module, path);
  const result = downloadsSchema.safeParse(await connector.fetch(feed.options ?? {}, kit));
  if (!result.success)
    throw new Refusal(`${feed.module} must return a list of downloads: ${z.prettifyError(result.error)}`);
  return result.data.filter(({ content }) => content.length > 0);
};
