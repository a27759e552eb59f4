// A job of either kind, as the list and its own page show it.
import type { VNode } from "preact";
import { call } from "../http";
import type { Action } from "../loading";
import { addressOf } from "../sqoop";
import { Icon } from "./icon";
import { isLive, type JobKind, type Run, stop } from "./runs";

export interface Schedule {
  cron: string;
  zone: string;
  retries: number;
  retry_delay_seconds: number;
  catches_up: boolean;
  paused: boolean;
}

export interface AnyJob {
  kind: JobKind;
  name: string;
  enabled: boolean;
  summary: string;
  last_run?: Run;
  schedule?: Schedule & { words: string; next?: number; retry?: number };
}

function start({ kind, name }: AnyJob): Promise<unknown> {
  if (kind === "sqoop2") return call("PUT", `${addressOf("job", name)}/start`);
  return call("POST", "api/job/start", { query: { kind, name } });
}

export function StartOrStop(props: {
  job: AnyJob;
  look: "small" | "primary";
  action: Action;
  onDone: () => void;
}): VNode {
  const { job, action } = props;
  const live = isLive(job.last_run) ? job.last_run : undefined;
  const word = live ? "Stop" : "Start";
  return (
    <button
      class={props.look}
      aria-label={`${word} ${job.name}`}
      disabled={!live && !job.enabled}
      aria-disabled={action.busy}
      onClick={() => action.run(() => (live ? stop(live) : start(job)).finally(props.onDone))}
    >
      <Icon name={live ? "stop" : "play"} /> {word}
    </button>
  );
}
