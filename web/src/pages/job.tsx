import type { VNode } from "preact";
import { call } from "../http";
import { useAction, useGet } from "../loading";
import { go, href } from "../route";
import { addressOf, type Definitions, useDefinitions } from "../sqoop";
import { Delete, DialogButton } from "../ui/dialog";
import { factsOf } from "../ui/forms";
import { type AnyJob, StartOrStop } from "../ui/jobs";
import { Card, type Fact, Facts, Page } from "../ui/layout";
import { JOB_KINDS, pauseFor, RunList, type RunPage } from "../ui/runs";
import { Empty, Failure, Loaded } from "../ui/states";
import { counted, duration, fromNow, longMoment } from "../words";
import { ScheduleForm } from "./schedule";

interface Details extends AnyJob, RunPage {
  /** Of a saved Sqoop 1 job. */
  saved?: { tool: string; flags: Record<string, string>; last_value?: string };
}

export function JobPage({ kind, name = "" }: { kind?: string; name?: string }): VNode {
  const loading = useGet<Details>(
    "api/job",
    { kind, name },
    { again: (job) => job && pauseFor(job.runs) },
  );
  const action = useAction();
  const job = loading.value;
  const address = addressOf("job", name);
  const toggle = (): Promise<void> =>
    call("PUT", `${address}/${job?.enabled ? "disable" : "enable"}`).then(loading.reload);
  const changes = job?.kind === "sqoop2" && (
    <>
      <Delete what={name} remove={() => call("DELETE", address).then(() => go("jobs"))}>
        Its schedule goes with it. The data that it has written stays.
      </Delete>
      <button onClick={() => action.run(toggle)}>{job.enabled ? "Disable" : "Enable"}</button>
      <a class="button" href={href("edit-job", { name })}>
        Edit
      </a>
    </>
  );
  return (
    <Page
      under="jobs"
      title={name}
      beside={job && <span class="tag">{job.enabled ? JOB_KINDS[job.kind] : "Disabled"}</span>}
      actions={
        <>
          {changes}
          {job && <StartOrStop job={job} look="primary" action={action} onDone={loading.reload} />}
        </>
      }
    >
      <Failure error={action.error} />
      <Loaded from={loading}>
        {(details) => (
          <>
            {details.saved ? <SavedDefinition {...details.saved} /> : <Definition job={details} />}
            <ScheduleCard job={details} onChange={loading.reload} />
            <Card
              title="Latest runs"
              aside={details.more && <a href={href("runs", { kind, job: name })}>All its runs</a>}
            >
              {details.runs.length > 0 ? (
                <RunList runs={details.runs} />
              ) : (
                <Empty icon="runs" title="This job has not run yet" />
              )}
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function SavedDefinition({ tool, flags, last_value }: NonNullable<Details["saved"]>): VNode {
  const facts = Object.entries(flags).map(([flag, value]): Fact => [`--${flag}`, value || "Yes"]);
  return (
    <Card title="Definition" aside="Saved with ladle job --create">
      <Facts facts={[["Tool", tool], ...facts, ["Last value", last_value]]} />
    </Card>
  );
}

function Definition({ job: { name, last_run } }: { job: AnyJob }): VNode {
  // A run may move the last value.
  const loading = useDefinitions(last_run?.outcome === "succeeded" ? last_run.id : undefined);
  const side = ({ jobs, connectors }: Definitions, end: "from" | "to"): VNode | undefined => {
    const job = jobs.find((one) => one.name === name);
    const connector = connectors.find((one) => one.name === job?.[`${end}-connector-name`]);
    if (!job || !connector) return undefined;
    const link = job[`${end}-link-name`];
    return (
      <Card title={end === "from" ? "From" : "To"}>
        <Facts
          facts={[
            ["Link", <a href={href("edit-link", { name: link })}>{link}</a>],
            ...factsOf(job[`${end}-config-values`], connector["all-config-resources"], link),
          ]}
        />
      </Card>
    );
  };
  return (
    <Loaded from={loading}>
      {(definitions) => (
        <div class="halves">
          {side(definitions, "from")}
          {side(definitions, "to")}
        </div>
      )}
    </Loaded>
  );
}

function ScheduleCard({ job, onChange }: { job: AnyJob; onChange: () => void }): VNode {
  const { schedule } = job;
  const when = (time?: number): string | undefined =>
    time ? `${longMoment(time, schedule?.zone)} (${fromNow(time)})` : undefined;
  const next = job.enabled ? when : (): string => "Not while the job is disabled";
  const edit = (
    <DialogButton
      look="small"
      label={schedule ? "Change schedule" : "Add a schedule"}
      title={`Schedule ${job.name}`}
    >
      {(close) => <ScheduleForm job={job} onChange={onChange} close={close} />}
    </DialogButton>
  );
  return (
    <Card title="Schedule" aside={edit}>
      {schedule ? (
        <Facts
          facts={[
            ["Runs", `${schedule.words}, in ${schedule.zone}`],
            ["Next", schedule.paused ? "Paused" : next(schedule.next)],
            ["Retry", when(schedule.retry)],
            [
              "If it fails",
              schedule.retries > 0
                ? `Up to ${counted(schedule.retries, "retry", "retries")}, after ${duration(1000 * schedule.retry_delay_seconds)}`
                : "No retry",
            ],
            ["Missed times", schedule.catches_up ? "One run makes up for them" : "Skipped"],
          ]}
        />
      ) : (
        <p class="padded soft">It runs only when someone starts it.</p>
      )}
    </Card>
  );
}
