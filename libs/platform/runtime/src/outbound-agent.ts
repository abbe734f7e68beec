import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import http from 'node:http';
import https from 'node:https';
import { BlockList, isIP, isIPv6, type LookupFunction } from 'node:net';
import type { Duplex } from 'node:stream';
import { Refusal } from '@leadline/domain';
import { Agent, type AgentConnectOpts } from 'agent-base';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import ipaddr from 'ipaddr.js';
import { getProxyForUrl } from 'proxy-from-env';

/** Keeps requests to public addresses, and to what an operator has listed. */
export interface AddressGuard {
  /** Addresses, ranges and host names. */
  allowed: string[];
  /** The variable that lists them, for a refusal. */
  variable: string;
}

const PROXY_SILENCE_MILLISECONDS = 60_000;
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4');

export function isAllowedAddress(text: string, allowed: string[]): boolean {
  const address = ipaddr.process(text);
  if (address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(GLOBAL_IPV6))) return true;
  const listed = new BlockList();
  for (const [start, ...prefix] of allowed.map((entry) => entry.split('/')).filter(([start]) => isIP(start))) {
    if (prefix.length > 0) listed.addSubnet(start, Number(prefix[0]), familyOf(start));
    else listed.addAddress(start, familyOf(start));
  }
  return listed.check(address.toString(), address.kind());
}

async function checkedAddresses(host: string, guard: AddressGuard, proxied: boolean): Promise<LookupAddress[]> {
  const cure = `To allow it, list it in ${guard.variable}`;
  const addresses = await lookup(host, { all: true }).catch((error: unknown) => {
    // The proxy might know the name as a private address.
    throw proxied ? new Refusal(`${host} does not resolve here, so its address cannot be checked. ${cure}`) : error;
  });
  const refused = addresses.find(({ address }) => !isAllowedAddress(address, guard.allowed));
  if (refused) throw new Refusal(`${refused.address} is not a public address. ${cure}`);
  return addresses;
}

function proxyFor({ host = '', port, secureEndpoint }: AgentConnectOpts): URL | undefined {
  const proxy = getProxyForUrl(`${secureEndpoint ? 'https' : 'http'}://${isIPv6(host) ? `[${host}]` : host}:${port}`);
  if (proxy === '') return undefined;
  // The message leaves the URL out, because it may hold a password.
  if (!/^https?:\/\//i.test(proxy) || !URL.canParse(proxy))
    throw new Refusal('The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY must be an http:// or https:// URL');
  return new URL(proxy);
}

/** Chooses the route of each connection, redirects included: through the environment's proxy or directly. */
export class OutboundAgent extends Agent {
  constructor(private readonly guard?: AddressGuard) {
    super();
  }

  async connect(request: http.ClientRequest, options: AgentConnectOpts): Promise<http.Agent | Duplex> {
    const { host = '', secureEndpoint } = options;
    const proxy = proxyFor(options);
    const guard = this.guard?.allowed.some((entry) => entry.toLowerCase() === host) ? undefined : this.guard;
    const addresses = guard && (await checkedAddresses(host, guard, proxy !== undefined));
    if (!proxy) {
      // The connection goes to the addresses that were checked, so that a name cannot be pointed elsewhere meanwhile.
      const pinned: LookupFunction | undefined =
        addresses &&
        ((_host, { all }, done) =>
          all ? done(null, addresses) : done(null, addresses[0].address, addresses[0].family));
      return new (secureEndpoint ? https : http).Agent(pinned && { lookup: pinned });
    }
    const tunnel = new HttpsProxyAgent(proxy, { timeout: PROXY_SILENCE_MILLISECONDS });
    // Proxies allow tunnels by name, and over HTTPS the certificate ties the server to the name that was checked.
    if (secureEndpoint) return tunnel;
    if (!addresses || isIP(host)) return new HttpProxyAgent(proxy);
    return tunnel.connect(request, { ...options, host: addresses[0].address });
  }
}
