import { holdsJson } from '#shared/fixtures/compare';
import { isNumberMask } from '#shared/fixtures/masked';
import { childSpans, decodeString, skipSpace, spanAt, stringEnd } from '#shared/json/spans';
import { asString, dig } from '#shared/json/value';
import { hasMask, maskOf, replaceMasks } from '#shared/secrets/masks';
import { headerValue, parseHead } from '#shared/wire/http-head';
import { isModern } from '#shared/wire/revisions';
import type { Call } from '../../model/call';
import type { GatedLog } from '../../model/gate/gated-log';
import type { Conversation } from '../../model/index/conversation';
import type { Log } from '../../model/log';
import { messageOf, partOf, responseOf } from '../../model/payloads';
import { rowAt } from '../../model/views/rows';
import { isSessionMask } from '../../recording/masking/session-ids';
import { decodedText } from '../../recording/records';
import { callRows, groupCalls, obstacleTo, titleOf, UNCOMPARED } from './calls';
import { CookieOrigins } from './cookies';
import { Environment, type TemplateParts } from './environment';
import type { Format } from './format';
import { filtersOf, SHELL_FILTERS, shellWord, type ShellFilter } from './shell';
import { SHELL_HELPERS } from './shell-tokens';
import { sentBy } from './tokens';

const SET_BY_CURL = /^(?:host|content-length|connection|transfer-encoding|accept-encoding|user-agent|cookie)$/i;
const INITIALIZED = '{"jsonrpc":"2.0","method":"notifications/initialized"}';
const SESSION_FROM_HEAD = String.raw`tr -d '\r' | awk 'tolower($1) == "mcp-session-id:" { print $2; exit }'`;
/** What a server mints in a result, with the parameter that echoes it. */
const MINTED = { requestState: 'requestState', nextCursor: 'cursor' };

const JAR = '--cookie "$jar" --cookie-jar "$jar"';

const PREAMBLE = String.raw`#!/bin/sh
# Repeats recorded MCP requests, and fails if a status or an answer differs.
# Set MCP_URL to use another address, and MCP_COMPARE=no to check only the statuses.
set -eu

head=$(mktemp)
jar=$(mktemp)
trap 'rm -f "$head" "$jar"' EXIT

fail() { printf '%s\n' "$@" >&2; exit 1; }

# post STATUS BODY CURL_ARGUMENT...
post() {
  status=$1 body=$2
  shift 2
  answer=$(printf '%s' "$body" | curl --silent --show-error --globoff --max-time 600 --dump-header "$head" ${JAR} --data-binary @- "$@")
  [ -z "$answer" ] || printf '%s\n' "$answer"
  got=$(awk '/^HTTP\// { status = $2 } END { print status + 0 }' "$head")
  [ "$got" = "$status" ] || fail "Expected HTTP $status, but got $got."
}

expect() {
  [ "${'$'}{MCP_COMPARE:-yes}" != no ] || return 0
  case $answer in *"$1"*) ;; *) fail 'The answer has changed. It no longer holds:' "$1" ;; esac
}

# A string that the server made up for this run, as JSON.
minted() { printf '%s\n' "$answer" | sed -nE 's/.*"'"$1"'": ?("([^"\\]|\\.)*").*/\1/p'; }

requests() {`;

const withLiveSession = (parts: TemplateParts): TemplateParts =>
  parts.map((part) => (typeof part !== 'string' && isSessionMask(part.mask ?? '') ? { variable: 'session' } : part));

/** `json` with each string token that holds a mask changed. */
function changeMasked(json: string, change: (token: string) => string): string {
  if (!hasMask(json)) return json;
  let result = '';
  let kept = 0;
  for (let start = json.indexOf('"'); start >= 0; start = json.indexOf('"', kept)) {
    const token = json.slice(start, stringEnd(json, start));
    result += json.slice(kept, start) + (hasMask(token) ? change(token) : token);
    kept = start + token.length;
  }
  return result + json.slice(kept);
}

/** The quotes round the mask of a number were never on the wire. */
const withBareNumbers = (json: string): string =>
  changeMasked(json, (token) => (isNumberMask(token.slice(1, -1)) ? token.slice(1, -1) : token));

/** In JSON inside a string, a live token may have escapes where the recorded one needed none. */
const withInnerEscapes = (json: string): string =>
  changeMasked(json, (token) =>
    holdsJson(decodeString(token)) ? replaceMasks(token, (name, encoding) => maskOf(name, encoding ?? 'json')) : token,
  );

/** Turns recorded requests into shell words, and notes what they need. */
class Requests {
  readonly secrets = new Set<string>();
  readonly filters = new Set<ShellFilter>();
  readonly cookies: CookieOrigins;

  constructor(
    readonly log: Log,
    readonly environment = new Environment(),
  ) {
    this.cookies = new CookieOrigins(log);
  }

