import { Component, type ComponentProps, type ReactNode } from 'react';
import { errorMessage } from '#shared/format';
import { Button } from './Button';
import { useEnlargeable } from './enlarge';
import { Notice } from './Notice';
import styles from './layout.module.css';

/** A named region that fills its place as a column: a header, then a body. */
export function Pane({ label, children }: { label: string; children: ReactNode }) {
  const { attributes } = useEnlargeable();
  return (
    <section aria-label={label} data-pane tabIndex={-1} className={styles.pane} {...attributes}>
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

/** The row of actions under a pane's body. */
export const PaneFooter = (props: ComponentProps<'div'>) => <div className={styles.footer} {...props} />;

/** Figures in a header, which give way when it is narrow. */
export const PaneFacts = ({ children }: { children: ReactNode }) => <span className={styles.facts}>{children}</span>;

interface BoundaryProps {
  name: string;
  /** What the pane shows. When that changes, a failure is forgotten. */
  subject?: unknown;
  children: ReactNode;
}

interface BoundaryState {
  subject?: unknown;
  message?: string;
}

/** Keeps a failure inside one pane. */
export class PaneBoundary extends Component<BoundaryProps, BoundaryState> {
  override state: BoundaryState = {};

  static getDerivedStateFromProps({ subject }: BoundaryProps, state: BoundaryState) {
    return subject === state.subject ? null : { subject, message: undefined };
  }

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
