// The state of a call, for a component that shows it.
import { useEffect, useState } from "preact/hooks";
import { call, messageOf } from "./http";
import { type Parameters, withQuery } from "./route";

export interface Loading<T> {
  /** The latest answer, which stays while a later call fails. */
  value?: T;
  error?: string;
  reload: () => void;
}

interface Options<T> {
  /** How many milliseconds to wait before asking again, if at all. */
  again?: (value?: T) => number | undefined;
  /** Whether the old answer stays until that for a new `key` has come. */
  keeps?: boolean;
}

/** Calls `load` whenever `key` changes. */
export function useLoad<T>(
  key: string,
  load: (signal: AbortSignal) => Promise<T>,
  { again, keeps = false }: Options<T> = {},
): Loading<T> {
  const [state, setState] = useState<{ key: string; value?: T; error?: string }>({ key });
  const [round, setRound] = useState(0);
  useEffect(() => {
    const abort = new AbortController();
    const { signal } = abort;
    let timer: number | undefined;
    const ask = async (): Promise<void> => {
      const outcome: { value?: T; error?: string } = await load(signal).then(
        (value) => ({ value }),
        (failure: unknown) => ({ error: messageOf(failure) }),
      );
      if (signal.aborted) return;
      setState((old) => ({ key, value: old.key === key ? old.value : undefined, ...outcome }));
      const delay = again?.(outcome.value);
      if (delay !== undefined) timer = setTimeout(askIfSeen, delay);
    };
    const askIfSeen = (): void => {
      if (!document.hidden) void ask();
      else document.addEventListener("visibilitychange", askIfSeen, { once: true, signal });
    };
    void ask();
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [key, round]);
  const reload = (): void => setRound((old) => old + 1);
  if (state.key === key) return { value: state.value, error: state.error, reload };
  return { value: keeps ? state.value : undefined, reload };
}

export function useGet<T>(path: string, query: Parameters = {}, options?: Options<T>): Loading<T> {
  const url = withQuery(path, query);
  return useLoad(url, (signal) => call<T>("GET", url, { signal }), options);
}

export interface Action {
  busy: boolean;
  error?: string;
  /** Does nothing while earlier work is under way. */
  run: (work: () => Promise<unknown>) => void;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  const run = (work: () => Promise<unknown>): void => {
    if (state.busy) return;
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (failure: unknown) => setState({ busy: false, error: messageOf(failure) }),
    );
  };
  return { ...state, run };
}