  parts(text: string): TemplateParts {
    return withLiveSession(this.environment.parts(withBareNumbers(text)));
  }

  word(parts: TemplateParts, inJson = false): string {
    for (const part of parts) {
      if (typeof part === 'string') continue;
      if (part.mask && !part.issued) this.secrets.add(part.variable);
      for (const filter of filtersOf(part, inJson)) this.filters.add(filter);
    }
    return shellWord(parts, inJson);
  }

  body(text: string): string {
    return this.word(this.parts(text), true);
  }

  /** The URL and the header options of a row's request. */
  of(row: number): { url: string; headers: string[] } {
    const head = partOf(this.log, row, 'requestHead');
    const sent = parseHead(head ? decodedText(head) : '').headers;
    const headers = sent
      .filter(([name]) => !SET_BY_CURL.test(name))
      .map(([name, value]) => `-H ${this.word(this.parts(value ? `${name}: ${value}` : `${name};`))}`);
    const cookies = this.cookies.configured(row, sent).join('; ');
    // curl joins these to the jar's, but takes a value with no "=" for the name of a file.
    const named = cookies.includes('=');
    if (cookies)
      headers.push(`${named ? '--cookie' : '-H'} ${this.word(this.parts(named ? cookies : `Cookie: ${cookies}`))}`);
    return { url: this.word(this.parts(head?.url ?? '')), headers };
  }

  /** The row of the `initialize` that began the session, with the options that later requests add. */
  opening({ openingRow, revision }: Conversation): { row: number; added: string[]; stateful: boolean } | undefined {
    if (!openingRow || isModern(revision)) return undefined;
    const head = partOf(this.log, openingRow, 'responseHead');
    const stateful = headerValue(parseHead(head?.text ?? '').headers, 'mcp-session-id') !== undefined;
    const added = [`-H ${shellWord([`MCP-Protocol-Version: ${revision}`])}`];
    return { row: openingRow, stateful, added: stateful ? [...added, '-H "Mcp-Session-Id: $session"'] : added };
  }
}

const continued = (words: string[], indent: string): string => words.join(` \\\n${indent}`);

class Script extends Requests {
  /** The shell variable that holds the live counterpart of a recorded value. */
  readonly #minted = new Map<string, string>();
  readonly helpers = new Set<keyof typeof SHELL_HELPERS>();

  post(status: number, body: string, headers: string[]): string {
    return continued([`  post ${status} ${body}`, ...headers, '--url "$url"'], '    ');
  }

  #liveBody(row: number): string {
    const { text = '', value } = messageOf(this.log, row) ?? {};
    for (const parameter of Object.values(MINTED)) {
      const variable = this.#minted.get(asString(dig(value, 'params', parameter)) ?? '');
      const span = variable && spanAt(text, ['params', parameter]);
      if (span)
        return this.word(
          [...this.parts(text.slice(0, span.start)), { variable }, ...this.parts(text.slice(span.end))],
          true,
        );
    }
    return this.body(text);
  }

  /** Finds `member` in the answer with any text at its gaps, and keeps the tokens there. */
  *#fit(command: 'fit' | 'find_only', member: string): Generator<string> {
    const { texts, gaps } = this.environment.pattern(withBareNumbers(withInnerEscapes(member)).replace(/\r?\n/g, ''));
    this.helpers.add('gaps');
    yield `  ${command} ${texts.map((parts) => this.word(withLiveSession(parts), true)).join(' ')}`;
    for (const [at, { token, isNew, encoding }] of gaps.entries()) {
      if (!token) continue;
      this.helpers.add('tokens');
      const value = `$(gap ${at + 1} | from json${encoding ? ` | from ${encoding}` : ''})`;
      if (isNew) yield `  ${token}=${value}\n  : "\${${token}:?The answer holds no value for it.}"`;
      else if (command === 'fit') yield `  same "$${token}" "${value}"`;
    }
  }

  *round(row: number): Generator<string> {
    yield this.post(rowAt(this.log, row).httpStatus ?? 0, this.#liveBody(row), this.of(row).headers);
    const { text = '', value } = responseOf(this.log, row) ?? {};
    const answer = value === undefined ? undefined : (spanAt(text, ['error']) ?? spanAt(text, ['result']));
    if (!answer) return;
    const members = [...childSpans(text, answer.start)];
    if (members.every(({ key }) => UNCOMPARED.includes(String(key)))) yield `  expect '"result"'`;
    for (const { key, keyStart, start, end } of members) {
      const member = text.slice(keyStart, end);
      if (UNCOMPARED.includes(String(key))) {
        if (key === '_meta' && this.environment.issues(member)) yield* this.#fit('find_only', member);
      } else if (this.environment.hasGaps(member)) {
        // The gap of a bare number needs some text to end at.
        const isNumber = isNumberMask(text.slice(start + 1, end - 1));
        yield* this.#fit('fit', isNumber ? text.slice(keyStart, skipSpace(text, end) + 1) : member);
      }
      // An event stream puts a field name before each line.
      else for (const line of member.split('\n')) yield `  expect ${this.body(line)}`;
    }
    for (const member of Object.keys(MINTED)) {
      const minted = asString(dig(value, 'result', member));
      if (!minted) continue;
      this.#minted.set(minted, `${member}_${row}`);
      yield `  ${member}_${row}=$(minted ${member})`;
    }
  }

  *call(call: Call): Generator<string> {
    const { rows } = this.log.index;
    const requests = call.messages().filter((row) => rows.kind(row) === 'request');
    const asked = requests.some((child) => rows.direction(child) === 'in');
    const obstacle = asked ? 'the server asked a question while it ran' : obstacleTo(call);
    const title = titleOf(call);
    if (obstacle) return yield `\n  echo ${shellWord([`Left out ${title}: ${obstacle}.`])} >&2`;
    yield `\n  # ${title}`;
    for (const row of requests) yield* this.round(row);
  }
}

