import { createHash } from 'node:crypto';
import { isRefusal, Refusal, type Application } from '@leadline/domain';
import { checkConfined, fetchFeed } from '@leadline/feeds';
import type { Manifest } from '@leadline/store';
import { ScratchFolder, unpackWorkspace, Workspace } from '@leadline/workspace';
import { structuredPatch } from 'diff';
import { audited, type Connections, type Context } from './context';

type Files = Map<string, Uint8Array>;
type Change = Application['changes'][number];

/** Past this many changed lines, a file is only said to have changed. */
const MAX_DIFFERENCE = 500;

/** Checks a workspace, and stores it as the next version unless it is a dry run. */
export async function applyArchive(connections: Context, archive: Uint8Array, dryRun: boolean): Promise<Application> {
  const { workspaces } = connections.store;
  const contents = await unpackWorkspace(archive);
  if ([...contents.keys()].every((path) => path.startsWith('data/')))
    throw new Refusal('The workspace has no feed and no strategy');
  const files = Object.fromEntries(
    [...contents].map(([path, bytes]) => [path, createHash('sha256').update(bytes).digest('hex')]),
  );
  const latest = await workspaces.latest();
  const changes = await changesBetween(connections, latest.files, files, contents);
  await validate(connections, contents, new Set(changes.map(({ path }) => path)));
  if (dryRun || changes.length === 0) return { version: latest.version, applied: false, changes };

  const version = latest.version + 1;
  const add = async (): Promise<void> => {
    if (
      !(await workspaces.add({ version, files }, new Map([...contents].map(([path, bytes]) => [files[path], bytes]))))
    )
      throw new Refusal(`Someone else applied version ${version} meanwhile, so nothing was applied. Try again`);
  };
  await audited(connections, add, () => ['workspace.apply', `version ${version}`, { changedFiles: changes.length }]);
  return { version, applied: true, changes };
}

async function changesBetween(
  { store }: Connections,
  old: Manifest,
  files: Manifest,
  contents: Files,
): Promise<Change[]> {
  const changes: Change[] = [];
  for (const path of Object.keys({ ...old, ...files }).sort()) {
    const bytes = contents.get(path);
    if (old[path] === files[path]) continue;
    if (!bytes || !(path in old)) changes.push({ path, change: bytes ? 'added' : 'removed' });
    else if (path.startsWith('data/')) changes.push({ path, change: 'changed' });
    else
      changes.push({
        path,
        change: 'changed',
        difference: diffLines(await store.workspaces.content(old[path]), bytes),
      });
  }
  return changes;
}

function diffLines(before: Uint8Array, after: Uint8Array): string | undefined {
  const [old, text] = [before, after].map((bytes) => new TextDecoder().decode(bytes));
  const options = { context: 1, maxEditLength: MAX_DIFFERENCE, stripTrailingCr: true };
  return structuredPatch('', '', old, text, '', '', options)
    ?.hunks.flatMap(({ newStart, lines }) => [`@ line ${newStart}`, ...lines.filter((line) => !line.startsWith('\\'))])
    .join('\n');
}

/** Refuses with every problem at once. */
async function validate(connections: Connections, contents: Files, changed: Set<string>): Promise<void> {
  const folder = await ScratchFolder.create();
  try {
    for (const [path, bytes] of contents) await folder.write(path, bytes);
    const workspace = new Workspace(folder.path, false);
    const problems = (await workspace.strategies()).flatMap(({ error }) => error ?? []);
    for (const name of await workspace.feedNames()) {
      await checkFeed(connections, workspace, name, changed).catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
        problems.push(error.message.startsWith('feeds/') ? error.message : `feed ${name}: ${error.message}`);
      });
    }
    if (problems.length > 0) throw new Refusal(['Nothing was applied.', ...problems].join('\n'));
  } finally {
    await folder.remove();
  }
}

/** Reads the data files that are new to the feed. It asks no other server for anything, and runs no connector. */
async function checkFeed(
  connections: Connections,
  workspace: Workspace,
  name: string,
  changed: Set<string>,
): Promise<void> {
  const { store, settings } = connections;
  const feed = await workspace.feed(name);
  checkConfined(feed, settings.connectors);
  if (feed.source !== 'file') return;
  const stored = await store.series.ofFeed(name);
  const frequencies = Object.fromEntries(stored.map((series) => [series.name, series.frequency]));
  const context = { name, workspace: workspace.folder, env: {}, cursors: {}, frequencies, trusted: false };
  const isEdited = changed.has(`feeds/${name}.yaml`) || changed.has(`feeds/${name}.yml`);
  for (const delivery of await fetchFeed(feed, context))
    if (isEdited || changed.has(delivery.source)) await delivery.read();
}
