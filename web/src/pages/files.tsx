import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useGet } from "../loading";
import { go, href, replace } from "../route";
import { HDFS_CONNECTOR, useLinks } from "../sqoop";
import { Search, Select, submitting, TextInput } from "../ui/field";
import { Grid, type Lines, Listing, type Rows } from "../ui/grid";
import { Icon } from "../ui/icon";
import { Card, Facts, List, Page, Pager } from "../ui/layout";
import { Empty, Loaded } from "../ui/states";
import { count, counted, moment, size } from "../words";

interface Entry {
  name: string;
  directory: boolean;
  size: number;
  modified: number;
  owner: string;
  permissions: number;
}

interface Place {
  /** What goes before a path to stay on this file system. Empty on the default one. */
  root: string;
  path: string;
  url: string;
  /** Nothing if the place does not exist. */
  entry?: Entry;
  /** One page of a directory. */
  entries: Entry[];
  total: number;
  page_size: number;
}

type Contents = { format: string } & (Rows | Lines);

type Where = { link?: string; path?: string; filter?: string; from?: string };

export function Files(where: Where): VNode {
  const { link = "", path = "/" } = where;
  const links = useLinks().value?.filter((one) => one["connector-name"] === HDFS_CONNECTOR) ?? [];
  const [typed, setTyped] = useState(path);
  useEffect(() => setTyped(path), [path]);
  return (
    <Page title="Files">
      <form class="toolbar" onSubmit={submitting(() => go("files", { link, path: typed }))}>
        <Select
          aria-label="File system"
          value={link}
          onValue={(chosen) => go("files", { link: chosen })}
          options={[
            ["", "Default file system"],
            ...links.map(({ name }): [string, string] => [name, `Link: ${name}`]),
          ]}
        />
        <TextInput class="code grow" aria-label="Path or URL" value={typed} onValue={setTyped} />
        <button>Open</button>
      </form>
      <Browser key={JSON.stringify([link, path])} {...where} path={path} />
    </Page>
  );
}

function Browser(where: Where): VNode {
  const loading = useGet<Place>("api/files", where, { keeps: true });
  return (
    <Loaded from={loading}>
      {(place) => (
        <Card>
          <header>
            <Crumbs link={where.link} place={place} />
            {place.entry?.directory && (
              <Search
                label="Filter by name"
                value={where.filter ?? ""}
                onValue={(filter) => replace("files", { ...where, filter, from: undefined })}
              />
            )}
          </header>
          {!place.entry ? (
            <Empty icon="folder" title="Nothing is here">
              <code>{place.url}</code> does not exist. Check the path, or go up a level.
            </Empty>
          ) : place.entry.directory ? (
            <Directory where={where} place={place} />
          ) : (
            <FilePreview link={where.link} path={where.path} entry={place.entry} />
          )}
        </Card>
      )}
    </Loaded>
  );
}

function Crumbs({ link, place }: { link?: string; place: Place }): VNode {
  const names = place.path.split("/").filter(Boolean);
  const upTo = (depth: number): string =>
    href("files", { link, path: `${place.root}/${names.slice(0, depth).join("/")}` });
  const top = place.url.slice(0, -place.path.length).replace(/^ladle:$/, "Embedded");
  return (
    <nav class="crumbs" aria-label="Path">
      {[top, ...names].map((name, depth) => (
        <a href={upTo(depth)} aria-current={depth === names.length ? "location" : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}

function letters(permissions: number): string {
  return [..."rwxrwxrwx"].map((letter, i) => (permissions & (256 >> i) ? letter : "-")).join("");
}

function Directory({ where, place }: { where: Where; place: Place }): VNode {
  if (place.total === 0) {
    return where.filter ? (
      <Empty icon="folder" title="No name matches" />
    ) : (
      <Empty icon="folder" title="This directory is empty">
        An import writes files, and so does <code>ladle fs -put</code>.
      </Empty>
    );
  }
  const from = Number(where.from ?? 0);
  const to = from + place.entries.length;
  const base = place.root + place.path.replace(/\/$/, "");
  return (
    <>
      <List
        name="files"
        headings={[
          ["Name"],
          ["Size", "number"],
          ["Modified", "wide"],
          ["Owner", "wide"],
          ["Permissions", "wide"],
        ]}
      >
        {place.entries.map((entry) => (
          <tr key={entry.name}>
            <td>
              <a
                class={entry.directory ? "name directory" : "name"}
                href={href("files", { link: where.link, path: `${base}/${entry.name}` })}
              >
                <Icon name={entry.directory ? "folder" : "file"} />
                {entry.name}
              </a>
            </td>
            <td class="number" title={entry.directory ? undefined : counted(entry.size, "byte")}>
              {!entry.directory && size(entry.size)}
            </td>
            <td class="wide soft tight">{entry.modified > 0 && moment(entry.modified)}</td>
            <td class="wide soft tight">{entry.owner}</td>
            <td class="wide soft tight code">{letters(entry.permissions)}</td>
          </tr>
        ))}
      </List>
      <Pager
        steps={[
          [
            "Previous",
            from > 0 && href("files", { ...where, from: Math.max(from - place.page_size, 0) }),
          ],
          ["Next", to < place.total && href("files", { ...where, from: to })],
        ]}
      >
        {place.entries.length < place.total && `${count(from + 1)} to ${count(to)} of `}
        {counted(place.total, "entry", "entries")}
      </Pager>
    </>
  );
}

function FilePreview({ link, path, entry }: Where & { entry: Entry }): VNode {
  const contents = useGet<Contents>("api/files/preview", { link, path });
  return (
    <>
      <Facts
        look="strip"
        facts={[
          ["Format", contents.value?.format],
          ["Size", counted(entry.size, "byte")],
          ["Modified", moment(entry.modified)],
          ["Owner", entry.owner],
        ]}
      />
      <Loaded from={contents}>{(shown) => <Sample contents={shown} />}</Loaded>
    </>
  );
}

function Sample({ contents }: { contents: Rows | Lines }): VNode {
  if ("rows" in contents) return <Grid {...contents} />;
  if (contents.lines.length === 0) return <Empty icon="file" title="There is nothing to show" />;
  return <Listing {...contents} />;
}
