import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call, Refusal, setToken } from "../http";
import { useAction } from "../loading";
import { Field, submitting, TextInput } from "../ui/field";
import { Brand } from "../ui/icon";
import { Failure } from "../ui/states";

const WRONG = "That is not this server's token. Copy it again, whole.";

export function SignIn({ onDone }: { onDone: () => void }): VNode {
  const [typed, setTyped] = useState("");
  const action = useAction();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    document.title = "Sign in · Ladle";
    form.current?.querySelector("input")?.focus();
  }, []);
  const signIn = async (): Promise<void> => {
    // A header cannot hold anything else.
    if (!/^[ -~]+$/.test(typed.trim())) throw new Error(WRONG);
    setToken(typed.trim());
    await call("GET", "api/session").catch((failure: unknown) => {
      setToken(null);
      throw failure instanceof Refusal ? new Error(WRONG) : failure;
    });
    onDone();
  };
  return (
    <main class="gate">
      <Brand />
      <form ref={form} class="card padded stack" onSubmit={submitting(() => action.run(signIn))}>
        <h1>Sign in</h1>
        <Field
          label="Token"
          help={
            <>
              The server's owner makes one with <code>ladle server token create</code>.
            </>
          }
        >
          {(ties) => <TextInput {...ties} secret required value={typed} onValue={setTyped} />}
        </Field>
        <Failure error={action.error} />
        <button class="primary" aria-disabled={action.busy}>
          Sign in
        </button>
      </form>
    </main>
  );
}
