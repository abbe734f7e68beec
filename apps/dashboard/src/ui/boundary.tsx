import { Component, type ReactNode } from 'react';
import { Notice } from './notice';

interface State {
  error?: Error;
}

/** Keeps a fault in one part of a page from blanking the signal beside it. */
export class Boundary extends Component<{ children: ReactNode }, State> {
  override state: State = {};

  static getDerivedStateFromError(error: Error): State {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <Notice tone="bad">Could not draw this: {error.message}</Notice> : this.props.children;
  }
}
