import { isRefusal, errorMessage, Refusal } from '@leadline/domain';
import { SourceFault, type FeedContext } from './built-in';
import { confineVariable } from './confinement';

export const SECRET_PARAMETER = /key|token|secret|passw|pwd|signature|^sig$|auth|credential/i;

/** Removes a password and keys, even those typed into the URL itself. A `${NAME}` stays, since it gives nothing away. */
export function redactUrl(url: string): string {
  return url
    .replace(/(?<=\/\/)[^/?#]*@/, '')
    .replace(/(?<=[?&])([^=&?]+)=([^&#]*)/g, (pair, name: string, value: string) =>
      SECRET_PARAMETER.test(name) && !/^\$\{\w+\}$/.test(value) ? `${name}=***` : pair,
    );
}

/** Hands out a feed's secrets, and remembers them to keep them out of messages. */
export class Secrets {
  private readonly hidden = new Set<string>();

  constructor(private readonly context: FeedContext) {}

  read(name: string): string {
    const { env, trusted } = this.context;
    if (!trusted) confineVariable(name);
    const value = Object.hasOwn(env, name) ? env[name]?.trim() : undefined;
    if (!value) throw new Refusal(`The environment variable ${name} is not set`);
    this.hide(value);
    return value;
  }

  hide(secret: string): void {
    // Blanking a text this short would garble messages and protect nothing.
    if (secret.length >= 4) this.hidden.add(secret).add(encodeURIComponent(secret));
  }

  redact(text: string): string {
    const longestFirst = [...this.hidden].sort((a, b) => b.length - a.length);
    return longestFirst.reduce((rest, secret) => rest.replaceAll(secret, '***'), text);
  }

  /** Errors come out new, with no cause and no properties: those of HTTP and database clients hold the request. */
  async guard<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      this.context.signal?.throwIfAborted();
      const message = this.redact(errorMessage(error));
      throw isRefusal(error) && !(error instanceof SourceFault) ? new Refusal(message) : new SourceFault(message);
    }
  }
}
