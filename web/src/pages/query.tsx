import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../http";
import { useAction } from "../loading";
import { replace } from "../route";
import { submitting } from "../ui/field";
import { Grid, type Rows } from "../ui/grid";
import { Icon } from "../ui/icon";
import { Card, Page } from "../ui/layout";
import { Empty, Failure, Notice, Waiting } from "../ui/states";
import { count, duration } from "../words";
import { DatabaseChoice } from "./tables";

interface Done {
  text: string;
  millis: number;
  reports: string[];
  warnings: string[];
  result?: Rows;
}

interface Outcome {
  statements: Done[];
  /** Of the statement after those. */
  failure?: string;
  cancelled?: boolean;
}

const DRAFT_KEY = "ladle.query";

export function Query(props: { database?: string; text?: string; rowLimit: number }): VNode {
  const { database = "default" } = props;
  const [text, setText] = useState(() => props.text ?? sessionStorage.getItem(DRAFT_KEY) ?? "");
  const [outcome, setOutcome] = useState<Outcome>();
  const [ended, setEnded] = useState(0);
  const action = useAction();
  const running = useRef<string>(undefined);
  const editor = useRef<HTMLTextAreaElement>(null);

  const run = (): void =>
    action.run(async () => {
      const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
      running.current = id;
      setOutcome(undefined);
      const answer = call<Outcome>("POST", "api/hive/query", {
        query: { id, database },
        body: { text },
      });
      setOutcome(await answer.finally(() => (running.current = undefined)));
      setEnded(ended + 1);
    });
  // The query's own call tells how it ended, or that the server has gone.
  const cancel = (): void => {
    const id = running.current;
    if (id) call("POST", "api/hive/cancel", { query: { id } }).catch(() => {});
  };
  useEffect(() => sessionStorage.setItem(DRAFT_KEY, text), [text]);
  useEffect(() => {
    editor.current?.focus();
    return cancel;
  }, []);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submitting(run)(event);
    if (event.key === "Escape") cancel();
  };
  return (
    <Page title="Query">
      <form class="card editor" onSubmit={submitting(run)} onKeyDown={onKeyDown}>
        <textarea
          ref={editor}
          aria-label="HiveQL"
          placeholder="SELECT * FROM orders LIMIT 10;"
          spellcheck={false}
          autocapitalize="off"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <footer>
          <DatabaseChoice
            version={ended}
            value={database}
            onValue={(name) => replace("query", { database: name })}
          />
          <span class="hint">Shows up to {count(props.rowLimit)} rows of each result.</span>
          <div class="actions">
            {action.busy && (
              <button type="button" onClick={cancel}>
                <Icon name="stop" /> Cancel
              </button>
            )}
            <button class="primary" aria-disabled={action.busy}>
              <Icon name="play" /> Run
            </button>
          </div>
        </footer>
      </form>
      <Failure error={action.error} />
      {action.busy ? (
        <Waiting>Running</Waiting>
      ) : outcome ? (
        <Results {...outcome} />
      ) : (
        <Empty icon="query" title="Results appear here">
          Separate statements with semicolons. <kbd>Ctrl</kbd> <kbd>Enter</kbd> runs them, and{" "}
          <kbd>Esc</kbd> cancels.
        </Empty>
      )}
    </Page>
  );
}

function Results({ statements, failure, cancelled }: Outcome): VNode {
  return (
    <>
      <Failure error={failure} />
      {cancelled && (
        <Notice tone="warn">Cancelled. The statement that was running changed nothing.</Notice>
      )}
      {statements.map(({ text, millis, reports, warnings, result }) => (
        <Card>
          <header>
            <code class="statement">{text}</code>
            <span class="aside">Done in {duration(millis)}</span>
          </header>
          {warnings.map((warning) => (
            <Notice tone="warn">{warning}</Notice>
          ))}
          {reports.length > 0 && <pre class="padded soft">{reports.join("\n")}</pre>}
          {result && <Grid {...result} />}
        </Card>
      ))}
    </>
  );
}
