import { typeOfText } from '#shared/json/tree';
import styles from './result.module.css';

const TOKEN = /("(?:[^"\\]|\\.)*"|[\w.+-]+)/;

/** Colours a short, indented JSON text without waiting for the editor. */
export function JsonText({ text }: { text: string }) {
  const parts = text.split(TOKEN);
  return parts.map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span
        key={index}
        className={styles.token}
        data-type={parts[index + 1]?.startsWith(':') ? 'key' : typeOfText(part)}
      >
        {part}
      </span>
    ),
  );
}
