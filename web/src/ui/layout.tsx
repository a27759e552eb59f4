import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { href } from "../route";
import { capitalised } from "../words";
import { News } from "./news";

export function Page(props: {
  title: string;
  /** The page that lists such things. */
  under?: string;
  beside?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  useEffect(() => {
    document.title = `${props.title} · Ladle`;
  }, [props.title]);
  return (
    <>
      <header class="page-head">
        {props.under && (
          <a class="under" href={href(props.under)}>
            {capitalised(props.under)}
          </a>
        )}
        <h1>{props.title}</h1>
        {props.beside}
        <div class="actions">{props.actions}</div>
      </header>
      <News />
      {props.children}
    </>
  );
}

export function Card(props: {
  title?: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="card" aria-label={props.title}>
      {props.title && (
        <header>
          <h2>{props.title}</h2>
          <div class="aside">{props.aside}</div>
        </header>
      )}
      {props.children}
    </section>
  );
}

export type Fact = [name: string, value: ComponentChildren];

/** Leaves out those with no value. */
export function Facts({
  facts,
  look = "facts",
}: {
  facts: Fact[];
  look?: "facts" | "figures" | "strip";
}): VNode {
  return (
    <dl class={look}>
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** Where the arrow keys can reach what does not fit. */
export function Scroller(props: { label: string; children: ComponentChildren }): VNode {
  return (
    <div class="scroller" role="region" aria-label={props.label} tabIndex={0}>
      {props.children}
    </div>
  );
}

/** Each heading has the classes of its column: "number", or "wide" if a narrow window drops it. */
export function List(props: {
  name: string;
  headings: [text: string, classes?: string][];
  children: ComponentChildren;
}): VNode {
  return (
    <table class={`list ${props.name}`} aria-label={capitalised(props.name)}>
      <thead>
        <tr>
          {props.headings.map(([text, classes]) => (
            <th key={text} class={classes} scope="col">
              <span>{text}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{props.children}</tbody>
    </table>
  );
}

export function Pager(props: {
  children: ComponentChildren;
  steps: [label: string, address: string | false][];
}): VNode {
  const hasPages = props.steps.some(([, address]) => address);
  return (
    <footer>
      <span>{props.children}</span>
      {hasPages && (
        <nav class="actions" aria-label="Pages">
          {props.steps.map(([label, address]) => (
            <a key={label} class="button small" href={address || undefined}>
              {label}
            </a>
          ))}
        </nav>
      )}
    </footer>
  );
}
