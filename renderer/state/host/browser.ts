import { isWebUrl, type Host } from '#shared/api/host';
import { socketLink } from './socket';

/** The launch's token stays in the page's address, which is how a reload keeps it. */
function endpoint(name: string, query: Record<string, string> = {}): string {
  const token = new URLSearchParams(location.search).get('token') ?? '';
  return `${location.origin}/host/${name}?${new URLSearchParams({ ...query, token }).toString()}`;
}

async function post(url: string, body?: File): Promise<string> {
  const response = await fetch(url, { method: 'POST', body });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text;
}

export function browserHost(): Host {
  return {
    kind: 'browser',
    ...socketLink(endpoint('socket').replace(/^http/, 'ws')),
    openUrl(url) {
      if (isWebUrl(url)) window.open(url, '_blank', 'noopener,noreferrer');
    },
    async saveFile(name, write) {
      const path = await post(endpoint('download', { name }));
      await write(path);
      Object.assign(document.createElement('a'), { href: endpoint('download', { path }), download: name }).click();
      return true;
    },
    pathOf: (file) => post(endpoint('upload', { name: file.name }), file),
    // A tab has no native menu.
    setMenu() {},
  };
}
