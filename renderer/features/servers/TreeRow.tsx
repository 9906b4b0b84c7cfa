import { Ban, ChevronRight, TriangleAlert } from 'lucide-react';
import { formatCount } from '#shared/format';
import { KINDS } from '../../state/entries/kinds';
import { setCollapsed } from '../../state/window-state';
import { Menu } from '../../ui';
import { ChangeCount, ChangeMark, type Changes } from './ChangeMarks';
import { serverMenu } from './commands';
import styles from './servers.module.css';
import { StatusDot } from './status';
import type { TreeNode } from './tree';

const TRANSPORT_TAGS = { stdio: 'stdio', http: 'HTTP', sse: 'SSE', memory: 'memory' };

function Problem({ text, rejected }: { text: string | undefined; rejected?: boolean }) {
  const Icon = rejected ? Ban : TriangleAlert;
  return (
    text && (
      <span className={styles.problem} data-rejected={rejected} title={text}>
        <Icon />
      </span>
    )
  );
}

export function nodeLabel(node: TreeNode): string {
  if (node.level === 1) return node.server.config.name;
  return node.level === 2 ? KINDS[node.kind].title : node.entry.key;
}

export function TreeRowContent({ node, changes }: { node: TreeNode; changes: Changes }) {
  // URIs differ at their ends, so they are cut at the start.
  const isUri = node.level === 3 && (node.kind === 'resources' || node.kind === 'templates');
  const name = (
    <span className={styles.name} dir={isUri ? 'rtl' : undefined}>
      <bdi dir="ltr">{nodeLabel(node)}</bdi>
    </span>
  );
  if (node.level === 3) {
    const Icon = KINDS[node.kind].icon;
    return (
      <>
        <Icon />
        {name}
        <ChangeMark change={changes.get(node.id)?.change} />
        <Problem text={node.entry.problem} rejected={node.entry.rejected} />
      </>
    );
  }
  const twisty = (
    <ChevronRight
      className={styles.twisty}
      onClick={(event) => {
        event.stopPropagation();
        setCollapsed(node.id, node.open);
      }}
    />
  );
  if (node.level === 2) {
    return (
      <>
        {twisty}
        {name}
        <span className={styles.tag}>
          {formatCount(node.count)}
          {node.server.lists[node.kind]?.growing && ' so far'}
        </span>
        <Problem text={node.problem} />
      </>
    );
  }
  const { status, transport, config } = node.server;
  return (
    <>
      {twisty}
      <StatusDot status={status} />
      {name}
      <ChangeCount serverId={config.id} changes={changes} />
      <span className={styles.tag}>{transport && TRANSPORT_TAGS[transport]}</span>
      <Menu label={`Actions for ${config.name}`} items={serverMenu(node.server)} tabIndex={-1} />
    </>
  );
}
