// A stdio server with markup, terminal escapes and script links in every string. Any that ran would set `scripted`.
import { createInterface } from 'node:readline';

const LINK = 'javascript:window.scripted=1';
const bad = (word) =>
  `${word} <img data-injected src=x onerror="window.scripted=1"><script>window.scripted=1</script>` +
  ` \u001b[31m\u001b]0;title\u0007 [link](${LINK}) ![picture](${LINK}) <a data-injected href="${LINK}">a</a>`;
const named = (word) => ({ name: bad(word), title: bad('title'), description: bad('about'), icons: [{ src: LINK }] });
const text = { type: 'text', text: bad('# answer') };
const properties = { [bad('field')]: { type: 'string', ...named('field'), enum: [bad('option')] } };
const contents = ['text/html', 'text/markdown', 'image/svg+xml'].map((mimeType) => ({
  uri: LINK,
  mimeType,
  text: bad('body'),
}));
const svg = btoa('<svg xmlns="http://www.w3.org/2000/svg" onload="top.scripted=1"/>');

const results = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {}, resources: {}, prompts: {}, logging: {}, [bad('capability')]: {} },
    serverInfo: { ...named('server'), version: bad('1'), websiteUrl: LINK },
    instructions: bad('instructions'),
  },
  'tools/list': { tools: [{ ...named('hammer'), inputSchema: { type: 'object', properties } }] },
  'resources/list': { resources: [{ ...named('file'), uri: LINK }] },
  'resources/templates/list': { resourceTemplates: [{ ...named('template'), uriTemplate: `${LINK}/{x}` }] },
  'prompts/list': { prompts: [{ ...named('speech'), arguments: [named('argument')] }] },
  'resources/read': { contents },
  'prompts/get': { description: bad('about'), messages: [{ role: bad('role'), content: text }] },
  'tools/call': {
    content: [
      text,
      { type: 'resource_link', ...named('link'), uri: LINK },
      { type: 'image', mimeType: 'image/svg+xml', data: svg },
      ...contents.map((resource) => ({ type: 'resource', resource })),
    ],
    structuredContent: { [bad('key')]: bad('value') },
  },
};

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  if (id === undefined || method === undefined) return;
  if (method === 'tools/call') {
    console.error(bad('stderr'));
    console.log(bad('stray'));
    send({ method: 'notifications/message', params: { level: 'error', logger: bad('logger'), data: bad('log') } });
  }
  if (method === 'prompts/get')
    send({ id: 1, method: 'elicitation/create', params: { mode: 'url', url: LINK, message: bad('question') } });
  send(results[method] ? { id, result: results[method] } : { id, error: { code: -32601, message: bad('error') } });
});
