import type { ComponentChildren, VNode } from "preact";
import { useAction, useGet } from "../loading";
import { href } from "../route";
import { Chart, type Point } from "../ui/chart";
import { Icon } from "../ui/icon";
import { Card, Facts, Page, Scroller } from "../ui/layout";
import { isLive, JOB_KINDS, Meter, rateOf, type Run, Status, stop } from "../ui/runs";
import { Failure, Loaded, Notice } from "../ui/states";
import { count, duration, fromNow, moment, roughly, size } from "../words";

interface Details extends Run {
  /** What its job is called now, if that still exists. */
  job_now?: string;
  /** Milliseconds since the start, and the rows read by then. */
  samples: [number, number][];
  log: string;
}

const ORIGINS: Record<string, string> = {
  command: "on the command line",
  server: "through the server",
  schedule: "by a schedule",
};

export function RunPage({ id = "" }: { id?: string }): VNode {
  const loading = useGet<Details>(
    `api/runs/${encodeURIComponent(id)}`,
    {},
    // The log comes a moment after the outcome.
    { again: (run) => (isLive(run) ? 500 : run && 3000) },
  );
  const action = useAction();
  const run = loading.value;
  return (
    <Page
      under="runs"
      title={run ? `${run.job || run.tool} #${run.id}` : `#${id}`}
      beside={<span role="status">{run && <Status run={run} />}</span>}
      actions={
        run &&
        isLive(run) && (
          <button onClick={() => action.run(() => stop(run).then(loading.reload))}>
            <Icon name="stop" /> {run.stopping ? "Stop at once" : "Stop"}
          </button>
        )
      }
    >
      <Failure error={action.error} />
      <Loaded from={loading}>{(details) => <Report run={details} />}</Loaded>
    </Page>
  );
}

function ratesOf(samples: Details["samples"]): Point[] {
  return samples.flatMap(([millis, rows], i) => {
    const [since, before] = samples[i - 1] ?? [0, 0];
    // Rows arrive in batches, so a short stretch says nothing.
    if (millis - since < 200) return [];
    const rate = (1000 * Math.max(rows - before, 0)) / (millis - since);
    return [{ label: `After ${duration(millis)}`, rate }];
  });
}

function place(text: string, tool: string): ComponentChildren {
  // In the other tools, a bare path may be on another file system.
  const isBare = /^(import|export)$/.test(tool) && /^\/\S*$/.test(text);
  if (!isBare && !/^(ladle|hdfs|s?webhdfs|s3a?|file):\//.test(text)) return text;
  return <a href={href("files", { path: text })}>{text}</a>;
}

function Report({ run }: { run: Details }): VNode {
  const points = ratesOf(run.samples);
  const isRunning = run.outcome === "running";
  const expected = isRunning && run.rows_expected && ` of about ${count(run.rows_expected)}`;
  const job = run.kind && run.job_now !== undefined && (
    <>
      <a href={href("job", { kind: run.kind, name: run.job_now })}>{run.job_now}</a>{" "}
      <span class="tag">{JOB_KINDS[run.kind]}</span>
    </>
  );
  return (
    <>
      {run.cause && (
        <Notice tone={run.outcome === "interrupted" ? "warn" : "bad"}>{run.cause}</Notice>
      )}
      <Card>
        <Facts
          look="figures"
          facts={[
            [
              isRunning ? "Rows read" : "Rows written",
              <>
                {run.rows === undefined ? "–" : count(run.rows)}
                {expected && <small>{expected}</small>}
              </>,
            ],
            ["Size", !!run.bytes && size(run.bytes)],
            [isRunning ? "So far" : "Took", run.millis === undefined ? "–" : duration(run.millis)],
            ["Rows a second", rateOf(run) > 0 ? roughly(rateOf(run)) : "–"],
          ]}
        />
        <Meter run={run} />
        {points.length > 1 && (
          <Chart
            title="Throughput"
            shape="line"
            points={points}
            ends={["Start", duration(run.samples.at(-1)?.[0] ?? 0)]}
          />
        )}
      </Card>
      <Card title="Details">
        <Facts
          facts={[
            ["Job", job || run.job],
            ["Tool", run.tool],
            ["From", place(run.source, run.tool)],
            ["To", place(run.target, run.tool)],
            ["Started", `${moment(run.started)} (${fromNow(run.started)})`],
            ["By", [run.started_by, ORIGINS[run.started_from]].filter(Boolean).join(", ")],
          ]}
        />
      </Card>
      {run.log && (
        <Card title="Log">
          <Scroller label="Log">
            <pre class="padded">{run.log}</pre>
          </Scroller>
        </Card>
      )}
    </>
  );
}
