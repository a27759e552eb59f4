import type { ComponentChildren, VNode } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";

export interface Complaint {
  status: "ERROR" | "WARNING";
  message: string;
}

/** What ties a control to its label, its help and its complaints. */
export interface Ties {
  id: string;
  "aria-describedby": string;
  "aria-invalid": boolean;
}

export function Field(props: {
  label: string;
  help?: ComponentChildren;
  required?: boolean;
  complaints?: Complaint[];
  children: (ties: Ties) => ComponentChildren;
}): VNode {
  const id = useId();
  const { complaints = [] } = props;
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      {props.required && <span class="required">required</span>}
      {props.children({
        id,
        "aria-describedby": `${id}-about`,
        "aria-invalid": complaints.some(({ status }) => status === "ERROR"),
      })}
      <div id={`${id}-about`} class="about">
        {complaints.map(({ status, message }) => (
          <p key={message} class={status === "ERROR" ? "bad" : "warn"}>
            {message}
          </p>
        ))}
        {props.help && <p>{props.help}</p>}
      </div>
    </div>
  );
}

type Text = Partial<Ties> & {
  value: string;
  onValue: (value: string) => void;
  name?: string;
  class?: string;
  placeholder?: string;
  list?: string;
  required?: boolean;
  disabled?: boolean;
  inputMode?: "numeric";
  pattern?: string;
  "aria-label"?: string;
};

export function TextInput({ onValue, secret, ...rest }: Text & { secret?: boolean }): VNode {
  const kind = secret
    ? ({ type: "password", autocomplete: "new-password", list: undefined } as const)
    : ({ type: "text", autocomplete: "off" } as const);
  return (
    <input
      {...rest}
      {...kind}
      autocapitalize="off"
      spellcheck={false}
      onInput={(event) => onValue(event.currentTarget.value)}
    />
  );
}

export function Select({
  options,
  onValue,
  ...rest
}: Omit<Text, "list"> & { options: [value: string, label: string][] }): VNode {
  return (
    <select {...rest} onChange={(event) => onValue(event.currentTarget.value)}>
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

/** Tells of its text once the typing pauses. */
export function Search(props: {
  label: string;
  value: string;
  onValue: (value: string) => void;
}): VNode {
  const [text, setText] = useState(props.value);
  const told = useRef(props.value);
  useEffect(() => {
    if (props.value !== told.current) setText((told.current = props.value));
  }, [props.value]);
  useEffect(() => {
    if (text === told.current) return;
    const timer = setTimeout(() => props.onValue((told.current = text)), 200);
    return () => clearTimeout(timer);
  }, [text, props.onValue]);
  return (
    <input
      type="search"
      aria-label={props.label}
      placeholder={props.label}
      value={text}
      onInput={(event) => setText(event.currentTarget.value)}
    />
  );
}

export function submitting(submit: () => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    submit();
  };
}
