import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { Link } from '../../../state/views/Link';
import styles from './result.module.css';

const PLUGINS = [remarkGfm];

/** An image becomes a link, so that showing a result fetches nothing. Raw HTML stays text. */
const COMPONENTS: Components = { a: Link, img: ({ src, alt }) => <Link href={src}>Image: {alt || src}</Link> };

export default function Markdown({ text }: { text: string }) {
  return (
    <div className={styles.prose}>
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
