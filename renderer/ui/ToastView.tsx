import { Toast } from '@base-ui/react/toast';
import { X } from 'lucide-react';
import { Button, IconButton } from './Button';
import styles from './feedback.module.css';

export default function ToastView({ undo }: { undo: { id: string; shortcut: string } }) {
  const manager = Toast.useToastManager();
  return (
    <Toast.Viewport>
      {manager.toasts.map((shown) => (
        // A message is no dialog, and a drag selects its text.
        <Toast.Root
          key={shown.id}
          toast={shown}
          role="group"
          aria-modal={undefined}
          swipeDirection={[]}
          className={styles.toast}
          data-tone={shown.type}
        >
          {shown.title}
          {shown.actionProps && (
            <Button size="small" command={undo.id} shortcut={undo.shortcut} {...shown.actionProps}>
              Undo
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => manager.close()} />
        </Toast.Root>
      ))}
    </Toast.Viewport>
  );
}
