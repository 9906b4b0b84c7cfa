import { create } from 'zustand';
import { Button } from './Button';
import { Dialog } from './Dialog';

interface Confirmation {
  title: string;
  message: string;
  /** The verb on the button that goes ahead. */
  action: string;
}

const useConfirmation = create<{ asked?: Confirmation & { resolve: (agreed: boolean) => void } }>(() => ({}));

function settle(agreed: boolean) {
  useConfirmation.getState().asked?.resolve(agreed);
  useConfirmation.setState({ asked: undefined });
}

/** Resolves to whether the person goes ahead. */
export function askToConfirm(confirmation: Confirmation): Promise<boolean> {
  settle(false);
  return new Promise((resolve) => useConfirmation.setState({ asked: { ...confirmation, resolve } }));
}

export function Confirmer() {
  const { asked } = useConfirmation();
  return (
    asked && (
      <Dialog
        title={asked.title}
        size="small"
        onClose={() => settle(false)}
        onSubmit={() => settle(true)}
        footer={
          <>
            <Button data-start onClick={() => settle(false)}>
              Cancel
            </Button>
            <Button type="submit" variant="primary">
              {asked.action}
            </Button>
          </>
        }
      >
        <p>{asked.message}</p>
      </Dialog>
    )
  );
}
