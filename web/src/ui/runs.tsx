// A run, as every page shows it.
import type { VNode } from "preact";
import { call } from "../http";
import { href } from "../route";
import { count, duration, fromNow, moment, roughly } from "../words";
import { Chart } from "./chart";
import { List } from "./layout";

export const OUTCOMES = {
  queued: ["Queued", "idle"],
  running: ["Running", "live"],
  succeeded: ["Succeeded", "good"],
  failed: ["Failed", "bad"],
  interrupted: ["Stopped", "warn"],
  killed: ["Killed", "bad"],
} as const;

export const JOB_KINDS = { sqoop2: "Sqoop 2", saved: "Sqoop 1" };

export type Outcome = keyof typeof OUTCOMES;
export type JobKind = keyof typeof JOB_KINDS;

export interface Run {
  id: number;
  job: string;
  kind?: JobKind;
  tool: string;
  source: string;
  target: string;
  started_by: string;
  started_from: string;
  started: number;
  millis?: number;
  outcome: Outcome;
  stopping: boolean;
  /** What was published; or while it runs, what has been read. */
  rows?: number;
  rows_expected?: number;
  bytes?: number;
  fraction?: number;
  cause: string;
}

export interface RunPage {
  runs: Run[];
  more: boolean;
}

export function isLive(run?: Run): boolean {
  return run?.outcome === "running" || run?.outcome === "queued";
}

/** How long to wait before looking at these runs again. */
export function pauseFor(runs: (Run | undefined)[] = []): number {
  return runs.some(isLive) ? 700 : 2500;
}

export function rateOf({ rows, millis }: Run): number {
  return rows && millis ? (1000 * rows) / millis : 0;
}

export function stop(run: Run): Promise<unknown> {
  return call("POST", `api/runs/${run.id}/stop`);
}

export function Status({ run }: { run: Run }): VNode {
  const [words, tone] = OUTCOMES[run.outcome];
  return <span class={`status ${tone}`}>{run.stopping ? "Stopping" : words}</span>;
}

export function Meter({ run }: { run: Run }): VNode | null {
  if (run.outcome !== "running") return null;
  const percent = run.fraction === undefined ? undefined : Math.floor(100 * run.fraction);
  return (
    <div class="meter" role="progressbar" aria-label="Progress" aria-valuenow={percent}>
      <div style={percent === undefined ? {} : { width: `${percent}%` }} />
    </div>
  );
}

export function RunChart({ runs }: { runs: Run[] }): VNode | null {
  const [newest, oldest] = [runs[0], runs.at(-1)];
  if (!newest || !oldest || !runs.some(rateOf)) return null;
  const points = runs.toReversed().map((run) => ({
    label: `#${run.id} ${run.job || run.tool}`,
    rate: rateOf(run),
    failed: OUTCOMES[run.outcome][1] === "bad",
    address: href("run", { id: run.id }),
  }));
  return (
    <Chart
      title="Throughput of each run listed"
      shape="bars"
      points={points}
      ends={[`#${oldest.id}`, `#${newest.id}`]}
    />
  );
}

export function RunList({ runs }: { runs: Run[] }): VNode {
  return (
    <List
      name="runs"
      headings={[
        ["Run"],
        ["Status"],
        ["Rows", "number wide"],
        ["Rows/s", "number wider"],
        ["Took", "number wide"],
        ["Started", "number wide"],
      ]}
    >
      {runs.map((run) => (
        <tr key={run.id}>
          <td>
            <a class="name" href={href("run", { id: run.id })}>
              {run.job || run.tool} <span class="id">#{run.id}</span>
            </a>{" "}
            {run.kind && <span class="tag">{JOB_KINDS[run.kind]}</span>}
            {run.cause && run.outcome !== "interrupted" ? (
              <span class="clipped cause">{run.cause}</span>
            ) : (
              <small class="clipped">{[run.source, run.target].filter(Boolean).join(" → ")}</small>
            )}
          </td>
          <td class="tight">
            <Status run={run} />
            <Meter run={run} />
            <small class="narrow">{fromNow(run.started)}</small>
          </td>
          <td class="number wide">{run.rows !== undefined && count(run.rows)}</td>
          <td class="number wider soft">{rateOf(run) > 0 && roughly(rateOf(run))}</td>
          <td class="number wide soft">{run.millis !== undefined && duration(run.millis)}</td>
          <td class="number wide soft" title={moment(run.started)}>
            {fromNow(run.started)}
          </td>
        </tr>
      ))}
    </List>
  );
}
