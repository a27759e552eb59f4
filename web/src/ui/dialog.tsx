import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../loading";
import { Icon } from "./icon";
import { Failure } from "./states";

interface Contents {
  title: string;
  broad?: boolean;
  children: (close: () => void) => ComponentChildren;
}

/** The browser keeps the focus inside the dialog, and gives it back to the button. */
export function DialogButton(
  props: Contents & { label: ComponentChildren; name?: string; look?: string },
): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        class={props.look}
        aria-label={props.name}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {props.label}
      </button>
      {isOpen && <Dialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function Dialog(props: Contents & { onClose: () => void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      class={props.broad ? "broad" : undefined}
      aria-labelledby={heading}
      onClose={props.onClose}
    >
      <h2 id={heading}>{props.title}</h2>
      {props.children(close)}
      <button type="button" class="quiet close" aria-label="Close" onClick={close}>
        <Icon name="cross" />
      </button>
    </dialog>
  );
}

/** Asks first. Its children say what will be lost. */
export function Delete(props: {
  what: string;
  children: ComponentChildren;
  remove: () => Promise<unknown>;
}): VNode {
  const action = useAction();
  return (
    <DialogButton label="Delete" title={`Delete ${props.what}?`}>
      {(close) => (
        <>
          <p>{props.children}</p>
          <Failure error={action.error} />
          <div class="actions">
            <button type="button" onClick={close}>
              Keep it
            </button>
            <button type="button" class="danger" onClick={() => action.run(props.remove)}>
              Delete
            </button>
          </div>
        </>
      )}
    </DialogButton>
  );
}
