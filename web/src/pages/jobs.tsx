import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useAction, useGet } from "../loading";
import { href } from "../route";
import { Search } from "../ui/field";
import { Icon } from "../ui/icon";
import { type AnyJob, StartOrStop } from "../ui/jobs";
import { Card, List, Page } from "../ui/layout";
import { JOB_KINDS, Meter, pauseFor, Status } from "../ui/runs";
import { Empty, Failure, Loaded } from "../ui/states";
import { counted, fromNow, moment } from "../words";

export function Jobs(): VNode {
  const loading = useGet<AnyJob[]>(
    "api/jobs",
    {},
    { again: (jobs) => pauseFor(jobs?.map((job) => job.last_run)) },
  );
  const action = useAction();
  const [filter, setFilter] = useState("");
  const create = (
    <a class="button primary" href={href("edit-job")}>
      <Icon name="plus" /> New job
    </a>
  );
  const list = (jobs: AnyJob[]): VNode => {
    const matches = jobs.filter(({ name, summary }) =>
      `${name} ${summary}`.toLowerCase().includes(filter.toLowerCase()),
    );
    return (
      <>
        <header>
          <Search label="Filter jobs" value={filter} onValue={setFilter} />
        </header>
        <List name="jobs" headings={[["Job"], ["Schedule", "wide"], ["Last run"], [""]]}>
          {matches.map((job) => (
            <Row key={job.kind + job.name} job={job}>
              <StartOrStop job={job} look="small" action={action} onDone={loading.reload} />
            </Row>
          ))}
        </List>
        <footer>{counted(matches.length, "job")}</footer>
      </>
    );
  };
  return (
    <Page title="Jobs" actions={create}>
      <Failure error={action.error} />
      <Loaded from={loading}>
        {(jobs) => (
          <Card>
            {jobs.length > 0 ? (
              list(jobs)
            ) : (
              <Empty icon="jobs" title="No jobs yet">
                A job copies rows from one <a href={href("links")}>link</a> to another. Those saved
                with <code>ladle job --create</code> are listed here too.
              </Empty>
            )}
          </Card>
        )}
      </Loaded>
    </Page>
  );
}

function Row({ job, children }: { job: AnyJob; children: VNode }): VNode {
  const { kind, name, schedule, last_run: run } = job;
  return (
    <tr>
      <td>
        <a class="name" href={href("job", { kind, name })}>
          {name}
        </a>{" "}
        <span class="tag">{JOB_KINDS[kind]}</span>{" "}
        {!job.enabled && <span class="tag">Disabled</span>}
        <small class="clipped">{job.summary}</small>
      </td>
      <td class="wide">
        {schedule ? schedule.words : <span class="soft">None</span>}
        {schedule?.paused && <small>Paused</small>}
        {schedule?.next && (
          <small title={moment(schedule.next)}>Next {fromNow(schedule.next)}</small>
        )}
      </td>
      <td class="tight">
        {run ? (
          <a href={href("run", { id: run.id })}>
            <Status run={run} />
          </a>
        ) : (
          <span class="soft">Never</span>
        )}
        {run?.outcome === "running" ? (
          <Meter run={run} />
        ) : (
          run && <small>{fromNow(run.started)}</small>
        )}
      </td>
      <td class="number">{children}</td>
    </tr>
  );
}
