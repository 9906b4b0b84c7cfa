import { useRef, type ComponentProps } from 'react';
import { Button } from './Button';
import { toastError } from './toast';

type FileButtonProps = ComponentProps<typeof Button> & {
  inputLabel: string;
  accept?: string;
  onFile: (file: File) => Promise<unknown>;
};

export function FileButton({ inputLabel, accept, onFile, ...button }: FileButtonProps) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        hidden
        type="file"
        accept={accept}
        aria-label={inputLabel}
        onChange={({ target }) => {
          if (target.files?.[0]) onFile(target.files[0]).catch(toastError);
          // So that the same file can be picked again after an edit.
          target.value = '';
        }}
      />
    </>
  );
}
