// Forms that are drawn from a connector's own definitions.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { href } from "../route";
import {
  type Complaints,
  decode,
  type Forms,
  type Input,
  inputsOf,
  type Resources,
  withValue,
} from "../sqoop";
import { capitalised, moment } from "../words";
import { Field, Select, TextInput, type Ties } from "./field";
import { Icon } from "./icon";
import type { Fact } from "./layout";
import { Notice } from "./states";

type SetValue = (value: Input["value"]) => void;

interface Control {
  input: Input;
  ties: Ties & { name: string };
  example?: string;
  set: SetValue;
}

function labelOf(name: string, resources: Resources): string {
  return (resources[`${name}.label`] ?? name).replace(/:$/, "");
}

export function FormFields(props: {
  forms: Forms;
  resources: Resources;
  complaints?: Complaints;
  onChange: (forms: Forms) => void;
  /** Whether the server may have secrets that it does not send. */
  keepsSecrets?: boolean;
  /** A button that helps to fill an input. */
  helperFor?: (input: Input, set: SetValue) => ComponentChildren;
}): VNode {
  const { forms, resources, complaints = {} } = props;
  const field = (input: Input): VNode => {
    const { name } = input;
    const set: SetValue = (value) => props.onChange(withValue(forms, name, value));
    const isKept = input.sensitive && props.keepsSecrets;
    const sample = resources[`${name}.example`];
    const example = isKept ? "As it was" : sample && `e.g. ${sample}`;
    const helper = props.helperFor?.(input, set);
    return (
      <Field
        key={name}
        label={labelOf(name, resources)}
        help={resources[`${name}.help`]}
        required={input.validators.some((one) =>
          /(NotEmpty|NotNull|StartsWith)$/.test(one["validator-class"]),
        )}
        complaints={complaints[name]}
      >
        {(ties) => (
          <div class="row">
            <AnyControl input={input} ties={{ ...ties, name }} example={example} set={set} />
            {helper}
          </div>
        )}
      </Field>
    );
  };
  return (
    <>
      {forms.configs.map(({ name, inputs }) => {
        // For the stock shell's sake, the server also puts a form's complaint under an input.
        const shown = inputs.flatMap((input) => complaints[input.name] ?? []);
        const rest = (complaints[name] ?? []).filter(({ message }) =>
          shown.every((other) => other.message !== message),
        );
        return (
          <fieldset key={name}>
            <legend>{labelOf(name, resources)}</legend>
            <div class="fields">
              {inputs.map(field)}
              {rest.map(({ status, message }) => (
                <Notice tone={status === "ERROR" ? "bad" : "warn"}>{message}</Notice>
              ))}
            </div>
          </fieldset>
        );
      })}
    </>
  );
}

/** Takes the user to the first input that was refused. */
export function useFocusOnRefusal(complaints: Complaints[]): void {
  useEffect(() => {
    document.querySelector<HTMLElement>("main [aria-invalid=true]")?.focus();
  }, [complaints]);
}

function AnyControl(control: Control): VNode {
  const { input, ties, example, set } = control;
  if (input.type === "MAP") return <MapControl {...control} />;
  if (input.type === "LIST") return <ListControl {...control} />;
  if (input.type === "DATETIME") return <MomentControl {...control} />;
  const value = typeof input.value === "string" ? decode(input.value) : "";
  const onValue = (text: string): void => set(encodeURIComponent(text) || undefined);
  const text = { ...ties, value, onValue };
  if (input.type === "BOOLEAN" || input.type === "ENUM") {
    const choices = input.type === "ENUM" ? (input.values ?? "").split(",") : ["true", "false"];
    const options = choices.map((choice): [string, string] => [choice, wordsFor(choice)]);
    return <Select {...text} options={[["", "Not set"], ...options]} />;
  }
  if (input.type !== "STRING") {
    return <TextInput {...text} placeholder={example} inputMode="numeric" pattern="-?[0-9]+" />;
  }
  if (input.name.endsWith(".sql")) {
    return <LongText ties={ties} value={value} onValue={onValue} example={example} />;
  }
  const look = /connectionString|Dir|uri|Driver|Compression|Query/.test(input.name)
    ? "long"
    : undefined;
  return <TextInput {...text} class={look} placeholder={example} secret={input.sensitive} />;
}