export const curl: Format = {
  holds: ['request heads'],
  nothing:
    'curl can repeat requests made over Streamable HTTP, and these rows have none. Export a Vitest or pytest file instead.',
  select: (log, chosen) =>
    callRows(log, chosen, ['subscriptions/listen']).filter((row) => {
      const { rows } = log.index;
      const conversation = log.index.conversationOf(row);
      return rows.isExchange(row) && conversation?.transport !== 'sse';
    }),
  *write(log, selected) {
    const groups = groupCalls(log, selected);
    const script = new Script(log, new Environment(sentBy(log, groups)));
    yield PREAMBLE;
    for (const { conversation, calls } of groups) {
      const { url } = script.of(calls[0]?.row ?? 0);
      const variable = script.environment.urlVariable(conversation);
      yield `  url=${url}\n  url=\${${variable}:-$url}\n  : >"$jar"`;
      const opening = script.opening(conversation);
      const { headers } = script.of(opening?.row ?? 0);
      if (opening) {
        yield `\n${script.post(200, script.body(messageOf(log, opening.row)?.text ?? ''), headers)}`;
        if (opening.stateful) yield `  session=$(<"$head" ${SESSION_FROM_HEAD})`;
        yield script.post(202, script.body(INITIALIZED), [...headers, ...opening.added]);
      }
      const { openingRow } = conversation;
      if (!opening && !calls.some(({ row }) => row === openingRow) && script.cookies.setBy(openingRow).length > 0)
        yield* script.round(openingRow);
      for (const call of calls) if (call.row !== opening?.row) yield* script.call(call);
      if (opening?.stateful)
        yield continued(
          [
            '\n  curl --silent --globoff --output /dev/null --request DELETE --cookie "$jar"',
            ...headers,
            ...opening.added,
            '--url "$url"',
          ],
          '    ',
        );
    }
    yield '}\n';
    for (const helper of script.helpers) yield `${SHELL_HELPERS[helper]}\n`;
    yield* filterFunctions(script);
    for (const name of script.secrets) yield `: "\${${name}:?Set it to the secret that was masked in the recording.}"`;
    yield 'requests';
  },
};

const filterFunctions = ({ filters }: Requests): string[] =>
  Array.from(filters, (filter) => `as_${filter}() { printf '%s' "$1" | ${SHELL_FILTERS[filter]}; }`);

/** Commands for an interactive shell, which the script's `set -e` and `exit` would close. */
export function curlCommands(log: GatedLog, selected: number[]): string {
  const requests = new Requests(log);
  const command = (row: number, options: string[] = [], body = messageOf(log, row)?.text ?? '') => {
    const { url, headers } = requests.of(row);
    return continued(
      [`curl --globoff --url ${url}`, ...headers, ...options, `--data-raw ${requests.body(body)}`],
      '  ',
    );
  };
  const commands = groupCalls(log, selected).flatMap(({ conversation, calls }) => {
    const { openingRow } = conversation;
    const opening = requests.opening(conversation);
    const usesJar = [openingRow, ...calls.map(({ row }) => row)].some((row) => requests.cookies.setBy(row).length > 0);
    const [setup, jar] = usesJar ? [['jar=$(mktemp)'], [JAR]] : [[], []];
    const own = calls.map(({ row }) => command(row, jar));
    if (!openingRow || !(opening?.stateful || usesJar) || calls.every(({ row }) => row === openingRow))
      return [...setup, ...own];
    const quiet = [...jar, '--silent --show-error --output /dev/null'];
    if (!opening?.stateful) return [...setup, command(openingRow, quiet), ...own];
    const opened = command(openingRow, [...quiet, '--dump-header -']);
    return [
      ...setup,
      `session=$(${opened} | ${SESSION_FROM_HEAD})`,
      command(openingRow, [...jar, ...opening.added], INITIALIZED),
      ...own,
    ];
  });
  return [...filterFunctions(requests), ...commands].join('\n');
}
