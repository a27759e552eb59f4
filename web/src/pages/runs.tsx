import type { VNode } from "preact";
import { useGet } from "../loading";
import { href, replace } from "../route";
import { Search, Select } from "../ui/field";
import { Card, Facts, Page, Pager } from "../ui/layout";
import { type Outcome, OUTCOMES, pauseFor, RunChart, RunList, type RunPage } from "../ui/runs";
import { Empty, Loaded } from "../ui/states";
import { count, counted } from "../words";

type Filter = { text?: string; outcome?: string; kind?: string; job?: string; before?: string };

type Answer = RunPage & { counts: Record<Outcome, number> };

export function Runs(filter: Filter): VNode {
  const loading = useGet<Answer>("api/runs", filter, {
    keeps: true,
    again: (answer) => pauseFor(answer?.runs),
  });
  return (
    <Page title={filter.job ? `Runs of ${filter.job}` : "Runs"}>
      <Loaded from={loading}>
        {(answer) =>
          Object.values(answer.counts).some(Boolean) ? (
            <History filter={filter} {...answer} />
          ) : (
            <NoRuns />
          )
        }
      </Loaded>
    </Page>
  );
}

function NoRuns(): VNode {
  const action = (
    <a class="button primary" href={href("jobs")}>
      Go to jobs
    </a>
  );
  return (
    <Card>
      <Empty icon="runs" title="Nothing has run yet" action={action}>
        Start a job here, or run <code>ladle import</code> in a terminal. Every run shows up on this
        page, with its progress.
      </Empty>
    </Card>
  );
}

function History({ filter, runs, more, counts }: Answer & { filter: Filter }): VNode {
  const narrow = (change: Filter): void =>
    replace("runs", { ...filter, before: undefined, ...change });
  const figure = (outcome: Outcome): [string, VNode] => [
    OUTCOMES[outcome][0],
    <a href={href("runs", { outcome })}>{count(counts[outcome])}</a>,
  ];
  const outcomes = Object.keys(OUTCOMES) as Outcome[];
  const clear = (
    <a class="button" href={href("runs")}>
      Show all runs
    </a>
  );
  return (
    <>
      <Card>
        <Facts
          look="figures"
          facts={outcomes.filter((one) => one !== "killed" || counts.killed > 0).map(figure)}
        />
        <RunChart runs={runs} />
      </Card>
      <Card>
        <header class="toolbar">
          <Search
            label="Search jobs, places and errors"
            value={filter.text ?? ""}
            onValue={(text) => narrow({ text })}
          />
          <Select
            aria-label="Status"
            value={filter.outcome ?? ""}
            onValue={(outcome) => narrow({ outcome })}
            options={[
              ["", "Any status"],
              ...outcomes.map((one): [string, string] => [one, OUTCOMES[one][0]]),
            ]}
          />
          <Select
            aria-label="Kind"
            value={filter.kind ?? ""}
            onValue={(kind) => narrow({ kind, job: undefined })}
            options={[
              ["", "Any kind"],
              ["sqoop2", "Sqoop 2 jobs"],
              ["saved", "Saved Sqoop 1 jobs"],
              ["none", "Other commands"],
            ]}
          />
        </header>
        {runs.length === 0 ? (
          <Empty icon="runs" title="No run matches" action={clear} />
        ) : (
          <>
            <RunList runs={runs} />
            <Pager
              steps={[
                ["Newest", !!filter.before && href("runs", { ...filter, before: undefined })],
                ["Older", more && href("runs", { ...filter, before: runs.at(-1)?.id })],
              ]}
            >
              {counted(runs.length, "run")}
              {more && ", and older ones"}
            </Pager>
          </>
        )}
      </Card>
    </>
  );
}
