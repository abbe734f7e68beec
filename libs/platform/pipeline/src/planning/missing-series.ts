import type { WorkspaceSource } from '@leadline/workspace';

/** Says how to get series that a feed lists but does not hold; nothing if no feed lists them. */
export async function adviceFor(missing: string[], workspace: WorkspaceSource): Promise<string> {
  for (const name of await workspace.feedNames()) {
    const feed = await workspace.feed(name).catch(() => undefined);
    if (!feed || !missing.some((series) => Object.hasOwn(feed.series, series))) continue;
    return ` ${feed.whenMissing ?? `feeds/${name}.yaml lists this, but its source did not hold it`}`;
  }
  return '';
}
