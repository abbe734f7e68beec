import { say } from './output';

function hasDisplay({ env, platform }: NodeJS.Process): boolean {
  if (env.CI || env.SSH_CONNECTION || env.BROWSER === 'none') return false;
  return platform === 'darwin' || platform === 'win32' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

/** Opens the link only for someone who is at a terminal and has a display. */
export async function openBrowser(link: string): Promise<void> {
  if (!process.stderr.isTTY || !hasDisplay(process)) return;
  const excuse = (): void => say('No browser could be opened. Open the link yourself.');
  const { default: open } = await import('open');
  await open(link).then((child) => child.once('error', excuse), excuse);
}
