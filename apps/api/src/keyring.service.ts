import type { KeyView } from '@leadline/domain';
import { hashOfKey, Store } from '@leadline/store';
import { Injectable } from '@nestjs/common';
import type { Request } from 'express';
import { Recent } from './recent';

/** Holds every valid key's hash, so that neither a good key nor a flood of bad ones costs a query. */
@Injectable()
export class KeyringService {
  private readonly keys: Recent<Map<string, KeyView>>;

  constructor(store: Store) {
    this.keys = new Recent(store, 'keys', () => store.keys.valid());
  }

  /** The hash of the key that a request bears. */
  bearerHash({ headers }: Request): string {
    return hashOfKey(/^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '');
  }

  valid(): Promise<Map<string, KeyView>> {
    return this.keys.get();
  }
}
