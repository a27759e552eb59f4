// The Hive catalog.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useGet } from "../loading";
import { go, href } from "../route";
import { Search, Select } from "../ui/field";
import { Listing } from "../ui/grid";
import { Icon } from "../ui/icon";
import { Card, type Fact, Facts, List, Page } from "../ui/layout";
import { Empty, Loaded } from "../ui/states";
import { count, counted, moment } from "../words";

interface Column {
  name: string;
  type: string;
  comment: string;
}

interface Table {
  kind: string;
  columns: Column[];
  partition_keys: Column[];
  location: string;
  serde: string;
  owner: string;
  created: number;
  properties: Record<string, string>;
  view?: string;
  /** The first of them. */
  partitions: string[];
  partition_count: number;
}

const MOST_LISTED = 500;

/** Lists them again when `version` changes. */
export function DatabaseChoice({
  version,
  ...props
}: {
  value: string;
  onValue: (name: string) => void;
  version?: number;
}): VNode {
  const names = useGet<string[]>("api/hive/databases", { version }, { keeps: true }).value ?? [];
  const all = names.includes(props.value) ? names : [props.value, ...names];
  return <Select aria-label="Database" {...props} options={all.map((name) => [name, name])} />;
}

export function Tables(where: { database?: string; table?: string }): VNode {
  const { database = "default", table } = where;
  const tables = useGet<string[]>("api/hive/tables", { database });
  const [filter, setFilter] = useState("");
  return (
    <Page title="Hive tables">
      <div class="toolbar">
        <DatabaseChoice value={database} onValue={(name) => go("tables", { database: name })} />
        <Search label="Filter tables" value={filter} onValue={setFilter} />
      </div>
      <Loaded from={tables}>
        {(names) => {
          if (names.length === 0) return <NoTables database={database} />;
          const matches = names.filter((name) => name.includes(filter.toLowerCase()));
          const chosen = table ?? names[0] ?? "";
          return (
            <div class="split">
              <Card>
                <nav class="choices" aria-label="Tables">
                  {matches.slice(0, MOST_LISTED).map((name) => (
                    <a
                      key={name}
                      href={href("tables", { database, table: name })}
                      aria-current={name === chosen ? "page" : undefined}
                    >
                      <Icon name="table" />
                      {name}
                    </a>
                  ))}
                </nav>
                <footer>
                  {matches.length > MOST_LISTED && `The first ${MOST_LISTED} of `}
                  {counted(matches.length, "table")}
                </footer>
              </Card>
              <div class="stack">
                <Details database={database} name={chosen} />
              </div>
            </div>
          );
        }}
      </Loaded>
    </Page>
  );
}

function NoTables({ database }: { database: string }): VNode {
  const action = (
    <a class="button" href={href("query", { database })}>
      Write a statement
    </a>
  );
  return (
    <Card>
      <Empty icon="table" title={`${database} has no tables`} action={action}>
        Make one with <code>CREATE TABLE</code>, or with <code>ladle import --hive-import</code>.
      </Empty>
    </Card>
  );
}

function Details({ database, name }: { database: string; name: string }): VNode {
  const loading = useGet<Table>("api/hive/table", { database, table: name });
  const text = `SELECT * FROM \`${name.replaceAll("`", "``")}\` LIMIT 100`;
  const query = (
    <a class="button small" href={href("query", { database, text })}>
      <Icon name="query" /> Query
    </a>
  );
  return (
    <Loaded from={loading}>
      {(table) => (
        <>
          <Card title={`${database}.${name}`} aside={query}>
            <List name="columns" headings={[["Column"], ["Type"], ["Comment", "wide"]]}>
              {[...table.columns, ...table.partition_keys].map((column, i) => (
                <tr key={column.name}>
                  <td>
                    {column.name}{" "}
                    {i >= table.columns.length && <span class="tag">partition key</span>}
                  </td>
                  <td class="code soft">{column.type}</td>
                  <td class="wide soft">{column.comment}</td>
                </tr>
              ))}
            </List>
          </Card>
          <Card title="Definition">
            <Facts facts={factsOf(table)} />
          </Card>
          {table.partition_keys.length > 0 && (
            <Card title="Partitions" aside={count(table.partition_count)}>
              <Listing
                noun="partition"
                lines={table.partitions}
                more={table.partition_count > table.partitions.length}
              />
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}

function factsOf(table: Table): Fact[] {
  return [
    ["Kind", table.kind],
    ["Query", table.view && <pre>{table.view}</pre>],
    [
      "Location",
      table.location && <a href={href("files", { path: table.location })}>{table.location}</a>,
    ],
    ["SerDe", table.serde],
    ["Owner", table.owner],
    ["Created", table.created > 0 && moment(table.created)],
    ...Object.entries(table.properties),
  ];
}
