import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../http";
import { useAction } from "../loading";
import { go, href } from "../route";
import {
  addressOf,
  type Complaints,
  type Connector,
  type Link,
  messagesOf,
  save,
  titleOf,
  UNSAVED,
  useDefinitions,
} from "../sqoop";
import { Delete } from "../ui/dialog";
import { Field, Select, submitting, TextInput } from "../ui/field";
import { FormFields, useFocusOnRefusal } from "../ui/forms";
import { Page } from "../ui/layout";
import { announce } from "../ui/news";
import { Failure, Loaded, Notice } from "../ui/states";

export function EditLink({ name }: { name?: string }): VNode {
  const loading = useDefinitions();
  const action = useAction();
  const old = loading.value?.links.find((link) => link.name === name);
  const address = addressOf("link", name ?? "");
  const toggle = (): Promise<void> =>
    call("PUT", `${address}/${old?.enabled ? "disable" : "enable"}`).then(loading.reload);
  const actions = old && (
    <>
      <Delete what={old.name} remove={() => call("DELETE", address).then(() => go("links"))}>
        Its stored password goes with it. Nothing changes at the place that it leads to.
      </Delete>
      <button onClick={() => action.run(toggle)}>{old.enabled ? "Disable" : "Enable"}</button>
    </>
  );
  return (
    <div class="stack slim">
      <Page
        under="links"
        title={name ?? "New link"}
        beside={old?.enabled === false && <span class="tag">Disabled</span>}
        actions={actions}
      >
        <Failure error={action.error} />
        <Loaded from={loading}>
          {({ connectors }) =>
            name !== undefined && !old ? (
              <Failure error="There is no such link. It may have been renamed or deleted." />
            ) : (
              <LinkForm old={old} connectors={connectors} />
            )
          }
        </Loaded>
      </Page>
    </div>
  );
}

function blank(connector?: Connector): Pick<Link, "connector-name" | "link-config-values"> {
  return {
    "connector-name": connector?.name ?? "",
    "link-config-values": connector?.["link-config"] ?? { configs: [] },
  };
}

function LinkForm({ old, connectors }: { old?: Link; connectors: Connector[] }): VNode {
  const [draft, setDraft] = useState<Link>(old ?? { ...UNSAVED, ...blank(connectors[0]) });
  const [complaints, setComplaints] = useState<Complaints[]>([]);
  const [works, setWorks] = useState(false);
  const action = useAction();
  useFocusOnRefusal(complaints);
  const link = { ...draft, enabled: old?.enabled ?? true };
  const named = (name: string): Connector | undefined =>
    connectors.find((one) => one.name === name);
  const change = (part: Partial<Link>): void => {
    setDraft({ ...link, ...part });
    setWorks(false);
  };
  const submit = async (): Promise<void> => {
    const all = await save("link", link, old?.name);
    setComplaints(all);
    if (messagesOf("ERROR", all).length > 0) return;
    announce(`Saved ${link.name}.`, messagesOf("WARNING", all));
    go("links");
  };
  const test = async (): Promise<void> => {
    setWorks(false);
    const options = { query: { old: old?.name }, body: { links: [link] } };
    await call("POST", "api/link/test", options);
    setWorks(true);
  };
  return (
    <form class="card" onSubmit={submitting(() => action.run(submit))}>
      <div class="padded sections">
        <div class="fields">
          <Field label="Name" required>
            {(ties) => (
              <TextInput
                {...ties}
                required
                value={link.name}
                onValue={(name) => change({ name })}
              />
            )}
          </Field>
          <Field label="Connector">
            {(ties) => (
              <Select
                {...ties}
                disabled={old !== undefined}
                value={link["connector-name"]}
                onValue={(name) => {
                  change(blank(named(name)));
                  setComplaints([]);
                }}
                options={connectors.map((one) => [one.name, titleOf(one)])}
              />
            )}
          </Field>
        </div>
        <FormFields
          key={link["connector-name"]}
          forms={link["link-config-values"]}
          resources={named(link["connector-name"])?.["all-config-resources"] ?? {}}
          complaints={complaints[0]}
          keepsSecrets={old !== undefined}
          onChange={(forms) => change({ "link-config-values": forms })}
        />
      </div>
      <footer class="pinned">
        <Failure error={action.error} />
        {works && <Notice tone="good">The connection works.</Notice>}
        <button type="button" aria-disabled={action.busy} onClick={() => action.run(test)}>
          Test connection
        </button>
        {action.busy && <span class="spinner" role="status" aria-label="Connecting" />}
        <div class="actions">
          <a class="button" href={href("links")}>
            Cancel
          </a>
          <button class="primary" aria-disabled={action.busy}>
            Save link
          </button>
        </div>
      </footer>
    </form>
  );
}
