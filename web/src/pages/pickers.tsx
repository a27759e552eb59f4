// Looks at a link's tables and rows, while a job's form is being filled.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../http";
import { useGet, useLoad } from "../loading";
import type { Job } from "../sqoop";
import { DialogButton } from "../ui/dialog";
import { TextInput } from "../ui/field";
import { Grid, type Rows } from "../ui/grid";
import { Icon } from "../ui/icon";
import { Card } from "../ui/layout";
import { Empty, Loaded } from "../ui/states";
import { capitalised } from "../words";

const MOST_LISTED = 500;

interface Choice {
  of: "schemas" | "tables";
  link: string;
  schema: string;
  onPick: (name: string) => void;
}

export function Picker(choice: Choice): VNode {
  const title = `${capitalised(choice.of)} of ${choice.schema || choice.link}`;
  return (
    <DialogButton label="Browse" name={`Browse ${choice.of}`} title={title}>
      {(close) => <Names {...choice} close={close} />}
    </DialogButton>
  );
}

function Names({ of, link, schema, onPick, close }: Choice & { close: () => void }): VNode {
  const names = useGet<string[]>(`api/link/${of}`, { link, schema });
  const [filter, setFilter] = useState("");
  const matches = (names.value ?? [])
    .filter((name) => name.toLowerCase().includes(filter.toLowerCase()))
    .slice(0, MOST_LISTED);
  const icon = of === "tables" ? "table" : "folder";
  const pick = (name?: string): void => {
    if (name === undefined) return;
    onPick(name);
    close();
  };
  // Enter would send the job's form, which the dialog is in.
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    pick(matches[0]);
  };
  return (
    <>
      <div class="row" onKeyDown={onKeyDown}>
        <TextInput
          aria-label={`Filter ${of}`}
          placeholder={`Filter ${of}`}
          value={filter}
          onValue={setFilter}
        />
      </div>
      <Loaded from={names}>
        {() => (
          <div class="choices">
            {matches.map((name) => (
              <button key={name} type="button" onClick={() => pick(name)}>
                <Icon name={icon} /> {name}
              </button>
            ))}
            {matches.length === MOST_LISTED && <p class="padded soft">Filter to see the rest.</p>}
            {matches.length === 0 && (
              <Empty icon={icon} title={`No ${of} found`}>
                Check the filter, and what the link's user may see.
              </Empty>
            )}
          </div>
        )}
      </Loaded>
    </>
  );
}

export function PreviewButton({ job }: { job: Job }): VNode {
  return (
    <DialogButton
      label="Preview"
      look="small"
      title={`First rows from ${job["from-link-name"]}`}
      broad
    >
      {() => <Preview job={job} />}
    </DialogButton>
  );
}

function Preview({ job }: { job: Job }): VNode {
  const sample = useLoad("preview", (signal) =>
    call<Rows>("POST", "api/link/preview", { body: { jobs: [job] }, signal }),
  );
  return (
    <Loaded from={sample}>
      {(contents) => (
        <Card>
          <Grid {...contents} />
        </Card>
      )}
    </Loaded>
  );
}
