import { Component, type ReactNode } from 'react';
import { errorMessage } from '#shared/format';
import { Button } from './Button';
import { Notice } from './Notice';
import styles from './layout.module.css';

/** A named region that fills its place as a column: a header, then a body. */
export function Pane({ label, children }: { label: string; children: ReactNode }) {
  return (
    <section aria-label={label} className={styles.pane}>
      <PaneBoundary name={label}>{children}</PaneBoundary>
    </section>
  );
}

/** `children` follow the title, and `actions` sit at the far end. */
export function PaneHeader({
  title,
  children,
  actions,
}: {
  title?: ReactNode;
  children?: ReactNode;
  actions?: ReactNode;
}) {
  return (
    <div className={styles.header}>
      {title && <h2>{title}</h2>}
      {children}
      {actions && <div className={styles.headerActions}>{actions}</div>}
    </div>
  );
}

/** The scrolling, padded part of a pane. */
export function PaneBody({ children }: { children: ReactNode }) {
  return <div className={styles.body}>{children}</div>;
}

/** Keeps a failure inside one pane. */
export class PaneBoundary extends Component<{ name: string; children: ReactNode }, { message?: string }> {
  override state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { message: errorMessage(error) };
  }

  override render() {
    const { message } = this.state;
    if (message === undefined) return this.props.children;
    return (
      <PaneBody>
        <Notice
          title={`${this.props.name} could not be drawn`}
          failure={{ message, hint: 'This is a fault in Wirelens. The recording is unharmed.' }}
          action={<Button onClick={() => this.setState({ message: undefined })}>Try again</Button>}
        />
      </PaneBody>
    );
  }
}
