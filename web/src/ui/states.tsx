// What a page shows while it waits, when it has nothing, and when a call has failed.
import type { ComponentChildren, VNode } from "preact";
import type { Loading } from "../loading";
import { Icon, type IconName } from "./icon";

export function Notice(props: {
  tone: "bad" | "warn" | "good";
  children: ComponentChildren;
  action?: ComponentChildren;
}): VNode {
  return (
    <div class={`notice ${props.tone}`} role={props.tone === "bad" ? "alert" : "status"}>
      <Icon name={props.tone === "good" ? "check" : "alert"} />
      <p>{props.children}</p>
      {props.action}
    </div>
  );
}

export function Failure({ error, retry }: { error?: string; retry?: () => void }): VNode | null {
  if (error === undefined) return null;
  const action = retry && (
    <button type="button" class="small" onClick={retry}>
      Try again
    </button>
  );
  return (
    <Notice tone="bad" action={action}>
      {error}
    </Notice>
  );
}

export function Waiting({ children = "Loading" }: { children?: ComponentChildren }): VNode {
  return (
    <div class="waiting" role="status">
      <span class="spinner" />
      {children}
    </div>
  );
}

export function Empty(props: {
  icon: IconName;
  title: string;
  children?: ComponentChildren;
  action?: ComponentChildren;
}): VNode {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      {props.children && <p>{props.children}</p>}
      {props.action}
    </div>
  );
}

export function Loaded<T>(props: {
  from: Loading<T>;
  children: (value: T) => ComponentChildren;
}): VNode {
  const { value, error, reload } = props.from;
  return (
    <>
      <Failure error={error} retry={reload} />
      {value !== undefined ? props.children(value) : error === undefined && <Waiting />}
    </>
  );
}
