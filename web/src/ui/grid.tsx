// Rows of data. Every value comes from the server as text, so a number keeps all its digits.
import type { VNode } from "preact";
import { counted } from "../words";
import { Scroller } from "./layout";

export interface Rows {
  columns: { name: string; type: string; numeric: boolean }[];
  rows: (string | null)[][];
  more: boolean;
}

// Control characters, and those that would reorder the text around them.
const UNSEEN = /([^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069])/u;

function nameOf(character: string): string {
  const code = character.charCodeAt(0);
  return code < 32 ? `^${String.fromCharCode(code + 64)}` : `U+${code.toString(16).toUpperCase()}`;
}

/** Shows what would be invisible, such as the ^A between Hive's fields. */
function Datum({ text }: { text: string }): VNode {
  const parts = text.split(UNSEEN);
  return <>{parts.map((part, i) => (i % 2 ? <span class="unseen">{nameOf(part)}</span> : part))}</>;
}

function extent(shown: number, noun: string, more: boolean): string {
  return more ? `The first ${counted(shown, noun)}; there are more` : counted(shown, noun);
}

export function Grid({ columns, rows, more }: Rows): VNode {
  const classes = columns.map(({ numeric }) => (numeric ? "number" : undefined));
  return (
    <>
      <Scroller label="Rows">
        <table class="grid">
          <thead>
            <tr>
              <td />
              {columns.map(({ name, type }, i) => (
                <th scope="col" class={classes[i]}>
                  {name}
                  <small>{type}</small>
                </th>
              ))}
              <td class="rest" />
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr>
                <th scope="row">{index + 1}</th>
                {row.map((cell, i) => (
                  <td class={classes[i]}>
                    <div>{cell === null ? <i>NULL</i> : <Datum text={cell} />}</div>
                  </td>
                ))}
                <td class="rest" />
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      <footer>{extent(rows.length, "row", more)}</footer>
    </>
  );
}

export interface Lines {
  lines: string[];
  more: boolean;
}

export function Listing({ lines, more, noun = "line" }: Lines & { noun?: string }): VNode {
  return (
    <>
      <Scroller label="Lines">
        <ol class="lines">
          {lines.map((line) => (
            <li>
              <Datum text={line} />
            </li>
          ))}
        </ol>
      </Scroller>
      <footer>{extent(lines.length, noun, more)}</footer>
    </>
  );
}