function wordsFor(choice: string): string {
  if (choice === "true" || choice === "false") return choice === "true" ? "Yes" : "No";
  return /^LZ/.test(choice) ? choice : capitalised(choice.toLowerCase().replaceAll("_", " "));
}

function LongText(props: {
  ties: Ties;
  value: string;
  example?: string;
  onValue: (text: string) => void;
}): VNode {
  return (
    <textarea
      {...props.ties}
      class="long code"
      spellcheck={false}
      placeholder={props.example}
      value={props.value}
      onInput={(event) => props.onValue(event.currentTarget.value)}
    />
  );
}

function itemsOf(input: Input): string[] {
  return typeof input.value === "string" ? input.value.split("&").map(decode) : [];
}

function ListControl({ input, ties, set }: Control): VNode {
  const [text, setText] = useState(itemsOf(input).join("\n"));
  const onValue = (typed: string): void => {
    setText(typed);
    set(typed.split("\n").filter(Boolean).map(encodeURIComponent).join("&") || undefined);
  };
  return <LongText ties={ties} value={text} onValue={onValue} example="One on each line" />;
}

function MomentControl({ input, ties, set }: Control): VNode {
  const date = new Date(Number(input.value));
  const onClock = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  const [first] = useState(input.value === undefined ? "" : onClock.toISOString().slice(0, -1));
  return (
    <input
      {...ties}
      type="datetime-local"
      step="0.001"
      defaultValue={first}
      onInput={({ currentTarget: { value } }) =>
        set(value ? String(new Date(value).getTime()) : undefined)
      }
    />
  );
}

function MapControl({ input, ties, set }: Control): VNode {
  type Pair = [string, string];
  const [pairs, setPairs] = useState<Pair[]>(Object.entries(input.value ?? {}));
  const change = (all: Pair[]): void => {
    setPairs(all);
    const named = all.filter(([key]) => key !== "");
    set(named.length > 0 ? Object.fromEntries(named) : undefined);
  };
  return (
    <div class="pairs long">
      {pairs.map(([key, value], i) => (
        <div class="row">
          <TextInput
            aria-label="Name"
            placeholder="Name"
            value={key}
            onValue={(typed) => change(pairs.with(i, [typed, value]))}
          />
          <TextInput
            aria-label={`Value of ${key}`}
            placeholder="Value"
            secret={/password|secret|key|token/i.test(key)}
            value={value}
            onValue={(typed) => change(pairs.with(i, [key, typed]))}
          />
          <button
            type="button"
            class="quiet"
            aria-label={`Remove ${key}`}
            onClick={() => change(pairs.toSpliced(i, 1))}
          >
            <Icon name="cross" />
          </button>
        </div>
      ))}
      <button {...ties} type="button" class="small" onClick={() => change([...pairs, ["", ""]])}>
        <Icon name="plus" /> Add
      </button>
    </div>
  );
}

/** The inputs that are set, for reading. */
export function factsOf(forms: Forms, resources: Resources, link: string): Fact[] {
  const shown = (input: Input): ComponentChildren => {
    const { type, value = "" } = input;
    if (typeof value !== "string") return Object.keys(value).join(", ");
    if (value === "") return "";
    if (input.name.endsWith("Directory")) {
      return <a href={href("files", { link, path: decode(value) })}>{decode(value)}</a>;
    }
    if (type === "LIST") return itemsOf(input).join(", ");
    if (type === "DATETIME") return moment(Number(value));
    return type === "BOOLEAN" || type === "ENUM" ? wordsFor(value) : decode(value);
  };
  return inputsOf(forms).map((input) => [labelOf(input.name, resources), shown(input)]);
}
