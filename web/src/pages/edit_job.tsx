import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../loading";
import { go, href } from "../route";
import {
  type Complaints,
  type Definitions,
  type Input,
  JDBC_CONNECTOR,
  type Job,
  messagesOf,
  save,
  textOf,
  UNSAVED,
  useDefinitions,
} from "../sqoop";
import { Field, Select, submitting, TextInput } from "../ui/field";
import { FormFields, useFocusOnRefusal } from "../ui/forms";
import { Card, Page } from "../ui/layout";
import { announce } from "../ui/news";
import { Empty, Failure, Loaded } from "../ui/states";
import { Picker, PreviewButton } from "./pickers";

export function EditJob({ name }: { name?: string }): VNode {
  const body = (definitions: Definitions): VNode => {
    const old = definitions.jobs.find((job) => job.name === name);
    if (name !== undefined && !old) {
      return <Failure error="There is no such job. It may have been renamed or deleted." />;
    }
    if (definitions.links.length > 0) return <JobForm old={old} definitions={definitions} />;
    const action = (
      <a class="button primary" href={href("edit-link")}>
        New link
      </a>
    );
    return (
      <Card>
        <Empty icon="links" title="A job needs links" action={action}>
          Make one for the place that the rows come from, and one for where they go.
        </Empty>
      </Card>
    );
  };
  return (
    <Page under="jobs" title={name ?? "New job"}>
      <Loaded from={useDefinitions()}>{body}</Loaded>
    </Page>
  );
}

function blank({ driver }: Definitions): Job {
  return {
    ...UNSAVED,
    "from-link-name": "",
    "to-link-name": "",
    "from-connector-name": "",
    "to-connector-name": "",
    "from-config-values": { configs: [] },
    "to-config-values": { configs: [] },
    "driver-config-values": driver["job-config"],
  };
}

function JobForm({ old, definitions }: { old?: Job; definitions: Definitions }): VNode {
  const [job, setJob] = useState(old ?? blank(definitions));
  const [complaints, setComplaints] = useState<Complaints[]>([]);
  const action = useAction();
  useFocusOnRefusal(complaints);
  const change = (part: Partial<Job>): void => setJob({ ...job, ...part });
  const submit = async (): Promise<void> => {
    const all = await save("job", job, old?.name);
    setComplaints(all);
    if (messagesOf("ERROR", all).length > 0) return;
    announce(`Saved ${job.name}.`, messagesOf("WARNING", all));
    go("job", { kind: "sqoop2", name: job.name });
  };
  const shared = { job, change, definitions };
  return (
    <form class="stack" onSubmit={submitting(() => action.run(submit))}>
      <div class="card padded fields">
        <Field label="Name" required>
          {(ties) => (
            <TextInput {...ties} required value={job.name} onValue={(name) => change({ name })} />
          )}
        </Field>
      </div>
      <div class="halves">
        <Side end="from" complaints={complaints[0]} {...shared} />
        <Side end="to" complaints={complaints[1]} {...shared} />
      </div>
      <Card title="Execution">
        <div class="padded halves">
          <FormFields
            forms={job["driver-config-values"]}
            resources={definitions.driver["all-config-resources"]}
            complaints={complaints[2]}
            onChange={(forms) => change({ "driver-config-values": forms })}
          />
        </div>
      </Card>
      <footer class="pinned">
        <Failure error={action.error} />
        <div class="actions">
          <a
            class="button"
            href={old ? href("job", { kind: "sqoop2", name: old.name }) : href("jobs")}
          >
            Cancel
          </a>
          <button class="primary" aria-disabled={action.busy}>
            Save job
          </button>
        </div>
      </footer>
    </form>
  );
}

function Side(props: {
  end: "from" | "to";
  job: Job;
  change: (part: Partial<Job>) => void;
  definitions: Definitions;
  complaints?: Complaints;
}): VNode {
  const { end, job, change, definitions } = props;
  const direction = end === "from" ? "FROM" : "TO";
  const [link, forms] = [job[`${end}-link-name`], job[`${end}-config-values`]];
  const choices = definitions.links.flatMap(({ name, "connector-name": its }) => {
    const connector = definitions.connectors.find((one) => one.name === its);
    return connector?.["job-config"][direction] ? [{ name, connector }] : [];
  });
  const connector = choices.find(({ name }) => name === link)?.connector;
  const choose = (name: string): void => {
    const other = choices.find((choice) => choice.name === name)?.connector;
    const fresh = other?.["job-config"][direction] ?? { configs: [] };
    change({
      [`${end}-link-name`]: name,
      [`${end}-connector-name`]: other?.name ?? "",
      [`${end}-config-values`]: other === connector ? forms : fresh,
    });
  };
  const picker = ({ name }: Input, set: (value: string) => void): VNode | undefined => {
    const shared = { link, onPick: (picked: string) => set(encodeURIComponent(picked)) };
    if (name.endsWith(".schemaName")) return <Picker of="schemas" schema="" {...shared} />;
    if (!name.endsWith(".tableName")) return undefined;
    return <Picker of="tables" schema={textOf(forms, "schemaName")} {...shared} />;
  };
  return (
    <Card
      title={end === "from" ? "From" : "To"}
      aside={end === "from" && connector && <PreviewButton job={job} />}
    >
      <div class="padded sections">
        <Field label="Link" required>
          {(ties) => (
            <Select
              {...ties}
              required
              value={link}
              onValue={choose}
              options={[
                ["", "Choose a link"],
                ...choices.map(({ name }): [string, string] => [name, name]),
              ]}
            />
          )}
        </Field>
        <FormFields
          key={connector?.name}
          forms={forms}
          resources={connector?.["all-config-resources"] ?? {}}
          complaints={props.complaints}
          onChange={(changed) => change({ [`${end}-config-values`]: changed })}
          helperFor={connector?.name === JDBC_CONNECTOR ? picker : undefined}
        />
      </div>
    </Card>
  );
}
