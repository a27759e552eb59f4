import type { VNode } from "preact";
import { href } from "../route";
import { type Definitions, HDFS_CONNECTOR, textOf, titleOf, useDefinitions } from "../sqoop";
import { Icon } from "../ui/icon";
import { Card, List, Page } from "../ui/layout";
import { Empty, Loaded } from "../ui/states";
import { counted, fromNow, moment } from "../words";

export function Links(): VNode {
  const create = (
    <a class="button primary" href={href("edit-link")}>
      <Icon name="plus" /> New link
    </a>
  );
  return (
    <Page title="Links" actions={create}>
      <Loaded from={useDefinitions()}>
        {(definitions) => (
          <Card>
            {definitions.links.length > 0 ? (
              <LinkList {...definitions} />
            ) : (
              <Empty icon="links" title="No links yet">
                A link says how to reach a database or a file system. Define it once, and any job
                can use it.
              </Empty>
            )}
          </Card>
        )}
      </Loaded>
    </Page>
  );
}

function LinkList({ links, connectors, jobs }: Definitions): VNode {
  return (
    <List
      name="links"
      headings={[["Link"], ["Connector", "wide"], ["Used by", "wide"], ["Changed", "number wide"]]}
    >
      {links.map((link) => {
        const { name, "link-config-values": values, "connector-name": connector } = link;
        const users = jobs.filter((job) =>
          [job["from-link-name"], job["to-link-name"]].includes(name),
        );
        const unsaid = connector === HDFS_CONNECTOR && "The default file system";
        return (
          <tr key={name}>
            <td>
              <a class="name" href={href("edit-link", { name })}>
                {name}
              </a>{" "}
              {!link.enabled && <span class="tag">Disabled</span>}
              <small class="clipped">
                {textOf(values, "connectionString") || textOf(values, "uri") || unsaid}
              </small>
            </td>
            <td class="wide tight soft">
              {titleOf(connectors.find((one) => one.name === connector))}
            </td>
            <td class="wide tight soft">{counted(users.length, "job")}</td>
            <td class="number wide soft" title={moment(link["update-date"])}>
              {fromNow(link["update-date"])}
            </td>
          </tr>
        );
      })}
    </List>
  );
}
