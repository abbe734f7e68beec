import { readFile, writeFile } from 'node:fs/promises';
import { glob } from 'tinyglobby';

/** A bundle is a copy of its packages, whose licences ask that their notices go with it. */
export async function writeLicences(inputs: string[], file: string): Promise<void> {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const sections = [...folders].sort().map(async (cwd) => {
    const { name, version, license } = JSON.parse(await readFile(`${cwd}/package.json`, 'utf8')) as Record<
      string,
      string
    >;
    const paths = await glob('{licen[cs]e,notice}*', { cwd, caseSensitiveMatch: false, absolute: true });
    const texts = await Promise.all(paths.sort().map((path) => readFile(path, 'utf8')));
    return [`## ${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  await writeFile(file, ['# Bundled packages', ...(await Promise.all(sections))].join('\n\n'));
}
